//! Scenes inside scenes.

use std::fs;

use safi_core::ecs::Commands;
use safi_core::{AssetRoot, GlobalTransform, Phase};
use safi_scene::{Prefab, Scene, SceneEdit, SceneError, scene_text};
use serde_json::json;
use tempfile::TempDir;

use crate::rig::*;

fn placing(id: &str, path: &str) -> String {
    json!({ "id": id, "name": id, "components": { "Prefab": { "path": path }, "Transform": { "position": [10, 0, 0] } } }).to_string()
}

/// `parts/pair` places `parts/level` twice.
fn project() -> (TempDir, Rig) {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), Rig::new());
    rig.engine
        .world_mut()
        .set_singleton(AssetRoot(folder.path().into()));
    fs::create_dir(folder.path().join("parts")).unwrap();
    fs::write(folder.path().join("parts/level"), LEVEL).unwrap();
    fs::write(
        folder.path().join("parts/pair"),
        scene_of(&[&placing("Left", "level"), &placing("Right", "./level")]),
    )
    .unwrap();
    (folder, rig)
}

fn open(rig: &mut Rig, folder: &TempDir, entities: &[&str]) -> Result<Vec<String>, SceneError> {
    let path = folder.path().join("top");
    fs::write(&path, scene_of(entities)).unwrap();
    Scene::read(path)?.open(rig.engine.world_mut())
}

#[test]
fn each_instance_has_its_own_contents_and_is_saved_as_a_reference() {
    let (folder, mut rig) = project();
    open(&mut rig, &folder, &[&placing("Top", "parts/pair")]).unwrap();
    rig.tick();
    let (world, copies) = (rig.engine.world(), rig.all_named("C"));
    assert_eq!((world.entity_count(), copies.len()), (13, 2));
    for c in copies {
        let b = world.get::<Follow>(c).unwrap().target;
        assert_eq!(world.hierarchy().parent(b), world.hierarchy().parent(c));
        assert_eq!(world.get::<GlobalTransform>(b).unwrap().position().x, 21.0);
        assert_eq!(
            world.get::<Picture>(c).unwrap().path.as_str(),
            "parts/art/c.png"
        );
    }
    let text = scene_text(world, folder.path().join("top")).unwrap();
    assert!(
        text.contains("\"parts/pair\"") && text.matches("\"id\"").count() == 1,
        "{text}"
    );
}

#[test]
fn contents_follow_edits_to_the_instance() {
    let (folder, mut rig) = project();
    open(&mut rig, &folder, &[&placing("Top", "parts/pair")]).unwrap();
    let top = rig.named("Top");
    for (edit, count) in [
        (rig.set("Top", "Prefab/path", "parts/level"), 6),
        (rig.set("Top", "Prefab/path", "nowhere"), 1),
        (
            SceneEdit::Remove {
                entity: top,
                component: "Prefab".into(),
            },
            1,
        ),
        (SceneEdit::Duplicate(vec![top]), 26),
        (SceneEdit::Delete(vec![top]), 0),
    ] {
        rig.edit(edit);
        assert_eq!(rig.engine.world().entity_count(), count);
        rig.undo();
        assert_eq!(rig.engine.world().entity_count(), 13);
    }
    let (entity, parent) = (rig.named("Left"), None);
    rig.doc
        .edit("Move", [SceneEdit::Reparent { entity, parent }]);
    assert!(rig.try_frame([])[0].contains("Left is made by a prefab"));
}

#[test]
fn code_can_spawn_a_prefab_and_stop_takes_it_away() {
    let (folder, mut rig) = project();
    Scene::read(folder.path().join("parts/pair"))
        .unwrap()
        .spawn(rig.engine.world_mut())
        .unwrap();
    assert_eq!(rig.all_named("A").len(), 2);
    let spawn = |mut commands: Commands| _ = commands.spawn(Prefab::new("parts/level"));
    rig.engine.add_system(Phase::FixedUpdate, spawn).unwrap();
    let mut checksums = Vec::new();
    for _ in 0..2 {
        rig.play(3);
        assert_eq!(rig.all_named("A").len(), 5);
        checksums.push(rig.engine.checksum());
        rig.stop();
        assert_eq!(rig.all_named("A").len(), 2);
    }
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn a_missing_prefab_is_a_warning_and_a_broken_or_endless_one_an_error() {
    let (folder, mut rig) = project();
    let write = |name: &str, entities: &[&str]| {
        fs::write(folder.path().join(name), scene_of(entities)).unwrap()
    };
    let warnings = open(&mut rig, &folder, &[&placing("Top", "nowhere")]).unwrap();
    assert!(
        warnings[0].ends_with("top:2: the prefab nowhere is left empty: it does not exist"),
        "{warnings:?}"
    );

    write(
        "parts/loop",
        &["{\"id\": \"x\"}", &placing("Back", "../top")],
    );
    write("broken", &["{}"]);
    for level in 0..40 {
        let (next, deeper) = (format!("wide{}", level + 1), format!("deep{}", level + 1));
        write(&format!("deep{level}"), &[&placing("1", &deeper)]);
        if level < 25 {
            write(
                &format!("wide{level}"),
                &[&placing("1", &next), &placing("2", &next)],
            );
        }
    }
    for (path, cause) in [
        ("top", "top:2: prefab cycle: top -> top"),
        (
            "parts/loop",
            "loop:3: prefab cycle: top -> parts/loop -> top",
        ),
        ("broken", "broken:2: this entity has no `id`"),
        ("deep0", "nested more than 32 deep"),
        ("wide0", "2000000 entities at most"),
    ] {
        let error = open(&mut rig, &folder, &[&placing("Other", path)])
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
        rig.named("Top");
    }
}

#[test]
fn a_scene_is_not_saved_over_a_prefab_that_it_places() {
    let (folder, mut rig) = project();
    open(&mut rig, &folder, &[&placing("Top", "parts/pair")]).unwrap();
    let error = scene_text(rig.engine.world(), folder.path().join("parts/level")).unwrap_err();
    assert!(
        error.to_string().contains("would contain itself"),
        "{error}"
    );
}
