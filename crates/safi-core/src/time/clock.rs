//! The wall clock and the fixed clock.

mod saving;

use safi_ecs::Component;
use serde::{Deserialize, Serialize};

use super::Span;
use super::smoothing::Smoothing;
use super::span::{Fraction, PER_NANOSECOND};
use crate::{Error, Result};

const DEFAULT_STEP: Span = Span::per_second(60);
const DEFAULT_MAX_STEPS: u32 = 4;
const SHORTEST_STEP: f64 = 1e-6;
const MAX_SCALE: f64 = 1e4;
/// An empty accumulator holds this picosecond, so that a step whose length had to be rounded up is
/// not missed by the frames that add up to it.
const SLACK: Span = Span(PER_NANOSECOND / 1000);

/// The time as floats: a singleton, rounded from [`Clock`] afresh in each frame and step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[component(internal, path = "safi::Time")]
#[repr(C)]
pub struct Time {
    /// Wall-clock seconds since the last frame.
    pub delta: f32,
    /// Wall-clock seconds since the start, with this frame's.
    pub elapsed: f32,
    /// The number of this frame, from 1.
    pub frame_count: u64,
    /// Seconds in a fixed step.
    pub fixed_delta: f32,
    /// Seconds of fixed steps so far, with the running one.
    pub fixed_elapsed: f32,
    /// Seconds waiting for the next step. Always less than `fixed_delta`.
    pub fixed_overshoot: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Wall {
    delta: Span,
    elapsed: Span,
    frames: u64,
}

/// The exact time, and the settings of the fixed step: a singleton.
#[derive(Component, Clone, Copy, Debug)]
#[component(internal, path = "safi::Clock")]
pub struct Clock {
    wall: Wall,
    step: Span,
    max_steps: u32,
    scale: f64,
    exact_scale: Fraction,
    steps: u64,
    fixed_elapsed: Span,
    game_elapsed: Span,
    accumulator: Span,
    dropped: Span,
    smoothing: Smoothing,
    frames_played: u64,
    steps_played: u64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            wall: Wall::default(),
            step: DEFAULT_STEP,
            max_steps: DEFAULT_MAX_STEPS,
            scale: 1.0,
            exact_scale: Fraction::ONE,
            steps: 0,
            fixed_elapsed: Span::ZERO,
            game_elapsed: Span::ZERO,
            accumulator: SLACK,
            dropped: Span::ZERO,
            smoothing: Smoothing::default(),
            frames_played: 0,
            steps_played: 0,
        }
    }
}

impl Clock {
    /// The length of this frame.
    pub fn delta(&self) -> Span {
        self.wall.delta
    }

    /// The length of all frames so far, in any mode.
    pub fn elapsed(&self) -> Span {
        self.wall.elapsed
    }

    /// The number of this frame, from 1.
    pub fn frame_count(&self) -> u64 {
        self.wall.frames
    }

    /// The length of a fixed step.
    pub fn step_length(&self) -> Span {
        self.step
    }

    /// How many steps a frame may run at normal speed.
    pub fn max_steps(&self) -> u32 {
        self.max_steps
    }

    /// How many fixed steps have begun.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// As [`frame_count`](Self::frame_count), but it counts on through a load, which sets that to
    /// the save's. The timeline goes by it; gameplay should not.
    pub fn frames_played(&self) -> u64 {
        self.frames_played
    }

    /// The same for [`steps`](Self::steps).
    pub fn steps_played(&self) -> u64 {
        self.steps_played
    }

    /// The length of all fixed steps together.
    pub fn fixed_elapsed(&self) -> Span {
        self.fixed_elapsed
    }

    /// The sum of the game pipeline's dt.
    pub fn game_elapsed(&self) -> Span {
        self.game_elapsed
    }

    /// The time waiting for the next step.
    pub fn overshoot(&self) -> Span {
        self.accumulator - SLACK
    }

    /// How far the frame is between the last step and the next: from 0, and below 1.
    pub fn alpha(&self) -> f32 {
        ((self.overshoot().0 as f64 / self.step.0 as f64) as f32).min(1f32.next_down())
    }

    /// The time given up because frames needed more steps than they may run.
    pub fn dropped(&self) -> Span {
        self.dropped
    }

    /// How fast game time passes.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Sets how fast game time passes, from 0 to 10,000. Steps keep their length and come more or
    /// less often, so their results are the same at any speed.
    pub fn set_scale(&mut self, scale: f64) -> Result<()> {
        if !(0.0..=MAX_SCALE).contains(&scale) {
            let (name, expected) = ("the time scale", "from 0 to 10000");
            return Err(Error::BadSetting {
                name,
                value: scale,
                expected,
            });
        }
        (self.scale, self.exact_scale) = (scale, Fraction::meant_by(scale));
        Ok(())
    }

    /// Sets the seconds in a fixed step, from the next step on. Zero means the default, 1/60.
    pub fn set_step(&mut self, seconds: f64) -> Result<()> {
        let name = "fixed_dt";
        let step = Span::setting(name, seconds)?;
        if seconds != 0.0 && (seconds as f32) < SHORTEST_STEP as f32 {
            let expected = "0, for the default, or at least a microsecond";
            return Err(Error::BadSetting {
                name,
                value: seconds,
                expected,
            });
        }
        self.step = if step.is_zero() { DEFAULT_STEP } else { step };
        self.accumulator.0 = self.accumulator.0.min(self.step.0 - 1);
        Ok(())
    }

    /// Sets how many steps a frame may run before it drops time. Zero means the default, 4: enough
    /// for 15 fps, and few enough that a slow step cannot make every later frame slower.
    pub fn set_max_steps(&mut self, max_steps: u32) {
        self.max_steps = if max_steps == 0 {
            DEFAULT_MAX_STEPS
        } else {
            max_steps
        };
    }

    pub(crate) fn time(&self) -> Time {
        let fixed_delta = self.step.as_secs_f32();
        Time {
            delta: self.wall.delta.as_secs_f32(),
            elapsed: self.wall.elapsed.as_secs_f32(),
            frame_count: self.wall.frames,
            fixed_delta,
            fixed_elapsed: self.fixed_elapsed.as_secs_f32(),
            fixed_overshoot: self.overshoot().as_secs_f32().min(fixed_delta.next_down()),
        }
    }

    pub(crate) fn begin_frame(&mut self, delta: Span) {
        self.wall = Wall {
            delta,
            elapsed: self.wall.elapsed + delta,
            frames: self.wall.frames + 1,
        };
        self.frames_played += 1;
    }

    /// Adds the frame to the accumulator, and takes out the steps that it is to run.
    pub(crate) fn take_steps(&mut self, measured: bool) -> u64 {
        let entering = match measured {
            true => self.smoothing.smooth(self.wall.delta, self.step),
            false => as_meant(self.wall.delta, self.step),
        };
        self.accumulator += entering.scaled(self.exact_scale);
        let due = self.accumulator.0 / self.step.0;
        let cap = (f64::from(self.max_steps) * self.scale.max(1.0)).ceil() as u64;
        let steps = due.min(cap.into()) as u64;
        self.accumulator -= self.step * steps;
        if due > steps.into() {
            self.dropped += self.overshoot();
            self.empty_accumulator();
        }
        steps
    }

    pub(crate) fn empty_accumulator(&mut self) {
        (self.accumulator, self.smoothing) = (SLACK, Smoothing::default());
    }

    pub(crate) fn begin_step(&mut self) -> Span {
        self.steps += 1;
        self.steps_played += 1;
        self.fixed_elapsed += self.step;
        self.step
    }

    /// Returns the game pipeline's dt.
    pub(crate) fn begin_game(&mut self, single_step: bool) -> Span {
        let dt = if single_step {
            self.step
        } else {
            self.wall.delta.scaled(self.exact_scale)
        };
        self.game_elapsed += dt;
        dt
    }

    /// Makes it the clock of a picture that is `ahead` of the last frame, and `dt` after the last picture.
    pub(crate) fn look_ahead(&mut self, dt: Span, ahead: Span, is_playing: bool) {
        (self.wall.delta, self.wall.elapsed) = (dt, self.wall.elapsed + ahead);
        if is_playing {
            let scaled = ahead.scaled(self.exact_scale);
            self.game_elapsed += scaled;
            if self.scale == 1.0 {
                // Each frame is one whole step, so what is left from before the match never drains.
                self.accumulator = SLACK;
            }
            self.accumulator.0 = (self.accumulator + scaled.min(ahead))
                .0
                .min(self.step.0 - 1);
        }
    }

    pub(crate) fn keep_wall_clock_of(&mut self, other: &Self) {
        (self.wall, self.frames_played) = (other.wall, other.frames_played);
    }

    pub(crate) fn keep_counts_of(&mut self, other: &Self) {
        self.set_counts(other.frames_played, other.steps_played);
    }

    /// Keeps the counts, and how far the next step has come.
    pub(crate) fn keep_pace_of(&mut self, other: &Self) {
        self.keep_counts_of(other);
        (self.accumulator, self.smoothing) = (other.accumulator, other.smoothing);
    }

    pub(crate) fn set_counts(&mut self, frames: u64, steps: u64) {
        (self.frames_played, self.steps_played) = (frames, steps);
    }
}

/// A supplied dt within rounding of a multiple or a fraction of the step means just that.
fn as_meant(dt: Span, step: Span) -> Span {
    if dt == step || dt.is_zero() {
        return dt;
    }
    let nearest = |long: Span, short: Span| long.0.saturating_add(short.0 / 2) / short.0;
    let (meant, nanoseconds) = match dt > step {
        true => (nearest(dt, step) * step.0, nearest(dt, step)),
        false => (step.0.div_ceil(nearest(step, dt)), 1),
    };
    // Past a few dozen, every dt would be within rounding of something.
    let simple = dt.max(step) <= dt.min(step) * 64;
    match simple && meant.abs_diff(dt.0) <= nanoseconds * PER_NANOSECOND + (dt.0 >> 22) {
        true => Span(meant),
        false => dt,
    }
}
