//! Countdowns for gameplay.

use safi_ecs::Component;
use serde::{Deserialize, Serialize};

use super::Span;

/// A countdown that never drifts. Keep it in a component or a `Local`, and tick it with a system's
/// [`Dt`](crate::Dt): in the fixed or game pipeline it then pauses and rewinds with the game.
///
/// ```
/// # use safi_core::{Span, Timer};
/// let mut fuse = Timer::once(0.5);
/// let rang: Vec<u32> = (1..=60).filter(|_| fuse.tick(Span::per_second(60))).collect();
/// assert_eq!(rang, [30]);
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_core::time::timer::Timer")]
#[serde(default)]
pub struct Timer {
    duration: Span,
    repeats: bool,
    elapsed: Span,
    finished: bool,
}

impl Timer {
    /// Rings once, after `duration`.
    pub fn once(duration: impl Into<Span>) -> Self {
        Self {
            duration: duration.into(),
            ..Self::default()
        }
    }

    /// Rings after every `period`.
    pub fn repeating(period: impl Into<Span>) -> Self {
        Self {
            repeats: true,
            ..Self::once(period)
        }
    }

    /// Lets time pass. Returns whether the timer rang in it.
    pub fn tick(&mut self, dt: impl Into<Span>) -> bool {
        self.tick_count(dt) > 0
    }

    /// Lets time pass. Returns how often the timer rang in it.
    pub fn tick_count(&mut self, dt: impl Into<Span>) -> u32 {
        self.elapsed += dt.into();
        if self.finished || self.elapsed < self.duration {
            self.elapsed = self.elapsed.min(self.duration);
            return 0;
        }
        if !self.repeats {
            (self.finished, self.elapsed) = (true, self.duration);
            return 1;
        }
        let rings = self.elapsed.0.checked_div(self.duration.0).unwrap_or(1);
        self.elapsed.0 = self.elapsed.0.checked_rem(self.duration.0).unwrap_or(0);
        rings.try_into().unwrap_or(u32::MAX)
    }

    /// Whether a one-shot timer has rung.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// The time until it rings.
    pub fn remaining(&self) -> Span {
        self.duration - self.elapsed
    }

    /// How much of the wait has passed, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.elapsed.as_secs_f32() / self.duration.as_secs_f32()).min(1.0)
    }

    /// Starts the wait again.
    pub fn reset(&mut self) {
        (self.finished, self.elapsed) = (false, Span::ZERO);
    }
}
