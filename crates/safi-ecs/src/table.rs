//! The flecs tables that hold Safi's entities, in an order that depends on nothing but their
//! components.

use std::any::TypeId;
use std::cmp::Ordering;

use flecs_ecs_sys as sys;

use crate::raw_table::{NO_COLUMN, RawTable, slice_or_empty};
use crate::registry::{ComponentType, Registry};
use crate::{Entity, World};

/// One Rust component of a table.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) type_id: TypeId,
    /// Its index in the registry.
    pub(crate) component: usize,
    pub(crate) column: i32,
}

/// What Safi knows of a table that has the handle column.
pub struct Table {
    pub(crate) raw: RawTable,
    pub(crate) handle_column: i32,
    /// Sorted by name.
    pub(crate) members: Vec<Member>,
    /// Components, tags and pairs that only foreign code knows.
    pub(crate) foreign_ids: Vec<u64>,
    /// Disabled entities and prefabs, which queries skip, as they do in flecs.
    pub(crate) hidden: bool,
}

impl Table {
    #[inline]
    pub(crate) fn member(&self, type_id: TypeId) -> Option<Member> {
        self.members
            .iter()
            .find(|member| member.type_id == type_id)
            .copied()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        // SAFETY: a `Table` is dropped when flecs deletes its table.
        unsafe { self.raw.len() }
    }

    /// A small number that no other living table has.
    pub(crate) fn index(&self) -> usize {
        // SAFETY: as in `len`.
        unsafe { self.raw.index() }
    }

    pub(crate) fn type_ids(&self) -> &[u64] {
        // SAFETY: as in `len`.
        unsafe { self.raw.type_ids() }
    }

    #[inline]
    pub(crate) fn column(&self, column: i32) -> *mut u8 {
        // SAFETY: as in `len`; column numbers come from this table's members.
        unsafe { self.raw.column(column) }
    }

    #[inline]
    pub(crate) fn handles(&self) -> &[Entity] {
        // SAFETY: the handle column holds an `Entity` for each row, and rows change only through
        // `&mut World`, which this borrow excludes.
        unsafe { slice_or_empty(self.column(self.handle_column).cast(), self.len()) }
    }

    fn compare(&self, other: &Self, types: &[ComponentType]) -> Ordering {
        let key = |member: &Member| &types[member.component].sort_key;
        let by_name = self
            .members
            .iter()
            .map(key)
            .cmp(other.members.iter().map(key));
        by_name.then_with(|| self.foreign_ids.cmp(&other.foreign_ids))
    }
}

#[derive(Default)]
pub(crate) struct Tables {
    /// By [`RawTable::index`].
    slots: Vec<Option<Table>>,
    /// Indices of the slots, in the order in which queries walk them.
    order: Vec<usize>,
    /// Changes whenever a table comes or goes.
    pub(crate) epoch: u64,
}

impl Tables {
    /// The table of a living entity.
    #[inline]
    pub(crate) fn of(&self, raw: RawTable) -> &Table {
        // SAFETY: callers pass the table of a living entity.
        self.slots[unsafe { raw.index() }]
            .as_ref()
            .expect("flecs announces every table with handles")
    }

    /// What is known of a living table, if it has the handle column.
    pub(crate) fn find(&self, raw: RawTable) -> Option<&Table> {
        // SAFETY: callers pass a living table.
        self.slots.get(unsafe { raw.index() })?.as_ref()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Table> {
        self.order
            .iter()
            .filter_map(|&index| self.slots[index].as_ref())
    }

    fn position(&self, table: &Table, types: &[ComponentType]) -> usize {
        self.order.partition_point(|&index| {
            self.slots[index]
                .as_ref()
                .is_some_and(|other| other.compare(table, types).is_lt())
        })
    }

    unsafe fn add(
        &mut self,
        world: *mut sys::ecs_world_t,
        raw: RawTable,
        handle_id: u64,
        registry: &Registry,
    ) {
        // SAFETY: flecs has just created the table, and its constants are set.
        let (index, ids, hiding) = unsafe {
            (
                raw.index(),
                raw.type_ids(),
                [sys::EcsDisabled, sys::EcsPrefab],
            )
        };
        // SAFETY: as above.
        let column = |id| unsafe { sys::ecs_table_get_column_index(world, raw.0, id) };
        let mut table = Table {
            raw,
            handle_column: column(handle_id),
            members: Vec::new(),
            foreign_ids: Vec::new(),
            hidden: ids.iter().any(|id| hiding.contains(id)),
        };
        for &id in ids.iter().filter(|&&id| id != handle_id) {
            match registry.with_flecs_id(id) {
                Some(known) => table.members.push(Member {
                    type_id: known.type_id,
                    component: known.index,
                    column: if known.size == 0 {
                        NO_COLUMN
                    } else {
                        column(id)
                    },
                }),
                None => table.foreign_ids.push(id),
            }
        }
        table
            .members
            .sort_by_key(|member| &registry.types[member.component].sort_key);

        self.order
            .insert(self.position(&table, &registry.types), index);
        if self.slots.len() <= index {
            self.slots.resize_with(index + 1, || None);
        }
        self.slots[index] = Some(table);
        self.epoch += 1;
    }

    fn remove(&mut self, index: usize) {
        if let Some(slot) = self.slots.get_mut(index) {
            *slot = None;
            self.order.retain(|&other| other != index);
            self.epoch += 1;
        }
    }
}

/// The observer of tables with the handle column being created and deleted.
pub(crate) unsafe extern "C-unwind" fn on_table_event(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes a valid iterator, whose table is alive during the call. Tables change
    // only while the world is borrowed exclusively, by the caller that led here.
    unsafe {
        let iter = &*iter;
        let Some(world) = World::from_raw(iter.real_world.cast()) else {
            return;
        };
        let raw = RawTable(iter.table);
        if iter.event == sys::EcsOnTableCreate {
            world
                .tables
                .add(world.raw, raw, world.handle_id, &world.registry);
        } else {
            world.tables.remove(raw.index());
            world.bundles.clear();
        }
    }
}
