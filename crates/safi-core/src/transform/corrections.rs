//! Hiding the jump when a rollback leaves something elsewhere than it was drawn.

use std::collections::BTreeMap;
use std::mem::take;

use glam::{Affine3A, Quat, Vec3};
use safi_ecs::{ChangeCursor, ChangeSet, Component, Entity, World};

use super::Transform;
use super::drawn::Poses;

/// The seconds in which an error halves.
const HALF_LIFE: f32 = 0.05;
/// What is wrong by more metres than this has respawned or teleported, and must not slide.
const FURTHEST: f32 = 4.0;
/// In metres and in radians.
const UNNOTICED: f32 = 0.001;

#[derive(Clone, Copy)]
struct Known {
    entity: Entity,
    parent: Option<Entity>,
    position: Vec3,
    rotation: Quat,
}

/// From where an entity is to where it is drawn, in its parent's space.
struct Offset {
    position: Vec3,
    rotation: Quat,
}

impl Offset {
    fn is_noticed(&self) -> bool {
        let distance = self.position.length();
        distance < FURTHEST && distance.max(2.0 * self.rotation.xyz().length()) > UNNOTICED
    }
}

#[derive(Component, Default)]
#[component(transient, path = "safi::Corrections")]
pub(super) struct Corrections {
    since: ChangeCursor,
    changed: ChangeSet,
    /// By entity index, as of `since`.
    known: Vec<Option<Known>>,
    offsets: BTreeMap<Entity, Offset>,
}

pub(crate) fn forget_corrections(world: &mut World) {
    world.remove_singleton::<Corrections>();
}

/// Notes where everything is. After a rollback, what has moved gets an offset to where it was.
pub(crate) fn note_poses(world: &mut World, after_rollback: bool) {
    let mut own = take(world.init_singleton::<Corrections>());
    own.changed.clear();
    own.changed.add::<Transform>(world, own.since);
    own.changed.add_reparented(world, own.since);
    for entity in own.changed.entities(world) {
        let now = world.get::<Transform>(entity).map(|now| Known {
            entity,
            parent: world.hierarchy().parent(entity),
            position: now.position,
            rotation: now.rotation,
        });
        own.known
            .resize(own.known.len().max(entity.index() + 1), None);
        let old = std::mem::replace(&mut own.known[entity.index()], now);
        let (Some(old), Some(now), true) = (old, now, after_rollback) else {
            continue;
        };
        let mut offset = Offset {
            position: old.position - now.position,
            rotation: (old.rotation * now.rotation.conjugate()).normalize(),
        };
        if let Some(earlier) = own.offsets.remove(&entity) {
            offset.position += earlier.position;
            offset.rotation = earlier.rotation * offset.rotation;
        }
        let is_same = (old.entity, old.parent) == (now.entity, now.parent);
        if is_same && offset.rotation.is_finite() && offset.is_noticed() {
            own.offsets.insert(entity, offset);
        }
    }
    own.since = world.change_cursor();
    world.set_singleton(own);
}

pub(crate) fn fade_corrections(world: &mut World, seconds: f32) {
    let Some(own) = world.singleton_mut::<Corrections>() else {
        return;
    };
    let left = safi_math::powf(0.5, seconds / HALF_LIFE);
    own.offsets.retain(|_, offset| {
        offset.position *= left;
        offset.rotation = Quat::IDENTITY.lerp(offset.rotation, left);
        offset.is_noticed()
    });
}

impl Corrections {
    pub(super) fn count(world: &World) -> usize {
        world.singleton().map_or(0, |own: &Self| own.offsets.len())
    }

    /// Adds the offsets to poses that are still in their parents' spaces.
    pub(super) fn apply(world: &World, poses: &mut Poses) {
        let Some(own) = world
            .singleton::<Self>()
            .filter(|own| !own.offsets.is_empty())
        else {
            return;
        };
        poses.retain(|_, _| true);
        for (&entity, offset) in &own.offsets {
            if let Some(now) = world.get::<Transform>(entity) {
                let local = poses.get(entity).unwrap_or_else(|| now.affine());
                let mut drawn = Affine3A::from_quat(offset.rotation) * local;
                drawn.translation = local.translation + offset.position.to_vec3a();
                poses.set(entity, drawn);
            }
        }
    }
}
