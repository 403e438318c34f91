//! Two people's changes to one scene.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use safi_scene::{Merged, Scene, SceneEdit, merge_scenes};

use crate::rig::*;

fn branch(base: &str, change: impl FnOnce(&mut Rig)) -> String {
    let mut rig = Rig::with(base);
    change(&mut rig);
    rig.text()
}

fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let [base, ours, theirs] = [base, ours, theirs].map(|text| Scene::parse(text, FILE).unwrap());
    merge_scenes(&base, &ours, &theirs).unwrap()
}

/// In an order of their own.
fn entities(text: &[u8]) -> BTreeSet<String> {
    let scene: serde_json::Value = serde_json::from_slice(text).unwrap();
    scene["entities"]
        .as_array()
        .unwrap()
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn two_branches_that_each_add_an_entity_merge() {
    let base = Rig::with(LEVEL).text();
    let folder = tempfile::tempdir().unwrap();
    let mut merged_by_git = 0;
    for _ in 0..25 {
        let [ours, theirs] = ["Ours", "Theirs"].map(|name| {
            branch(&base, |rig| {
                rig.edit(create(name, None));
                rig.edit(rig.set(name, "Transform/scale/0", name.len()));
            })
        });
        let merged = merge(&base, &ours, &theirs);
        let rig = Rig::with(&merged.text);
        assert_ne!(rig.named("Ours"), rig.named("Theirs"));
        assert_eq!(
            (rig.text(), merged.conflicts.len()),
            (merged.text.clone(), 0)
        );

        for (name, text) in [("ours", &ours), ("base", &base), ("theirs", &theirs)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let git = Command::new("git")
            .args(["merge-file", "-p", "ours", "base", "theirs"])
            .current_dir(&folder)
            .output()
            .unwrap();
        // Git needs no help unless both landed between the same two entities.
        if git.status.success() {
            assert_eq!(entities(&git.stdout), entities(merged.text.as_bytes()));
            merged_by_git += 1;
        }
    }
    assert!(merged_by_git > 0);
}

#[test]
fn changes_to_neighbouring_fields_merge_and_rival_ones_are_listed() {
    let base = Rig::with(LEVEL).text();
    let ours = branch(&base, |rig| {
        rig.edit(rig.set("A", "Spin/speed", 7));
        rig.edit(rig.set("B2", "Spin/speed", 1));
    });
    let theirs = branch(&base, |rig| {
        rig.edit(rig.set("A", "Spin/turns", 9));
        rig.edit(rig.set("B2", "Spin/speed", 2));
    });
    let merged = merge(&base, &ours, &theirs);
    assert_eq!(
        merged.conflicts,
        ["/entities/b2/components/Spin/speed: kept our 1.0, not their 2.0"]
    );
    assert_eq!(
        Rig::with(&merged.text).get::<Spin>("A"),
        &Spin {
            speed: 7.0,
            turns: 9
        }
    );
}

#[test]
fn saving_a_file_written_by_hand_is_no_change_to_merge() {
    let file = |more: &str| {
        scene_of(&[
            r#"{"id": "a", "components": {"Name": "A"}}"#,
            &format!(r#"{{"id": "b"{more}}}"#),
        ])
    };
    let ours = branch(&file(""), |_| {});
    let merged = merge(&file(""), &ours, &file(r#", "name": "B", "parent": "a""#));
    assert_eq!(merged.conflicts, [""; 0]);
    let rig = Rig::with(&merged.text);
    assert_eq!(rig.parent("B"), Some(rig.named("A")));
}

#[test]
fn a_merge_that_breaks_the_hierarchy_is_mended_and_loses_nothing() {
    let base = Rig::with(LEVEL).text();
    let ours = branch(&base, |rig| {
        rig.edit(SceneEdit::Delete(vec![rig.named("B")]));
        rig.edit(SceneEdit::Reparent {
            entity: rig.named("A"),
            parent: Some(rig.named("C")),
        });
    });
    let theirs = branch(&base, |rig| {
        rig.edit(rig.set("B2", "Spin/speed", 2));
        rig.edit(SceneEdit::Reparent {
            entity: rig.named("C"),
            parent: Some(rig.named("A")),
        });
    });
    let merged = merge(&base, &ours, &theirs);
    assert_eq!(merged.conflicts.len(), 3, "{:?}", merged.conflicts);
    let rig = Rig::with(&merged.text);
    assert_eq!(
        (
            rig.get::<Spin>("B2").speed,
            rig.engine.world().entity_count()
        ),
        (2.0, 3)
    );
}
