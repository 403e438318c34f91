//! Instances that differ from their prefabs.

use proptest::prelude::*;
use safi_core::ecs::{Entity, World};
use safi_core::store::{AssetStore, poll_reloads};
use safi_core::{Name, Transform};
use safi_scene::{Overrides, Prefab, SaveOptions, Scene, SceneEdit, merge_scenes};
use serde_json::{Value, json};

use crate::rig::*;

const KNOB: &str =
    r#"{"version": 1, "entities": [{"id": "k", "name": "Knob", "components": {"Spin": {}}}]}"#;
const DOOR: &str = r#"{"version": 1, "entities": [
    {"id": "frame", "name": "Frame", "components": {"Transform": {}, "Spin": {}, "Picture": {"path": "oak.png"}}},
    {"id": "leaf", "name": "Leaf", "parent": "frame", "components": {"Transform": {}, "Follow": {}}},
    {"id": "lock", "name": "Lock", "parent": "leaf", "components": {"Prefab": {"path": "knob.scene.json"}}}
]}"#;
const HOUSE: &str = r#"{"version": 1, "entities": [
    {"id": "gate", "name": "Gate", "components": {"Transform": {}, "Prefab": {"path": "door.scene.json"}}},
    {"id": "bell", "name": "Bell", "components": {"Transform": {}}}
]}"#;

pub(crate) fn project() -> Project {
    Project::with(&[("knob", KNOB), ("door", DOOR), ("house", HOUSE)])
}

fn overrides_in(text: &str) -> Value {
    let file: Value = serde_json::from_str(text).unwrap();
    let mut entities = file["entities"].as_array().unwrap().iter();
    entities.find(|one| one["id"] == "gate").unwrap()["components"]["safi.Overrides"].clone()
}

pub(crate) fn reload(rig: &mut Rig, file: &str) {
    let mut edits = Vec::new();
    AssetStore::of(rig.engine.world()).reload(file);
    poll_reloads(rig.engine.world(), &mut edits);
    assert_eq!(rig.try_frame(edits), [""; 0]);
}

#[test]
fn edits_to_parts_are_saved_as_differences_and_undone() {
    let project = project();
    let mut rig = project.open("house");
    let before = project.text(&rig, "house");
    let [frame, leaf, bell, knob] = ["Frame", "Leaf", "Bell", "Knob"].map(|name| rig.named(name));
    let edits = [
        set(frame, "Transform/position/1", 2.5),
        set(frame, "Picture/path", "art/pine.png"),
        set(
            leaf,
            "Follow",
            json!({"target": bell.to_string(), "others": [knob.to_string()]}),
        ),
        set(knob, "Spin/speed", 9),
        SceneEdit::Remove {
            entity: frame,
            component: "Spin".into(),
        },
        SceneEdit::Add {
            entity: leaf,
            component: "Falls".into(),
        },
        create("Plate", Some(leaf)),
    ];
    edits.iter().for_each(|edit| rig.edit(edit.clone()));
    assert_eq!(
        overrides_in(&project.text(&rig, "maps/house")),
        json!({
            "frame": {"Picture": {"/path": {"$path": "../art/pine.png"}}, "Spin": null, "Transform": {"/position/1": 2.5}},
            "leaf": {"Falls": {"": null}, "Follow": {"/others": [{"$part": "lock/k"}], "/target": {"$link": "bell"}}},
            "lock/k": {"Spin": {"/speed": 9.0}},
        })
    );

    let other = project.reopen(&rig, "maps/house");
    assert_eq!(other.get::<Transform>("Frame").position.y, 2.5);
    assert_eq!(other.get::<Picture>("Frame").path.as_str(), "art/pine.png");
    let follow = other.get::<Follow>("Leaf");
    assert_eq!(
        (follow.target, &follow.others[..]),
        (other.named("Bell"), &[other.named("Knob")][..])
    );
    assert_eq!(other.get::<Spin>("Knob").speed, 9.0);
    assert!(!other.engine.world().has::<Spin>(other.named("Frame")));
    assert_eq!(other.parent("Plate"), Some(other.named("Leaf")));

    edits.iter().for_each(|_| rig.undo());
    assert_eq!(
        (project.text(&rig, "house"), rig.get::<Spin>("Knob").speed),
        (before, 5.0)
    );
}

#[test]
fn a_part_can_be_left_out_and_reverted() {
    let project = project();
    let mut rig = project.open("house");
    rig.edit(rig.set("Frame", "Spin/speed", 1));
    rig.edit(SceneEdit::Delete(vec![rig.named("Lock")]));
    assert!(project.reopen(&rig, "copy").all_named("Knob").is_empty());
    let frame = rig.named("Frame");
    rig.edit(SceneEdit::Revert(frame));
    assert_eq!(
        (rig.named("Frame"), rig.get::<Spin>("Frame").speed),
        (frame, 5.0)
    );
    assert_eq!(
        overrides_in(&project.text(&rig, "house")),
        json!({"lock": null})
    );
    rig.edit(SceneEdit::Revert(rig.named("Gate")));
    assert!(
        project.text(&rig, "house").contains("\"version\": 1") && rig.all_named("Knob").len() == 1
    );
}

#[test]
fn an_instance_follows_its_file_and_keeps_an_override_whose_target_has_gone() {
    let project = project();
    let mut rig = project.open("house");
    rig.edit(rig.set("Frame", "Spin/speed", 1));
    rig.edit(rig.set("Knob", "Spin/speed", 2));
    rig.edit(create("Plate", Some(rig.named("Knob"))));
    let saved = project.text(&rig, "house");

    project.write("knob", &KNOB.replace("{}", r#"{"turns": 8}"#));
    reload(&mut rig, "knob.scene.json");
    assert_eq!(
        rig.get::<Spin>("Knob"),
        &Spin {
            speed: 2.0,
            turns: 8
        }
    );
    assert_eq!(rig.parent("Plate"), Some(rig.named("Knob")));

    project.write("door", &DOOR.replace("\"lock\"", "\"bolt\""));
    let log = tempfile::NamedTempFile::new().unwrap();
    let listener = tracing_subscriber::fmt().with_writer(log.reopen().unwrap());
    tracing::subscriber::with_default(listener.finish(), || reload(&mut rig, "door.scene.json"));
    let log = std::fs::read_to_string(log.path()).unwrap();
    assert!(
        log.contains("Gate: the override of \"lock/k\" is kept"),
        "{log}"
    );
    assert_eq!(
        (
            rig.get::<Spin>("Frame").speed,
            rig.get::<Spin>("Knob").speed
        ),
        (1.0, 5.0)
    );
    assert_eq!(
        (rig.parent("Plate"), project.text(&rig, "house")),
        (Some(rig.named("Gate")), saved)
    );

    project.write("door", DOOR);
    reload(&mut rig, "door.scene.json");
    assert_eq!(
        (rig.get::<Spin>("Knob").speed, rig.parent("Plate")),
        (2.0, Some(rig.named("Knob")))
    );
}

#[test]
fn code_spawns_a_variant_with_tweaks_and_has_its_parts_at_once() {
    let project = project();
    let variant = r#"{"version": 2, "entities": [
        {"id": "base", "components": {
            "Prefab": {"path": "door.scene.json"},
            "safi.Overrides": {"Frame": {"Spin": {"/speed": 1, "/turns": 1}}, "leaf": {"Spin": {"": {"turns": 7}}}}}},
        {"id": "spike", "parent": "base", "components": {"safi.AddedTo": {"part": "leaf"}}}
    ]}"#;
    project.write("iron", variant);
    let mut rig = project.open("knob");
    let world = rig.engine.world_mut();
    let tweaks = Overrides::new()
        .with("base/frame", "Spin", "/speed", 2.0)
        .without_part("base/Lock");
    let door = Prefab::new("iron.scene.json").spawn(world, tweaks).unwrap();
    let part = |key| Prefab::part(world, door, key);
    assert_eq!(
        world.get(part("base/frame").unwrap()),
        Some(&Spin {
            speed: 2.0,
            turns: 1
        })
    );
    assert_eq!(
        world.get(part("base/Leaf").unwrap()),
        Some(&Spin {
            speed: 5.0,
            turns: 7
        })
    );
    assert_eq!(
        (
            world.hierarchy().parent(part("spike").unwrap()),
            part("base/lock/k")
        ),
        (part("base/leaf"), None)
    );
    assert!(
        Prefab::new("none.scene.json")
            .spawn(world, Overrides::new())
            .is_err()
    );

    let save = rig.engine.save_game("test").unwrap();
    let mut other = project.open("house");
    other.engine.load_game(&save).unwrap();
    other.tick();
    assert_eq!(other.engine.checksum(), rig.engine.checksum());
}

#[test]
fn a_change_to_a_part_in_a_run_is_offered_by_field() {
    let project = project();
    let mut rig = project.open("house");
    rig.play(5);
    rig.edit(rig.set("Knob", "Spin/speed", 8));
    rig.edit(rig.set("Frame", "Spin/speed", 7));
    rig.stop();
    assert_eq!(
        rig.offer(),
        [
            "Knob: Spin.speed from 5 to 8",
            "Frame: Spin.speed from 5 to 7"
        ]
    );
    rig.doc.keep(|nth| nth == 0);
    rig.tick();
    rig.doc
        .save(&mut rig.engine, SaveOptions::default())
        .unwrap();
    assert_eq!(
        overrides_in(&project.read("house")),
        json!({"lock/k": {"Spin": {"/speed": 8.0}}})
    );
}

#[test]
fn leaving_out_a_part_in_a_run_brings_no_other_change_along() {
    let project = project();
    let mut rig = project.open("house");
    rig.play(5);
    rig.edit(rig.set("Frame", "Spin/speed", 7));
    rig.edit(SceneEdit::Delete(vec![rig.named("Lock")]));
    rig.stop();
    assert_eq!(
        rig.offer(),
        ["Frame: Spin.speed from 5 to 7", "Gate: leave out Lock"]
    );
    rig.doc.keep(|nth| nth == 1);
    rig.tick();
    assert_eq!(
        overrides_in(&project.text(&rig, "house")),
        json!({"lock": null})
    );
}

#[test]
fn a_merge_joins_overrides_by_part_and_field() {
    let project = project();
    let side = |name: &str, field: &str| {
        let mut rig = project.open("house");
        rig.edit(rig.set(name, field, 1));
        Scene::parse(project.text(&rig, "house"), FILE).unwrap()
    };
    let base = Scene::parse(project.text(&project.open("house"), "house"), FILE).unwrap();
    for (name, field) in [
        ("Knob", "Spin/speed"),
        ("Frame", "Spin/turns"),
        ("Frame", "Transform/position/0"),
    ] {
        let merged = merge_scenes(&base, &side("Frame", "Spin/speed"), &side(name, field)).unwrap();
        assert_eq!(merged.conflicts, [""; 0]);
        assert_eq!(
            overrides_in(&merged.text)
                .to_string()
                .matches("\":1")
                .count(),
            2,
            "{}",
            merged.text
        );
    }
}

/// Every entity by the names that lead to it, with what the edits below can change.
pub(crate) fn picture(world: &World) -> Vec<String> {
    let name = |entity: Entity| world.get::<Name>(entity).unwrap().0.clone();
    let describe = |entity| {
        let line: Vec<_> = world.hierarchy().ancestors(entity).map(name).collect();
        format!("{} {line:?} {:?}", name(entity), world.get::<Spin>(entity))
    };
    let mut all: Vec<_> = world.entities().map(describe).collect();
    all.sort();
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edits_reopen_as_they_look_and_undo_to_the_start(choices: Vec<(u8, u8, u8)>) {
        let project = project();
        let mut rig = project.open("house");
        let start = (project.text(&rig, "house"), picture(rig.engine.world()));
        for (nth, &(kind, one, other)) in choices.iter().take(14).enumerate() {
            let all: Vec<_> = rig.engine.world().entities().collect();
            let Some(&entity) = all.get(one as usize % all.len().max(1)) else { break };
            let edit = match kind % 10 {
                0 | 1 => set(entity, "Spin", json!({"speed": other, "turns": 3})),
                2 => SceneEdit::Remove { entity, component: "Spin".into() },
                3 => create(&format!("New{nth}"), Some(entity)),
                4 => SceneEdit::Delete(vec![entity]),
                5 => SceneEdit::Duplicate(vec![entity]),
                6 => SceneEdit::Revert(entity),
                7 => SceneEdit::Unpack(entity),
                8 => SceneEdit::Group(vec![entity]),
                _ => SceneEdit::Reparent { entity, parent: Some(all[other as usize % all.len()]) },
            };
            rig.doc.edit("Edit", [edit]);
            rig.try_frame([]);
        }
        let end = picture(rig.engine.world());
        prop_assert_eq!(&picture(project.reopen(&rig, "copy").engine.world()), &end);
        while rig.doc.undo_label().is_some() {
            rig.undo();
        }
        prop_assert_eq!((project.text(&rig, "house"), picture(rig.engine.world())), start);
        while rig.doc.redo_label().is_some() {
            rig.redo();
        }
        prop_assert_eq!(picture(rig.engine.world()), end);
    }
}

#[test]
fn overrides_that_make_a_prefab_contain_itself_end() {
    let again = json!({"Prefab": {"": {"path": {"$path": "loop.scene.json"}}}});
    let instance = json!({"Prefab": {"path": "door.scene.json"}, "safi.Overrides": {"leaf": again, "lock": again}});
    let project = project();
    project.write(
        "loop",
        &json!({"version": 2, "entities": [{"id": "a", "components": instance}]}).to_string(),
    );
    let count = project.open("loop").engine.world().entity_count();
    assert!((10..200).contains(&count), "{count}");
}

#[test]
fn an_edit_to_a_part_of_an_instance_made_in_the_run_is_kept_with_it() {
    let project = project();
    let mut rig = project.open("knob");
    rig.play(1);
    let components = vec![("Prefab".into(), json!({"path": "door.scene.json"}))];
    project.write("door", &DOOR.replace("knob.scene.json", ""));
    rig.edit(SceneEdit::Create {
        name: "Gate".into(),
        parent: None,
        components,
    });
    rig.tick();
    rig.edit(rig.set("Frame", "Spin/speed", 9));
    rig.stop();
    rig.doc.keep(|_| true);
    rig.tick();
    assert_eq!(rig.get::<Spin>("Frame").speed, 9.0);
}
