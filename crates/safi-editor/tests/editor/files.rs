use std::fs;
use std::path::{Path, PathBuf};

use egui::Key;
use safi_assets::Model;
use safi_core::glam::Vec3;
use safi_core::{AssetRoot, Transform};
use safi_editor::Request;
use tempfile::{TempDir, tempdir};

use crate::rig::{CTRL, Host, Rig};
use crate::running::falling_cube;

fn in_folder(mut host: Host, folder: &Path) -> Rig {
    host.engine
        .world_mut()
        .set_singleton(AssetRoot(folder.into()));
    host.document.autosave_in(folder.join(".autosave"));
    host.start()
}

fn saved() -> (Rig, TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let mut rig = in_folder(falling_cube().0, folder.path());
    rig.press(CTRL, Key::S);
    rig.write("arena");
    rig.key(Key::Enter);
    let file = folder.path().join("arena.scene.json");
    (rig, folder, file)
}

fn holds(file: &Path, text: &str) -> bool {
    fs::read_to_string(file).unwrap().contains(text)
}

#[test]
fn saving_takes_what_is_still_being_typed() {
    let (mut rig, _folder, file) = saved();
    assert_eq!(rig.host().output.title, "arena.scene.json");
    rig.click("Spin speed");
    rig.write("6.5");
    rig.press(CTRL, Key::S);
    assert!(holds(&file, "6.5") && !rig.host().document.is_dirty());
}

#[test]
fn closing_or_opening_with_unsaved_work_asks_first() {
    let (mut rig, _folder, file) = saved();
    rig.fill("Spin speed", "6.5");
    assert_eq!(rig.host().output.title, "arena.scene.json •");
    rig.host().editor.request_close();
    rig.settle();
    rig.key(Key::Escape);
    assert_eq!(rig.host().requests, []);

    rig.host().editor.request_open("fox.glb");
    rig.settle();
    rig.click("Discard");
    assert!(!holds(&file, "6.5"));
    rig.press(CTRL, Key::Q);
    rig.click("Save");
    assert!(holds(&file, "6.5"));
    assert_eq!(
        rig.host().requests,
        [Request::Open("fox.glb".into()), Request::Quit]
    );
}

#[test]
fn a_save_that_fails_does_not_quit() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("wall"), "").unwrap();
    let mut rig = in_folder(falling_cube().0, folder.path());
    rig.fill("Spin speed", "6.5");
    rig.press(CTRL, Key::Q);
    rig.click("Save");
    rig.write("wall/arena");
    rig.key(Key::Enter);
    assert!(rig.shows("The scene was not saved"));
    assert_eq!(rig.host().requests, []);
}

#[test]
fn a_save_in_a_run_offers_its_changes_and_never_holds_the_played_state() {
    let (mut rig, _folder, file) = saved();
    let authored = fs::read_to_string(&file).unwrap();
    rig.click("Play or freeze");
    rig.click("Play or freeze");
    rig.fill("Spin speed", "6.5");
    rig.press(CTRL, Key::S);
    rig.click("Leave them out");
    assert_eq!(fs::read_to_string(&file).unwrap(), authored);
    rig.press(CTRL, Key::S);
    rig.click("Include them");
    let now = fs::read_to_string(&file).unwrap();
    let changed = now.lines().zip(authored.lines()).filter(|(a, b)| a != b);
    assert!(matches!(changed.collect::<Vec<_>>()[..], [(line, _)] if line.contains("6.5")));
}

#[test]
fn a_file_changed_by_another_program_is_not_replaced_unasked() {
    let (mut rig, _folder, file) = saved();
    let theirs = fs::read_to_string(&file)
        .unwrap()
        .replace("Cube", "Their cube");
    fs::write(&file, theirs).unwrap();
    rig.press(CTRL, Key::S);
    assert!(rig.shows("Replace the file?") && holds(&file, "Their cube"));
    rig.click("Replace");
    assert!(!holds(&file, "Their cube"));
}

#[test]
fn work_left_by_a_crash_is_offered() {
    let folder = tempdir().unwrap();
    let mut rig = in_folder(Host::new(), folder.path());
    rig.click("Create");
    rig.click("Create Cone");
    let host = rig.host();
    host.document.autosave_now(&mut host.engine).unwrap();
    drop(rig);
    let mut rig = in_folder(Host::new(), folder.path());
    rig.click("Recover");
    assert!(rig.find("Cone").is_some());
}

#[test]
fn the_browser_and_the_asset_list_find_files() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("props")).unwrap();
    let file = folder.path().join("props/lamp.gltf");
    fs::write(&file, r#"{"asset": {"version": "2.0"}}"#).unwrap();
    let mut rig = in_folder(Host::new(), folder.path());
    rig.press(CTRL, Key::O);
    for label in ["props", "lamp.gltf", "Open"] {
        rig.click(label);
    }
    assert_eq!(
        rig.host().requests,
        [Request::Open(file.canonicalize().unwrap())]
    );

    // The list comes from another thread.
    for _ in 0..10_000 {
        if rig.shows("Folder props") {
            break;
        }
        rig.0.step();
    }
    rig.click("Folder props");
    let spot = Vec3::new(2.0, 0.0, 1.0);
    rig.drag(rig.at("props/lamp.gltf"), rig.pixel(spot));
    let lamp = rig.find("lamp").unwrap();
    assert_eq!(rig.get::<Model>(lamp), Model::new("props/lamp.gltf"));
    assert_eq!(rig.get::<Transform>(lamp).position, spot);
}

fn remembering(file: &Path) -> Rig {
    let mut host = Host::new();
    host.editor.remember_layout_in(file);
    host.start()
}

#[test]
fn the_layout_and_the_tools_are_remembered() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("new/layout.json");
    let mut rig = remembering(&file);
    let before = rig.host().output.viewport.unwrap();
    let divider = before.right_center() + egui::vec2(1.5, 0.0);
    rig.drag(divider, divider - egui::vec2(100.0, 0.0));
    rig.click("Schedule panel");
    rig.click("Show the grid");
    let after = rig.host().output.viewport.unwrap();
    assert!(after.width() < before.width() - 50.0);

    let mut rig = remembering(&file);
    assert_eq!(rig.host().output.viewport, Some(after));
    assert!(rig.shows("Search systems") && !rig.draw_list().grid);
    rig.key(Key::Questionmark);
    assert!(rig.shows("Duplicate: Ctrl+D"));
}

#[test]
fn any_layout_file_gives_a_working_editor() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("layout.json");
    let with = |layout: &str| format!(r#"{{"version": 1, "settings": {{}}, "layout": {layout}}}"#);
    for (text, warns) in [
        (String::new(), true),
        ("[".repeat(10_000), true),
        (
            with(r#"{"tabs": [["Viewport"], 0]}"#).replace(": 1", ": 2"),
            true,
        ),
        (with(r#"{"tabs": [["Garden"], 0]}"#), true),
        (with(r#"{"tabs": [[], 0]}"#), false),
        (with(r#"{"tabs": [["Log"], 0]}"#), false),
        (
            with(
                r#"{"above": [-7, [{"tabs": [["Log"], 0]}, {"tabs": [["Viewport", "Viewport", "Log"], 9]}]]}"#,
            ),
            false,
        ),
    ] {
        fs::write(&file, &text).unwrap();
        let mut rig = remembering(&file);
        assert!(rig.host().output.viewport.is_some(), "{text:.80}");
        assert_eq!(rig.shows("layout.json"), warns, "{text:.80}");
    }
}

#[test]
fn any_window_size_is_safe_and_leaves_the_layout() {
    let mut rig = falling_cube().0.start();
    rig.click("Play or freeze");
    let before = rig.host().output.viewport.unwrap();
    for size in [
        (0.0, 0.0),
        (1.0, 900.0),
        (900.0, 1.0),
        (200.0, 150.0),
        (1280.0, 720.0),
    ] {
        rig.0.set_size(size.into());
        rig.settle();
    }
    assert_eq!(rig.host().output.viewport, Some(before));
}

#[test]
fn the_title_names_the_level_that_a_run_has_reached() {
    let mut site = crate::site::Site::new(&[]);
    site.click("Play or freeze");
    assert_eq!(site.host().output.title, "level.scene.json");
    safi_scene::Levels::of(site.host().engine.world_mut()).change_to("wall.scene.json");
    site.wait_until(|site| site.find("Bricks").is_some());
    let title = "level.scene.json, now in wall.scene.json";
    assert_eq!(site.host().output.title, title);
    site.click("Stop");
    assert_eq!(site.host().output.title, "level.scene.json");
}
