//! Opening and saving a document, and noticing when its file changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use safi_core::ecs::World;
use safi_core::{Edit, Engine};
use safi_host::time::Instant;
use safi_level::{
    Scene, SceneError, Source, authored_text, check_scene, folder_of, read_file, warn_of_comments,
    write_atomically,
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Document, random};
use crate::Result;
use crate::edit::{Message, Op, UndoHistory, apply_leniently};

const WATCH_EVERY: Duration = Duration::from_secs(1);

/// How to [`save`](Document::save). The default is a plain Save.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SaveOptions {
    /// Another file, which becomes the document's.
    pub path: Option<PathBuf>,
    /// Whether to write the run's changes too. Otherwise they stay unsaved work.
    pub with_run_changes: bool,
    /// Whether to write over a file that another program has changed.
    pub overwrite: bool,
}

impl SaveOptions {
    /// Save As.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self {
            path: Some(path.into()),
            ..Self::default()
        }
    }

    /// Says whether to write the run's changes too.
    #[must_use]
    pub fn with_run_changes(self, with_run_changes: bool) -> Self {
        Self {
            with_run_changes,
            ..self
        }
    }

    /// Writes even over a file that another program has changed.
    #[must_use]
    pub fn overwriting(self) -> Self {
        Self {
            overwrite: true,
            ..self
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    Instead,
    /// The same, as unsaved work.
    Recovered,
    /// In a tab of its own.
    Beside,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct FileState {
    /// The file as it was last read or written.
    pub(super) source: Option<Source>,
    /// The state that the file holds, if it holds any that the history knows.
    pub(super) saved: Option<u64>,
    /// For a scene that code opened: the hash of the file that the world is taken to have come from.
    opened: Option<u64>,
    /// What the file held then, to merge with.
    pub(super) base: Option<Arc<[u8]>>,
    pub(super) changed: bool,
    #[serde(skip)]
    last_look: Option<Instant>,
    /// Its length and time then, to save reading it each second.
    #[serde(skip)]
    pub(super) stamp: Option<(u64, SystemTime)>,
}

impl FileState {
    /// For a scene that the document did not open itself.
    pub(super) fn found(history: &UndoHistory) -> Self {
        Self {
            opened: history.source.as_ref().map(|source| source.hash),
            ..Self::new(history.source.as_deref().cloned(), Some(history.origin))
        }
    }

    /// A save or a bug report from outside a run replaces the scene, perhaps by an older version of
    /// it. The file then counts as changed, so that saving asks first.
    pub(super) fn note_version(&mut self, hash: Option<u64>) {
        if let (Some(source), Some(opened), Some(hash)) = (&mut self.source, &mut self.opened, hash)
            && *opened != hash
        {
            (source.hash, *opened, self.stamp) = (hash, hash, None);
        }
    }

    pub(super) fn new(source: Option<Source>, saved: Option<u64>) -> Self {
        let base = |source: &Source| {
            read_file(&source.path)
                .ok()
                .filter(|bytes| xxh3_64(bytes) == source.hash)
        };
        Self {
            base: source.as_ref().and_then(base).map(Arc::from),
            source,
            saved,
            ..Self::default()
        }
    }
}

/// A missing or unreadable file counts as unchanged, so that saving does not ask.
pub(super) fn differs(source: &Source) -> bool {
    read_file(&source.path).is_ok_and(|bytes| xxh3_64(&bytes) != source.hash)
}

/// Runs `work` on a copy of the authored scene with `changes` made to it.
pub(super) fn aside<R>(
    engine: &mut Engine,
    changes: &[Op],
    work: impl FnOnce(&mut World) -> Result<R>,
) -> Result<R> {
    let (start, refused) = (engine.run_start().cloned(), |error: safi_core::Error| {
        SceneError::Refused(error.to_string())
    });
    let done = engine.rehearse(|engine| {
        start
            .map_or(Ok(()), |start| engine.restore(&start))
            .map_err(refused)?;
        apply_leniently(engine.world_mut(), changes);
        work(engine.world_mut())
    });
    done.map_err(refused)?
}

/// The text of the authored scene with `changes` made to it.
pub(super) fn text_with(engine: &mut Engine, path: &Path, changes: &[Op]) -> Result<String> {
    let change = |world: &mut World| _ = apply_leniently(world, changes);
    authored_text(engine, path, (!changes.is_empty()).then_some(&change))
}

impl Document {
    pub(super) fn file(&self) -> Option<&FileState> {
        self.files.get(&self.history.origin)
    }

    pub(super) fn source(&self) -> Option<&Source> {
        self.file()?.source.as_ref()
    }

    /// Its file, unless it has never been saved.
    pub fn path(&self) -> Option<&Path> {
        self.source().map(|source| source.path.as_path())
    }

    /// A number that stands for the scene as edited. Each edit changes it, and undoing the edit
    /// brings the old one back, so comparing two tells whether the user has changed anything.
    pub fn edit_state(&self) -> u64 {
        self.state()
    }

    /// Whether closing would lose edits, those of a run included. Undoing back to what was saved
    /// makes it clean again.
    pub fn is_dirty(&self) -> bool {
        !self.unwritten.is_empty()
            || self
                .file()
                .is_some_and(|file| file.saved != Some(self.state()))
    }

    /// Whether the file has comments, which saving would drop.
    pub fn has_comments(&self) -> bool {
        self.source().is_some_and(|source| source.had_comments)
    }

    /// Whether another program has changed the file since it was opened or saved.
    pub fn changed_on_disk(&self) -> bool {
        self.file().is_some_and(|file| file.changed)
    }

    /// Whether `file` is its own, and holds right now what was last opened or saved.
    pub fn knows(&self, file: &Path) -> bool {
        let is_own = |source: &&Source| {
            safi_host::fs::canonicalize(&source.path).ok() == safi_host::fs::canonicalize(file).ok()
        };
        self.source()
            .filter(is_own)
            .is_some_and(|source| !differs(source))
    }

    /// Checks a file now, and replaces the scene with it in the next frame, stopping any run.
    /// Unsaved work is dropped, so ask first. On an error nothing changes.
    pub fn open(&mut self, engine: &Engine, path: impl AsRef<Path>) -> Result<(), SceneError> {
        let scene = Scene::read(path)?;
        self.replace(
            engine,
            &scene,
            Some(Source::of(&scene).clone()),
            Opening::Instead,
        )
    }

    /// As [`open`](Self::open), for a scene made by code: the document then has no file.
    pub fn open_unsaved(&mut self, engine: &Engine, scene: &Scene) -> Result<(), SceneError> {
        self.replace(engine, scene, None, Opening::Instead)
    }

    /// Opens its own file again.
    pub fn reload(&mut self, engine: &Engine) -> Result<(), SceneError> {
        self.open(
            engine,
            self.path().map(Path::to_owned).ok_or(SceneError::NoPath)?,
        )
    }

    /// Starts an empty scene with no file. Unsaved work is dropped, so ask first.
    pub fn new_scene(&mut self) {
        let origin = random();
        self.files
            .insert(origin, FileState::new(None, Some(origin)));
        self.send_outside_run(Message::New { origin });
    }

    pub(super) fn replace(
        &mut self,
        engine: &Engine,
        scene: &Scene,
        source: Option<Source>,
        how: Opening,
    ) -> Result<()> {
        let folder = folder_of(engine.world(), scene.path());
        check_scene(scene, engine.world(), &folder)?;
        let origin = random();
        self.files.insert(
            origin,
            FileState::new(source, (how != Opening::Recovered).then_some(origin)),
        );
        let (path, text) = (scene.path().display().to_string(), scene.text().to_owned());
        let beside = how == Opening::Beside;
        self.send_outside_run(Message::Open {
            origin,
            path,
            folder,
            text,
            beside,
        });
        Ok(())
    }

    pub(super) fn send_outside_run(&mut self, message: Message) {
        if matches!(
            message,
            Message::New { .. }
                | Message::Open { beside: false, .. }
                | Message::Switch { closes: true, .. }
        ) {
            // They go with the rest of the unsaved work.
            self.unwritten.clear();
        }
        self.outbox.extend([Edit::Stop, message.into()]);
    }

    /// Writes the authored scene, never the played state, atomically. Edits that have not been
    /// through a frame yet are not in it.
    ///
    /// [`SceneError::NoPath`] and [`SceneError::ChangedOnDisk`] are questions for the user: ask, and
    /// call again with other options.
    pub fn save(&mut self, engine: &mut Engine, options: SaveOptions) -> Result<(), SceneError> {
        self.follow(engine);
        let path = options
            .path
            .as_deref()
            .or(self.path())
            .ok_or(SceneError::NoPath)?
            .to_owned();
        let is_own = |source: &&Source| {
            safi_host::fs::canonicalize(&source.path).ok()
                == safi_host::fs::canonicalize(&path).ok()
        };
        if !options.overwrite && self.source().filter(is_own).is_some_and(differs) {
            return Err(SceneError::ChangedOnDisk(path));
        }
        let (changes, state) = match options.with_run_changes {
            true => (self.run.ops(None, |_| true), self.state()),
            false => (Vec::new(), self.history.authored_state()),
        };
        let text = text_with(engine, &path, &changes)?;
        write_atomically(&path, &text)?;
        let others = self.write_unwritten_levels(engine).and_then(|()| {
            let mut levels = self.run.levels(|_| options.with_run_changes).into_iter();
            levels.try_for_each(|level| {
                super::levels::write(engine, level, &self.run.ops(Some(level), |_| true))
            })
        });
        let is_whole = others.is_ok() || !options.with_run_changes;
        if self.has_comments() {
            warn_of_comments(&path);
        }
        let source = Source {
            path,
            hash: xxh3_64(text.as_bytes()),
            had_comments: false,
        };
        self.files.insert(
            self.history.origin,
            FileState::new(Some(source), is_whole.then_some(state)),
        );
        self.forget_merged_versions();
        self.drop_needless_autosave();
        others
    }

    pub(super) fn watch_file(&mut self, now: Instant) {
        let Some(file) = self.files.get_mut(&self.history.origin) else {
            return;
        };
        let Some(source) = &file.source else { return };
        if file.last_look.is_some_and(|last| now < last + WATCH_EVERY) {
            return;
        }
        file.last_look = Some(now);
        let stamp = fs::metadata(&source.path)
            .and_then(|about| Ok((about.len(), about.modified()?)))
            .ok();
        if std::mem::replace(&mut file.stamp, stamp) != stamp {
            file.changed = differs(source);
        }
    }
}
