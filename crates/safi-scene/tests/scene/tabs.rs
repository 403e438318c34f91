//! Several scenes at once, and merging with a file that has changed.

use safi_scene::{SaveOptions, SceneEdit};

use crate::overrides::project;
use crate::rig::*;

fn open_tab(rig: &mut Rig, project: &Project, name: &str) {
    rig.doc
        .open_tab(&mut rig.engine, project.path(name))
        .unwrap();
    rig.tick();
}

fn dirty(rig: &Rig) -> Vec<bool> {
    rig.doc.tabs().iter().map(|tab| tab.is_dirty).collect()
}

#[test]
fn a_tab_keeps_its_work_its_undo_and_its_handles_and_follows_its_prefabs() {
    let project = project();
    let mut rig = project.open("house");
    let (before, bell) = (project.text(&rig, "house"), rig.named("Bell"));
    rig.engine.world_mut().insert(bell, Secret(7)).unwrap();
    rig.edit(create("Plate", Some(rig.named("Leaf"))));
    rig.edit(SceneEdit::SetSingleton {
        component: "Spin".into(),
        pointer: "/speed".into(),
        value: 1.into(),
    });
    let edited = project.text(&rig, "house");

    open_tab(&mut rig, &project, "knob");
    assert_eq!(
        (
            rig.doc.undo_label(),
            rig.engine.world().entity_count(),
            dirty(&rig)
        ),
        (None, 1, vec![true, false])
    );
    assert_eq!(rig.engine.world().singleton(), Some(&Spin::default()));
    rig.edit(rig.set("Knob", "Spin/speed", 9));
    rig.doc
        .save(&mut rig.engine, SaveOptions::default())
        .unwrap();
    rig.doc.close_tab(rig.doc.tabs()[0].id);
    rig.tick();
    assert_eq!(
        (project.text(&rig, "house"), dirty(&rig)),
        (edited, vec![true])
    );
    assert_eq!(
        (
            rig.named("Bell"),
            rig.get("Bell"),
            rig.get::<Spin>("Knob").speed
        ),
        (bell, &Secret(7), 9.0)
    );
    rig.undo();
    rig.undo();
    assert_eq!(
        (project.text(&rig, "house"), dirty(&rig)),
        (before, vec![false])
    );
}

#[test]
fn a_runs_changes_wait_in_their_tab() {
    let project = project();
    let mut rig = project.open("house");
    rig.play(2);
    rig.edit(rig.set("Bell", "Transform/position/0", 3));
    open_tab(&mut rig, &project, "knob");
    assert_eq!((rig.offer().len(), dirty(&rig)), (0, vec![true, false]));
    open_tab(&mut rig, &project, "house");
    assert_eq!(rig.offer(), ["Bell: Transform.position.x from 0 to 3"]);
}

#[test]
fn every_tabs_work_survives_a_crash() {
    let (project, folder) = (project(), tempfile::tempdir().unwrap());
    let mut rig = project.open("house");
    rig.doc.autosave_in(folder.path());
    for (next, name) in [("door", "In the house"), ("knob", "In the door")] {
        rig.edit(create(name, None));
        open_tab(&mut rig, &project, next);
    }
    rig.wait(10);
    drop(rig);
    for (file, name) in [("house", "In the house"), ("door", "In the door")] {
        let mut rig = project.open(file);
        rig.doc.autosave_in(folder.path());
        rig.tick();
        rig.doc.recover(&rig.engine).unwrap();
        rig.tick();
        assert_eq!(rig.all_named(name).len(), 1);
    }
}

#[test]
fn a_clean_tab_takes_in_its_changed_file() {
    let project = project();
    let mut rig = project.open("house");
    open_tab(&mut rig, &project, "knob");
    project.write("house", &project.read("house").replace("Bell", "Gong"));
    open_tab(&mut rig, &project, "house");
    rig.tick();
    assert_eq!(
        (rig.all_named("Gong").len(), dirty(&rig)),
        (1, vec![false, false])
    );
}

#[test]
fn a_merge_keeps_both_sides_and_can_be_undone() {
    let project = Project::with(&[("level", LEVEL)]);
    let mut rig = project.open("level");
    rig.edit(rig.set("A", "Spin/speed", 1));
    rig.edit(create("Mine", None));
    let mine = project.text(&rig, "level");
    project.write(
        "level",
        &LEVEL
            .replace(r#""name": "C""#, r#""name": "Theirs""#)
            .replace("[0, 4, 0]", r#"[0, 6, 0], "scale": [2, 2, 2]"#),
    );
    rig.wait(2);
    assert!(rig.doc.changed_on_disk());
    assert_eq!(rig.doc.merge(&mut rig.engine).unwrap(), [""; 0]);
    rig.wait(2);
    assert_eq!(
        (
            rig.get::<Spin>("A").speed,
            rig.get::<safi_core::Transform>("A").position.y
        ),
        (1.0, 6.0)
    );
    assert_eq!(
        ["Mine", "Theirs"].map(|name| rig.all_named(name).len()),
        [1, 1]
    );
    assert!(rig.doc.is_dirty() && !rig.doc.changed_on_disk());

    rig.undo();
    rig.wait(2);
    assert!(project.text(&rig, "level") == mine && rig.doc.changed_on_disk());
    rig.redo();
    rig.doc
        .save(&mut rig.engine, SaveOptions::default())
        .unwrap();
    assert!(project.read("level").contains("Theirs") && project.read("level").contains("Mine"));
    rig.undo();
    rig.redo();
    rig.wait(2);
    assert!(!rig.doc.is_dirty() && !rig.doc.changed_on_disk());
}
