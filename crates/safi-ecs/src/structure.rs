//! Spawning and despawning entities, and adding and removing components.

use std::any::TypeId;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{mem, ptr};

use flecs_ecs_sys as sys;

use crate::bundle::Layout;
use crate::cells::{PaddedCell, swap};
use crate::column::Incoming;
use crate::erased::Ops;
use crate::limits::most_holders;
use crate::raw_table::RawTable;
use crate::values::ValueType;
use crate::{Bundle, Component, Entity, Error, Owner, World};

/// How many rows are made on an iterator's word, before it has given their values.
const MOST_ROWS_ON_TRUST: usize = 1 << 20;
/// flecs keeps the records of consecutive ids side by side, in pages of at least this many.
const SMALLEST_RECORD_PAGE: u64 = 64;

impl World {
    /// Creates an entity with these components.
    ///
    /// # Panics
    /// Past [`MAX_ENTITIES`](crate::MAX_ENTITIES), or with the message of [`Error::TooMany`].
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        let entity = self.entities.allocate();
        self.spawn_promised(entity, bundle);
        entity
    }

    /// Brings a despawned entity's handle back, without components, so that undo can keep
    /// references to it. Returns `false`, and does nothing, if a living entity has its index.
    pub fn revive(&mut self, entity: Entity) -> bool {
        let free = self.entities.allocate_exactly(entity);
        self.spawn_promised(entity, ());
        free
    }

    #[inline]
    pub(crate) fn spawn_promised<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        let layout = self.layout::<B>();
        if !self.entities.is_promised(entity) {
            return;
        }
        if layout.repeats {
            self.spawn_promised(entity, ());
            return bundle.put(self, entity);
        }
        if self.entities.capacity() >= layout.most_rows
            && let Err(error) = self.require_room(&layout.members, 1)
        {
            self.entities.release(entity);
            panic!("{error}");
        }
        let table = layout.table;
        // SAFETY: the table is alive. The new row is its last, and is filled before any other
        // code can look at it.
        self.with_observers_deferred(|world| unsafe {
            let row = table.len();
            let id = sys::ecs_new_w_table(world.raw, table.0);
            let mut columns = layout.columns.iter();
            bundle.write(
                &mut || table.column(*columns.next().unwrap_unchecked()),
                row,
            );
            table
                .column(layout.handle_column)
                .cast::<Entity>()
                .add(row)
                .write(entity);
            world
                .entities
                .bind(entity, sys::ecs_record_find(world.raw, id));
            world.note_spawned(&layout, &[entity]);
        });
    }

    /// Creates many entities with the same kinds of components, faster than one at a time.
    ///
    /// # Panics
    /// As [`spawn`](Self::spawn) does.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        let mut bundles = bundles.into_iter();
        let layout = self.layout::<B>();
        if layout.repeats {
            return bundles.map(|bundle| self.spawn(bundle)).collect();
        }
        let mut entities = Vec::new();
        while !mem::needs_drop::<B>() && !self.foreign {
            let (promised, before) = (
                bundles.size_hint().0.min(MOST_ROWS_ON_TRUST),
                entities.len(),
            );
            if promised == 0 || self.entities.capacity() + promised > layout.most_rows {
                break;
            }
            // SAFETY: the layout is `B`'s, which has no destructor and no observer.
            unsafe { self.fill_rows(&layout, promised, &mut bundles, &mut entities) };
            if entities.len() - before < promised {
                return entities;
            }
        }
        // `collect` would trust the size hint too.
        let mut rest = Vec::with_capacity(bundles.size_hint().0.min(1024));
        bundles
            .take(layout.most_rows + 1)
            .for_each(|bundle| rest.push(bundle));
        if let Err(error) = self.require_room(&layout.members, rest.len()) {
            panic!("{error}");
        }
        // SAFETY: the layout is `B`'s, and a vector gives as many as it says.
        unsafe { self.fill_rows(&layout, rest.len(), &mut rest.into_iter(), &mut entities) };
        entities
    }

    /// Spawns up to `count` bundles straight into their table, and appends their handles.
    ///
    /// # Safety
    /// `layout` must be that of `B`. If `bundles` may panic or end early, nothing may look at the
    /// values of a row that is deleted.
    unsafe fn fill_rows<B: Bundle>(
        &mut self,
        layout: &Layout,
        count: usize,
        bundles: &mut impl Iterator<Item = B>,
        entities: &mut Vec<Entity>,
    ) {
        if count == 0 {
            return;
        }
        let (table, mut outcome) = (layout.table, Ok(()));
        entities.reserve(count);
        self.entities.make_room(count);
        // SAFETY: the table is alive, and every new row is filled or deleted before other code can look.
        self.with_observers_deferred(|world| unsafe {
            let first = world.add_rows(table, count);
            let columns: Vec<_> = layout
                .columns
                .iter()
                .map(|&column| table.column(column))
                .collect();
            let mut end = first;
            outcome = catch_unwind(AssertUnwindSafe(|| {
                for bundle in bundles.take(count) {
                    let mut columns = columns.iter();
                    bundle.write(&mut || *columns.next().unwrap_unchecked(), end);
                    end += 1;
                }
            }));
            for unfilled in (end..first + count).rev() {
                sys::ecs_delete(world.raw, table.flecs_ids()[unfilled]);
            }

            let (handles, start) = (
                table.column(layout.handle_column).cast::<Entity>(),
                entities.len(),
            );
            let mut last = (0, ptr::null_mut::<sys::ecs_record_t>());
            for (row, &id) in (first..).zip(&table.flecs_ids()[first..]) {
                let follows = id == last.0 + 1 && !id.is_multiple_of(SMALLEST_RECORD_PAGE);
                last = (
                    id,
                    if follows {
                        last.1.add(1)
                    } else {
                        sys::ecs_record_find(world.raw, id)
                    },
                );
                debug_assert_eq!(last.1, sys::ecs_record_find(world.raw, id));
                let entity = world.entities.allocate();
                world.entities.bind(entity, last.1);
                handles.add(row).write(entity);
                entities.push(entity);
            }
            world.note_spawned(layout, &entities[start..]);
        });
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    }

    /// Appends uninitialised rows, and returns the first.
    pub(crate) unsafe fn add_rows(&mut self, table: RawTable, count: usize) -> usize {
        let desc = sys::ecs_bulk_desc_t {
            _canary: 0,
            entities: ptr::null_mut(),
            count: count as i32,
            ids: [0; _],
            data: ptr::null_mut(),
            table: table.0,
        };
        // SAFETY: the caller vouches for the table; and has checked the limits on its rows.
        unsafe {
            let first = table.len();
            sys::ecs_bulk_init(self.raw, &desc);
            first
        }
    }

    /// Holds back what foreign observers do until `work` has left its rows whole.
    #[inline]
    pub(crate) fn with_observers_deferred(&mut self, work: impl FnOnce(&mut Self)) {
        let foreign = self.foreign;
        let mut was_muted = false;
        if foreign {
            was_muted = mem::replace(&mut self.bridge.muted, true);
            // SAFETY: the world is alive.
            unsafe { sys::ecs_defer_begin(self.raw) };
        }
        work(self);
        if foreign {
            self.bridge.muted = was_muted;
            // SAFETY: it ends the deferral begun above.
            unsafe { sys::ecs_defer_end(self.raw) };
        }
    }

    #[inline]
    fn note_spawned(&mut self, layout: &Layout, entities: &[Entity]) {
        self.structure_revision += 1;
        self.grow_logs();
        self.mark_reshaped(entities, layout.members.iter().copied());
        for log in layout
            .logged
            .iter()
            .filter_map(|&index| self.registry.types[index].log.as_deref())
        {
            entities
                .iter()
                .for_each(|entity| log.note_new(entity.index()));
        }
    }

    /// Deletes an entity and its descendants. Returns whether it existed.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        if !self.contains(entity) {
            return false;
        }
        // Leaves go first, so each deletion unlinks an entity without children.
        let mut current = entity;
        loop {
            while let Some(child) = self.hierarchy().children(current).next() {
                current = child;
            }
            let parent = self.hierarchy().parent(current);
            self.delete_childless(current);
            match parent {
                Some(parent) if current != entity => current = parent,
                _ => return true,
            }
        }
    }

    fn delete_childless(&mut self, entity: Entity) {
        let Some(id) = self.entities.flecs_id(entity) else {
            return;
        };
        self.unlink(entity.index);
        self.mark_whole(entity);
        self.mark_leaving(entity);
        self.entities.release(entity);
        self.structure_revision += 1;
        // SAFETY: the entity is alive, and its handle no longer leads to it.
        unsafe { sys::ecs_delete(self.raw, id) };
    }

    /// Adds components to an entity, replacing those that it has.
    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) -> Result<(), Error> {
        if !self.contains(entity) {
            return Err(Error::NoEntity(entity));
        }
        if self.entities.capacity() >= most_holders(size_of_val(&bundle)) {
            let components = self.components_in(&bundle);
            (components.into_iter()).try_for_each(|index| self.require_room_on(entity, index))?;
        }
        bundle.put(self, entity);
        Ok(())
    }

    #[inline]
    pub(crate) fn put<T: Component>(&mut self, entity: Entity, value: T) {
        let (index, mut value) = (self.index_of::<T>(), ManuallyDrop::new(value));
        // SAFETY: it is a `T`, and is not used again.
        unsafe { self.put_at(entity, index, (&raw mut value).cast()) }
    }

    pub(crate) fn put_incoming(&mut self, owner: Owner, value: Incoming) {
        value.give(|ops, value| {
            let index = self.index_by(ops);
            // SAFETY: it is a value of that type, which has been given up.
            unsafe {
                match owner {
                    Owner::Entity(entity) => self.put_at(entity, index, value),
                    Owner::World => self.set_singleton_at(index, value),
                }
            }
        });
    }

    /// # Safety
    /// The value must be of the type with this index, and is moved or dropped.
    unsafe fn put_at(&mut self, entity: Entity, index: usize, value: *mut u8) {
        let known = &self.registry.types[index];
        let of = known.ops.value_type;
        // SAFETY: the caller gives up the value, and the world is borrowed exclusively.
        unsafe {
            if let Some((cell, _)) = self.find(entity, known.type_id) {
                let old = known.ops.cells.value(cell);
                known.touch();
                match &known.log {
                    Some(log) => log.note_write_at(entity.index(), old),
                    None => self.mark(&known.writes, entity.index()),
                }
                return replace_value(of, old, value);
            }
            let Some(id) = self.entities.flecs_id(entity) else {
                return of.drop_values(value, 1);
            };
            let room = self.require_room(&[index], 1);
            if let Err(error) = room.and_then(|()| self.require_room(known.companion.as_slice(), 1))
            {
                of.drop_values(value, 1);
                panic!("{error}");
            }
            self.structure_revision += 1;
            if let Some(log) = &known.log {
                log.note_new(entity.index());
            }
            self.mark_reshaped(&[entity], [index].into_iter().chain(known.companion));
            self.mark_leaving(entity);
            add_value(self.raw, id, known.flecs_id, known.ops, value);
        }
    }

    /// Takes a component off an entity. Returns whether it was there.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> bool {
        self.remove_type(entity, TypeId::of::<T>())
    }

    pub(crate) fn remove_type(&mut self, entity: Entity, type_id: TypeId) -> bool {
        let (Some((_, known)), Some(id)) =
            (self.find(entity, type_id), self.entities.flecs_id(entity))
        else {
            return false;
        };
        if let Some(log) = &known.log {
            log.note_new(entity.index());
        }
        self.mark_reshaped(&[entity], [known.index]);
        self.mark_leaving(entity);
        let companion = known
            .companion
            .map(|companion| self.registry.types[companion].type_id);
        // SAFETY: the entity is alive; the component's hook drops the value.
        unsafe { sys::ecs_remove_id(self.raw, id, known.flecs_id) };
        self.structure_revision += 1;
        if let Some(companion) = companion {
            self.remove_type(entity, companion);
        }
        true
    }
}

/// Moves `new` to the place of `old`, which is dropped.
///
/// # Safety
/// Both must be values of that type, which nothing else is using.
pub(crate) unsafe fn replace_value(of: &ValueType, old: *mut u8, new: *mut u8) {
    // SAFETY: the caller vouches for both. The new one is in place even if the drop panics.
    unsafe {
        match of.drop {
            Some(drop) => {
                swap(old, new, of.size);
                drop(new, 1);
            }
            None => old.copy_from_nonoverlapping(new, of.size),
        }
    }
}

/// Moves `value` into a flecs entity.
///
/// # Safety
/// The entity must be alive and lack `component`, which `ops` and `value` must be of. Unless that
/// is plain data, the world must not be deferred.
pub(crate) unsafe fn add_value(
    world: *mut sys::ecs_world_t,
    entity: u64,
    component: u64,
    ops: &Ops,
    value: *const u8,
) {
    let (size, mut cell) = (ops.value_type.size, PaddedCell::default());
    // SAFETY: the caller's promises are what these calls need.
    unsafe {
        if size == 0 {
            sys::ecs_add_id(world, entity, component);
        } else if ops.value_type.drop.is_some() {
            // Setting would run the copy hook, and clone a value that we can give away.
            let place = sys::ecs_emplace_id(world, entity, component, size, ptr::null_mut());
            place.cast::<u8>().copy_from_nonoverlapping(value, size);
        } else {
            let cell = ops.cells.spread().map_or(value, |spread| {
                spread(value, cell.as_mut_ptr().cast(), 1);
                cell.as_ptr().cast()
            });
            sys::ecs_set_id(world, entity, component, ops.cells.stride, cell.cast());
        }
    }
}
