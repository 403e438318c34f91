//! The body of the loop: one frame of a running game, on any platform.

#[cfg_attr(not(feature = "online"), path = "game/offline.rs")]
mod online;
mod reports;
mod start;

use std::collections::HashMap;

use safi_core::glam::UVec2;
use safi_core::{
    Edit, Engine, Frame, HostState, InputEvent, LoopPoint, Mode, ModeKey, Schedule, Span, WorldExt,
};
use safi_host::time::Instant;
use safi_save::SaveService;
use safi_scene::{RecordingError, Timeline, TimelineError};

pub(crate) use self::start::TimelineSettings;
use crate::key_script::KeyScript;
use crate::platform::Frontend;
use crate::signals::Signals;
use crate::time_source::TimeSource;
use crate::{Error, Result, RunOptions};

pub(crate) const HEADLESS_FPS: f64 = 60.0;
pub(crate) const HEADLESS_SIZE: UVec2 = UVec2::new(1280, 720);

pub(crate) struct Game {
    pub(crate) engine: Engine,
    pub(crate) timeline: Timeline,
    pub(crate) options: RunOptions,
    /// The input and edits gathered so far for the next frame.
    pub(crate) next: Frame,
    pub(crate) host: HostState,
    /// A hook has asked for the cursor to stay free.
    pub(crate) wants_cursor: bool,
    /// The user has closed the window.
    pub(crate) closed: bool,
    pub(crate) signals: Option<Signals>,
    pub(crate) save: Option<crate::outputs::Save>,
    pub(crate) frames_run: u64,
    pub(crate) has_played: bool,
    /// The starting scene did not fit this build, which has taken over a live game.
    pub(crate) lacks_scene: bool,
    /// The editor runs a recording that was made without it, in which the mode keys were the game's.
    lacks_mode_keys: bool,
    reports: Option<reports::Reports>,
    pub(crate) matches: online::Matches,
    /// What waits for the first frame.
    opening: Option<start::Opening>,
    /// The replay is a bug report, which the editor is to show at its last moment.
    pauses_after_replay: bool,
    /// Whether the replay compares anything.
    verifies: bool,
    keys: KeyScript,
    time: TimeSource,
    /// Why the recording ended early, which is also the run's result.
    lost_recording: Option<RecordingError>,
    /// The last frame in which each error of a hook came, so that the editor logs a run of them once.
    hook_errors: HashMap<String, u64>,
    pub(crate) watches: crate::watch_report::WatchReport,
    /// When the last part of the frame ended, while profiling.
    lap_start: Option<Instant>,
}

impl Game {
    /// Gathers a frame, ticks, and shows the result. It never waits for the next frame: that is the
    /// platform's business.
    pub(crate) fn frame(&mut self, frontend: &mut dyn Frontend, dt: Option<Span>) -> Result<()> {
        let is_first = self.frames_run == 0;
        if is_first {
            // The editor looks at the world before the first tick, to place its camera.
            self.engine.world_mut().sync_foreign();
            self.engine.world_mut().propagate_transforms();
        }
        self.lap("waiting");
        self.take_match_requests()?;
        self.gather(frontend);
        self.lap("input, editor");
        if is_first {
            self.time.forget_loading();
        }
        match dt {
            Some(dt) => (self.next.dt, self.next.measured) = (dt, false),
            None => self.time.measure(&mut self.next),
        }
        self.fill()?;
        self.lap("frame sources");
        let wants_report = self.is_report_key_pressed();
        let ran = self.tick(frontend).and_then(|()| self.show(frontend));
        ran.inspect_err(|_| self.report_failure())?;
        if SaveService::take_report_request(&mut self.engine) || wants_report {
            self.report();
        }
        if is_first {
            self.time.forget_loading();
        }
        Ok(())
    }

    /// Tells the profiler that the part of the frame with this name has just ended.
    pub(crate) fn lap(&mut self, name: &'static str) {
        let now = (self.host.has_window && self.engine.is_profiling()).then(Instant::now);
        if let Some(started) = std::mem::replace(&mut self.lap_start, now) {
            self.engine.note_host_time(name, started);
        }
    }

    /// Leaves the time for which the program was held up out of the next frame.
    #[cfg(feature = "window")]
    pub(crate) fn forget_stall(&mut self) {
        self.time.forget_loading();
    }

    /// Adds to the next frame what the user did in the window and the editor.
    fn gather(&mut self, frontend: &mut dyn Frontend) {
        let (was_live, waiting) = (self.timeline.is_live(), self.next.edits.len());
        frontend.gather(self);
        if was_live && !self.timeline.is_live() {
            // The user has just gone into the past, where these edits would start a branch.
            self.next.edits.drain(..waiting);
        }
    }

    /// Adds to the next frame what comes from the plugins and from `--key`.
    fn fill(&mut self) -> Result<()> {
        if self.timeline.is_live() {
            self.run_hooks(LoopPoint::FillFrame)?;
        }
        let now = 1 + match self.matches.is_running() {
            true => self.frames_run,
            false => self.engine.clock().frames_played(),
        };
        while let Some(event) = self.keys.next(now) {
            if self.timeline.replay_progress().is_none() {
                self.next.input.push(event);
            }
        }
        // A match's input is all its players', so the engine finds no mode keys in it.
        if self.lacks_mode_keys || self.host.has_editor && self.matches.is_running() {
            self.turn_mode_keys_into_edits();
        }
        self.run_hooks(LoopPoint::BeforeTick)
    }

    fn turn_mode_keys_into_edits(&mut self) {
        let Frame { input, edits, .. } = &mut self.next;
        let mode = match self.timeline.is_looking_back() {
            true => Mode::Paused,
            false => self.engine.mode(),
        };
        let is_replaying = !self.timeline.is_live() && !self.timeline.is_looking_back();
        input.retain(|event| {
            let key = match *event {
                InputEvent::Down(button) => ModeKey::of(button),
                _ => None,
            };
            edits.extend(key.and_then(|key| match is_replaying {
                true => Some(Edit::SetMode(Mode::Paused)),
                false => key.edit(mode),
            }));
            key.is_none()
        });
    }

    /// Hands the gathered frame to the timeline.
    fn tick(&mut self, frontend: &mut dyn Frontend) -> Result<()> {
        let blank = Frame::new(self.next.dt);
        let mut frame = std::mem::replace(&mut self.next, blank);
        let before = self.engine.clock().frames_played();
        let replaying = self.timeline.replay_progress().is_some();
        // `--frames` needs the replay to go one frame a tick.
        frame.measured &= !replaying || self.options.frames.is_none();
        let ticked = match self.tick_match(&mut frame)? {
            Some(ran) => ran.map_err(TimelineError::Engine),
            None => self.timeline.tick(&mut self.engine, frame),
        };
        self.lap(Schedule::TICK);

        let now = self.engine.clock().frames_played();
        self.frames_run += u64::from(!replaying || now > before);
        self.closed |= !self.watches.print(now)?;
        self.has_played |= self.engine.in_run();
        self.host.is_still = self.timeline.is_looking_back() && now == before;
        if replaying && self.timeline.is_live() && self.pauses_after_replay {
            self.next.edits.push(Edit::SetMode(Mode::Paused));
        }
        if replaying && ticked.is_ok() {
            self.log_end_of_replay(now);
        }
        for refusal in self.engine.take_refused_edits() {
            tracing::warn!("{refusal}");
        }
        let has_more = self.timeline.replay_progress().is_some() && !self.timeline.replay_is_over();
        match ticked {
            // The recorded run went on after it.
            Err(TimelineError::Engine(safi_core::Error::Fault(fault)))
                if has_more && !self.host.has_window =>
            {
                tracing::warn!("{fault}");
            }
            Err(TimelineError::Engine(safi_core::Error::Fault(fault)))
                if frontend.show_fault(&fault) =>
            {
                // A system's fault has paused the game already. A component's comes between frames.
                let plays = self.timeline.is_live() && self.engine.mode() == Mode::Play;
                self.next
                    .edits
                    .extend(plays.then_some(Edit::SetMode(Mode::Paused)));
            }
            Err(error @ TimelineError::Inexact(_)) if self.host.has_editor => {
                tracing::error!("{error}")
            }
            // A full disk must not close a window that holds work.
            Err(TimelineError::Recording(error)) if self.host.has_window && !replaying => {
                tracing::error!("{error}");
                self.lost_recording = Some(error);
            }
            other => other?,
        }
        Ok(())
    }

    fn log_end_of_replay(&self, frames: u64) {
        let Some(path) = self.options.replay.as_ref().map(|path| path.display()) else {
            return;
        };
        if self.timeline.replay_is_over() && (self.timeline.replay_has_differed() || !self.verifies)
        {
            tracing::info!("{path}: played the input of all {frames} frames");
        } else if self.timeline.replay_is_over() {
            tracing::info!("{path}: all {frames} frames match");
        } else if self.timeline.is_live() {
            tracing::info!("{path}: the run is live from here on");
        }
    }

    /// Takes what the tick left to the plugins and the window.
    fn show(&mut self, frontend: &mut dyn Frontend) -> Result<()> {
        if self.host.has_window && self.host.is_still {
            // No frame has run to do this, and the editor's camera still moves.
            safi_assets::redraw(self.engine.world_mut());
        }
        self.run_hooks(LoopPoint::AfterTick)?;
        self.engine.end_picture();
        self.lap("HUD, sound");
        let shown = frontend.show(self);
        let wants_thumbnail = SaveService::wants_thumbnail(&self.engine);
        let thumbnail = wants_thumbnail.then(|| frontend.thumbnail(self)).flatten();
        SaveService::start_jobs(&mut self.engine, thumbnail.as_ref());
        shown
    }

    fn run_hooks(&mut self, point: LoopPoint) -> Result<()> {
        self.host.is_live = self.timeline.is_live();
        self.host.is_online = self.matches.is_running();
        self.host.ran_live = self.timeline.ran_live() || self.host.is_online;
        self.host.is_replay = self.timeline.replay_progress().is_some();
        self.host.is_seeking = self.timeline.seeking().is_some();
        let output = (self.engine).run_loop_hooks(point, &mut self.next, &self.host);
        self.wants_cursor = output.wants_cursor;
        for error in output.errors {
            if !self.host.has_editor || point == LoopPoint::Start {
                return Err(Error::from_hook(error));
            }
            self.pause_for(error.to_string());
        }
        Ok(())
    }

    /// Logs a hook's error if it is new, or if it is why the game pauses.
    fn pause_for(&mut self, error: String) {
        let pause = Edit::SetMode(Mode::Paused);
        let plays = self.host.is_live && self.engine.mode() == Mode::Play;
        let pauses = plays && !self.next.edits.contains(&pause);
        self.next.edits.extend(pauses.then_some(pause));
        let now = self.frames_run;
        self.hook_errors.retain(|_, last| *last + 1 >= now);
        if pauses || !self.hook_errors.contains_key(&error) {
            tracing::error!("{error}");
        }
        self.hook_errors.insert(error, now);
    }

    /// Whether the game, the user, a signal, `--frames` or a replay's end has ended the run.
    pub(crate) fn is_over(&self) -> bool {
        self.has_quit()
            || self.timeline.replay_is_over()
            || (self.options.frames).is_some_and(|frames| self.frames_run >= frames)
            || self.signals.as_ref().is_some_and(Signals::received)
            || self.closed
    }

    /// Whether the command line still has something to do, so that frames must keep coming.
    #[cfg(feature = "window")]
    pub(crate) fn is_scripted(&self) -> bool {
        self.options.frames.is_some() || !self.keys.is_over()
    }

    pub(crate) fn finish_recording(&mut self) -> Result<()> {
        self.finish_match()?;
        self.timeline.finish_recording()?;
        (self.lost_recording.take()).map_or(Ok(()), |error| Err(error.into()))
    }
}
