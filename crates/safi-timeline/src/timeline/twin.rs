//! The determinism check: a copy of the simulation runs every frame first, and the two are compared
//! after each system.
//!
//! The copy is restored for each frame, and the game itself never is. The copy lives on from frame
//! to frame, so a difference that hides in a `Local`, in the order of a hash map or in what a
//! `Clone` leaves out is caught when it reaches something that can be hashed.

use std::collections::BTreeMap;
use std::fmt;

use safi_core::ecs::{Checksum, Entity, World};
use safi_core::glam::Affine3A;
use safi_core::{Engine, Frame, GlobalTransform, Mode, Snapshot, Transform};

use super::history::presenting_if;
use super::observer::Observer;
use super::{Moment, steps_of};

/// A system that gave two results for the same frame, or a value that a restore would change.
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
    /// Whether restoring a snapshot is itself what changes them.
    pub is_lost_in_restore: bool,
}

impl fmt::Display for Nondeterminism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_lost_in_restore {
            return write!(
                f,
                "a rewind to frame {}, step {} would change {}\n  note: `Clone` must copy a value exactly, \
                 and `GlobalTransform` is worked out again, so write `Transform` instead",
                self.frame,
                self.step,
                self.components.join(", ")
            );
        }
        match &self.system {
            Some(system) => write!(f, "system `{system}` is not deterministic")?,
            None => write!(f, "something after the last system is not deterministic")?,
        }
        write!(
            f,
            ": two runs of frame {}, step {} differ in {}\n  note: look for the wall clock, a static, \
             a random number that is not from `Rng`, a walk over a HashMap, or a `Clone` that \
             leaves something out",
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

    fn compare(&self, other: &Self, frame: u64) -> Option<Nondeterminism> {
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
                is_lost_in_restore: false,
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
    /// The first is compared with the game. Any others have had their maps rebuilt, which also
    /// loses the fields that serde skips, so they are compared with each other.
    copies: Vec<Snapshot>,
    expected: Option<Fingerprint>,
}

/// What tells that the copy and the real simulation are still at the same moment.
type Fingerprint = (u64, Checksum, Mode, f64);

fn fingerprint(engine: &Engine) -> Fingerprint {
    let clock = engine.clock();
    (
        clock.frames_played(),
        engine.checksum(),
        engine.mode(),
        clock.scale(),
    )
}

/// What the copies did with one frame.
pub(super) struct Rehearsal {
    traces: Vec<Trace>,
    /// The components that differed as soon as they were cloned.
    badly_cloned: Vec<String>,
}

impl Twin {
    /// Runs the copies through `frame`, and leaves the engine exactly as it was.
    pub(super) fn run(
        &mut self,
        engine: &mut Engine,
        frame: &Frame,
    ) -> safi_core::Result<Rehearsal> {
        let owned = |(name, sum): (&str, Checksum)| (name.to_owned(), sum);
        let originals: Vec<_> = engine.checksum_parts().into_iter().map(owned).collect();
        // After a seek or a change from outside, the copies start afresh.
        let is_behind = self.expected.take() != Some(fingerprint(engine));
        let rehearse = |engine: &mut Engine| {
            let pairs = originals.iter().zip(engine.checksum_parts());
            let differing = pairs.filter(|(original, clone)| original.1 != clone.1);
            let badly_cloned = differing.map(|(original, _)| original.0.clone()).collect();
            if is_behind {
                self.copies = copies_of(engine)?;
            }
            let mut traces = Vec::new();
            for copy in &mut self.copies {
                engine.restore(copy)?;
                traces.push(trace(engine, frame));
                *copy = engine.try_snapshot()?;
                self.expected.get_or_insert_with(|| fingerprint(engine));
            }
            Ok(Rehearsal {
                traces,
                badly_cloned,
            })
        };
        engine.rehearse(rehearse)?
    }
}

fn copies_of(engine: &mut Engine) -> safi_core::Result<Vec<Snapshot>> {
    let mut copies = Vec::new();
    let is_first = engine.clock().frames_played() == 0;
    let has_maps = is_first && engine.world().has_maps();
    if has_maps || !is_first {
        copies.push(engine.try_snapshot()?);
    }
    for _ in 0..usize::from(is_first) + usize::from(has_maps) {
        engine.world_mut().rebuild_maps();
        copies.push(engine.try_snapshot()?);
    }
    Ok(copies)
}

fn trace(engine: &mut Engine, frame: &Frame) -> Trace {
    let mut observer = Observer::default();
    observer.trace = Some(Trace::default());
    // The real run reports the frame's faults and refused edits.
    _ = presenting_if(false, engine, |engine| observer.tick(engine, frame));
    engine.take_refused_edits();
    observer.trace.unwrap_or_default()
}

impl Rehearsal {
    /// `real` is the game's own run of the frame, which has left `world`, to its end if it `is_whole`.
    pub(super) fn compare(
        self,
        real: &Trace,
        world: &World,
        at: Moment,
        is_whole: bool,
    ) -> Option<Nondeterminism> {
        let mut lost = self.badly_cloned;
        if is_whole && has_overwritten_pose(world) {
            lost.push("GlobalTransform".to_owned());
        }
        if !lost.is_empty() {
            return Some(Nondeterminism {
                system: None,
                frame: at.frame,
                step: at.steps,
                components: lost,
                is_lost_in_restore: true,
            });
        }
        let (plain, rebuilt) = self.traces.split_first()?;
        real.compare(plain, at.frame).or_else(|| match rebuilt {
            [one, two] => one.compare(two, at.frame),
            _ => None,
        })
    }
}

/// Whether a `GlobalTransform` is not what a restore would work out for it.
fn has_overwritten_pose(world: &World) -> bool {
    let poses = world.read::<(Entity, &GlobalTransform, Option<&Transform>)>();
    poses.into_iter().any(|(entity, pose, local)| {
        let parent = world.hierarchy().parent(entity);
        let above = parent.and_then(|parent| GlobalTransform::nearest(world, parent));
        let above = above.map_or(Affine3A::IDENTITY, GlobalTransform::affine);
        let wanted = local.map_or(Affine3A::IDENTITY, |local| above * local.affine());
        wanted.is_finite() && wanted != pose.affine()
    })
}
