//! Calling a function with its parameters, and saying which of them is wrong.
//!
//! When every impl of a trait fails, rustc reports only that trait. It names the bound that failed
//! only if it could settle on one impl first. So [`Signature`] finds a function's parameter types by
//! their number alone, and [`Parameters`] checks them afterwards.

use std::marker::PhantomData;

use super::borrow::BorrowWorld;
use super::output::SystemOutput;
use super::param::SystemParam;
use crate::{Access, BoxError, Error, World};

/// Errors are boxed to keep the usual return small.
pub trait Body<Value> {
    fn run(&mut self, world: &mut World) -> Result<Value, Box<Error>>;
    fn skip(&self, _: &mut World) {}
}

type Bound<Value> = Result<Box<dyn Body<Value>>, Error>;

/// A function whose type as a pointer is `Pointer`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system is a function or closure of up to 12 parameters",
    note = "a closure must not change what it captures: keep its state in a `Local`"
)]
pub trait Signature<Pointer> {}

/// The pointer type of a function that can be a system.
#[diagnostic::on_unimplemented(
    message = "a system has too many parameters: `{Func}`",
    label = "more than 12 parameters",
    note = "group some in a tuple, which counts as one: `(a, b): (&A, &mut B)`"
)]
pub trait Parameters<Func, Value> {
    /// Sets the parameters up, and checks them against each other.
    fn bind(function: Func, world: &mut World, access: &mut Access) -> Bound<Value>;
}

/// A system's only parameter, which may also be `&mut World`.
pub trait OnlyParameter<Func, Out, Value> {
    fn bind(function: Func, world: &mut World, access: &mut Access) -> Bound<Value>;
}

macro_rules! signatures {
    () => {
        impl<Func, Out> Signature<fn() -> Out> for Func where for<'f> &'f Func: Fn() -> Out {}
    };
    ($first:ident $($rest:ident)*) => {
        impl<Func, Out, $first, $($rest),*> Signature<fn($first, $($rest),*) -> Out> for Func
        where
            for<'f> &'f Func: Fn($first, $($rest),*) -> Out
        {}
        signatures!($($rest)*);
    };
}
// Those above 12 exist only to reach the error for too many.
signatures!(A B C D E F G H I J K L M N O P Q R S T U V W X);

fn failed(error: BoxError) -> Box<Error> {
    Box::new(Error::Failed(error))
}

#[cold]
fn missing_singleton(world: &World, index: usize) -> Box<Error> {
    Box::new(Error::MissingSingleton(
        world.registry.types[index].name().to_owned(),
    ))
}

struct Function<Func, Params: SystemParam, Out> {
    function: Func,
    cache: <Params::Source as BorrowWorld<Params::Source>>::Cache,
    setup: Params::Setup,
    output: PhantomData<fn() -> Out>,
}

macro_rules! function_system {
    ($type:ident $value:ident) => {
        function_system!([OnlyParameter<Func, Out, Value> for $type] $type $value);
    };
    ($($type:ident $value:ident)*) => {
        function_system!([Parameters<Func, Value> for fn($($type),*) -> Out] $($type $value)*);
    };
    ([$($header:tt)*] $($type:ident $value:ident)*) => {
        impl<Func, Out, Value, $($type: SystemParam),*> Body<Value> for Function<Func, ($($type,)*), Out>
        where
            Func: Fn($($type::Item<'_>),*) -> Out,
            Out: SystemOutput<Value>,
        {
            #[allow(clippy::let_unit_value)]
            fn run(&mut self, world: &mut World) -> Result<Value, Box<Error>> {
                <($($type,)*)>::prepare(world, &self.setup);
                // SAFETY: `System::run` checked the world, which is borrowed exclusively, and
                // `into_system` checked the parameters against each other.
                let source = unsafe { <($($type::Source,)*)>::borrow(&mut self.cache, world) };
                let source = source.map_err(|index| missing_singleton(world, index))?;
                let ($($value,)*) = <($($type,)*)>::build(source, &self.setup);
                let output = (self.function)($($value),*);
                // SAFETY: the parameters are gone, since the output cannot borrow from them.
                unsafe { <($($type::Source,)*)>::give_back(&mut self.cache, world) };
                output.into_result().map_err(failed)
            }

            fn skip(&self, world: &mut World) {
                <($($type,)*)>::skip(world, &self.setup);
            }
        }

        // The function must take borrows of any lifetime, so that none outlives the run.
        impl<Func, Out, Value, $($type: SystemParam + 'static),*> $($header)*
        where
            Func: 'static,
            for<'f> &'f Func: Fn($($type::Item<'_>),*) -> Out,
            Out: SystemOutput<Value> + 'static,
        {
            fn bind(function: Func, world: &mut World, access: &mut Access) -> Bound<Value> {
                #[allow(clippy::too_many_arguments)]
                #[inline(always)]
                fn call<Out, $($type),*>(function: impl Fn($($type),*) -> Out, $($value: $type),*) -> Out {
                    function($($value),*)
                }
                Ok(Box::new(Function::<_, ($($type,)*), Out> {
                    setup: <($($type,)*)>::set_up(world)?,
                    cache: <($($type::Source,)*)>::declare(world, access)?,
                    function: move |$($value: $type::Item<'_>),*| call(&function, $($value),*),
                    output: PhantomData,
                }))
            }
        }
    };
}
for_tuples!(function_system);

impl<Func, Out, Value, P: OnlyParameter<Func, Out, Value>> Parameters<Func, Value>
    for fn(P) -> Out
{
    fn bind(function: Func, world: &mut World, access: &mut Access) -> Bound<Value> {
        P::bind(function, world, access)
    }
}

struct ExclusiveFunction<Func>(Func);

impl<Func: Fn(&mut World) -> Out, Out: SystemOutput<Value>, Value> Body<Value>
    for ExclusiveFunction<Func>
{
    fn run(&mut self, world: &mut World) -> Result<Value, Box<Error>> {
        (self.0)(world).into_result().map_err(failed)
    }
}

impl<Func, Out, Value> OnlyParameter<Func, Out, Value> for &mut World
where
    Func: Fn(&mut World) -> Out + 'static,
    Out: SystemOutput<Value>,
{
    fn bind(function: Func, _: &mut World, access: &mut Access) -> Bound<Value> {
        access.whole_world = true;
        Ok(Box::new(ExclusiveFunction(function)))
    }
}
