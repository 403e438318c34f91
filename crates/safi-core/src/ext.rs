//! The frame's controls, for code that holds a world or its commands.

use safi_ecs::{Commands, World};

use crate::schedule::Scheduler;
use crate::{
    EditorState, Event, EventWriter, IntoLabel, IntoSystems, Mode, Phase, Pipeline, Result,
    SystemId,
};

mod sealed {
    pub trait Sealed {}
    impl Sealed for safi_ecs::World {}
    impl Sealed for safi_ecs::Commands<'_> {}
}

/// What an engine's world can do besides holding entities. All of it works from inside a system.
pub trait WorldExt: sealed::Sealed {
    /// The mode. Without the [`EditorState`] singleton it is Edit.
    fn mode(&self) -> Mode;

    /// Sets the mode. It restores nothing.
    fn set_mode(&mut self, mode: Mode);

    /// The pipeline that is running, or ran last; `None` at startup and in hooks.
    fn pipeline(&self) -> Option<Pipeline>;

    /// Brings every [`GlobalTransform`](crate::GlobalTransform) up to date now, as the engine does
    /// before each pipeline.
    fn propagate_transforms(&mut self);

    /// Sends an event.
    fn send_event<T: Event>(&mut self, event: T);

    /// Adds a system or a tuple of them, and returns the last one's id. Parameters that conflict are
    /// an error here; constraints are checked by the next tick, when all systems are known.
    fn add_system<M>(&mut self, phase: Phase, systems: impl IntoSystems<M>) -> Result<SystemId>;

    /// Switches systems on or off, at once.
    fn set_system_enabled<M>(&mut self, systems: impl IntoLabel<M>, enabled: bool) -> Result<()>;

    /// Moves systems that have been added ahead of others. A constraint that cannot hold is refused.
    fn run_before<A, B>(
        &mut self,
        systems: impl IntoLabel<A>,
        others: impl IntoLabel<B>,
    ) -> Result<()>;

    /// Moves systems that have been added behind others. A constraint that cannot hold is refused.
    fn run_after<A, B>(
        &mut self,
        systems: impl IntoLabel<A>,
        others: impl IntoLabel<B>,
    ) -> Result<()>;
}

impl WorldExt for World {
    #[inline]
    fn mode(&self) -> Mode {
        self.singleton().map_or(Mode::Edit, EditorState::mode)
    }

    fn set_mode(&mut self, mode: Mode) {
        self.init_singleton::<EditorState>().set_mode(mode);
    }

    fn pipeline(&self) -> Option<Pipeline> {
        self.singleton::<crate::run_context::RunContext>()?.pipeline
    }

    fn propagate_transforms(&mut self) {
        crate::transform::propagate(self);
    }

    fn send_event<T: Event>(&mut self, event: T) {
        EventWriter::send_in(self, event);
    }

    fn add_system<M>(&mut self, phase: Phase, systems: impl IntoSystems<M>) -> Result<SystemId> {
        Scheduler::of(self)?.add(self, phase, systems.into_systems())
    }

    fn set_system_enabled<M>(&mut self, systems: impl IntoLabel<M>, enabled: bool) -> Result<()> {
        Scheduler::of(self)?.set_enabled(self, systems.into_label(), enabled)
    }

    fn run_before<A, B>(
        &mut self,
        systems: impl IntoLabel<A>,
        others: impl IntoLabel<B>,
    ) -> Result<()> {
        Scheduler::of(self)?.constrain(self, systems.into_label(), true, others.into_label())
    }

    fn run_after<A, B>(
        &mut self,
        systems: impl IntoLabel<A>,
        others: impl IntoLabel<B>,
    ) -> Result<()> {
        Scheduler::of(self)?.constrain(self, systems.into_label(), false, others.into_label())
    }
}

/// The same as commands, which are applied when the system returns.
pub trait CommandsExt: sealed::Sealed {
    /// Sets the mode. It restores nothing.
    fn set_mode(&mut self, mode: Mode);

    /// Sends an event. Unlike an [`EventWriter`], this can go with a reader of the same type.
    fn send_event<T: Event>(&mut self, event: T);

    /// Switches systems on or off. An unknown name fails the calling system.
    fn set_system_enabled<M>(&mut self, systems: impl IntoLabel<M>, enabled: bool);
}

impl CommandsExt for Commands<'_> {
    fn set_mode(&mut self, mode: Mode) {
        self.run(move |world| world.set_mode(mode));
    }

    fn send_event<T: Event>(&mut self, event: T) {
        self.run(move |world| world.send_event(event));
    }

    fn set_system_enabled<M>(&mut self, systems: impl IntoLabel<M>, enabled: bool) {
        let label = systems.into_label();
        self.try_run(move |world| Ok(world.set_system_enabled(label, enabled)?));
    }
}
