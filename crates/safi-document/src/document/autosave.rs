//! Copies of unsaved work, and finding those that a crash left behind.
//!
//! A copy is an ordinary scene file named `KEY-OWNER.scene.json`. The key stands for the document's
//! path, and its owner holds a lock on `OWNER.lock` for as long as it keeps a copy. That of a tab
//! which is not in front has a dot and a number after the owner. With several tabs, `KEY-path` holds the scene's path.

use std::collections::HashMap;
use std::env;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use safi_core::Engine;
use safi_host::time::Instant;
use safi_level::{Scene, SceneError, read_file, write_atomically};
use xxhash_rust::xxh3::xxh3_64;

use super::files::{Opening, text_with};
use super::{Document, random};
use crate::Result;

const EVERY: Duration = Duration::from_secs(5);
/// The wait after an autosave is at least this many times as long as the autosave took.
const WAIT_FACTOR: u32 = 100;
const SEARCH_EVERY: Duration = Duration::from_secs(1);
const SUFFIX: &str = ".scene.json";
const PATH: &str = "path";
/// Where the asset paths of a scene without a file count from.
const UNTITLED: &str = "untitled.scene.json";

/// Unsaved work from a program that did not close it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recovery {
    /// When it was autosaved.
    pub saved_at: SystemTime,
    /// The copy.
    pub path: PathBuf,
    /// Whether it is of a new scene that was never saved, and not of the document's file.
    pub is_untitled: bool,
}

/// A copy, and the state that it holds.
pub(super) type Copy = (PathBuf, u64);

pub(super) struct Autosave {
    folder: PathBuf,
    pub(super) owner: String,
    lock: Option<File>,
    /// Whether another process had it at the last try.
    lacks_lock: bool,
    /// The latest.
    pub(super) written: Option<Copy>,
    /// Those of the other tabs, by origin.
    pub(super) parked: HashMap<u64, Copy>,
    due: Option<Instant>,
    failing: bool,
    /// Whether the scene that the program started with is still open.
    is_at_start: bool,
    /// The path for which `found` was looked up.
    searched: Option<Option<PathBuf>>,
    found: Option<Recovery>,
    /// Set while another program holds a copy. A killed one may still hold its lock for a moment.
    search_again: Option<Instant>,
    /// A recovered copy, which stays until the work is safe again.
    recovered: Option<PathBuf>,
}

/// The start of a copy's name. A scene without a file is known by the program and its working directory.
fn key(path: Option<&Path>) -> String {
    let (path, program) = match path {
        Some(path) => (path, None),
        None => (Path::new("."), Some(safi_host::program())),
    };
    let mut whole = safi_host::fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_default();
    whole.as_mut_os_string().push(program.unwrap_or_default());
    format!("{:016x}-", xxh3_64(whole.as_os_str().as_encoded_bytes()))
}

impl Autosave {
    fn lock_of(&self, owner: &str) -> PathBuf {
        self.folder.join(format!("{owner}.lock"))
    }

    fn search(&mut self, path: Option<&Path>, now: Instant) {
        self.is_at_start &= self
            .searched
            .as_ref()
            .is_none_or(|earlier| earlier.as_deref() == path);
        let (own, untitled, mut held) = (key(path), key(None), false);
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let copies = entries.filter_map(|entry| {
            let name = entry.file_name();
            let (key, owner) = name
                .to_str()?
                .strip_suffix(SUFFIX)?
                .split_at_checked(own.len())?;
            let owner = owner.split('.').next()?;
            // Nobody would think of making a new scene to be offered the last one.
            let is_untitled = key == untitled;
            if key != own && !(is_untitled && self.is_at_start) {
                return None;
            }
            if owner == self.owner || self.recovered == Some(entry.path()) {
                return None;
            }
            if self.is_alive(owner) {
                held = true;
                return None;
            }
            let _ = fs::remove_file(self.lock_of(owner));
            let saved_at = entry.metadata().and_then(|about| about.modified()).ok()?;
            Some(Recovery {
                saved_at,
                path: entry.path(),
                is_untitled,
            })
        });
        self.found = copies.max_by_key(|copy| (!copy.is_untitled, copy.saved_at));
        self.searched = Some(path.map(Path::to_owned));
        self.search_again = held.then(|| now + SEARCH_EVERY);
    }

    pub(super) fn note_path(&self, scene: &Path) {
        _ = fs::write(
            self.folder.join(key(Some(scene)) + PATH),
            std::path::absolute(scene)
                .unwrap_or_default()
                .to_string_lossy()
                .as_bytes(),
        );
    }

    /// Only the open scene's work is offered, and a crash may have left some of other tabs.
    fn mention_other_scenes(&self, own: Option<&Path>, root: &Path) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names: Vec<_> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        let root = std::path::absolute(root.join(".")).unwrap_or_default();
        for other in names
            .iter()
            .filter_map(|name| name.strip_suffix(PATH))
            .filter(|other| *other != key(own))
        {
            let note = self.folder.join(format!("{other}{PATH}"));
            let mut owners = names
                .iter()
                .filter_map(|name| {
                    name.strip_suffix(SUFFIX)?
                        .strip_prefix(other)?
                        .split('.')
                        .next()
                })
                .peekable();
            if owners.peek().is_none() {
                _ = fs::remove_file(note);
            } else if owners.any(|owner| owner != self.owner && !self.is_alive(owner))
                && let Ok(Ok(scene)) = fs::read_to_string(note)
                    .as_deref()
                    .map(|path| Path::new(path).strip_prefix(&root))
            {
                tracing::warn!(
                    "{} has unsaved work from the last time: open it to recover that",
                    scene.display()
                );
            }
        }
    }

    fn is_alive(&self, owner: &str) -> bool {
        File::open(self.lock_of(owner))
            .is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))
    }

    /// After a live reload, the process that had it may not have ended yet, so this can be called again.
    fn take_lock(&mut self) -> Result<()> {
        let lock = match self.lock.take() {
            Some(lock) => lock,
            None => {
                let path = self.lock_of(&self.owner);
                let lock = fs::create_dir_all(&self.folder).and_then(|()| File::create(&path));
                lock.map_err(|cause: io::Error| SceneError::Write { path, cause })?
            }
        };
        // Without locks, as on some network drives, a live copy may be offered: no harm done.
        self.lacks_lock = matches!(
            self.lock.insert(lock).try_lock(),
            Err(TryLockError::WouldBlock)
        );
        Ok(())
    }

    fn write(&mut self, path: Option<&Path>, text: &str, state: u64) -> Result<()> {
        if self.lock.is_none() {
            self.take_lock()?;
        }
        let copy = self
            .folder
            .join(format!("{}{}{SUFFIX}", key(path), self.owner));
        write_atomically(&copy, text)?;
        self.written.take_if(|(old, _)| *old == copy);
        self.remove_files();
        self.written = Some((copy, state));
        Ok(())
    }

    /// Call it once no unsaved work is left.
    fn remove_copies(&mut self) {
        self.remove_files();
        if self.parked.is_empty() {
            self.unlock();
        }
    }

    /// Follows a change of tab. `left` is the last scene's origin, if that stays open.
    pub(super) fn switch(&mut self, left: Option<u64>, entered: u64) {
        if let Some(origin) = left
            && let Some((path, state)) = self.written.take()
        {
            // Two scenes that have no file would share a name.
            let own = path
                .with_extension("")
                .with_extension(format!("{origin:x}{SUFFIX}"));
            let path = fs::rename(&path, &own).map_or(path, |()| own);
            self.parked.insert(origin, (path, state));
        }
        if let Some(copy) = self.parked.remove(&entered) {
            self.remove_files();
            self.written = Some(copy);
        }
    }

    fn unlock(&mut self) {
        if self.lock.take().is_some() {
            let _ = fs::remove_file(self.lock_of(&self.owner));
        }
    }

    fn remove_files(&mut self) {
        for path in self
            .written
            .take()
            .map(|(path, _)| path)
            .into_iter()
            .chain(self.recovered.take())
        {
            let _ = fs::remove_file(path);
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.unlock();
    }
}

impl Document {
    /// Where this user's programs keep state, then `safi/autosave`.
    pub fn default_autosave_folder() -> PathBuf {
        // etcetera has no state folder on Windows or macOS, and older autosaves must still be found.
        let (variable, in_home) = match env::consts::OS {
            "windows" => ("LOCALAPPDATA", "AppData/Local"),
            "macos" => ("XDG_STATE_HOME", "Library/Application Support"),
            _ => ("XDG_STATE_HOME", ".local/state"),
        };
        let chosen = env::var_os(variable)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        let state = chosen.or_else(|| Some(env::home_dir()?.join(in_home)));
        state.unwrap_or_else(env::temp_dir).join("safi/autosave")
    }

    /// Keeps a copy of unsaved work in `folder`, the run's changes included, and looks there for
    /// work to [`recover`](Self::recover). The copy is at most 5 seconds old, or in a scene that is
    /// slow to save, 100 times as old as a save takes.
    pub fn autosave_in(&mut self, folder: impl Into<PathBuf>) {
        self.autosave = Some(Autosave {
            folder: folder.into(),
            owner: format!("{:016x}", random()),
            lock: None,
            lacks_lock: false,
            written: None,
            parked: HashMap::new(),
            due: None,
            failing: false,
            is_at_start: true,
            searched: None,
            found: None,
            search_again: None,
            recovered: None,
        });
    }

    /// Autosaves at once, for a program that must end without asking. It does nothing if the
    /// document is clean or has no autosave folder.
    pub fn autosave_now(&mut self, engine: &mut Engine) -> Result<(), SceneError> {
        let (path, state, dirty) = (
            self.path().map(Path::to_owned),
            self.state(),
            self.is_dirty(),
        );
        let Some(autosave) = self.autosave.as_mut().filter(|_| dirty) else {
            return Ok(());
        };
        let own = path.as_deref().unwrap_or(Path::new(UNTITLED));
        let text = text_with(engine, own, &self.run.ops(None, |_| true))?;
        autosave.write(path.as_deref(), &text, state)?;
        path.filter(|_| self.tabs.len() > 1)
            .inspect(|path| autosave.note_path(path));
        Ok(())
    }

    /// Removes the autosaved copy and stops autosaving. Call it when the user has saved or chosen to
    /// discard their work: a document that is merely dropped leaves its copy to be recovered.
    pub fn close(&mut self) {
        if let Some(mut autosave) = self.autosave.take() {
            autosave
                .parked
                .drain()
                .for_each(|(_, (path, _))| _ = fs::remove_file(path));
            autosave.remove_copies();
        }
    }

    /// The newest work on this scene that a crash left behind. Failing that, and until another
    /// scene is opened, the newest on a scene that this program never saved.
    pub fn recovery(&self) -> Option<&Recovery> {
        self.autosave.as_ref()?.found.as_ref()
    }

    /// Opens the [`recovery`](Self::recovery) as unsaved work on its file, if it has one. If that was
    /// written after the copy, it counts as [changed on disk](Self::changed_on_disk).
    pub fn recover(&mut self, engine: &Engine) -> Result<(), SceneError> {
        let Some(Recovery {
            path: copy,
            saved_at,
            is_untitled,
        }) = self.recovery().cloned()
        else {
            return Ok(());
        };
        let mut source = self.source().filter(|_| !is_untitled).cloned();
        let own = source
            .as_ref()
            .map_or(Path::new(UNTITLED), |source| &source.path);
        let scene = Scene::parse(read_file(&copy)?, own)?;
        // A file that is newer than the copy has changes that the copy lacks.
        if let Some(source) = &mut source
            && fs::metadata(&source.path)
                .and_then(|about| about.modified())
                .is_ok_and(|at| at > saved_at)
        {
            source.hash = !source.hash;
        }
        self.replace(engine, &scene, source, Opening::Recovered)?;
        if let Some(autosave) = &mut self.autosave {
            (autosave.found, autosave.recovered) = (None, Some(copy));
        }
        Ok(())
    }

    /// Deletes the [`recovery`](Self::recovery).
    pub fn discard_recovery(&mut self) {
        let path = self.path().map(Path::to_owned);
        if let Some(autosave) = &mut self.autosave
            && let Some(recovery) = autosave.found.take()
            && fs::remove_file(recovery.path).is_ok()
            && !recovery.is_untitled
        {
            autosave.search(path.as_deref(), Instant::now());
            autosave.found.take_if(|next| !next.is_untitled);
        }
    }

    /// After a save.
    pub(super) fn drop_needless_autosave(&mut self) {
        let dirty = self.is_dirty();
        if let Some(autosave) = self.autosave.as_mut().filter(|_| !dirty) {
            autosave.remove_copies();
        }
    }

    pub(super) fn update_autosave(&mut self, engine: &mut Engine, now: Instant) {
        let Some(mut autosave) = self.autosave.take() else {
            return;
        };
        if autosave.written.is_some() && (autosave.lock.is_none() || autosave.lacks_lock) {
            // The next autosave reports a folder that cannot be written.
            let _ = autosave.take_lock();
        }
        // Once there is new work here, recovering would replace it.
        let is_due = autosave.search_again.is_some_and(|due| now >= due) && !self.is_dirty();
        if is_due || autosave.searched.as_ref().map(Option::as_deref) != Some(self.path()) {
            if autosave.searched.is_none() {
                autosave.mention_other_scenes(self.path(), &self.root);
            }
            autosave.search(self.path(), now);
        }
        let (dirty, state) = (self.is_dirty(), self.state());
        // A queued edit may make it dirty again, as a keep does.
        if !dirty && self.outbox.is_empty() && autosave.written.is_some() {
            autosave.remove_copies();
        }
        let is_behind = dirty
            && autosave
                .written
                .as_ref()
                .is_none_or(|(_, written)| *written != state);
        let is_due = is_behind && self.drag.is_none() && autosave.due.is_none_or(|due| now >= due);
        self.autosave = Some(autosave);
        if !is_due {
            return;
        }

        let started = Instant::now();
        let result = self.autosave_now(engine);
        if let Some(autosave) = &mut self.autosave {
            autosave.due = Some(now + EVERY.max(started.elapsed() * WAIT_FACTOR));
            if !std::mem::replace(&mut autosave.failing, result.is_err())
                && let Err(error) = result
            {
                tracing::warn!("unsaved work is not being autosaved: {error}");
            }
        }
    }
}
