//! The assets that the simulation has been given.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;
use std::task::Poll;

use safi_ecs::{self as ecs, Component, SystemParam, World, source};
use safi_store::driver::{TypeKey, typed};
use safi_store::{Asset, AssetPath, AssetRoot, AssetStore, LoadError};

use super::arrival::{AssetTypes, Loading};
use super::holdings::{Held, Holdings};

/// The simulation's assets of one type. Snapshots share them, so each keeps the versions it had.
#[derive(Component)]
#[component(internal, heap = Self::heap, path = "safi::LoadedAssets")]
pub struct LoadedAssets<T: Asset>(pub(super) Holdings, PhantomData<T>);

impl<T: Asset> LoadedAssets<T> {
    pub(super) fn holding(holdings: Holdings) -> Self {
        Self(holdings, PhantomData)
    }

    fn heap(&self) -> usize {
        self.0.held.len() * size_of::<(AssetPath, Held)>()
    }
}

// The derives would ask for `T: Clone` and `T: Default`.
impl<T: Asset> Clone for LoadedAssets<T> {
    fn clone(&self) -> Self {
        Self::holding(self.0.clone())
    }
}

impl<T: Asset> Default for LoadedAssets<T> {
    fn default() -> Self {
        Self::holding(Holdings::new(TypeKey::of::<T>()))
    }
}

/// How to find one type's [`Holdings`] in a world.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) key: TypeKey,
    pub(super) get: fn(&World) -> Option<&Holdings>,
    pub(super) get_mut: fn(&mut World) -> &mut Holdings,
}

impl Access {
    pub(super) fn of<T: Asset>() -> Self {
        Self {
            key: TypeKey::of::<T>(),
            get: |world| Some(&world.singleton::<LoadedAssets<T>>()?.0),
            get_mut: |world| &mut world.init_singleton::<LoadedAssets<T>>().0,
        }
    }

    /// Forgets what was loaded from another folder than the world's asset root.
    fn follow_root(&self, world: &mut World) {
        let root = AssetRoot::of(world);
        if (self.get)(world).is_none_or(|assets| assets.root.as_os_str() != root.as_os_str()) {
            let root = root.to_owned();
            world.init_singleton::<AssetStore>().set_root(&root);
            (self.get_mut)(world).replace(BTreeMap::new(), root);
        }
    }

    /// The assets, their store, and whether the frame waits for them.
    pub(super) fn open<'w>(&self, world: &'w mut World) -> (&'w mut Holdings, AssetStore, bool) {
        self.follow_root(world);
        let (store, waits) = (
            AssetStore::of(world),
            Loading::waits_for(world, self.key.id),
        );
        ((self.get_mut)(world), store, waits)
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
    assets: &'w mut Holdings,
    store: AssetStore,
    waits: bool,
    of: PhantomData<T>,
}

impl<'w, T: Asset> Loaded<'w, T> {
    /// The same for code that holds the world.
    pub fn of(world: &'w mut World) -> Self {
        let (assets, store, waits) = Access::of::<T>().open(world);
        Self {
            assets,
            store,
            waits,
            of: PhantomData,
        }
    }

    /// Lends the assets beside the rest of the world.
    pub fn scope<R>(world: &mut World, work: impl FnOnce(&World, &mut Loaded<T>) -> R) -> R {
        /// Puts them back even if `work` panics.
        struct Lent<'a>(&'a mut World, Access, Holdings);
        impl Drop for Lent<'_> {
            fn drop(&mut self) {
                std::mem::swap((self.1.get_mut)(self.0), &mut self.2);
            }
        }
        let access = Access::of::<T>();
        let (assets, store, waits) = access.open(world);
        let assets = std::mem::replace(assets, Holdings::new(access.key));
        let Lent(world, _, assets) = &mut Lent(world, access, assets);
        work(
            world,
            &mut Loaded {
                assets,
                store,
                waits,
                of: PhantomData,
            },
        )
    }

    /// A number that differs whenever an asset of this type has been asked for anew, has arrived or
    /// has gone. Code that skips its work while nothing changes must watch this too. It is for caches,
    /// and differs from run to run.
    pub fn revision(world: &World) -> u64 {
        (world.singleton::<LoadedAssets<T>>()).map_or(0, |assets| assets.0.revision)
    }

    /// The asset at `path`. It is `None` until it has arrived, if it failed to load, and for the
    /// empty path.
    pub fn get(&mut self, path: impl Into<AssetPath>) -> Option<Arc<T>> {
        self.assets
            .get(&self.store, path.into(), self.waits)
            .map(typed)
    }

    /// As [`get`](Self::get), and tells an asset that is on its way from one that failed. The
    /// error's words differ between machines, so keep them out of the simulation.
    pub fn poll(&mut self, path: impl Into<AssetPath>) -> Poll<Result<Arc<T>, LoadError>> {
        self.assets
            .poll(&self.store, path.into(), self.waits)
            .map_ok(typed)
    }

    /// The asset, waiting for it even in a window, which then stands still.
    pub fn wait(&mut self, path: impl Into<AssetPath>) -> Result<Arc<T>, LoadError> {
        self.assets.wait(&self.store, path.into()).map(typed)
    }

    /// Starts to load an asset that will be needed later, and keeps it until it is
    /// [unloaded](Self::unload). With no window, and in a program's first frame, it is there by the
    /// end of the frame.
    pub fn preload(&mut self, path: impl Into<AssetPath>) {
        let path = path.into();
        if !path.is_empty() {
            self.assets.ask(&self.store, path).pinned = true;
        }
    }

    /// Whether the asset at `path` has arrived. It starts no load.
    pub fn contains(&self, path: impl Into<AssetPath>) -> bool {
        self.assets.contains(&path.into())
    }

    /// Puts an asset made by the game at `path`, where it hides any file until it is unloaded.
    pub fn insert(&mut self, path: impl Into<AssetPath>, asset: T) {
        let held = Held {
            inserted: true,
            pinned: true,
            ..Held::new(Poll::Ready(Ok((Arc::new(asset), 0))))
        };
        self.assets.put(path.into(), held);
    }

    /// Lets go of an asset. Its memory is freed once no snapshot holds it.
    pub fn unload(&mut self, path: impl Into<AssetPath>) {
        self.assets.unload(&path.into());
    }

    /// Lets go of all of them.
    pub fn unload_all(&mut self) {
        self.assets.unload_all();
    }

    /// Lets go of those that are not `in_use` and have not been asked for since the last call.
    /// Preloaded and inserted ones stay.
    pub fn unload_unused<'a>(&mut self, in_use: impl IntoIterator<Item = &'a AssetPath>) {
        self.assets.unload_unused(&mut in_use.into_iter());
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
        Access::of::<T>().follow_root(world);
    }

    fn build<'w>(
        (assets, store, loading, types): <Self::Source as source::Source>::Item<'w>,
        (): &'w (),
    ) -> Loaded<'w, T> {
        Loaded {
            assets: &mut assets.0,
            store: store.clone(),
            waits: loading.waits(types, TypeId::of::<T>()),
            of: PhantomData,
        }
    }
}
