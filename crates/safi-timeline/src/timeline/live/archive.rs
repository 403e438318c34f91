//! The copy of a run that outlives the game's process.

use std::collections::VecDeque;
use std::sync::Arc;

use safi_core::InputEvent;
use safi_core::reload::{Checkpoint, StartValues};
use serde::{Deserialize, Serialize};

use crate::timeline::Moment;
use crate::timeline::inquiry::{Plan, Subject};
use crate::timeline::log::Entry;
use crate::timeline::motion::Moves;

const MAX_CHECKPOINTS: usize = 256;
const MAX_CHECKPOINT_BYTES: usize = 64 << 20;
/// An hour at 60 frames a second.
pub(super) const MAX_FRAMES: usize = 216_000;
/// Moves are kept for this many steps, or for as many as hold so many poses.
const MOVES_STEPS: u64 = 3600;
const MAX_POSES: usize = 1_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stored {
    pub(super) at: Moment,
    /// The place in [`Archive::builds`] of the build that took it.
    pub(super) build: usize,
    pub(super) checkpoint: Arc<Checkpoint>,
}

/// What only an orderly handover carries.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Parting {
    /// The frame that is shown, if time stands still.
    pub(super) shown: Option<u64>,
    /// Each future's fork, and its frames from there.
    pub(super) futures: Vec<(Moment, Vec<Entry>)>,
    pub(super) what_if: Option<Plan>,
    /// The events that bring the real devices from rest to how they are.
    pub(super) held: Vec<InputEvent>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum News {
    /// A build has taken over, with its start if that is known.
    Build(Option<Arc<StartValues>>),
    /// All that came before is forgotten. In a run, the run's start stays unless a new one comes.
    Afresh {
        first: Stored,
        in_run: bool,
        run_start: Option<Stored>,
    },
    Checkpoint(Stored),
    Frame(Entry, Option<Moves>),
    /// The names that frames' marks refer to.
    Names(Vec<String>),
    Watches(Vec<Subject>),
    Cut(u64),
    Parting(Box<Parting>),
}

/// One piece of news for an [`Archive`].
#[derive(Serialize, Deserialize)]
pub struct Note(pub(super) News);

/// How entities have moved lately, which a what-if takes for the old future.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct RecentMoves {
    pub(super) all: VecDeque<Moves>,
    poses: usize,
}

impl RecentMoves {
    pub(super) fn push(&mut self, moves: Moves) {
        let oldest = moves.steps.saturating_sub(MOVES_STEPS);
        self.poses += moves.poses.len();
        // One empty entry is enough to tell how far back they go.
        if !moves.poses.is_empty() || self.all.back().is_none_or(|last| last.steps != moves.steps) {
            self.all.push_back(moves);
        }
        while let Some(first) = self
            .all
            .pop_front_if(|first| first.steps < oldest || self.poses > MAX_POSES)
        {
            self.poses -= first.poses.len();
        }
    }

    pub(super) fn cut(&mut self, frame: u64) {
        while let Some(last) = self.all.pop_back_if(|last| last.frame > frame) {
            self.poses -= last.poses.len();
        }
    }
}

/// A run as checkpoints and frames.
#[derive(Default, Serialize, Deserialize)]
pub struct Archive {
    pub(super) builds: Vec<Option<Arc<StartValues>>>,
    pub(super) run_start: Option<Stored>,
    /// In order of time.
    pub(super) checkpoints: Vec<Stored>,
    /// Those after the first checkpoint.
    pub(super) frames: Vec<Entry>,
    pub(super) names: Vec<String>,
    pub(super) moves: RecentMoves,
    pub(super) watches: Vec<Subject>,
    pub(super) parting: Option<Box<Parting>>,
}

impl Archive {
    /// Whether there is nothing to resume from.
    pub fn is_empty(&self) -> bool {
        self.checkpoints.is_empty()
    }

    /// Takes in a note.
    pub fn add(&mut self, note: Note) {
        match note.0 {
            News::Build(start) => {
                self.builds.push(start);
                self.forget_unused_builds();
            }
            News::Afresh {
                first,
                in_run,
                run_start,
            } => {
                self.run_start = run_start.or(self.run_start.take()).filter(|_| in_run);
                (self.checkpoints, self.frames) = (vec![first], Vec::new());
                (self.moves, self.parting) = Default::default();
            }
            News::Checkpoint(stored)
                if self
                    .checkpoints
                    .first()
                    .is_none_or(|first| stored.at.frame < first.at.frame) => {}
            News::Checkpoint(stored) => {
                self.checkpoints.retain(|known| known.at != stored.at);
                let nth = self
                    .checkpoints
                    .partition_point(|known| known.at.frame < stored.at.frame);
                self.checkpoints.insert(nth, stored);
                self.thin();
            }
            News::Frame(entry, moves) => {
                self.frames.push(entry);
                moves.into_iter().for_each(|moves| self.moves.push(moves));
                self.parting = None;
            }
            News::Names(names) => self.names = names,
            News::Watches(watches) => self.watches = watches,
            News::Cut(frame) => {
                let first = self.checkpoints.first().map_or(0, |first| first.at.frame);
                self.frames.truncate(frame.saturating_sub(first) as usize);
                self.checkpoints.retain(|stored| stored.at.frame <= frame);
                self.moves.cut(frame);
                self.parting = None;
            }
            News::Parting(parting) => self.parting = Some(parting),
        }
    }

    fn forget_unused_builds(&mut self) {
        let latest = self.builds.len() - 1;
        for (build, start) in self.builds[..latest].iter_mut().enumerate() {
            let mut stored = self.checkpoints.iter().chain(&self.run_start);
            start.take_if(|_| stored.all(|stored| stored.build != build));
        }
    }

    /// Leaves gaps that grow with age. The first and the last stay, and so does a pause's first.
    fn thin(&mut self) {
        let all = &mut self.checkpoints;
        if let [.., before, middle, last] = &all[..]
            && before.at.steps == last.at.steps
            && middle.build == last.build
        {
            all.remove(all.len() - 2);
        }
        let bytes = |all: &[Stored]| {
            all.iter()
                .map(|stored| stored.checkpoint.bytes())
                .sum::<usize>()
        };
        while all.len() > 2 && (all.len() > MAX_CHECKPOINTS || bytes(all) > MAX_CHECKPOINT_BYTES) {
            let now = all[all.len() - 1].at.steps;
            let loss = |nth: &usize| {
                let gap = all[nth + 1].at.steps - all[nth - 1].at.steps;
                gap as f64 / (now - all[*nth].at.steps + 60) as f64
            };
            let least = (1..all.len() - 1).min_by(|a, b| loss(a).total_cmp(&loss(b)));
            all.remove(least.unwrap_or(1));
        }
        while self.frames.len() > MAX_FRAMES && all.len() > 1 {
            let oldest = all.remove(0);
            self.frames
                .drain(..(all[0].at.frame - oldest.at.frame) as usize);
        }
    }
}
