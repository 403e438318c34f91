//! The systems that only make the picture. An online game runs them apart from its steps.

use safi_ecs::World;

use super::plan::Place;
use super::{Entry, Phase, Pipeline, Scheduler};
use crate::run_context::RunContext;
use crate::{Dt, Mode, Result, Span, WorldExt};

impl Entry {
    /// What a C system writes is not known, so it counts by its phase.
    pub(super) fn is_for_picture(&self, place: &Place) -> bool {
        match &self.body {
            // One that is running is planning from inside, and so holds the whole world.
            Some(body) => body.try_borrow().is_ok_and(|body| body.picture.is_some()),
            None => place.root == Phase::Late.index(),
        }
    }
}

impl Scheduler {
    pub(crate) fn set_pictures_apart(&self, on: bool) {
        self.pictures_apart.set(on);
        self.outdated.set(true);
    }

    pub(crate) fn has_pictures_apart(&self) -> bool {
        self.pictures_apart.get()
    }

    pub(crate) fn run_picture(&self, world: &mut World, dt: Span) -> Result<()> {
        world.set_singleton(RunContext {
            pipeline: Some(Pipeline::Render),
            dt: Dt::new(dt),
            playing: world.mode() == Mode::Play,
        });
        let plan = self.plan.borrow().clone();
        for entry in &plan.picture {
            if entry.body.is_some() {
                self.take_turn(world, entry);
            } else if !entry.disabled.get() && !entry.phase_disabled.get() {
                world.run_foreign_system(entry.node, dt.as_secs_f32())?;
            }
        }
        Ok(())
    }

    /// They get their events another way, so the queues must not wait for them.
    pub(crate) fn skip_picture(&self, world: &mut World) {
        let plan = self.plan.borrow().clone();
        let bodies = plan.picture.iter().filter_map(|entry| entry.body.as_ref());
        bodies.for_each(|body| body.borrow().skip(world));
    }

    pub(crate) fn hold_picture_locals(&self, world: &World) -> Box<dyn FnOnce(&mut World)> {
        let plan = self.plan.borrow();
        let bodies = plan.picture.iter().filter_map(|entry| entry.body.as_ref());
        world.hold_locals(
            bodies
                .filter_map(|body| body.borrow().picture.clone())
                .flatten(),
        )
    }

    /// The names of the fixed and the game pipeline's systems, in their order.
    pub(crate) fn gameplay_systems(&self) -> Vec<String> {
        let plan = self.plan.borrow();
        let is_gameplay = |root| {
            [Phase::FixedUpdate, Phase::Game]
                .map(Phase::index)
                .contains(&root)
        };
        let systems = plan
            .systems
            .iter()
            .filter(|one| is_gameplay(one.place.root));
        systems.map(|one| one.entry.name.clone()).collect()
    }
}
