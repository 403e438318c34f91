//! A scene file in memory, and how it enters a world.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use safi_core::ecs::{Component, Entity, World};
use safi_core::store::{AssetStore, FileSource, Loaded};
use safi_core::{AssetPath, AssetRoot, Generated, Transform};
use safi_store::driver;
use xxhash_rust::xxh3::xxh3_64;

use super::parse::{Outline, Parser};
use super::text::{Strict, to_strict_json};
use super::{Checked, Ids, SceneLoader, read_file, read_file_in};
use crate::error::Result;
use crate::id::Salt;
use crate::levels::{self, Carried};
use crate::prefab::{self, Fetch, IfLoading, Nested, PrefabCache, Templates};
use crate::record::{self, Members, Role};
use crate::tree::roots;
use crate::{Prefab, SceneError, singletons};

/// The JSON Schema of scene files.
pub const SCENE_SCHEMA: &str = include_str!("../../scene.schema.json");

/// A scene file that has been read and whose outline is sound. Its components are checked when it
/// meets a world, which knows their types.
///
/// Cloning one is cheap.
#[derive(Clone)]
pub struct Scene(pub(super) Arc<Parsed>);

pub(super) struct Parsed {
    source: Source,
    /// Strict JSON.
    pub(super) text: String,
    pub(super) outline: Outline,
    /// The store loaded it, and the prefabs that it places.
    is_asset: bool,
    files_named: OnceLock<[BTreeSet<AssetPath>; 2]>,
}

/// The file that a scene came from, as it was then.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Source {
    /// Where it is.
    pub path: PathBuf,
    /// The XXH3 hash of its bytes.
    pub hash: u64,
    /// Whether it had comments, which saving drops.
    pub had_comments: bool,
}

impl Source {
    /// The file that `scene` came from.
    pub fn of(scene: &Scene) -> &Self {
        scene.source()
    }
}

/// The singleton that [`Scene::open`] leaves, so that the undo history knows to start again.
#[derive(Component, Clone)]
#[component(internal, unsaved, path = "safi::JustOpened")]
pub struct JustOpened(pub Arc<Source>);

/// What the world keeps of the open file beside its entities.
#[derive(Component, Clone)]
#[component(internal, path = "safi::OpenFile")]
pub struct OpenFile {
    /// Of the file's bytes, as they were when it was opened.
    pub(crate) hash: u64,
    /// From the asset root.
    pub(crate) path: AssetPath,
    /// One more than that of the scene which it replaced.
    pub(crate) nth: u64,
    pub(super) keys: Arc<Members>,
    pub(super) had_comments: bool,
}

/// The way from the asset root to the folder of `file`.
pub fn folder_of(world: &World, file: &Path) -> AssetPath {
    AssetPath::between(AssetRoot::of(world), file.parent().unwrap_or(file))
}

impl Scene {
    /// Reads a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Self::parse(read_file(path.as_ref())?, path)
    }

    /// Reads a file's contents. `path` is for messages, and says where its asset paths count from.
    pub fn parse(bytes: impl Into<Vec<u8>>, path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let (bytes, path) = (bytes.into(), path.as_ref());
        let hash = xxh3_64(&bytes);
        let Strict { text, had_comments } = to_strict_json(bytes, path)?;
        let outline = Parser { path, text: &text }.outline()?;
        let source = Source {
            path: path.to_owned(),
            hash,
            had_comments,
        };
        Ok(Self(Arc::new(Parsed {
            source,
            text,
            outline,
            is_asset: false,
            files_named: OnceLock::new(),
        })))
    }

    /// Reads a file from `files`, such as the store's [`file_source`](AssetStore::file_source).
    pub fn read_from(files: &dyn FileSource, path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Self::parse(read_file_in(files, path.as_ref())?, path)
    }

    pub(super) fn into_asset(mut self) -> Self {
        if let Some(parsed) = Arc::get_mut(&mut self.0) {
            parsed.is_asset = true;
        }
        self
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.0.source.path
    }

    /// How many entities it has, without the contents of its prefabs.
    pub fn entity_count(&self) -> usize {
        self.0.outline.entities.len()
    }

    /// Replaces the world's entities with the scene's. Roots that are [`Generated`] stay. On an
    /// error the world is untouched.
    ///
    /// A scene that came as a [`Loaded`] asset has its prefabs with it, so opening it reads no file.
    /// Any other has them all read again, and waits for that.
    ///
    /// Returns the warnings, which are also logged.
    pub fn open(&self, world: &mut World) -> Result<Vec<String>, SceneError> {
        self.open_carrying(world, |_| Carried::default())
    }

    /// `carry` runs once nothing can fail.
    pub(crate) fn open_carrying(
        &self,
        world: &mut World,
        carry: fn(&mut World) -> Carried,
    ) -> Result<Vec<String>> {
        let warnings = open(self, world, &folder_of(world, self.path()), carry)?;
        world.set_singleton(JustOpened(Arc::new(self.source().clone())));
        Ok(warnings)
    }

    /// Adds the entities of a scene that came as an asset, with `prefix` before their ids.
    pub(crate) fn add_beside(&self, world: &mut World, prefix: &str) -> Result<Vec<Entity>> {
        let folder = folder_of(world, self.path());
        let (mut checked, _) = Loaded::<Self>::scope(world, |world, scenes| {
            self.check_whole(world, &folder, Ids::Prefixed(prefix), &mut |path| {
                scenes.wait(path)
            })
        })?;
        Carried::make_room(world, &mut checked.records, None);
        let entities = record::spawn(world, &checked.records, Role::Authored)?;
        prefab::fill_instances(world, entities.clone(), IfLoading::Wait);
        (checked.warnings.iter()).for_each(|warning| tracing::warn!("{warning}"));
        Ok(entities)
    }

    /// The files of its prefabs and of its models, as it writes them.
    pub(crate) fn files_named(&self) -> &[BTreeSet<AssetPath>; 2] {
        let named_by = |component: &str| {
            let all = self
                .0
                .outline
                .entities
                .iter()
                .flat_map(|one| &one.components);
            let texts = all
                .filter(|(name, _)| name == component)
                .map(|(_, text)| &self.text()[text.clone()]);
            // A `Model` has its path under the same key.
            let paths =
                texts.filter_map(|text| Some(serde_json::from_str::<Prefab>(text).ok()?.path));
            paths.filter(AssetPath::is_file).collect()
        };
        (self.0.files_named).get_or_init(|| ["Prefab", "Model"].map(named_by))
    }

    /// Adds an instance of the scene at once, and returns its root: an entity with a [`Prefab`] and
    /// a `Transform`, whose children are the scene's roots.
    pub fn spawn(&self, world: &mut World) -> Result<Entity, SceneError> {
        crate::install::prepare(world);
        let path = AssetPath::between(AssetRoot::of(world), self.path());
        self.offer_as(world, &path);
        prefab::check(world, &path).inspect_err(|_| Loaded::<Self>::of(world).unload(&path))?;
        let instance = world.spawn((Prefab::new(path), Transform::default()));
        prefab::fill_instances(world, vec![instance], IfLoading::Wait);
        Ok(instance)
    }

    /// Makes this the scene at `path`, unless the simulation has one. If the file there is the
    /// same, the store's copy is taken, so that it reloads and recordings hold its hash.
    fn offer_as(&self, world: &mut World, path: &AssetPath) {
        let files = AssetStore::of(world).file_source();
        let mut scenes = Loaded::<Self>::of(world);
        if scenes.contains(path) {
            return;
        }
        let is_same = |stored: Arc<Self>| stored.source().hash == self.source().hash;
        let exists = || self.0.is_asset || files.size(self.path()).is_ok();
        if !(exists() && scenes.wait(path).is_ok_and(is_same)) {
            scenes.insert(path, self.clone());
        }
    }

    /// Everything about opening that can fail. Also gives the templates of the scene's prefabs.
    fn check_whole(
        &self,
        world: &World,
        folder: &AssetPath,
        ids: Ids,
        fetch: &mut Fetch,
    ) -> Result<(Checked, Templates)> {
        let mut checked = self.check(world, folder, ids)?;
        let name = self.path().file_name().unwrap_or_default();
        let chain = &mut vec![Path::new(folder.as_str()).join(name).into()];
        let (mut templates, total) = (Templates::default(), &mut Nested::default());
        templates.add_nested(world, self, &mut checked, chain, fetch, total)?;
        Ok((checked, templates))
    }

    /// The same against the prefabs' files as they are now.
    fn check_with_files(&self, world: &World, folder: &AssetPath) -> Result<(Checked, Templates)> {
        let store = AssetStore::of(world);
        let added = store.add_loader(SceneLoader);
        added.map_err(|error| SceneError::Refused(error.to_string()))?;
        driver::expire::<Self>(&store);
        self.check_whole(world, folder, Ids::Kept, &mut |path| store.load(path))
    }

    pub(crate) fn source(&self) -> &Source {
        &self.0.source
    }

    /// Its text as strict JSON, which [`parse`](Self::parse) reads back as the same scene.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn is_open_in(world: &World) -> bool {
        world.singleton::<OpenFile>().is_some()
    }

    pub(super) fn parser(&self) -> Parser<'_> {
        Parser {
            path: self.path(),
            text: &self.0.text,
        }
    }
}

/// Fails if [`open_scene_in`] would, and changes nothing.
pub fn check_scene(scene: &Scene, world: &World, folder: &AssetPath) -> Result<()> {
    scene.check_with_files(world, folder).map(drop)
}

/// Opens a scene whose asset paths count from `folder`, and leaves no [`JustOpened`].
pub fn open_scene_in(scene: &Scene, world: &mut World, folder: &AssetPath) -> Result<Vec<String>> {
    open(scene, world, folder, |_| Carried::default())
}

fn open(
    scene: &Scene,
    world: &mut World,
    folder: &AssetPath,
    carry: fn(&mut World) -> Carried,
) -> Result<Vec<String>> {
    crate::install::prepare(world);
    let (
        Checked {
            mut records,
            singletons,
            unknown,
            warnings,
        },
        templates,
    ) = match scene.0.is_asset {
        true => Loaded::<Scene>::scope(world, |world, scenes| {
            scene.check_whole(world, folder, Ids::Kept, &mut |path| scenes.wait(path))
        })?,
        false => scene.check_with_files(world, folder)?,
    };
    if !scene.0.is_asset {
        Loaded::<Scene>::of(world).unload_all();
    }
    let (carried, nth) = (carry(world), levels::times_opened(world) + 1);
    despawn_scene(world, &carried);
    let name = scene.path().file_name().unwrap_or_default();
    let path = Path::new(folder.as_str()).join(name).into();
    Carried::make_room(world, &mut records, Some(&path));
    world.init_singleton::<PrefabCache>().templates = templates;
    let ids = records.iter().map(|record| record.id.fingerprint());
    world.set_singleton(Salt(ids.fold(0, u64::wrapping_add)));
    world.set_singleton(OpenFile {
        hash: scene.source().hash,
        path,
        nth,
        keys: Arc::new(scene.0.outline.keys.clone()),
        had_comments: scene.source().had_comments,
    });
    let entities = record::spawn(world, &records, Role::Authored)?;
    prefab::fill_instances(world, entities, IfLoading::Wait);
    singletons::replace(world, &singletons, unknown, &carried.singletons)?;
    warnings
        .iter()
        .for_each(|warning| tracing::warn!("{warning}"));
    Ok(warnings)
}

/// Empties the world of its scene.
pub fn close_scene(world: &mut World) {
    despawn_scene(world, &Carried::default());
    _ = singletons::replace(world, &Vec::new(), Vec::new(), &[]);
    Loaded::<Scene>::of(world).unload_all();
    driver::expire::<Scene>(&AssetStore::of(world));
}

fn despawn_scene(world: &mut World, carried: &Carried) {
    levels::remove_added(world, carried);
    let roots: Vec<_> = roots(world)
        .filter(|&root| !world.has::<Generated>(root) && !carried.roots.contains(&root))
        .collect();
    // Handles are reused last first, so the next scene gets them in rising order.
    for root in roots.into_iter().rev() {
        world.despawn(root);
    }
    world.remove_singleton::<OpenFile>();
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut f = f.debug_struct("Scene");
        f.field("path", &self.path())
            .field("entities", &self.entity_count())
            .finish()
    }
}
