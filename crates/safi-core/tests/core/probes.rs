//! Watching a frame from between its systems.

use safi_core::{Engine, IntoSystems, Phase, Probe, ProbeId};

use crate::support::{Seen, frame, playing};

fn watch(engine: &mut Engine, seen: &Seen<String>, who: &'static str) -> ProbeId {
    let seen = seen.clone();
    engine.add_probe(move |world, point| match point {
        Probe::AfterSystem(name) if name != "spawn" => {}
        _ => seen.push(format!("{who}: {point:?}, {}", world.entity_count())),
    })
}

#[test]
fn each_probe_sees_steps_and_systems_until_it_is_removed() {
    let (mut engine, seen) = (playing(), Seen::new());
    let spawn = |mut commands: safi_core::ecs::Commands| _ = commands.spawn(());
    engine
        .add_system(Phase::FixedUpdate, spawn.named("spawn"))
        .unwrap();
    let (a, b) = (
        watch(&mut engine, &seen, "a"),
        watch(&mut engine, &seen, "b"),
    );
    engine.tick(&frame()).unwrap();
    let points = [
        "AfterEdits, 0",
        "BeforePipeline, 0",
        "BeforeStep, 0",
        "BeforePipeline, 0",
        "AfterSystem(\"spawn\"), 1",
        "AfterStep, 1",
        "BeforePipeline, 1",
        "BeforePipeline, 1",
    ];
    let both = points.map(|point| [format!("a: {point}"), format!("b: {point}")]);
    assert_eq!(seen.take(), both.as_flattened());

    engine.remove_probe(a);
    engine.tick(&frame()).unwrap();
    let notes = seen.take();
    assert!(notes.len() == points.len() && notes.iter().all(|note| note.starts_with("b: ")));

    engine.remove_probe(b);
    engine.tick(&frame()).unwrap();
    assert!(seen.take().is_empty());
}
