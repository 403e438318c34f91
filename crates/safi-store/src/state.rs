//! What a store holds behind its lock, and the life of a load.

use std::any::{TypeId, type_name};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::Duration;

use crate::context::{LoadContext, Notes};
use crate::entry::Entry;
use crate::history::{Moment, Outcome, Version};
use crate::jobs::{self, Priority};
use crate::loader::{AnyAsset, AnyLoader, has_extension};
use crate::{Asset, AssetPath, Disk, FileSource, LoadError, LoadErrorKind, LoadProgress};

#[derive(Default)]
pub(crate) struct Shared {
    state: Mutex<State>,
    pub(crate) finished: Condvar,
}

pub(crate) struct State {
    pub(crate) root: PathBuf,
    pub(crate) source: Arc<dyn FileSource>,
    pub(crate) shelves: Vec<Shelf>,
    /// Every file read so far, with its latest hash.
    pub(crate) files: BTreeMap<PathBuf, u64>,
    /// Problems that others found, and whether each was reported again since the last sweep.
    pub(crate) reported: BTreeMap<String, bool>,
    pub(crate) moment: Option<Moment>,
    pub(crate) in_run: bool,
    pub(crate) in_background: bool,
    /// Whether any asset has ever been loaded a second time.
    pub(crate) has_reloaded: bool,
    loads_started: u64,
    pub(crate) loads_finished: u64,
    #[cfg(feature = "hot-reload")]
    pub(crate) watcher: Option<crate::watch::Watcher>,
}

/// The assets of one type.
pub(crate) struct Shelf {
    pub(crate) asset_type: TypeId,
    type_name: &'static str,
    pub(crate) loaders: Vec<Arc<dyn AnyLoader>>,
    pub(crate) entries: BTreeMap<AssetPath, Entry>,
    /// Versions that a reload replaced during this run, which an edit run again may name. By path
    /// and hash.
    pub(crate) replaced: BTreeMap<(AssetPath, u64), Version>,
    /// Grows whenever an answer may have changed.
    pub(crate) revision: u64,
    /// The latest frame in which a reload ended while history was kept.
    pub(crate) reloaded_at: Option<Moment>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            root: PathBuf::new(),
            source: Arc::new(Disk),
            shelves: Vec::new(),
            files: BTreeMap::new(),
            reported: BTreeMap::new(),
            moment: None,
            in_run: false,
            in_background: false,
            has_reloaded: false,
            loads_started: 0,
            loads_finished: 0,
            #[cfg(feature = "hot-reload")]
            watcher: None,
        }
    }
}

/// A type of asset as a value, so that the code that takes it is compiled once.
#[derive(Clone, Copy)]
pub struct TypeKey {
    /// The type's.
    pub id: TypeId,
    name: &'static str,
}

impl TypeKey {
    /// That of `T`.
    pub fn of<T: Asset>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: type_name::<T>(),
        }
    }
}

impl Shelf {
    pub(crate) fn like(other: &Self) -> Self {
        Self::new(other.asset_type, other.type_name)
    }

    fn new(asset_type: TypeId, type_name: &'static str) -> Self {
        Self {
            asset_type,
            type_name,
            loaders: Vec::new(),
            entries: BTreeMap::new(),
            replaced: BTreeMap::new(),
            revision: 0,
            reloaded_at: None,
        }
    }

    /// Whether code has added an asset that `path` would name with `safi:` before it.
    fn lacks_prefix(&self, path: &AssetPath) -> bool {
        let named = self.entries.get(&AssetPath::of_name(path.as_str()));
        named.is_some_and(|entry| entry.added)
    }

    fn loader_for(&self, path: &AssetPath) -> Option<&Arc<dyn AnyLoader>> {
        let lists_it = |one: &&Arc<dyn AnyLoader>| has_extension(path.as_str(), one.extensions());
        self.loaders.iter().rfind(lists_it).or(self.loaders.first())
    }
}

impl State {
    pub(crate) fn find(&self, asset_type: TypeId) -> Option<usize> {
        let mut shelves = self.shelves.iter();
        shelves.position(|shelf| shelf.asset_type == asset_type)
    }

    /// The index of a type's shelf, which is made if need be.
    pub(crate) fn shelf(&mut self, key: TypeKey) -> usize {
        self.find(key.id).unwrap_or_else(|| {
            self.shelves.push(Shelf::new(key.id, key.name));
            self.shelves.len() - 1
        })
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&AssetPath, &Entry)> {
        self.shelves.iter().flat_map(|shelf| &shelf.entries)
    }

    /// Visits all that these assets depend on, directly or not, once each.
    pub(crate) fn visit_dependencies(
        &mut self,
        mut queue: Vec<(TypeId, AssetPath)>,
        mut visit: impl FnMut(&mut Entry),
    ) {
        let mut seen = BTreeSet::new();
        while let Some((asset_type, path)) = queue.pop() {
            if let Some(shelf) = self.find(asset_type)
                && let Some(entry) = self.shelves[shelf].entries.get_mut(&path)
                && seen.insert((shelf, path))
            {
                visit(entry);
                queue.extend_from_slice(&entry.dependencies);
            }
        }
    }
}

impl Shared {
    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets go of the lock until a load has ended, or for this long.
    pub(crate) fn wait<'a>(
        &'a self,
        state: MutexGuard<'a, State>,
        longest: Duration,
    ) -> MutexGuard<'a, State> {
        if safi_host::IS_WEB {
            drop(state);
            assert!(
                jobs::run_one(),
                "an asset is awaited that nothing is loading"
            );
            return self.lock();
        }
        let woken = self.finished.wait_timeout(state, longest);
        woken.unwrap_or_else(PoisonError::into_inner).0
    }

    /// The newest version of an asset. It starts to load if need be.
    pub(crate) fn latest(
        self: &Arc<Self>,
        state: &mut State,
        shelf: usize,
        path: &AssetPath,
        priority: Priority,
    ) -> Poll<Outcome> {
        if (state.shelves[shelf].entries.get(path)).is_none_or(Entry::is_blank) {
            self.start(state, shelf, path, priority);
        }
        let entry = state.shelves[shelf].entries.get_mut(path);
        entry.map_or(Poll::Pending, |entry| {
            entry.wanted = true;
            entry.latest()
        })
    }

    /// The version of an asset that belongs to the frame being run.
    pub(crate) fn answer(
        self: &Arc<Self>,
        state: &mut State,
        shelf: usize,
        path: &AssetPath,
        priority: Priority,
    ) -> Poll<Outcome> {
        let entry = state.shelves[shelf].entries.get(path);
        if let Some((entry, moment)) = entry.zip(state.moment)
            && let Some(outcome) = entry.past.settled(moment)
        {
            return Poll::Ready(outcome.clone());
        }
        let answer = self.latest(state, shelf, path, priority);
        // Code that adds an asset adds it again when its frame is run again.
        if let (Poll::Ready(outcome), Some(Moment::Live(frame))) = (&answer, state.moment)
            && let Some(entry) = state.shelves[shelf].entries.get_mut(path)
            && !entry.added
        {
            entry.past.note(frame, outcome);
        }
        answer
    }

    pub(crate) fn start(
        self: &Arc<Self>,
        state: &mut State,
        shelf: usize,
        path: &AssetPath,
        priority: Priority,
    ) {
        let loader = state.shelves[shelf].loader_for(path).cloned();
        let type_name = state.shelves[shelf].type_name;
        let entry = state.shelves[shelf].entries.entry(path.clone());
        let entry = entry.or_default();
        let Some(loader) = loader else {
            let cause = format!("there is no loader for `{type_name}`");
            let error = LoadError::new(path.as_str(), LoadErrorKind::Unsupported, cause);
            let error = error.with_advice("add one with `add_asset_loader`");
            tracing::warn!("{error}");
            (entry.error, entry.is_error_logged) = (Some(error), true);
            return;
        };
        state.has_reloaded |= !entry.is_blank();
        state.loads_started += 1;
        let (ticket, progress) = (state.loads_started, LoadProgress::default());
        entry.cancel();
        entry.loading = Some((ticket, progress.clone()));
        let context = Arc::new(LoadContext {
            path: path.clone(),
            root: state.root.clone(),
            source: state.source.clone(),
            max_bytes: loader.max_bytes(),
            progress,
            previous: entry.current.as_ref().map(|old| old.asset.clone()),
            notes: Mutex::default(),
        });
        let store = Arc::downgrade(self);
        jobs::spawn(priority, move || {
            let (result, notes) = context.run(&*loader);
            if let Some(store) = store.upgrade() {
                let done = Done {
                    shelf,
                    path: &context.path,
                    ticket,
                };
                store.finish(&done, result, notes);
                store.finished.notify_all();
            }
        });
    }

    fn finish(self: &Arc<Self>, done: &Done, result: Result<AnyAsset, LoadError>, notes: Notes) {
        let state = &mut *self.lock();
        let shelf = &mut state.shelves[done.shelf];
        let lacks_prefix =
            result.as_ref().is_err_and(LoadError::is_missing) && shelf.lacks_prefix(done.path);
        let awaited =
            |entry: &&mut Entry| matches!(entry.loading, Some((n, _)) if n == done.ticket);
        let Some(entry) = shelf.entries.get_mut(done.path).filter(awaited) else {
            return;
        };
        (entry.loading, entry.wanted) = (None, true);
        entry.files.extend(notes.looked_for.iter().cloned());
        #[cfg(feature = "hot-reload")]
        if let Some(watcher) = &mut state.watcher {
            watcher.cover(&entry.files);
        }
        shelf.revision += 1;
        if !entry.past.is_empty() {
            shelf.reloaded_at = state.moment;
        }
        let asset = match result {
            Ok(asset) => asset,
            Err(error) if lacks_prefix => {
                let error =
                    error.with_advice("for the asset that code has added, put `safi:` first");
                return entry.fail(error.clone(), Some(error.to_string()));
            }
            Err(error) => return entry.fail(error, notes.failure_warning),
        };
        entry.error = None;
        let hash = notes.hash();
        if entry.current.as_ref().is_none_or(|old| old.hash != hash) {
            let file = notes.read.first().map(|file| file.path.display());
            let file = file.map_or_else(|| done.path.to_string(), |file| file.to_string());
            for warning in &notes.warnings {
                tracing::warn!("{file}: {warning}");
            }
            let old = entry.current.replace(Version { asset, hash });
            (shelf.replaced).extend(old.map(|old| ((done.path.clone(), old.hash), old)));
        }
        entry.dependencies.clone_from(&notes.dependencies);
        state.loads_finished += 1;
        (state.files).extend(notes.read.into_iter().map(|file| (file.path, file.hash)));
        for (asset_type, path) in notes.dependencies {
            if let Some(shelf) = state.find(asset_type) {
                let _ = self.latest(state, shelf, &path, Priority::Queued);
            }
        }
    }
}

/// A load that has ended.
struct Done<'a> {
    shelf: usize,
    path: &'a AssetPath,
    ticket: u64,
}
