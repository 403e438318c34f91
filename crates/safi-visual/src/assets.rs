//! The asset store, with shorthands for models, images and shaders.

use std::ops::Deref;
use std::sync::Arc;

use safi_core::ecs::{Component, World};
use safi_core::store::AssetStore;
use safi_core::{AssetPath, AssetRoot};
use safi_store::{driver, excerpt};

use crate::loaders::{FontLoader, GltfLoader, ImageLoader, Ktx2Loader, ShaderLoader};
use crate::{
    Image, LoadError, MaterialData, Mesh, ModelData, ModelNode, ModelPart, NodePose, Shader,
    SourceFile,
};

/// The world's [`AssetStore`], with shorthands for models, images and shaders: a singleton outside
/// the simulation. Clones share it.
///
/// Components name assets by path, and the engine loads them, so most games need this only to
/// add assets made by code, or to show progress.
#[derive(Component, Clone)]
#[component(transient, path = "safi::Assets")]
pub struct Assets(AssetStore);

impl Default for Assets {
    fn default() -> Self {
        let store = AssetStore::default();
        let added = [
            store.add_loader(GltfLoader),
            store.add_loader(ImageLoader),
            store.add_loader(ShaderLoader),
            store.add_loader(Ktx2Loader),
            store.add_loader(FontLoader),
        ];
        debug_assert!(added.iter().all(Result::is_ok));
        Self(store)
    }
}

impl Deref for Assets {
    type Target = AssetStore;

    fn deref(&self) -> &AssetStore {
        &self.0
    }
}

impl Assets {
    /// The world's store, with paths counting from the world's [`AssetRoot`] as it is now. A system
    /// can take `&Assets` instead.
    pub fn of(world: &World) -> Self {
        let assets = world.singleton::<Self>().cloned().unwrap_or_default();
        assets.set_root(AssetRoot::of(world));
        assets
    }

    /// Makes this the world's store, to share it among worlds. It gains the loaders that the world
    /// has. Do it before anything loads.
    pub fn use_in(self, world: &mut World) {
        world.set_singleton(self);
        Self::unite(world);
    }

    /// Makes this singleton and the world's [`AssetStore`] one store. A game may have set one of
    /// its own, to share it among worlds, and that one stays.
    pub(crate) fn unite(world: &mut World) {
        let store = AssetStore::of(world);
        match world.singleton::<Self>().cloned() {
            None => world.set_singleton(Self(store)),
            Some(own) if driver::copy_loaders(&own, &store) => {
                own.set_root(AssetRoot::of(world));
                world.set_singleton(own.0);
            }
            Some(_) => {}
        }
    }

    /// The model at `path`, waiting for it to load. It stays in the store while the result is kept,
    /// so this also loads ahead what a game will spawn later.
    pub fn model(&self, path: impl Into<AssetPath>) -> Result<Arc<ModelData>, LoadError> {
        self.load(path)
    }

    /// Keeps a model made by code, and gives its path, `safi:NAME`, for a [`Model`](crate::Model).
    /// Add it before the first entity that names it: while one does, a second model of that name
    /// reaches no entity. For a mesh that changes, use [`CustomMesh`](crate::CustomMesh).
    pub fn add_model(&self, name: &str, model: ModelData) -> AssetPath {
        self.add(name, model)
    }

    /// [`add_model`](Self::add_model) for a single mesh. Triangles that lack normals get flat ones.
    pub fn add_mesh(&self, name: &str, mesh: Mesh) -> AssetPath {
        let mut node = ModelNode::new(name, None, NodePose::IDENTITY);
        node.parts.push(ModelPart {
            mesh: Arc::new(mesh.with_normals()),
            material: Arc::new(MaterialData::default()),
        });
        let mut model = ModelData::default();
        model.nodes.push(node);
        self.add_model(name, model)
    }

    /// Keeps an image made by code, in place of any of that name, and gives its path.
    pub fn add_image(&self, name: &str, image: Image) -> AssetPath {
        self.add(name, image)
    }

    /// Keeps WGSL that is not in a file, in place of any of that name, and gives its path.
    pub fn add_shader(&self, name: &str, source: impl Into<String>) -> AssetPath {
        let shader = Shader {
            name: name.to_owned(),
            source: source.into(),
        };
        self.add(name, shader)
    }

    /// Reads the file at `path` again in the background. If it is bad, the old contents stay. A
    /// model reaches its entities through [`poll_loads`](crate::poll_loads).
    pub fn reload(&self, path: impl Into<AssetPath>) {
        self.0.reload(path);
    }

    /// From now on, [`poll_loads`](crate::poll_loads) reloads each asset whose files change on disk.
    #[cfg(feature = "hot-reload")]
    pub fn watch(&self) -> std::io::Result<()> {
        self.0.watch()
    }

    /// The paths that are being loaded, each with the share of it that is done.
    pub fn loading(&self) -> Vec<(AssetPath, f32)> {
        self.0.loading()
    }

    /// The paths of the assets that are in memory.
    pub fn loaded(&self) -> Vec<AssetPath> {
        self.0.loaded()
    }

    /// What is wrong now, one line each: files that failed to load or reload, and clips and nodes
    /// that a model lacks. Each is also logged as a warning, once.
    pub fn problems(&self) -> Vec<String> {
        self.0.problems()
    }

    /// Every file that has been loaded so far, freed or not, with its latest hash. Sorted by path.
    pub fn files(&self) -> Vec<SourceFile> {
        self.0.files()
    }

    /// Reports that a component names a clip or a node that its model lacks.
    #[cold]
    pub(crate) fn report_unknown<'a>(
        &self,
        model: &AssetPath,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) {
        let known = known.take(30).collect::<Vec<_>>().join(", ");
        let known = excerpt(if known.is_empty() { "none" } else { &known });
        self.report_problem(&format!(
            "{model}: no {what} is named {name:?}; it has {known}"
        ));
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Assets").field(&self.loaded()).finish()
    }
}
