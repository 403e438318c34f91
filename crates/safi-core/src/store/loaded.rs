//! The assets that the simulation has been given.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use safi_ecs::{self as ecs, Component, SystemParam, World, source};
use safi_store::{Asset, AssetPath, AssetRoot, AssetStore, LoadError, driver};

use super::arrival::{AssetTypes, Loading};

/// The simulation's assets of one type. Snapshots share them, so each keeps the versions it had.
#[derive(Component)]
#[component(internal, path = "safi::LoadedAssets")]
pub struct LoadedAssets<T: Asset> {
    pub(super) held: BTreeMap<AssetPath, Held<T>>,
    /// The folder from which their paths count.
    root: PathBuf,
    /// Differs after each change to `held`, and is never used again, even after a rewind.
    revision: u64,
    /// Whether a load has been started in this frame.
    has_asked: bool,
}

pub(super) struct Held<T> {
    pub(super) asset: Poll<Result<Arc<T>, LoadError>>,
    pub(super) hash: u64,
    /// It was given by code, so no file can replace it.
    pub(super) inserted: bool,
    /// It was preloaded or inserted, so it stays even if nothing uses it.
    pub(super) pinned: bool,
    /// It has come or been asked for since [`Loaded::unload_unused`] last ran.
    pub(super) used: bool,
}

impl<T> Held<T> {
    pub(super) fn new(answer: Poll<Result<driver::Hashed<T>, LoadError>>) -> Self {
        Self {
            hash: match answer {
                Poll::Ready(Ok((_, hash))) => hash,
                _ => 0,
            },
            asset: answer.map_ok(|(asset, _)| asset),
            inserted: false,
            pinned: false,
            used: true,
        }
    }
}

// The derives would ask for `T: Clone` and `T: Default`.
impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        Self {
            asset: self.asset.clone(),
            ..*self
        }
    }
}

impl<T: Asset> Clone for LoadedAssets<T> {
    fn clone(&self) -> Self {
        Self {
            held: self.held.clone(),
            root: self.root.clone(),
            ..*self
        }
    }
}

impl<T: Asset> Default for LoadedAssets<T> {
    fn default() -> Self {
        Self {
            held: BTreeMap::new(),
            root: PathBuf::new(),
            revision: 0,
            has_asked: false,
        }
    }
}

impl<T: Asset> LoadedAssets<T> {
    pub(super) fn holding(held: BTreeMap<AssetPath, Held<T>>, root: PathBuf) -> Self {
        Self {
            held,
            root,
            revision: next_revision(),
            has_asked: false,
        }
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// Forgets what was loaded from another folder than the world's asset root.
fn follow_root<T: Asset>(world: &mut World) {
    let root = AssetRoot::of(world);
    let is_current = |assets: &LoadedAssets<T>| assets.root.as_os_str() == root.as_os_str();
    if !world.singleton().is_some_and(is_current) {
        let root = root.to_owned();
        world.init_singleton::<AssetStore>().set_root(&root);
        let assets = world.init_singleton::<LoadedAssets<T>>();
        (assets.root, assets.held) = (root, BTreeMap::new());
        assets.revision = next_revision();
    }
}

/// A system parameter: the assets of type `T` that gameplay may read.
///
/// They are part of the simulation. An asset arrives, or is replaced by a reload, in the same frame
/// of a replay, and a seek brings back the version of that moment. It stays until it is
/// [unloaded](Self::unload).
///
/// In a window, the first [`get`](Self::get) of a path starts a load and gives `None`, and the
/// asset arrives some frames later. With no window, and in a program's first frame, it waits.
pub struct Loaded<'w, T: Asset> {
    assets: &'w mut LoadedAssets<T>,
    store: AssetStore,
    waits: bool,
}

impl<'w, T: Asset> Loaded<'w, T> {
    /// The same for code that holds the world.
    pub fn of(world: &'w mut World) -> Self {
        follow_root::<T>(world);
        let (store, waits) = (AssetStore::of(world), Loading::waits_for::<T>(world));
        Self {
            assets: world.init_singleton(),
            store,
            waits,
        }
    }

    /// Lends the assets beside the rest of the world.
    pub fn scope<R>(world: &mut World, work: impl FnOnce(&World, &mut Loaded<T>) -> R) -> R {
        /// Puts them back even if `work` panics.
        struct Lent<'a, T: Asset>(&'a mut World, LoadedAssets<T>);
        impl<T: Asset> Drop for Lent<'_, T> {
            fn drop(&mut self) {
                self.0.set_singleton(std::mem::take(&mut self.1));
            }
        }
        let Loaded {
            assets,
            store,
            waits,
        } = Loaded::of(world);
        let assets = std::mem::take(assets);
        let Lent(world, assets) = &mut Lent(world, assets);
        let mut loaded = Loaded {
            assets,
            store,
            waits,
        };
        work(world, &mut loaded)
    }

    /// A number that differs whenever an asset of this type has been asked for anew, has arrived or
    /// has gone. Code that skips its work while nothing changes must watch this too. It is for caches,
    /// and differs from run to run.
    pub fn revision(world: &World) -> u64 {
        (world.singleton::<LoadedAssets<T>>()).map_or(0, |assets| assets.revision)
    }

    /// The asset at `path`. It is `None` until it has arrived, if it failed to load, and for the
    /// empty path.
    pub fn get(&mut self, path: impl Into<AssetPath>) -> Option<Arc<T>> {
        let path = Some(path.into()).filter(|path| !path.is_empty())?;
        let Poll::Ready(result) = self.poll(&path) else {
            return None;
        };
        (result.inspect_err(|_| driver::log_error::<T>(&self.store, &path))).ok()
    }

    /// As [`get`](Self::get), and tells an asset that is on its way from one that failed. The
    /// error's words differ between machines, so keep them out of the simulation.
    pub fn poll(&mut self, path: impl Into<AssetPath>) -> Poll<Result<Arc<T>, LoadError>> {
        let path = path.into();
        match self.waits {
            true => Poll::Ready(self.wait(path)),
            false => self.ask(path).asset.clone(),
        }
    }

    /// The asset, waiting for it even in a window, which then stands still.
    pub fn wait(&mut self, path: impl Into<AssetPath>) -> Result<Arc<T>, LoadError> {
        let path = path.into();
        if let Some(held) = self.assets.held.get_mut(&path)
            && let Poll::Ready(result) = &held.asset
        {
            held.used = true;
            return result.clone();
        }
        let result = driver::load::<T>(&self.store, &path);
        self.put(path, Held::new(Poll::Ready(result.clone())));
        result.map(|(asset, _)| asset)
    }

    /// Starts to load an asset that will be needed later, and keeps it until it is
    /// [unloaded](Self::unload). With no window, and in a program's first frame, it is there by the
    /// end of the frame.
    pub fn preload(&mut self, path: impl Into<AssetPath>) {
        let path = path.into();
        if !path.is_empty() {
            self.ask(path).pinned = true;
        }
    }

    fn ask(&mut self, path: AssetPath) -> &mut Held<T> {
        let assets = &mut *self.assets;
        let held = assets.held.entry(path).or_insert_with_key(|path| {
            let _ = self.store.request::<T>(path);
            (assets.revision, assets.has_asked) = (next_revision(), true);
            Held::new(Poll::Pending)
        });
        held.used = true;
        held
    }

    /// Whether the asset at `path` has arrived. It starts no load.
    pub fn contains(&self, path: impl Into<AssetPath>) -> bool {
        let held = self.assets.held.get(&path.into());
        held.is_some_and(|held| matches!(held.asset, Poll::Ready(Ok(_))))
    }

    /// Puts an asset made by the game at `path`, where it hides any file until it is unloaded.
    pub fn insert(&mut self, path: impl Into<AssetPath>, asset: T) {
        let held = Held {
            inserted: true,
            pinned: true,
            ..Held::new(Poll::Ready(Ok((Arc::new(asset), 0))))
        };
        self.put(path.into(), held);
    }

    /// Lets go of an asset. Its memory is freed once no snapshot holds it.
    pub fn unload(&mut self, path: impl Into<AssetPath>) {
        if self.assets.held.remove(&path.into()).is_some() {
            self.assets.revision = next_revision();
        }
    }

    /// Lets go of all of them.
    pub fn unload_all(&mut self) {
        self.assets.held.clear();
        self.assets.revision = next_revision();
    }

    /// Lets go of those that are not `in_use` and have not been asked for since the last call.
    /// Preloaded and inserted ones stay.
    pub fn unload_unused<'a>(&mut self, in_use: impl IntoIterator<Item = &'a AssetPath>) {
        let all = &mut self.assets.held;
        for path in in_use {
            if let Some(held) = all.get_mut(path) {
                held.used = true;
            }
        }
        let before = all.len();
        all.retain(|_, held| std::mem::take(&mut held.used) || held.pinned);
        if all.len() != before {
            self.assets.revision = next_revision();
        }
    }

    /// If frames wait for this type, ends the loads that this frame has started.
    pub(super) fn wait_for_preloads(world: &mut World) {
        let assets = world.singleton_mut::<LoadedAssets<T>>();
        if !assets.is_some_and(|assets| std::mem::take(&mut assets.has_asked)) {
            return;
        }
        let mut loaded = Loaded::<T>::of(world);
        let all = loaded.assets.held.iter();
        let pending = all.filter(|(_, held)| loaded.waits && held.asset.is_pending());
        for path in pending.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            let _ = loaded.wait(path);
        }
    }

    pub(super) fn put(&mut self, path: AssetPath, mut held: Held<T>) {
        held.pinned |= self.assets.held.get(&path).is_some_and(|old| old.pinned);
        self.assets.held.insert(path, held);
        self.assets.revision = next_revision();
    }
}

impl<T: Asset> SystemParam for Loaded<'_, T> {
    type Source = (
        source::Write<LoadedAssets<T>>,
        source::Read<AssetStore>,
        source::Read<Loading>,
        source::Read<AssetTypes>,
    );
    type Setup = ();
    type Item<'w> = Loaded<'w, T>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        world.init_singleton::<LoadedAssets<T>>();
        world.init_singleton::<AssetStore>();
        world.init_singleton::<Loading>();
        world.init_singleton::<AssetTypes>();
        Ok(())
    }

    fn prepare(world: &mut World, (): &()) {
        follow_root::<T>(world);
    }

    fn build<'w>(
        (assets, store, loading, types): <Self::Source as source::Source>::Item<'w>,
        (): &'w (),
    ) -> Loaded<'w, T> {
        Loaded {
            assets,
            store: store.clone(),
            waits: loading.waits::<T>(types),
        }
    }
}
