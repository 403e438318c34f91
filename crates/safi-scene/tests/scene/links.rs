//! Folders that are symbolic links, and prefabs that would lead back to their own scene.

use std::fs;
use std::path::Path;

use safi_core::AssetRoot;
use safi_scene::{Scene, SceneEdit, scene_text};
use serde_json::{Value, json};

use crate::rig::*;

fn open(root: &Path, file: &Path) -> Rig {
    let mut rig = Rig::new();
    rig.engine.world_mut().set_singleton(AssetRoot(root.into()));
    Scene::read(file)
        .unwrap()
        .open(rig.engine.world_mut())
        .unwrap();
    rig.tick();
    rig
}

fn holding(component: &str, path: &str) -> String {
    scene_of(&[
        &json!({ "id": "a", "name": "A", "components": { component: { "path": path } } })
            .to_string(),
    ])
}

#[cfg(unix)]
#[test]
fn paths_lead_to_their_files_through_any_link() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    for real in ["disk/deep/art", "disk/levels", "game/plain"] {
        fs::create_dir_all(at(real)).unwrap();
    }
    for (link, real) in [
        ("game/assets", "disk/deep/art"),
        ("game/levels", "disk/levels"),
    ] {
        std::os::unix::fs::symlink(at(real), at(link)).unwrap();
    }
    fs::write(at("disk/deep/art/wall.png"), "wall").unwrap();
    let wall = |path: &Path| {
        assert_eq!(
            fs::read_to_string(path).ok().as_deref(),
            Some("wall"),
            "{path:?}"
        )
    };

    let folders = [
        "game/assets",
        "disk/deep/art",
        "game/levels",
        "disk/levels",
        "game/plain",
        "game",
    ];
    for root in ["game/assets", "disk/deep/art", "game"].map(at) {
        for (written, path) in [
            ("game/assets", "wall.png"),
            ("game/plain", "../assets/wall.png"),
            ("game/levels", "../deep/art/wall.png"),
            // As the first release saved it.
            ("game/levels", "../assets/wall.png"),
        ] {
            if root.is_symlink() && (written, path) == ("game/levels", "../assets/wall.png") {
                // That release could not open this itself.
                continue;
            }
            let file = at(written).join(FILE);
            fs::write(&file, holding("Picture", path)).unwrap();
            let rig = open(&root, &file);
            wall(&rig.get::<Picture>("A").path.under(&root));
            for other in folders.map(at) {
                let text = scene_text(rig.engine.world(), other.join("copy.scene.json")).unwrap();
                let saved: Value = serde_json::from_str(&text).unwrap();
                wall(
                    &other.join(
                        saved["entities"][0]["components"]["Picture"]["path"]
                            .as_str()
                            .unwrap(),
                    ),
                );
            }
        }
    }
}

#[test]
fn a_prefab_that_leads_back_to_the_open_scene_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    fs::write(at(FILE), holding("Prefab", "tree.scene.json")).unwrap();
    fs::write(at("tree.scene.json"), scene_of(&[])).unwrap();
    fs::write(at("town.scene.json"), holding("Prefab", FILE)).unwrap();
    fs::write(at("land.scene.json"), holding("Prefab", "town.scene.json")).unwrap();
    let mut rig = open(folder.path(), &at(FILE));
    let before = rig.text();
    for path in [FILE, "town.scene.json", "land.scene.json"] {
        let components = vec![("Prefab".into(), json!({ "path": path }))];
        for edit in [
            SceneEdit::Create {
                name: "Loop".into(),
                parent: None,
                components,
            },
            SceneEdit::Paste {
                text: holding("Prefab", path),
                parent: None,
            },
            rig.set("A", "Prefab/path", path),
        ] {
            rig.doc.edit("Place", [edit]);
            let refused = rig.try_frame([]).concat();
            assert!(
                refused.contains(path) && refused.contains("cannot contain itself"),
                "{refused}"
            );
            assert_eq!((rig.text(), rig.doc.is_dirty()), (before.clone(), false));
        }
    }
    rig.edit(SceneEdit::Duplicate(vec![rig.named("A")]));
}
