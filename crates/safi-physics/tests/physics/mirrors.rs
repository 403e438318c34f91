//! Colliders and joints are where they are drawn, under any transform.

use std::f32::consts::{PI, TAU};

use safi_core::glam::{Quat, Vec3};
use safi_core::{GlobalTransform, Rng, Shape, Transform};
use safi_physics::{Body, Filter, Joint, Motor, Physics};

use crate::game::{Game, assert_at, assert_near};

fn any_transform(rng: &mut Rng) -> Transform {
    let scale = [(); 3].map(|()| rng.range(0.5..2.0) * if rng.chance(0.4) { -1.0 } else { 1.0 });
    let turn = Quat::from_axis_angle(rng.direction(), rng.range(0.0..TAU));
    Transform::from_position(rng.direction() * 2.0)
        .with_rotation(turn)
        .with_scale(scale.into())
}

#[test]
fn a_box_is_solid_just_where_it_is_drawn_under_mirrors_and_shears() {
    for seed in 0..60 {
        let (mut game, mut rng) = (Game::empty(), Rng::new(seed));
        let line = [(); 3].map(|()| game.spawn(any_transform(&mut rng)));
        line.windows(2)
            .for_each(|pair| game.set_parent(pair[1], Some(pair[0])).unwrap());
        game.insert(line[2], safi_physics::Collider::cuboid(2.0, 2.0, 2.0))
            .unwrap();
        let floating = Body::dynamic().with_gravity_scale(0.0);
        let body = [Body::fixed(), Body::kinematic(), floating][seed as usize % 3];
        game.insert(line[rng.int(0..3) as usize], body).unwrap();
        game.step(3);
        let drawn = game.get::<GlobalTransform>(line[2]).unwrap().affine();
        for _ in 0..20 {
            let direction = rng.direction();
            let surface = direction / direction.abs().max_element();
            let physics = Physics::of(&mut game);
            let is_solid = |share: f32| {
                !physics
                    .at_point(drawn.transform_point3(surface * share), Filter::SOLIDS)
                    .is_empty()
            };
            assert_eq!(
                [is_solid(0.98), is_solid(1.02)],
                [true, false],
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_mirrored_door_swings_as_its_mirror_image() {
    let end = |mirror: Vec3| {
        let mut game = Game::empty();
        let frame = game.spawn(Transform::IDENTITY.with_scale(mirror));
        let hinge = Joint::hinge(Vec3::Y)
            .with_anchor(Vec3::NEG_X)
            .with_limits(0.0, 1.0);
        let joint = hinge.with_motor(Motor::Speed {
            speed: 3.0,
            max_force: 50.0,
        });
        let place = Transform::at(3.0, 1.0, 2.0).with_rotation(Quat::from_rotation_y(0.4));
        let door = game.spawn((Shape::cuboid(2.0, 2.0, 0.1), Body::dynamic(), joint, place));
        game.set_parent(door, Some(frame)).unwrap();
        game.step(90);
        game.position(door) * mirror
    };
    let plain = end(Vec3::ONE);
    assert!(plain.distance(Vec3::new(3.0, 1.0, 2.0)) > 0.9);
    for mirror in [
        [-1.0, 1.0, 1.0],
        [1.0, -1.0, 1.0],
        [-1.0, 1.0, -1.0],
        [-1.0; 3],
    ] {
        assert_at(end(mirror.into()), plain.into(), 0.02);
    }
}

#[test]
fn a_hinge_stops_at_limits_of_half_a_turn_and_more() {
    for [least, most] in [
        [-PI, PI],
        [-0.5, 5.0],
        [-2.0 * TAU, 1.5 * TAU],
        [-0.2, 3.5],
        [7.0, 8.0],
    ] {
        let mut game = Game::empty();
        let joint = Joint::hinge(Vec3::Y).with_limits(least, most);
        let wheel = game.spawn((
            Shape::cylinder(0.5, 0.1),
            Body::dynamic(),
            joint,
            Transform::IDENTITY,
        ));
        let (mut angle, mut before) = (0.0, Quat::IDENTITY);
        for (speed, stop) in [(8.0, most), (-8.0, least)] {
            game.edit::<Joint>(wheel).motor = Some(Motor::Speed {
                speed,
                max_force: 10.0,
            });
            for _ in 0..220 {
                game.step(1);
                let now = game.get::<Transform>(wheel).unwrap().rotation;
                angle += (std::mem::replace(&mut before, now).inverse() * now)
                    .to_scaled_axis()
                    .y;
            }
            assert_near(angle, stop, 0.05);
        }
    }
}
