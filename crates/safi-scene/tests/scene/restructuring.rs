//! Making, applying and unpacking prefabs, and grouping.

use safi_core::glam::vec3;
use safi_core::{GlobalTransform, Transform};
use safi_scene::{Overrides, Prefab, SceneEdit};
use serde_json::json;

use crate::overrides::{picture, project, reload};
use crate::rig::*;

/// The house, with overrides of every kind in its door and in the knob that is nested in that.
fn altered(project: &Project) -> Rig {
    let mut rig = project.open("house");
    let [leaf, knob] = ["Leaf", "Knob"].map(|name| rig.named(name));
    rig.edit(rig.set("Frame", "Transform/position/1", 2.5));
    rig.edit(rig.set("Frame", "Picture/path", "art/pine.png"));
    rig.edit(set(knob, "Spin/speed", 9));
    rig.edit(set(leaf, "Follow/target", rig.named("Frame").to_string()));
    rig.edit(create("Plate", Some(leaf)));
    rig.edit(create("Key", Some(knob)));
    rig
}

#[track_caller]
fn assert_altered(rig: &Rig) {
    assert_eq!(rig.get::<Transform>("Frame").position.y, 2.5);
    assert_eq!(rig.get::<Picture>("Frame").path.as_str(), "art/pine.png");
    assert_eq!(rig.get::<Spin>("Knob").speed, 9.0);
    assert_eq!(rig.get::<Follow>("Leaf").target, rig.named("Frame"));
    assert_eq!(
        [rig.parent("Plate"), rig.parent("Key")],
        ["Leaf", "Knob"].map(|name| Some(rig.named(name)))
    );
}

#[test]
fn a_new_prefab_takes_the_place_of_its_entities_and_undo_brings_them_back() {
    let project = Project::with(&[("level", LEVEL)]);
    let mut rig = project.open("level");
    let place = |rig: &Rig, name| rig.get::<GlobalTransform>(name).affine();
    let (before, places) = (
        project.text(&rig, "level"),
        ["A", "B1"].map(|name| place(&rig, name)),
    );
    let chosen = ["C", "A", "B"].map(|name| rig.named(name));
    let cut = rig.doc.make_prefab(
        &mut rig.engine,
        &chosen[1..],
        &"parts/pair.scene.json".into(),
    );
    assert!(
        cut.unwrap_err()
            .to_string()
            .contains("`Follow` of C has a link")
    );
    rig.doc
        .make_prefab(&mut rig.engine, &chosen, &"parts/pair.scene.json".into())
        .unwrap();
    rig.tick();
    assert_eq!(rig.get::<Transform>("pair").position, vec3(1.0, 0.0, 0.0));
    let other = project.reopen(&rig, "copy");
    assert_eq!(["A", "B1"].map(|name| place(&other, name)), places);
    assert_eq!(other.get::<Follow>("B1").others, [other.named("A")]);
    assert!(project.read("parts/pair").contains("Future"));

    rig.undo();
    assert_eq!(project.text(&rig, "level"), before);
    let again = rig
        .doc
        .make_prefab(&mut rig.engine, &chosen, &"parts/pair.scene.json".into());
    assert!(again.unwrap_err().to_string().contains("exists already"));
}

#[test]
fn a_prefab_made_during_a_run_is_as_it_was_authored() {
    let project = Project::with(&[("level", LEVEL)]);
    let mut rig = project.open("level");
    rig.play(20);
    rig.edit(rig.set("A", "Spin/speed", 1));
    let chosen = ["C", "A", "B"].map(|name| rig.named(name));
    rig.doc
        .make_prefab(&mut rig.engine, &chosen, &"pair.scene.json".into())
        .unwrap();
    rig.tick();
    rig.stop();
    rig.doc.keep(|_| true);
    rig.tick();
    let other = project.reopen(&rig, "copy");
    assert_eq!(
        (other.get::<Transform>("A").position.y, other.get("A")),
        (
            4.0,
            &Spin {
                speed: 1.0,
                turns: 3
            }
        )
    );
    assert_eq!(other.parent("A"), Some(other.named("pair")));
}

#[test]
fn unpacking_keeps_overrides_nested_prefabs_and_added_children() {
    let project = project();
    let mut rig = altered(&project);
    let before = (project.text(&rig, "house"), picture(rig.engine.world()));
    rig.edit(SceneEdit::Unpack(rig.named("Gate")));
    project.write("door", &scene_of(&[]));
    let other = project.reopen(&rig, "copy");
    assert_altered(&other);
    assert!(!other.engine.world().has::<Prefab>(other.named("Gate")));
    assert_eq!(other.get::<Prefab>("Lock").path.as_str(), "knob.scene.json");
    rig.undo();
    assert_eq!(
        (project.text(&rig, "house"), picture(rig.engine.world())),
        before
    );
}

#[test]
fn applying_changes_the_file_but_for_links_out_and_undo_takes_that_back() {
    let project = project();
    let mut rig = altered(&project);
    rig.edit(set(
        rig.named("Frame"),
        "Follow",
        json!({"target": rig.named("Bell").to_string(), "others": []}),
    ));
    let (door, house, gate) = (
        project.read("door"),
        project.text(&rig, "house"),
        rig.named("Gate"),
    );
    rig.doc
        .apply_overrides(&mut rig.engine, gate, None)
        .unwrap();
    rig.tick();
    reload(&mut rig, "door.scene.json");
    assert_altered(&rig);
    let fresh = project.open("house");
    assert_altered(&fresh);
    let left: Vec<_> = rig
        .get::<Overrides>("Gate")
        .parts()
        .map(|(key, all)| (key, all.collect::<Vec<_>>()))
        .collect();
    assert_eq!(left, [("frame", vec!["Follow"])]);

    let applied = project.read("door");
    rig.undo();
    reload(&mut rig, "door.scene.json");
    assert_eq!(
        (project.read("door"), project.text(&rig, "house")),
        (door, house)
    );
    assert_altered(&rig);
    rig.redo();
    assert_eq!(project.read("door"), applied);
    project.write("door", &format!("{applied}\n"));
    rig.undo();
    assert_eq!(
        project.read("door"),
        format!("{applied}\n"),
        "another program's work stays"
    );
}

#[test]
fn one_override_is_applied_during_a_run_without_what_the_game_has_done() {
    let project = project();
    let mut rig = altered(&project);
    rig.play(5);
    let gate = rig.named("Gate");
    rig.doc
        .apply_overrides(&mut rig.engine, gate, Some(("frame", Some("Transform"))))
        .unwrap();
    rig.tick();
    let fresh = project.open("house");
    assert_eq!(
        (
            fresh.get::<Transform>("Frame").position.y,
            fresh.get::<Spin>("Frame")
        ),
        (2.5, &Spin::default())
    );
    assert_eq!(fresh.get::<Spin>("Knob").speed, 5.0);
}

#[test]
fn a_group_made_during_a_run_is_kept() {
    let mut rig = Rig::with(LEVEL);
    rig.play(1);
    rig.edit(SceneEdit::Group(vec![rig.named("C"), rig.named("B")]));
    rig.stop();
    rig.doc.keep(|_| true);
    rig.tick();
    assert_eq!(
        [rig.parent("B"), rig.parent("C")],
        [Some(rig.named("Group")); 2]
    );
    assert_eq!(
        rig.get::<GlobalTransform>("B").position(),
        vec3(1.0, 0.0, 0.0)
    );
}
