//! Flush tiles are one surface.

use std::sync::Arc;

use safi_core::glam::{Quat, Vec3};
use safi_core::{Geometry, Shape, Transform, Triangles};
use safi_physics::{Body, Character, Collider};

use crate::game::{Game, assert_near, sheet};

#[derive(Clone, Copy, Debug)]
enum Floor {
    Slab,
    Boxes,
    Sheets,
    /// Closed meshes, as a kit has them.
    Blocks,
    Kinematic,
}

fn block_mesh(size: Vec3) -> Geometry {
    let corner =
        |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
    let faces = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    Geometry::new(Arc::new(Triangles {
        positions: (0..8).map(|bits| corner(bits) * size).collect(),
        indices: faces
            .iter()
            .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
            .collect(),
    }))
}

fn lay(floor: Floor, friction: f32) -> Game {
    let (mut game, collider) = (Game::empty(), Collider::auto().with_friction(friction));
    if let Floor::Slab = floor {
        game.spawn((
            Shape::cuboid(60.0, 1.0, 60.0),
            Body::fixed(),
            collider,
            Transform::at(0.0, -0.5, 0.0),
        ));
        return game;
    }
    for (x, z) in (-1..14).flat_map(|x| (-1..5).map(move |z| (x as f32, z as f32))) {
        let (collider, below) = (collider.clone(), Transform::at(x, -0.5, z));
        match floor {
            Floor::Sheets => game.spawn((
                sheet(1.0),
                Body::fixed(),
                collider,
                Transform::at(x, 0.0, z),
            )),
            Floor::Blocks => game.spawn((block_mesh(Vec3::ONE), Body::fixed(), collider, below)),
            Floor::Kinematic => game.spawn((Shape::cube(1.0), Body::kinematic(), collider, below)),
            _ => game.spawn((Shape::cube(1.0), Body::fixed(), collider, below)),
        };
    }
    game
}

#[test]
fn every_body_slides_over_tiles_as_over_a_slab() {
    let shapes = [
        Shape::cube(0.8),
        Shape::cylinder(0.5, 0.8),
        Shape::sphere(0.4),
        Shape::capsule(0.3, 0.2),
    ];
    let mut wrong = Vec::new();
    for (nth, shape) in shapes.into_iter().enumerate() {
        for body in [Body::dynamic(), Body::dynamic().upright()] {
            for (friction, velocity) in [
                (0.0, [2.0, 0.0, 0.0]),
                (0.0, [7.0, 0.0, 2.0]),
                (0.3, [5.0, 0.0, 1.0]),
            ] {
                let end = |floor| {
                    let mut game = lay(floor, friction);
                    let collider = Collider::auto().with_friction(friction);
                    let slider = game.spawn((shape, body, collider, Transform::at(0.0, 0.4, 0.0)));
                    game.step(20);
                    game.edit::<Body>(slider).velocity = velocity.into();
                    game.step(90);
                    game.position(slider)
                };
                let on_slab = end(Floor::Slab);
                for floor in [Floor::Boxes, Floor::Sheets, Floor::Blocks, Floor::Kinematic] {
                    let end = end(floor);
                    let is_off = end.distance(on_slab) > 0.15;
                    wrong.extend(is_off.then(|| {
                        format!(
                            "shape {nth} {:?} on {floor:?} at {velocity:?}: {end}, not {on_slab}",
                            body.lock_rotation
                        )
                    }));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_box_slides_along_a_tiled_wall_but_a_real_ledge_stops_it() {
    for (ledge, is_stopped) in [(0.0, false), (0.05, true)] {
        let (mut game, slick) = (Game::empty(), Collider::auto().with_friction(0.0));
        let turn = Quat::from_rotation_y(0.7);
        for x in 0..10 {
            let place = turn * Vec3::new(x as f32, 0.0, if x == 4 { ledge - 0.5 } else { -0.5 });
            game.spawn((
                Shape::cube(1.0),
                Body::fixed(),
                slick.clone(),
                Transform::from_position(place).with_rotation(turn),
            ));
        }
        let body = Body::dynamic()
            .upright()
            .with_gravity_scale(0.0)
            .with_velocity(turn * Vec3::X * 3.0);
        let place = Transform::from_position(turn * Vec3::Z * 0.25).with_rotation(turn);
        let slider = game.spawn((Shape::cube(0.5), body, slick, place));
        for _ in 0..120 {
            game.edit::<Body>(slider)
                .apply_impulse(turn * Vec3::NEG_Z * body.mass * 0.2);
            game.step(1);
        }
        assert_near(
            (turn.inverse() * game.position(slider)).x,
            if is_stopped { 3.25 } else { 6.0 },
            0.05,
        );
    }
}

#[test]
fn a_box_shaped_character_walks_over_tiles_at_its_speed() {
    for floor in [Floor::Boxes, Floor::Sheets, Floor::Blocks, Floor::Kinematic] {
        let mut game = lay(floor, 0.5);
        let person = game.spawn((
            Character::default(),
            Shape::cube(0.8),
            Transform::at(0.0, 0.41, 0.0),
        ));
        game.edit::<Character>(person)
            .walk(Vec3::new(4.0, 0.0, 1.0));
        game.step(120);
        crate::game::assert_at(game.position(person), [8.0, 0.41, 2.0], 0.02);
    }
}

#[test]
fn a_box_slides_off_the_edge_of_a_closed_mesh_without_tripping() {
    for speed in [1.0, 3.0, 10.0] {
        let (mut game, slick) = (Game::empty(), Collider::auto().with_friction(0.0));
        let table = block_mesh(Vec3::new(3.0, 1.0, 3.0));
        game.spawn((
            table,
            Body::fixed(),
            slick.clone(),
            Transform::at(0.0, -0.5, 0.0),
        ));
        let place = Transform::at(0.0, 0.25, 0.0);
        let slider = game.spawn((Shape::cube(0.5), Body::dynamic().upright(), slick, place));
        game.step(15);
        game.edit::<Body>(slider).velocity = Vec3::X * speed;
        game.step(150);
        assert_near(game.body(slider).velocity.x, speed, 0.1);
    }
}
