//! Narrowing a query without fetching anything.

use std::any::TypeId;
use std::marker::PhantomData;

use crate::Component;
use crate::access::QueryAccess;
use crate::table::Table;

/// [`With`], [`Without`], or a tuple of filters that must all pass.
///
/// # Safety
/// The trait is sealed: only Safi implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "a query's second argument is `With<T>`, `Without<T>` or a tuple of them; to fetch several components, put them in one tuple: `Query<(&A, &B)>`"
)]
pub unsafe trait QueryFilter: 'static + Accepts {}

/// The private half of [`QueryFilter`].
///
/// # Safety
/// Two queries count as disjoint by what `declare` says.
pub unsafe trait Accepts {
    fn declare(access: &mut QueryAccess);
    fn accepts(table: &Table) -> bool;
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

macro_rules! tuple_filter {
    ($($type:ident $value:ident)*) => {
        // SAFETY: see `Accepts`.
        unsafe impl<$($type: QueryFilter),*> QueryFilter for ($($type,)*) {}

        // SAFETY: it declares all its parts and accepts what they all do.
        #[allow(unused_variables)]
        unsafe impl<$($type: QueryFilter),*> Accepts for ($($type,)*) {
            fn declare(access: &mut QueryAccess) {
                $($type::declare(access);)*
            }

            fn accepts(table: &Table) -> bool {
                true $(&& $type::accepts(table))*
            }
        }
    };
}
for_tuples!(tuple_filter);
