//! Scenes placed in other scenes.

mod template;

use std::collections::BTreeSet;
use std::sync::Arc;

use safi_core::ecs::{ChangeCursor, ChangeSet, Component, Entity, With, Without, World};
use safi_core::store::Loaded;
use safi_core::{AssetPath, Generated};
use serde::{Deserialize, Serialize};

use self::template::Template;
pub(crate) use self::template::{Fetch, Nested, Templates};
use crate::error::Result;
use crate::record::{self, Role};
use crate::{Scene, SceneError};

/// Places another scene below this entity. The contents are `Generated`, so a scene saves only this
/// reference. When the file is reloaded, every instance gets its contents anew.
///
/// They appear in the next frame, or at the end of the fixed step that added this. In a window the
/// first instance of a file waits some frames for it to load, unless it was
/// [preloaded](Loaded::preload) as a [`Scene`]. [`Scene::spawn`] makes the contents at once.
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
    /// The [`Template::version`] that they were made from.
    version: Option<u64>,
    roots: Vec<Entity>,
}

/// What has been worked out from the prefab files. It is outside the simulation.
#[derive(Component, Default)]
#[component(transient, path = "safi::PrefabCache")]
pub(crate) struct PrefabCache {
    pub(crate) templates: Templates,
    since: ChangeCursor,
    changed: ChangeSet,
    /// The instances whose files have not come, and the revision of the scenes that they saw.
    waiting: ChangeSet,
    scenes: u64,
}

/// What to do about a file that has not arrived.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfLoading {
    Wait,
    LeaveEmpty,
}

fn with_templates<R>(
    world: &mut World,
    work: impl FnOnce(&World, &mut Templates, &mut Fetch) -> R,
) -> R {
    let mut templates = std::mem::take(&mut world.init_singleton::<PrefabCache>().templates);
    // A scene arrives only when the prefabs in it have loaded too, so these waits are short.
    let result = Loaded::<Scene>::scope(world, |world, scenes| {
        work(world, &mut templates, &mut |path| scenes.wait(path))
    });
    world.init_singleton::<PrefabCache>().templates = templates;
    result
}

/// Fails if the scene at `path` cannot be placed.
pub(crate) fn check(world: &mut World, path: &AssetPath) -> Result<()> {
    with_templates(world, |world, templates, fetch| {
        templates.try_get(world, path, fetch).map(drop)
    })
}

/// Fails if a prefab in the world is the scene at `own`, or places it at any depth.
pub fn refuse_cycles(world: &mut World, own: &AssetPath) -> Result<()> {
    let prefabs = world.read_filtered::<&Prefab, Without<Generated>>();
    let paths: BTreeSet<_> = prefabs
        .into_iter()
        .map(|prefab| prefab.path.clone())
        .collect();
    for path in paths {
        let cause = if path == *own {
            format!("{own} is the open scene, which cannot contain itself")
        } else if template(world, &path, IfLoading::Wait).is_some_and(|found| found.places(own)) {
            format!("{path} contains the open scene, {own}, which cannot contain itself")
        } else {
            continue;
        };
        return Err(SceneError::Refused(cause));
    }
    Ok(())
}

fn template(world: &mut World, path: &AssetPath, if_loading: IfLoading) -> Option<Arc<Template>> {
    if !path.is_file() {
        return Some(Arc::default());
    }
    let is_late =
        if_loading == IfLoading::LeaveEmpty && Loaded::<Scene>::of(world).poll(path).is_pending();
    (!is_late).then(|| with_templates(world, |world, all, fetch| all.get(world, path, fetch)))
}

/// Fills the instances of a file that has arrived or changed, and those that it may have mended.
pub(crate) fn on_loaded(world: &mut World, path: &AssetPath) {
    let mut candidates = Vec::new();
    for (entity, prefab, contents) in world.read::<(Entity, &Prefab, Option<&PrefabContents>)>() {
        let version = contents.map(|contents| contents.version);
        if prefab.path == *path || version == Some(None) {
            candidates.push((entity, prefab.path.clone(), version));
        }
    }
    // As with any asset, a reload that cannot be used leaves the old contents.
    let is_stale = |(entity, path, old): (_, _, Option<_>)| {
        let new = template(world, &path, IfLoading::Wait)?.version();
        (old.is_none_or(|old| new.is_some() && new != old)).then_some(entity)
    };
    let stale = candidates.into_iter().filter_map(is_stale).collect();
    fill_instances(world, stale, IfLoading::Wait);
}

/// Gives every instance the contents that its `Prefab` names.
pub(crate) fn update_instances(world: &mut World) {
    // Taken first, since filling one instance may bring the file that another waits for.
    let scenes = Loaded::<Scene>::revision(world);
    let cache = world.init_singleton::<PrefabCache>();
    let (since, mut changed) = (cache.since, std::mem::take(&mut cache.changed));
    changed.clear();
    if std::mem::replace(&mut cache.scenes, scenes) != scenes {
        changed.add_set(&cache.waiting);
        cache.waiting.clear();
    }
    changed.add::<Prefab>(world, since);
    changed.add::<PrefabContents>(world, since);
    if !changed.is_empty() {
        update_some(world, &changed);
    }
    world.init_singleton::<PrefabCache>().changed = changed;
}

fn update_some(world: &mut World, changed: &ChangeSet) {
    let instances = world.read::<(Entity, &Prefab, Option<&PrefabContents>)>();
    let stale = instances
        .among(changed)
        .filter_map(|(entity, prefab, contents)| {
            (contents.is_none_or(|contents| contents.path != prefab.path)).then_some(entity)
        });
    let orphans = world.read_filtered::<Entity, (With<PrefabContents>, Without<Prefab>)>();
    let stale = stale.chain(orphans).collect();
    fill_instances(world, stale, IfLoading::LeaveEmpty);

    let mut waiting = std::mem::take(&mut world.init_singleton::<PrefabCache>().waiting);
    for entity in world.read_filtered::<Entity, (With<Prefab>, Without<PrefabContents>)>() {
        waiting.insert(entity.index());
    }
    let now = world.change_cursor();
    let cache = world.init_singleton::<PrefabCache>();
    (cache.since, cache.waiting) = (now, waiting);
}

pub(crate) fn fill_instances(world: &mut World, mut entities: Vec<Entity>, if_loading: IfLoading) {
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
        let Some(template) = template(world, &path, if_loading) else {
            continue;
        };
        let mut inside = record::spawn(world, &template.records, Role::Inside(instance))
            .inspect_err(|error| tracing::error!("the prefab {path} is left empty: {error}"))
            .unwrap_or_default();
        entities.extend(inside.iter().filter(|&&entity| world.has::<Prefab>(entity)));
        inside.retain(|&entity| world.hierarchy().parent(entity) == Some(instance));
        let _ = world.insert(
            instance,
            PrefabContents {
                path,
                version: template.version(),
                roots: inside,
            },
        );
    }
}
