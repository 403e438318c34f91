//! Actions and their bindings.

use safi_core::ecs::{Component, Owner};
use safi_core::glam::Vec2;
use safi_core::{
    Actions, Binding, Bindings, Edit, Engine, Frame, GamepadAxis, GamepadButton, InputEvent, Key,
    Mode, MouseButton, Phase,
};

/// What the fixed steps have seen.
#[derive(Component, Clone, Default, Debug, PartialEq)]
struct Seen {
    presses: u32,
    releases: u32,
    held: bool,
    walk: Vec2,
    look: Vec2,
}

fn game() -> Engine {
    let mut engine = Engine::new();
    engine.world_mut().init_singleton::<Seen>();
    engine
        .world_mut()
        .init_singleton::<Bindings>()
        .bind("fire", Key::Space)
        .bind("fire", MouseButton::Left)
        .bind("fire", GamepadButton::South)
        .bind("fire", GamepadAxis::RightTrigger)
        .bind("walk", Binding::wasd())
        .bind("walk", Binding::left_stick())
        .bind("look", Binding::mouse().scaled(0.01))
        .bind("look", Binding::right_stick().scaled(3.0));
    let watch = |actions: Actions, seen: &mut Seen| {
        seen.presses += u32::from(actions.pressed("fire"));
        seen.releases += u32::from(actions.released("fire"));
        seen.held = actions.held("fire") || actions.held("never bound");
        seen.walk = actions.vector("walk");
        seen.look += actions.motion("look");
    };
    engine.add_system(Phase::FixedUpdate, watch).unwrap();
    engine.set_mode(Mode::Play);
    engine
}

fn step(engine: &mut Engine, input: &[InputEvent]) -> Seen {
    let mut frame = Frame::at_fps(60);
    frame.input.extend(input);
    engine.tick(&frame).unwrap();
    seen(engine)
}

fn seen(engine: &Engine) -> Seen {
    engine.world().singleton::<Seen>().unwrap().clone()
}

fn down(key: Key) -> InputEvent {
    InputEvent::Down(key.into())
}

#[test]
fn every_tap_and_trigger_pull_is_one_press_at_any_frame_rate() {
    for fps in [20, 60, 144, 240] {
        let mut engine = game();
        for _ in 0..5 {
            let pull = |value| {
                Frame::at_fps(fps).with_input(InputEvent::Axis(GamepadAxis::RightTrigger, value))
            };
            for first in [
                Frame::at_fps(fps).with_tap(Key::Space),
                pull(0.9),
                pull(0.0),
            ] {
                engine.tick(&first).unwrap();
                (0..fps / 10).for_each(|_| engine.tick(&Frame::at_fps(fps)).unwrap());
            }
        }
        assert_eq!(
            (seen(&engine).presses, seen(&engine).releases),
            (10, 10),
            "{fps} fps"
        );
    }
}

#[test]
fn an_action_lasts_from_its_first_control_to_its_last() {
    let mut engine = game();
    let mouse = MouseButton::Left.into();
    step(&mut engine, &[down(Key::Space)]);
    step(&mut engine, &[InputEvent::Down(mouse)]);
    let midway = step(&mut engine, &[InputEvent::Up(Key::Space.into())]);
    assert_eq!((midway.presses, midway.releases, midway.held), (1, 0, true));
    let end = step(&mut engine, &[InputEvent::Up(mouse)]);
    assert_eq!((end.presses, end.releases, end.held), (1, 1, false));
}

#[test]
fn a_trigger_pulled_in_a_pause_is_no_press() {
    let mut engine = game();
    step(&mut engine, &[]);
    engine.set_mode(Mode::Paused);
    step(
        &mut engine,
        &[InputEvent::Axis(GamepadAxis::RightTrigger, 1.0)],
    );
    engine.set_mode(Mode::Play);
    assert_eq!(step(&mut engine, &[]).presses, 0);
}

#[test]
fn directions_are_never_longer_than_one() {
    let mut engine = game();
    let stick = |x, y| {
        [
            InputEvent::Axis(GamepadAxis::LeftStickX, x),
            InputEvent::Axis(GamepadAxis::LeftStickY, y),
        ]
    };
    let diagonal = Vec2::ONE.normalize();
    assert_eq!(step(&mut engine, &stick(0.1, -0.1)).walk, Vec2::ZERO);
    assert!(
        step(&mut engine, &stick(0.575, 0.0))
            .walk
            .abs_diff_eq(Vec2::new(0.5, 0.0), 1e-6)
    );
    assert_eq!(step(&mut engine, &[down(Key::W)]).walk, Vec2::Y);
    assert!(
        step(&mut engine, &[down(Key::D)])
            .walk
            .abs_diff_eq(diagonal, 1e-6)
    );
    assert!(
        step(&mut engine, &stick(1.0, 1.0))
            .walk
            .abs_diff_eq(diagonal, 1e-6)
    );
    step(&mut engine, &[InputEvent::FocusLost]);
    assert_eq!(
        step(&mut engine, &[down(Key::A), down(Key::D)]).walk,
        Vec2::ZERO
    );
}

#[test]
fn a_mouse_and_a_stick_turn_equally_far_at_any_frame_rate() {
    for fps in [30, 60, 240] {
        let mut engine = game();
        for _ in 0..fps {
            let frame = Frame::at_fps(fps)
                .with_input(InputEvent::MouseMotion(Vec2::new(0.0, -600.0 / fps as f32)))
                .with_input(InputEvent::Axis(GamepadAxis::RightStickX, 1.0));
            engine.tick(&frame).unwrap();
        }
        assert!(
            seen(&engine).look.abs_diff_eq(Vec2::new(3.0, 6.0), 1e-4),
            "{fps} fps"
        );
    }
}

#[test]
fn rebinding_is_an_edit_that_spares_the_other_device_and_rewinds() {
    let mut engine = game();
    step(&mut engine, &[]);
    let before = engine.snapshot();
    let mut bindings = engine.world().singleton::<Bindings>().unwrap().clone();
    bindings.rebind("fire", Key::F);
    let names: Vec<_> = bindings.of("fire").iter().map(Binding::to_string).collect();
    assert_eq!(names, ["F", "GamepadSouth", "RightTrigger"]);

    let edit = Edit::SetComponent {
        owner: Owner::World,
        component: "Bindings".to_owned(),
        json: serde_json::to_string(&bindings).unwrap(),
    };
    engine
        .tick(&Frame::at_fps(60).with_edit(edit).with_tap(Key::Space))
        .unwrap();
    assert_eq!(seen(&engine).presses, 0);
    assert_eq!(step(&mut engine, &[down(Key::F)]).presses, 1);

    engine.restore(&before).unwrap();
    assert_eq!(step(&mut engine, &[down(Key::F)]).presses, 0);
    assert_eq!(step(&mut engine, &[down(Key::Space)]).presses, 1);
}

#[test]
fn a_trigger_pulled_and_let_go_in_a_pause_never_reaches_gameplay() {
    let trigger = |value| InputEvent::Axis(GamepadAxis::RightTrigger, value);
    for letting_go in [trigger(0.0), InputEvent::FocusLost] {
        let mut engine = game();
        step(&mut engine, &[]);
        engine.set_mode(Mode::Paused);
        step(&mut engine, &[trigger(1.0)]);
        step(&mut engine, &[letting_go]);
        engine.set_mode(Mode::Play);
        assert_eq!(step(&mut engine, &[]), Seen::default());

        assert_eq!(step(&mut engine, &[trigger(1.0)]).presses, 1);
        engine.set_mode(Mode::Paused);
        step(&mut engine, &[letting_go]);
        engine.set_mode(Mode::Play);
        assert_eq!(
            step(&mut engine, &[]).releases,
            1,
            "gameplay saw this press"
        );
    }
}

#[test]
fn a_world_with_no_input_is_at_rest() {
    let world = safi_core::ecs::World::new();
    assert!(!safi_core::Input::of(&world).held(Key::W));
    assert_eq!(Actions::of(&world).vector("walk"), Vec2::ZERO);
}
