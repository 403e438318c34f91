//! Moving a simulation into another build of the game, while it is being worked on.
//!
//! A checkpoint is like a save game, but nothing in it is refused: what no longer fits is reset.

mod start_values;

use safi_ecs::save::while_reloading;
use safi_ecs::{self as ecs};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub use self::start_values::{Patches, StartValues};
use super::saving::EnginePart;
use super::{Engine, GameCapture, Snapshot};
use crate::{Error, Mode, Phase, Pipeline, Result, Span, transform};

const NAME: &str = "the running game";

/// A simulation at one moment, which any thread can encode.
pub struct Capture {
    game: GameCapture,
    played: (u64, u64),
}

/// A simulation at one moment, as bytes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    engine: EnginePart,
    /// Frames and steps.
    played: (u64, u64),
    /// Compressed.
    world: ByteBuf,
    /// What could not be written, each with its cause.
    pub lost: Vec<String>,
}

impl Capture {
    /// The quick half, which is a snapshot.
    pub fn of(engine: &Engine) -> Result<Self> {
        let clock = engine.clock();
        Ok(Self {
            game: while_reloading(|| engine.capture_game())?,
            played: (clock.frames_played(), clock.steps_played()),
        })
    }

    /// Of another moment than the engine's own.
    pub fn of_snapshot(engine: &mut Engine, snapshot: &Snapshot) -> Result<Self> {
        engine.rehearse(|engine| engine.restore(snapshot).and_then(|()| Self::of(engine)))?
    }

    /// The slow half. It fails only for C components that are not described.
    pub fn encode(&self) -> Result<Checkpoint> {
        let (world, lost) = while_reloading(|| self.game.world.to_bytes_leniently())?;
        Ok(Checkpoint {
            engine: self.game.engine.clone(),
            played: self.played,
            world: lz4_flex::compress_prepend_size(&world).into(),
            lost,
        })
    }
}

impl Checkpoint {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.world.len()
    }

    /// Makes it the engine's simulation, and gives what was reset or dropped. New singletons are as
    /// in `fresh`. If it is of a run and the engine is in none, Stop will go back to how the engine
    /// is now.
    pub fn load(
        &self,
        engine: &mut Engine,
        fresh: &Snapshot,
        patches: &Patches,
    ) -> Result<Vec<String>> {
        let bytes = lz4_flex::decompress_size_prepended(&self.world);
        let bytes = bytes.map_err(|cause| Error::bad_save(NAME, cause.to_string()))?;
        if self.engine.in_run && !engine.in_run() {
            engine.run_start = Some(engine.try_snapshot()?);
            // Hooks may set up what is outside the simulation.
            engine.run_hook(Phase::RunStart, Mode::Play)?;
            engine.scheduler.take_fault()?;
        }
        let world = &mut engine.world;
        let loaded = while_reloading(|| {
            let read = world.read_save(&bytes, |_| Ok(()))?;
            world.load(read, Some(fresh.world()))
        });
        let dropped =
            loaded.map_err(|cause: ecs::Error| Error::bad_save(NAME, cause.to_string()))?;
        engine.change_clock(|clock| clock.set_counts(self.played.0, self.played.1));
        let switches = &self.engine.switches;
        (engine
            .scheduler
            .set_switches_by_name(&mut engine.world, switches))
        .for_each(drop);
        engine.announced = self.engine.announced;
        engine.past.forget();
        patches.apply(engine);
        engine.forget_motion();
        Ok(dropped)
    }
}

/// Runs the startup systems now, ahead of the first tick.
pub fn start_up(engine: &mut Engine) -> Result<()> {
    engine.update_plan()?;
    engine.world.sync_foreign();
    engine.run_hook(Phase::Startup, engine.mode())?;
    engine.scheduler.take_fault()
}

/// Makes the picture of a moment that was loaded and not run, such as where a follow camera is.
/// The simulation stays as it is.
pub fn draw(engine: &mut Engine) -> Result<()> {
    let before = engine.try_snapshot()?;
    let (world, scheduler) = (&mut engine.world, &mut engine.scheduler);
    world.sync_foreign();
    world.begin_foreign_frame(0.0);
    let ran = scheduler.run_pipeline(world, Pipeline::Render, Span::ZERO, false);
    world.end_foreign_frame();
    transform::update_drawn_poses(world);
    // The next live frame reports it.
    _ = scheduler.take_fault();
    world.restore(before.world())?;
    ran
}

/// A snapshot with a world from the middle of its frame.
pub fn with_world(snapshot: &Snapshot, world: ecs::Snapshot) -> Snapshot {
    snapshot.with_world(world)
}
