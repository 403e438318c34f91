//! What a system can take as a parameter.

use super::source::{Read, Source, Write};
use crate::{
    Commands, Component, Error, Hierarchy, Local, Query, QueryData, QueryFilter, Removed, Threads,
    World,
};

/// A parameter of a system: [`Query`], [`Commands`], [`Local`], [`Hierarchy`], [`Removed`], `&T` or `&mut T` for a
/// singleton, an `Option` of a singleton that may be missing, or a tuple of these.
///
/// Implementing it is safe: a new parameter wraps borrows that the ECS has already checked.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a system parameter",
    label = "a system here takes `{Self}`",
    note = "a singleton of your own needs `#[derive(Component, Clone)]`",
    note = "take a singleton by reference, as `&T` or `&mut T`, and entities' components through a `Query`",
    note = "read an asset through `Loaded<T>`",
    note = "take `Input`, `Dt`, `Query`, `Commands` and the like by value, without `&` or `&mut`",
    note = "take the world as `&mut World`, and as the system's only parameter"
)]
pub trait SystemParam {
    /// The borrows that it is made from.
    type Source: Source;
    /// Fixed when the system is added. Anything that changes belongs in a [`Local`].
    type Setup: 'static;
    /// The parameter, borrowing for `'w`.
    type Item<'w>;

    /// Runs once, when the system is added.
    fn set_up(world: &mut World) -> Result<Self::Setup, Error>;

    /// Runs before each run of the system, to bring a cache up to date only when it is wanted.
    #[inline(always)]
    fn prepare(_world: &mut World, _setup: &Self::Setup) {}

    /// Makes the parameter for one run.
    fn build<'w>(
        source: <Self::Source as Source>::Item<'w>,
        setup: &'w Self::Setup,
    ) -> Self::Item<'w>;

    /// Runs instead of the system when it is switched off, to let go of what was waiting for it.
    fn skip(_world: &mut World, _setup: &Self::Setup) {}
}

macro_rules! plain_param {
    ($(#[$attribute:meta])* [$($generics:tt)*] $param:ty, $source:ty, $item:ty) => {
        $(#[$attribute])*
        impl<$($generics)*> SystemParam for $param {
            type Source = $source;
            type Setup = ();
            type Item<'w> = $item;

            fn set_up(_: &mut World) -> Result<(), Error> {
                Ok(())
            }

            #[inline(always)]
            fn build<'w>(source: <Self::Source as Source>::Item<'w>, (): &'w ()) -> Self::Item<'w> {
                source
            }
        }
    };
}

// Otherwise rustc would advise deriving `Component` for the `Input` of `&Input`.
plain_param!(#[diagnostic::do_not_recommend] [T: Component] &T, Read<T>, &'w T);
plain_param!(#[diagnostic::do_not_recommend] [T: Component] &mut T, Write<T>, &'w mut T);
plain_param!(#[diagnostic::do_not_recommend] [T: Component] Option<&T>, Option<Read<T>>, Option<&'w T>);
plain_param!(#[diagnostic::do_not_recommend] [T: Component] Option<&mut T>, Option<Write<T>>, Option<&'w mut T>);
plain_param!([D: QueryData, F: QueryFilter] Query<'_, D, F>, Self, Query<'w, D, F>);
plain_param!([T: Clone + Default + Send + Sync + 'static] Local<'_, T>, Self, Local<'w, T>);
plain_param!([T: Component] Removed<'_, T>, Self, Removed<'w, T>);
plain_param!([] Commands<'_>, Self, Commands<'w>);
plain_param!([] Hierarchy<'_>, Self, Hierarchy<'w>);
plain_param!([] & Threads, Threads, &'w Threads);

macro_rules! tuple_param {
    ($($type:ident $value:ident)*) => {
        #[allow(unused_variables, non_snake_case, clippy::unused_unit)]
        impl<$($type: SystemParam),*> SystemParam for ($($type,)*) {
            type Source = ($($type::Source,)*);
            type Setup = ($($type::Setup,)*);
            type Item<'w> = ($($type::Item<'w>,)*);

            fn set_up(world: &mut World) -> Result<Self::Setup, Error> {
                Ok(($($type::set_up(world)?,)*))
            }

            #[inline(always)]
            fn prepare(world: &mut World, ($($value,)*): &Self::Setup) {
                $($type::prepare(world, $value);)*
            }

            #[inline(always)]
            fn build<'w>(
                ($($value,)*): <Self::Source as Source>::Item<'w>,
                ($($type,)*): &'w Self::Setup,
            ) -> Self::Item<'w> {
                ($($type::build($value, $type),)*)
            }

            fn skip(world: &mut World, ($($value,)*): &Self::Setup) {
                $($type::skip(world, $value);)*
            }
        }
    };
}
for_tuples!(tuple_param);
