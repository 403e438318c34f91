//! What online play needs of a timeline: checks of frames that may yet be taken back, and the
//! comparison of two worlds.

use safi_core::ecs::World;
use safi_core::{Engine, Frame};

use super::observer::Observer;
use super::{Timeline, TimelineError};
pub use crate::recording::Asset;
use crate::recording::{Check, CheckKind, Checker, Divergence, Recorder, RecordingError};

/// Runs frames, and takes their checks.
#[derive(Default)]
pub struct Checking(Observer);

/// The checks of one run of a frame.
#[derive(Clone, Default)]
pub struct Checks(Vec<Check>);

impl Checking {
    /// [`Engine::tick`], with the frame's checks.
    pub fn tick(&mut self, engine: &mut Engine, frame: &Frame) -> (Checks, safi_core::Result<()>) {
        self.0.for_recorder.kind = Some(CheckKind::PLAIN);
        let ticked = self.0.tick(engine, frame);
        let checks = Checks(std::mem::take(&mut self.0.for_recorder.taken));
        (checks, ticked.and(engine.take_checksum_fault()))
    }
}

impl Checks {
    /// The name and the low bits of each part of the checksum at the frame's end. What saves leave
    /// out is not among them, since each machine keeps its own.
    pub fn parts(&self, world: &World) -> impl Iterator<Item = (&str, u16)> {
        let parts = self.0.last().into_iter().flat_map(Check::world_parts);
        parts.filter(|(name, _)| {
            world
                .component_type(name)
                .is_none_or(|known| known.is_saved())
        })
    }

    /// Adds the frame that gave these to a recording.
    pub fn record(
        &self,
        frame: &Frame,
        world: &World,
        to: &mut Recorder,
    ) -> Result<(), RecordingError> {
        to.write_frame(frame)?;
        to.add_checks(&self.0);
        to.note_loaded_files(world);
        Ok(())
    }
}

/// Every value of a world that is in its checksum.
pub struct Values(Check);

impl Values {
    /// Those of a world now.
    pub fn of(world: &World) -> Self {
        Self(Checker::default().check(world, CheckKind::WITH_STATE))
    }

    /// A line for each of the first fields that differ, in which `sides` name the two worlds. The
    /// components in `first` come before the others.
    pub fn differences(&self, other: &Self, first: &[String], sides: [&str; 2]) -> Vec<String> {
        let lines = [true, false].into_iter().flat_map(|is_first| {
            // Names say which entity a line is about.
            let is_left_out =
                |name: &str| name != "Name" && first.iter().any(|one| one == name) != is_first;
            let [own, others] = [self, other].map(|values| values.0.without(is_left_out));
            Divergence::between(&own, &others, true).lines(sides)
        });
        let mut seen = std::collections::HashSet::new();
        lines.filter(|line| seen.insert(line.clone())).collect()
    }
}

/// Runs each frame on a copy that has been through a save, and compares the two.
#[derive(Default)]
pub(super) struct SyncTest([Checker; 2]);

impl SyncTest {
    /// Call it before the frame runs.
    pub(super) fn rehearse(
        &mut self,
        engine: &mut Engine,
        frame: &Frame,
    ) -> Result<Check, TimelineError> {
        let save = engine.save_game("the game for --sync-test")?;
        let checked = engine.rehearse(|copy| {
            copy.keeping_the_past(|copy| copy.load_game(&save))?;
            // The real run reports a fault.
            _ = super::history::presenting_if(false, copy, |copy| copy.tick(frame));
            Ok::<_, safi_core::Error>(self.0[0].check(copy.world(), CheckKind::WITH_STATE))
        });
        Ok(checked??)
    }

    pub(super) fn compare(
        &mut self,
        engine: &Engine,
        rehearsed: &Check,
    ) -> Result<(), TimelineError> {
        let real = self.0[1].check(engine.world(), CheckKind::WITH_STATE);
        if real.sum() == rehearsed.sum() {
            return Ok(());
        }
        let found = Divergence::between(&real, rehearsed, true);
        Err(TimelineError::OutOfSync {
            step: found.step,
            differences: found.lines(["in the game", "after a save"]),
        })
    }
}

impl Timeline {
    /// Runs every frame on a copy too, which is loaded from a save of the frame before. That is how
    /// a player joins a match, so the first tick in which the two differ fails.
    pub fn sync_test(&mut self, on: bool) {
        self.sync_test = on.then(SyncTest::default);
    }

    /// Ends history and the recording, since a match is about to tick the engine itself.
    #[doc(hidden)]
    pub fn stand_aside(&mut self) -> Result<(), TimelineError> {
        self.keep_history(self.budget)?;
        self.finish_recording()
    }
}
