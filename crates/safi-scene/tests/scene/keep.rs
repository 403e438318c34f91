//! Edits made during a run, and what becomes of them at Stop.

use proptest::prelude::*;
use safi_core::glam::Vec3;
use safi_core::{Edit, Mode, Name, Transform};
use safi_scene::SceneEdit;
use serde_json::json;

use crate::rig::*;
use crate::undo::{act, choices};

#[test]
fn stop_offers_what_the_user_changed_and_not_what_the_game_moved() {
    let mut rig = Rig::with(LEVEL);
    rig.play(10);
    rig.edit(rig.set("A", "Spin/speed", 6));
    rig.edit(rig.set("A", "Spin/speed", 7));
    let a = rig.named("A");
    assert!(
        rig.doc.is_changed_in_run(a, Some("Spin"))
            && !rig.doc.is_changed_in_run(a, Some("Transform"))
    );
    assert!(rig.doc.offer().is_empty() && rig.doc.is_dirty());
    rig.stop();
    assert_eq!(rig.offer(), ["A: Spin.speed from 5 to 7"]);
    assert!(rig.doc.is_dirty() && !rig.doc.is_changed_in_run(a, None));

    rig.doc.keep(|_| true);
    rig.tick();
    assert_eq!(
        rig.get::<Spin>("A"),
        &Spin {
            speed: 7.0,
            turns: 3
        }
    );
    assert_eq!(rig.get::<Transform>("A").position.y, 4.0);
    assert!(rig.offer().is_empty() && rig.doc.is_dirty());
    rig.undo();
    assert_eq!(rig.get::<Spin>("A").speed, 5.0);
    assert!(rig.offer().is_empty() && !rig.doc.is_dirty());
}

#[test]
fn setting_a_whole_component_keeps_only_the_fields_that_differ() {
    let mut rig = Rig::with(LEVEL);
    rig.play(10);
    let bigger = rig.get::<Transform>("A").with_scale(Vec3::splat(3.0));
    rig.edit(rig.set("A", "Transform", json!(bigger)));
    rig.edit(SceneEdit::Reparent {
        entity: rig.named("A"),
        parent: Some(rig.named("C")),
    });
    rig.stop();
    assert_eq!(
        rig.offer(),
        [
            "A: Transform.scale from [1, 1, 1] to [3, 3, 3]",
            "A: move into C"
        ]
    );
    rig.doc.keep(|_| true);
    rig.tick();
    assert_eq!(
        rig.get::<Transform>("A"),
        &Transform::at(0.0, 4.0, 0.0).with_scale(Vec3::splat(3.0))
    );
}

#[test]
fn an_axis_is_offered_alone_and_against_its_authored_value() {
    let mut rig = Rig::with(LEVEL);
    rig.play(10);
    rig.edit(rig.set("A", "Transform/position/1", 9));
    rig.stop();
    assert_eq!(rig.offer(), ["A: Transform.position.y from 4 to 9"]);
}

#[test]
fn what_was_built_while_frozen_can_be_chosen_from() {
    let mut rig = Rig::with(LEVEL);
    rig.play(5);
    rig.try_frame([Edit::SetMode(Mode::Edit)]);
    rig.edit(create("Tower", None));
    rig.edit(create("Flag", Some(rig.named("Tower"))));
    rig.edit(rig.set(
        "Flag",
        "Follow",
        json!({ "target": rig.named("A"), "others": [] }),
    ));
    rig.edit(SceneEdit::Delete(vec![rig.named("B")]));
    rig.edit(SceneEdit::Remove {
        entity: rig.named("A"),
        component: "Falls".into(),
    });
    rig.stop();
    assert_eq!(
        rig.offer(),
        ["Create Tower", "Create Flag", "Delete B", "A: remove Falls"]
    );
    rig.doc.keep(|nth| nth != 2);
    rig.tick();
    assert_eq!(rig.parent("Flag"), Some(rig.named("Tower")));
    assert_eq!(rig.get::<Follow>("Flag").target, rig.named("A"));
    assert_eq!(rig.engine.world().entity_count(), 7);
}

#[test]
fn edits_that_come_to_nothing_are_not_offered() {
    let mut rig = Rig::with(LEVEL);
    rig.play(5);
    let bullet = rig
        .engine
        .world_mut()
        .spawn((Name::new("Bullet"), Spin::default()));
    rig.edit(set(bullet, "Spin/speed", 1));
    rig.edit(rig.set("A", "Spin/speed", 7));
    rig.edit(rig.set("A", "Spin/speed", 5));
    rig.edit(create("Scaffold", None));
    rig.edit(SceneEdit::Delete(vec![rig.named("Scaffold")]));
    rig.edit(rig.set("B2", "Spin/speed", 7));
    rig.undo();
    rig.stop();
    assert!(
        rig.offer().is_empty() && !rig.doc.is_dirty(),
        "{:?}",
        rig.offer()
    );
}

#[test]
fn an_edit_in_the_frame_of_the_stop_is_offered() {
    let mut rig = Rig::with(LEVEL);
    rig.play(5);
    rig.doc.edit("Tune", [rig.set("A", "Spin/speed", 7)]);
    rig.stop();
    assert_eq!(rig.offer().len(), 1);
    rig.doc.discard_offer();
    rig.tick();
    assert!(rig.offer().is_empty() && !rig.doc.is_dirty());
}

#[test]
fn neither_a_rewind_nor_another_run_loses_a_change() {
    let mut rig = Rig::with(LEVEL);
    rig.play(5);
    let earlier = rig.engine.snapshot();
    rig.edit(rig.set("A", "Spin/speed", 7));
    let later = rig.engine.snapshot();
    rig.engine.restore(&earlier).unwrap();
    rig.tick();
    assert!(!rig.doc.is_changed_in_run(rig.named("A"), None));
    rig.stop();
    rig.play(5);
    rig.edit(rig.set("B2", "Spin/speed", 8));
    rig.stop();
    assert_eq!(rig.offer().len(), 2);

    rig.doc.keep(|_| true);
    rig.tick();
    let present = rig.engine.snapshot();
    for snapshot in [later, present] {
        rig.engine.restore(&snapshot).unwrap();
        rig.update();
    }
    assert!(
        rig.offer().is_empty(),
        "a look at the past offers nothing twice"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, max_shrink_iters: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn keeping_everything_gives_what_was_built_and_is_one_undo(choices in choices()) {
        let mut rig = Rig::with(LEVEL);
        for system in ["fall", "turn"] {
            rig.engine.set_system_enabled(system, false).unwrap();
        }
        let original = rig.text();
        rig.play(1);
        choices.into_iter().for_each(|choice| act(&mut rig, choice));
        let built = rig.text();
        rig.stop();
        prop_assert_eq!(&rig.text(), &original);
        rig.doc.keep(|_| true);
        rig.tick();
        prop_assert_eq!(rig.text(), built);
        rig.undo();
        prop_assert_eq!(rig.text(), original);
    }
}
