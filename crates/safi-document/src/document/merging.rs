//! Taking in what has been written to the open scene's file.

use safi_core::Engine;
use safi_level::{Scene, SceneError, Source, check_scene, folder_of, open_scene_in, scene_text};

use super::disk::DiskChange;
use super::files::{FileState, aside, differs, text_with};
use super::{Document, random};
use crate::Result;
use crate::edit::Message;

impl Document {
    /// Takes in what another program has [changed](Self::changed_on_disk), by entity and field as
    /// [`merge_scenes`](crate::merge_scenes) does, and keeps the unsaved work. That is one step of undo,
    /// and stops any run. Gives the conflicts, in which this side wins.
    pub fn merge(&mut self, engine: &mut Engine) -> Result<Vec<String>, SceneError> {
        self.follow(engine);
        let path = self.path().ok_or(SceneError::NoPath)?.to_owned();
        let unknown = || {
            SceneError::Refused(
                "it is not known what the file held before, so there is nothing to merge with"
                    .into(),
            )
        };
        let base = Scene::parse(
            self.file()
                .and_then(|file| file.base.as_deref())
                .ok_or_else(unknown)?,
            &path,
        )?;
        let (ours, theirs) = (
            Scene::parse(text_with(engine, &path, &[])?, &path)?,
            Scene::read(&path)?,
        );
        // Ours has every default filled in, which would look like a change to a file that leaves them out.
        let mut as_saved = |scene: &Scene| {
            aside(engine, &[], |world| {
                open_scene_in(scene, world, &folder_of(world, &path))?;
                Scene::parse(scene_text(world, &path)?, &path)
            })
        };
        let merged = crate::merge_scenes(&as_saved(&base)?, &ours, &as_saved(&theirs)?)?;
        self.take_in(engine, &theirs, Some(&Scene::parse(merged.text, &path)?))?;
        Ok(merged.conflicts)
    }

    /// A tab that comes to the front with no unsaved work follows its file.
    pub(super) fn freshen(&mut self, engine: &Engine) {
        if let Some(source) = self
            .source()
            .filter(|source| !self.is_dirty() && differs(source))
            && let Err(error) =
                Scene::read(&source.path).and_then(|file| self.take_in(engine, &file, None))
        {
            tracing::warn!("{error}");
        }
    }

    /// Makes the scene what its `file` now holds, or else `merged`, as a step of undo.
    fn take_in(&mut self, engine: &Engine, file: &Scene, merged: Option<&Scene>) -> Result<()> {
        let (scene, folder, step) = (
            merged.unwrap_or(file),
            folder_of(engine.world(), file.path()),
            random(),
        );
        check_scene(scene, engine.world(), &folder)?;
        let after = FileState::new(
            Some(Source::of(file).clone()),
            merged.is_none().then_some(step),
        );
        let states = Box::new([self.file().cloned().unwrap_or_default(), after]);
        self.do_on_disk(
            engine.world(),
            step,
            DiskChange::Known(self.history.origin, states),
        )?;
        self.queued.push(step);
        let (path, text) = (file.path().display().to_string(), scene.text().to_owned());
        self.send_outside_run(Message::Merge {
            step,
            path,
            folder,
            text,
        });
        Ok(())
    }
}
