use std::time::Duration;

use safi_core::ecs::{Query, With, Without};
use safi_core::{Engine, IntoSystems, Mode, Name, Outcome, Phase, Transform};

use crate::support::*;

fn idle() {}

fn never() -> bool {
    false
}

#[test]
fn the_schedule_prints_in_running_order() {
    let mut engine = Engine::new();
    engine
        .add_system(
            Phase::Game,
            idle.named("score")
                .after("movement")
                .run_if(never)
                .every(0.5),
        )
        .unwrap();
    engine
        .add_system(Phase::FixedUpdate, idle.named("walk").in_set("movement"))
        .unwrap();
    engine
        .add_system(Phase::RunStart, idle.named("serve"))
        .unwrap();
    engine
        .add_system(Phase::Startup, idle.named("build"))
        .unwrap();
    let text = engine.schedule().unwrap().to_string();
    let expected = "\
startup (once)
  Startup
    build
variable pipeline (every frame)
  PostUpdate
    propagate_transforms  (last)
hooks (when the mode changes)
  RunStart
    serve
fixed pipeline (each fixed step, in Play)
  FixedUpdate
    walk  (in movement)
game pipeline (every frame in Play)
  Game
    score  (after movement, if never, every 0.5 s)
render pipeline (every frame)
";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn it_says_why_a_system_did_not_run() {
    let mut engine = Engine::new();
    for (phase, name) in [
        (Phase::Startup, "startup"),
        (Phase::RunStop, "hook"),
        (Phase::FixedUpdate, "fixed"),
        (Phase::Game, "game"),
        (Phase::OnUpdate, "off"),
    ] {
        engine.add_system(phase, idle.named(name)).unwrap();
    }
    engine
        .add_system(Phase::OnUpdate, idle.named("picky").run_if(never))
        .unwrap();
    engine.set_system_enabled("off", false).unwrap();
    let why = |engine: &mut Engine, name| {
        engine
            .schedule()
            .unwrap()
            .system(name)
            .unwrap()
            .last
            .clone()
    };
    run(&mut engine, 2, 60);
    let expected = [
        Outcome::AlreadyRan,
        Outcome::NotTriggered,
        Outcome::NotPlaying(Mode::Edit),
        Outcome::Disabled,
        Outcome::Unmet("if never".into()),
    ];
    assert_eq!(
        ["startup", "hook", "fixed", "off", "picky"].map(|name| why(&mut engine, name)),
        expected
    );
    engine.set_mode(Mode::Play);
    run(&mut engine, 1, 240);
    assert_eq!(
        ["fixed", "game"].map(|name| why(&mut engine, name)),
        [Outcome::NoStep, Outcome::Ran]
    );
}

#[test]
fn writers_with_only_creation_order_between_them_are_listed() {
    let mut engine = Engine::new();
    let named = |_: Query<&mut Transform, With<Name>>| {};
    let nameless = |_: Query<&mut Transform, Without<Name>>| {};
    let ordered = (named.named("a"), idle, named.named("b")).chain();
    engine
        .add_system(
            Phase::Game,
            (ordered, nameless.named("c"), named.named("d").after("a")),
        )
        .unwrap();
    engine.add_system(Phase::FixedUpdate, named).unwrap();
    let found: Vec<_> = engine
        .ambiguities()
        .unwrap()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        found,
        ["`b` and `d` both write Transform, and only creation order puts `b` first"]
    );
}

#[test]
fn the_profiler_times_systems_and_writes_a_trace() {
    let (mut engine, name) = (playing(), "\"slow\"\n");
    engine
        .add_system(
            Phase::FixedUpdate,
            (|| std::thread::sleep(Duration::from_millis(1))).named(name),
        )
        .unwrap();
    let time = |engine: &mut Engine| engine.schedule().unwrap().system(name).unwrap().time;
    run(&mut engine, 1, 30);
    assert_eq!(time(&mut engine), Duration::ZERO);
    engine.start_trace();
    run(&mut engine, 1, 30);
    assert!(time(&mut engine) >= Duration::from_millis(2));

    let mut text = Vec::new();
    engine.write_trace(&mut text).unwrap();
    let trace: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let count = |name: &str| {
        trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|slice| slice["name"] == name && slice["ph"] == "X")
            .count()
    };
    assert_eq!([name, "fixed", "render"].map(count), [2, 2, 1]);
}
