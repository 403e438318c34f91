//! Going back in time as a part of the game, from snapshots of its last seconds.

use std::collections::VecDeque;

use safi_ecs::{self as ecs, Component};
use serde::{Deserialize, Serialize};

use super::settings::{self, Kept};
use super::{Engine, Snapshot};
use crate::input::InputState;
use crate::range::{within, zero_or_more};
use crate::{Error, Fault, Probe, Span};

/// The steps from one kept moment to the next.
const SPACING: u64 = 3;
const MAX_SECONDS: f32 = 60.0;
/// What a rewind is called in faults and in answers about the past.
const NAME: &str = "rewind";

/// The singleton through which gameplay takes the whole game back in time. While it exists, the
/// engine keeps every third step of the last [`seconds`](Self::seconds).
///
/// A request is met at the end of the step, or of the next one if none is running. In an online
/// match it does nothing.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Rewind", path = "safi::Rewind")]
#[serde(default)]
pub struct Rewind {
    /// How much of the past is kept, up to 60.
    pub seconds: f32,
    back: f32,
    forgets: bool,
    rewound: bool,
    /// A save holds no past, so neither it nor a checksum has this.
    #[serde(skip)]
    #[component(unsaved)]
    available: f32,
}

impl Default for Rewind {
    fn default() -> Self {
        Self::new(5.0)
    }
}

impl Rewind {
    /// Keeps this many seconds.
    pub fn new(seconds: f32) -> Self {
        Self {
            seconds,
            back: 0.0,
            forgets: false,
            rewound: false,
            available: 0.0,
        }
    }

    /// Goes back at least this far, or else to the earliest moment that is kept.
    pub fn by(&mut self, seconds: f32) {
        self.back = seconds.clamp(0.0, 2.0 * MAX_SECONDS);
    }

    /// Drops the past, so that no rewind leads before this step.
    pub fn forget(&mut self) {
        self.forgets = true;
    }

    /// How many seconds back the game can go now. It starts again from 0 at a load, so use it to
    /// decide on a rewind or in a HUD, and do not store it in the simulation.
    pub fn available(&self) -> f32 {
        self.available
    }

    /// Whether the last step ended in a rewind.
    pub fn has_just_happened(&self) -> bool {
        self.rewound
    }

    fn check(&self) -> Result<(), String> {
        within("seconds", self.seconds, 0.0..=MAX_SECONDS)?;
        zero_or_more("back", self.back)
    }
}

#[derive(Clone)]
struct Moment {
    elapsed: Span,
    steps_played: u64,
    snapshot: Snapshot,
}

/// The moments that a [`Rewind`] can go to, the oldest first.
#[derive(Clone, Default)]
pub(super) struct Past {
    moments: VecDeque<Moment>,
    /// The least `steps_played` among those gone to in this tick.
    pub(super) reached: Option<u64>,
}

impl Past {
    pub(super) fn worlds(&self) -> impl Iterator<Item = &ecs::Snapshot> {
        self.moments.iter().map(|moment| moment.snapshot.world())
    }

    pub(super) fn forget(&mut self) {
        self.moments.clear();
    }
}

impl Engine {
    /// Meets the step's request, or else keeps the step.
    pub(super) fn follow_rewind(&mut self) {
        let Some(rewind) = self.world.singleton_mut::<Rewind>() else {
            return self.past.forget();
        };
        let asked = rewind.check().map(|()| rewind.back);
        let (seconds, forgets) = (rewind.seconds, rewind.forgets);
        *rewind = Rewind::new(seconds);
        let is_online = (self.world.singleton::<InputState>()).is_some_and(InputState::is_online);
        if forgets || is_online {
            self.past.forget();
        }
        let done = match asked {
            Err(problem) => Err(Error::Fault(Fault {
                system: NAME.to_owned(),
                component: None,
                message: problem,
                frame: self.clock().frame_count(),
            })),
            Ok(_) if is_online => Ok(()),
            Ok(back) if back > 0.0 && !self.past.moments.is_empty() => self.go_back(back),
            Ok(_) => self.keep_step(seconds),
        };
        match done {
            Ok(()) => {}
            Err(Error::Fault(fault)) => self.scheduler.raise(fault),
            Err(other) => tracing::error!("cannot rewind: {other}"),
        }
        self.tell_what_is_available();
    }

    fn tell_what_is_available(&mut self) {
        let now = self.clock().fixed_elapsed();
        let earliest = self.past.moments.front().map_or(now, |first| first.elapsed);
        if let Some(rewind) = self.world.singleton_mut::<Rewind>() {
            rewind.available = (now - earliest).as_secs_f32();
        }
    }

    fn keep_step(&mut self, seconds: f32) -> Result<(), Error> {
        let clock = self.clock();
        if !clock.steps().is_multiple_of(SPACING) {
            return Ok(());
        }
        let (elapsed, length) = (clock.fixed_elapsed(), Span::from(f64::from(seconds)));
        // A moment that held its own past would keep the whole run alive.
        let mut past = std::mem::take(&mut self.past);
        let kept = self.try_snapshot().map(|snapshot| {
            past.moments.retain(|old| old.elapsed + length >= elapsed);
            past.moments.push_back(Moment {
                elapsed,
                steps_played: clock.steps_played(),
                snapshot,
            });
        });
        self.past = past;
        kept
    }

    fn go_back(&mut self, seconds: f32) -> Result<(), Error> {
        let kept = settings::hold(&self.kept_through_rewinds, &self.world);
        let own = self.world.init_singleton::<Rewind>().clone();
        let (clock, mode) = (self.clock(), self.mode());
        // In whole steps, or the rounding of a float would cost three more. A request in every step
        // must undo more than that step, or the game would stand still.
        let steps = f64::from(seconds.min(2.0 * MAX_SECONDS)) / clock.step_length().as_secs_f64();
        let distance = clock.step_length() * (steps.round() as u64).max(2);
        let moments = &mut self.past.moments;
        let count = moments.partition_point(|old| old.elapsed + distance <= clock.fixed_elapsed());
        moments.truncate(count.max(1));
        let moment = moments[moments.len() - 1].clone();

        self.restore_under_the_player(&moment.snapshot, false)?;
        self.change_clock(|restored| restored.keep_pace_of(&clock));
        self.set_mode(mode);
        kept(&mut self.world);
        self.world.set_singleton(Rewind {
            rewound: true,
            ..own
        });
        let earlier = self.past.reached.unwrap_or(u64::MAX);
        self.past.reached = Some(earlier.min(moment.steps_played));
        self.scheduler.probe(&self.world, Probe::AfterSystem(NAME));
        Ok(())
    }

    /// Has a [`Rewind`] leave this singleton as it is, such as what the power costs.
    pub fn keep_through_rewinds<T: Component + Clone>(&mut self) {
        Kept::of::<T>(&mut self.world, |held, now| now.clone_from(held))
            .add_to(&mut self.kept_through_rewinds);
    }

    /// The same for a singleton that has no Rust type, as one of C code.
    pub fn keep_named_through_rewinds(&mut self, name: &str) {
        Kept::named(name).add_to(&mut self.kept_through_rewinds);
    }

    /// If the last tick had a [`Rewind`], the `steps_played` of the moment that it went to.
    #[doc(hidden)]
    pub fn rewound_to(&self) -> Option<u64> {
        self.past.reached
    }

    /// Runs `work`, and then has the past that a [`Rewind`] had before it, even after a load.
    #[doc(hidden)]
    pub fn keeping_the_past<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let past = self.past.clone();
        let result = work(self);
        self.past = past;
        self.tell_what_is_available();
        result
    }
}
