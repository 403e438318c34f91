//! The store, as games and plugins use it.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use safi_host::time::Instant;

use crate::driver::{self, typed};
use crate::entry::Entry;
use crate::history::Outcome;
use crate::jobs::Priority;
use crate::loader::AnyLoader;
use crate::state::{Shared, State, TypeKey};
use crate::{
    Asset, AssetKind, AssetLoader, AssetPath, BoxError, FileSource, LoadError, SourceFile, one_line,
};

/// Every asset of a game, by type and path: a singleton outside the simulation. Clones share it.
///
/// When a load ends depends on the machine, so the store's answers are for the picture, the
/// speakers and tools. Gameplay reads assets through the `Loaded` system parameter. While the
/// timeline shows the past, the store gives the versions that that frame had.
#[derive(Clone, Default)]
#[cfg_attr(feature = "ecs", derive(safi_ecs::Component))]
#[cfg_attr(feature = "ecs", component(transient, path = "safi::AssetStore"))]
pub struct AssetStore(pub(crate) Arc<Shared>);

impl AssetStore {
    /// Teaches the store a format. A second loader of the same type is ignored, and one that gives
    /// another type of asset the same name is refused.
    ///
    /// With an engine, use its `add_asset_loader`, which also lets gameplay read the assets.
    pub fn add_loader<L: AssetLoader>(&self, loader: L) -> Result<(), BoxError> {
        self.add_any_loader(TypeKey::of::<L::Asset>(), Arc::new(loader))
    }

    fn add_any_loader(&self, key: TypeKey, loader: Arc<dyn AnyLoader>) -> Result<(), BoxError> {
        let (mut state, name) = (self.0.lock(), loader.name());
        let own = state.shelf(key);
        let mut firsts = state.shelves.iter().map(|shelf| shelf.loaders.first());
        let namesake = firsts.position(|first| first.is_some_and(|one| one.name() == name));
        if namesake.is_some_and(|shelf| shelf != own) {
            return Err(format!("another type of asset is already named `{name}`").into());
        }
        let loaders = &mut state.shelves[own].loaders;
        if !(loaders.iter()).any(|known| known.loader_type() == loader.loader_type()) {
            loaders.push(loader);
        }
        Ok(())
    }

    /// The types of asset that have a loader, in the order of adding.
    pub fn kinds(&self) -> Vec<AssetKind> {
        let state = self.0.lock();
        let kinds = state.shelves.iter().filter_map(|shelf| {
            let extensions = shelf.loaders.iter().flat_map(|one| one.extensions());
            Some(AssetKind {
                name: shelf.loaders.first()?.name(),
                extensions: extensions.copied().collect(),
            })
        });
        kinds.collect()
    }

    /// The asset at `path`, waiting for it to load. It stays in the store while the result is kept.
    pub fn load<T: Asset>(&self, path: impl Into<AssetPath>) -> Result<Arc<T>, LoadError> {
        self.wait_for(TypeKey::of::<T>(), &path.into())
            .map(|version| typed(version.asset))
    }

    /// Starts to load an asset if need be, and never waits.
    pub fn request<T: Asset>(&self, path: impl Into<AssetPath>) -> Poll<Result<Arc<T>, LoadError>> {
        driver::request(self, TypeKey::of::<T>(), &path.into()).map_ok(typed)
    }

    /// As [`load`](Self::load), but gives up waiting after `timeout`. The load goes on.
    pub fn load_within<T: Asset>(
        &self,
        path: impl Into<AssetPath>,
        timeout: Duration,
    ) -> Poll<Result<Arc<T>, LoadError>> {
        let (path, start) = (path.into(), Instant::now());
        let mut state = self.0.lock();
        let shelf = state.shelf(TypeKey::of::<T>());
        loop {
            let answer = self.0.answer(&mut state, shelf, &path, Priority::Urgent);
            let left = timeout.saturating_sub(start.elapsed());
            if answer.is_ready() || left.is_zero() {
                return answer.map_ok(|version| typed(version.asset));
            }
            state = self.0.wait(state, left);
        }
    }

    pub(crate) fn wait_for(&self, key: TypeKey, path: &AssetPath) -> Outcome {
        self.wait_until(|state| {
            let shelf = state.shelf(key);
            self.0.answer(state, shelf, path, Priority::Urgent)
        })
    }

    pub(crate) fn wait_until<R>(&self, mut ask: impl FnMut(&mut State) -> Poll<R>) -> R {
        let mut state = self.0.lock();
        loop {
            if let Poll::Ready(answer) = ask(&mut state) {
                return answer;
            }
            state = self.0.wait(state, Duration::MAX);
        }
    }

    /// Keeps an asset made by code, in place of any of that name, and gives its path: `safi:NAME`.
    /// It has no history: a seek shows whichever was added last.
    pub fn add<T: Asset>(&self, name: &str, asset: T) -> AssetPath {
        let (mut state, path) = (self.0.lock(), AssetPath::of_name(name));
        let shelf = state.shelf(TypeKey::of::<T>());
        let shelf = &mut state.shelves[shelf];
        (shelf.entries).insert(path.clone(), Entry::added(Arc::new(asset)));
        shelf.revision += 1;
        self.0.finished.notify_all();
        path
    }

    /// Loads again, in the background, every asset in the store that is made from the file at `path`.
    /// If the file is now bad, the old contents stay.
    pub fn reload(&self, path: impl Into<AssetPath>) {
        let (mut state, path) = (self.0.lock(), path.into());
        let file = path.under(state.root.strip_prefix(".").unwrap_or(&state.root));
        // The simulation may hold a version that the store has let go of.
        state.has_reloaded = true;
        for shelf in 0..state.shelves.len() {
            let entries = state.shelves[shelf].entries.iter();
            let users = entries.filter(|(own, entry)| **own == path || entry.files.contains(&file));
            let users: Vec<_> = users.map(|(own, _)| own.clone()).collect();
            for user in users.iter().filter(|user| user.is_file()) {
                self.0.start(&mut state, shelf, user, Priority::Queued);
            }
        }
    }

    /// Lets go of an asset now, so that the next request reads its file again. While a run's history
    /// is kept it stays, since a seek may need it.
    pub fn unload<T: Asset>(&self, path: impl Into<AssetPath>) {
        let mut state = self.0.lock();
        let shelf = state.shelf(TypeKey::of::<T>());
        if state.moment.is_none() {
            state.shelves[shelf].entries.remove(&path.into());
            state.shelves[shelf].revision += 1;
            self.0.finished.notify_all();
        }
    }

    /// Waits until nothing is loading, as a test does after a [`reload`](Self::reload).
    pub fn wait_until_idle(&self) {
        self.wait_until(
            |state| match state.entries().any(|(_, entry)| entry.loading.is_some()) {
                true => Poll::Pending,
                false => Poll::Ready(()),
            },
        );
    }

    /// A number that changes whenever the answer for some asset of this type may have. Code that
    /// keeps what it made from an asset asks again then.
    pub fn revision<T: Asset>(&self) -> u64 {
        let state = self.0.lock();
        let shelf = state.find(TypeId::of::<T>());
        shelf.map_or(0, |shelf| state.shelves[shelf].revision)
    }

    /// Whether the picture may go without what is still loading, as in a window. If not, it should
    /// wait, so that a screenshot is the same every time.
    pub fn is_in_background(&self) -> bool {
        self.0.lock().in_background
    }

    /// Keeps these assets as if they had just been asked for. One that is neither held nor asked
    /// for is freed after a few seconds.
    pub fn keep<'a, T: Asset>(&self, paths: impl IntoIterator<Item = &'a AssetPath>) {
        driver::keep(self, TypeKey::of::<T>(), &mut paths.into_iter());
    }

    /// The paths that are being loaded, each with the share of it that is done.
    pub fn loading(&self) -> Vec<(AssetPath, f32)> {
        let progress = |(path, entry): (&AssetPath, &Entry)| {
            Some((path.clone(), entry.loading.as_ref()?.1.fraction()))
        };
        self.0.lock().entries().filter_map(progress).collect()
    }

    /// The paths of the assets that are in memory.
    pub fn loaded(&self) -> Vec<AssetPath> {
        let state = self.0.lock();
        let held = state.entries().filter(|(_, entry)| entry.current.is_some());
        held.map(|(path, _)| path.clone()).collect()
    }

    /// The assets whose latest load failed.
    pub fn errors(&self) -> Vec<(AssetPath, LoadError)> {
        let error =
            |(path, entry): (&AssetPath, &Entry)| Some((path.clone(), entry.error.clone()?));
        self.0.lock().entries().filter_map(error).collect()
    }

    /// What is wrong now, one line each: the [`errors`](Self::errors), and what has been
    /// [reported](Self::report_problem).
    pub fn problems(&self) -> Vec<String> {
        let errors = self.errors().into_iter();
        let mut lines: Vec<_> = errors.map(|(_, error)| error.to_string()).collect();
        // One file may have failed as two types of asset.
        let mut seen = BTreeSet::new();
        lines.retain(|line| seen.insert(line.clone()));
        lines.extend(self.0.lock().reported.keys().cloned());
        lines
    }

    /// Reports a mistake in the use of an asset, such as a clip that a model lacks. It is logged
    /// once, and is among the [`problems`](Self::problems) for as long as it is reported again.
    pub fn report_problem(&self, problem: &str) {
        let line = one_line(problem);
        if self.0.lock().reported.insert(line.clone(), true).is_none() {
            tracing::warn!("{line}");
        }
    }

    /// Every file that has been loaded so far, freed or not, with its latest hash. Sorted by path.
    pub fn files(&self) -> Vec<SourceFile> {
        let file = |(path, &hash): (&PathBuf, _)| SourceFile::new(path, hash);
        self.0.lock().files.iter().map(file).collect()
    }

    /// Where files come from: the [`Disk`](crate::Disk) at first.
    pub fn file_source(&self) -> Arc<dyn FileSource> {
        self.0.lock().source.clone()
    }

    /// Reads every file from `source` from now on. Set it before anything is loaded.
    pub fn set_file_source(&self, source: impl FileSource + 'static) {
        self.0.lock().source = Arc::new(source);
    }

    /// Sets the folder from which paths count, and forgets what was loaded from another. An engine
    /// keeps it equal to the world's `AssetRoot`.
    pub fn set_root(&self, folder: &Path) {
        let mut state = self.0.lock();
        if state.root.as_os_str() == folder.as_os_str() || state.root == folder {
            return;
        }
        state.root = folder.to_owned();
        for shelf in &mut state.shelves {
            let stays =
                |path: &AssetPath| !path.is_file() || Path::new(path.as_str()).is_absolute();
            shelf.entries.retain(|path, _| stays(path));
            shelf.revision += 1;
        }
        self.0.finished.notify_all();
    }
}

impl fmt::Debug for AssetStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetStore").field(&self.loaded()).finish()
    }
}
