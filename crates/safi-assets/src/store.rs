//! The files that a game uses: loaded once on worker threads, shared, and freed when unused.

mod entry;
#[cfg(feature = "hot-reload")]
mod watch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use safi_core::ecs::{Component, World};
use safi_core::{AssetPath, AssetRoot};
use safi_model::{excerpt, one_line, spawn_on_loading_threads};

pub(crate) use self::entry::{Asset, Kind, Version};
use self::entry::{Entry, Loaded};
use crate::{
    Image, LoadError, LoadProgress, MaterialData, Mesh, ModelData, ModelNode, ModelPart, NodePose,
    Shader, SourceFile,
};

/// The store of models, images and shaders: a singleton outside the simulation. Clones share it.
///
/// Components name assets by path, and the engine loads them, so most games need this only to
/// add assets made by code, or to show progress.
#[derive(Component, Clone, Default)]
#[component(transient, path = "safi::Assets")]
pub struct Assets(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Default)]
struct State {
    root: PathBuf,
    /// One map for each [`Kind`].
    entries: [BTreeMap<AssetPath, Entry>; 3],
    files: BTreeMap<PathBuf, u64>,
    /// Mistakes in components, and whether each was made again since the last sweep.
    mistakes: BTreeMap<String, bool>,
    /// Models that a reload replaced during this run, which seeking may need again.
    replaced: Vec<(AssetPath, Version)>,
    in_run: bool,
    in_background: bool,
    /// Grows whenever an image or a shader comes or changes.
    revision: u64,
    loads_started: u64,
    #[cfg(feature = "hot-reload")]
    watcher: Option<watch::Watcher>,
}

impl Assets {
    /// The world's store, with paths counting from the world's [`AssetRoot`] as it is now. A system
    /// can take `&Assets` instead.
    pub fn of(world: &World) -> Self {
        let assets = world.singleton::<Self>().cloned().unwrap_or_default();
        assets.set_root(AssetRoot::of(world));
        assets
    }

    fn set_root(&self, folder: &Path) {
        let mut state = self.state();
        if state.root != folder {
            state.root = folder.to_owned();
            for entries in &mut state.entries {
                entries.retain(|name, _| !name.is_file() || Path::new(name.as_str()).is_absolute());
            }
            state.revision += 1;
            self.0.finished.notify_all();
        }
    }

    /// The model at `path`, waiting for it to load. It stays in the store while the result is kept,
    /// so this also loads ahead what a game will spawn later.
    pub fn model(&self, path: impl Into<AssetPath>) -> Result<Arc<ModelData>, LoadError> {
        self.wait_for(Kind::Model, &path.into())
            .map(Version::into_model)
    }

    /// Starts to load a model if need be, and never waits. When it is ready depends on the machine,
    /// so the answer must not steer the simulation: for that, look for a
    /// [`LoadedModel`](crate::LoadedModel).
    #[doc(hidden)]
    pub fn request_model(
        &self,
        path: impl Into<AssetPath>,
    ) -> Poll<Result<Arc<ModelData>, LoadError>> {
        self.request(Kind::Model, &path.into())
            .map_ok(Version::into_model)
    }

    /// Keeps a model made by code, and gives its path, `safi:NAME`, for a [`Model`](crate::Model).
    /// Add it before the first entity that names it: while one does, a second model of that name
    /// reaches no entity. For a mesh that changes, use [`CustomMesh`](crate::CustomMesh).
    pub fn add_model(&self, name: &str, model: ModelData) -> AssetPath {
        self.add(Kind::Model, name, Asset::Model(Arc::new(model)))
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
        self.add(Kind::Image, name, Asset::Image(Arc::new(image)))
    }

    /// Keeps WGSL that is not in a file, in place of any of that name, and gives its path.
    pub fn add_shader(&self, name: &str, source: impl Into<String>) -> AssetPath {
        let shader = Shader {
            name: name.to_owned(),
            source: source.into(),
        };
        self.add(Kind::Shader, name, Asset::Shader(Arc::new(shader)))
    }

    /// Reads the file at `path` again in the background. If it is bad, the old contents stay. A
    /// model reaches its entities through [`poll_loads`](crate::poll_loads).
    pub fn reload(&self, path: impl Into<AssetPath>) {
        let (mut state, path) = (self.state(), &path.into());
        for kind in Kind::ALL {
            if path.is_file() && state.entries[kind as usize].contains_key(path) {
                self.start(&mut state, kind, path);
            }
        }
    }

    /// The paths that are being loaded, each with the share of it that is done.
    pub fn loading(&self) -> Vec<(AssetPath, f32)> {
        let progress = |(name, entry): (&AssetPath, &Entry)| {
            Some((name.clone(), entry.progress()?.fraction()))
        };
        let state = self.state();
        state
            .entries
            .iter()
            .flatten()
            .filter_map(progress)
            .collect()
    }

    /// The paths of the assets that are in memory.
    pub fn loaded(&self) -> Vec<AssetPath> {
        let name = |(name, entry): (&AssetPath, &Entry)| entry.current().map(|_| name.clone());
        let state = self.state();
        state.entries.iter().flatten().filter_map(name).collect()
    }

    /// What is wrong now, one line each: files that failed to load or reload, and clips and nodes
    /// that a model lacks. Each is also logged as a warning, once.
    pub fn problems(&self) -> Vec<String> {
        let state = self.state();
        let entries = state.entries.iter().flat_map(BTreeMap::values);
        let errors = entries.filter_map(|entry| entry.error().map(ToString::to_string));
        errors.chain(state.mistakes.keys().cloned()).collect()
    }

    /// Every file that has been loaded so far, freed or not, with its latest hash. Sorted by path.
    pub fn files(&self) -> Vec<SourceFile> {
        let file = |(path, &hash): (&PathBuf, _)| SourceFile::new(path, hash);
        self.state().files.iter().map(file).collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, kind: Kind, name: &str, asset: Asset) -> AssetPath {
        let (mut state, path) = (self.state(), AssetPath::from(format!("safi:{name}")));
        state.entries[kind as usize].insert(path.clone(), Entry::added(asset));
        state.revision += 1;
        self.0.finished.notify_all();
        path
    }

    pub(crate) fn request(&self, kind: Kind, name: &AssetPath) -> Poll<Result<Version, LoadError>> {
        self.poll(&mut self.state(), kind, name)
    }

    pub(crate) fn wait_for(&self, kind: Kind, name: &AssetPath) -> Result<Version, LoadError> {
        let mut state = self.state();
        loop {
            if let Poll::Ready(result) = self.poll(&mut state, kind, name) {
                return result;
            }
            state = (self.0.finished.wait(state)).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// The model as it was when it had this hash, or else as it is now.
    pub(crate) fn model_version(&self, name: &AssetPath, hash: u64) -> Result<Version, LoadError> {
        let is_it = |(old, version): &&(AssetPath, Version)| old == name && version.hash == hash;
        let replaced = self.state().replaced.iter().find(is_it).cloned();
        replaced.map_or_else(|| self.wait_for(Kind::Model, name), |(_, old)| Ok(old))
    }

    fn poll(
        &self,
        state: &mut State,
        kind: Kind,
        name: &AssetPath,
    ) -> Poll<Result<Version, LoadError>> {
        match state.entries[kind as usize].get_mut(name) {
            Some(entry) => entry.poll(),
            None => {
                self.start(state, kind, name);
                Poll::Pending
            }
        }
    }

    fn start(&self, state: &mut State, kind: Kind, name: &AssetPath) {
        state.loads_started += 1;
        let (ticket, progress) = (state.loads_started, LoadProgress::default());
        let entry = state.entries[kind as usize].entry(name.to_owned());
        entry.or_default().begin(ticket, progress.clone());
        let (store, root, name) = (Arc::downgrade(&self.0), state.root.clone(), name.to_owned());
        spawn_on_loading_threads(move || {
            let loaded = Loaded::read(kind, &root, &name, &progress);
            if let Some(store) = store.upgrade().map(Self) {
                store.state().finish(kind, &name, ticket, loaded);
                store.0.finished.notify_all();
            }
        });
    }

    /// Whether the picture may go without what is still loading.
    pub(crate) fn is_in_background(&self) -> bool {
        self.state().in_background
    }

    /// Lets loads run in the background from now on, and starts those of files that have changed.
    pub(crate) fn run_in_background(&self) {
        let mut state = self.state();
        state.in_background = true;
        #[cfg(feature = "hot-reload")]
        for (kind, name) in watch::changed(&mut state) {
            self.start(&mut state, kind, &name);
        }
    }

    pub(crate) fn set_in_run(&self, in_run: bool) {
        self.state().in_run = in_run;
    }

    pub(crate) fn revision(&self) -> u64 {
        self.state().revision
    }

    /// Frees what nothing has held or asked for since the last sweep, and that is not in `named`.
    pub(crate) fn sweep<'a>(&self, named: impl Iterator<Item = (Kind, &'a AssetPath)>) {
        let mut state = self.state();
        for (kind, name) in named.filter(|(_, name)| !name.is_empty()) {
            if let Some(entry) = state.entries[kind as usize].get_mut(name) {
                entry.keep();
            }
        }
        for entries in &mut state.entries {
            entries.retain(|_, entry| entry.survives_sweep());
        }
        state.mistakes.retain(|_, again| std::mem::take(again));
        if !state.in_run {
            state.replaced.clear();
        }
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
        let known = if known.is_empty() { "none" } else { &known };
        let line = format!(
            "{model}: no {what} is named {name:?}; it has {}",
            excerpt(known)
        );
        let line = one_line(&line);
        if self.state().mistakes.insert(line.clone(), true).is_none() {
            tracing::warn!("{line}");
        }
    }
}

impl State {
    fn finish(&mut self, kind: Kind, name: &AssetPath, ticket: u64, loaded: Loaded) {
        let entry = self.entries[kind as usize].get_mut(name);
        let Some(entry) = entry.filter(|entry| entry.awaits(ticket)) else {
            return;
        };
        let old = entry.current().cloned();
        let files = entry.finish(loaded);
        (self.files).extend(files.into_iter().map(|file| (file.path, file.hash)));
        #[cfg(feature = "hot-reload")]
        if let Some(watcher) = &mut self.watcher {
            watcher.cover(entry.paths());
        }
        let hash = entry.current().map(|now| now.hash);
        match (kind, old) {
            (Kind::Model, Some(old)) if Some(old.hash) != hash => {
                self.replaced.push((name.to_owned(), old));
            }
            (Kind::Model, _) => {}
            _ => self.revision += 1,
        }
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Assets").field(&self.loaded()).finish()
    }
}
