//! A camera that trails the marble.

use safi::prelude::*;

use crate::marble::Marble;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Follow {
    /// Where it wants to be, from the marble.
    offset: Vec3,
    /// What it looks at, from the marble.
    aim: Vec3,
    /// How quickly it catches up.
    pace: f32,
}

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    engine.add_system(Phase::FixedUpdate, trail.after("physics"))?;
    engine.add_system(Phase::Late, aim)?;
    Ok(())
}

/// Its lag is part of the simulation, so it rewinds, and is the same at any frame rate.
fn trail(
    dt: Dt,
    marbles: Query<&Transform, With<Marble>>,
    cameras: Query<(&Follow, &mut Transform), Without<Marble>>,
) {
    let Some(marble) = marbles.single() else {
        return;
    };
    for (follow, mut transform) in cameras {
        let wanted = marble.position + follow.offset;
        if wanted.distance(transform.position) > 10.0 {
            transform.teleport(wanted);
        } else {
            transform.position = transform
                .position
                .lerp(wanted, 1.0 - math::exp(-follow.pace * dt.seconds()));
        }
    }
}

/// Only here is it known where the marble will be drawn, which is between two steps.
fn aim(
    drawn: DrawnPoses,
    mut draw_at: DrawAt,
    marbles: Query<Entity, With<Marble>>,
    cameras: Query<(Entity, &Follow)>,
) {
    let Some(marble) = marbles.single().and_then(|marble| drawn.transform(marble)) else {
        return;
    };
    for (camera, follow) in cameras {
        if let Some(pose) = drawn.transform(camera) {
            draw_at.place(camera, pose.looking_at(marble.position + follow.aim));
        }
    }
}
