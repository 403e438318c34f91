//! Moving about in history, and what a scrub bar needs to know.

use std::ops::RangeInclusive;

use safi_core::{Engine, Mode};
use safi_host::time::Instant;

use super::{History, InexactSeek, Moment, Timeline, TimelineError};

/// A place in the current run. One outside the run means its nearest end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seek {
    /// The end of this frame, counted as `Clock::frames_played` is.
    Frame(u64),
    /// The last frame by which no more than this many fixed steps had run, counted as
    /// `Clock::steps_played` is.
    Step(u64),
    /// The last frame with fewer steps than the one shown.
    StepBack,
    /// The next step after the one shown.
    StepForward,
    /// The last frame.
    Present,
    /// The end of one of the [`futures`](Timeline::futures), by its place in that list. It becomes
    /// the run's future again, and the one that it replaces joins the list.
    Future(usize),
}

/// A seek under way.
#[derive(Clone, Copy)]
pub(super) struct PendingSeek {
    /// Known once the keyframe to start from is chosen.
    from: Option<u64>,
    to: Moment,
    /// The future in which that lies, if it is not in the run.
    future: Option<u64>,
}

impl Timeline {
    /// Puts the engine at another moment of the run. Of the frames that it runs to get there, only
    /// the last is drawn and heard. The timeline then [looks back](Self::is_looking_back).
    ///
    /// If that is not what the run first gave, the log is told, and so is
    /// [`inexact_seek`](Self::inexact_seek). With the determinism check on it is an error.
    pub fn seek(&mut self, engine: &mut Engine, seek: Seek) -> Result<(), TimelineError> {
        self.notice_outside_ticks(engine);
        self.go_on_adopting(engine, None)?;
        self.inquiries.dissection.show(None);
        self.aim(seek)?;
        self.travel(engine, None)
    }

    /// How the moment that the last seek reached differs from its first run, if it does.
    pub fn inexact_seek(&self) -> Option<&InexactSeek> {
        self.auditor.found_in(self.frame())
    }

    /// Asks for a seek, which the next ticks carry out. With frames from a real clock each tick
    /// spends about 30 ms on it, so that a window stays alive. A later request replaces it.
    /// It is ignored while a what-if's future is being adopted.
    pub fn go_to(&mut self, seek: Seek) {
        if !self.inquiries.adopting.is_empty() {
            return;
        }
        self.inquiries.dissection.show(None);
        if let Err(error @ TimelineError::Spill(_)) = self.aim(seek) {
            tracing::error!("{error}");
        }
    }

    pub(super) fn aim(&mut self, seek: Seek) -> Result<(), TimelineError> {
        // What lies in another future is no place to count steps from.
        let in_run = self.seeking.filter(|pending| pending.future.is_none());
        let shown = in_run.map_or(self.cursor.at, |pending| pending.to);
        let history = self.history.as_mut().ok_or(TimelineError::NoHistory)?;
        let to = history.find(seek, shown)?;
        let future = match seek {
            Seek::Future(nth) => Some(history.futures.all[nth].id),
            _ => None,
        };
        if self
            .seeking
            .is_none_or(|pending| (pending.to, pending.future) != (to, future))
        {
            self.seeking = Some(PendingSeek {
                from: None,
                to,
                future,
            });
        }
        self.still = true;
        Ok(())
    }

    /// Goes on with the seek under way, if there is one.
    pub(super) fn travel(
        &mut self,
        engine: &mut Engine,
        deadline: Option<Instant>,
    ) -> Result<(), TimelineError> {
        if self.seeking.is_some() {
            self.leave_mid_frame(engine)?;
        }
        let (Some(mut pending), Some(history)) = (self.seeking.take(), &mut self.history) else {
            return Ok(());
        };
        let future = (history.futures.all.iter()).find(|future| Some(future.id) == pending.future);
        let to = future.map_or(pending.to, |future| future.fork);
        history.set_out(engine, &mut self.cursor, to)?;
        if self.cursor.at == to && history.anchors.has(to) {
            safi_core::reload::draw(engine)?;
        }
        pending.from = pending.from.or(Some(self.cursor.at.frame));
        let (mut outcome, has_moved) = (Ok(()), self.cursor.at != to || pending.future.is_some());
        while self.cursor.at != to && outcome.is_ok() {
            outcome = history.advance(engine, &mut self.cursor, to, &mut self.auditor);
            if self.cursor.at != to && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                self.seeking = Some(pending);
                break;
            }
        }
        self.engine_frames = engine.clock().frames_played();
        outcome?;
        if let Some(id) = pending.future.filter(|_| self.cursor.at == to)
            && !self.rejoin(engine, id, deadline)?
        {
            self.seeking = Some(pending);
        }
        if self.seeking.is_some() {
            return Ok(());
        }
        // Back at the present and not in Play, the game is paused anyway, so frames can go through.
        let is_present =
            (self.history.as_ref()).is_none_or(|history| history.last() == self.cursor.at);
        if is_present && engine.mode() != Mode::Play && self.replay.is_none() {
            self.still = false;
        }
        match self.inexact_seek().filter(|_| has_moved) {
            Some(found) if self.twin.is_some() => {
                return Err(TimelineError::Inexact(Box::new(found.clone())));
            }
            Some(_) => self.auditor.warn(),
            None => {}
        }
        Ok(())
    }

    /// Makes the moment that the engine is at the present. What came after it joins the
    /// [`futures`](Self::futures) and leaves a recording, and a replay ends. The next tick is live,
    /// with the keys held that were held at that moment.
    pub fn branch(&mut self) -> Result<(), TimelineError> {
        if self.still {
            self.real_devices = self.cursor.devices.clone();
            self.inquiries.what_if = None;
            self.go_live()?;
        }
        Ok(())
    }

    pub(super) fn go_live(&mut self) -> Result<(), TimelineError> {
        (self.still, self.seeking, self.auditor.found) = (false, None, None);
        self.inquiries.dissection.show(None);
        self.cut_here()
    }

    /// Ends the run, the recording and the replay at the engine's moment.
    pub(super) fn cut_here(&mut self) -> Result<(), TimelineError> {
        let at = self.cursor.at;
        if let Some(history) = self.history.as_mut().filter(|history| history.last() != at) {
            history.truncate(at)?;
            self.branches += 1;
            self.inquiries.cut(at);
            self.mirror.iter_mut().for_each(|mirror| mirror.cut(at));
        }
        self.replay = None;
        self.recent
            .iter_mut()
            .for_each(|recent| recent.cut(at.frame));
        Ok(self
            .recorder
            .as_mut()
            .map_or(Ok(()), |recorder| recorder.cut(at.frame))?)
    }

    /// Whether time stands still for a seek, or in a paused replay. Ticks then leave the engine
    /// alone until one brings an edit or a mode key, and that one starts a branch. A single step
    /// follows the recorded future, as long as there is one.
    pub fn is_looking_back(&self) -> bool {
        self.still
    }

    /// How much of the seek under way is done, from 0 to 1.
    pub fn seeking(&self) -> Option<f32> {
        self.seeking.map(|PendingSeek { from, to, .. }| {
            from.map_or(0.0, |from| {
                self.cursor.at.frame.saturating_sub(from) as f32
                    / to.frame.saturating_sub(from).max(1) as f32
            })
        })
    }

    pub(super) fn shown(&self) -> Moment {
        self.seeking.map_or(self.cursor.at, |pending| pending.to)
    }

    /// The frame that is shown, or being sought.
    pub fn frame(&self) -> u64 {
        self.shown().frame
    }

    /// The count of fixed steps in that frame.
    pub fn step(&self) -> u64 {
        self.shown().steps
    }

    /// The frames of the run. `None` outside a run, and without history.
    pub fn frame_range(&self) -> Option<RangeInclusive<u64>> {
        (self.history.as_ref()).map(|history| history.first().frame..=history.last().frame)
    }

    /// The same span in fixed steps, in which pauses take no room.
    pub fn step_range(&self) -> Option<RangeInclusive<u64>> {
        (self.history.as_ref()).map(|history| history.first().steps..=history.last().steps)
    }

    /// The steps at which there are keyframes, in order. Seeks to just after one are quickest.
    pub fn keyframe_steps(&self) -> impl Iterator<Item = u64> {
        self.history
            .iter()
            .flat_map(History::keyframes)
            .map(|at| at.steps)
    }

    /// Roughly how many bytes of memory history takes.
    pub fn memory_used(&self) -> usize {
        self.history.as_ref().map_or(0, History::bytes)
    }

    /// How many it may take. Zero without history.
    pub fn budget(&self) -> usize {
        self.budget.unwrap_or(0)
    }

    /// The last step of the run that an earlier build ran, if the code has been reloaded since.
    pub fn reloaded_at(&self) -> Option<u64> {
        Some(self.history.as_ref()?.anchors.until?.steps)
    }

    /// How often this run has gone on from a moment in its past.
    pub fn branches(&self) -> u32 {
        self.branches
    }
}
