//! The clock in a save game.

use safi_ecs::BoxError;
use safi_ecs::save::{SaveAs, SaveReader, SaveWriter};
use serde::{Deserialize, Serialize};

use super::{Clock, SLACK, Smoothing, Span, Wall};

/// A [`Clock`] in a save game.
#[derive(Serialize, Deserialize)]
pub struct SavedClock {
    wall: Wall,
    step: Span,
    max_steps: u32,
    scale: f64,
    steps: u64,
    fixed_elapsed: Span,
    game_elapsed: Span,
    accumulator: Span,
    dropped: Span,
    smoothing: Smoothing,
}

impl SaveAs for Clock {
    type Data = SavedClock;

    fn save(&self, _: &mut SaveWriter) -> Result<SavedClock, BoxError> {
        Ok(SavedClock {
            wall: self.wall,
            step: self.step,
            max_steps: self.max_steps,
            scale: self.scale,
            steps: self.steps,
            fixed_elapsed: self.fixed_elapsed,
            game_elapsed: self.game_elapsed,
            accumulator: self.accumulator,
            dropped: self.dropped,
            smoothing: self.smoothing,
        })
    }

    fn load(saved: SavedClock, _: &mut SaveReader) -> Result<Self, BoxError> {
        let mut clock = Self::default();
        clock.set_step(saved.step.as_secs_f64())?;
        clock.set_scale(saved.scale)?;
        clock.set_max_steps(saved.max_steps);
        let is_sound = (SLACK..saved.step + SLACK).contains(&saved.accumulator)
            && !saved.step.is_zero()
            && saved.steps.max(saved.wall.frames) < 1 << 62
            && saved.smoothing.is_sound(saved.step);
        if !is_sound {
            return Err("no clock can come to that state".into());
        }
        Ok(Self {
            wall: saved.wall,
            step: saved.step,
            steps: saved.steps,
            fixed_elapsed: saved.fixed_elapsed,
            game_elapsed: saved.game_elapsed,
            accumulator: saved.accumulator,
            dropped: saved.dropped,
            smoothing: saved.smoothing,
            ..clock
        })
    }
}
