//! Checking a seek against what the run first gave.

use std::fmt;

use safi_core::ecs::{RunningChecksum, World};

use super::Moment;
use crate::recording::Check;

/// A world with C code is hashed whole, so only one frame in this many is.
const FOREIGN_EVERY: u64 = 30;

/// A seek that did not give a moment as it first was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InexactSeek {
    /// The frame, counted as `Time::frame_count` is.
    pub frame: u64,
    /// How many fixed steps had run.
    pub step: u64,
    /// The components that differ. `(entities)` stands for entities' handles, order and parents.
    pub components: Vec<String>,
}

impl fmt::Display for InexactSeek {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the seek is not exact: frame {}, step {} differs from its first run in {}\n  note: look \
             for a `Clone` that leaves something out, a change between frames, or a system that reads \
             a file, a static or the wall clock; --check-determinism finds the system",
            self.frame,
            self.step,
            self.components.join(", ")
        )
    }
}

/// For each part of a checksum, the number of its name and its low bits. Empty if none was taken.
pub(super) type Marks = Vec<(u16, [u8; 2])>;

#[derive(Default)]
pub(super) struct Auditor {
    running: RunningChecksum,
    pub(super) names: Vec<String>,
    /// The marks last taken, whose names the next are likely to have.
    pub(super) latest: Marks,
    /// The frame of the last seek, and what that found.
    target: u64,
    pub(super) found: Option<InexactSeek>,
    /// The components of the last warning, so that scrubbing gives one.
    warned: Vec<String>,
}

impl Auditor {
    /// The marks of a frame that has just run. A recording may have hashed it already.
    pub(super) fn marks(&mut self, world: &World, frame: u64, recorded: Option<&Check>) -> &Marks {
        match recorded {
            Some(check) => self.number(check.world_parts()),
            None if world.has_foreign_code() && !frame.is_multiple_of(FOREIGN_EVERY) => {
                self.latest.clear()
            }
            None => self.hash(world),
        }
        &self.latest
    }

    fn hash(&mut self, world: &World) {
        let parts = self.running.parts(world).into_iter();
        self.number(parts.map(|(name, sum)| (name, sum.0 as u16)));
    }

    fn number<'a>(&mut self, parts: impl Iterator<Item = (&'a str, u16)>) {
        let mut count = 0;
        for (name, hash) in parts {
            let likely = self.latest.get(count).map(|mark| usize::from(mark.0));
            let known = likely.filter(|&at| self.names[at] == name);
            let known = known.or_else(|| self.names.iter().position(|known| known == name));
            let number = known.unwrap_or_else(|| {
                self.names.push(name.to_owned());
                self.names.len() - 1
            });
            self.latest
                .resize(self.latest.len().max(count + 1), Default::default());
            self.latest[count] = (number as u16, hash.to_le_bytes());
            count += 1;
        }
        self.latest.truncate(count);
    }

    /// What the seek that ended in this frame has found.
    pub(super) fn found_in(&self, frame: u64) -> Option<&InexactSeek> {
        self.found.as_ref().filter(|_| self.target == frame)
    }

    pub(super) fn note_other_steps(&mut self, at: Moment) {
        self.target = at.frame;
        self.found = Some(InexactSeek {
            frame: at.frame,
            step: at.steps,
            components: vec!["(steps)".to_owned()],
        });
    }

    /// Compares the world with the marks that this moment first had, if they are the last on the
    /// way to `target`.
    pub(super) fn audit(&mut self, world: &World, at: Moment, first: &Marks, target: Moment) {
        if std::mem::replace(&mut self.target, target.frame) != target.frame {
            self.found = None;
        }
        let is_last_sparse = world.has_foreign_code()
            && at.frame.is_multiple_of(FOREIGN_EVERY)
            && at.frame + FOREIGN_EVERY > target.frame;
        if first.is_empty() || !(at == target || is_last_sparse) {
            return;
        }
        self.hash(world);
        let components = self.differing(first);
        self.found = (!components.is_empty()).then_some(InexactSeek {
            frame: at.frame,
            step: at.steps,
            components,
        });
    }

    /// The components in which the marks last taken differ from these.
    pub(super) fn differing(&self, other: &Marks) -> Vec<String> {
        let in_one = |mark: &&(u16, [u8; 2])| other.contains(mark) != self.latest.contains(mark);
        let differing = other.iter().chain(&self.latest).filter(in_one);
        let names = differing.filter_map(|mark| self.names.get(usize::from(mark.0)));
        let mut components: Vec<_> = names.cloned().collect();
        components.sort_unstable();
        components.dedup();
        components
    }

    pub(super) fn warn(&mut self) {
        if let Some(found) = self
            .found
            .as_ref()
            .filter(|found| found.components != self.warned)
        {
            self.warned.clone_from(&found.components);
            tracing::warn!("{found}");
        }
    }
}
