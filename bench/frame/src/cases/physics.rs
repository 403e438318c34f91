//! What Safi adds to the physics solver's own time.

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use safi_core::glam::Vec3;
use safi_core::{Shape, Transform};
use safi_physics::Body;

use super::engines::{safi, time_frames};
use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[Case::new("physics_1000", 1.10, stacks)];

/// A whole frame against one step of bare rapier: 200 stacks of five boxes that never sleep.
fn stacks() -> Figures {
    let mut engine = safi();
    safi_physics::install(&mut engine).unwrap();
    let (world, mut bare) = (engine.world_mut(), PhysicsWorld::new());
    world.spawn((Shape::cuboid(100.0, 1.0, 100.0), Body::fixed()));
    bare.insert(
        RigidBodyBuilder::fixed(),
        ColliderBuilder::cuboid(50.0, 0.5, 50.0),
    );
    for nth in 0..1000 {
        let (stack, level) = (nth / 5, nth % 5);
        let place = Vec3::new(
            (stack % 20) as f32 * 1.5,
            1.0 + level as f32,
            (stack / 20) as f32 * 1.5,
        );
        world.spawn((
            Shape::cube(1.0),
            Body::dynamic().always_awake(),
            Transform::from_position(place),
        ));
        bare.insert(
            RigidBodyBuilder::dynamic()
                .can_sleep(false)
                .translation(place),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5),
        );
    }

    let figures = compare(
        101,
        || time_frames(&mut engine, 20),
        || timed(20, || bare.step()),
    );

    let ours: f32 = engine
        .world()
        .read::<&Transform>()
        .iter()
        .map(|place| place.position.y)
        .sum();
    let theirs: f32 = bare
        .rigid_bodies()
        .map(|(_, body)| body.translation().y)
        .sum();
    assert!(
        (ours - theirs).abs() < 1.0 && ours > 2900.0 && ours < 3000.0,
        "{ours} and {theirs}"
    );
    figures
}
