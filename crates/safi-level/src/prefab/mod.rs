//! Scenes placed in other scenes.

mod handover;
mod overrides;
mod parts;
mod template;
mod tweak;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use safi_core::ecs::{ChangeCursor, ChangeSet, Component, Entity, With, Without, World};
use safi_core::store::Loaded;
use safi_core::{AssetPath, Generated, Transform};
use serde::{Deserialize, Serialize};

pub use self::overrides::{OVERRIDES, Overrides};
use self::parts::PrefabContents;
pub(crate) use self::parts::{ADDED_TO, find, parent_in_file, place_added};
pub use self::parts::{AddedTo, locate, note_parent, own_parts, part_name};
use self::template::Template;
pub(crate) use self::template::{Fetch, Nested, Templates};
use crate::error::Result;
use crate::record::{self, Role};
use crate::{Scene, SceneError};

/// Places another scene below this entity. The contents are `Generated`, so a scene saves only this
/// reference and the instance's [`Overrides`]. When the file is reloaded, every instance gets its contents anew.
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

    /// Adds an instance with these overrides, and gives it with all its parts made. It waits for
    /// the file, unless that has been [preloaded](Loaded::preload).
    pub fn spawn(self, world: &mut World, overrides: Overrides) -> Result<Entity, SceneError> {
        crate::install::prepare(world);
        check(world, &self.path)?;
        let instance = world.spawn((self, Transform::default()));
        fill_at_once(world, instance, overrides);
        Ok(instance)
    }

    /// The same for an entity that exists, which keeps its place. Any parts that it had are replaced.
    pub fn fill(
        self,
        world: &mut World,
        instance: Entity,
        overrides: Overrides,
    ) -> Result<(), SceneError> {
        crate::install::prepare(world);
        check(world, &self.path)?;
        let place = world
            .get::<Transform>(instance)
            .copied()
            .unwrap_or_default();
        world.insert(instance, (self, place))?;
        fill_at_once(world, instance, overrides);
        Ok(())
    }

    /// An instance's part, by its id in the prefab's file or else its name. For a part of a nested
    /// prefab, join them with a slash.
    pub fn part(world: &World, instance: Entity, part: &str) -> Option<Entity> {
        find(world, instance, part)
    }
}

fn fill_at_once(world: &mut World, instance: Entity, overrides: Overrides) {
    match overrides.is_empty() {
        true => _ = world.remove::<Overrides>(instance),
        false => _ = world.insert(instance, overrides),
    }
    fill_instances(world, vec![instance], IfLoading::Wait);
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
pub fn update_instances(world: &mut World) {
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
    changed.add::<Overrides>(world, since);
    if !changed.is_empty() {
        update_some(world, &changed);
    }
    world.init_singleton::<PrefabCache>().changed = changed;
}

fn update_some(world: &mut World, changed: &ChangeSet) {
    let instances = world.read::<(Entity, &Prefab, Option<&Overrides>, Option<&PrefabContents>)>();
    let stale = instances
        .among(changed)
        .filter_map(|(entity, prefab, overrides, contents)| {
            let is_current = contents.is_some_and(|contents| {
                let applied = &contents.applied;
                contents.path == prefab.path
                    && overrides.map_or(applied.is_empty(), |all| all == applied)
            });
            (!is_current).then_some(entity)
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
    let (mut next, mut touched) = (0, BTreeSet::new());
    while let Some(&instance) = entities.get(next) {
        next += 1;
        let Some(parts) = fill(world, instance, if_loading) else {
            continue;
        };
        // An outer instance has the last word.
        for holder in parts::outward(world, instance).collect::<Vec<_>>() {
            Overrides::apply(world, holder, instance);
            touched.insert(holder);
        }
        entities.extend(parts.iter().filter(|&&part| world.has::<Prefab>(part)));
    }
    for instance in touched {
        place_added(world, instance);
        Overrides::link_parts(world, instance);
        Overrides::warn_of_lost_parts(world, instance);
    }
}

/// Replaces an instance's own parts by those of its file, and gives them.
fn fill(world: &mut World, instance: Entity, if_loading: IfLoading) -> Option<Vec<Entity>> {
    let old = world.get::<PrefabContents>(instance).cloned();
    if let Some(old) = &old {
        parts::rescue_added(world, instance);
        old.roots.iter().for_each(|&root| _ = world.despawn(root));
        world.remove::<PrefabContents>(instance);
    }
    let Prefab { path } = world.get(instance).cloned()?;
    // The files have no cycles, but overrides of `Prefab` can make one. A scene's own can put a
    // prefab inside itself once, which ends.
    let is_same = |one: &Entity| world.get::<Prefab>(*one).is_some_and(|it| it.path == path);
    let copies = parts::outward(world, instance).filter(is_same).count();
    let template = if path.is_file() && copies > 2 {
        tracing::error!("the prefab {path} is left empty: overrides make it contain itself");
        Arc::default()
    } else {
        template(world, &path, if_loading)?
    };
    // A part keeps its handle, so that a selection and the game's links outlast a reload.
    let old = old.iter().filter(|old| old.path == path);
    let old: HashMap<_, _> = old
        .flat_map(|old| old.names.iter().map(|(id, _)| id).zip(&old.parts))
        .collect();
    let handle = |nth: usize| old.get(&template.names[nth].0).map(|handle| **handle);
    let parts = record::spawn(world, &template.records, Role::Inside(instance, &handle))
        .inspect_err(|error| tracing::error!("the prefab {path} is left empty: {error}"))
        .unwrap_or_default();
    let is_root = |part: &Entity| world.hierarchy().parent(*part) == Some(instance);
    let contents = PrefabContents {
        path,
        version: template.version(),
        roots: parts.iter().copied().filter(is_root).collect(),
        names: template.names.clone(),
        parts: parts.clone(),
        applied: world.get(instance).cloned().unwrap_or_default(),
    };
    world.insert(instance, contents).ok().map(|()| parts)
}
