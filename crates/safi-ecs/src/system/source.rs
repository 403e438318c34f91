//! The borrows of a world from which every [`SystemParam`](super::SystemParam) is built.

use std::marker::PhantomData;

use super::borrow::BorrowWorld;
pub use super::borrow::Source;
use crate::access::{Access, Use};
use crate::cells::typed;
use crate::query::{Matches, access_of};
use crate::reader::{Reader, Removed};
use crate::{
    Commands, Component, Error, Hierarchy, Local, Query, QueryData, QueryFilter, Threads, World,
};

/// A singleton, to read. The system fails if it is missing.
pub struct Read<T>(PhantomData<T>);
/// A singleton, to change. The system fails if it is missing.
pub struct Write<T>(PhantomData<T>);

fn declare_singleton<T: Component>(
    world: &mut World,
    access: &mut Access,
    writes: bool,
) -> Result<usize, Error> {
    access.add_singleton(Use::of::<T>(writes, T::TRANSIENT))?;
    Ok(world.index_of::<T>())
}

#[inline(always)]
fn singleton<T: Component>(world: &World, index: usize) -> Result<*mut T, usize> {
    world
        .singleton_address(&world.registry.types[index])
        .map(|value| typed(value))
        .ok_or(index)
}

// SAFETY: see `BorrowWorld`.
unsafe impl<T: Component> Source for Read<T> {
    type Item<'w> = &'w T;
}

// SAFETY: it declares a read of the singleton.
unsafe impl<T: Component> BorrowWorld<Self> for Read<T> {
    type Cache = usize;

    fn declare(world: &mut World, access: &mut Access) -> Result<usize, Error> {
        declare_singleton::<T>(world, access, false)
    }

    #[inline(always)]
    unsafe fn borrow<'w>(index: &'w mut usize, world: &'w World) -> Result<&'w T, usize> {
        // SAFETY: no other parameter writes it.
        singleton::<T>(world, *index).map(|value| unsafe { &*value })
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl<T: Component> Source for Write<T> {
    type Item<'w> = &'w mut T;
}

// SAFETY: it declares a write of the singleton.
unsafe impl<T: Component> BorrowWorld<Self> for Write<T> {
    type Cache = usize;

    fn declare(world: &mut World, access: &mut Access) -> Result<usize, Error> {
        declare_singleton::<T>(world, access, true)
    }

    #[inline(always)]
    unsafe fn borrow<'w>(index: &'w mut usize, world: &'w World) -> Result<&'w mut T, usize> {
        world.registry.types[*index].note_singleton_write(world.now());
        // SAFETY: no other parameter uses it.
        singleton::<T>(world, *index).map(|value| unsafe { &mut *value })
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl<S: Source> Source for Option<S> {
    type Item<'w> = Option<S::Item<'w>>;
}

// SAFETY: it declares and reaches what `S` does.
unsafe impl<S: Source> BorrowWorld<Self> for Option<S> {
    type Cache = S::Cache;

    fn declare(world: &mut World, access: &mut Access) -> Result<S::Cache, Error> {
        S::declare(world, access)
    }

    #[inline(always)]
    unsafe fn borrow<'w>(
        cache: &'w mut S::Cache,
        world: &'w World,
    ) -> Result<<Self as Source>::Item<'w>, usize> {
        // SAFETY: the caller's promise covers `S`.
        Ok(unsafe { S::borrow(cache, world) }.ok())
    }

    #[inline(always)]
    unsafe fn give_back(cache: &mut S::Cache, world: &World) {
        // SAFETY: the caller's promise covers `S`.
        unsafe { S::give_back(cache, world) };
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl<D: QueryData, F: QueryFilter> Source for Query<'_, D, F> {
    type Item<'w> = Query<'w, D, F>;
}

// SAFETY: it declares the query's access.
unsafe impl<D: QueryData, F: QueryFilter> BorrowWorld<Self> for Query<'_, D, F> {
    type Cache = Matches<D::Columns>;

    fn declare(world: &mut World, access: &mut Access) -> Result<Self::Cache, Error> {
        access.add_query(access_of::<D, F>()?, world)?;
        Ok(Matches::with_readers::<F>(world))
    }

    #[inline(always)]
    unsafe fn borrow<'w>(
        matches: &'w mut Self::Cache,
        world: &'w World,
    ) -> Result<Query<'w, D, F>, usize> {
        if matches.is_stale(world) {
            matches.refresh::<D, F>(world);
        }
        if F::BY_ROW {
            // SAFETY: the matches are fresh, and the system has yet to write anything.
            unsafe { matches.select::<F>(world) };
        }
        // SAFETY: the matches are fresh, and no other parameter clashes with them.
        Ok(unsafe { Query::new(world, matches) })
    }

    /// A system's own writes are no news to it.
    #[inline(always)]
    unsafe fn give_back(matches: &mut Self::Cache, world: &World) {
        if F::BY_ROW {
            // SAFETY: the caller's promises are the same.
            unsafe { matches.look(world) };
        }
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl<T: Component> Source for Removed<'_, T> {
    type Item<'w> = Removed<'w, T>;
}

// SAFETY: each `declare` makes a reader that nothing else borrows, and it reads no values.
unsafe impl<T: Component> BorrowWorld<Self> for Removed<'_, T> {
    type Cache = *mut Reader;

    fn declare(world: &mut World, _: &mut Access) -> Result<*mut Reader, Error> {
        Ok(world.add_reader::<T>(false))
    }

    unsafe fn borrow<'w>(
        reader: &'w mut *mut Reader,
        world: &'w World,
    ) -> Result<Removed<'w, T>, usize> {
        // SAFETY: the reader lives as long as its world, which is this one.
        let reader = unsafe { &mut **reader };
        reader.look(world);
        Ok(Removed::new(reader))
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl Source for Commands<'_> {
    type Item<'w> = Commands<'w>;
}

// SAFETY: it declares the one queue.
unsafe impl BorrowWorld<Self> for Commands<'_> {
    type Cache = ();

    fn declare(_: &mut World, access: &mut Access) -> Result<(), Error> {
        access.add_commands()
    }

    #[inline(always)]
    unsafe fn borrow<'w>((): &'w mut (), world: &'w World) -> Result<Commands<'w>, usize> {
        Ok(Commands {
            // SAFETY: no other parameter holds the queue.
            queue: unsafe { &mut *world.commands.get() },
            entities: &world.entities,
        })
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl<T: Clone + Default + Send + Sync + 'static> Source for Local<'_, T> {
    type Item<'w> = Local<'w, T>;
}

// SAFETY: each `declare` makes a value that nothing else borrows.
unsafe impl<T: Clone + Default + Send + Sync + 'static> BorrowWorld<Self> for Local<'_, T> {
    type Cache = *mut T;

    fn declare(world: &mut World, _: &mut Access) -> Result<*mut T, Error> {
        Ok(world.locals.add(&world.system_being_added))
    }

    #[inline(always)]
    unsafe fn borrow<'w>(value: &'w mut *mut T, _: &'w World) -> Result<Local<'w, T>, usize> {
        // SAFETY: the value lives as long as its world, which is this one.
        Ok(Local(unsafe { &mut **value }))
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl Source for Hierarchy<'_> {
    type Item<'w> = Hierarchy<'w>;
}

// SAFETY: the hierarchy changes only through `&mut World`.
unsafe impl BorrowWorld<Self> for Hierarchy<'_> {
    type Cache = ();

    fn declare(_: &mut World, _: &mut Access) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn borrow<'w>((): &'w mut (), world: &'w World) -> Result<Hierarchy<'w>, usize> {
        Ok(world.hierarchy())
    }
}

// SAFETY: see `BorrowWorld`.
unsafe impl Source for Threads {
    type Item<'w> = &'w Threads;
}

// SAFETY: the threads change only through `&mut World`.
unsafe impl BorrowWorld<Self> for Threads {
    type Cache = ();

    fn declare(_: &mut World, _: &mut Access) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn borrow<'w>(
        (): &'w mut (),
        world: &'w World,
    ) -> Result<<Self as Source>::Item<'w>, usize> {
        Ok(&world.threads)
    }
}

macro_rules! tuple_source {
    ($($type:ident $value:ident)*) => {
        // SAFETY: see `BorrowWorld`.
        unsafe impl<$($type: Source),*> Source for ($($type,)*) {
            type Item<'w> = ($($type::Item<'w>,)*);
        }

        // SAFETY: it declares and reaches what its parts do.
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        unsafe impl<$($type: Source),*> BorrowWorld<Self> for ($($type,)*) {
            type Cache = ($($type::Cache,)*);

            fn declare(world: &mut World, access: &mut Access) -> Result<Self::Cache, Error> {
                Ok(($($type::declare(world, access)?,)*))
            }

            #[inline(always)]
            unsafe fn borrow<'w>(
                ($($value,)*): &'w mut Self::Cache,
                world: &'w World,
            ) -> Result<<Self as Source>::Item<'w>, usize> {
                // SAFETY: the caller's promise covers each part, and `declare` found no clash.
                Ok(unsafe { ($($type::borrow($value, world)?,)*) })
            }

            #[inline(always)]
            unsafe fn give_back(($($value,)*): &mut Self::Cache, world: &World) {
                // SAFETY: the caller's promise covers each part.
                unsafe { $($type::give_back($value, world);)* }
            }
        }
    };
}
for_tuples!(tuple_source);
