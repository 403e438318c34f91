//! The determinism check: a second copy of the simulation runs every frame first, and the two are
//! compared after each system.
//!
//! The copy lives on from frame to frame. So a difference that hides in a `Local`, or in the order
//! of a hash map, is caught when it reaches something that can be hashed.

use std::collections::BTreeMap;
use std::fmt;

use safi_core::ecs::{Checksum, World};
use safi_core::{Engine, Frame, Mode, Snapshot};

use super::history::presenting_if;
use super::observer::Observer;
use super::steps_of;

/// A system that gave two results for the same frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nondeterminism {
    /// The first system after which the two runs differ. `None` if they differed only after the
    /// last system.
    pub system: Option<String>,
    /// The frame, counted as `Time::frame_count` is.
    pub frame: u64,
    /// How many fixed steps had begun.
    pub step: u64,
    /// The components that differ.
    pub components: Vec<String>,
}

impl fmt::Display for Nondeterminism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.system {
            Some(system) => write!(f, "system `{system}` is not deterministic")?,
            None => write!(f, "something after the last system is not deterministic")?,
        }
        write!(
            f,
            ": two runs of frame {}, step {} differ in {}\n  note: look for the wall clock, a static, \
             a random number that is not from `Rng`, or a walk over a HashMap",
            self.frame,
            self.step,
            self.components.join(", ")
        )
    }
}

struct Checkpoint {
    system: Option<String>,
    steps: u64,
    parts: BTreeMap<String, Checksum>,
}

/// The simulation after each system of one frame, and at its end.
#[derive(Default)]
pub(super) struct Trace(Vec<Checkpoint>);

impl Trace {
    pub(super) fn note(&mut self, world: &World, system: Option<&str>) {
        let parts = world.checksum_parts().into_iter();
        self.0.push(Checkpoint {
            system: system.map(str::to_owned),
            steps: steps_of(world),
            parts: parts.map(|(name, sum)| (name.to_owned(), sum)).collect(),
        });
    }

    pub(super) fn compare(&self, other: &Self, frame: u64) -> Option<Nondeterminism> {
        let blame = |point: &Checkpoint, against: &Checkpoint| {
            let only_there = against
                .parts
                .keys()
                .filter(|name| !point.parts.contains_key(*name));
            let components: Vec<_> = (point.parts.keys().chain(only_there))
                .filter(|name| point.parts.get(*name) != against.parts.get(*name))
                .cloned()
                .collect();
            (!components.is_empty()).then(|| Nondeterminism {
                system: point.system.clone(),
                frame,
                step: point.steps,
                components,
            })
        };
        let (mut ours, mut theirs) = (self.0.as_slice(), other.0.as_slice());
        let mut agreed = None;
        while let ([one, our_rest @ ..], [two, their_rest @ ..]) = (ours, theirs) {
            let same =
                |a: &Checkpoint, b: &Checkpoint| (&a.system, a.steps) == (&b.system, b.steps);
            // A system that only one of them ran is at fault if it changed anything.
            let found = if same(one, two) {
                (ours, theirs, agreed) = (our_rest, their_rest, Some(one));
                blame(one, two)
            } else if their_rest.iter().any(|later| same(one, later)) {
                theirs = their_rest;
                agreed.and_then(|agreed| blame(two, agreed))
            } else {
                ours = our_rest;
                agreed.and_then(|agreed| blame(one, agreed))
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

#[derive(Default)]
pub(super) struct Twin {
    copy: Option<(Snapshot, Fingerprint)>,
}

/// What tells that the copy and the real simulation are still at the same moment.
type Fingerprint = (u64, Checksum, Mode, f64);

fn fingerprint(engine: &Engine) -> Fingerprint {
    let clock = engine.clock();
    (
        clock.frame_count(),
        engine.checksum(),
        engine.mode(),
        clock.scale(),
    )
}

impl Twin {
    /// Runs the copy through `frame`, and leaves the engine as it was.
    pub(super) fn run(&mut self, engine: &mut Engine, frame: &Frame) -> safi_core::Result<Trace> {
        let real = engine.snapshot();
        // After a seek or a change from outside, the copy starts afresh.
        match self.copy.take() {
            Some((copy, expected)) if expected == fingerprint(engine) => engine.restore(&copy)?,
            _ if engine.clock().frame_count() == 0 => engine.world_mut().rebuild_maps(),
            _ => {}
        }
        let mut observer = Observer::default();
        observer.trace = Some(Trace::default());
        // The real run reports the frame's faults and refused edits.
        _ = presenting_if(false, engine, |engine| observer.tick(engine, frame));
        engine.take_refused_edits();
        self.copy = Some((engine.snapshot(), fingerprint(engine)));
        engine.restore(&real)?;
        Ok(observer.trace.unwrap_or_default())
    }
}
