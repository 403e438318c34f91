//! Prefabs whose files change while a game runs.

use safi::engine::{Frame, Rng};
use safi::prelude::*;
use safi::scene::Scene;
use safi::store::poll_loads;

use crate::memory_files::{Files, live, names, scene, store};

fn places(name: &str, path: &str) -> String {
    scene(&[(name, &format!(r#""Prefab": {{"path": "{path}"}}"#))])
}

#[test]
fn instances_follow_a_reload_unless_it_is_bad_and_a_seek_brings_the_old_back() {
    let files = Files::default();
    files.write("a.scene.json", scene(&[("Old", "")]));
    let mut game = files.app().history(Some(8 << 20)).headless().unwrap();
    game.world_mut().spawn(Prefab::new("a.scene.json"));
    game.step(10).unwrap();
    for bad in [
        "{".to_owned(),
        scene(&[("Typo", r#""Transform": {"position": "up"}"#)]),
        scene(&[("Loop", r#""Prefab": {"path": "a.scene.json"}"#)]),
    ] {
        files.change(&game, "a.scene.json", bad);
        game.step(1).unwrap();
        assert_eq!(names(&game), ["Old"]);
    }
    files.change(&game, "a.scene.json", scene(&[("New", ""), ("Newer", "")]));
    game.step(10).unwrap();
    assert_eq!(names(&game), ["New", "Newer"]);
    assert_eq!(names(game.seek(Seek::Frame(13)).unwrap()), ["Old"]);
    assert_eq!(names(game.seek(Seek::Frame(14)).unwrap()), ["New", "Newer"]);
}

#[test]
fn a_cycle_that_has_been_undone_leaves_no_trace() {
    let files = Files::default();
    files.write("a.scene.json", scene(&[("A", "")]));
    files.write("b.scene.json", places("B", "a.scene.json"));
    let mut game = files.app().headless().unwrap();
    game.world_mut().spawn(Prefab::new("b.scene.json"));
    for text in [
        scene(&[("A", "")]),
        places("A", "b.scene.json"),
        scene(&[("A", "")]),
    ] {
        files.change(&game, "a.scene.json", text);
        game.step(1).unwrap();
    }
    game.world_mut().spawn(Prefab::new("b.scene.json"));
    game.step(1).unwrap();
    assert_eq!(names(&game), ["A", "A", "B", "B"]);
}

#[test]
fn mending_an_inner_file_fills_the_instances_that_it_had_left_empty() {
    let files = Files::default();
    files.write("inner.scene.json", "{");
    files.write("outer.scene.json", places("Outer", "inner.scene.json"));
    let mut game = files.app().headless().unwrap();
    game.world_mut().spawn(Prefab::new("outer.scene.json"));
    game.step(1).unwrap();
    assert!(names(&game).is_empty());
    files.change(&game, "inner.scene.json", scene(&[("Inner", "")]));
    game.step(1).unwrap();
    assert_eq!(names(&game), ["Inner", "Outer"]);
}

#[test]
fn loading_the_same_file_again_leaves_its_instances_alone() {
    let files = Files::default();
    files.write("a.scene.json", scene(&[("A", "")]));
    let mut game = files.app().headless().unwrap();
    let first = game.world_mut().spawn(Prefab::new("a.scene.json"));
    live(&mut game);
    let inside = game.world().hierarchy().children(first).next().unwrap();
    Loaded::<Scene>::of(game.world_mut()).unload("a.scene.json");
    game.world_mut().spawn(Prefab::new("a.scene.json"));
    (0..2).for_each(|_| drop(live(&mut game)));
    assert_eq!(names(&game), ["A", "A"]);
    assert!(game.world().contains(inside));
}

const FILES: i32 = 4;

fn file(rng: &mut Rng) -> String {
    format!("{}.scene.json", rng.int(0..FILES))
}

/// Spawns an instance, and now and then unloads a file or waits for one.
fn play_with_prefabs(rng: &mut Rng, mut scenes: Loaded<Scene>, mut commands: Commands) {
    match rng.int(0..12) {
        0..=2 => drop(commands.spawn(Prefab::new(file(rng)))),
        3 => scenes.unload(file(rng)),
        4 => drop(scenes.wait(file(rng))),
        _ => {}
    }
}

#[test]
fn any_mix_of_nesting_cycles_bad_files_and_seeks_keeps_the_past_true() {
    for seed in 0..16 {
        let (files, mut rng) = (Files::default(), Rng::new(seed));
        for nth in 0..FILES {
            files.write(&format!("{nth}.scene.json"), scene(&[("First", "")]));
        }
        let app = files.app().history(Some(8 << 20));
        let app = app.add_system(Phase::FixedUpdate, play_with_prefabs);
        let (mut game, mut past) = (app.headless().unwrap(), Vec::new());
        for round in 0..20 {
            game.branch().unwrap();
            past.truncate(game.engine().clock().frame_count() as usize);
            for _ in 0..rng.int(1..30) {
                let mut frame = Frame::default();
                store(&game).wait_until_idle();
                if seed % 4 > 0 && rng.chance(0.4) {
                    poll_loads(game.world(), &mut frame.edits);
                }
                frame.edits.into_iter().for_each(|edit| _ = game.edit(edit));
                game.step(1).unwrap();
                past.push(game.engine().checksum());
            }
            let name = format!("Round {round}");
            let text = match rng.int(0..5) {
                0 => "{".to_owned(),
                1 => scene(&[(&name, "")]),
                _ => places(&name, &file(&mut rng)),
            };
            files.change(&game, &file(&mut rng), text);
            for _ in 0..rng.int(0..3) {
                let frame = rng.int(0..past.len() as i32) as usize;
                game.seek(Seek::Frame(frame as u64 + 1)).unwrap();
                let checksum = game.engine().checksum();
                assert_eq!(checksum, past[frame], "seed {seed}, frame {frame}");
            }
        }
    }
}
