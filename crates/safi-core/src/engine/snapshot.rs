//! Saving a whole simulation, going back to it, and telling whether two agree.

use std::sync::Arc;

use safi_ecs::{self as ecs, Checksum};

use super::Engine;
use super::rewind::Past;
use crate::input::InputState;
use crate::schedule::Switches;
use crate::{Error, Mode, Result, transform};

struct Saved {
    world: ecs::Snapshot,
    switches: Switches,
    announced: Mode,
    run_start: Option<Snapshot>,
    past: Past,
}

/// Everything that decides an engine's future: the world, both clocks, the mode, waiting input and
/// events, systems' own state and switches, and what Stop would go back to. Cloning one is cheap.
#[derive(Clone)]
pub struct Snapshot(Arc<Saved>);

impl Snapshot {
    /// The world's part.
    pub fn world(&self) -> &ecs::Snapshot {
        &self.0.world
    }

    /// The world's part, and the earlier worlds that it holds for a [`Rewind`](super::Rewind).
    #[doc(hidden)]
    pub fn worlds(&self) -> impl Iterator<Item = &ecs::Snapshot> {
        std::iter::once(self.world()).chain(self.0.past.worlds())
    }

    pub(super) fn with_world(&self, world: ecs::Snapshot) -> Self {
        Self(Arc::new(Saved {
            world,
            switches: self.0.switches.clone(),
            announced: self.0.announced,
            run_start: self.0.run_start.clone(),
            past: self.0.past.clone(),
        }))
    }
}

impl Engine {
    /// Copies the simulation.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(self.world.snapshot())
    }

    /// [`snapshot`](Self::snapshot), with a [`Fault`](crate::Fault) by name if a `Clone` panics.
    pub fn try_snapshot(&self) -> Result<Snapshot> {
        let world = self.world.try_snapshot().map_err(self.during("snapshot"))?;
        Ok(self.snapshot_with(world))
    }

    fn snapshot_with(&self, world: ecs::Snapshot) -> Snapshot {
        Snapshot(Arc::new(Saved {
            world,
            switches: self.scheduler.save_switches(),
            announced: self.announced,
            run_start: self.run_start.clone(),
            past: self.past.clone(),
        }))
    }

    fn during(&self, work: &'static str) -> impl Fn(ecs::Error) -> Error + use<> {
        let frame = self.clock().frame_count();
        move |error| Error::during(work, frame, error)
    }

    /// Runs `work` on a copy of the simulation, and then goes on with the original. Unlike a
    /// snapshot and a restore, this keeps even what a `Clone` leaves out. It copies every value.
    pub fn rehearse<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Result<R> {
        let before = self.try_snapshot()?;
        let originals = self.world.lend().map_err(self.during("snapshot"))?;
        let motion = transform::take_motion(&mut self.world);
        let was = std::mem::replace(&mut self.presentation().is_rehearsal, true);
        let result = work(self);
        self.presentation().is_rehearsal = was;
        self.restore(&before)?;
        self.world.take_back(originals)?;
        motion.put_back(&mut self.world);
        Ok(result)
    }

    fn presentation(&mut self) -> &mut crate::Presentation {
        self.world.init_singleton()
    }

    /// Fails once, with a [`Fault`](crate::Fault), after a `Serialize` has panicked in a checksum.
    pub fn take_checksum_fault(&self) -> Result<()> {
        let fault = self.world.take_checksum_fault();
        fault.map(self.during("checksum")).map_or(Ok(()), Err)
    }

    /// Goes back to one of this engine's snapshots, so that the same frames give the same future
    /// again. No hook runs.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.restore_world(snapshot, false)?;
        self.announced = snapshot.0.announced;
        self.run_start.clone_from(&snapshot.0.run_start);
        self.past.clone_from(&snapshot.0.past);
        Ok(())
    }

    fn restore_world(&mut self, snapshot: &Snapshot, stopping: bool) -> Result<()> {
        if self.world.is_in_system() {
            return Err(ecs::Error::NestedPipeline.into());
        }
        let restored = self.world.restore(&snapshot.0.world);
        restored.map_err(self.during("restore"))?;
        self.scheduler
            .restore_switches(&mut self.world, &snapshot.0.switches, stopping);
        self.forget_motion();
        Ok(())
    }

    /// Has everything drawn where it now is, and not on its way there.
    pub(super) fn forget_motion(&mut self) {
        transform::forget_motion(&mut self.world);
        transform::begin_frame(&mut self.world);
        transform::update_drawn_poses(&mut self.world);
    }

    /// A restore that leaves alone what mirrors the real world: the wall clock, the keys and the
    /// settings.
    pub(super) fn restore_under_the_player(
        &mut self,
        snapshot: &Snapshot,
        stopping: bool,
    ) -> Result<()> {
        let (clock, control) = (self.clock(), *self.control());
        let input = self.world.init_singleton::<InputState>().clone();
        let settings = self.hold_settings();
        self.restore_world(snapshot, stopping)?;
        settings(&mut self.world);
        self.change_clock(|restored| restored.keep_wall_clock_of(&clock));
        self.world.set_singleton(input);
        self.world.set_singleton(control);
        Ok(())
    }

    /// Stop's restore.
    pub(super) fn go_back_to(&mut self, run_start: &Snapshot) -> Result<()> {
        self.restore_under_the_player(run_start, true)?;
        self.run_start = None;
        self.past.forget();
        self.set_mode(Mode::Edit);
        Ok(())
    }

    /// A fingerprint of the simulation: the world's checksum and the count of steps. The wall clock,
    /// the mode, waiting input and settings are not in it, so it is the same at any frame rate.
    pub fn checksum(&self) -> Checksum {
        Checksum::of_parts(self.checksum_parts())
    }

    /// The checksum component by component, sorted by name.
    pub fn checksum_parts(&self) -> Vec<(&str, Checksum)> {
        let mut parts = self.world.checksum_parts();
        parts.retain(|(name, _)| self.setting_names().all(|setting| setting != *name));
        let steps = ("(steps)", Checksum(self.clock().steps()));
        parts.insert(parts.partition_point(|(name, _)| *name < steps.0), steps);
        parts
    }
}
