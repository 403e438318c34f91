//! Edits, and taking them back.

use proptest::prelude::*;
use safi_core::ecs::Entity;
use safi_core::{Edit, Frame, GlobalTransform, Mode, Name, Transform};
use safi_scene::{EntityId, SceneEdit, Seek, Timeline, copy_entities};
use serde_json::json;

use crate::rig::*;

#[test]
fn a_drag_and_a_delete_are_undone_after_a_run() {
    let mut rig = Rig::with(LEVEL);
    let original = rig.text();
    for frame in 1..=50 {
        let edit = rig.set("A", "Transform/position", json!([frame, 4, 0]));
        rig.doc.drag("Move A", [edit]);
        rig.tick();
    }
    rig.doc.end_drag();
    rig.edit(SceneEdit::Delete(vec![rig.named("B")]));
    assert_eq!(rig.engine.world().entity_count(), 2);
    let edited = rig.text();
    rig.play(20);
    assert_eq!(rig.doc.undo_label(), None, "undo ends at the run's start");
    rig.undo();
    rig.stop();
    assert_eq!(rig.text(), edited);

    rig.undo();
    assert_eq!(rig.doc.undo_label(), Some("Move A"));
    rig.undo();
    assert_eq!(rig.text(), original);
    assert_eq!(rig.get::<Follow>("C").target, rig.named("B"));
    assert!(!rig.doc.is_dirty() && rig.doc.undo_label().is_none());
    rig.redo();
    rig.redo();
    assert_eq!(rig.text(), edited);
}

#[test]
fn undoing_a_delete_mends_links_even_if_the_handles_are_taken() {
    let mut rig = Rig::with(LEVEL);
    let (original, b) = (rig.text(), rig.named("B"));
    rig.engine.world_mut().insert(b, Secret(7)).unwrap();
    rig.edit(SceneEdit::Delete(vec![rig.named("B1"), b]));
    for _ in 0..3 {
        rig.engine.world_mut().spawn(safi_core::Generated);
    }
    rig.undo();
    assert_ne!(rig.named("B"), b);
    assert_eq!(rig.text(), original);
    assert_eq!(rig.get::<Secret>("B"), &Secret(7));
}

#[test]
fn undo_brings_back_handles_the_order_of_children_and_components_without_serde() {
    let mut rig = Rig::with(LEVEL);
    let (b, b1, b2) = (rig.named("B"), rig.named("B1"), rig.named("B2"));
    rig.engine.world_mut().insert(b1, Secret(7)).unwrap();
    for edit in [
        SceneEdit::Delete(vec![b1]),
        SceneEdit::Reparent {
            entity: b1,
            parent: None,
        },
        SceneEdit::Remove {
            entity: b1,
            component: "Secret".into(),
        },
    ] {
        rig.edit(edit);
        rig.undo();
        assert_eq!(
            rig.engine
                .world()
                .hierarchy()
                .children(b)
                .collect::<Vec<_>>(),
            [b1, b2]
        );
        assert_eq!(rig.get::<Secret>("B1"), &Secret(7));
    }
}

#[test]
fn copies_link_to_each_other_and_to_what_was_not_copied() {
    let mut rig = Rig::with(LEVEL);
    let text = copy_entities(rig.engine.world(), &[rig.named("B")]).unwrap();
    for (edit, name) in [
        (
            SceneEdit::Duplicate(vec![rig.named("B"), rig.named("B2")]),
            "B 2",
        ),
        (
            SceneEdit::Paste {
                text,
                parent: Some(rig.named("C")),
            },
            "B",
        ),
    ] {
        rig.edit(edit);
        let (world, created) = (rig.engine.world(), rig.doc.take_created());
        let [copy] = created[..] else {
            panic!("{created:?}")
        };
        assert_eq!(world.get::<Name>(copy).unwrap().0, name);
        let children: Vec<_> = world.hierarchy().children(copy).collect();
        let follow = world.get::<Follow>(children[0]).unwrap();
        assert_eq!(
            (follow.target, &follow.others[..]),
            (children[1], &[rig.named("A")][..])
        );
    }
    assert_eq!(rig.text().matches("Future").count(), 3);
    assert_eq!(Rig::with(&rig.text()).engine.world().entity_count(), 11);
}

#[test]
fn reparenting_keeps_the_pose() {
    let mut rig = Rig::with(LEVEL);
    let before = rig.get::<GlobalTransform>("A").affine();
    rig.edit(SceneEdit::Reparent {
        entity: rig.named("A"),
        parent: Some(rig.named("B1")),
    });
    assert!(
        rig.get::<GlobalTransform>("A")
            .affine()
            .abs_diff_eq(before, 1e-5)
    );
    assert!((rig.get::<Transform>("A").scale.x - 0.5).abs() < 1e-5);
}

#[test]
fn a_child_pasted_as_a_root_is_where_it_was() {
    let mut rig = Rig::with(LEVEL);
    let (child, pose) = (rig.named("B1"), rig.get::<GlobalTransform>("B1").affine());
    let text = copy_entities(rig.engine.world(), &[child]).unwrap();
    rig.edit(SceneEdit::Delete(vec![child]));
    rig.edit(SceneEdit::Paste { text, parent: None });
    assert!(rig.get::<Transform>("B1").affine().abs_diff_eq(pose, 1e-5));
}

#[test]
fn undo_is_right_after_a_seek_through_edits() {
    let (mut rig, mut timeline) = (Rig::with(LEVEL), Timeline::new());
    timeline
        .keep_history(Some(Timeline::DEFAULT_BUDGET))
        .unwrap();
    let run = |rig: &mut Rig, timeline: &mut Timeline, frames: usize| {
        for _ in 0..frames {
            let mut frame = Frame::at_fps(60);
            frame.edits = rig.doc.take_edits();
            timeline.tick(&mut rig.engine, frame).unwrap();
            rig.update();
        }
    };
    timeline
        .tick(
            &mut rig.engine,
            Frame::at_fps(60).with_edit(Edit::SetMode(Mode::Play)),
        )
        .unwrap();
    for (label, edit) in [
        ("Tune", rig.set("A", "Spin/speed", 7)),
        ("Delete", SceneEdit::Delete(vec![rig.named("B")])),
        ("Create", create("New", None)),
    ] {
        rig.doc.edit(label, [edit]);
        run(&mut rig, &mut timeline, 20);
    }
    timeline.go_to(Seek::Step(30));
    run(&mut rig, &mut timeline, 1);
    while timeline.seeking().is_some() {
        run(&mut rig, &mut timeline, 1);
    }
    assert_eq!(
        (rig.doc.undo_label(), rig.all_named("New").len()),
        (Some("Delete"), 0)
    );
    rig.doc.undo();
    run(&mut rig, &mut timeline, 1);
    assert_eq!(rig.get::<Follow>("C").target, rig.named("B"));
    rig.stop();
    assert_eq!(rig.offer(), ["A: Spin.speed from 5 to 7", "Create New"]);
}

#[test]
fn a_refused_edit_takes_its_whole_step_back() {
    let mut rig = Rig::with(LEVEL);
    let (original, b) = (rig.text(), rig.named("B"));
    for (edit, cause) in [
        (rig.set("A", "Spin/speed", "fast"), "expected f32"),
        (rig.set("A", "Spin/speed", 1e39), "out of range"),
        (rig.set("A", "Spin/colour", 1), "no field at `/colour`"),
        (rig.set("A", "Nothing", 1), "no component called `Nothing`"),
        (set(Entity::NONE, "Spin/speed", 1), "does not exist"),
        (
            SceneEdit::Reparent {
                entity: b,
                parent: Some(rig.named("B1")),
            },
            "cycle",
        ),
        (
            SceneEdit::Remove {
                entity: b,
                component: "GlobalTransform".into(),
            },
            "internal",
        ),
        (
            SceneEdit::Paste {
                text: "hello".into(),
                parent: None,
            },
            "the clipboard:1: not a scene",
        ),
    ] {
        rig.doc.edit(
            "Both",
            [
                create("New", Some(b)),
                SceneEdit::Delete(vec![rig.named("C")]),
                edit,
            ],
        );
        let refused = rig.try_frame([]);
        assert!(refused[0].contains(cause), "{refused:?}");
        assert_eq!((rig.text(), rig.doc.undo_label()), (original.clone(), None));
    }
    rig.edit(rig.set("A", "Spin/speed", 5));
    assert_eq!(
        rig.doc.undo_label(),
        None,
        "an edit that changes nothing is no step"
    );
}

#[test]
fn the_history_goes_back_with_the_world() {
    let mut rig = Rig::with(LEVEL);
    let original = rig.text();
    rig.edit(create("First", None));
    let earlier = rig.engine.snapshot();
    rig.edit(SceneEdit::Delete(vec![rig.named("First"), rig.named("B")]));
    rig.engine.restore(&earlier).unwrap();
    rig.undo();
    assert_eq!(rig.text(), original);
    assert!(!rig.doc.is_dirty());
}

#[test]
fn the_same_edit_gives_other_ids_each_time() {
    let id = || {
        let mut rig = Rig::with(LEVEL);
        rig.edit(create("New", None));
        EntityId::of(rig.engine.world(), rig.named("New"))
    };
    assert_ne!(id(), id());
}

pub(crate) type Choice = (u8, usize, usize, f32);

pub(crate) fn choices() -> impl Strategy<Value = Vec<Choice>> {
    prop::collection::vec((0..15u8, 0..64usize, 0..64usize, -9.0..9.0f32), 1..25)
}

/// Any edit, undo or redo, whether or not it makes sense.
pub(crate) fn act(rig: &mut Rig, (kind, first, second, number): Choice) {
    let world = rig.engine.world();
    let all: Vec<Entity> = world.entities().chain([Entity::NONE]).collect();
    let (entity, other) = (all[first % all.len()], all[second % all.len()]);
    let parent = Some(other).filter(|&other| other != Entity::NONE);
    let component = ["Spin", "Follow", "Transform", "Rich", "Name"][second % 5].to_owned();
    let edit = match kind {
        0 => set(entity, "Transform/position/0", number),
        1 => set(
            entity,
            "Transform",
            json!({ "scale": [number, 1, 2], "rotation": [0.6, 0, 0, 0.8] }),
        ),
        2 => set(
            entity,
            "Follow",
            json!({ "target": other, "others": [entity, other] }),
        ),
        3 => set(entity, "Rich/form", json!({ "Slab": { "width": number } })),
        4 => SceneEdit::Add { entity, component },
        5 => SceneEdit::Remove { entity, component },
        6 => SceneEdit::Rename {
            entity,
            name: number.to_string(),
        },
        7 | 8 => SceneEdit::Reparent { entity, parent },
        9 => create("New", parent),
        10 => SceneEdit::Delete(vec![entity, parent.unwrap_or(entity)]),
        11 => SceneEdit::Duplicate(vec![entity]),
        12 => SceneEdit::Paste {
            text: copy_entities(world, &[entity]).unwrap_or_default(),
            parent,
        },
        13 => return (rig.doc.undo(), rig.tick()).0,
        _ => return (rig.doc.redo(), rig.tick()).0,
    };
    rig.doc.drag("Edit", [edit]);
    if number < 3.0 {
        rig.doc.end_drag();
    }
    rig.try_frame([]);
}

fn level_with_entities_from_code() -> Rig {
    let mut rig = Rig::with(LEVEL);
    let (b, world) = (rig.named("B"), rig.engine.world_mut());
    let first = world.spawn((Transform::at(1.0, -0.0, 0.0), Spin::default()));
    let second = world.spawn(Follow {
        target: first,
        others: vec![b],
    });
    world.set_parent(second, b).unwrap();
    rig
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, max_shrink_iters: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_then_as_many_undos_give_the_original_bytes(choices in choices()) {
        let mut rig = level_with_entities_from_code();
        let original = rig.text();
        choices.into_iter().for_each(|choice| act(&mut rig, choice));
        let (edited, checksum, frames) = (rig.text(), rig.engine.checksum(), rig.frames.clone());

        let mut undos = 0;
        while rig.doc.undo_label().is_some() {
            rig.undo();
            undos += 1;
        }
        prop_assert_eq!(rig.text(), original);
        prop_assert!(!rig.doc.is_dirty());
        (0..undos).for_each(|_| rig.redo());
        prop_assert_eq!(&rig.text(), &edited);

        let mut replay = level_with_entities_from_code();
        frames[1..].iter().for_each(|frame| replay.engine.tick(frame).unwrap());
        prop_assert_eq!((&replay.text(), replay.engine.checksum()), (&edited, checksum));
        replay.load(edited.as_str()).unwrap();
        prop_assert_eq!(replay.text(), edited);
    }
}
