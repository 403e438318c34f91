//! Stop puts everything back, and a second run repeats the first.

use std::sync::{Arc, Mutex};

use safi_core::ecs::{Entity, Local, World};
use safi_core::{Edit, Engine, Error, Key, Mode, Name, Phase, Transform};
use safi_scene::{Seek, TimelineError, scene_text};

use super::game::{Rig, edit, game, idle, play};

/// Deletes two of the authored entities and reparents a third; the game does the rest.
fn eventful(panics_at: Option<u32>) -> Rig {
    let mut engine = game();
    safi_scene::install(&mut engine).unwrap();
    let props = ["a", "b", "c", "d"].map(|name| {
        engine
            .world_mut()
            .spawn((Name::new(name), Transform::at(1.0, 2.0, 3.0)))
    });
    engine.world_mut().set_parent(props[3], props[0]).unwrap();
    let meddle = move |mut commands: safi_core::ecs::Commands, mut steps: Local<u32>| {
        *steps += 1;
        assert_ne!(Some(*steps), panics_at, "on purpose");
        match *steps {
            20 => commands.despawn(props[1]),
            40 => _ = commands.entity(props[3]).set_parent(props[2]),
            60 => commands.despawn(props[0]),
            _ => {}
        }
    };
    engine.add_system(Phase::FixedUpdate, meddle).unwrap();
    let mut rig = Rig::new(engine).with_history(1 << 20);
    rig.run(3);
    rig
}

fn everything(rig: &Rig) -> (String, Vec<Entity>, String, u64) {
    let world: &World = rig.engine.world();
    let saved = scene_text(world, "level.scene.json").unwrap();
    (
        saved,
        world.entities().collect(),
        rig.engine.checksum().to_string(),
        rig.engine.clock().steps(),
    )
}

#[test]
fn stop_restores_the_world_and_a_second_run_repeats_the_first() {
    let mut rig = eventful(None);
    let before = everything(&rig);
    let first = rig.play(300);
    assert_ne!(everything(&rig).0, before.0);
    rig.tick(idle().with_tap(Key::F8));
    assert_eq!(everything(&rig), before);
    assert_eq!(
        (rig.engine.mode(), rig.timeline.step_range()),
        (Mode::Edit, None)
    );
    assert_eq!(rig.play(300), first);
}

#[test]
fn stop_restores_the_world_after_a_panic() {
    let mut rig = eventful(Some(100));
    let before = everything(&rig);
    let first = rig.play(99);
    assert!(matches!(
        rig.try_tick(idle()),
        Err(TimelineError::Engine(Error::Fault(_)))
    ));
    rig.tick(edit(Edit::Stop));
    assert_eq!(everything(&rig), before);
    assert_eq!(rig.play(99), first);
}

#[test]
fn stop_works_from_the_past() {
    let mut rig = eventful(None);
    let before = everything(&rig);
    rig.play(100);
    rig.seek(Seek::Step(50));
    rig.tick(idle().with_tap(Key::F8));
    assert_eq!(everything(&rig), before);
    assert!(!rig.timeline.is_looking_back());
}

#[test]
fn hooks_run_once_and_in_order() {
    let (mut engine, heard) = (Engine::new(), Arc::new(Mutex::new(Vec::new())));
    let phases = [
        (Phase::RunStop, "stop"),
        (Phase::FixedUpdate, "step"),
        (Phase::RunStart, "start"),
        (Phase::Startup, "startup"),
    ];
    for (phase, word) in phases {
        let heard = Arc::clone(&heard);
        engine
            .add_system(phase, move || heard.lock().unwrap().push(word))
            .unwrap();
    }
    let mut rig = Rig::new(engine).with_history(1 << 20);
    for frame in [
        play(),
        edit(Edit::SetMode(Mode::Paused)),
        play(),
        edit(Edit::Stop),
    ] {
        rig.tick(frame);
    }
    assert_eq!(
        *heard.lock().unwrap(),
        ["startup", "start", "step", "step", "stop"]
    );
}
