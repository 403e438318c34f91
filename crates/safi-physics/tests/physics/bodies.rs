use std::f32::consts::FRAC_PI_2;

use safi_core::ecs::Query;
use safi_core::glam::{Quat, Vec3};
use safi_core::{DrawnPoses, Dt, Mode, Phase, Shape, Transform};
use safi_physics::{Body, BodyKind, Collider, PhysicsSettings};

use crate::game::{Game, assert_at, assert_near};

fn weightless() -> Game {
    let mut game = Game::empty();
    game.init_singleton::<PhysicsSettings>().gravity = Vec3::ZERO;
    game
}

#[test]
fn a_cube_falls_by_gravity_and_rests_on_the_ground() {
    let (mut game, _) = Game::with_ground();
    let cube = game.cube(0.0, 6.0, 0.0);
    game.step(60);
    assert_near(game.position(cube).y, 6.0 - 9.81 / 2.0, 0.03);
    assert_near(game.body(cube).velocity.y, -9.81, 0.001);
    game.step(180);
    assert_at(game.position(cube), [0.0, 0.5, 0.0], 0.03);
    assert_eq!(game.body(cube).velocity, Vec3::ZERO);
}

#[test]
fn nothing_moves_outside_play() {
    let mut game = Game::empty();
    let cube = game.cube(0.0, 6.0, 0.0);
    game.engine.set_mode(Mode::Edit);
    game.step(10);
    assert_eq!(game.position(cube).y, 6.0);
}

#[test]
fn a_body_needs_neither_a_transform_nor_a_collider() {
    let mut game = Game::empty();
    let point = game.spawn(Body::dynamic());
    game.step(60);
    assert_near(game.position(point).y, -4.9, 0.05);
}

#[test]
fn impulses_and_forces_obey_newton_from_the_first_step() {
    let mut game = weightless();
    let ball = game.spawn((Shape::sphere(3.0), Body::dynamic().with_mass(2.0)));
    game.edit::<Body>(ball).apply_impulse(Vec3::X * 10.0);
    game.edit::<Body>(ball).add_force(Vec3::Y * 120.0);
    game.step(5);
    assert_at(game.body(ball).velocity, [5.0, 1.0, 0.0], 1e-4);

    game.edit::<Body>(ball).halt();
    game.edit::<Body>(ball).mass = 5.0;
    let rim = game.position(ball) + Vec3::X * 3.0;
    game.edit::<Body>(ball).apply_impulse_at(Vec3::Y * 6.0, rim);
    game.step(1);
    assert_at(game.body(ball).velocity, [0.0, 1.2, 0.0], 1e-4);
    // A solid ball's inertia is 2/5 m r², here 18.
    assert_at(game.body(ball).angular_velocity, [0.0, 0.0, 1.0], 1e-3);
}

#[test]
fn a_steady_force_equal_to_the_weight_hovers() {
    let mut game = Game::empty();
    let cube = game.cube(0.0, 3.0, 0.0);
    let lift = |bodies: Query<&mut Body>| {
        bodies
            .into_iter()
            .for_each(|body| body.add_force(Vec3::Y * 9.81))
    };
    game.engine.add_system(Phase::FixedUpdate, lift).unwrap();
    game.frames(288, 144);
    assert_at(game.position(cube), [0.0, 3.0, 0.0], 1e-3);
}

#[test]
fn writing_the_transform_teleports_a_sleeping_body() {
    let (mut game, _) = Game::with_ground();
    let cube = game.cube(0.0, 0.5, 0.0);
    game.step(200);
    game.edit::<Transform>(cube).position = Vec3::new(7.0, 3.0, 0.0);
    game.step(1);
    assert_at(game.position(cube), [7.0, 3.0, 0.0], 0.01);
    game.step(120);
    assert_at(game.position(cube), [7.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_teleport_inside_a_step_leaves_no_streak() {
    let mut game = Game::empty();
    game.cube(0.0, 0.0, 0.0);
    let leap = |bodies: Query<&mut Transform>| {
        bodies
            .into_iter()
            .for_each(|mut place| place.position.x += 100.0)
    };
    game.engine.add_system(Phase::FixedUpdate, leap).unwrap();
    let check = |drawn: DrawnPoses, bodies: Query<(safi_core::ecs::Entity, &Transform)>| {
        for (entity, place) in bodies {
            assert_near(
                drawn.get(entity).unwrap().translation.x,
                place.position.x,
                1e-3,
            );
        }
    };
    game.engine.add_system(Phase::Late, check).unwrap();
    game.frames(20, 144);
}

#[test]
fn edits_reach_a_sleeping_body() {
    let (mut game, ground) = Game::with_ground();
    let cube = game.cube(0.0, 0.5, 0.0);
    game.step(200);
    game.edit::<Transform>(cube).scale = Vec3::splat(2.0);
    game.step(200);
    assert_near(game.position(cube).y, 1.0, 0.02);

    game.edit::<Transform>(ground).position.y -= 1.0;
    game.step(200);
    assert_near(game.position(cube).y, 0.0, 0.02);

    game.init_singleton::<PhysicsSettings>().gravity = Vec3::Y;
    game.step(60);
    assert_near(game.position(cube).y, 0.5, 0.05);

    game.edit::<Body>(cube).kind = BodyKind::Fixed;
    let frozen = game.position(cube);
    game.step(30);
    assert_eq!(game.position(cube), frozen);

    *game.edit::<Body>(cube) = Body::dynamic()
        .with_gravity_scale(0.0)
        .with_velocity(Vec3::X);
    game.step(60);
    assert_at(game.position(cube) - frozen, [1.0, 0.0, 0.0], 1e-3);
}

#[test]
fn what_lies_on_a_thing_falls_when_that_goes() {
    for how in 0..3 {
        let (mut game, ground) = Game::with_ground();
        let cube = game.cube(0.0, 0.5, 0.0);
        game.step(200);
        match how {
            0 => _ = game.despawn(ground),
            1 => _ = game.remove::<Body>(ground),
            _ => game
                .set_json(ground, "Collider", r#"{"enabled": false}"#)
                .unwrap(),
        }
        game.step(60);
        assert!(game.position(cube).y < -4.0, "way {how}");
    }
}

#[test]
fn a_kinematic_platform_carries_its_load() {
    for by_velocity in [true, false] {
        let mut game = Game::empty();
        let body = Body::kinematic().with_velocity(if by_velocity { Vec3::X } else { Vec3::ZERO });
        let platform = game.spawn((
            Shape::cuboid(4.0, 1.0, 4.0),
            body,
            Transform::at(0.0, -0.5, 0.0),
        ));
        let cube = game.cube(0.0, 0.5, 0.0);
        let slide = move |dt: Dt, mut places: Query<&mut Transform>| {
            places.get_mut(platform).unwrap().position.x += dt.seconds()
        };
        if !by_velocity {
            game.engine.add_system(Phase::FixedUpdate, slide).unwrap();
        }
        game.step(300);
        assert_near(game.position(platform).x, 5.0, 1e-3);
        assert_at(game.position(cube), [4.9, 0.5, 0.0], 0.05);

        game.edit::<Transform>(platform).position.x += 1.0;
        game.edit::<Body>(platform).skip_travel();
        game.step(2);
        assert_at(game.body(cube).velocity, [1.0, 0.0, 0.0], 0.2);
    }
}

#[test]
fn a_body_under_a_parent_falls_straight_in_the_world() {
    let (mut game, _) = Game::with_ground();
    let turned = Transform::at(3.0, 4.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let parent = game.spawn(turned.with_scale(Vec3::splat(2.0)));
    let cube = game.cube(1.0, 0.0, 0.0);
    game.set_parent(cube, parent).unwrap();
    game.step(240);
    assert_at(game.position(cube), [3.0, 1.0, 0.0], 0.02);

    game.edit::<Transform>(parent).position.x += 5.0;
    game.step(10);
    assert_at(game.position(cube), [8.0, 1.0, 0.0], 0.02);
}

#[test]
fn a_body_under_a_falling_body_keeps_its_own_place() {
    let (mut game, _) = Game::with_ground();
    let child = game.cube(3.0, -19.5, 0.0);
    let parent = game.cube(0.0, 20.0, 0.0);
    game.set_parent(child, parent).unwrap();
    for _ in 0..110 {
        game.step(1);
        assert_at(game.position(child), [3.0, 0.5, 0.0], 0.01);
    }
    assert!(game.position(parent).y < 5.0);
}

#[test]
fn locks_and_damping_hold_a_body_back() {
    let mut game = Game::empty();
    let mut body = Body::dynamic()
        .upright()
        .with_damping(1.0, 0.0)
        .with_velocity(Vec3::ONE)
        .with_angular_velocity(Vec3::ONE);
    body.lock_position = [false, true, true];
    let cube = game.spawn((Shape::cube(1.0), body));
    game.step(60);
    assert_at(game.position(cube), [0.63, 0.0, 0.0], 0.02);
    assert_eq!(
        game.get::<Transform>(cube).unwrap().rotation,
        Quat::IDENTITY
    );
}

#[test]
fn a_bullet_passes_a_moving_wall_only_without_ccd() {
    let reach = |bullet: Body, wall: Body| {
        let mut game = weightless();
        game.spawn((
            Collider::cuboid(0.05, 5.0, 5.0),
            wall,
            Transform::at(10.5, 0.0, 0.0),
        ));
        let bullet = game.spawn((Shape::sphere(0.05), bullet.with_velocity(Vec3::X * 240.0)));
        game.step(10);
        game.position(bullet).x
    };
    assert!(reach(Body::dynamic(), Body::fixed()) < 10.5);
    assert!(reach(Body::dynamic(), Body::kinematic()) > 30.0);
    assert!(reach(Body::dynamic().with_ccd(), Body::kinematic()) < 10.5);
}
