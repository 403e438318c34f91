use proptest::prelude::*;
use safi_core::glam::Vec2;
use safi_core::{Button, Engine, Frame, Input, InputEvent, Key, Mode, MouseButton, Phase};

use crate::support::*;

const DOWN: InputEvent = InputEvent::Down(Button::Key(Key::W));
const UP: InputEvent = InputEvent::Up(Button::Key(Key::W));

/// Presses, releases and whether W is held, for each run of a phase.
fn watch(engine: &mut Engine, phase: Phase) -> Seen<(u32, u32, bool)> {
    let seen = Seen::new();
    let inner = seen.clone();
    let note = move |input: Input| {
        inner.push((
            input.presses(Key::W),
            input.releases(Key::W),
            input.held(Key::W),
        ))
    };
    engine.add_system(phase, note).unwrap();
    seen
}

fn send(engine: &mut Engine, fps: u32, input: &[InputEvent]) {
    engine
        .tick(&changed!(Frame::at_fps(fps), input = input.to_vec()))
        .unwrap();
}

#[test]
fn a_press_reaches_the_first_step_after_it_and_no_other() {
    let mut engine = playing();
    let fixed = watch(&mut engine, Phase::FixedUpdate);
    send(&mut engine, 240, &[DOWN]);
    send(&mut engine, 60, &[]);
    assert_eq!(fixed.take(), [(1, 0, true)]);
    send(&mut engine, 20, &[UP, DOWN]);
    assert_eq!(fixed.take(), [(1, 1, true), (0, 0, true), (0, 0, true)]);
}

#[test]
fn two_taps_between_steps_are_two_presses() {
    let mut engine = playing();
    let fixed = watch(&mut engine, Phase::FixedUpdate);
    send(&mut engine, 240, &[DOWN, UP, DOWN]);
    send(&mut engine, 30, &[UP]);
    assert_eq!(fixed.take(), [(2, 2, false), (0, 0, false)]);
}

#[test]
fn losing_focus_releases_once() {
    let mut engine = playing();
    let game = watch(&mut engine, Phase::Game);
    for input in [&[DOWN, DOWN][..], &[InputEvent::FocusLost], &[UP]] {
        send(&mut engine, 60, input);
    }
    assert_eq!(game.take(), [(1, 0, true), (0, 1, false), (0, 0, false)]);
}

#[test]
fn presses_outside_play_never_reach_gameplay() {
    let mut engine = Engine::new();
    let [variable, fixed, game] =
        [Phase::OnUpdate, Phase::FixedUpdate, Phase::Game].map(|phase| watch(&mut engine, phase));
    send(&mut engine, 60, &[DOWN, InputEvent::Down(Key::F1.into())]);
    send(&mut engine, 60, &[DOWN, UP]);
    assert_eq!(variable.take(), [(1, 0, true), (0, 1, false)]);
    assert_eq!([fixed.take(), game.take()], [[(0, 0, false); 2]; 2]);
}

#[test]
fn a_key_let_go_in_a_pause_is_released_on_resuming() {
    let mut engine = playing();
    let fixed = watch(&mut engine, Phase::FixedUpdate);
    send(&mut engine, 60, &[DOWN]);
    engine.set_mode(Mode::Paused);
    send(&mut engine, 60, &[UP, DOWN, UP]);
    engine.set_mode(Mode::Play);
    send(&mut engine, 30, &[]);
    assert_eq!(fixed.take(), [(1, 0, true), (0, 1, false), (0, 0, false)]);
}

#[test]
fn stop_leaves_no_input_for_the_next_run() {
    let mut engine = playing();
    let [variable, fixed] =
        [Phase::OnUpdate, Phase::FixedUpdate].map(|phase| watch(&mut engine, phase));
    send(&mut engine, 240, &[DOWN]);
    [Key::F8, Key::F1]
        .into_iter()
        .for_each(|key| tap(&mut engine, key));
    assert_eq!(variable.take(), [(1, 0, true), (0, 0, true), (0, 0, true)]);
    assert_eq!(fixed.take(), [(0, 0, false)]);
}

#[test]
fn motion_adds_up_to_the_same_in_every_pipeline() {
    for fps in [30, 60, 240] {
        let mut engine = playing();
        let totals = [
            Phase::OnUpdate,
            Phase::FixedUpdate,
            Phase::Game,
            Phase::OnStore,
        ]
        .map(|phase| {
            let seen = Seen::new();
            let inner = seen.clone();
            engine
                .add_system(phase, move |input: Input| {
                    inner.push(input.mouse_motion() + input.wheel())
                })
                .unwrap();
            seen
        });
        let each = 600.0 / fps as f32;
        for _ in 0..fps {
            send(
                &mut engine,
                fps,
                &[
                    InputEvent::MouseMotion(Vec2::X * each),
                    InputEvent::Wheel(Vec2::Y * each),
                    InputEvent::Wheel(Vec2::NAN),
                ],
            );
        }
        assert_eq!(
            totals.map(|seen| seen.take().iter().sum::<Vec2>()),
            [Vec2::splat(600.0); 4]
        );
    }
}

#[test]
fn button_names_read_back() {
    assert!(
        Button::all()
            .all(|button| button.to_string().to_lowercase().parse::<Button>().unwrap() == button)
    );
    let short =
        ["1", "Up", "esc", "Shift", "MouseLeft"].map(|name| name.parse::<Button>().unwrap());
    assert_eq!(
        short,
        [
            Key::Digit1.into(),
            Key::ArrowUp.into(),
            Key::Escape.into(),
            Key::ShiftLeft.into(),
            MouseButton::Left.into()
        ]
    );
    assert!(
        "F99"
            .parse::<Button>()
            .unwrap_err()
            .to_string()
            .contains("`F99`")
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_pipeline_counts_every_tap(frames in prop::collection::vec((10u32..500, 0usize..3), 1..60)) {
        let mut engine = playing();
        let watchers = [Phase::OnUpdate, Phase::FixedUpdate, Phase::Game].map(|phase| watch(&mut engine, phase));
        frames.iter().for_each(|&(fps, taps)| send(&mut engine, fps, &[DOWN, UP].repeat(taps)));
        send(&mut engine, 60, &[]);
        let taps = frames.iter().map(|frame| frame.1 as u32).sum();
        for seen in watchers {
            prop_assert_eq!(seen.take().iter().fold((0, 0), |sum, run| (sum.0 + run.0, sum.1 + run.1)), (taps, taps));
        }
    }
}
