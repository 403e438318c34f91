//! Plain functions as systems.

mod borrow;
mod function;
mod output;
mod param;
pub mod source;

use std::panic::{AssertUnwindSafe, catch_unwind};

use function::{Body, Parameters, Signature};
pub use output::SystemOutput;
pub use param::SystemParam;

use crate::{Access, Error, World};

/// A function whose parameters are all [`SystemParam`]s, or that takes `&mut World` alone.
///
/// It is `Fn`, not `FnMut`: state that a snapshot cannot see would break rewinding. Keep state in a
/// [`Local`](crate::Local).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system is a function or closure of up to 12 parameters",
    note = "a closure must not change what it captures: keep its state in a `Local`"
)]
pub trait IntoSystem<Value, Marker>: 'static {
    /// Checks the parameters against each other, and ties the system to this world.
    fn into_system(self, world: &mut World) -> Result<System<Value>, Error>;
}

// Two bounds, so that a wrong parameter is reported as itself. See `function`.
impl<Func, Value, Marker> IntoSystem<Value, Marker> for Func
where
    Func: Signature<Marker> + 'static,
    Marker: Parameters<Func, Value>,
{
    fn into_system(self, world: &mut World) -> Result<System<Value>, Error> {
        let mut access = Box::<Access>::default();
        Ok(System {
            world: world.id,
            body: Marker::bind(self, world, &mut access)?,
            access,
        })
    }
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

    /// Call this in place of [`run`](Self::run) while it is switched off, so that its parameters can
    /// let go of what waits for it, such as events.
    pub fn skip(&self, world: &mut World) {
        self.body.skip(world);
    }

    /// What it touches.
    pub fn access(&self) -> &Access {
        &self.access
    }
}
