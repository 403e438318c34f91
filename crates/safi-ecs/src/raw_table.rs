//! Reading a flecs table's rows and columns.

use std::{ptr, slice};

use flecs_ecs_sys as sys;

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
