//! The flecs tables that hold Safi's entities, in an order that depends on nothing but their
//! components.

use std::any::TypeId;
use std::cmp::Ordering;
use std::{ptr, slice};

use flecs_ecs_sys as sys;

use crate::registry::{ComponentType, Registry};
use crate::{Entity, World};

/// Stands in for the column of a component without data.
pub(crate) const NO_COLUMN: i32 = -1;

/// A flecs table. Every method needs it to be alive, and what they return lasts until its rows
/// next change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RawTable(pub(crate) *mut sys::ecs_table_t);

/// The start of flecs's private `ecs_table_t`, in the one version that Cargo.toml allows. Reading
/// it saves the calls into C that would be half the cost of a small system. Debug builds check each
/// read against those calls.
#[repr(C)]
struct TableHead {
    id: u64,
    _flags: u32,
    _column_count: i16,
    _version: u16,
    _bloom_filter: u64,
    _type: sys::ecs_type_t,
    _entities: *const u64,
    /// Each column's values and its type's description.
    columns: *const [*mut u8; 2],
    _overrides: *const u8,
    count: i32,
}

impl RawTable {
    pub(crate) const NULL: Self = Self(ptr::null_mut());

    #[inline(always)]
    fn head(self) -> *const TableHead {
        self.0.cast()
    }

    #[inline]
    pub(crate) unsafe fn len(self) -> usize {
        // SAFETY: the table is alive.
        unsafe {
            debug_assert_eq!((*self.head()).count, sys::ecs_table_count(self.0));
            (*self.head()).count as usize
        }
    }

    /// A small number that no other living table has.
    #[inline]
    pub(crate) unsafe fn index(self) -> usize {
        // SAFETY: the table is alive.
        unsafe {
            debug_assert_eq!((*self.head()).id, sys::flecs_table_id(self.0));
            (*self.head()).id as u32 as usize
        }
    }

    /// The start of a column, or null for [`NO_COLUMN`].
    #[inline]
    pub(crate) unsafe fn column(self, column: i32) -> *mut u8 {
        if column == NO_COLUMN {
            return ptr::null_mut();
        }
        // SAFETY: the table is alive and the caller got the column from it.
        unsafe {
            let [values, _] = *(*self.head()).columns.add(column as usize);
            debug_assert_eq!(values, sys::ecs_table_get_column(self.0, column, 0).cast());
            values
        }
    }

    pub(crate) unsafe fn flecs_ids<'a>(self) -> &'a [u64] {
        // SAFETY: a table has one id for each row.
        unsafe { slice_or_empty(sys::ecs_table_entities(self.0), self.len()) }
    }

    /// The flecs ids of its components, tags and pairs.
    pub(crate) unsafe fn type_ids<'a>(self) -> &'a [u64] {
        // SAFETY: a table's type lives as long as the table.
        unsafe {
            let type_ = &*sys::ecs_table_get_type(self.0);
            slice_or_empty(type_.array, type_.count as usize)
        }
    }
}

/// flecs gives null for an empty array.
pub(crate) unsafe fn slice_or_empty<'a, T>(start: *const T, len: usize) -> &'a [T] {
    if len == 0 {
        &[]
    } else {
        // SAFETY: the caller vouches for `len` values at `start`.
        unsafe { slice::from_raw_parts(start, len) }
    }
}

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

    pub(crate) fn column(&self, column: i32) -> *mut u8 {
        // SAFETY: as in `len`; column numbers come from this table's members.
        unsafe { self.raw.column(column) }
    }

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
