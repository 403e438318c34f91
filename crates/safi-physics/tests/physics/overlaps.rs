//! What happens when things move into a character.

use safi_core::glam::{Quat, Vec3};
use safi_core::{Shape, Transform};
use safi_physics::{Body, Character, Collider};

use crate::game::{Game, assert_at, assert_near, sheet};

#[test]
fn light_things_never_move_a_character() {
    for (shape, mass) in [
        (Shape::sphere(0.1), 0.01),
        (Shape::sphere(0.4), 0.05),
        (Shape::cube(0.2), 0.02),
    ] {
        for speed in [3.0, 12.0, 20.0, 45.0] {
            for (nth, height) in (0..8).zip([0.45, 1.2, 1.6].into_iter().cycle()) {
                let (mut game, _) = Game::with_ground();
                let person = game.person(0.0, 0.0);
                let body = Body::dynamic()
                    .with_mass(mass)
                    .with_velocity(Vec3::Z * speed);
                game.spawn((
                    shape,
                    body,
                    Transform::at(0.0, height, -1.5 - 0.07 * nth as f32),
                ));
                game.step(100);
                let moved = game.position(person).distance(Vec3::Y * 0.91);
                assert!(
                    moved < 0.02,
                    "{moved} m by {shape:?} at {speed} m/s, throw {nth}"
                );
            }
        }
    }
}

#[test]
fn a_blow_is_shared_by_mass() {
    for (own, truck_mass) in [(80.0, 1500.0), (1500.0, 1500.0), (30_000.0, 1500.0)] {
        let (mut game, _) = Game::with_ground();
        let person = game.person(4.0, 0.0);
        game.edit::<Character>(person).mass = own;
        let body = Body::dynamic()
            .upright()
            .with_gravity_scale(0.0)
            .with_mass(truck_mass);
        let truck = game.block(
            body.with_velocity(Vec3::X * 12.0),
            [3.0, 1.2, 2.0],
            [0.0, 0.9, 0.0],
        );
        game.step(14);
        assert_near(
            game.body(truck).velocity.x,
            12.0 * truck_mass / (truck_mass + own),
            0.7,
        );
        assert!(game.position(person).x - game.position(truck).x > 1.6);
    }
}

#[test]
fn a_heavier_character_pushes_a_lighter_one_out() {
    let (mut game, _) = Game::with_ground();
    let [ogre, imp] = [0.0, 0.3].map(|x| game.person(x, 0.0));
    game.edit::<Character>(ogre).mass = 2000.0;
    game.step(30);
    assert_near(game.position(ogre).x, 0.0, 0.1);
    assert_near(game.position(imp).x - game.position(ogre).x, 0.85, 0.05);
}

#[test]
fn a_press_crushes_a_character_where_it_stands_and_lets_it_go_again() {
    for (direction, is_mesh) in [(Vec3::NEG_Y, false), (Vec3::NEG_Y, true), (Vec3::X, false)] {
        let mut game = Game::empty();
        match is_mesh {
            true => game.spawn((sheet(30.0), Body::fixed(), Transform::IDENTITY)),
            false => game.block(Body::fixed(), [30.0, 0.05, 30.0], [0.0, -0.025, 0.0]),
        };
        game.block(Body::fixed(), [0.05, 6.0, 30.0], [0.435, 3.0, 0.0]);
        let person = game.person(0.0, 0.0);
        let start = Vec3::Y * 0.9 - direction * 4.0;
        let press = game.block(
            Body::kinematic().with_velocity(direction * 2.0),
            [4.0; 3],
            start.into(),
        );
        game.step(20);
        assert_eq!(game.edit::<Character>(person).crushed_by(), None);
        game.step(50);
        assert_eq!(game.edit::<Character>(person).crushed_by(), Some(press));
        assert_at(game.position(person), [0.0, 0.91, 0.0], 0.02);
        game.edit::<Body>(press).velocity = -direction * 2.0;
        game.step(90);
        assert_eq!(game.edit::<Character>(person).crushed_by(), None);
        assert_at(game.position(person), [0.0, 0.91, 0.0], 0.02);
    }
}

#[test]
fn a_rider_falls_where_it_stood_when_its_ground_is_put_elsewhere() {
    for body in [
        Body::kinematic(),
        Body::fixed(),
        Body::dynamic().with_gravity_scale(0.0).with_mass(1e6),
    ] {
        let mut game = Game::empty();
        let platform = game.block(body, [2.0, 0.2, 2.0], [0.0, -0.1, 0.0]);
        let person = game.person(0.0, 0.0);
        game.step(5);
        game.edit::<Transform>(platform).position.z = 35.0;
        game.edit::<Body>(platform).skip_travel();
        game.step(60);
        assert_at(game.position(person), [0.0, 0.91 - 4.9, 0.0], 0.2);
    }
}

#[test]
fn a_character_walks_the_same_as_a_child_of_its_ship() {
    let end = |is_child: bool| {
        let mut game = Game::empty();
        let sailing = Body::kinematic()
            .with_velocity(Vec3::NEG_X * 3.0)
            .with_angular_velocity(Vec3::Y * 0.1);
        let ship = game.block(sailing, [30.0, 1.0, 30.0], [0.0, -0.5, 0.0]);
        let deck = game.spawn((
            Collider::cuboid(30.0, 0.25, 10.0),
            Transform::at(0.0, 0.625, 7.0),
        ));
        game.set_parent(deck, Some(ship)).unwrap();
        let person = game.person(0.0, 0.0);
        if is_child {
            game.edit::<Transform>(person).position.y += 0.5;
            game.set_parent(person, Some(ship)).unwrap();
        }
        game.step(5);
        game.edit::<Character>(person).walk(Vec3::Z * 2.5);
        game.step(120);
        game.position(person)
    };
    assert_near(end(false).y, 0.91 + 0.25, 0.01);
    assert_at(end(true), end(false).into(), 0.1);
}

#[test]
fn huge_ground_is_level() {
    for kind in 0..3 {
        let mut game = Game::empty();
        match kind {
            0 => game.spawn((sheet(3000.0), Body::fixed(), Transform::IDENTITY)),
            1 => game.spawn((
                Shape::cylinder(400.0, 2.0),
                Body::fixed(),
                Transform::at(0.0, -1.0, 0.0),
            )),
            _ => game.block(Body::fixed(), [3000.0, 2.0, 3000.0], [0.0, -1.0, 0.0]),
        };
        let person = game.person(-45.0, 120.0);
        game.step(5);
        for nth in 0..300 {
            let before = game.position(person);
            game.edit::<Character>(person)
                .walk(Quat::from_rotation_y(nth as f32 / 40.0) * Vec3::Z * 6.0);
            game.step(1);
            assert_near(game.position(person).y, 0.91, 0.01);
            assert_near(game.position(person).distance(before), 0.1, 0.01);
            assert!(game.edit::<Character>(person).is_grounded());
        }
    }
}

#[test]
fn a_hovering_character_comes_to_rest_after_a_blow() {
    let mut game = Game::empty();
    let person = game.person(0.0, 0.0);
    game.edit::<Character>(person).gravity_scale = 0.0;
    let thrown = Body::dynamic()
        .with_gravity_scale(0.0)
        .with_mass(40.0)
        .with_velocity(Vec3::X * 9.0);
    let rock = game.block(thrown, [0.5; 3], [-2.0, 0.91, 0.0]);
    game.step(20);
    game.despawn(rock);
    game.step(60);
    let rest = game.position(person);
    game.step(30);
    assert!(rest.x > 0.1 && game.position(person) == rest, "{rest}");
}

#[test]
fn a_deck_that_is_moved_by_its_transforms_carries_a_climbing_character() {
    for is_raft in [false, true] {
        let mut game = Game::empty();
        let ship = game.spawn(Transform::IDENTITY);
        let raft = Body::dynamic()
            .with_gravity_scale(0.0)
            .with_mass(1e6)
            .with_velocity(Vec3::X * 3.0);
        game.insert(ship, Collider::cuboid(20.0, 0.002, 20.0))
            .unwrap();
        if is_raft {
            game.insert(ship, raft).unwrap();
        }
        let step = game.spawn((
            Collider::cuboid(20.0, 0.2, 8.0),
            Transform::at(0.0, 0.1, 6.0),
        ));
        let person = game.person(0.0, 0.0);
        [step, person]
            .into_iter()
            .for_each(|part| game.set_parent(part, Some(ship)).unwrap());
        game.step(5);
        game.edit::<Character>(person).walk(Vec3::Z * 2.0);
        for nth in 0..120 {
            match is_raft {
                true => {
                    game.edit::<Transform>(ship).rotation = Quat::from_rotation_y(nth as f32 * 1e-5)
                }
                false => game.edit::<Transform>(ship).position.x += 0.05,
            }
            game.step(1);
        }
        assert_at(
            game.position(person) - game.position(ship),
            [0.0, 1.11, 4.0],
            0.2,
        );
    }
}

#[test]
fn a_cabin_of_one_mesh_keeps_its_floor_under_someone_whom_it_crushes() {
    let mut game = Game::empty();
    let corners = [[9.0, 0.0], [-1.0, 0.0], [-1.0, 3.0]]
        .map(|[x, y]| [Vec3::new(x, y, -5.0), Vec3::new(x, y, 5.0)]);
    let (positions, indices) = (
        corners.concat(),
        vec![[0, 2, 1], [1, 2, 3], [2, 4, 3], [3, 4, 5]],
    );
    let mesh = safi_core::Geometry::new(std::sync::Arc::new(safi_core::Triangles {
        positions,
        indices,
    }));
    game.spawn((
        mesh,
        Body::kinematic().with_velocity(Vec3::X),
        Transform::IDENTITY,
    ));
    game.block(Body::fixed(), [0.2, 2.0, 4.0], [0.6, 1.2, 0.0]);
    let person = game.person(0.0, 0.0);
    game.step(55);
    assert!(game.edit::<Character>(person).crushed_by().is_some());
    assert_near(game.position(person).y, 0.91, 0.02);
}

#[test]
fn a_character_that_is_squeezed_through_something_loose_stays_and_is_crushed() {
    for is_crate in [true, false] {
        let (mut game, _) = Game::with_ground();
        game.block(Body::fixed(), [0.1, 4.0, 8.0], [0.5, 2.0, 0.0]);
        let person = game.person(0.0, 0.0);
        let heavy = Body::dynamic().with_mass(1000.0).upright();
        let between = match is_crate {
            true => game.block(heavy, [1.0, 1.6, 2.0], [-1.0, 0.8, 0.0]),
            false => game.person(-1.0, 0.0),
        };
        let door = game.block(
            Body::kinematic().with_velocity(Vec3::X),
            [3.0, 3.0, 4.0],
            [-3.1, 1.5, 0.0],
        );
        let mut crushers = Vec::new();
        for step in 0..110 {
            game.step(1);
            crushers.extend(game.edit::<Character>(person).crushed_by());
            let place = game.position(person);
            assert!(
                place.distance(Vec3::Y * 0.91) < 0.15,
                "at {place} in step {step}, by a crate: {is_crate}"
            );
        }
        assert!(crushers.contains(&between), "{crushers:?}");
        assert!(crushers.iter().all(|one| [between, door].contains(one)));
    }
}
