//! Moving about in history, and what a scrub bar needs to know.

use std::ops::RangeInclusive;
use std::time::Instant;

use safi_core::{Engine, Mode};

use super::{History, Moment, Timeline, TimelineError};

/// A place in the current run. One outside the run means its nearest end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seek {
    /// The end of this frame, counted as `Time::frame_count` is.
    Frame(u64),
    /// The last frame by which no more than this many fixed steps had run.
    Step(u64),
    /// The last frame with fewer steps than the one shown.
    StepBack,
    /// The next step after the one shown.
    StepForward,
    /// The last frame.
    Present,
}

/// A seek under way.
#[derive(Clone, Copy)]
pub(super) struct PendingSeek {
    /// Known once the keyframe to start from is chosen.
    from: Option<u64>,
    to: Moment,
}

impl Timeline {
    /// Puts the engine at another moment of the run. Of the frames that it runs to get there, only
    /// the last is drawn and heard. The timeline then [looks back](Self::is_looking_back).
    pub fn seek(&mut self, engine: &mut Engine, seek: Seek) -> Result<(), TimelineError> {
        self.notice_outside_ticks(engine);
        self.aim(seek)?;
        self.travel(engine, None)
    }

    /// Asks for a seek, which the next ticks carry out. With frames from a real clock each tick
    /// spends about 30 ms on it, so that a window stays alive. A later request replaces it.
    pub fn go_to(&mut self, seek: Seek) {
        if let Err(error @ TimelineError::Spill(_)) = self.aim(seek) {
            tracing::error!("{error}");
        }
    }

    fn aim(&mut self, seek: Seek) -> Result<(), TimelineError> {
        let shown = self.shown();
        let history = self.history.as_mut().ok_or(TimelineError::NoHistory)?;
        let to = history.find(seek, shown)?;
        if self.seeking.is_none_or(|pending| pending.to != to) {
            self.seeking = Some(PendingSeek { from: None, to });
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
        let (Some(PendingSeek { from, to }), Some(history)) =
            (self.seeking.take(), &mut self.history)
        else {
            return Ok(());
        };
        history.set_out(engine, &mut self.cursor, to)?;
        let from = from.or(Some(self.cursor.at.frame));
        let mut outcome = Ok(());
        while self.cursor.at != to && outcome.is_ok() {
            outcome = history.advance(engine, &mut self.cursor, to);
            if self.cursor.at != to && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                self.seeking = Some(PendingSeek { from, to });
                break;
            }
        }
        self.engine_frames = engine.clock().frame_count();
        // Back at the present and not in Play, the game is paused anyway, so frames can go through.
        if self.cursor.at == history.last() && engine.mode() != Mode::Play && self.replay.is_none()
        {
            self.still = false;
        }
        outcome
    }

    /// Makes the moment that the engine is at the present. What came after it is forgotten, in a
    /// recording too, and a replay ends. The next tick is live, with the keys held that were held
    /// at that moment.
    pub fn branch(&mut self) -> Result<(), TimelineError> {
        if self.still {
            self.real_devices = self.cursor.devices.clone();
            self.go_live()?;
        }
        Ok(())
    }

    pub(super) fn go_live(&mut self) -> Result<(), TimelineError> {
        let at = self.cursor.at;
        if let Some(history) = self.history.as_mut().filter(|history| history.last() != at) {
            history.truncate(at)?;
            self.branches += 1;
        }
        (self.still, self.seeking, self.replay) = (false, None, None);
        Ok(self
            .recorder
            .as_mut()
            .map_or(Ok(()), |recorder| recorder.cut(at.frame))?)
    }

    /// Whether time stands still for a seek, or in a paused replay. Ticks then leave the engine
    /// alone until one brings an edit or a mode key, and that one starts a branch.
    pub fn is_looking_back(&self) -> bool {
        self.still
    }

    /// How much of the seek under way is done, from 0 to 1.
    pub fn seeking(&self) -> Option<f32> {
        self.seeking.map(|PendingSeek { from, to }| {
            from.map_or(0.0, |from| {
                self.cursor.at.frame.saturating_sub(from) as f32
                    / to.frame.saturating_sub(from).max(1) as f32
            })
        })
    }

    fn shown(&self) -> Moment {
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

    /// How often this run has gone on from a moment in its past.
    pub fn branches(&self) -> u32 {
        self.branches
    }
}
