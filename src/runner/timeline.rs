//! The runner's side of history, recordings and replays.

use std::path::Path;

use safi_scene::{Replay, Seek, Timeline};

use super::Runner;
use crate::{App, Error, Result, RunOptions};

impl App {
    /// Keeps the history of each run in about this many bytes, so that it can be rewound, or with
    /// `None` keeps none. The default is 256 MiB in the editor's window, and none anywhere else.
    pub fn history(mut self, budget: Option<usize>) -> Self {
        self.settings.timeline.history = Some(budget);
        self
    }

    /// Lets these components differ in any replay, as `--ignore` does.
    pub fn ignore_in_replays(mut self, components: impl IntoIterator<Item: Into<String>>) -> Self {
        self.settings
            .timeline
            .ignored
            .extend(components.into_iter().map(Into::into));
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
        self.settings.data_folder.get_or_insert_default();
        let mut runner = self.into_runner(RunOptions {
            headless: true,
            replay: Some(path.to_owned()),
            fps: Some(crate::game::HEADLESS_FPS),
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
        self.game.timeline.seek(&mut self.game.engine, seek)?;
        self.game.next.edits.clear();
        Ok(self)
    }

    /// Makes the moment that a seek has reached the present, in place of what followed it. That is
    /// kept among the timeline's [`futures`](Timeline::futures).
    pub fn branch(&mut self) -> Result<&mut Self> {
        self.game.timeline.branch()?;
        Ok(self)
    }

    /// The timeline: how far history reaches, and where a replay has got to.
    pub fn timeline(&self) -> &Timeline {
        &self.game.timeline
    }
}
