//! Which parts of the hierarchy belong to the scene, and where they stand.

use std::collections::{HashMap, HashSet};

use safi_core::ecs::{Entity, Error, With, Without, World};
use safi_core::glam::Affine3A;
use safi_core::{Generated, Transform};

use crate::error::Result;
use crate::prefab::{AddedTo, parent_in_file};
use crate::{EntityId, SceneError, describe};

/// Whether the entity is made from something else, or is below one that is and was not added to it.
fn is_generated(world: &World, entity: Entity) -> bool {
    let mut line = std::iter::successors(Some(entity), |&below| parent_in_file(world, below));
    line.any(|entity| world.has::<Generated>(entity))
}

/// `roots` and all that is saved below them, each parent before its children.
pub fn saved_trees(world: &World, roots: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let is_saved = |entity: &Entity| !world.has::<Generated>(*entity);
    let mut added = HashMap::<_, Vec<_>>::new();
    for child in world.read_filtered::<Entity, (With<AddedTo>, Without<Generated>)>() {
        let instance = parent_in_file(world, child)
            .filter(|&one| Some(one) != world.hierarchy().parent(child));
        instance.inspect(|&instance| added.entry(instance).or_default().push(child));
    }
    let mut found: Vec<Entity> = roots.into_iter().filter(is_saved).collect();
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        found.extend(world.hierarchy().children(parent).filter(is_saved));
        if let Some(added) = added.get(&parent) {
            found.extend(
                world
                    .hierarchy()
                    .descendants(parent)
                    .filter(|one| added.contains(one)),
            );
        }
        next += 1;
    }
    found
}

/// The entities that have no parent.
pub fn roots(world: &World) -> impl Iterator<Item = Entity> {
    world
        .entities()
        .filter(|&entity| world.hierarchy().parent(entity).is_none())
}

/// Those of `entities` that are not below another of them, once each.
pub fn topmost(world: &World, entities: &[Entity]) -> Result<Vec<Entity>> {
    let chosen: HashSet<Entity> = entities.iter().copied().collect();
    let mut seen = HashSet::new();
    let is_top = |entity: &Entity| {
        seen.insert(*entity)
            && !world
                .hierarchy()
                .ancestors(*entity)
                .any(|above| chosen.contains(&above))
    };
    let tops: Vec<Entity> = entities.iter().copied().filter(is_top).collect();
    tops.iter()
        .try_for_each(|&top| authored_id(world, top).map(drop))?;
    Ok(tops)
}

/// The entity's [lasting](EntityId::lasting) id, or an error if it no longer exists.
pub fn living_id(world: &World, entity: Entity) -> Result<EntityId> {
    if !world.contains(entity) {
        return Err(Error::NoEntity(entity).into());
    }
    Ok(EntityId::lasting(world, entity))
}

/// The entity's id, or an error if it no longer exists or is generated.
pub fn authored_id(world: &World, entity: Entity) -> Result<EntityId> {
    if is_generated(world, entity) {
        let name = describe(world, entity);
        return Err(SceneError::Refused(format!(
            "{name} is made by a prefab or by code: change it there"
        )));
    }
    living_id(world, entity)
}

/// The transform that would keep an entity where it is below another parent, if it needs a new one.
pub fn pose_below(world: &World, entity: Entity, parent: Option<Entity>) -> Option<Transform> {
    let &old = world.get::<Transform>(entity)?;
    let (from, to) = (
        space_of(world, world.hierarchy().parent(entity)),
        space_of(world, parent),
    );
    let mut new = Transform::from_affine(to.inverse() * from * old.affine());
    if to.matrix3 == from.matrix3 {
        // Taking the matrix apart would round what has not changed.
        new = Transform {
            position: new.position,
            ..old
        };
    }
    // Nothing keeps its pose below a parent that is scaled to nothing.
    (from != to && new.position.is_finite() && new.scale.is_finite()).then_some(new)
}

/// From the space of a parent's children to the world's. `GlobalTransform` will not do, because an
/// earlier edit of this frame may have made it stale.
pub fn space_of(world: &World, parent: Option<Entity>) -> Affine3A {
    let line = std::iter::successors(parent, |&below| world.hierarchy().parent(below));
    let line = line.filter_map(|above| world.get::<Transform>(above));
    line.fold(Affine3A::IDENTITY, |below, above| above.affine() * below)
}
