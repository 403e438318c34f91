//! Sets of components that are added together.

use std::any::TypeId;
use std::rc::Rc;

use flecs_ecs_sys as sys;

use crate::cells::{nth, typed};
use crate::raw_table::RawTable;
use crate::{Component, Entity, World};

/// A component, or a tuple of bundles.
///
/// # Safety
/// The trait is sealed: only Safi implements it.
#[diagnostic::on_unimplemented(note = "a bundle is a `Component`, or a tuple of them")]
pub unsafe trait Bundle: Send + 'static + Parts {}

/// The private half of [`Bundle`].
///
/// # Safety
/// `write` must fill exactly the columns that `list` names, in order.
pub unsafe trait Parts {
    fn list(world: &mut World, components: &mut Vec<usize>);

    /// # Safety
    /// `next_column` must give the listed columns in order, each with `row` uninitialised.
    unsafe fn write(self, next_column: &mut impl FnMut() -> *mut u8, row: usize);

    fn put(self, world: &mut World, entity: Entity);
}

// SAFETY: see `Parts`.
unsafe impl<T: Component> Bundle for T {}

// SAFETY: one component is listed, and its column written.
unsafe impl<T: Component> Parts for T {
    fn list(world: &mut World, components: &mut Vec<usize>) {
        const {
            assert!(
                !T::TRANSIENT,
                "a transient component can only be a singleton"
            )
        };
        components.push(world.index_of::<T>());
    }

    #[inline(always)]
    unsafe fn write(self, next_column: &mut impl FnMut() -> *mut u8, row: usize) {
        // SAFETY: the caller gives this type's column, with the row free.
        unsafe { nth(typed::<T>(next_column()), row).write(self) }
    }

    fn put(self, world: &mut World, entity: Entity) {
        const {
            assert!(
                !T::TRANSIENT,
                "a transient component can only be a singleton"
            )
        };
        world.put(entity, self);
    }
}

macro_rules! tuple_bundle {
    ($($type:ident $value:ident)*) => {
        // SAFETY: see `Parts`.
        unsafe impl<$($type: Bundle),*> Bundle for ($($type,)*) {}

        // SAFETY: the parts are listed and written in the same order.
        #[allow(unused_variables, unused_unsafe)]
        unsafe impl<$($type: Bundle),*> Parts for ($($type,)*) {
            fn list(world: &mut World, components: &mut Vec<usize>) {
                $($type::list(world, components);)*
            }

            #[inline(always)]
            unsafe fn write(self, next_column: &mut impl FnMut() -> *mut u8, row: usize) {
                let ($($value,)*) = self;
                // SAFETY: the caller's promise covers each part.
                unsafe { $($value.write(next_column, row);)* }
            }

            fn put(self, world: &mut World, entity: Entity) {
                let ($($value,)*) = self;
                $($value.put(world, entity);)*
            }
        }
    };
}
for_tuples!(tuple_bundle);

/// Where a bundle's components go when it is spawned.
pub(crate) struct Layout {
    pub(crate) table: RawTable,
    pub(crate) handle_column: i32,
    /// In the bundle's order.
    pub(crate) columns: Vec<i32>,
    /// The registry indices of the table's components.
    pub(crate) members: Vec<usize>,
    /// The least of their limits on holders.
    pub(crate) most_rows: usize,
    /// Its `tracked` components.
    pub(crate) logged: Vec<usize>,
    /// A type appears twice, so the later value has to replace the earlier.
    pub(crate) repeats: bool,
}

impl World {
    #[inline]
    pub(crate) fn layout<B: Bundle>(&mut self) -> Rc<Layout> {
        match self.bundles.get(&TypeId::of::<B>()) {
            Some(layout) => layout.clone(),
            None => {
                let mut components = Vec::new();
                B::list(self, &mut components);
                self.add_layout(TypeId::of::<B>(), &components)
            }
        }
    }

    pub(crate) fn components_in<B: Bundle>(&mut self, _: &B) -> Vec<usize> {
        let mut components = Vec::new();
        B::list(self, &mut components);
        components
    }

    #[cold]
    fn add_layout(&mut self, bundle: TypeId, components: &[usize]) -> Rc<Layout> {
        let mut ids = vec![self.handle_id];
        for &component in components {
            let known = &self.registry.types[component];
            ids.push(known.flecs_id);
            ids.extend(
                known
                    .companion
                    .map(|companion| self.registry.types[companion].flecs_id),
            );
        }
        let raw = self.find_table(ids);
        let table = self.tables.of(raw);
        let types = &self.registry.types;
        let column = |&component: &usize| {
            table
                .member(types[component].type_id)
                .map(|member| member.column)
        };
        let layout = Rc::new(Layout {
            table: raw,
            handle_column: table.handle_column,
            columns: components
                .iter()
                .map(|c| column(c).expect("the table has its components"))
                .collect(),
            members: table.members.iter().map(|one| one.component).collect(),
            most_rows: (table.members.iter())
                .map(|one| types[one.component].most_holders)
                .fold(crate::MAX_ENTITIES, usize::min),
            logged: components
                .iter()
                .copied()
                .filter(|&c| types[c].log.is_some())
                .collect(),
            repeats: components
                .iter()
                .enumerate()
                .any(|(nth, c)| components[..nth].contains(c)),
        });
        self.bundles.insert(bundle, layout.clone());
        layout
    }

    /// The table with exactly these ids, made if need be.
    pub(crate) fn find_table(&mut self, mut ids: Vec<u64>) -> RawTable {
        ids.sort_unstable();
        ids.dedup();
        // SAFETY: the ids are alive, sorted and distinct, as flecs requires.
        RawTable(unsafe { sys::ecs_table_find(self.raw, ids.as_ptr(), ids.len() as i32) })
    }
}
