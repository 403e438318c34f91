//! Finding the parts of an instance by name, and the children that were added to them.

use std::sync::Arc;

use safi_core::ecs::{Component, Entity, World};
use safi_core::{AssetPath, Generated};
use serde::{Deserialize, Serialize};

use super::Overrides;
use crate::id::describe;

/// The id and the name of each of a prefab's entities.
pub(super) type PartNames = Arc<[(String, Option<String>)]>;

/// What has been spawned for an entity's `Prefab`.
#[derive(Component, Clone)]
#[component(internal, path = "safi::PrefabContents")]
pub(super) struct PrefabContents {
    pub(super) path: AssetPath,
    /// The version of the template that they were made from.
    pub(super) version: Option<u64>,
    pub(super) roots: Vec<Entity>,
    pub(super) names: PartNames,
    /// In the order of `names`. One that is left out is dead.
    pub(super) parts: Vec<Entity>,
    pub(super) applied: Overrides,
}

impl PrefabContents {
    /// The parts that the start of `key` may mean, the best first, each with the rest of the key.
    fn starts_of<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (Entity, Option<&'a str>)> {
        let all = || self.names.iter().zip(&self.parts);
        let ids = all().map(|((id, _), part)| (id, part));
        let names = all().filter_map(|((_, name), part)| Some((name.as_ref()?, part)));
        ids.chain(names).filter_map(move |(start, &part)| {
            match key.strip_prefix(start.as_str())? {
                "" => Some((part, None)),
                rest => Some((part, Some(rest.strip_prefix('/')?))),
            }
        })
    }
}

/// The innermost instance of the part with this key, and the part, which may have been left out.
pub(super) fn resolve(world: &World, instance: Entity, key: &str) -> Option<(Entity, Entity)> {
    let mut starts = world.get::<PrefabContents>(instance)?.starts_of(key);
    starts.find_map(|(part, rest)| {
        rest.map_or(Some((instance, part)), |rest| resolve(world, part, rest))
    })
}

pub(crate) fn find(world: &World, instance: Entity, key: &str) -> Option<Entity> {
    Some(resolve(world, instance, key)?.1).filter(|part| world.contains(*part))
}

/// Whether the files have no such part. One that is left out, or yet to load, is not lost.
pub(super) fn is_lost(world: &World, instance: Entity, key: &str) -> bool {
    let Some(contents) = world.get::<PrefabContents>(instance) else {
        return world.contains(instance) && !world.has::<super::Prefab>(instance);
    };
    let is_lost_in =
        |(part, rest): (_, Option<&str>)| rest.is_some_and(|rest| is_lost(world, part, rest));
    contents.version.is_some() && contents.starts_of(key).all(is_lost_in)
}

/// The instance that `entity` is a part of, and its id there.
pub(super) fn owner(world: &World, entity: Entity) -> Option<(Entity, &str)> {
    world.get::<Generated>(entity)?;
    world.hierarchy().ancestors(entity).find_map(|above| {
        let contents = world.get::<PrefabContents>(above)?;
        let nth = contents.parts.iter().position(|part| *part == entity)?;
        Some((above, contents.names.get(nth)?.0.as_str()))
    })
}

/// What the prefab calls a part, also one that has been left out.
pub fn part_name(world: &World, instance: Entity, key: &str) -> Option<String> {
    let (inner, part) = resolve(world, instance, key)?;
    let contents = world.get::<PrefabContents>(inner)?;
    contents
        .names
        .get(contents.parts.iter().position(|one| *one == part)?)?
        .1
        .clone()
}

/// An instance's living parts with their ids, parents first, and without those of the prefabs nested in it.
pub fn own_parts(world: &World, instance: Entity) -> Vec<(Entity, String)> {
    let own = |part| {
        Some((
            part,
            owner(world, part)
                .filter(|(of, _)| *of == instance)?
                .1
                .to_owned(),
        ))
    };
    world
        .hierarchy()
        .descendants(instance)
        .filter_map(own)
        .collect()
}

/// An instance, and then each one that it is a part of.
pub(super) fn outward(world: &World, instance: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(instance), |&one| Some(owner(world, one)?.0))
}

/// The outermost instance that `entity` is a part of, and its key there.
pub fn locate(world: &World, entity: Entity) -> Option<(Entity, String)> {
    let (instance, id) = owner(world, entity)?;
    let outer = locate(world, instance).map(|(outer, start)| (outer, format!("{start}/{id}")));
    Some(outer.unwrap_or_else(|| (instance, id.to_owned())))
}

/// The name of [`AddedTo`] in files.
pub(crate) const ADDED_TO: &str = "safi.AddedTo";

/// Marks a child that was added to a part of a prefab instance. In a file its parent is the
/// instance, and in the world it is the part. The editor sets it.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.AddedTo", path = "safi_level::AddedTo")]
pub struct AddedTo {
    /// The part, as [`Overrides`] calls it.
    pub part: String,
}

/// The parent that a file gives an entity.
pub(crate) fn parent_in_file(world: &World, entity: Entity) -> Option<Entity> {
    let parent = world.hierarchy().parent(entity)?;
    let instance = world
        .get::<AddedTo>(entity)
        .and_then(|_| locate(world, parent));
    Some(instance.map_or(parent, |(instance, _)| instance))
}

/// Gives an entity an [`AddedTo`] if its parent is a part, and otherwise takes it away.
pub fn note_parent(world: &mut World, entity: Entity) {
    match world
        .hierarchy()
        .parent(entity)
        .and_then(|parent| locate(world, parent))
    {
        Some((_, part)) => _ = world.insert(entity, AddedTo { part }),
        None => _ = world.remove::<AddedTo>(entity),
    }
}

/// Hands the children that outsiders added to an instance's parts back to their own instances, before
/// the parts are despawned.
pub(super) fn rescue_added(world: &mut World, instance: Entity) {
    let tree = world.hierarchy();
    let is_outside =
        |one: Entity| one == instance || tree.ancestors(instance).any(|above| above == one);
    let home = |child: Entity| {
        let key = &world.get::<AddedTo>(child)?.part;
        let is_home = |above: &Entity| find(world, *above, key) == tree.parent(child);
        Some((
            child,
            tree.ancestors(child)
                .find(is_home)
                .filter(|home| is_outside(*home))?,
        ))
    };
    for (child, home) in tree
        .descendants(instance)
        .filter_map(home)
        .collect::<Vec<_>>()
    {
        _ = world.set_parent(child, home);
    }
}

/// Moves an instance's added children below their parts.
pub(crate) fn place_added(world: &mut World, instance: Entity) {
    let children = world.hierarchy().children(instance);
    let added =
        children.filter_map(|child| Some((child, world.get::<AddedTo>(child)?.part.clone())));
    for (child, key) in added.collect::<Vec<_>>() {
        match find(world, instance, &key) {
            Some(part) => _ = world.set_parent(child, part),
            None if is_lost(world, instance, &key) => tracing::warn!(
                "{}: its prefab has no part {key:?}, so {} stays below the instance",
                describe(world, instance),
                describe(world, child)
            ),
            None => {}
        }
    }
}
