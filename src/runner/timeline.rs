//! The runner's side of history, recordings and replays.

use std::path::Path;

use safi_scene::{Replay, Seek, Timeline, TimelineError};

use safi_timeline::inquiry::{Change, Condition, Direction, SearchState, Subject};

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

    /// Every change of a field in the run so far, each with the system that wrote it. The path is
    /// that of [`Subject::field`]. It needs [`App::history`], and leaves the run as it is.
    ///
    /// ```
    /// use safi::prelude::*;
    ///
    /// fn rise(mut all: Query<&mut Transform>) {
    ///     all.iter_mut().for_each(|mut place| place.position.y += 1.0);
    /// }
    ///
    /// let mut game = App::new().history(Some(64 << 20)).add_system(Phase::FixedUpdate, rise).headless()?;
    /// game.world_mut().spawn((Name::new("Lift"), Transform::IDENTITY));
    /// game.step(10)?;
    /// let last = game.changes("Lift/Transform.position.y")?.pop().unwrap();
    /// assert_eq!((last.step, &*last.system, last.after.unwrap().json()), (10, "rise", "10.0"));
    /// # Ok::<(), safi::Error>(())
    /// ```
    pub fn changes(&mut self, path: &str) -> Result<Vec<Change>> {
        let (subject, timeline) = (
            Subject::field(self.game.engine.world(), path)?,
            &mut self.game.timeline,
        );
        timeline.frame_range().ok_or(TimelineError::NoHistory)?;
        let is_new = timeline.watched(&subject).is_none();
        timeline.watch(subject.clone());
        timeline.finish_inquiries(&mut self.game.engine)?;
        let changes = timeline
            .watched(&subject)
            .map(|watch| watch.changes().to_vec());
        is_new.then(|| timeline.unwatch(&subject));
        Ok(changes.unwrap_or_default())
    }

    /// [Seeks](Self::seek) the nearest change in the run so far that meets a condition, if there is one.
    pub fn find(
        &mut self,
        subject: Subject,
        condition: Condition,
        direction: Direction,
    ) -> Result<Option<Change>> {
        let timeline = &mut self.game.timeline;
        timeline.frame_range().ok_or(TimelineError::NoHistory)?;
        timeline.find(subject, condition, direction);
        timeline.finish_inquiries(&mut self.game.engine)?;
        let Some(SearchState::Found(change)) = timeline.search().map(|search| search.state())
        else {
            timeline.cancel_search();
            return Ok(None);
        };
        self.game.next.edits.clear();
        Ok(Some(change))
    }

    /// Gives `ask` the timeline, and then does all the work that its [inquiries](crate::inquiry) have
    /// left, so that their answers can be read.
    pub fn inquire<R>(&mut self, ask: impl FnOnce(&mut Timeline) -> R) -> Result<R> {
        let result = ask(&mut self.game.timeline);
        self.game.timeline.finish_inquiries(&mut self.game.engine)?;
        Ok(result)
    }

    /// The timeline: how far history reaches, and where a replay has got to.
    pub fn timeline(&self) -> &Timeline {
        &self.game.timeline
    }
}
