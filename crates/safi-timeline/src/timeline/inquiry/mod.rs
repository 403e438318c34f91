//! Asking a run what happened: when a value changed, which system wrote it, and what would have
//! happened otherwise.
//!
//! The answers come from running the past again on a copy of the simulation, a little in each tick,
//! so they also cover the time before you asked, and change nothing in the run. They need history.

mod dissection;
mod follower;
mod ghosts;
mod marks;
mod sampler;
mod search;
mod subject;
mod watch;
mod what_if;

use std::collections::VecDeque;

use safi_core::{Engine, Frame, Mode};

use self::dissection::Dissector;
pub use self::dissection::{Dissection, FieldChange, SystemTurn};
#[doc(hidden)]
pub use self::follower::Follower;
pub use self::ghosts::{Ghost, Parting, Waypoint};
pub use self::marks::{Mark, MarkKind};
pub use self::search::{Condition, Direction, Search, SearchState};
pub use self::subject::{Change, Reading, Subject};
pub use self::watch::Watch;
pub(super) use self::what_if::Plan;
pub use self::what_if::WhatIf;
use super::replica::{Budget, on_copy};
use super::{Moment, Timeline, TimelineError};

/// All that has been asked of a timeline.
#[derive(Default)]
pub(super) struct Inquiries {
    watches: Vec<Watch>,
    search: Option<Search>,
    pub(super) dissection: Dissector,
    pub(super) what_if: Option<WhatIf>,
    /// Whether an edit in the past starts a what-if.
    compares_edits: bool,
    /// The frames that an adopted future has yet to run.
    pub(super) adopting: VecDeque<Frame>,
}

impl Inquiries {
    fn all_watches(&mut self) -> impl Iterator<Item = &mut Watch> {
        let searching = self.search.iter_mut().filter(|search| search.is_open());
        self.watches
            .iter_mut()
            .chain(searching.map(|search| &mut search.watch))
    }

    pub(super) fn subjects(&self) -> impl Iterator<Item = &Subject> + Clone {
        self.watches.iter().map(Watch::subject)
    }

    /// The watches stay, for the next run. So does a search that waits for one.
    pub(super) fn forget_run(&mut self) {
        self.search.take_if(|search| search.watch.has_begun());
        self.watches.iter_mut().for_each(Watch::forget);
        self.dissection.forget();
        self.what_if = None;
        self.adopting.clear();
    }

    /// The run now ends at `last`.
    pub(super) fn cut(&mut self, last: Moment) {
        self.search.take_if(|search| !search.survives_cut(last));
        self.all_watches().for_each(|watch| watch.cut(last));
        self.dissection.forget();
    }

    /// Has `tick` run the frame after `at` for the first time, under the eyes of the watches that
    /// have reached it.
    pub(super) fn follow<R>(
        &mut self,
        engine: &mut Engine,
        frame: &Frame,
        at: Moment,
        tick: impl FnOnce(&mut Engine) -> R,
    ) -> R {
        if self.watches.is_empty() && self.search.is_none() {
            return tick(engine);
        }
        let mut live: Vec<_> = self
            .all_watches()
            .filter(|watch| watch.ends_at(at))
            .collect();
        let mut samplers = live
            .iter_mut()
            .map(|watch| watch.take_sampler(engine.world()))
            .collect();
        let outcome = sampler::observe(&mut samplers, engine, frame, at.frame + 1, tick);
        let end = super::history::Cursor::moment_of(engine);
        (live.into_iter().zip(samplers)).for_each(|(watch, sampler)| watch.append(sampler, end));
        outcome
    }
}

impl Timeline {
    /// Does all the work that watches, a search, a dissection and a what-if have left, at once.
    /// Otherwise each tick does some of it.
    pub fn finish_inquiries(&mut self, engine: &mut Engine) -> Result<(), TimelineError> {
        self.notice_outside_ticks(engine);
        self.travel(engine, None)?;
        self.go_on_adopting(engine, None)?;
        self.work(engine, Budget::Frames(u64::MAX))?;
        self.conclude_search();
        self.travel(engine, None)?;
        self.follow_shown_turn(engine)
    }

    /// Whether any such work is left, so that ticks should keep coming.
    pub fn is_inquiring(&self) -> bool {
        let all = &self.inquiries;
        let searching = all
            .search
            .iter()
            .filter(|search| search.is_open())
            .map(|search| &search.watch);
        all.watches.iter().chain(searching).any(Watch::is_behind)
            || all.what_if.as_ref().is_some_and(WhatIf::is_working)
            || !all.adopting.is_empty()
    }

    /// A tick's share of that work. A search must not seek in a tick with an edit, which would land there.
    pub(super) fn inquire(
        &mut self,
        engine: &mut Engine,
        live: &Frame,
        may_seek: bool,
    ) -> Result<(), TimelineError> {
        self.mirror_watches();
        // Scrubbing comes first.
        if self.seeking.is_none() && self.inquiries.adopting.is_empty() {
            let is_playing = !self.still && engine.mode() == Mode::Play;
            self.work(engine, Budget::of(live, is_playing))?;
            if may_seek {
                self.conclude_search();
            }
        }
        self.follow_shown_turn(engine)
    }

    fn work(&mut self, engine: &mut Engine, mut budget: Budget) -> Result<(), TimelineError> {
        let (Some(history), all) = (&mut self.history, &mut self.inquiries) else {
            return Ok(());
        };
        let (span, shown) = ((history.first(), history.last()), self.cursor.at);
        all.all_watches().for_each(|watch| watch.begin(shown, span));
        let is_busy = all.all_watches().any(|watch| watch.is_behind())
            || all.dissection.is_behind()
            || all.what_if.as_ref().is_some_and(WhatIf::is_working);
        if is_busy {
            let auditor = &mut self.auditor;
            let outcome = on_copy(engine, shown, |engine| {
                // What the user is waiting for comes first.
                let mut has_time = all.dissection.work(history, engine)?;
                if let Some(search) = all.search.as_mut().filter(|_| has_time) {
                    has_time = search.work(history, engine, &mut budget)?;
                }
                if let Some(what_if) = all.what_if.as_mut().filter(|_| has_time) {
                    has_time = what_if.work(history, engine, auditor, &mut budget)?;
                }
                for watch in &mut all.watches {
                    while has_time && watch.is_behind() {
                        has_time = watch.work(history, engine, &mut budget)?;
                    }
                }
                Ok(())
            });
            // Whatever failed would fail in every tick.
            outcome.inspect_err(|_| {
                all.forget_run();
                all.watches.clear();
            })?;
        }
        Ok(())
    }

    /// After a live frame.
    pub(super) fn follow_live_frame(&mut self, frame: &Frame) {
        self.conclude_search();
        let at = self.cursor.at;
        self.inquiries
            .what_if
            .take_if(|what_if| !what_if.follow(frame, at));
    }
}
