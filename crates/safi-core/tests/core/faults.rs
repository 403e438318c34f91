use safi_core::ecs::{Component, Entity, Owner};
use safi_core::{Clock, Edit, Engine, Error, Frame, IntoSystems, Key, Mode, Phase, Transform};

use crate::support::*;

fn fault(engine: &mut Engine, frame: &Frame) -> String {
    match engine.tick(frame) {
        Err(Error::Fault(fault)) => fault.to_string(),
        other => panic!("expected a fault, not {other:?}"),
    }
}

#[test]
fn a_panic_pauses_the_game_and_the_frame_is_still_drawn() {
    fn fragile(clock: &Clock) {
        assert!(clock.steps() != 2, "step two");
    }
    let (mut engine, seen) = (playing(), Seen::new());
    engine.add_system(Phase::FixedUpdate, fragile).unwrap();
    engine.add_system(Phase::OnStore, seen.note(())).unwrap();
    assert_eq!(
        fault(&mut engine, &Frame::at_fps(15)),
        "system `fragile` failed in frame 1: panicked: step two"
    );
    assert_eq!(
        (engine.mode(), engine.clock().steps(), seen.take().len()),
        (Mode::Paused, 2, 1)
    );
    tap(&mut engine, Key::F7);
    assert_eq!((engine.mode(), engine.clock().steps()), (Mode::Play, 3));
}

#[test]
fn a_failing_ungated_system_waits_for_the_next_play() {
    let mut engine = Engine::new();
    engine
        .add_system(
            Phase::OnUpdate,
            (|| Err::<(), _>("no luck")).named("unlucky"),
        )
        .unwrap();
    assert_eq!(
        fault(&mut engine, &frame()),
        "system `unlucky` failed in frame 1: no luck"
    );
    run(&mut engine, 3, 60);
    assert_eq!(engine.mode(), Mode::Edit);
    assert!(fault(&mut engine, &frame().with_tap(Key::F1)).contains("frame 5"));
    assert_eq!((engine.mode(), engine.clock().steps()), (Mode::Paused, 0));
}

#[test]
fn a_missing_singleton_is_named() {
    #[derive(Component, Clone)]
    struct Score;
    let mut engine = playing();
    engine.add_system(Phase::Game, |_: &Score| {}).unwrap();
    assert!(fault(&mut engine, &frame()).contains("`Score` is missing"));
}

#[test]
fn a_bad_edit_changes_nothing_and_is_reported() {
    let mut engine = Engine::new();
    engine.on_edit("explode", |_, _| panic!("boom"));
    let entity = engine.world_mut().spawn(Transform::IDENTITY);
    let field = |pointer: &str, json: &str| Edit::SetField {
        owner: Owner::Entity(entity),
        component: "Transform".into(),
        pointer: pointer.into(),
        json: json.into(),
    };
    let custom = |kind: &str| Edit::Custom {
        kind: kind.into(),
        data: String::new(),
    };
    let edits = vec![
        field("/size", "1"),
        field("/scale/0", "\"big\""),
        Edit::Despawn(Entity::NONE),
        Edit::SetParent {
            child: entity,
            parent: Some(entity),
        },
        Edit::SetScale(f64::NAN),
        custom("explode"),
        custom("unknown"),
    ];
    let before = engine.checksum();
    engine.tick(&changed!(frame(), edits = edits)).unwrap();
    assert_eq!(
        (engine.take_refused_edits().len(), engine.checksum()),
        (7, before)
    );
}
