//! Singletons and the order of siblings, in files, undo and Keep.

use safi_core::Name;
use safi_scene::{Scene, SceneEdit, merge_scenes};

use crate::rig::*;

fn speed(rig: &Rig) -> f32 {
    rig.engine.world().singleton::<Spin>().unwrap().speed
}

fn set_speed(value: f32) -> SceneEdit {
    let (component, pointer) = ("Spin".into(), "/speed".into());
    SceneEdit::SetSingleton {
        component,
        pointer,
        value: value.into(),
    }
}

#[test]
fn a_changed_singleton_is_undone_kept_and_saved() {
    let project = Project::with(&[("level", LEVEL)]);
    let mut rig = project.open("level");
    let before = project.text(&rig, "level");
    rig.edit(set_speed(2.0));
    assert_eq!(speed(&project.reopen(&rig, "copy")), 2.0);
    rig.undo();
    assert_eq!((speed(&rig), project.text(&rig, "level")), (5.0, before));

    rig.play(3);
    rig.edit(set_speed(3.0));
    rig.stop();
    assert_eq!(
        (speed(&rig), rig.offer()),
        (5.0, vec!["World: Spin.speed from 5 to 3"])
    );
    rig.doc.keep(|_| true);
    rig.tick();
    assert_eq!(speed(&project.reopen(&rig, "copy")), 3.0);
    rig.load(LEVEL).unwrap();
    assert_eq!(speed(&rig), 5.0);
}

#[test]
fn a_file_sets_singletons_with_links_and_keeps_what_this_build_lacks() {
    let text = r#"{"version": 2, "entities": [{"id": "a", "name": "A"}],
        "singletons": {"Follow": {"target": "a"}, "Weather": [1.50], "Spin": {"speed": 1, "later": true}}}"#;
    let project = Project::with(&[("level", text)]);
    let mut rig = project.reopen(&project.open("level"), "copy");
    assert_eq!(
        rig.engine.world().singleton::<Follow>().unwrap().target,
        rig.named("A")
    );
    assert!(
        ["[1.50]", "\"later\": true"]
            .iter()
            .all(|part| project.read("copy").contains(part))
    );

    let error = rig
        .load(text.replace("\"speed\": 1", "\"speed\": \"fast\""))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains(":2: bad singleton `Spin`") && speed(&rig) == 1.0,
        "{error}"
    );
    let warnings = rig
        .load(text.replace("\"version\": 2", "\"version\": 1"))
        .unwrap();
    assert!(warnings[0].contains("singletons") && speed(&rig) == 5.0);
    assert!(rig.engine.world().singleton::<Follow>().is_none());
}

fn children(rig: &Rig) -> Vec<&str> {
    let world = rig.engine.world();
    let children = world.hierarchy().children(rig.named("B"));
    children
        .map(|child| world.get::<Name>(child).unwrap().as_str())
        .collect()
}

#[test]
fn the_order_of_siblings_is_undone_kept_saved_and_merged() {
    let mut rig = Rig::with(LEVEL);
    let base = rig.text();
    let swap = SceneEdit::Reorder {
        entity: rig.named("B2"),
        before: Some(rig.named("B1")),
    };
    rig.edit(swap.clone());
    assert_eq!(children(&Rig::with(&rig.text())), ["B2", "B1"]);
    rig.undo();
    assert_eq!(rig.text(), base);

    rig.play(2);
    rig.edit(swap);
    rig.stop();
    assert_eq!(
        (children(&rig), rig.offer()),
        (vec!["B1", "B2"], vec!["B2: move among its siblings"])
    );
    rig.doc.keep(|_| true);
    rig.tick();
    let [base, ours, theirs] = [base.clone(), base.replace("\"A\"", "\"Z\""), rig.text()]
        .map(|text| Scene::parse(text, FILE).unwrap());
    let merged = Rig::with(&merge_scenes(&base, &ours, &theirs).unwrap().text);
    assert_eq!(
        (children(&merged), merged.all_named("Z").len()),
        (vec!["B2", "B1"], 1)
    );
}
