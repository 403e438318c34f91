//! The runner's side of history, recordings and replays.

use std::path::Path;

use safi_core::Frame;
use safi_scene::{Replay, Seek, Timeline, TimelineError};

use super::Runner;
use crate::{App, Error, Result, RunOptions};

impl App {
    /// Keeps the history of each run in about this many bytes, so that it can be rewound, or with
    /// `None` keeps none. The default is 256 MiB in the editor's window, and none anywhere else.
    pub fn history(mut self, budget: Option<usize>) -> Self {
        self.settings.timeline.history = Some(budget);
        self
    }

    /// Plays a recording with no window, GPU or sound, and fails unless all of it is whole and
    /// matches. Gives the runner at the last frame.
    ///
    /// A recording with another [`SIMULATION_VERSION`](crate::scene::SIMULATION_VERSION) may differ
    /// with only a warning. [`Timeline::replay_has_differed`] tells whether it did.
    ///
    /// ```no_run
    /// # mod my_game { pub fn app() -> safi::App { safi::App::new() } }
    /// fn the_bridge_still_holds() -> safi::Result<()> {
    ///     my_game::app().replay("tests/bridge.rec").map(drop)
    /// }
    /// ```
    pub fn replay(mut self, path: impl AsRef<Path>) -> Result<Runner> {
        let path = path.as_ref();
        let replay = Replay::open(path)?;
        if let Some(damage) = replay.damage() {
            return Err(Error::Other(format!("{}: {damage}", path.display()).into()));
        }
        self.settings.timeline.replay = Some(replay);
        let mut runner = self.into_runner(RunOptions {
            headless: true,
            replay: Some(path.to_owned()),
            fps: Some(super::HEADLESS_FPS),
            ..RunOptions::default()
        })?;
        runner.step(u64::MAX)?;
        Ok(runner)
    }
}

impl Runner {
    /// Goes to another moment of the run, which needs [`App::history`]. Time then stands still until
    /// an edit, a mode key or [`branch`](Self::branch). Edits still waiting for the next frame are dropped.
    ///
    /// ```
    /// use safi::prelude::*;
    ///
    /// let mut game = App::new().history(Some(64 << 20)).headless()?;
    /// game.step(600)?;
    /// game.seek(Seek::Step(480))?.branch()?.step(10)?;
    /// assert_eq!(game.engine().clock().steps(), 490);
    /// # Ok::<(), safi::Error>(())
    /// ```
    pub fn seek(&mut self, seek: Seek) -> Result<&mut Self> {
        self.timeline.seek(&mut self.engine, seek)?;
        self.next.edits.clear();
        Ok(self)
    }

    /// Makes the moment that a seek has reached the present, in place of what followed it.
    pub fn branch(&mut self) -> Result<&mut Self> {
        self.timeline.branch()?;
        Ok(self)
    }

    /// The timeline: how far history reaches, and where a replay has got to.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Hands the gathered frame to the timeline.
    pub(super) fn advance(&mut self) -> Result<()> {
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
        if self.screen.is_some() && self.timeline.is_looking_back() && now == before {
            // No frame is running to do these.
            safi_assets::redraw(self.engine.world_mut());
        }
        if let Some(path) = self
            .options
            .replay
            .as_ref()
            .filter(|_| replaying && ticked.is_ok())
        {
            if self.timeline.replay_is_over() && self.timeline.replay_has_differed() {
                tracing::info!("{}: played the input of all {now} frames", path.display());
            } else if self.timeline.replay_is_over() {
                tracing::info!("{}: all {now} frames match", path.display());
            } else if self.timeline.is_live() {
                tracing::info!("{}: the run is live from here on", path.display());
            }
        }
        match ticked {
            // The recorded run went on after it.
            Err(TimelineError::Engine(safi_core::Error::Fault(fault)))
                if self.screen.is_none()
                    && self.timeline.replay_progress().is_some()
                    && !self.timeline.replay_is_over() =>
            {
                tracing::warn!("{fault}");
                self.report(Ok(()))
            }
            Err(TimelineError::Engine(error)) => self.report(Err(error)),
            // A full disk must not close a window that holds work.
            Err(TimelineError::Recording(error)) if self.screen.is_some() && !replaying => {
                tracing::error!("{error}");
                self.lost_recording = Some(error);
                self.report(Ok(()))
            }
            other => self.report(Ok(())).and(Ok(other?)),
        }
    }

    pub(super) fn finish_recording(&mut self) -> Result<()> {
        self.timeline.finish_recording()?;
        self.lost_recording
            .take()
            .map_or(Ok(()), |error| Err(error.into()))
    }
}
