//! Where in the frame a system is running, for the parameters that depend on it.

use safi_ecs::source::Read;
use safi_ecs::{self as ecs, Component, SystemParam, World};

use crate::{Pipeline, Span};

/// Set before each pipeline, hook and startup system.
#[derive(Component, Clone, Copy, Default)]
#[component(transient, path = "safi::Stage")]
pub struct RunContext {
    pub(crate) pipeline: Option<Pipeline>,
    pub(crate) dt: Dt,
    /// Whether what is sent now reaches gameplay.
    pub(crate) playing: bool,
}

impl RunContext {
    pub(crate) fn of(world: &World) -> Self {
        world.singleton().copied().unwrap_or_default()
    }
}

/// Set while a system is being added.
#[derive(Component, Default)]
#[component(transient, path = "safi::Adding")]
pub(crate) struct SetupContext {
    pub(crate) pipeline: Option<Pipeline>,
    /// One of its parameters reads what depends on the frame rate.
    pub(crate) picture_only: bool,
}

/// A system parameter: the time that this run of the system's pipeline covers. That is a step in the
/// fixed pipeline, the scaled frame in the game pipeline, the frame in the other two, and zero at
/// startup and in hooks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dt {
    span: Span,
    seconds: f32,
}

impl Dt {
    pub(crate) fn new(span: Span) -> Self {
        Self {
            span,
            seconds: span.as_secs_f32(),
        }
    }

    /// That of the running system, for one that takes the whole world.
    pub fn of(world: &World) -> Self {
        RunContext::of(world).dt
    }

    /// In seconds.
    #[inline]
    pub fn seconds(self) -> f32 {
        self.seconds
    }

    /// Exactly.
    #[inline]
    pub fn span(self) -> Span {
        self.span
    }
}

impl From<Dt> for Span {
    fn from(dt: Dt) -> Self {
        dt.span
    }
}

impl SystemParam for Dt {
    type Source = Read<RunContext>;
    type Setup = ();
    type Item<'w> = Self;

    fn set_up(_: &mut World) -> Result<(), ecs::Error> {
        Ok(())
    }

    #[inline(always)]
    fn build<'w>(context: <Self::Source as ecs::source::Source>::Item<'w>, (): &'w ()) -> Self {
        context.dt
    }
}
