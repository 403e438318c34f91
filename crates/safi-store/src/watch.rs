//! Noticing that files have changed on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use safi_host::time::Instant;

use crate::state::State;
use crate::{AssetPath, AssetStore};

/// An exporter writes a file in many pieces, so it is read only once it has been left alone.
/// `notify-debouncer-full` reports a file when its first event is this old, even in mid-write.
const QUIET: Duration = Duration::from_millis(120);
const RETRY: Duration = Duration::from_millis(250);

/// Watches folders, not files, because many programs save by putting a new file in the old's place.
pub(crate) struct Watcher {
    inner: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    /// The files whose folder is missing, as in the middle of switching branches.
    without_folder: BTreeSet<PathBuf>,
    retry_at: Instant,
    last_written: Arc<Mutex<BTreeMap<PathBuf, Instant>>>,
}

impl AssetStore {
    /// From now on, each asset whose files change on disk is reloaded when the program next polls
    /// for loads, as a running app does in every live frame. The editor calls this.
    pub fn watch(&self) -> io::Result<()> {
        let last_written = Arc::new(Mutex::new(BTreeMap::new()));
        let written = last_written.clone();
        let on_event = move |event: notify::Result<Event>| {
            // Our own reading is reported too.
            if let Ok(event) = event
                && !matches!(event.kind, EventKind::Access(_))
            {
                let mut written = written.lock().unwrap_or_else(PoisonError::into_inner);
                written.extend(event.paths.into_iter().map(|path| (path, Instant::now())));
            }
        };
        let mut watcher = Watcher {
            inner: notify::recommended_watcher(on_event).map_err(io::Error::other)?,
            folders: BTreeSet::new(),
            without_folder: BTreeSet::new(),
            retry_at: Instant::now(),
            last_written,
        };
        let mut state = self.0.lock();
        for (_, entry) in state.entries() {
            watcher.cover(&entry.files);
        }
        state.watcher = Some(watcher);
        Ok(())
    }
}

impl Watcher {
    pub(crate) fn cover(&mut self, files: &BTreeSet<PathBuf>) {
        for file in files {
            let Some(file) = real_path(file) else {
                self.without_folder.insert(file.clone());
                continue;
            };
            if let Some(folder) = file.parent()
                && self.folders.insert(folder.to_owned())
                && let Err(error) = self.inner.watch(folder, RecursiveMode::NonRecursive)
            {
                tracing::warn!("{}: changes here go unnoticed: {error}", folder.display());
            }
        }
    }

    /// A folder that is deleted loses its watch, even if another takes its name.
    fn forget_folders_among(&mut self, paths: &[PathBuf]) -> bool {
        let before = self.folders.len();
        for folder in paths.iter().filter(|path| self.folders.remove(*path)) {
            let _ = self.inner.unwatch(folder);
        }
        self.folders.len() < before
    }

    /// Watches the folders that have come back, and gives the files in them.
    fn retry(&mut self) -> Vec<PathBuf> {
        if self.without_folder.is_empty() || Instant::now() < self.retry_at {
            return Vec::new();
        }
        self.retry_at = Instant::now() + RETRY;
        let files = std::mem::take(&mut self.without_folder);
        self.cover(&files);
        files.iter().filter_map(|file| real_path(file)).collect()
    }

    fn covers(&self, file: &Path) -> bool {
        real_path(file)
            .is_some_and(|file| file.parent().is_some_and(|own| self.folders.contains(own)))
    }
}

/// The assets to load again, each with its shelf.
pub(crate) fn changed(state: &mut State) -> Vec<(usize, AssetPath)> {
    let Some(watcher) = &mut state.watcher else {
        return Vec::new();
    };
    let mut written = (watcher.last_written.lock()).unwrap_or_else(PoisonError::into_inner);
    let settled = written.extract_if(.., |_, when| when.elapsed() >= QUIET);
    let mut settled: Vec<PathBuf> = settled.map(|(path, _)| path).collect();
    drop(written);
    if watcher.forget_folders_among(&settled) {
        let entries = state
            .shelves
            .iter()
            .flat_map(|shelf| shelf.entries.values());
        let files = entries.flat_map(|entry| &entry.files);
        let lost: Vec<_> = files
            .filter(|file| !watcher.covers(file))
            .cloned()
            .collect();
        watcher.without_folder.extend(lost);
    }
    settled.extend(watcher.retry());
    let mut changed = Vec::new();
    for (nth, shelf) in state
        .shelves
        .iter()
        .enumerate()
        .filter(|_| !settled.is_empty())
    {
        for (name, entry) in &shelf.entries {
            // An asset that never loaded may lack a file whose name is spelled another way.
            let any_neighbour = entry.error.is_some() && entry.current.is_none();
            let concerns = |own: PathBuf| {
                let is_it = |path: &PathBuf| {
                    *path == own || (any_neighbour && path.parent() == own.parent())
                };
                settled.iter().any(is_it)
            };
            let mut paths = entry.files.iter().filter_map(|path| real_path(path));
            if paths.any(concerns) {
                changed.push((nth, name.clone()));
            }
        }
    }
    changed
}

/// The path with links resolved, even if the file itself is missing.
fn real_path(file: &Path) -> Option<PathBuf> {
    safi_host::fs::canonicalize(file).ok().or_else(|| {
        let file = std::path::absolute(file).ok()?;
        Some(
            safi_host::fs::canonicalize(file.parent()?)
                .ok()?
                .join(file.file_name()?),
        )
    })
}
