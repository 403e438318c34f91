//! Scenes placed in other scenes.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::rc::Rc;

use safi_core::ecs::{Component, Entity, World};
use safi_core::{AssetPath, AssetRoot};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::file::{Checked, Ids, folder_of};
use crate::record::{self, EntityRecord, Role};
use crate::{Scene, SceneError};

const MAX_NESTING: usize = 32;
/// A few small files that each place the next many times could otherwise fill any memory.
const MAX_CONTENTS: usize = 2_000_000;

/// Places another scene below this entity. The contents are `Generated`, so a scene saves only this
/// reference, and a change to the file reaches every instance at the next load.
///
/// They appear in the next frame, or at the end of the fixed step that added this.
/// [`Scene::spawn`] makes them at once.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_scene::prefab::Prefab")]
#[non_exhaustive]
pub struct Prefab {
    /// The scene file.
    pub path: AssetPath,
}

impl Prefab {
    /// An instance of the scene at `path`, counted from the asset root.
    pub fn new(path: impl Into<AssetPath>) -> Self {
        Self { path: path.into() }
    }
}

/// What has been spawned for an entity's `Prefab`.
#[derive(Component, Clone)]
#[component(internal, path = "safi::PrefabContents")]
struct PrefabContents {
    path: AssetPath,
    roots: Vec<Entity>,
}

#[derive(Default)]
struct Template {
    records: Vec<EntityRecord>,
    /// Entities, with the contents of its own prefabs.
    size: usize,
}

/// The prefab files that have been read. It is outside the simulation, like any other asset.
#[derive(Default)]
pub(crate) struct PrefabCache {
    templates: RefCell<HashMap<AssetPath, Rc<Template>>>,
    current_at: Cell<Option<u64>>,
    /// Their hashes, for recordings.
    files: RefCell<BTreeMap<AssetPath, u64>>,
}

impl PrefabCache {
    pub(crate) fn of(world: &mut World) -> Rc<Self> {
        world.service().unwrap_or_else(|| {
            let cache = Rc::<Self>::default();
            world.set_service(cache.clone());
            cache
        })
    }

    /// Checks `scene` and files it under `path`, unless that has been done.
    pub(crate) fn add(&self, world: &World, path: &AssetPath, scene: &Scene) -> Result<()> {
        if self
            .get(path)
            .is_none_or(|template| template.records.is_empty())
        {
            let mut warnings = Vec::new();
            self.insert(world, scene, &mut vec![path.clone()], &mut warnings)?;
            warnings
                .iter()
                .for_each(|warning| tracing::warn!("{warning}"));
        }
        Ok(())
    }

    fn get(&self, path: &AssetPath) -> Option<Rc<Template>> {
        self.templates.borrow().get(path).cloned()
    }

    /// Files `scene` under the last path of `chain`, and returns its size.
    fn insert(
        &self,
        world: &World,
        scene: &Scene,
        chain: &mut Vec<AssetPath>,
        warnings: &mut Vec<String>,
    ) -> Result<usize> {
        let mut checked = scene.check(world, &folder_of(world, scene.path()), Ids::Kept)?;
        let size = self.load_prefabs_of(world, scene, &mut checked, chain)? + checked.records.len();
        warnings.extend(checked.warnings);
        let file = chain.last().map(|path| (path.clone(), scene.source().hash));
        self.files.borrow_mut().extend(file);
        let template = Rc::new(Template {
            records: checked.records,
            size,
        });
        self.templates
            .borrow_mut()
            .extend(chain.last().map(|path| (path.clone(), template)));
        Ok(size)
    }

    /// Reads every prefab that `scene` places, and returns how many entities they add. `chain` is
    /// the files that lead to it, itself last.
    pub(crate) fn load_prefabs_of(
        &self,
        world: &World,
        scene: &Scene,
        checked: &mut Checked,
        chain: &mut Vec<AssetPath>,
    ) -> Result<usize> {
        let mut contents = 0;
        for (nth, record) in checked.records.iter().enumerate() {
            let prefab = record
                .component("Prefab")
                .and_then(|json| serde_json::from_str(json).ok());
            let Some(Prefab { path }) = prefab.filter(|prefab: &Prefab| prefab.path.is_file())
            else {
                continue;
            };
            let refuse = |cause| Err(scene.error_at(nth, "Prefab", cause));
            if chain.contains(&path) {
                let chain: Vec<_> = chain.iter().map(AssetPath::as_str).collect();
                return refuse(format!("prefab cycle: {} -> {path}", chain.join(" -> ")));
            }
            if chain.len() > MAX_NESTING {
                return refuse(format!("prefabs are nested more than {MAX_NESTING} deep"));
            }
            contents += match self.get(&path) {
                Some(template) => template.size,
                None => match Scene::read(path.under(AssetRoot::of(world))) {
                    Ok(inner) => {
                        chain.push(path);
                        let size = self.insert(world, &inner, chain, &mut checked.warnings)?;
                        chain.pop();
                        size
                    }
                    // The scene has to open for the path to be mended in the editor.
                    Err(SceneError::Read { cause, .. }) => {
                        let cause = match cause.kind() {
                            ErrorKind::NotFound => "it does not exist".to_owned(),
                            _ => cause.to_string(),
                        };
                        let cause = format!("the prefab {path} is left empty: {cause}");
                        checked
                            .warnings
                            .push(scene.error_at(nth, "Prefab", cause).to_string());
                        self.templates.borrow_mut().insert(path, Rc::default());
                        0
                    }
                    Err(error) => return Err(error),
                },
            };
            if contents > MAX_CONTENTS {
                return refuse(format!("prefabs may add {MAX_CONTENTS} entities at most"));
            }
        }
        Ok(contents)
    }

    /// A file that cannot be used is reported once, and counts as empty.
    fn template(&self, world: &World, path: &AssetPath) -> Rc<Template> {
        if path.is_file() && self.get(path).is_none() {
            let scene = Scene::read(path.under(AssetRoot::of(world)));
            if let Err(error) = scene.and_then(|scene| self.add(world, path, &scene)) {
                tracing::error!("the prefab {path} is left empty: {error}");
                self.templates
                    .borrow_mut()
                    .insert(path.clone(), Rc::default());
            }
        }
        self.get(path).unwrap_or_default()
    }
}

/// Calls `note` with the path and hash of each prefab file that has been read.
pub fn each_prefab_file(world: &World, mut note: impl FnMut(&AssetPath, u64)) {
    if let Some(cache) = world.service::<PrefabCache>() {
        for (path, &hash) in cache.files.borrow().iter() {
            note(path, hash);
        }
    }
}

/// Gives every instance the contents that its `Prefab` names.
pub(crate) fn update_instances(world: &mut World) {
    let cache = PrefabCache::of(world);
    if cache.current_at.get() == Some(world.revision::<Prefab>()) {
        return;
    }
    let mut stale = Vec::new();
    for (entity, prefab, contents) in world.query::<(Entity, &Prefab, Option<&PrefabContents>)>() {
        if contents.is_none_or(|contents| contents.path != prefab.path) {
            stale.push(entity);
        }
    }
    for (entity, _, prefab) in world.query::<(Entity, &PrefabContents, Option<&Prefab>)>() {
        stale.extend(prefab.is_none().then_some(entity));
    }
    fill_instances(world, stale);
    cache.current_at.set(Some(world.revision::<Prefab>()));
}

pub(crate) fn fill_instances(world: &mut World, mut entities: Vec<Entity>) {
    let cache = PrefabCache::of(world);
    let mut next = 0;
    while let Some(&instance) = entities.get(next) {
        next += 1;
        if let Some(old) = world.get::<PrefabContents>(instance).cloned() {
            old.roots
                .into_iter()
                .for_each(|root| _ = world.despawn(root));
            world.remove::<PrefabContents>(instance);
        }
        let Some(Prefab { path }) = world.get(instance).cloned() else {
            continue;
        };
        let template = cache.template(world, &path);
        let mut inside = record::spawn(world, &template.records, Role::Inside(instance))
            .inspect_err(|error| tracing::error!("the prefab {path} is left empty: {error}"))
            .unwrap_or_default();
        entities.extend(inside.iter().filter(|&&entity| world.has::<Prefab>(entity)));
        inside.retain(|&entity| world.hierarchy().parent(entity) == Some(instance));
        let _ = world.insert(
            instance,
            PrefabContents {
                path,
                roots: inside,
            },
        );
    }
}
