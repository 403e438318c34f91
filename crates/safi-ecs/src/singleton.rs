//! Components that the world itself holds. As in flecs, each sits on its own component entity.

use std::mem::ManuallyDrop;
use std::ptr;

use flecs_ecs_sys as sys;

use crate::cells::typed;
use crate::raw_table::{NO_COLUMN, RawTable};
use crate::registry::{ComponentType, Home};
use crate::structure::{add_value, replace_value};
use crate::{Component, World};

impl World {
    /// Gives the world its one `T`, replacing any that it has.
    pub fn set_singleton<T: Component>(&mut self, value: T) {
        let (index, mut value) = (self.index_of::<T>(), ManuallyDrop::new(value));
        // SAFETY: it is a `T`, and is not used again.
        unsafe { self.set_singleton_at(index, (&raw mut value).cast()) }
    }

    /// # Safety
    /// The value must be of the type with this index, and is moved.
    pub(crate) unsafe fn set_singleton_at(&mut self, index: usize, value: *mut u8) {
        let known = &self.registry.types[index];
        let (id, ops) = (known.flecs_id, known.ops);
        known.note_singleton_write(self.now());
        if let Some(cell) = self.singleton_address(known) {
            // SAFETY: both are of that type, and the world is borrowed exclusively.
            return unsafe { replace_value(ops.value_type, ops.cells.value(cell), value) };
        }
        // SAFETY: the component entity is alive and lacks the value.
        unsafe { add_value(self.raw, id, id, ops, value) };
        self.registry.types[index].singleton = self.look_up_singleton(&self.registry.types[index]);
        // SAFETY: the component entity is alive, and holds the value unless the world is deferred.
        let home = unsafe {
            let record = sys::ecs_record_find(self.raw, id);
            let column = sys::ecs_table_get_column_index(self.raw, (*record).table, id);
            Home {
                record,
                table: RawTable((*record).table),
                column,
            }
        };
        self.registry.types[index].home = (home.column != NO_COLUMN).then_some(home);
    }

    /// The world's `T`, created as the default if it is missing. A snapshot from before it existed
    /// restores it to the default, instead of removing it.
    pub fn init_singleton<T: Component + Default>(&mut self) -> &mut T {
        let index = self.index_of::<T>();
        let cell = self.init_singleton_at(index, |world| world.set_singleton(T::default()));
        // SAFETY: it is a `T`, and the world is borrowed exclusively.
        unsafe { &mut *typed(cell) }
    }

    fn init_singleton_at(&mut self, index: usize, reset: fn(&mut Self)) -> *mut u8 {
        if self
            .singleton_address(&self.registry.types[index])
            .is_none()
        {
            reset(self);
        }
        self.registry.types[index].reset_singleton = Some(reset);
        let known = &self.registry.types[index];
        known.note_singleton_write(self.now());
        self.singleton_address(known).expect("it was just set")
    }

    /// The world's `T`.
    #[inline]
    pub fn singleton<T: Component>(&self) -> Option<&T> {
        let value = self.singleton_address(self.registry.of::<T>()?)?;
        // SAFETY: it is a `T`, and nothing writes while the world is borrowed.
        Some(unsafe { &*typed(value) })
    }

    /// The world's `T`, to change.
    #[inline]
    pub fn singleton_mut<T: Component>(&mut self) -> Option<&mut T> {
        let known = self.registry.of::<T>()?;
        let value = self.singleton_address(known)?;
        known.note_singleton_write(self.now());
        // SAFETY: it is a `T`, and the world is borrowed exclusively.
        Some(unsafe { &mut *typed(value) })
    }

    /// Drops the world's `T`. Returns whether it had one.
    pub fn remove_singleton<T: Component>(&mut self) -> bool {
        let index = self.index_of::<T>();
        self.remove_singleton_at(index)
    }

    pub(crate) fn remove_singleton_at(&mut self, index: usize) -> bool {
        let known = &self.registry.types[index];
        known.note_singleton_write(self.now());
        let (id, present) = (known.flecs_id, self.singleton_address(known).is_some());
        self.registry.types[index].singleton = ptr::null_mut();
        self.registry.types[index].home = None;
        // SAFETY: the component entity is alive; the component's hook drops the value.
        unsafe { sys::ecs_remove_id(self.raw, id, id) };
        present
    }

    /// A singleton's table has that one row, so only changes to its own entity move it.
    #[inline]
    pub(crate) fn singleton_address(&self, known: &ComponentType) -> Option<*mut u8> {
        let value = match known.home {
            _ if !self.foreign => known.singleton,
            // SAFETY: the component entity lives as long as the world, and so does its record. Its
            // table is alive, and has the singleton as its one row.
            Some(home) if unsafe { (*home.record).table } == home.table.0 => unsafe {
                home.table.column(home.column)
            },
            _ => self.look_up_singleton(known),
        };
        (!value.is_null()).then_some(value)
    }

    fn look_up_singleton(&self, known: &ComponentType) -> *mut u8 {
        let id = known.flecs_id;
        // SAFETY: the entity of a Rust component lives as long as the world.
        unsafe {
            match known.size {
                0 if self.registry.is_foreign(known) => ptr::null_mut(),
                0 if sys::ecs_has_id(self.raw, id, id) => ptr::dangling_mut(),
                0 => ptr::null_mut(),
                _ => sys::ecs_get_id(self.raw, id, id).cast_mut().cast(),
            }
        }
    }
}
