use std::fs;
use std::path::Path;

use egui::PointerButton;
use safi_core::ecs::{BoxError, Component, Entity};
use safi_core::store::{AssetLoader, AssetStore, LoadContext};
use safi_core::{AssetPath, AssetRoot};
use serde::{Deserialize, Serialize};
use tempfile::tempdir;

use crate::rig::{Host, Rig};

struct Tempo(u32);
struct TempoLoader;

impl AssetLoader for TempoLoader {
    type Asset = Tempo;
    const NAME: &str = "tempo";
    const EXTENSIONS: &[&str] = &["tempo"];

    fn load(&self, file: &LoadContext) -> Result<Tempo, BoxError> {
        Ok(Tempo(file.text()?.parse()?))
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Drum {
    tempo: AssetPath,
}

/// Waits until the Assets panel, whose list comes from another thread, has files.
fn in_folder(folder: &Path) -> (Rig, Entity) {
    let mut host = Host::new();
    (host.engine.world_mut()).set_singleton(AssetRoot(folder.into()));
    host.engine.add_asset_loader(TempoLoader).unwrap();
    let drum = host.spawn("Drum", Drum::default());
    host.editor.select([drum]);
    let mut rig = host.start();
    for _ in 0..10_000 {
        if rig.shows("Search assets") {
            break;
        }
        rig.0.step();
    }
    (rig, drum)
}

#[test]
fn a_plugins_files_are_listed_and_picked() {
    let folder = tempdir().unwrap();
    for name in ["fast.tempo", "slow.tempo", "notes.txt"] {
        fs::write(folder.path().join(name), "120").unwrap();
    }
    let (mut rig, drum) = in_folder(folder.path());
    assert!(!rig.shows("notes.txt"));
    rig.drag(rig.at("fast.tempo"), rig.at("Drum tempo"));
    assert_eq!(rig.get::<Drum>(drum).tempo.as_str(), "fast.tempo");

    rig.fill("Search assets", "fast");
    rig.click("Browse for Drum tempo");
    rig.click("slow.tempo");
    assert_eq!(rig.get::<Drum>(drum).tempo.as_str(), "slow.tempo");
}

#[test]
fn a_file_that_failed_says_why_and_can_be_reloaded() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("fast.tempo");
    fs::write(&file, "presto").unwrap();
    let (mut rig, _) = in_folder(folder.path());
    let store = AssetStore::of(rig.world());
    assert!(store.load::<Tempo>("fast.tempo").is_err());
    let row = rig.at("fast.tempo");
    rig.hover(row);
    rig.0.run_steps(40);
    assert!(rig.shows("invalid digit"));

    fs::write(&file, "180").unwrap();
    rig.button(row, PointerButton::Secondary, true);
    rig.button(row, PointerButton::Secondary, false);
    rig.settle();
    rig.click("Reload");
    store.wait_until_idle();
    assert_eq!(store.load::<Tempo>("fast.tempo").unwrap().0, 180);
}

#[test]
fn a_double_click_on_the_open_scene_opens_it() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("cave.scene.json");
    fs::write(&file, r#"{"version": 1, "entities": []}"#).unwrap();
    let (mut rig, _) = in_folder(folder.path());
    let row = rig.at("cave.scene.json");
    let host = rig.host();
    host.document.open(&host.engine, &file).unwrap();
    rig.settle();
    rig.hover(row);
    for pressed in [true, false, true, false] {
        rig.button(row, PointerButton::Primary, pressed);
    }
    rig.settle();
    assert_eq!(rig.world().entity_count(), 0);
    assert!(
        matches!(&rig.host().requests[..], [safi_editor::Request::Open(path)] if *path == file)
    );
}
