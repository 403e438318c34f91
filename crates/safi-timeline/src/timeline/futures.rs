//! The futures that branches have left, and the way back to one.
//!
//! A future is only its frames. Going back to it runs them again as if they were new, which also
//! gives them keyframes and puts them in a recording under way.

use std::ops::RangeInclusive;

use safi_core::Engine;
use safi_host::time::Instant;
use safi_store::journal::Journal;

use super::history::presenting_if;
use super::log::FrameLog;
use super::{Moment, Timeline, TimelineError};

const MAX_FUTURES: usize = 16;

pub(super) struct Future {
    pub(super) id: u64,
    /// The last moment that it shares with the run as that is now.
    pub(super) fork: Moment,
    /// How much of the run was left for it. Later branches move its fork, but not this.
    length: u64,
    /// From the start of the run.
    pub(super) log: FrameLog,
    journal: Journal,
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Futures {
    pub(super) all: Vec<Future>,
    made: u64,
    /// Of the files that only they have read.
    file_bytes: usize,
}

impl Futures {
    pub(super) fn bytes(&self) -> usize {
        self.file_bytes
            + self
                .all
                .iter()
                .map(|future| future.log.bytes())
                .sum::<usize>()
    }

    /// Keeps what a branch at `fork` has left.
    pub(super) fn add(&mut self, fork: Moment, log: FrameLog, journal: Journal) {
        for older in self
            .all
            .iter_mut()
            .filter(|older| older.fork.frame > fork.frame)
        {
            older.fork = fork;
        }
        self.push(fork, log, journal);
    }

    /// Keeps one that another process had.
    pub(super) fn add_at_own_fork(&mut self, fork: Moment, log: FrameLog) {
        self.push(fork, log, Journal::default());
    }

    fn push(&mut self, fork: Moment, log: FrameLog, journal: Journal) {
        self.made += 1;
        let (id, length) = (self.made, log.last().work() - fork.work());
        self.all.push(Future {
            id,
            fork,
            length,
            log,
            journal,
        });
    }

    /// The shortest make room, so that no number of small branches can push a long run out. The
    /// newest goes last. `live` is the run's own journal.
    pub(super) fn fit(&mut self, room: usize, live: &Journal) {
        loop {
            self.file_bytes = live.bytes_added_by(self.all.iter().map(|future| &future.journal));
            if self.all.len() <= MAX_FUTURES && self.bytes() <= room {
                return;
            }
            let older = 0..self.all.len() - 1;
            let shortest = older.min_by_key(|&nth| self.all[nth].length);
            if shortest.is_none() {
                tracing::warn!(
                    "the future that this branch left is lost: history's budget is too small"
                );
            }
            self.all.remove(shortest.unwrap_or(0));
        }
    }

    fn take(&mut self, id: u64) -> Option<Future> {
        let nth = self.all.iter().position(|future| future.id == id)?;
        Some(self.all.remove(nth))
    }

    fn put_back(&mut self, future: Future) {
        let nth = self.all.partition_point(|other| other.id < future.id);
        self.all.insert(nth, future);
    }
}

impl Timeline {
    /// The futures that branches have left in this run, oldest first: for each, the fixed steps from
    /// where it parts from the run to its end. [`Seek::Future`](super::Seek::Future) goes back to one.
    pub fn futures(&self) -> impl Iterator<Item = RangeInclusive<u64>> {
        let all = self.history.iter().flat_map(|history| &history.futures.all);
        all.map(|future| future.fork.steps..=future.log.last().steps)
    }

    /// With the engine at a future's fork, runs its frames. Returns whether that is finished.
    pub(super) fn rejoin(
        &mut self,
        engine: &mut Engine,
        id: u64,
        deadline: Option<Instant>,
    ) -> Result<bool, TimelineError> {
        let Some(mut future) = self
            .history
            .as_mut()
            .and_then(|history| history.futures.take(id))
        else {
            return Ok(true);
        };
        // Its frames are no longer the run's.
        self.inquiries.what_if = None;
        let outcome = (self.cut_here()).and_then(|()| self.follow(engine, &mut future, deadline));
        if let Some(history) = &mut self.history {
            history.journal.truncate(self.cursor.at.frame);
            if future.fork != future.log.last() {
                history.futures.put_back(future);
            }
        }
        outcome.map(|is_over| is_over || self.history.is_none())
    }

    /// Moves the future's fork along as far as the run follows it. Returns false at the deadline.
    fn follow(
        &mut self,
        engine: &mut Engine,
        future: &mut Future,
        deadline: Option<Instant>,
    ) -> Result<bool, TimelineError> {
        if let Some(history) = &mut self.history {
            history.journal.clone_from(&future.journal);
        }
        loop {
            let (frame, steps, marks) = future.log.entry_after(future.fork.frame)?.clone();
            let next = Moment {
                frame: future.fork.frame + 1,
                steps,
            };
            let is_last = next == future.log.last();
            let ran = presenting_if(is_last, engine, |engine| self.run(engine, &frame));
            let is_followed = self.cursor.at == next;
            if is_followed {
                future.fork = next;
            }
            // Its faults and refused edits were reported when it first ran.
            engine.take_refused_edits();
            if let Err(error) = ran
                && !matches!(error, TimelineError::Engine(_))
            {
                return Err(error);
            }
            if !is_followed {
                // A game that is not deterministic has gone another way. The rest stays a future.
                self.auditor.note_other_steps(self.cursor.at);
                return Ok(true);
            } else if is_last {
                self.auditor.audit(engine.world(), next, &marks, next);
                return Ok(true);
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(false);
            }
        }
    }
}
