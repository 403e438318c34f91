//! The assets that the simulation has been given.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use safi_ecs::{self as ecs, Component, SystemParam, World, source};
use safi_store::{Asset, AssetPath, AssetRoot, AssetStore, LoadError, driver};

use super::arrival::Loading;

/// The simulation's assets of one type. Snapshots share them, so each keeps the versions it had.
#[derive(Component)]
#[component(internal, path = "safi::LoadedAssets")]
pub struct LoadedAssets<T: Asset> {
    pub(super) held: BTreeMap<AssetPath, Held<T>>,
    /// The folder from which their paths count.
    root: PathBuf,
}

pub(super) struct Held<T> {
    pub(super) asset: Poll<Result<Arc<T>, LoadError>>,
    pub(super) hash: u64,
    /// It was given by code, so no file can replace it.
    pub(super) inserted: bool,
    /// It has come or been named since [`Loaded::unload_unused`] last ran.
    used: bool,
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
        }
    }
}

impl<T: Asset> Default for LoadedAssets<T> {
    fn default() -> Self {
        Self {
            held: BTreeMap::new(),
            root: PathBuf::new(),
        }
    }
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

    /// The asset at `path`. It is `None` until it has arrived, if it failed to load, and for the
    /// empty path.
    pub fn get(&mut self, path: impl Into<AssetPath>) -> Option<Arc<T>> {
        let path = Some(path.into()).filter(|path| !path.is_empty())?;
        match self.poll(path) {
            Poll::Ready(result) => result.ok(),
            Poll::Pending => None,
        }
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
        if let Some(Poll::Ready(result)) = self.assets.held.get(&path).map(|held| &held.asset) {
            return result.clone();
        }
        let result = driver::load::<T>(&self.store, &path);
        let held = Held::new(Poll::Ready(result.clone()));
        self.assets.held.insert(path, held);
        result.map(|(asset, _)| asset)
    }

    /// Starts to load an asset that will be needed later. What a startup system preloads is there
    /// by the end of the first frame.
    pub fn preload(&mut self, path: impl Into<AssetPath>) {
        let path = path.into();
        if !path.is_empty() {
            self.ask(path);
        }
    }

    fn ask(&mut self, path: AssetPath) -> &Held<T> {
        self.assets.held.entry(path).or_insert_with_key(|path| {
            let _ = self.store.request::<T>(path);
            Held::new(Poll::Pending)
        })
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
            ..Held::new(Poll::Ready(Ok((Arc::new(asset), 0))))
        };
        self.assets.held.insert(path.into(), held);
    }

    /// Lets go of an asset. Its memory is freed once no snapshot holds it.
    pub fn unload(&mut self, path: impl Into<AssetPath>) {
        self.assets.held.remove(&path.into());
    }

    /// Lets go of all of them.
    pub fn unload_all(&mut self) {
        self.assets.held.clear();
    }

    /// Lets go of those that are not `in_use`, unless they have come since the last call.
    pub fn unload_unused<'a>(&mut self, in_use: impl IntoIterator<Item = &'a AssetPath>) {
        for path in in_use {
            if let Some(held) = self.assets.held.get_mut(path) {
                held.used = true;
            }
        }
        (self.assets.held).retain(|_, held| std::mem::take(&mut held.used));
    }

    pub(super) fn wait_for_all(&mut self) {
        for (path, held) in &mut self.assets.held {
            if held.asset.is_pending() {
                *held = Held::new(Poll::Ready(driver::load(&self.store, path)));
            }
        }
    }

    pub(super) fn put(&mut self, path: AssetPath, held: Held<T>) {
        self.assets.held.insert(path, held);
    }
}

impl<T: Asset> SystemParam for Loaded<'_, T> {
    type Source = (
        source::Write<LoadedAssets<T>>,
        source::Read<AssetStore>,
        source::Read<Loading>,
    );
    type Setup = ();
    type Item<'w> = Loaded<'w, T>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        world.init_singleton::<LoadedAssets<T>>();
        world.init_singleton::<AssetStore>();
        world.init_singleton::<Loading>();
        Ok(())
    }

    fn prepare(world: &mut World, (): &()) {
        follow_root::<T>(world);
    }

    fn build<'w>(
        (assets, store, loading): <Self::Source as source::Source>::Item<'w>,
        (): &'w (),
    ) -> Loaded<'w, T> {
        Loaded {
            assets,
            store: store.clone(),
            waits: loading.waits::<T>(store),
        }
    }
}
