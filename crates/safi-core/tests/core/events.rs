use std::sync::Arc;

use safi_core::ecs::Local;
use safi_core::{
    Engine, EventReader, EventWriter, IntoSystems, Key, Mode, Phase, Systems, WorldExt, on_event,
};

use crate::support::*;

fn count_up(mut events: EventWriter<u32>, mut count: Local<u32>) {
    *count += 1;
    events.send(*count);
}

fn reader(seen: &Seen<u32>) -> Systems {
    let seen = seen.clone();
    (move |mut events: EventReader<u32>| events.read().for_each(|&event| seen.push(event)))
        .named("reader")
}

fn read_in(engine: &mut Engine, phase: Phase) -> Seen<u32> {
    let seen = Seen::new();
    engine.add_system(phase, reader(&seen)).unwrap();
    seen
}

#[test]
fn every_reader_gets_every_event_once_and_in_order() {
    for (sender, total) in [(Phase::OnUpdate, 100), (Phase::FixedUpdate, 75)] {
        let mut engine = playing();
        engine.add_system(sender, count_up).unwrap();
        let readers = [
            Phase::PreFrame,
            Phase::FixedUpdate,
            Phase::Game,
            Phase::OnStore,
        ]
        .map(|phase| read_in(&mut engine, phase));
        for _ in 0..25 {
            run(&mut engine, 3, 1000);
            run(&mut engine, 1, 21);
        }
        engine.set_system_enabled(count_up, false).unwrap();
        run(&mut engine, 1, 60);
        readers
            .iter()
            .for_each(|seen| assert_eq!(seen.take(), Vec::from_iter(1..=total)));
    }
}

#[test]
fn events_wait_through_pauses_between_single_steps() {
    let mut engine = Engine::new();
    let fixed = read_in(&mut engine, Phase::FixedUpdate);
    engine.add_system(Phase::Game, count_up).unwrap();
    for _ in 0..10 {
        tap(&mut engine, Key::F10);
        run(&mut engine, 500, 60);
    }
    assert_eq!(
        (fixed.take(), engine.clock().steps()),
        (Vec::from_iter(1..=9), 10)
    );
}

#[test]
fn events_sent_outside_play_reach_only_ungated_readers() {
    let mut engine = Engine::new();
    engine.add_system(Phase::OnUpdate, count_up).unwrap();
    let [render, fixed] =
        [Phase::OnStore, Phase::FixedUpdate].map(|phase| read_in(&mut engine, phase));
    run(&mut engine, 2, 60);
    tap(&mut engine, Key::F1);
    assert_eq!((render.take(), fixed.take()), (vec![1, 2, 3], vec![3]));
}

#[test]
fn queues_stay_short_in_edit_and_with_readers_switched_off() {
    let (mut engine, token) = (Engine::new(), Arc::new(()));
    let sent = token.clone();
    let read = |mut events: EventReader<Arc<()>>| _ = events.clear();
    engine
        .add_system(Phase::OnUpdate, move |mut events: EventWriter<Arc<()>>| {
            events.send(sent.clone())
        })
        .unwrap();
    for phase in [Phase::PreFrame, Phase::FixedUpdate, Phase::Game] {
        engine
            .add_system(phase, (read, read.named("off"), read.run_if(|| false)))
            .unwrap();
    }
    engine.set_system_enabled("off", false).unwrap();
    for (mode, frames) in [(Mode::Edit, 100_000), (Mode::Play, 1000)] {
        engine.set_mode(mode);
        run(&mut engine, frames, 60);
        assert!(Arc::strong_count(&token) <= 6, "{mode}");
    }
}

#[test]
fn a_periodic_reader_keeps_its_events_and_a_new_one_starts_from_now() {
    let (mut engine, periodic) = (playing(), Seen::new());
    engine
        .add_system(Phase::Game, (count_up, reader(&periodic).every_n(3)))
        .unwrap();
    run(&mut engine, 4, 60);
    let late = read_in(&mut engine, Phase::Game);
    run(&mut engine, 2, 60);
    assert_eq!(
        (periodic.take(), late.take()),
        (Vec::from_iter(1..=6), vec![5, 6])
    );
}

#[test]
fn an_event_can_be_a_condition() {
    let (mut engine, seen) = (Engine::new(), Seen::new());
    engine
        .add_system(Phase::OnUpdate, seen.note(()).run_if(on_event::<u32>))
        .unwrap();
    run(&mut engine, 2, 60);
    engine.world_mut().send_event(7u32);
    run(&mut engine, 2, 60);
    assert_eq!(seen.take().len(), 1);
}

#[test]
fn a_hook_cannot_be_a_reader() {
    let error = Engine::new()
        .add_system(Phase::RunStart, reader(&Seen::new()))
        .unwrap_err();
    assert!(error.to_string().contains("cannot read events"));
}
