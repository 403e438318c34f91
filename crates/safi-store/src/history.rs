//! Which version of an asset each frame of a run was given, so that a seek gives it again.

use crate::LoadError;
use crate::loader::AnyAsset;

/// An asset as its files were at one time.
#[derive(Clone)]
pub(crate) struct Version {
    pub(crate) asset: AnyAsset,
    pub(crate) hash: u64,
}

pub(crate) type Outcome = Result<Version, LoadError>;

/// The frame that a store answers for, while a run's history is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// It runs for the first time, and gets the newest versions.
    Live(u64),
    /// It has run before, and gets what it got then.
    Past(u64),
}

#[derive(Default)]
pub(crate) struct VersionLog {
    /// Each change of the answer, with its first frame.
    changes: Vec<(u64, Outcome)>,
    last_asked: Option<u64>,
}

impl VersionLog {
    /// The answer that is already settled for this moment. A live frame keeps its first answer, as
    /// a seek could not tell where in the frame a reload had ended.
    pub(crate) fn settled(&self, moment: Moment) -> Option<&Outcome> {
        let change = match moment {
            Moment::Live(frame) => self
                .changes
                .last()
                .filter(|_| self.last_asked == Some(frame)),
            Moment::Past(frame) => {
                let later = self.changes.partition_point(|(from, _)| *from <= frame);
                self.changes.get(later.saturating_sub(1))
            }
        };
        change.map(|(_, outcome)| outcome)
    }

    pub(crate) fn note(&mut self, frame: u64, outcome: &Outcome) {
        self.last_asked = Some(frame);
        let hash = |outcome: &Outcome| outcome.as_ref().ok().map(|version| version.hash);
        if (self.changes.last()).is_none_or(|(_, last)| hash(last) != hash(outcome)) {
            self.changes.push((frame, outcome.clone()));
        }
    }

    pub(crate) fn forget_after(&mut self, frame: u64) {
        self.changes.retain(|(from, _)| *from <= frame);
        self.last_asked = None;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}
