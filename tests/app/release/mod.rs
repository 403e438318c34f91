//! Programs written against a release still compile, and the files that it wrote still open.

mod api;
mod game;
mod script;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use safi::prelude::*;
use safi::scene::{Document, Replay, Scene, scene_text, state_json};
use safi_editor::{Editor, Workspace};
use serde_json::Value;

/// A recording gives the same bits only on the kind of machine that made it.
const SAME_PLATFORM: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

fn released(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/release/0.1.0");
    folder.join(name)
}

fn app() -> App {
    game::app(&released("assets"))
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Later releases may add fields, but must keep every value.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, value) in fields {
                let kept = now.get(name);
                let kept = kept.unwrap_or_else(|| panic!("{place}/{name} is lost"));
                assert_keeps(kept, value, &format!("{place}/{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (nth, (now, then)) in now.iter().zip(then).enumerate() {
                assert_keeps(now, then, &format!("{place}/{nth}"));
            }
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn scenes_open_and_save_with_every_value() {
    for name in ["level", "stack", "crate", "barrel"] {
        let path = released(&format!("assets/{name}.scene.json"));
        let mut game = app().headless().unwrap();
        let warnings = Scene::read(&path).unwrap().open(game.world_mut()).unwrap();
        let unknown_component = |warning: &String| warning.ends_with("FromAnotherGame");
        assert!(warnings.iter().all(unknown_component), "{warnings:?}");
        let saved = json(&scene_text(game.world(), &path).unwrap());
        let then = json(&fs::read_to_string(&path).unwrap());
        assert_keeps(&saved["entities"], &then["entities"], name);
    }
}

#[test]
fn recordings_read_whole_and_find_their_assets_unchanged() {
    for (name, frames) in [
        ("script.rec", 151),
        ("script-with-state.rec", 151),
        ("window.rec", 147),
        ("viewer.rec", 90),
        ("c.rec", 90),
    ] {
        let replay = Replay::open(released(name)).unwrap();
        assert_eq!((replay.frames(), replay.damage()), (frames, None), "{name}");
        let has_model = replay.assets().any(|file| file.ends_with("pyramid.bin"));
        assert!(has_model, "{name}");
    }
}

#[test]
fn recordings_verify() {
    if !SAME_PLATFORM {
        return;
    }
    // Frame 16 has the first step of physics, whose rotations that release rounded in x86's own way.
    for name in ["script.rec", "script-with-state.rec"] {
        let mut options = RunOptions::from_args(["game", "--headless"]).unwrap();
        options.replay = Some(released(name));
        let mut game = app().start(options).unwrap();
        game.step(15).unwrap();
        assert!(!game.timeline().replay_has_differed(), "{name}");
        while game.tick().unwrap() {}
        let now = json(&state_json(game.engine()));
        let then = json(&fs::read_to_string(released("script.state.json")).unwrap());
        assert_eq!(now["time"], then["time"], "{name}");
        if name != "script.rec" {
            // The state is of that run, and new entities' ids are random.
            continue;
        }
        let has_no_physics = |entity: &&Value| {
            ["Body", "Character"]
                .iter()
                .all(|part| entity["components"][part].is_null())
        };
        let pairs = now["entities"]
            .as_array()
            .unwrap()
            .iter()
            .zip(then["entities"].as_array().unwrap());
        pairs
            .filter(|(_, then)| has_no_physics(then))
            .for_each(|(now, then)| assert_keeps(now, then, name));
    }
    // Here the first step is in frame 115.
    let mut options = RunOptions::from_args(["game", "--headless"]).unwrap();
    options.replay = Some(released("window.rec"));
    let mut game = app().start(options).unwrap();
    game.step(114).unwrap();
    assert!(!game.timeline().replay_has_differed());
    while game.tick().unwrap() {}
    assert!(game.timeline().replay_is_over());

    let sandbox = crate::support::Sandbox::new();
    let mut viewer = sandbox.safi("view --headless --replay");
    let output = viewer.arg(released("viewer.rec")).output().unwrap();
    let said = crate::support::text(&output.stderr);
    // The turntable turns as it did, until the cube lands.
    assert!(
        said.contains("differs at frame 57,") && output.status.success(),
        "{said}"
    );
    assert!(!said.contains("has changed"), "{said}");
}

#[test]
fn the_same_calls_still_give_the_same_game() {
    let sandbox = crate::support::Sandbox::new();
    let mut options = RunOptions::from_args(["game", "--headless"]).unwrap();
    options.state = Some(sandbox.path("state.json"));
    let game = app().start(options).unwrap();
    script::play(game, &released("assets")).unwrap();

    // Ids of new entities are random, so they and the checksum differ from run to run.
    let summary = |state: Value| {
        let entities = state["entities"].as_array().unwrap().iter();
        let mut names: Vec<_> = entities.map(|one| one["name"].to_string()).collect();
        names.sort();
        (state["time"].clone(), names)
    };
    let then = json(&fs::read_to_string(released("script.state.json")).unwrap());
    assert_eq!(summary(sandbox.json("state.json")), summary(then));
}

#[test]
fn an_autosave_is_offered_and_recovered() {
    let folder = tempfile::tempdir().unwrap();
    let level = released("assets/level.scene.json");
    // The release named a copy by a hash of the scene's path, and then by its owner.
    let whole = fs::canonicalize(&level).unwrap();
    let key = xxhash_rust::xxh3::xxh3_64(whole.as_os_str().as_encoded_bytes());
    let name = format!("{key:016x}-0e7773e5a44c4704.scene.json");
    fs::copy(released("autosave.scene.json"), folder.path().join(name)).unwrap();

    let mut game = app().mode(Mode::Edit).headless().unwrap();
    let mut document = Document::new();
    document.autosave_in(folder.path());
    game.step(1).unwrap();
    document.update(game.engine_mut(), Instant::now());
    document.recover(game.engine()).unwrap();
    for edit in document.take_edits() {
        game.edit(edit);
    }
    game.step(1).unwrap();
    let saved = json(&scene_text(game.world(), &level).unwrap());
    let then = json(&fs::read_to_string(released("autosave.scene.json")).unwrap());
    assert_keeps(&saved["entities"], &then["entities"], "autosave");
}

#[test]
fn the_editors_layout_opens() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("layout.json");
    fs::copy(released("editor.layout.json"), &file).unwrap();
    let mut game = app().mode(Mode::Edit).headless().unwrap();
    let (mut editor, mut document) = (Editor::new(), Document::new());
    editor.remember_layout_in(&file);

    let context = egui::Context::default();
    let mut shown = String::new();
    for _ in 0..3 {
        let mut output = context.run_ui(egui::RawInput::default(), |ui| {
            editor.show(ui, Workspace::new(game.engine_mut(), &mut document));
        });
        output.textures_delta.clear();
        let texts = output.shapes.iter().filter_map(|one| match &one.shape {
            egui::Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        });
        shown = texts.collect();
    }
    // It had the Schedule tab in front of the Inspector, and the grid off.
    assert!(shown.contains("Search systems"), "{shown}");
    editor.decorate(game.world_mut());
    let viewport = game.world().singleton::<safi::assets::Viewport>();
    assert!(!viewport.unwrap().grid);
}
