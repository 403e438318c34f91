//! A run's files and messages when things go wrong around it.

use std::fs;
use std::process::Command;

use safi::prelude::*;

use crate::support::{Sandbox, assert_refused, succeeded, text};

fn options(words: &[&str]) -> RunOptions {
    RunOptions::from_args([&["game", "--headless"], words].concat()).unwrap()
}

#[test]
fn a_hang_up_ends_the_run_with_its_files_written() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("env");
    command.args(["--default-signal=HUP", env!("CARGO_BIN_EXE_safi")]);
    command.args("view --headless --play --record run.rec --state state.json".split(' '));
    let child = command
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    while !sandbox
        .path("run.rec")
        .metadata()
        .is_ok_and(|about| about.len() > 0)
    {
        std::thread::yield_now();
    }
    Command::new("kill")
        .args(["-HUP", &child.id().to_string()])
        .status()
        .unwrap();
    succeeded(child.wait_with_output().unwrap());
    assert!(sandbox.json("state.json")["entities"].is_array());
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for option in ["--state", "--trace", "--save", "--screenshot"] {
        // Not even root can make a file there. The run has no end, so a late refusal would never come.
        let mut run = sandbox.safi(&format!("view --headless --play {option} /proc/out.png"));
        assert_refused(&mut run, &["/proc/out.png"]);
    }
}

#[test]
fn a_save_leaves_a_file_that_has_changed_and_keeps_the_work_beside_it() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("level.scene.json", "first");
    let mut game = App::new()
        .start(options(&["--save", file.to_str().unwrap()]))
        .unwrap();
    game.world_mut().spawn(Name::new("Mine"));
    fs::write(&file, "theirs").unwrap();
    let error = game.finish().unwrap_err().to_string();
    assert!(
        error.contains("has changed") && error.contains("unsaved-1.level.scene.json"),
        "{error}"
    );
    assert_eq!(fs::read_to_string(file).unwrap(), "theirs");
    assert_eq!(
        sandbox.json("unsaved-1.level.scene.json")["entities"][0]["name"],
        "Mine"
    );
}

#[test]
fn a_clone_that_panics_fails_the_run_by_name_and_the_scene_is_still_saved() {
    #[derive(Component)]
    struct Socket;
    impl Clone for Socket {
        fn clone(&self) -> Self {
            panic!("it is open")
        }
    }
    let sandbox = Sandbox::new();
    let file = sandbox.path("level.scene.json");
    let connect = |mut commands: Commands| _ = commands.spawn(Socket);
    let app = App::new()
        .history(Some(1 << 24))
        .add_system(Phase::FixedUpdate, connect);
    let mut game = app
        .start(options(&[
            "--play",
            "--frames",
            "99",
            "--save",
            file.to_str().unwrap(),
        ]))
        .unwrap();
    game.world_mut().spawn(Name::new("Mine"));
    let error = game.run().unwrap_err().to_string();
    assert!(error.contains("component `Socket` failed"), "{error}");
    assert_eq!(
        sandbox.json("level.scene.json")["entities"][0]["name"],
        "Mine"
    );
}

#[test]
fn a_new_game_that_does_not_fit_on_the_disk_leaves_nothing_in_the_way() {
    let sandbox = Sandbox::new();
    let mut cramped = sandbox.command("sh");
    cramped.args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$0\" new maze",
        env!("CARGO_BIN_EXE_safi"),
    ]);
    assert_refused(&mut cramped, &["maze"]);
    assert!(!sandbox.path("maze").exists());
    sandbox.run("new maze");
}

#[test]
fn an_escape_in_a_systems_name_is_not_printed_raw() {
    const CHILD: &str = "SAFI_TEST_PRINTS_SCHEDULE";
    if std::env::var_os(CHILD).is_some() {
        let app = App::new().add_system(Phase::Game, (|| ()).named("wipe\x1b[2J"));
        return app.run_with(options(&["--schedule"])).unwrap();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let printed = text(
        &child
            .arg("an_escape_in_a_systems_name")
            .env(CHILD, "1")
            .output()
            .unwrap()
            .stdout,
    );
    assert!(
        printed.contains("wipe") && !printed.contains("\x1b[2J"),
        "{printed}"
    );
}

#[test]
fn the_mode_keys_work_after_resuming_a_recording_made_without_them() {
    let sandbox = Sandbox::new();
    let [first, second] =
        ["first.rec", "second.rec"].map(|name| sandbox.path(name).display().to_string());
    let mut game = App::new()
        .editor(false)
        .start(options(&["--record", &first]))
        .unwrap();
    game.tap(Key::F7).step(10).unwrap();
    game.finish().unwrap();

    let mut game = App::new()
        .start(options(&[
            "--replay", &first, "--resume", "--record", &second,
        ]))
        .unwrap();
    game.step(12).unwrap();
    game.tap(Key::F7).step(3).unwrap();
    game.tap(Key::F10).step(3).unwrap();
    assert_eq!(
        (game.engine().mode(), game.engine().clock().steps()),
        (Mode::Paused, 13)
    );
    game.finish().unwrap();
    assert_eq!(
        App::new().replay(second).unwrap().engine().clock().steps(),
        13
    );
}
