//! Narrowing a query without fetching anything.

use std::any::TypeId;
use std::marker::PhantomData;

use crate::Component;
use crate::system::QueryAccess;
use crate::table::Table;

/// [`With`], [`Without`], or a tuple of filters that must all pass.
///
/// # Safety
/// Only Safi implements this: two queries count as disjoint by what `declare` says.
pub unsafe trait QueryFilter: 'static {
    #[doc(hidden)]
    fn declare(access: &mut QueryAccess);
    #[doc(hidden)]
    fn accepts(table: &Table) -> bool;
}

/// Passes entities that have a `T`.
pub struct With<T>(PhantomData<T>);

// SAFETY: it accepts only what it declares.
unsafe impl<T: Component> QueryFilter for With<T> {
    fn declare(access: &mut QueryAccess) {
        access.requires::<T>();
    }

    fn accepts(table: &Table) -> bool {
        table.member(TypeId::of::<T>()).is_some()
    }
}

/// Passes entities that lack a `T`.
pub struct Without<T>(PhantomData<T>);

// SAFETY: it accepts only what it declares.
unsafe impl<T: Component> QueryFilter for Without<T> {
    fn declare(access: &mut QueryAccess) {
        access.excludes::<T>();
    }

    fn accepts(table: &Table) -> bool {
        table.member(TypeId::of::<T>()).is_none()
    }
}

macro_rules! tuple_filter {
    ($($type:ident $value:ident)*) => {
        // SAFETY: it declares all its parts and accepts what they all do.
        #[allow(unused_variables)]
        unsafe impl<$($type: QueryFilter),*> QueryFilter for ($($type,)*) {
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
