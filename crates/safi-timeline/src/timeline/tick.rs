//! One tick of a timeline: a live frame, some of a replay, some of a seek, or nothing.

use std::mem;
use std::time::Duration;

use safi_core::{Edit, Engine, Frame, Mode};
use safi_host::time::Instant;
use safi_store::journal::Journal;

use super::history::{History, presenting_if};
use super::intent::Intent;
use super::recent::Recent;
use super::twin::{Trace, Twin};
use super::{Moment, Seek, Timeline, TimelineError, steps_of};
use crate::recording::{CheckKind, Recorder, Replay};

/// How long a tick on a real clock may spend on seeking or catching up.
const SLICE: Duration = Duration::from_millis(30);
/// A replay that has fallen further behind than this slows down, and does not rush afterwards.
const MAX_LAG_SECONDS: f64 = 0.1;

type Outcome = Result<(), TimelineError>;

impl Timeline {
    /// Gives the engine its next frame. That is `frame`, unless the timeline looks back or replays.
    ///
    /// A replay plays one frame a tick. If `frame` is `measured` it keeps to the recorded speed
    /// instead, or, if it resumes, goes as fast as it can. A mode key or a change of mode to Paused
    /// holds it, Play lets it go on, and any other edit to a held replay makes the run live.
    pub fn tick(&mut self, engine: &mut Engine, mut frame: Frame) -> Outcome {
        self.notice_outside_ticks(engine);
        self.ran_live = false;
        if self.cursor.at.frame == 0 {
            // A run that starts from a save may start with keys held.
            let held = engine.held_input();
            self.cursor.devices.follow(&held);
            self.real_devices
                .follow(if self.replay.is_some() { &[] } else { &held });
        }
        let devices_before = self.real_devices.clone();
        self.real_devices.follow(&frame.input);
        let deadline = frame.measured.then(|| Instant::now() + SLICE);
        let intent = Intent::of(&frame, engine.has_mode_keys(), self.still);
        if intent > Intent::Pause {
            self.inquiries.dissection.show(None);
        }
        self.inquire(engine, &frame, intent <= Intent::Pause)?;
        // Any other wish finishes it first.
        if !self.go_on_adopting(engine, deadline.filter(|_| intent <= Intent::Pause))? {
            return Ok(());
        }

        if self.still && intent == Intent::Step && self.step_along(engine, &frame, deadline)? {
            return Ok(());
        }
        if self.still {
            let goes_on = intent > Intent::Pause;
            self.travel(engine, deadline.filter(|_| !goes_on))?;
            if !goes_on {
                return Ok(());
            } else if intent == Intent::Play && self.replay.is_some() {
                self.still = false;
                return Ok(());
            }
            self.begin_what_if(intent == Intent::Change)?;
            self.go_live()?;
            if engine.mode() == Mode::Play {
                frame.edits.insert(0, Edit::SetMode(Mode::Paused));
            }
        } else if self.replay.is_some() {
            self.still = intent == Intent::Pause;
            return self.play_back(engine, &frame, deadline);
        }
        frame
            .input
            .splice(..0, self.cursor.devices.changes_to(&devices_before));
        self.ran_live = true;
        let outcome = self.run(engine, &frame);
        self.follow_live_frame(&frame);
        outcome
    }

    /// Takes one step of the recorded future, if any is left. If not, it goes to the present.
    fn step_along(
        &mut self,
        engine: &mut Engine,
        live: &Frame,
        deadline: Option<Instant>,
    ) -> Result<bool, TimelineError> {
        if let Some(last) = self.history.as_ref().map(History::last) {
            let has_more = last.steps > self.step();
            self.aim(if has_more {
                Seek::StepForward
            } else {
                Seek::Present
            })?;
            self.travel(engine, deadline.filter(|_| has_more))?;
            if has_more {
                return Ok(true);
            }
        }
        let (was_still, steps) = (mem::replace(&mut self.still, false), self.cursor.at.steps);
        let mut outcome = Ok(false);
        while self.replay.as_ref().is_some_and(|replay| !replay.is_over())
            && self.cursor.at.steps == steps
            && outcome.is_ok()
        {
            outcome = self.play_back(engine, live, None).map(|()| true);
        }
        self.still = was_still;
        outcome
    }

    /// Ends history and the recording if the engine has run frames that the timeline did not see.
    pub(super) fn notice_outside_ticks(&mut self, engine: &Engine) {
        let frames = engine.clock().frames_played();
        if mem::replace(&mut self.engine_frames, frames) == frames {
            return;
        }
        if let Some(recorder) = self.recorder.take() {
            let path = recorder.path().display();
            tracing::error!(
                "{path}: the recording ends here, because the engine was ticked or restored behind the timeline's back"
            );
        }
        self.cursor.at = Moment {
            frame: frames,
            steps: steps_of(engine.world()),
        };
        (self.history, self.seeking, self.still) = (None, None, false);
        self.recent.iter_mut().for_each(Recent::forget);
        self.inquiries.forget_run();
    }

    fn play_back(
        &mut self,
        engine: &mut Engine,
        live: &Frame,
        deadline: Option<Instant>,
    ) -> Outcome {
        self.replay_lag = (self.replay_lag + live.dt.as_secs_f64()).min(MAX_LAG_SECONDS);
        loop {
            let Some(replay) = self.replay.as_mut().filter(|_| !self.still) else {
                return Ok(());
            };
            let hurries = replay.resumes() && deadline.is_some();
            if deadline.is_some() && !hurries && self.replay_lag <= 0.0 {
                return Ok(());
            }
            let before = engine.clock().elapsed();
            let mut out_of_time = deadline.is_none_or(|deadline| Instant::now() >= deadline);
            if self
                .history
                .as_ref()
                .is_some_and(|history| history.last() != self.cursor.at)
            {
                // After a seek, history holds the frames up to where the file had got.
                let sought = self.seek(engine, Seek::Frame(self.cursor.at.frame + 1));
                self.still = sought.is_err();
                sought?;
            } else if replay.is_over() {
                return Ok(());
            } else {
                let frame = replay.next_frame()?;
                out_of_time |= replay.is_over();
                let outcome = presenting_if(out_of_time || !hurries, engine, |engine| {
                    self.run(engine, &frame)
                });
                self.replay
                    .take_if(|replay| replay.is_over() && replay.resumes());
                outcome?;
            }
            self.replay_lag -= engine.clock().elapsed().as_secs_f64() - before.as_secs_f64();
            // A stall in the recorded run is not played out.
            self.replay_lag = self.replay_lag.max(-MAX_LAG_SECONDS);
            if out_of_time {
                return Ok(());
            }
        }
    }

    /// Runs a frame for the first time.
    pub(super) fn run(&mut self, engine: &mut Engine, frame: &Frame) -> Outcome {
        let written =
            (self.recorder.as_mut()).map_or(Ok(()), |recorder| recorder.write_frame(frame));
        self.recorder.take_if(|_| written.is_err());
        if let Some(recent) = &mut self.recent {
            recent.add_frame(engine, self.cursor.at.frame, frame);
        }
        match self.history {
            Some(_) => self.asset_versions.live(engine, self.cursor.at.frame + 1),
            None => self.asset_versions.forget(engine),
        }
        let (number, mut unkept) = (self.cursor.at.frame + 1, Journal::default());
        let journal = (self.history.as_mut()).map_or(&mut unkept, |history| &mut history.journal);
        // What the copy reads must not be what the game gets.
        let rehearse = |twin: &mut Twin| journal.clone().during(number, || twin.run(engine, frame));
        let rehearsal = self.twin.as_mut().map(rehearse);
        // A save from before the first frame would lack what startup makes.
        let through_bytes = (self.sync_test.as_mut().filter(|_| number > 1)).map(|test| {
            journal
                .clone()
                .during(number, || test.rehearse(engine, frame))
        });

        let verified = self.replay.as_mut().filter(|replay| replay.is_verifying());
        self.observer.for_replay.kind = verified.as_deref().map(Replay::check_kind);
        self.observer.for_recorder.kind = self.recorder.as_ref().and_then(Recorder::check_kind);
        self.observer.for_recent.kind = self.recent.as_ref().map(|_| CheckKind::PLAIN);
        self.observer.trace = rehearsal.as_ref().map(|_| Trace::default());
        let tick = |engine: &mut Engine| self.observer.tick(engine, frame);
        let ticked = journal.during(number, || {
            self.inquiries.follow(engine, frame, self.cursor.at, tick)
        });

        if let Some(recorder) = &mut self.recorder {
            recorder.add_checks(&self.observer.for_recorder.taken);
            recorder.note_loaded_files(engine.world());
        }
        if let Some(recent) = &mut self.recent {
            recent.add_checks(mem::take(&mut self.observer.for_recent.taken));
        }
        let divergence = verified.map_or(Ok(None), |replay| {
            replay.verify(&self.observer.for_replay.taken, engine)
        });
        if let Some(mirror) = &mut self.mirror {
            let has_moved_on = !frame.edits.is_empty() || engine.mode() == Mode::Play;
            let earlier = mirror
                .before_fault
                .filter(|_| !has_moved_on && engine.in_run());
            mirror.before_fault = earlier.or(ticked.is_err().then_some(self.cursor.at));
        }
        let remembered = self.remember(engine, frame);

        if let Some((rehearsal, real)) = rehearsal.zip(self.observer.trace.take()) {
            let rehearsal = rehearsal.inspect_err(|_| self.twin = None)?;
            let is_whole = ticked.is_ok();
            if let Some(found) = rehearsal.compare(&real, engine.world(), self.cursor.at, is_whole)
            {
                self.twin = None;
                return Err(TimelineError::Nondeterministic(Box::new(found)));
            }
        }
        if let Some((rehearsed, mut test)) =
            through_bytes.and_then(|one| Some((one, self.sync_test.take()?)))
        {
            test.compare(engine, &rehearsed?)?;
            self.sync_test = Some(test);
        }
        let mut divergence = divergence?;
        if let (Some(found), Err(fault)) = (&mut divergence, &ticked) {
            found.notes.insert(0, fault.to_string());
        }
        let judged = divergence.zip(self.replay.as_ref());
        if let Some(found) = judged.and_then(|(found, replay)| replay.judge(found)) {
            return Err(TimelineError::Diverged(Box::new(found)));
        }
        written?;
        Ok(ticked.and(remembered).and(engine.take_checksum_fault())?)
    }

    fn remember(&mut self, engine: &mut Engine, frame: &Frame) -> safi_core::Result<()> {
        let before = self.cursor.at;
        self.cursor.at = Moment {
            frame: before.frame + 1,
            steps: steps_of(engine.world()),
        };
        self.cursor.devices.follow(&frame.input);
        self.engine_frames = engine.clock().frames_played();
        // Fewer steps mean that one frame has stopped a run and begun the next.
        let is_same_run = engine.in_run() && self.cursor.at.steps >= before.steps;
        if let Some(history) = self.history.as_mut().filter(|_| is_same_run) {
            let recorded = self.observer.for_recorder.taken.last();
            let marks = (self.auditor).marks(engine.world(), self.cursor.at.frame, recorded);
            let extended = history.extend(engine, frame, &self.cursor, marks);
            self.mirror_frame(engine, frame);
            return extended;
        }
        let has_ended = self.history.is_some() || self.cursor.at.steps < before.steps;
        (self.history, self.branches) = (None, 0);
        self.inquiries.forget_run();
        self.asset_versions.forget(engine);
        self.lacks_history &= is_same_run;
        if let Some(budget) = self
            .budget
            .filter(|_| engine.in_run() && !self.lacks_history)
        {
            let history = History::new(engine, &self.cursor, budget);
            self.lacks_history = history.is_err();
            self.history = Some(history?);
            self.asset_versions.live(engine, self.cursor.at.frame);
        }
        if let Some(mirror) = self
            .mirror
            .as_mut()
            .filter(|_| has_ended || self.history.is_some())
        {
            mirror.start_afresh();
        }
        self.mirror_frame(engine, frame);
        Ok(())
    }
}
