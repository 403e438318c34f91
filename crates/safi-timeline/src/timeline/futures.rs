//! The futures that branches have left, and the way back to one.
//!
//! A future is only its frames. Going back to it runs them again as if they were new, which also
//! gives them keyframes and puts them in a recording under way.

use std::ops::RangeInclusive;
use std::time::Instant;

use safi_core::Engine;
use safi_store::journal::Journal;

use super::history::presenting_if;
use super::log::FrameLog;
use super::{Moment, Timeline, TimelineError};

const MAX_FUTURES: usize = 16;

pub(super) struct Future {
    pub(super) id: u64,
    /// The last moment that it shares with the run as that is now.
    pub(super) fork: Moment,
    /// From the start of the run.
    pub(super) log: FrameLog,
    journal: Journal,
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Futures {
    pub(super) all: Vec<Future>,
    made: u64,
}

impl Futures {
    pub(super) fn bytes(&self) -> usize {
        let bytes = |future: &Future| future.log.bytes() + future.journal.bytes();
        self.all.iter().map(bytes).sum()
    }

    /// Keeps what a branch at `fork` is about to leave. The shortest make room, so that no number of
    /// small branches can push a long run out.
    pub(super) fn add(&mut self, fork: Moment, log: FrameLog, journal: Journal, room: usize) {
        for older in self
            .all
            .iter_mut()
            .filter(|older| older.fork.frame > fork.frame)
        {
            older.fork = fork;
        }
        self.made += 1;
        let id = self.made;
        self.all.push(Future {
            id,
            fork,
            log,
            journal,
        });
        while self.all.len() > MAX_FUTURES || self.bytes() > room {
            let length =
                |nth: &usize| self.all[*nth].log.last().work() - self.all[*nth].fork.work();
            let shortest = (0..self.all.len()).min_by_key(length);
            self.all
                .remove(shortest.expect("an empty list fits any room"));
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
        let outcome = self
            .cut_here()
            .and_then(|()| self.follow(engine, &mut future, deadline));
        let is_finished = future.fork == future.log.last();
        if let Some(history) = &mut self.history {
            history.journal.truncate(self.cursor.at.frame);
            if !is_finished {
                history.futures.put_back(future);
            }
        }
        outcome.map(|()| is_finished || self.history.is_none())
    }

    fn follow(
        &mut self,
        engine: &mut Engine,
        future: &mut Future,
        deadline: Option<Instant>,
    ) -> Result<(), TimelineError> {
        if let Some(history) = &mut self.history {
            history.journal.clone_from(&future.journal);
        }
        loop {
            let (frame, steps, marks) = future.log.entry_after(future.fork.frame)?.clone();
            future.fork = Moment {
                frame: future.fork.frame + 1,
                steps,
            };
            let is_last = future.fork == future.log.last();
            let ran = presenting_if(is_last, engine, |engine| self.run(engine, &frame));
            // Its faults and refused edits were reported when it first ran.
            engine.take_refused_edits();
            if let Err(error) = ran
                && !matches!(error, TimelineError::Engine(_))
            {
                return Err(error);
            }
            if is_last || self.cursor.at != future.fork {
                // A game that is not deterministic may have gone another way, even to a Stop.
                future.fork = future.log.last();
                self.auditor.audit(engine.world(), self.cursor.at, &marks);
                return Ok(());
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(());
            }
        }
    }
}
