//! A damaged, foreign or newer save is an error that changes nothing.

use safi::prelude::*;
use safi::save::SavedGame;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::game::game;
use super::{app, assert_has, save_of};
use crate::support::{Sandbox, assert_refused};

/// The save with its last block changed, under a checksum that matches.
pub(super) fn with_world(save: &SavedGame, change: impl FnOnce(&mut Vec<u8>)) -> SavedGame {
    let (bytes, mut at) = (save.bytes(), 12);
    let number = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    (0..2).for_each(|_| at += 16 + number(at));
    let mut world = lz4_flex::block::decompress(&bytes[at + 16..], number(at + 4)).unwrap();
    change(&mut world);
    let packed = lz4_flex::block::compress(&world);
    let hash = xxh3_64_with_seed(&packed, (world.len() as u64) << 8 | 2);
    let sizes = [packed.len(), world.len()].map(|size| (size as u32).to_le_bytes());
    SavedGame::new(
        "test",
        [
            &bytes[..at],
            sizes.as_flattened(),
            &hash.to_le_bytes(),
            &packed,
        ]
        .concat(),
    )
}

#[test]
fn any_cut_or_flipped_bit_is_refused() {
    let mut game = game(0).headless().unwrap();
    game.step(30).unwrap();
    let (good, mut rng) = (save_of(&game).bytes().to_vec(), Rng::new(0));
    game.step(1).unwrap();
    let before = game.engine().checksum();
    for nth in 0..600 {
        let at = if nth < 200 {
            nth / 2
        } else {
            rng.int(0..good.len() as i32) as usize
        };
        let mut bytes = good.clone();
        match nth % 2 {
            0 => bytes.truncate(at),
            _ => bytes[at] ^= 1 << rng.int(0..8),
        }
        let refusal = game
            .engine_mut()
            .load_game(&SavedGame::new("one.save", bytes));
        assert_has(refusal.unwrap_err(), &["cannot load one.save: it"]);
    }
    assert_eq!(game.engine().checksum(), before);
}

#[test]
fn a_value_that_is_nested_too_deeply_is_refused() {
    #[derive(Clone, Serialize, Deserialize)]
    enum Chain {
        End,
        Link(Box<Chain>),
    }
    #[derive(Component, Clone)]
    struct Anchor(Chain);
    let game = || {
        app()
            .singleton(Anchor(Chain::Link(Box::new(Chain::End))))
            .headless()
            .unwrap()
    };
    let deep = with_world(&save_of(&game()), |world| {
        let old = b"\xc4\x0a\x81\xa4Link\xa3End";
        let at = world
            .windows(old.len())
            .position(|bytes| bytes == old)
            .unwrap();
        let rows = [b"\x81\xa4Link".repeat(1 << 20), b"\xa3End".to_vec()].concat();
        let new = [&[0xc6][..], &(rows.len() as u32).to_be_bytes(), &rows].concat();
        world.splice(at..at + old.len(), new);
    });
    assert_has(
        game().engine_mut().load_game(&deep).unwrap_err(),
        &["`Anchor` does not fit", "256 levels"],
    );
}

#[test]
fn a_changed_world_under_a_good_checksum_loads_or_is_refused() {
    #[derive(Component, Clone)]
    enum Job {
        Rest,
        Carry(Entity, String),
    }
    let watch =
        |mut last: Local<Vec<Entity>>, new: Query<Entity, Changed<Name>>, _: EventReader<u32>| {
            *last = new.iter().collect();
        };
    let mut game = app().add_system(Phase::Game, watch).headless().unwrap();
    let (world, mut above) = (game.world_mut(), None);
    for nth in 0..12 {
        let job = above.map_or(Job::Rest, |above| Job::Carry(above, nth.to_string()));
        let entity = world.spawn((Name::new("Ant"), Transform::IDENTITY, job));
        world.set_parent(entity, above).unwrap();
        above = (nth % 4 != 3).then_some(entity);
    }
    let spare = world.spawn(Shape::cube(1.0));
    world.despawn(spare);
    game.step(2).unwrap();
    game.world_mut().send_event(7_u32);
    let (good, mut rng, mut outcomes) = (save_of(&game), Rng::new(1), [0; 2]);
    for _ in 0..1500 {
        let save = with_world(&good, |world| {
            for _ in 0..rng.int(1..3) {
                let at = rng.int(0..world.len() as i32) as usize;
                world[at] = *rng
                    .choose(&[0, 1, 2, 0x7f, 0xc0, 0xdd, 0xff, world[at] ^ 1])
                    .unwrap();
            }
        });
        let before = game.engine().checksum();
        let result = game.engine_mut().load_game(&save);
        outcomes[usize::from(result.is_ok())] += 1;
        match result {
            Err(error) => {
                assert!(!error.to_string().contains("panicked"), "{error}");
                assert_eq!(game.engine().checksum(), before);
            }
            // A system may well miss a singleton whose name was hit.
            Ok(_) => _ = game.tick(),
        }
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

#[test]
fn the_program_says_what_is_wrong_with_a_file_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 1 --save-game good.save --record run.rec");
    let mut newer = std::fs::read(sandbox.path("good.save")).unwrap();
    newer[8] = 2;
    sandbox.write("newer.save", &newer);
    sandbox.write("empty.save", "");
    sandbox.write("notes.txt", "hello, world");
    App::new()
        .title("Other")
        .headless()
        .unwrap()
        .save_game(sandbox.path("other.save"))
        .unwrap();
    for (name, cause) in [
        ("newer.save", "format version 2"),
        ("empty.save", "it is empty"),
        ("notes.txt", "not a Safi save game"),
        ("run.rec", "use --replay"),
        ("other.save", "belongs to the game \"Other\""),
        ("none.save", "no such save"),
    ] {
        let words = format!("--headless --frames 1 --load-game {name} --save-game {name}");
        assert_refused(&mut sandbox.safi(&words), &[name, cause]);
    }
    assert_eq!(std::fs::read(sandbox.path("newer.save")).unwrap(), newer);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_old_save() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 1 --save-game one.save");
    let old = std::fs::read(sandbox.path("one.save")).unwrap();
    let mut cramped = sandbox.command("sh");
    let script =
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" --headless --play --frames 9 --save-game one.save";
    cramped.args(["-c", script, env!("CARGO_BIN_EXE_safi")]);
    assert_refused(&mut cramped, &["cannot save one.save"]);
    assert_eq!(std::fs::read(sandbox.path("one.save")).unwrap(), old);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_process_that_is_killed_while_it_saves_leaves_a_whole_save() {
    #[derive(Component, Clone)]
    struct Noise(String);
    let saver = |folder| {
        let app = app().data_folder(folder);
        app.add_system(Phase::Game, |mut saves: Saves| saves.save("auto"))
    };
    if super::child_task().is_some() {
        let mut rng = Rng::new(0);
        let noise = Noise((0..20_000).map(|_| rng.u64().to_string()).collect());
        return saver(".".into())
            .singleton(noise)
            .headless()
            .unwrap()
            .run()
            .unwrap();
    }
    let sandbox = Sandbox::new();
    let file = sandbox.path("saves/slot-auto.save");
    let is_writing = || {
        let mut files = sandbox
            .path("saves")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        files.any(|entry| entry.path() != file)
    };
    for _ in 0..5 {
        _ = std::fs::remove_dir_all(sandbox.path("saves"));
        let mut child = super::child(&sandbox, "a_process_that_is_killed_while_it_saves", "save");
        let mut child = child.stdout(std::process::Stdio::null()).spawn().unwrap();
        while !(file.exists() && is_writing()) {
            assert_eq!(child.try_wait().unwrap(), None);
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let save = safi::save::read_save(&file, "auto").unwrap();
        let (game, _) = super::loaded(saver(sandbox.path("")), &save);
        assert!(super::one::<Noise>(&game).0.len() > 300_000);
    }
}
