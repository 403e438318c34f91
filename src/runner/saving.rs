//! The app's and the runner's side of save games, settings and bug reports.

use std::path::{Path, PathBuf};

use safi_core::ecs::{BoxError, Component};
use safi_core::save::OldSave;
use safi_core::{Button, Edit};
use safi_save::{SaveService, read_save};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Runner;
use crate::save::{keep, keep_built_in_settings};
use crate::{App, Result};

impl App {
    /// Names the game's data folder, and marks its saves so that another game's are refused. The
    /// default is the [title](Self::title), or else the program's name. Never change it after a release.
    pub fn game_id(mut self, id: &str) -> Self {
        self.engine.set_game_id(id);
        self
    }

    /// Keeps saves, settings and reports in this folder, in place of the platform's.
    pub fn data_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.data_folder = Some(safi_save::DataFolder::at(folder));
        self
    }

    /// Lets events and `Local`s of this type be saved. One that derives `Component` needs no call.
    pub fn saveable<T: Serialize + Deserialize<'static> + 'static>(self) -> Self {
        safi_core::save::saveable::<T>();
        self
    }

    /// Has `migrate` run on every save from before `version`. See
    /// [`Engine::add_migration`](safi_core::Engine::add_migration).
    pub fn migration(
        mut self,
        version: u32,
        migrate: impl Fn(&mut OldSave) -> Result<(), BoxError> + 'static,
    ) -> Self {
        self.engine.add_migration(version, migrate);
        self
    }

    /// Keeps the player's bindings, volumes and choice of full screen from one run to the next.
    pub fn keep_settings(mut self) -> Self {
        keep_built_in_settings(&mut self.engine);
        self
    }

    /// Adds a singleton that is kept for the player from one run to the next, with this default.
    pub fn setting<T>(mut self, default: T) -> Self
    where
        T: Component + Clone + PartialEq + Serialize + DeserializeOwned,
    {
        self.engine.world_mut().set_singleton(default.clone());
        keep(&mut self.engine, default, |from, to| to.clone_from(from));
        self
    }

    /// Keeps the last minute of play, and writes it as a recording in the data folder when `key` is
    /// pressed, when the game [asks](safi_core::save::Saves::report_bug), and when a fault or a
    /// panic ends the run.
    pub fn bug_reports(mut self, key: impl Into<Button>) -> Self {
        self.settings.timeline.report_key = Some(key.into());
        self
    }
}

impl Runner {
    /// Saves the game in this file now.
    pub fn save_game(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let thumbnail = self.platform.thumbnail(&mut self.game);
        Ok(SaveService::save_now(
            &self.game.engine,
            path.as_ref(),
            thumbnail,
        )?)
    }

    /// Loads this file in the next frame, as a player would. If it does not fit this build, that
    /// frame logs why and sends a [`SaveEvent`](safi_core::save::SaveEvent).
    pub fn load_game(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        let path = path.as_ref();
        let save = read_save(path, &path.display().to_string())?;
        Ok(self.edit(Edit::Load(save)))
    }

    /// Writes a [bug report](App::bug_reports) now, and gives its path.
    pub fn write_bug_report(&mut self) -> Result<PathBuf> {
        self.game.write_report()
    }
}
