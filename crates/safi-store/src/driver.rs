//! How the frame and the timeline drive a store. Games have no need of it.

use std::sync::Arc;
use std::task::Poll;

pub use crate::history::Moment;
use crate::history::{Version, VersionLog};
use crate::jobs::Priority;
pub use crate::loader::AnyAsset;
pub use crate::state::TypeKey;
use crate::state::{Shelf, State};
use crate::{Asset, AssetPath, AssetStore, LoadError};

/// An asset, and the hash of its files' contents.
pub type Hashed = (AnyAsset, u64);

/// An asset that was asked for by the key of `T`.
pub fn typed<T: Asset>(asset: AnyAsset) -> Arc<T> {
    (asset.downcast()).expect("each type has a shelf of its own")
}

fn hashed(version: Version) -> Hashed {
    (version.asset, version.hash)
}

/// As [`AssetStore::request`] does.
pub fn request(
    store: &AssetStore,
    key: TypeKey,
    path: &AssetPath,
) -> Poll<Result<AnyAsset, LoadError>> {
    let state = &mut *store.0.lock();
    let shelf = state.shelf(key);
    let answer = store.0.answer(state, shelf, path, Priority::Queued);
    answer.map_ok(|version| version.asset)
}

/// As [`AssetStore::load`] does, but gives only the error.
pub fn error_of(store: &AssetStore, key: TypeKey, path: &AssetPath) -> Option<LoadError> {
    store.wait_for(key, path).err()
}

/// As [`AssetStore::keep`] does.
pub fn keep(store: &AssetStore, key: TypeKey, paths: &mut dyn Iterator<Item = &AssetPath>) {
    let mut state = store.0.lock();
    let shelf = state.shelf(key);
    for path in paths.filter(|path| !path.is_empty()) {
        if let Some(entry) = state.shelves[shelf].entries.get_mut(path) {
            entry.wanted = true;
        }
    }
}

/// Logs why an asset failed to load, unless that has been done.
pub fn log_error(store: &AssetStore, key: TypeKey, path: &AssetPath) {
    let state = &mut *store.0.lock();
    let shelf = state.shelf(key);
    if let Some(entry) = state.shelves[shelf].entries.get_mut(path)
        && let Some(error) = &entry.error
        && !std::mem::replace(&mut entry.is_error_logged, true)
    {
        tracing::warn!("{error}");
    }
}

/// A number that changes whenever [`AssetStore::files`] may have.
pub fn files_revision(store: &AssetStore) -> u64 {
    store.0.lock().loads_finished
}

/// Waits for the asset that belongs to the frame being run, and for all that it depends on.
pub fn load(store: &AssetStore, key: TypeKey, path: &AssetPath) -> Result<Hashed, LoadError> {
    let outcome = store.wait_for(key, path);
    store.wait_until(|state| match awaits_dependency(state, key, path) {
        true => Poll::Pending,
        false => Poll::Ready(()),
    });
    outcome.map(hashed)
}

fn awaits_dependency(state: &mut State, key: TypeKey, path: &AssetPath) -> bool {
    let shelf = state.shelf(key);
    let entry = state.shelves[shelf].entries.get(path);
    let dependencies = entry.map(|entry| entry.dependencies.clone());
    let mut waits = false;
    state.visit_dependencies(dependencies.unwrap_or_default(), |entry| {
        waits |= entry.loading.is_some() && entry.current.is_none();
    });
    waits
}

/// The hash of the newest version, once all that it depends on has loaded too. `None` if it failed.
pub fn latest_hash(store: &AssetStore, key: TypeKey, path: &AssetPath) -> Poll<Option<u64>> {
    let state = &mut *store.0.lock();
    let shelf = state.shelf(key);
    let outcome = std::task::ready!(store.0.latest(state, shelf, path, Priority::Queued));
    match awaits_dependency(state, key, path) {
        true => Poll::Pending,
        false => Poll::Ready(outcome.ok().map(|version| version.hash)),
    }
}

/// The asset as it was when it had this hash, or else as it is now.
pub fn load_version(
    store: &AssetStore,
    key: TypeKey,
    path: &AssetPath,
    hash: u64,
) -> Result<Hashed, LoadError> {
    let outcome = store.wait_until(|state| {
        let shelf = state.shelf(key);
        match state.shelves[shelf].replaced.get(&(path.clone(), hash)) {
            Some(version) => Poll::Ready(Ok(version.clone())),
            None => store.0.latest(state, shelf, path, Priority::Urgent),
        }
    });
    outcome.map(hashed)
}

/// Makes the next request for each file of this type read it again.
pub fn expire<T: Asset>(store: &AssetStore) {
    let key = TypeKey::of::<T>();
    let state = &mut *store.0.lock();
    if let Some(Moment::Past(_)) = state.moment {
        return;
    }
    let shelf = state.shelf(key);
    let shelf = &mut state.shelves[shelf];
    for (path, entry) in shelf.entries.iter_mut().filter(|(_, entry)| !entry.added) {
        entry.cancel();
        entry.error = None;
        let old = entry.current.take();
        (shelf.replaced).extend(old.map(|old| ((path.clone(), old.hash), old)));
    }
    store.0.finished.notify_all();
}

/// Lets the picture go without what is still loading, from now on.
pub fn run_in_background(store: &AssetStore) {
    store.0.lock().in_background = true;
}

/// Starts to reload the files that have changed. Gives whether any asset has ever been reloaded.
pub fn check_for_changes(store: &AssetStore) -> bool {
    let state = &mut *store.0.lock();
    #[cfg(feature = "hot-reload")]
    for (shelf, path) in crate::watch::changed(state) {
        store.0.start(state, shelf, &path, Priority::Queued);
    }
    state.has_reloaded
}

/// During a run, the versions that reloads replace are kept.
pub fn set_in_run(store: &AssetStore, in_run: bool) {
    store.0.lock().in_run = in_run;
}

/// Frees what nothing has held or asked for since the last sweep.
pub fn sweep(store: &AssetStore) {
    let state = &mut *store.0.lock();
    state.reported.retain(|_, again| std::mem::take(again));
    // A seek may need any of them, and the files may have changed by then.
    if state.moment.is_some() {
        return;
    }
    let in_use = state.entries().filter(|(_, entry)| entry.is_in_use());
    let needed = in_use.flat_map(|(_, entry)| entry.dependencies.iter().cloned());
    state.visit_dependencies(needed.collect(), |entry| entry.wanted = true);
    for shelf in &mut state.shelves {
        shelf.entries.retain(|_, entry| {
            let stays = entry.is_in_use();
            entry.wanted = false;
            stays
        });
        if !state.in_run {
            shelf.replaced.clear();
        }
    }
}

/// Says which frame is being run, or with `None` that no history is kept, which forgets it.
pub fn set_moment(store: &AssetStore, moment: Option<Moment>) {
    let state = &mut *store.0.lock();
    let before = std::mem::replace(&mut state.moment, moment);
    if before == moment {
        return;
    }
    let is_live = |moment| matches!(moment, Some(Moment::Live(_)));
    for shelf in &mut state.shelves {
        // From one live frame to the next, only a reload that was held back changes an answer.
        let differs = !(is_live(before) && is_live(moment)) || shelf.reloaded_at == before;
        shelf.revision += u64::from(shelf.reloaded_at.is_some() && differs);
        match (before, moment) {
            (None, _) => begin_history(shelf),
            (_, None) => end_history(shelf),
            (Some(Moment::Past(_)), Some(Moment::Live(frame))) => {
                for entry in shelf.entries.values_mut() {
                    entry.past.forget_after(frame.saturating_sub(1));
                }
            }
            _ => {}
        }
    }
}

/// What is loaded already may be in use without being asked for again.
fn begin_history(shelf: &mut Shelf) {
    for entry in shelf.entries.values_mut().filter(|entry| !entry.added) {
        if let Poll::Ready(outcome) = entry.latest() {
            entry.past.note(0, &outcome);
        }
    }
}

fn end_history(shelf: &mut Shelf) {
    shelf.reloaded_at = None;
    for entry in shelf.entries.values_mut() {
        entry.past = VersionLog::default();
    }
}

/// Gives `store` the loaders that only `other` has. Gives false if they are the same store.
pub fn copy_loaders(store: &AssetStore, other: &AssetStore) -> bool {
    if Arc::ptr_eq(&store.0, &other.0) {
        return false;
    }
    let copy = |shelf: &Shelf| (Shelf::like(shelf), shelf.loaders.clone());
    let theirs: Vec<_> = other.0.lock().shelves.iter().map(copy).collect();
    let mut state = store.0.lock();
    for (empty, loaders) in theirs {
        let shelf = state.find(empty.asset_type).unwrap_or_else(|| {
            state.shelves.push(empty);
            state.shelves.len() - 1
        });
        let own = &mut state.shelves[shelf].loaders;
        for loader in loaders {
            if !(own.iter()).any(|known| known.loader_type() == loader.loader_type()) {
                own.push(loader);
            }
        }
    }
    true
}

/// In a browser, runs waiting loads until this much time has passed. Elsewhere threads run them.
pub fn run_waiting_loads(time: std::time::Duration) {
    let start = safi_host::time::Instant::now();
    while crate::jobs::run_one() && start.elapsed() < time {}
}
