//! Reads arbitrary bytes as a save game, and as the world inside one, where no checksum guards the
//! reader. A refusal must change nothing, and whatever loads must run and save again.

#![no_main]

use std::cell::RefCell;
use std::collections::BTreeMap;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use safi_core::ecs::{Changed, Component, Entity, Local, Query};
use safi_core::save::SavedGame;
use safi_core::{
    Engine, EventReader, Frame, Mode, Name, Phase, Shape, Snapshot, Transform, WorldExt,
};

#[derive(Component, Clone, Default)]
struct Bag {
    owner: Entity,
    items: BTreeMap<String, Option<u64>>,
}

#[derive(Component, Clone)]
enum Job {
    Rest,
    Carry(Entity, Shape),
}

thread_local! {
    static GAME: RefCell<(Engine, Snapshot, Vec<u8>)> = RefCell::new(game());
}

/// An engine, its state to go back to, and its world as bytes.
fn game() -> (Engine, Snapshot, Vec<u8>) {
    let mut engine = Engine::new();
    let watch =
        |mut seen: Local<Vec<Entity>>, named: Query<Entity, Changed<Name>>, _: EventReader<u32>| {
            *seen = named.iter().collect();
        };
    engine.add_system(Phase::Game, watch).unwrap();
    let world = engine.world_mut();
    let owner = world.spawn((Name::new("Ant"), Transform::IDENTITY, Job::Rest));
    let items = [("leaf".to_owned(), Some(1))].into();
    let bag = world.spawn((Bag { owner, items }, Job::Carry(owner, Shape::cube(1.0))));
    world.set_parent(bag, owner).unwrap();
    engine.set_mode(Mode::Play);
    engine.tick(&Frame::at_fps(60)).unwrap();
    engine.world_mut().send_event(7_u32);
    let bytes = engine
        .world()
        .capture_for_save()
        .unwrap()
        .to_bytes()
        .unwrap();
    let start = engine.snapshot();
    (engine, start, bytes)
}

// An empty corpus starts from a real world and a real file.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let fresh = GAME.with_borrow(|(engine, _, world)| match seed % 1024 {
        0 => engine.save_game("fuzz").unwrap().bytes().to_vec(),
        1 => world.clone(),
        _ => Vec::new(),
    });
    if fresh.is_empty() || fresh.len() > most {
        return fuzzer_mutate(data, size, most);
    }
    data[..fresh.len()].copy_from_slice(&fresh);
    fresh.len()
});

fuzz_target!(|bytes: &[u8]| GAME.with_borrow_mut(|(engine, start, _)| read(engine, start, bytes)));

fn read(engine: &mut Engine, start: &Snapshot, bytes: &[u8]) {
    let before = engine.checksum();
    let loaded = match engine.world_mut().read_save(bytes, |_| Ok(())) {
        Ok(read) => engine.world_mut().load(read, None).map(drop).is_ok(),
        Err(_) => (engine.load_game(&SavedGame::new("fuzz", bytes.to_vec()))).is_ok(),
    };
    if !loaded {
        return assert_eq!(engine.checksum(), before);
    }
    // A system may well miss a singleton.
    _ = engine.tick(&Frame::at_fps(60));
    engine.save_game("fuzz").unwrap();
    engine.restore(start).unwrap();
}
