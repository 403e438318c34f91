//! The moments that earlier builds of the game have left in this run.
//!
//! New code may not reach them from the same input, so a seek starts from the nearest one.

use std::rc::Rc;
use std::sync::Arc;

use safi_core::reload::{Checkpoint, Patches};
use safi_core::{Engine, Snapshot};

use super::Moment;

pub(super) struct Anchor {
    pub(super) at: Moment,
    pub(super) checkpoint: Arc<Checkpoint>,
    /// From the build that took it to this one.
    pub(super) patches: Rc<Patches>,
    /// The world as this build starts.
    pub(super) fresh: Snapshot,
}

impl Anchor {
    /// Gives what was reset.
    pub(super) fn load(&self, engine: &mut Engine) -> safi_core::Result<Vec<String>> {
        self.checkpoint.load(engine, &self.fresh, &self.patches)
    }
}

#[derive(Default)]
pub(super) struct Anchors {
    /// In order of time.
    pub(super) all: Vec<Anchor>,
    /// The last moment that an earlier build ran.
    pub(super) until: Option<Moment>,
}

impl Anchors {
    fn count_up_to(&self, frame: u64) -> usize {
        self.all.partition_point(|anchor| anchor.at.frame <= frame)
    }

    pub(super) fn up_to(&self, frame: u64) -> Option<&Anchor> {
        self.all[..self.count_up_to(frame)].last()
    }

    pub(super) fn has(&self, at: Moment) -> bool {
        self.up_to(at.frame).is_some_and(|anchor| anchor.at == at)
    }

    pub(super) fn after(&self, frame: u64) -> Option<&Anchor> {
        self.all.get(self.count_up_to(frame))
    }

    pub(super) fn cover(&self, frame: u64) -> bool {
        self.until.is_some_and(|until| frame <= until.frame)
    }

    pub(super) fn truncate(&mut self, last: Moment) {
        self.all.truncate(self.count_up_to(last.frame));
        self.until = self.until.map(|until| {
            if last.frame < until.frame {
                last
            } else {
                until
            }
        });
    }

    pub(super) fn bytes(&self) -> usize {
        self.all
            .iter()
            .map(|anchor| anchor.checkpoint.bytes())
            .sum()
    }
}
