//! Going to the nearest change that meets a condition.

use safi_core::Engine;

use super::subject::{Change, Reading, Subject};
use super::watch::Watch;
use crate::timeline::history::History;
use crate::timeline::replica::Budget;
use crate::timeline::{Moment, Seek, Timeline, TimelineError};

/// Which way to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the frame that is shown, to the start of the run.
    Backward,
    /// From the frame after it, through the recorded future and on into live play.
    Forward,
}

/// Which changes a search stops at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// Any.
    Changes,
    /// A number, or any part of a vector, reaches or passes this value from either side.
    Crosses(f64),
    /// A float in it becomes NaN or infinite.
    BecomesNan,
    /// It was not there, and is now: for [`Subject::Lifetime`], a spawn.
    Appears,
    /// The reverse.
    Disappears,
}

impl Condition {
    fn holds(self, Change { before, after, .. }: &Change) -> bool {
        let has_nan = |reading: &Option<Reading>| reading.as_ref().is_some_and(Reading::has_nan);
        match (self, before, after) {
            (Self::Changes, ..) | (Self::Appears, None, _) | (Self::Disappears, _, None) => true,
            (Self::BecomesNan, ..) => has_nan(after) && !has_nan(before),
            (Self::Crosses(value), Some(before), Some(after)) => {
                let mut pairs = before.numbers().iter().zip(after.numbers());
                pairs.any(|(&from, &to)| {
                    (from < value && to >= value) || (from > value && to <= value)
                })
            }
            _ => false,
        }
    }
}

/// How far a [`Search`] has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SearchState {
    /// It has looked through this share of its way.
    Looking(f32),
    /// It has reached the present, and will hold the game when the condition is met.
    Waiting,
    /// The timeline has gone to the end of this change's frame.
    Found(Change),
    /// It has reached the start of the run.
    NotFound,
}

/// The latest search of a timeline.
pub struct Search {
    pub(super) watch: Watch,
    condition: Condition,
    direction: Direction,
    /// A frame to pass over: the same search has just stopped there.
    skips: Option<u64>,
    outcome: Option<SearchState>,
}

impl Search {
    /// What it is about.
    pub fn subject(&self) -> &Subject {
        self.watch.subject()
    }

    /// What it stops at.
    pub fn condition(&self) -> Condition {
        self.condition
    }

    /// Which way it goes.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// How far it has come.
    pub fn state(&self) -> SearchState {
        let looking = || {
            self.watch
                .progress()
                .map_or(SearchState::Waiting, SearchState::Looking)
        };
        self.outcome.clone().unwrap_or_else(looking)
    }

    pub(super) fn is_open(&self) -> bool {
        self.outcome.is_none()
    }

    pub(super) fn survives_cut(&self, last: Moment) -> bool {
        let start = self.watch.covered.map_or(0, |covered| covered.0.frame);
        self.is_open() && self.direction == Direction::Forward && start <= last.frame
    }

    /// Drops the changes that are of no interest, and gives the nearest that is.
    fn hit(&mut self) -> Option<&Change> {
        let is_hit =
            |change: &Change| self.condition.holds(change) && Some(change.frame) != self.skips;
        self.watch.changes.retain(is_hit);
        match self.direction {
            Direction::Backward => self.watch.changes.last(),
            Direction::Forward => self.watch.changes.first(),
        }
    }

    pub(super) fn work(
        &mut self,
        history: &mut History,
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> Result<bool, TimelineError> {
        let mut has_time = true;
        while has_time && self.is_open() && self.hit().is_none() && self.watch.is_behind() {
            has_time = self.watch.work(history, engine, budget)?;
        }
        Ok(has_time)
    }
}

impl Timeline {
    /// Starts a search for the nearest change that meets a condition, in place of any other. When
    /// it is found the timeline goes there, and holds the game as after any seek.
    pub fn find(&mut self, subject: Subject, condition: Condition, direction: Direction) {
        let is_same = |last: &&Search| (last.subject(), last.condition) == (&subject, condition);
        let skips = match self.search().filter(is_same).map(Search::state) {
            Some(SearchState::Found(change))
                if change.step == self.step() || change.frame == self.frame() =>
            {
                Some(change.frame)
            }
            _ => None,
        };
        let mut watch = Watch::new(subject);
        watch.only = Some(direction);
        if let Some(history) = &self.history {
            // The end of another future may be shown before the run has got there.
            let shown = Some(self.shown()).filter(|at| at.frame <= history.last().frame);
            watch.begin(
                shown.unwrap_or(self.cursor.at),
                (history.first(), history.last()),
            );
        }
        let is_hopeless = self.history.is_none() && direction == Direction::Backward;
        self.inquiries.search = Some(Search {
            watch,
            condition,
            direction,
            skips: skips.filter(|_| direction == Direction::Backward),
            outcome: is_hopeless.then_some(SearchState::NotFound),
        });
    }

    /// The search under way, or the last one's outcome.
    pub fn search(&self) -> Option<&Search> {
        self.inquiries.search.as_ref()
    }

    /// Ends the search, or forgets its outcome.
    pub fn cancel_search(&mut self) {
        self.inquiries.search = None;
    }

    pub(super) fn conclude_search(&mut self) {
        let Some(search) = self
            .inquiries
            .search
            .as_mut()
            .filter(|search| search.is_open())
        else {
            return;
        };
        if let Some(change) = search.hit().cloned() {
            let frame = change.frame;
            search.outcome = Some(SearchState::Found(change));
            self.go_to(Seek::Frame(frame));
        } else if search.direction == Direction::Backward && !search.watch.is_behind() {
            search.outcome = Some(SearchState::NotFound);
        }
    }
}
