//! What a query can fetch.

use std::any::TypeId;
use std::ops::Range;

use crate::access::QueryAccess;
use crate::cells::{nth, typed};
use crate::change::{ChangeLog, Tracking};
use crate::raw_table::RawTable;
use crate::table::Table;
use crate::{Component, Entity, Mut, World};

/// `Entity`, `&T`, `&mut T`, an `Option` of one of these, or a tuple of them.
///
/// # Safety
/// The trait is sealed: only Safi implements it.
#[diagnostic::on_unimplemented(
    note = "query for `&T` or `&mut T` of a `Component`, `Entity`, or `Option` of one"
)]
pub unsafe trait QueryData: Fetch<Self> {
    /// What the query gives for one entity.
    type Item<'a>;
    /// The same data with every `&mut` made `&`.
    type Shared: ReadOnly<Columns = Self::Columns>;
}

/// The private half of [`QueryData`]. `D` is always `Self`, and lets `item` name its result.
///
/// # Safety
/// `declare` must name everything that `item` reaches.
pub unsafe trait Fetch<D: QueryData + ?Sized> {
    type Static: 'static;
    type Columns: Copy + 'static;
    type Cursor: Copy;

    fn declare(access: &mut QueryAccess);

    fn columns(table: &Table) -> Option<Self::Columns>;

    /// # Safety
    /// `columns` must have come from `table`, which must be alive in `world`.
    unsafe fn open(world: &World, table: RawTable, columns: Self::Columns) -> Self::Cursor;

    /// Logs these rows as written, if the data can write them.
    ///
    /// # Safety
    /// As for `open`, and the rows must exist.
    #[inline(always)]
    unsafe fn lend(_: &World, _: RawTable, _: Self::Columns, _: Range<usize>) {}

    /// # Safety
    /// The row must exist, and the caller must have the right to the declared access for `'a`.
    unsafe fn item<'a>(cursor: Self::Cursor, row: usize) -> D::Item<'a>;
}

/// Query data that writes nothing.
///
/// # Safety
/// Only Safi implements this.
#[diagnostic::on_unimplemented(
    note = "`&mut` needs `World::query`, which borrows the world exclusively"
)]
pub unsafe trait ReadOnly: QueryData {}

/// Where one component is in one table. `&T` and `&mut T` share it, so that they share matches.
#[derive(Clone, Copy)]
pub struct Place {
    column: i32,
    handle_column: i32,
    component: u32,
}

fn place<T: Component>(table: &Table) -> Option<Place> {
    let member = table.member(TypeId::of::<T>())?;
    Some(Place {
        column: member.column,
        handle_column: table.handle_column,
        component: member.component as u32,
    })
}

// SAFETY: see `Fetch`.
unsafe impl QueryData for Entity {
    type Item<'a> = Entity;
    type Shared = Self;
}

// SAFETY: handles change only through `&mut World`.
unsafe impl Fetch<Self> for Entity {
    type Static = Self;
    type Columns = i32;
    type Cursor = *const Entity;

    fn declare(_: &mut QueryAccess) {}

    fn columns(table: &Table) -> Option<i32> {
        Some(table.handle_column)
    }

    #[inline(always)]
    unsafe fn open(_: &World, table: RawTable, column: i32) -> Self::Cursor {
        // SAFETY: the column is this table's.
        unsafe { table.column(column).cast() }
    }

    #[inline(always)]
    unsafe fn item<'a>(handles: Self::Cursor, row: usize) -> <Self as QueryData>::Item<'a> {
        // SAFETY: the row exists.
        unsafe { *handles.add(row) }
    }
}
// SAFETY: it copies a handle.
unsafe impl ReadOnly for Entity {}

// SAFETY: see `Fetch`.
unsafe impl<T: Component> QueryData for &T {
    type Item<'a> = &'a T;
    type Shared = Self;
}

// SAFETY: it declares a read of `T`, and reads `T`.
unsafe impl<T: Component> Fetch<Self> for &T {
    type Static = &'static T;
    type Columns = Place;
    type Cursor = *const T;

    fn declare(access: &mut QueryAccess) {
        access.uses::<T>(false);
    }

    fn columns(table: &Table) -> Option<Place> {
        place::<T>(table)
    }

    #[inline(always)]
    unsafe fn open(_: &World, table: RawTable, place: Place) -> Self::Cursor {
        // SAFETY: the column is this table's.
        typed(unsafe { table.column(place.column) })
    }

    #[inline(always)]
    unsafe fn item<'a>(values: Self::Cursor, row: usize) -> &'a T {
        // SAFETY: the row exists and the caller may read it.
        unsafe { &*nth(values, row) }
    }
}
// SAFETY: it gives shared references.
unsafe impl<T: Component> ReadOnly for &T {}

// SAFETY: see `Fetch`.
unsafe impl<'q, T: Component> QueryData for &'q mut T {
    type Item<'a> = Mut<'a, T>;
    type Shared = &'q T;
}

// SAFETY: it declares a write of `T`, and reaches only `T` and its log.
unsafe impl<T: Component> Fetch<Self> for &mut T {
    type Static = &'static mut T;
    type Columns = Place;
    type Cursor = (*mut T, *const Entity, *const ChangeLog);

    fn declare(access: &mut QueryAccess) {
        access.uses::<T>(true);
    }

    fn columns(table: &Table) -> Option<Place> {
        place::<T>(table)
    }

    #[inline(always)]
    unsafe fn open(world: &World, table: RawTable, place: Place) -> Self::Cursor {
        let known = &world.registry.types[place.component as usize];
        known.touch();
        // SAFETY: the columns are this table's.
        unsafe {
            let values = typed(table.column(place.column));
            match known.log.as_deref() {
                Some(log) if T::Tracking::LOGGED => {
                    (values, table.column(place.handle_column).cast(), log)
                }
                _ => (values, std::ptr::null(), std::ptr::null()),
            }
        }
    }

    #[inline(always)]
    unsafe fn lend(world: &World, table: RawTable, place: Place, rows: Range<usize>) {
        // Out of line, so that a loop in a world with no logs stays small.
        #[cold]
        #[inline(never)]
        unsafe fn mark(world: &World, table: RawTable, place: Place, rows: Range<usize>) {
            let log = &world.registry.types[place.component as usize].writes;
            if let Some(marker) = log.marker(world.now()) {
                // SAFETY: the column is this table's, and has a handle for each of the rows.
                marker.mark_all(unsafe {
                    let handles = table.column(place.handle_column).cast::<Entity>();
                    std::slice::from_raw_parts(handles.add(rows.start), rows.len())
                });
            }
        }
        // A `tracked` value notes its own writes.
        if !T::Tracking::LOGGED && world.logs.any_on.get() {
            // SAFETY: the caller's promise is the same.
            unsafe { mark(world, table, place, rows) };
        }
    }

    #[inline(always)]
    unsafe fn item<'a>((values, handles, log): Self::Cursor, row: usize) -> Mut<'a, T> {
        // SAFETY: the row exists and the caller may write it; a logged type has handles and a log.
        unsafe {
            let entity = if T::Tracking::LOGGED {
                &*handles.add(row)
            } else {
                &Entity::NONE
            };
            T::Tracking::wrap(&mut *nth(values, row), entity, log.as_ref())
        }
    }
}

// SAFETY: see `Fetch`.
unsafe impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Shared = Option<D::Shared>;
}

// SAFETY: it declares and reaches what `D` does.
unsafe impl<D: QueryData> Fetch<Self> for Option<D> {
    type Static = Option<D::Static>;
    type Columns = Option<D::Columns>;
    type Cursor = Option<D::Cursor>;

    fn declare(access: &mut QueryAccess) {
        access.optionally(D::declare);
    }

    fn columns(table: &Table) -> Option<Self::Columns> {
        Some(D::columns(table))
    }

    #[inline(always)]
    unsafe fn open(world: &World, table: RawTable, columns: Self::Columns) -> Self::Cursor {
        // SAFETY: the caller's promise covers `D`.
        columns.map(|columns| unsafe { D::open(world, table, columns) })
    }

    #[inline(always)]
    unsafe fn lend(world: &World, table: RawTable, columns: Self::Columns, rows: Range<usize>) {
        if let Some(columns) = columns {
            // SAFETY: the caller's promise covers `D`.
            unsafe { D::lend(world, table, columns, rows) };
        }
    }

    #[inline(always)]
    unsafe fn item<'a>(cursor: Self::Cursor, row: usize) -> <Self as QueryData>::Item<'a> {
        // SAFETY: the caller's promise covers `D`.
        cursor.map(|cursor| unsafe { D::item(cursor, row) })
    }
}
// SAFETY: `D` writes nothing.
unsafe impl<D: ReadOnly> ReadOnly for Option<D> {}

macro_rules! tuple_data {
    ($($type:ident $value:ident)*) => {
        // SAFETY: see `Fetch`.
        unsafe impl<$($type: QueryData),*> QueryData for ($($type,)*) {
            type Item<'a> = ($($type::Item<'a>,)*);
            type Shared = ($($type::Shared,)*);
        }

        // SAFETY: it declares and reaches what its parts do.
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        unsafe impl<$($type: QueryData),*> Fetch<Self> for ($($type,)*) {
            type Static = ($($type::Static,)*);
            type Columns = ($($type::Columns,)*);
            type Cursor = ($($type::Cursor,)*);

            fn declare(access: &mut QueryAccess) {
                $($type::declare(access);)*
            }

            fn columns(table: &Table) -> Option<Self::Columns> {
                Some(($($type::columns(table)?,)*))
            }

            #[inline(always)]
            unsafe fn open(world: &World, table: RawTable, ($($value,)*): Self::Columns) -> Self::Cursor {
                // SAFETY: the caller's promise covers each part.
                unsafe { ($($type::open(world, table, $value),)*) }
            }

            #[inline(always)]
            unsafe fn lend(world: &World, table: RawTable, ($($value,)*): Self::Columns, rows: Range<usize>) {
                // SAFETY: the caller's promise covers each part.
                unsafe { $($type::lend(world, table, $value, rows.clone());)* }
            }

            #[inline(always)]
            unsafe fn item<'a>(($($value,)*): Self::Cursor, row: usize) -> <Self as QueryData>::Item<'a> {
                // SAFETY: the caller's promise covers each part.
                unsafe { ($($type::item($value, row),)*) }
            }
        }
        // SAFETY: no part writes.
        unsafe impl<$($type: ReadOnly),*> ReadOnly for ($($type,)*) {}
    };
}
for_tuples!(tuple_data);
