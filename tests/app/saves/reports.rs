//! Bug reports, and replays that let something differ.

use std::path::PathBuf;

use safi::prelude::*;
use safi::scene::Replay;

use super::{app, assert_has, start};
use crate::support::Sandbox;

fn wander(input: Input, rng: &mut Rng, mut things: Query<&mut Transform>) -> Result<(), BoxError> {
    for mut thing in &mut things {
        thing.position += rng.direction() * if input.held(Key::W) { 2.0 } else { 1.0 };
    }
    if input.pressed(Key::X) {
        Err("it fell through the floor".into())
    } else {
        Ok(())
    }
}

fn game(sandbox: &Sandbox, color: Color) -> App {
    let spawn = move |mut commands: Commands| _ = commands.spawn((Transform::IDENTITY, color));
    let app = app().data_folder(sandbox.path("")).bug_reports(Key::F12);
    app.add_system(Phase::Startup, spawn)
        .add_system(Phase::FixedUpdate, wander)
}

fn only_report(sandbox: &Sandbox) -> PathBuf {
    let files: Vec<_> = sandbox.path("reports").read_dir().unwrap().collect();
    assert_eq!(files.len(), 1);
    files[0].as_ref().unwrap().path()
}

#[test]
fn the_key_writes_the_last_minute_which_replays_to_the_same_moment() {
    for (seconds, kept) in [(3, 31..=31), (200, 600..=701)] {
        let sandbox = Sandbox::new();
        let mut played = start(game(&sandbox, Color::RED).fixed_step(0.1, 0), "--fps 10").unwrap();
        played.press(Key::W).step(seconds * 10).unwrap();
        played.tap(Key::F12).step(1).unwrap();
        let report = only_report(&sandbox);
        assert!(kept.contains(&Replay::open(&report).unwrap().frames()));
        let replayed = game(&sandbox, Color::RED)
            .fixed_step(0.1, 0)
            .replay(&report)
            .unwrap();
        assert_eq!(replayed.engine().checksum(), played.engine().checksum());
        assert_eq!(only_report(&sandbox), report);
    }
}

#[test]
fn a_fault_writes_a_report_that_has_it_again() {
    let sandbox = Sandbox::new();
    let mut played = start(game(&sandbox, Color::RED), "--fps 1").unwrap();
    played.step(100).unwrap();
    let fault = played.tap(Key::X).step(1).unwrap_err().to_string();
    assert_has(&fault, &["frame 101", "fell through"]);
    let again = game(&sandbox, Color::RED)
        .replay(only_report(&sandbox))
        .unwrap_err();
    assert_eq!(again.to_string(), fault);
}

#[test]
fn a_panic_outside_any_system_writes_a_report() {
    let sandbox = Sandbox::new();
    let run = || {
        let mut played = game(&sandbox, Color::RED).headless().unwrap();
        played.step(7).unwrap();
        panic!("in the game's own loop");
    };
    assert!(std::panic::catch_unwind(run).is_err());
    assert_eq!(Replay::open(only_report(&sandbox)).unwrap().frames(), 7);
}

#[test]
fn a_report_after_a_branch_holds_the_run_as_it_now_is() {
    let sandbox = Sandbox::new();
    let mut played = start(game(&sandbox, Color::RED).history(Some(1 << 24)), "--fps 1").unwrap();
    played.step(100).unwrap();
    played
        .seek(Seek::Frame(75))
        .unwrap()
        .branch()
        .unwrap()
        .press(Key::W)
        .step(9)
        .unwrap();
    let replayed = game(&sandbox, Color::RED)
        .replay(played.write_bug_report().unwrap())
        .unwrap();
    assert_eq!(replayed.engine().checksum(), played.engine().checksum());
}

#[test]
fn a_recorded_test_can_survive_a_change_of_colour_and_still_catch_others() {
    let sandbox = Sandbox::new();
    let [full, bare] =
        ["full.rec", "bare.rec"].map(|name| sandbox.path(name).display().to_string());
    for words in [
        format!("--record {full}"),
        format!("--record {bare} --inputs-only"),
    ] {
        start(game(&sandbox, Color::RED), &format!("{words} --frames 20"))
            .unwrap()
            .run()
            .unwrap();
    }
    let replay = |app: App, words: String| start(app, &format!("--replay {words}"))?.run();
    let blue = || game(&sandbox, Color::BLUE);
    assert_has(
        replay(blue(), full.clone()).unwrap_err(),
        &["differs", "Color"],
    );
    replay(blue(), format!("{full} --ignore Name,Color")).unwrap();
    blue().ignore_in_replays(["Color"]).replay(&full).unwrap();
    assert_has(
        replay(blue(), format!("{full} --ignore Colour")).unwrap_err(),
        &["`Colour`"],
    );

    let reseeded = || blue().singleton(Rng::new(1));
    let found = replay(reseeded(), format!("{full} --ignore Color"))
        .unwrap_err()
        .to_string();
    assert!(
        found.contains("Transform") && !found.contains("Color"),
        "{found}"
    );
    replay(reseeded(), format!("{full} --inputs-only")).unwrap();
    assert_eq!(
        reseeded().replay(bare).unwrap().engine().clock().steps(),
        20
    );
}

#[test]
fn a_run_that_fails_leaves_the_save_that_it_was_to_replace() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("good.save");
    std::fs::write(&path, "as it was").unwrap();
    let words = format!("--save-game {}", path.display());
    let mut played = start(game(&sandbox, Color::RED), &words).unwrap();
    played.tap(Key::X).step(2).unwrap_err();
    played.finish().unwrap();
    assert_eq!(std::fs::read(path).unwrap(), b"as it was");
}
