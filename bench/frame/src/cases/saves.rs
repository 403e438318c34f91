//! A save game of 100,000 entities, against postcard and LZ4 on the same data in plain `Vec`s.

use std::hint::black_box;

use safi::prelude::*;

use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[
    Case::new("save_100k", 3.0, save),
    Case::new("load_100k", 3.0, load),
];

const COUNT: usize = 100_000;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Velocity(Vec3);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Health {
    points: u32,
    target: Entity,
}

type Plain = (Vec<Entity>, Vec<Transform>, Vec<Velocity>, Vec<Health>);

fn fly(mut all: Query<(&mut Transform, &mut Velocity, &mut Health)>) {
    for (mut transform, velocity, health) in &mut all {
        velocity.0.y -= 0.01;
        transform.position += velocity.0;
        health.points ^= 1;
    }
}

fn game(count: usize) -> Runner {
    let mut game = App::new()
        .add_system(Phase::FixedUpdate, fly)
        .headless()
        .unwrap();
    let (mut rng, target) = (Rng::new(1), game.world_mut().spawn(()));
    game.world_mut().spawn_batch((0..count).map(|_| {
        let place = Transform::from_position(rng.direction() * 100.0)
            .with_rotation(Quat::from_rotation_y(rng.f32()));
        (
            place,
            Velocity(rng.direction()),
            Health {
                points: rng.int(0..1000) as u32,
                target,
            },
        )
    }));
    game.step(1).unwrap();
    game
}

fn plain(game: &Runner) -> Plain {
    let rows = game
        .world()
        .read::<(Entity, &Transform, &Velocity, &Health)>();
    let copy = |(entity, place, velocity, health): (_, &Transform, &Velocity, &Health)| {
        (entity, *place, velocity.clone(), health.clone())
    };
    rows.into_iter().map(copy).collect()
}

fn pack(plain: &Plain) -> Vec<u8> {
    lz4_flex::compress_prepend_size(&postcard::to_stdvec(plain).unwrap())
}

/// The snapshot, the encoding and the compression, with every value changed since the last one.
fn save() -> Figures {
    let mut game = game(COUNT);
    let plain = plain(&game);
    let save = || {
        game.step(1).unwrap();
        timed(1, || {
            drop(black_box(game.engine().save_game("bench").unwrap()))
        })
    };
    compare(21, save, || timed(1, || drop(black_box(pack(&plain)))))
}

/// From bytes to a world that is ready to run, in a game that had none of those entities.
fn load() -> Figures {
    let saved = game(COUNT);
    let (save, plain) = (saved.engine().save_game("bench").unwrap(), plain(&saved));
    let load = || {
        let mut game = game(0);
        let seconds = timed(1, || drop(game.engine_mut().load_game(&save).unwrap()));
        assert_eq!(game.engine().checksum(), saved.engine().checksum());
        seconds
    };
    let packed = pack(&plain);
    let unpack = || {
        let mut read = Plain::default();
        let seconds = timed(1, || {
            read = postcard::from_bytes(&lz4_flex::decompress_size_prepended(&packed).unwrap())
                .unwrap();
        });
        assert!(read == plain);
        seconds
    };
    compare(21, load, unpack)
}
