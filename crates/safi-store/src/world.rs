//! The store as part of a world.

use std::path::{Path, PathBuf};

use safi_ecs::{Component, World};

use crate::AssetStore;

/// The folder from which every [`AssetPath`](crate::AssetPath) counts. Without this singleton it is
/// the working directory.
#[derive(Component, Clone, Debug)]
#[component(transient, path = "safi::AssetRoot")]
pub struct AssetRoot(pub PathBuf);

impl AssetRoot {
    /// The world's asset folder.
    pub fn of(world: &World) -> &Path {
        world
            .singleton::<Self>()
            .map_or(Path::new(""), |root| &root.0)
    }
}

impl AssetStore {
    /// The world's store, with paths counting from the world's [`AssetRoot`] as it is now. A system
    /// can take `&AssetStore` instead.
    pub fn of(world: &World) -> Self {
        let store = world.singleton::<Self>().cloned().unwrap_or_default();
        store.set_root(AssetRoot::of(world));
        store
    }
}
