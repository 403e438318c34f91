use safi_core::ecs::Commands;
use safi_core::{
    CommandsExt, Control, Dt, Edit, EditorState, Engine, Frame, InputEvent, IntoSystems, Key, Mode,
    Phase,
};

use crate::support::*;

#[test]
fn the_mode_keys_follow_their_table() {
    use Mode::*;
    let table = [
        (Key::F1, [(Play, 1), (Edit, 0), (Play, 1)]),
        (Key::F7, [(Edit, 0), (Paused, 0), (Play, 1)]),
        (Key::F8, [(Edit, 0), (Edit, 0), (Edit, 0)]),
        (Key::F10, [(Paused, 1), (Paused, 0), (Paused, 1)]),
    ];
    for (key, results) in table {
        for (before, expected) in [Edit, Play, Paused].into_iter().zip(results) {
            let mut engine = Engine::new();
            engine.set_mode(before);
            tap(&mut engine, key);
            assert_eq!(
                (engine.mode(), engine.clock().steps()),
                expected,
                "{key} in {before}"
            );
        }
    }
}

#[test]
fn a_repeating_key_switches_once_and_the_keys_can_be_turned_off() {
    let mut engine = Engine::new();
    let held = frame().with_input(InputEvent::Down(Key::F1.into()));
    (0..2).for_each(|_| engine.tick(&held).unwrap());
    assert_eq!(engine.mode(), Mode::Play);
    engine.set_mode_keys(false);
    tap(&mut engine, Key::F7);
    assert_eq!(engine.mode(), Mode::Play);
}

#[test]
fn without_the_singleton_the_game_is_not_active() {
    let mut engine = playing();
    engine.world_mut().remove_singleton::<EditorState>();
    assert_eq!(
        (steps_in(&mut engine, &frame()), engine.mode()),
        (0, Mode::Edit)
    );
}

#[test]
fn the_mode_is_read_once_after_the_variable_pipeline() {
    let mut engine = Engine::new();
    engine
        .add_system(Phase::PostUpdate, |state: &mut EditorState| {
            state.set_mode(Mode::Play)
        })
        .unwrap();
    assert_eq!(steps_in(&mut engine, &frame()), 1);

    let (mut engine, seen) = (playing(), Seen::new());
    engine
        .add_system(Phase::FixedUpdate, |mut commands: Commands| {
            commands.set_mode(Mode::Paused)
        })
        .unwrap();
    engine.add_system(Phase::Game, seen.note(())).unwrap();
    assert_eq!(
        [(); 2].map(|()| steps_in(&mut engine, &Frame::at_fps(20))),
        [3, 0]
    );
    assert_eq!(seen.take().len(), 1);
}

fn noting_hooks(mut engine: Engine) -> (Engine, Seen<Phase>) {
    let seen = Seen::new();
    let changes = [Mode::Edit, Mode::Play, Mode::Paused]
        .into_iter()
        .flat_map(|mode| [Phase::Enter(mode), Phase::Exit(mode)]);
    for phase in changes.chain([
        Phase::FixedUpdate,
        Phase::RunStart,
        Phase::RunStop,
        Phase::Startup,
    ]) {
        engine.add_system(phase, seen.note(phase)).unwrap();
    }
    (engine, seen)
}

#[test]
fn hooks_run_after_startup_and_before_the_first_step() {
    use {Mode::*, Phase::*};
    let (mut engine, seen) = noting_hooks(playing());
    run(&mut engine, 1, 60);
    assert_eq!(
        seen.take(),
        [Startup, Exit(Edit), RunStart, Enter(Play), FixedUpdate]
    );
    engine.set_mode(Play);
    run(&mut engine, 1, 60);
    assert_eq!(seen.take(), [FixedUpdate]);
    [Key::F7, Key::F7, Key::F1, Key::F1]
        .into_iter()
        .for_each(|key| tap(&mut engine, key));
    let (pause, resume) = (
        [Exit(Play), Enter(Paused)],
        [Exit(Paused), Enter(Play), FixedUpdate],
    );
    let (freeze, thaw) = (
        [Exit(Play), Enter(Edit)],
        [Exit(Edit), Enter(Play), FixedUpdate],
    );
    assert_eq!(seen.take(), [&pause[..], &resume, &freeze, &thaw].concat());
    (0..2).for_each(|_| tap(&mut engine, Key::F8));
    assert_eq!(seen.take(), [Exit(Play), RunStop, Enter(Edit)]);
}

#[test]
fn a_single_step_is_one_step_of_both_gated_pipelines() {
    let (mut engine, seen) = (Engine::new(), Seen::new());
    for phase in [Phase::FixedUpdate, Phase::Game] {
        let seen = seen.clone();
        engine
            .add_system(phase, move |dt: Dt, state: &EditorState| {
                seen.push((dt.seconds(), state.mode()))
            })
            .unwrap();
    }
    for fps in [1, 1000] {
        engine
            .tick(
                &Frame::at_fps(fps)
                    .with_edit(Edit::SetScale(0.25))
                    .with_edit(Edit::Step),
            )
            .unwrap();
        assert_eq!(seen.take(), [(1.0 / 60.0, Mode::Play); 2]);
        assert_eq!(
            (
                engine.mode(),
                engine.in_run(),
                time(&engine).fixed_overshoot
            ),
            (Mode::Paused, true, 0.0)
        );
    }
}

#[test]
fn systems_can_step_stop_and_quit() {
    let mut engine = Engine::new();
    engine
        .add_system(
            Phase::OnUpdate,
            (|control: &mut Control| control.step()).every_n(2),
        )
        .unwrap();
    engine
        .add_system(
            Phase::Game,
            (|control: &mut Control| control.stop()).every_n(2),
        )
        .unwrap();
    engine
        .add_system(Phase::RunStop, |control: &mut Control| control.quit())
        .unwrap();
    let states = [(); 5].map(|()| {
        run(&mut engine, 1, 60);
        (engine.clock().steps(), engine.quit_requested())
    });
    assert_eq!(
        states[..4],
        [(0, false), (1, false), (1, false), (2, false)]
    );
    assert!(states[4].1 && states[4].0 <= 1);
}
