//! Characters, lifts, doors and debris move at random in a closed room, and nobody leaves it.

use std::sync::Arc;

use safi_core::ecs::Entity;
use safi_core::glam::Vec3;
use safi_core::{Geometry, Rng, Shape, Transform, Triangles};
use safi_physics::{Body, Character};

use crate::game::Game;

/// The room is centred on the origin.
const HALF: Vec3 = Vec3::new(3.0, 2.0, 3.0);

fn build_room(game: &mut Game, is_mesh: bool) {
    if is_mesh {
        let corner = |bits: u32| {
            HALF * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
        };
        let faces = [(1, 2, 4), (2, 4, 1), (4, 1, 2)]
            .into_iter()
            .flat_map(|(along, a, b)| {
                [0, along]
                    .into_iter()
                    .flat_map(move |at| [[at, at | a, at | a | b], [at, at | a | b, at | b]])
            });
        let (positions, indices) = ((0..8).map(corner).collect(), faces.collect());
        game.spawn((
            Geometry::new(Arc::new(Triangles { positions, indices })),
            Body::fixed(),
            Transform::IDENTITY,
        ));
        return;
    }
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let size = (HALF * 2.0 + 0.1) * (Vec3::ONE - side.abs()) + side.abs() * 0.05;
        game.block(Body::fixed(), size.into(), (side * (HALF + 0.025)).into());
    }
}

fn somewhere(rng: &mut Rng, reach: Vec3) -> Vec3 {
    reach * Vec3::from([(); 3].map(|()| rng.range(-1.0..1.0)))
}

fn stir(game: &mut Game, rng: &mut Rng, [people, machines, debris]: &[Vec<Entity>; 3]) {
    let character = game.edit::<Character>(*rng.choose(people).unwrap());
    character.walk(rng.direction() * rng.range(0.0..12.0));
    if rng.chance(0.3) {
        character.jump(rng.range(2.0..15.0));
    }
    // Machines go through the walls too, with whoever stands on them or in their way.
    let machine = *rng.choose(machines).unwrap();
    let way = somewhere(rng, HALF * 1.4) - game.position(machine);
    game.edit::<Body>(machine).velocity = way * rng.range(0.3..3.0);
    if rng.chance(0.1) {
        game.edit::<Transform>(machine).position = somewhere(rng, HALF);
        if rng.chance(0.5) {
            game.edit::<Body>(machine).skip_travel();
        }
    }
    let piece = *rng.choose(debris).unwrap();
    if game.position(piece).abs().cmpgt(HALF).any() {
        game.edit::<Transform>(piece).position = somewhere(rng, HALF * 0.7);
    }
    game.edit::<Body>(piece).velocity = rng.direction() * rng.range(0.0..30.0);
}

#[test]
fn nobody_ever_leaves_a_closed_room() {
    let seeds = std::env::var("SAFI_TEST_SEEDS").map_or(16, |count| count.parse().unwrap());
    let mut crushes = 0;
    for seed in 0..seeds {
        let (mut game, mut rng) = (Game::empty(), Rng::new(seed));
        build_room(&mut game, seed % 2 == 1);
        let people = [30.0, 80.0, 80.0, 400.0].map(|mass| {
            let mut character = Character::default();
            character.mass = mass;
            game.spawn((
                character,
                Transform::from_position(somewhere(&mut rng, HALF - 1.0)),
            ))
        });
        let door = Body::kinematic().with_angular_velocity(Vec3::Y * rng.range(-4.0..4.0));
        let machines = [
            (Body::kinematic(), [3.0, 0.4, 3.0]),
            (Body::kinematic(), [0.3, 4.0, 6.0]),
            (door, [4.0, 3.0, 0.1]),
        ]
        .map(|(body, size)| game.block(body, size, somewhere(&mut rng, HALF).into()));
        let debris = [0.01, 2.0, 60.0, 3000.0].map(|mass| {
            let shape = *rng.choose(&[Shape::cube(0.9), Shape::sphere(0.3)]).unwrap();
            game.spawn((
                shape,
                Body::dynamic().with_mass(mass),
                Transform::from_position(somewhere(&mut rng, HALF * 0.7)),
            ))
        });
        let cast = [people.to_vec(), machines.to_vec(), debris.to_vec()];
        for step in 0..400 {
            if step % 8 == 0 {
                stir(&mut game, &mut rng, &cast);
            }
            game.step(1);
            for person in people {
                let place = game.position(person);
                let room = HALF - Vec3::new(0.4, 0.9, 0.4) + 0.1;
                assert!(
                    place.abs().cmplt(room).all(),
                    "seed {seed}, step {step}: {person} is at {place}"
                );
                crushes += u32::from(
                    game.get::<Character>(person)
                        .unwrap()
                        .crushed_by()
                        .is_some(),
                );
            }
        }
    }
    assert!(crushes > 100, "the room is too gentle: {crushes}");
}
