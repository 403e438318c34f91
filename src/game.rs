//! The body of the loop: one frame of a running game, on any platform.

mod start;

use safi_core::glam::UVec2;
use safi_core::{Edit, Engine, Frame, HostState, LoopPoint, Mode, Span, WorldExt};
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
    /// The user has closed the window.
    pub(crate) closed: bool,
    pub(crate) signals: Option<Signals>,
    pub(crate) frames_run: u64,
    pub(crate) has_played: bool,
    keys: KeyScript,
    time: TimeSource,
    /// Why the recording ended early, which is also the run's result.
    lost_recording: Option<RecordingError>,
    /// The editor logs a hook's error once, however many frames repeat it.
    last_hook_error: String,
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
        self.gather(frontend)?;
        if is_first {
            self.time.forget_loading();
        }
        match dt {
            Some(dt) => (self.next.dt, self.next.measured) = (dt, false),
            None => self.time.measure(&mut self.next),
        }
        self.tick(frontend)?;
        self.show(frontend)?;
        if is_first {
            self.time.forget_loading();
        }
        Ok(())
    }

    /// Fills the next frame from the window, the editor, the plugins and `--key`.
    fn gather(&mut self, frontend: &mut dyn Frontend) -> Result<()> {
        let (was_live, waiting) = (self.timeline.is_live(), self.next.edits.len());
        frontend.gather(self);
        if self.timeline.is_live() {
            self.run_hooks(LoopPoint::FillFrame)?;
        } else if was_live {
            // The user has just gone into the past, where these edits would start a branch.
            self.next.edits.drain(..waiting);
        }
        let now = self.engine.clock().frame_count() + 1;
        while let Some(event) = self.keys.next(now) {
            if self.timeline.replay_progress().is_none() {
                self.next.input.push(event);
            }
        }
        self.run_hooks(LoopPoint::BeforeTick)
    }

    /// Hands the gathered frame to the timeline.
    fn tick(&mut self, frontend: &mut dyn Frontend) -> Result<()> {
        let blank = Frame::new(self.next.dt);
        let mut frame = std::mem::replace(&mut self.next, blank);
        let before = self.engine.clock().frame_count();
        let replaying = self.timeline.replay_progress().is_some();
        // `--frames` needs the replay to go one frame a tick.
        frame.measured &= !replaying || self.options.frames.is_none();
        let ticked = self.timeline.tick(&mut self.engine, frame);

        let now = self.engine.clock().frame_count();
        self.frames_run += u64::from(!replaying || now > before);
        self.has_played |= self.engine.in_run();
        self.host.is_seeking = self.timeline.seeking().is_some();
        self.host.is_still = self.timeline.is_looking_back() && now == before;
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
                if frontend.show_fault(&fault) => {}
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
        if self.timeline.replay_is_over() && self.timeline.replay_has_differed() {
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
        self.host.wants_cursor = false;
        self.run_hooks(LoopPoint::AfterTick)?;
        if !self.timeline.is_live() {
            // In a replay or the past the next frame is already known, so drop the hooks' edits.
            self.next.edits.clear();
        }
        frontend.show(self)
    }

    fn run_hooks(&mut self, point: LoopPoint) -> Result<()> {
        let Err(error) = (self.engine).run_loop_hooks(point, &mut self.next, &mut self.host) else {
            return Ok(());
        };
        if !self.host.has_editor {
            return Err(Error::from_boxed(error));
        }
        if self.timeline.is_live() && self.engine.mode() == Mode::Play {
            self.next.edits.push(Edit::SetMode(Mode::Paused));
        }
        if self.last_hook_error != error.to_string() {
            tracing::error!("{error}");
            self.last_hook_error = error.to_string();
        }
        Ok(())
    }

    /// Whether the game, the user, a signal, `--frames` or a replay's end has ended the run.
    pub(crate) fn is_over(&self) -> bool {
        (self.engine.quit_requested() && !self.timeline.is_looking_back())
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
        self.timeline.finish_recording()?;
        (self.lost_recording.take()).map_or(Ok(()), |error| Err(error.into()))
    }
}
