//! Plain functions as systems.

mod access;
mod param;
pub mod source;

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use access::Access;
pub(crate) use access::QueryAccess;
pub use param::SystemParam;
use source::Source;

use crate::{BoxError, Error, World};

/// What a system may return: `()` or a `Result` of it, or for a condition `bool`.
#[diagnostic::on_unimplemented(
    note = "a system returns `()` or `Result<(), E>`; a condition returns `bool`"
)]
pub trait SystemOutput<Value> {
    /// The value, or why there is none.
    fn into_result(self) -> Result<Value, BoxError>;
}

impl SystemOutput<()> for () {
    #[inline(always)]
    fn into_result(self) -> Result<(), BoxError> {
        Ok(())
    }
}

impl SystemOutput<bool> for bool {
    #[inline(always)]
    fn into_result(self) -> Result<bool, BoxError> {
        Ok(self)
    }
}

impl<Value, E: Into<BoxError>> SystemOutput<Value> for Result<Value, E> {
    #[inline(always)]
    fn into_result(self) -> Result<Value, BoxError> {
        self.map_err(Into::into)
    }
}

/// A function whose parameters are all [`SystemParam`]s, or that takes `&mut World` alone.
///
/// It is `Fn`, not `FnMut`: state that a snapshot cannot see would break rewinding. Keep state in a
/// [`Local`](crate::Local).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "each parameter must be a `SystemParam`, and a closure must not change what it captures: use `Local`"
)]
pub trait IntoSystem<Value, Marker>: 'static {
    /// Checks the parameters against each other, and ties the system to this world.
    fn into_system(self, world: &mut World) -> Result<System<Value>, Error>;
}

/// Errors are boxed to keep the usual return small.
trait Body<Value> {
    fn run(&mut self, world: &mut World) -> Result<Value, Box<Error>>;
    fn skip(&self, _: &mut World) {}
}

/// A function, ready to run on one world.
pub struct System<Value = ()> {
    world: u64,
    body: Box<dyn Body<Value>>,
    access: Box<Access>,
}

impl<Value> System<Value> {
    /// Runs it, then applies its commands. A panic comes back as an error and leaves the world usable.
    #[inline]
    pub fn run(&mut self, world: &mut World) -> Result<Value, Box<Error>> {
        if world.id != self.world {
            return Err(Box::new(Error::OtherWorld("system")));
        }
        let result = catch_unwind(AssertUnwindSafe(|| self.body.run(world)));
        let applied = world.apply_commands();
        let value = result.unwrap_or_else(|payload| Err(Box::new(Error::from_panic(payload))))?;
        applied.map(|()| value).map_err(Box::new)
    }

    /// Tells its parameters that it is switched off for this turn.
    #[doc(hidden)]
    pub fn skip(&self, world: &mut World) {
        self.body.skip(world);
    }

    /// What it touches.
    #[doc(hidden)]
    pub fn access(&self) -> &Access {
        &self.access
    }
}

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
    cache: <Params::Source as Source>::Cache,
    setup: Params::Setup,
    output: PhantomData<fn() -> Out>,
}

macro_rules! function_system {
    ($($type:ident $value:ident)*) => {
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
                (self.function)($($value),*).into_result().map_err(failed)
            }

            fn skip(&self, world: &mut World) {
                <($($type,)*)>::skip(world, &self.setup);
            }
        }

        // The first bound lets the compiler infer the parameters; the second is the one that is
        // called, and keeps borrows from outliving the run.
        impl<Func, Out, Value, $($type: SystemParam + 'static),*> IntoSystem<Value, fn($($type),*) -> Out> for Func
        where
            Func: 'static,
            for<'f> &'f Func: Fn($($type),*) -> Out + Fn($($type::Item<'_>),*) -> Out,
            Out: SystemOutput<Value> + 'static,
        {
            fn into_system(self, world: &mut World) -> Result<System<Value>, Error> {
                #[allow(clippy::too_many_arguments)]
                #[inline(always)]
                fn call<Out, $($type),*>(function: impl Fn($($type),*) -> Out, $($value: $type),*) -> Out {
                    function($($value),*)
                }
                let mut access = Box::<Access>::default();
                let body = Function::<_, ($($type,)*), Out> {
                    setup: <($($type,)*)>::set_up(world)?,
                    cache: <($($type::Source,)*)>::declare(world, &mut access)?,
                    function: move |$($value: $type::Item<'_>),*| call(&self, $($value),*),
                    output: PhantomData,
                };
                Ok(System { world: world.id, body: Box::new(body), access })
            }
        }
    };
}
for_tuples!(function_system);

/// Marks a system that takes the whole world.
pub struct Exclusive<Out>(PhantomData<Out>);

struct ExclusiveFunction<Func>(Func);

impl<Func: Fn(&mut World) -> Out, Out: SystemOutput<Value>, Value> Body<Value>
    for ExclusiveFunction<Func>
{
    fn run(&mut self, world: &mut World) -> Result<Value, Box<Error>> {
        (self.0)(world).into_result().map_err(failed)
    }
}

impl<Func, Out, Value> IntoSystem<Value, Exclusive<Out>> for Func
where
    Func: Fn(&mut World) -> Out + 'static,
    Out: SystemOutput<Value>,
{
    fn into_system(self, world: &mut World) -> Result<System<Value>, Error> {
        let mut access = Box::<Access>::default();
        access.whole_world = true;
        Ok(System {
            world: world.id,
            body: Box::new(ExclusiveFunction(self)),
            access,
        })
    }
}
