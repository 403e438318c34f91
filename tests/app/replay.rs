//! Recording, replaying and rewinding through the program and through `App`.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use safi::prelude::*;
use safi::scene::Replay;

use crate::support::{Sandbox, assert_refused, cube_position, succeeded, text, triangle};

const SCRIPT: &str = "--frames 90 --key F1@5 --key F7@30 --key F10@35 --key F8@40 --key F1@45";

/// The exit code and the messages of a headless run.
fn outcome(sandbox: &Sandbox, words: &str) -> (Option<i32>, String) {
    let output = sandbox.safi(words).arg("--headless").output().unwrap();
    (output.status.code(), text(&output.stderr))
}

#[test]
fn a_determinism_check_of_no_gameplay_says_so() {
    let sandbox = Sandbox::new();
    let warns = |words| outcome(&sandbox, words).1.contains("add --play");
    assert!(warns("--frames 3 --check-determinism"));
    assert!(!warns("--frames 3 --check-determinism --play"));
}

#[test]
fn a_replay_needs_no_other_argument_and_ends_in_the_same_state() {
    let sandbox = Sandbox::new();
    sandbox.write("models/one.gltf", triangle(""));
    sandbox.state("view models/one.gltf --frames 1 --save level.scene.json");
    for subject in [
        "",
        "models/one.gltf --bare --fps 144",
        "level.scene.json --record-state",
    ] {
        let recorded = sandbox.state(&format!("view {subject} {SCRIPT} --record run.rec"));
        if subject.starts_with("level") {
            fs::remove_file(sandbox.path("level.scene.json")).unwrap();
        }
        assert_eq!(
            sandbox.state("view --replay run.rec"),
            recorded,
            "{subject}"
        );
        assert_eq!(
            outcome(&sandbox, "view --replay run.rec --check-determinism"),
            (Some(0), "info: run.rec: all 90 frames match\n".into())
        );
    }
    assert_eq!(
        sandbox.state("view --replay run.rec --frames 20")["time"]["frame_count"],
        20
    );
}

#[test]
fn a_recording_finds_its_files_from_anywhere_and_names_one_that_changed() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    sandbox.write("one.gltf", triangle(""));
    sandbox.state("view one.gltf --play --frames 10 --record run.rec");
    fs::copy(sandbox.path("run.rec"), elsewhere.write("copy/run.rec", "")).unwrap();
    assert_eq!(
        outcome(&elsewhere, "view --replay copy/run.rec"),
        (Some(0), "info: copy/run.rec: all 10 frames match\n".into())
    );

    // A file that moved with the recording comes first.
    elsewhere.write("copy/one.gltf", triangle("\"name\": \"renamed\","));
    let (code, said) = outcome(&elsewhere, "view --replay copy/run.rec");
    assert!(
        code == Some(0) && said.contains("one.gltf\" has changed"),
        "{said}"
    );

    elsewhere.write("copy/one.gltf", triangle("\"scale\": [2, 1, 1],"));
    let (code, said) = outcome(&elsewhere, "view --replay copy/run.rec");
    assert!(
        code == Some(1) && said.contains("differs at frame 1, step 1 in Transform"),
        "{said}"
    );
    let resumed = elsewhere.state("view --replay copy/run.rec --resume --frames 25");
    assert_eq!(resumed["time"]["fixed_steps"], 25);

    fs::remove_file(sandbox.path("one.gltf")).unwrap();
    assert_refused(
        &mut sandbox.safi("view --headless --replay run.rec"),
        &["run.rec", "one.gltf"],
    );
}

#[test]
fn a_changed_prefab_is_named() {
    let sandbox = Sandbox::new();
    let scene = |components: &str| {
        format!(r#"{{"version": 1, "entities": [{{"id": "a", "components": {{{components}}}}}]}}"#)
    };
    sandbox.write(
        "level.scene.json",
        scene(r#""Prefab": {"path": "door.scene.json"}"#),
    );
    sandbox.write("door.scene.json", scene(""));
    sandbox.state("view level.scene.json --frames 3 --record run.rec");
    sandbox.write("door.scene.json", scene(r#""Transform": {}"#));
    let (code, said) = outcome(&sandbox, "view --replay run.rec");
    assert!(
        code == Some(1) && said.contains("door.scene.json\" has changed"),
        "{said}"
    );
}

#[test]
fn resuming_goes_on_as_one_run_would() {
    let sandbox = Sandbox::new();
    sandbox.state("view --play --frames 30 --record run.rec");
    let whole = sandbox.state("view --play --frames 70 --key F7@60");
    let resumed = sandbox.state(
        "view --replay run.rec --resume --frames 70 --key F7@10 --key F7@60 --record more.rec",
    );
    assert_eq!(resumed, whole);
    assert_eq!(sandbox.state("view --replay more.rec"), whole);
}

#[test]
fn a_killed_run_replays_with_a_warning() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .safi("view --headless --play --record run.rec")
        .spawn()
        .unwrap();
    while Replay::open(sandbox.path("run.rec")).map_or(0, |replay| replay.frames()) < 100 {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let (code, said) = outcome(&sandbox, "view --replay run.rec --state state.json");
    assert!(
        code == Some(0) && said.starts_with("warning: run.rec: the recording is"),
        "{said}"
    );
    assert!(cube_position(&sandbox.json("state.json")).y < 1.0);
}

#[test]
fn wrong_files_and_options_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("one.gltf", triangle(""));
    assert_refused(
        &mut sandbox.safi("view --headless --replay one.gltf"),
        &["one.gltf", "not a Safi recording"],
    );
    assert_refused(
        &mut sandbox.safi("view --headless --record no/run.rec"),
        &["no/run.rec"],
    );
    record(tower(1.0), &sandbox, 1);
    assert_refused(
        &mut sandbox.safi("view --headless --replay run.rec"),
        &["not recorded by `safi view`"],
    );

    sandbox.state("view --frames 3 --record run.rec");
    let kept = fs::read(sandbox.path("run.rec")).unwrap();
    for words in [
        "view --resume",
        "view --record-state",
        "view --replay run.rec --record ./run.rec",
    ] {
        assert_eq!(outcome(&sandbox, words).0, Some(2), "{words}");
    }
    assert_eq!(
        outcome(&sandbox, "view missing.scene.json --record run.rec").0,
        Some(1)
    );
    assert_eq!(fs::read(sandbox.path("run.rec")).unwrap(), kept);
    succeeded(
        sandbox
            .safi("view --headless --replay run.rec")
            .output()
            .unwrap(),
    );
}

/// A stack that a ball strikes, with crates that come and go.
fn tower(push: f32) -> App {
    let set_up = |mut commands: Commands| {
        commands.spawn((
            Shape::cuboid(20.0, 1.0, 20.0),
            Body::fixed(),
            Transform::at(0.0, -0.5, 0.0),
        ));
        for level in 0..6 {
            commands.spawn((
                Shape::cube(1.0),
                Body::dynamic(),
                Transform::at(0.0, 0.5 + level as f32, 0.0),
            ));
        }
        commands.spawn((
            Name::new("Ball"),
            Shape::sphere(0.6),
            Body::dynamic(),
            Transform::at(0.4, 16.0, 0.1),
        ));
    };
    let litter = |mut commands: Commands, clock: &Clock, rng: &mut Rng, mut last: Local<Entity>| {
        if clock.steps().is_multiple_of(25) {
            commands.despawn(*last);
            let place = Transform::at(rng.range(-2.0..2.0), 1.0, 2.0);
            *last = commands
                .spawn((Shape::cube(0.5), Body::dynamic(), place))
                .id();
        }
    };
    let kick = move |input: Input, mut balls: Query<&mut Body, With<Name>>| {
        for body in (&mut balls)
            .into_iter()
            .filter(|_| input.pressed(Key::Space))
        {
            body.velocity.x += push;
        }
    };
    App::new()
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, (litter, kick))
}

fn recording(app: App, sandbox: &Sandbox) -> Runner {
    let mut options = RunOptions::default();
    (options.headless, options.play, options.record_state) = (true, true, true);
    options.record = Some(sandbox.path("run.rec"));
    app.start(options).unwrap()
}

fn record(app: App, sandbox: &Sandbox, frames: u64) {
    let mut game = recording(app, sandbox);
    game.step(frames).unwrap();
    game.tap(Key::Space).step(frames).unwrap();
    game.finish().unwrap();
}

#[test]
fn a_recording_is_a_regression_test() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("run.rec");
    record(tower(1.0), &sandbox, 20);
    assert_eq!(
        tower(1.0).replay(&path).unwrap().engine().clock().steps(),
        40
    );

    let report = tower(1.5).replay(&path).unwrap_err().to_string();
    assert!(
        report.contains("step 21")
            && report.contains("\"Ball\", Body.velocity[0]: recorded 1.0, replayed 1.5"),
        "{report}"
    );

    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    assert!(
        tower(1.0)
            .replay(&path)
            .unwrap_err()
            .to_string()
            .contains("cut off")
    );
}

#[test]
fn physics_rewinds_mid_impact_and_the_branch_replays() {
    let sandbox = Sandbox::new();
    let mut game = recording(tower(1.0).history(Some(64 << 20)), &sandbox);
    let run = |game: &mut Runner, frames| -> Vec<_> {
        let mut frame = |_| {
            game.tick().unwrap();
            (
                game.engine().checksum(),
                game.world().entities().collect::<Vec<_>>(),
            )
        };
        (0..frames).map(&mut frame).collect()
    };
    let first = run(&mut game, 360);
    game.seek(Seek::Step(90)).unwrap().branch().unwrap();
    assert_eq!(run(&mut game, 270), first[90..]);

    game.seek(Seek::Step(80))
        .unwrap()
        .branch()
        .unwrap()
        .tap(Key::Space);
    let other = run(&mut game, 100).pop().unwrap().0;
    assert_ne!(other, first[179].0);
    game.finish().unwrap();
    assert_eq!(
        tower(1.0)
            .replay(sandbox.path("run.rec"))
            .unwrap()
            .engine()
            .checksum(),
        other
    );
}

#[test]
fn a_replay_goes_past_a_fault_that_the_recorded_run_went_past() {
    let faulty = || {
        let fail = |clock: &Clock| -> Result<(), BoxError> {
            (clock.frame_count() != 5)
                .then_some(())
                .ok_or("on purpose".into())
        };
        App::new().add_system(Phase::Game, fail)
    };
    let sandbox = Sandbox::new();
    let mut game = recording(faulty(), &sandbox);
    game.step(10).unwrap_err();
    game.edit(Edit::SetMode(Mode::Play)).step(5).unwrap();
    game.finish().unwrap();
    assert_eq!(
        faulty()
            .replay(sandbox.path("run.rec"))
            .unwrap()
            .engine()
            .clock()
            .steps(),
        10
    );
}

#[test]
fn the_determinism_check_passes_physics_and_fails_a_static() {
    fn cheat(mut balls: Query<&mut Body, With<Name>>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        for body in &mut balls {
            body.velocity.z = CALLS.fetch_add(1, Relaxed) as f32;
        }
    }
    let options = || {
        RunOptions::from_args("game --headless --play --frames 100 --check-determinism".split(' '))
            .unwrap()
    };
    tower(1.0).run_with(options()).unwrap();
    let error = tower(1.0)
        .add_system(Phase::FixedUpdate, cheat)
        .run_with(options())
        .unwrap_err();
    assert!(
        error.exit_code() == 1 && error.to_string().contains("cheat` is not deterministic"),
        "{error}"
    );
}
