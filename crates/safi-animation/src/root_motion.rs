//! Moves entities as far as their clips have moved the root node.

use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_core::{Dt, Transform};

use crate::Animator;

pub(crate) fn apply(world: &mut World) {
    let moving = world.read::<(Entity, &Animator)>().into_iter();
    let moving: Vec<(Entity, Vec3)> = moving
        .filter_map(|(entity, own)| Some((entity, own.root_velocity?)))
        .collect();
    let seconds = Dt::of(world).seconds();
    for (entity, velocity) in moving {
        #[cfg(feature = "physics")]
        if drive_character(world, entity, velocity) {
            continue;
        }
        if let Some(mut transform) = world
            .get_mut::<Transform>(entity)
            .filter(|_| velocity != Vec3::ZERO)
        {
            let step = transform.affine().transform_vector3(velocity * seconds);
            transform.position += step;
        }
    }
}

/// Says whether physics has taken the entity over.
#[cfg(feature = "physics")]
fn drive_character(world: &mut World, entity: Entity, velocity: Vec3) -> bool {
    let velocity = safi_core::GlobalTransform::compute(world, entity).transform_vector3(velocity);
    let character =
        character_of(world, entity).and_then(|own| world.get_mut::<safi_physics::Character>(own));
    character
        .map(|character| character.walk(velocity))
        .is_some()
        || world.has::<crate::Ragdoll>(entity)
}

/// The nearest at or above the entity.
#[cfg(feature = "physics")]
pub(crate) fn character_of(world: &World, entity: Entity) -> Option<Entity> {
    let mut line = [entity]
        .into_iter()
        .chain(world.hierarchy().ancestors(entity));
    line.find(|&one| world.has::<safi_physics::Character>(one))
}
