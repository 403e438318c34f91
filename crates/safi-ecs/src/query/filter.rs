//! Narrowing a query without fetching anything.

use std::any::TypeId;
use std::marker::PhantomData;

use crate::access::QueryAccess;
use crate::reader::Reader;
use crate::table::Table;
use crate::{Component, World};

/// [`With`], [`Without`], [`Added`], [`Changed`], [`Or`], or a tuple of filters that must all pass.
///
/// # Safety
/// The trait is sealed: only Safi implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "a query's second argument is `With<T>`, `Without<T>`, `Added<T>`, `Changed<T>`, `Or<(…)>` or a tuple of them; to fetch several components, put them in one tuple: `Query<(&A, &B)>`"
)]
pub unsafe trait QueryFilter: 'static + Accepts {}

/// The private half of [`QueryFilter`].
///
/// # Safety
/// Two queries count as disjoint by what `declare` says.
pub unsafe trait Accepts {
    /// Whether it can tell apart the entities of one table.
    const BY_ROW: bool = false;

    fn declare(access: &mut QueryAccess);

    /// Whether any entity of the table can pass.
    fn accepts(table: &Table) -> bool;

    /// Adds a reader for each `Added` and `Changed` in it.
    fn add_readers(_: &mut World, _: &mut Vec<*mut Reader>) {}

    /// Whether an entity passes. It calls `is_news` once for each of its readers, in their order.
    fn passes(table: &Table, _is_news: &mut impl FnMut() -> bool) -> bool {
        Self::accepts(table)
    }
}

/// Passes entities that have a `T`.
pub struct With<T>(PhantomData<T>);

// SAFETY: see `Accepts`.
unsafe impl<T: Component> QueryFilter for With<T> {}

// SAFETY: it accepts only what it declares.
unsafe impl<T: Component> Accepts for With<T> {
    fn declare(access: &mut QueryAccess) {
        access.requires::<T>();
    }

    fn accepts(table: &Table) -> bool {
        table.member(TypeId::of::<T>()).is_some()
    }
}

/// Passes entities that lack a `T`.
pub struct Without<T>(PhantomData<T>);

// SAFETY: see `Accepts`.
unsafe impl<T: Component> QueryFilter for Without<T> {}

// SAFETY: it accepts only what it declares.
unsafe impl<T: Component> Accepts for Without<T> {
    fn declare(access: &mut QueryAccess) {
        access.excludes::<T>();
    }

    fn accepts(table: &Table) -> bool {
        table.member(TypeId::of::<T>()).is_none()
    }
}

/// Passes entities that have gained a `T` since the system last ran, and in its first run all that
/// have one. It rewinds with the world, and works only in a system's parameter.
pub struct Added<T>(PhantomData<T>);

/// Passes entities whose `T` is [`Added`], or differs from what it was when the system last
/// returned. It rewinds with the world, and works only in a system's parameter.
///
/// Values are compared as they serialize, so writing the same value is no change. If `T` is not
/// `Serialize`, any mutable borrow counts, and a loop over `&mut T` borrows them all. For a `derived`
/// type of that kind, being worked out again after a restore counts too.
pub struct Changed<T>(PhantomData<T>);

macro_rules! news_filter {
    ($filter:ident, $compares_values:literal) => {
        // SAFETY: see `Accepts`.
        unsafe impl<T: Component> QueryFilter for $filter<T> {}

        // SAFETY: it accepts only what it declares, and reads values only between runs.
        unsafe impl<T: Component> Accepts for $filter<T> {
            const BY_ROW: bool = true;

            fn declare(access: &mut QueryAccess) {
                With::<T>::declare(access);
            }

            fn accepts(table: &Table) -> bool {
                With::<T>::accepts(table)
            }

            fn add_readers(world: &mut World, readers: &mut Vec<*mut Reader>) {
                readers.push(world.add_reader::<T>($compares_values));
            }

            fn passes(_: &Table, is_news: &mut impl FnMut() -> bool) -> bool {
                is_news()
            }
        }
    };
}
news_filter!(Added, false);
news_filter!(Changed, true);

/// Passes entities that pass any of a tuple of filters: `Or<(With<Player>, Changed<Health>)>`.
pub struct Or<Filters>(PhantomData<Filters>);

macro_rules! tuple_filter {
    ($($type:ident $value:ident)*) => {
        // SAFETY: see `Accepts`.
        unsafe impl<$($type: QueryFilter),*> QueryFilter for ($($type,)*) {}

        // SAFETY: it declares all its parts and accepts what they all do.
        #[allow(unused_variables)]
        unsafe impl<$($type: QueryFilter),*> Accepts for ($($type,)*) {
            const BY_ROW: bool = false $(|| $type::BY_ROW)*;

            fn declare(access: &mut QueryAccess) {
                $($type::declare(access);)*
            }

            fn accepts(table: &Table) -> bool {
                true $(&& $type::accepts(table))*
            }

            fn add_readers(world: &mut World, readers: &mut Vec<*mut Reader>) {
                $($type::add_readers(world, readers);)*
            }

            fn passes(table: &Table, is_news: &mut impl FnMut() -> bool) -> bool {
                true $(& $type::passes(table, is_news))*
            }
        }

        // SAFETY: see `Accepts`.
        unsafe impl<$($type: QueryFilter),*> QueryFilter for Or<($($type,)*)> {}

        // SAFETY: it declares no narrowing, so it is taken to overlap with anything.
        #[allow(unused_variables)]
        unsafe impl<$($type: QueryFilter),*> Accepts for Or<($($type,)*)> {
            const BY_ROW: bool = <($($type,)*)>::BY_ROW;

            fn declare(access: &mut QueryAccess) {
                access.optionally(<($($type,)*)>::declare);
            }

            fn accepts(table: &Table) -> bool {
                false $(|| $type::accepts(table))*
            }

            fn add_readers(world: &mut World, readers: &mut Vec<*mut Reader>) {
                <($($type,)*)>::add_readers(world, readers);
            }

            fn passes(table: &Table, is_news: &mut impl FnMut() -> bool) -> bool {
                false $(| $type::passes(table, is_news))*
            }
        }
    };
}
for_tuples!(tuple_filter);
