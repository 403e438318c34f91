//! Renaming and moving files.

use safi_scene::{Prefab, SaveOptions};

use crate::overrides::project;
use crate::rig::*;

fn move_file(rig: &mut Rig, from: &str, to: &str) -> Result<(), String> {
    let moved = rig.doc.move_file(&rig.engine, &from.into(), &to.into());
    rig.wait(2);
    moved.map_err(|error| error.to_string())
}

#[test]
fn the_files_that_name_it_are_mended_and_so_are_its_own_paths() {
    let project = project();
    std::fs::write(project.path("door").with_file_name("oak.png"), "").unwrap();
    let other = r#"{"version": 1, "entities": [ // a " in a comment
        {"id": "x", "name": "../door.scene.json", "components": {"Unknown": {"of": ["../door.scene.json"]}}}]}"#;
    project.write("maps/other", other);
    let (mut rig, before) = (
        project.open("house"),
        ["house", "door"].map(|name| project.read(name)),
    );

    move_file(&mut rig, "door.scene.json", "parts/gate.scene.json").unwrap();
    assert_eq!(
        project.read("maps/other"),
        other.replace(r#"["../door"#, r#"["../parts/gate"#)
    );
    for rig in [&rig, &project.open("house")] {
        assert_eq!(
            rig.get::<Prefab>("Gate").path.as_str(),
            "parts/gate.scene.json"
        );
        assert_eq!(
            (
                rig.get::<Picture>("Frame").path.as_str(),
                rig.all_named("Knob").len()
            ),
            ("oak.png", 1)
        );
    }
    assert!(!rig.doc.is_dirty() && !rig.doc.changed_on_disk());

    rig.undo();
    rig.wait(2);
    assert_eq!(
        (
            ["house", "door"].map(|name| project.read(name)),
            project.read("maps/other")
        ),
        (before, other.into())
    );
    assert_eq!(rig.all_named("Knob").len(), 1);
}

#[test]
fn the_open_scene_and_its_unsaved_work_follow_a_folder() {
    let project = Project::with(&[("maps/level", LEVEL)]);
    let mut rig = project.open("maps/level");
    rig.edit(rig.set("C", "Picture/path", "maps/new.png"));
    move_file(&mut rig, "maps", "old/maps").unwrap();
    assert_eq!(rig.get::<Picture>("C").path.as_str(), "old/maps/new.png");
    rig.doc
        .save(&mut rig.engine, SaveOptions::default())
        .unwrap();
    assert!(
        project.read("old/maps/level").contains(r#""new.png""#)
            && !project.path("maps/level").exists()
    );
}

#[test]
fn undoing_a_move_leaves_a_saved_scene_saved() {
    let project = project();
    let mut rig = project.open("house");
    move_file(&mut rig, "door.scene.json", "gate.scene.json").unwrap();
    rig.undo();
    assert!(!rig.doc.is_dirty());
    rig.redo();
    assert!(!rig.doc.is_dirty());
}

#[test]
fn undo_brings_back_no_path_that_another_tab_has_moved() {
    let project = project();
    project.write("other", &scene_of(&[]));
    let mut rig = project.open("house");
    let house = rig.doc.tabs()[0].id;
    rig.edit(safi_scene::SceneEdit::Delete(vec![rig.named("Gate")]));
    rig.doc
        .save(&mut rig.engine, SaveOptions::default())
        .unwrap();
    rig.doc
        .open_tab(&mut rig.engine, project.path("other"))
        .unwrap();
    rig.tick();
    move_file(&mut rig, "door.scene.json", "gate.scene.json").unwrap();
    rig.doc.switch_to(&mut rig.engine, house);
    rig.tick();
    rig.tick();
    rig.undo();
    rig.undo();
    assert!(rig.all_named("Gate").is_empty());
}

#[test]
fn a_move_stops_the_run_and_is_not_undone_by_halves() {
    let project = project();
    let mut rig = project.open("house");
    rig.play(3);
    move_file(&mut rig, "door.scene.json", "gate.scene.json").unwrap();
    assert!(!rig.engine.in_run() && !rig.doc.is_dirty());
    project.write("door", &scene_of(&[]));
    rig.undo();
    assert_eq!(rig.get::<Prefab>("Gate").path.as_str(), "gate.scene.json");
}

#[test]
fn a_move_that_would_lose_something_is_refused() {
    let project = project();
    let mut rig = project.open("house");
    for (from, to, cause) in [
        ("door.scene.json", "knob.scene.json", "exists already"),
        (
            "door.scene.json",
            "../door.scene.json",
            "in the asset folder",
        ),
        ("none.png", "some.png", "cannot move none.png"),
    ] {
        assert!(move_file(&mut rig, from, to).unwrap_err().contains(cause));
    }
    rig.edit(create("Unsaved", None));
    rig.doc
        .open_tab(&mut rig.engine, project.path("knob"))
        .unwrap();
    rig.tick();
    assert!(
        move_file(&mut rig, "door.scene.json", "gate.scene.json")
            .unwrap_err()
            .contains("other tabs")
    );
    assert!(rig.doc.undo_label().is_none() && project.path("door").exists());
}
