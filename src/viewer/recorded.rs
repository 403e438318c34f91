//! What a recording keeps of the viewer, so that `safi view --replay` needs no other argument.

use std::path::{Path, PathBuf};

use safi_core::AssetPath;
use safi_scene::Replay;

use super::Viewer;
use crate::{App, Error, Result, RunOptions};

const FILE: &str = "view.file";
const BARE: &str = "view.bare";
/// The working directory, from which the viewer's paths count: in full, and from the recording.
const FOLDER: &str = "view.folder";
const RELATIVE_FOLDER: &str = "view.relative_folder";

impl Viewer {
    /// The app for these options, which with `--replay` is the one that was recorded.
    pub(super) fn app_for(mut self, options: &RunOptions) -> Result<App> {
        let replay = options.replay.as_ref().map(Replay::open).transpose()?;
        let mut root = PathBuf::from(".");
        if let (Some(replay), Some(path)) = (&replay, &options.replay) {
            let recorded = Self::recorded_in(replay, path)?;
            if self.file.is_some() && self.file != recorded.file {
                tracing::warn!(
                    "{}: a replay opens what was recorded, and no other file",
                    path.display()
                );
            }
            root = recorded.folder_for(replay, path).unwrap_or(root);
            self = recorded;
        }

        let file = self.file.as_deref().unwrap_or(Path::new(""));
        let mut settings = vec![
            (FILE, file.to_string_lossy().into_owned()),
            (BARE, self.bare.to_string()),
        ];
        if let Some(path) = options.record.as_ref().filter(|_| !safi_host::IS_WEB) {
            let folder = std::path::absolute(&root)?;
            let relative = AssetPath::between(folder_of(&std::path::absolute(path)?), &folder);
            settings.push((RELATIVE_FOLDER, relative.to_string()));
            settings.push((FOLDER, folder.to_string_lossy().into_owned()));
        }
        let mut app = self.app_in(root).map_err(|cause| match &options.replay {
            Some(path) => Error::Other(
                format!(
                    "{}: the recording needs an asset that does not load: {cause}",
                    path.display()
                )
                .into(),
            ),
            None => cause,
        })?;
        let timeline = &mut app.settings.timeline;
        timeline.start.settings.extend(
            settings
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value)),
        );
        timeline.replay = replay;
        Ok(app)
    }

    fn recorded_in(replay: &Replay, path: &Path) -> Result<Self> {
        let settings = &replay.start().settings;
        let Some(file) = settings.get(FILE) else {
            let (path, program) = (path.display(), replay.program().escape_debug());
            let cause = format!(
                "{path}: this was not recorded by `safi view`; only `{program}` has the systems to replay it"
            );
            return Err(Error::Other(cause.into()));
        };
        Ok(Self {
            file: (!file.is_empty()).then(|| file.into()),
            bare: settings.get(BARE).is_some_and(|bare| bare == "true"),
        })
    }

    /// The folder that has the most of the recorded files. A recording may have moved with them, or
    /// without, or be played where they are.
    fn folder_for(&self, replay: &Replay, path: &Path) -> Option<PathBuf> {
        let setting = |name| replay.start().settings.get(name);
        let moved = setting(RELATIVE_FOLDER).map(|relative| folder_of(path).join(relative));
        let places = [moved, setting(FOLDER).map(PathBuf::from), Some(".".into())];
        let missing = |folder: &PathBuf| {
            let files = replay.assets().chain(self.file.as_deref());
            files.filter(|file| !folder.join(file).is_file()).count()
        };
        places
            .into_iter()
            .flatten()
            .filter(|folder| folder.is_dir())
            .min_by_key(missing)
    }
}

fn folder_of(file: &Path) -> &Path {
    (file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty()))
    .unwrap_or(Path::new("."))
}
