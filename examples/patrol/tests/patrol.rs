//! The plugin's asset reloads, rewinds and replays, and its pass and tools show.

use std::fs;
use std::time::{Duration, Instant};

use patrol::{Patrol, PatrolPlugin};
use safi::assets::Pixels;
use safi::prelude::*;
use safi::scene::Replay;
use safi::store::AssetStore;
use tempfile::TempDir;

/// A folder whose one route runs along the X axis at this Z.
fn folder(z: f32) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_route(&folder, z);
    folder
}

fn write_route(folder: &TempDir, z: f32) {
    fs::write(folder.path().join("a.route"), format!("0 {z}\n50 {z}\n")).unwrap();
}

fn app(folder: &TempDir) -> App {
    let add_guard = |mut commands: Commands| {
        commands.spawn((
            Name::new("Guard"),
            Patrol::on("a.route"),
            Transform::IDENTITY,
        ));
    };
    let app = App::new().assets(folder.path()).plugin(PatrolPlugin);
    app.add_system(Phase::Startup, add_guard)
}

fn guard(game: &Runner) -> Vec3 {
    let guards = game.world().read::<(&Patrol, &Transform)>();
    guards.single().unwrap().1.position
}

fn reload(game: &Runner) {
    let store = AssetStore::of(game.world());
    store.reload("a.route");
    store.wait_until_idle();
}

#[cfg(feature = "editor")]
#[test]
fn a_route_that_changes_on_disk_is_followed() {
    let folder = folder(1.0);
    let mut game = app(&folder).headless().unwrap();
    AssetStore::of(game.world()).watch().unwrap();
    game.step(60).unwrap();
    assert!(guard(&game).abs_diff_eq(vec3(2.0, 0.0, 1.0), 1e-3));
    write_route(&folder, 7.0);
    let start = Instant::now();
    while guard(&game).z != 7.0 {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came");
        std::thread::sleep(Duration::from_millis(5));
        game.step(1).unwrap();
    }
}

#[test]
fn a_seek_gives_each_frame_the_route_that_it_had() {
    let folder = folder(1.0);
    let mut game = app(&folder).history(Some(16 << 20)).headless().unwrap();
    let mut past = Vec::new();
    for z in [2.0, 3.0, 4.0] {
        for _ in 0..150 {
            game.step(1).unwrap();
            past.push((guard(&game), game.engine().checksum()));
        }
        write_route(&folder, z);
        reload(&game);
    }
    assert_eq!([149, 150, 300].map(|nth| past[nth].0.z), [1.0, 2.0, 3.0]);
    for frame in [150, 400, 151, 20, 301, 300] {
        game.seek(Seek::Frame(frame)).unwrap();
        let now = (guard(&game), game.engine().checksum());
        assert_eq!(now, past[frame as usize - 1], "frame {frame}");
    }
    // A new future gets the file as it is now.
    game.branch().unwrap().step(1).unwrap();
    assert_eq!(guard(&game).z, 4.0);
}

#[test]
fn a_recording_replays_and_names_a_route_that_has_changed() {
    let folder = folder(1.0);
    let recording = folder.path().join("run.rec");
    let mut options = RunOptions::from_args(["patrol", "--headless", "--play"]).unwrap();
    options.record = Some(recording.clone());
    let mut game = app(&folder).start(options).unwrap();
    game.step(90).unwrap();
    let end = guard(&game);
    game.finish().unwrap();
    assert_eq!(guard(&app(&folder).replay(&recording).unwrap()), end);

    write_route(&folder, 2.0);
    let mut replay = Replay::open(&recording).unwrap();
    replay.check_assets(folder.path());
    assert!(replay.mismatches()[0].contains("a.route\" has changed"));
    assert!(app(&folder).replay(&recording).is_err());
}

#[test]
fn a_bad_route_is_named_with_its_line_and_the_old_one_stays() {
    let folder = folder(1.0);
    let mut game = app(&folder).headless().unwrap();
    game.step(1).unwrap();
    fs::write(folder.path().join("a.route"), "0 0\n# far\n5 north\n").unwrap();
    reload(&game);
    game.step(59).unwrap();
    assert!(guard(&game).abs_diff_eq(vec3(2.0, 0.0, 1.0), 1e-3));
    let problems = AssetStore::of(game.world()).problems();
    assert!(problems[0].ends_with("a.route:3: a corner is two numbers, x and z"));
}

#[test]
fn the_ground_glows_only_within_sight() {
    let folder = folder(0.0);
    let mut game = app(&folder).size(64, 64).headless().unwrap();
    game.engine_mut().set_presenting(true);
    let world = game.world_mut();
    world.spawn((
        Shape::cuboid(40.0, 0.1, 40.0),
        Color::BLACK,
        Transform::IDENTITY,
    ));
    world.spawn((
        Camera::default(),
        Transform::at(0.0, 12.0, 0.1).looking_at(Vec3::ZERO),
    ));
    game.step(1).unwrap();
    let Pixels::Rgba8(bytes) = game.screenshot().unwrap().pixels else {
        panic!("a screenshot has 8-bit pixels");
    };
    let redness = |x: usize, y: usize| {
        let [red, _, blue, _] = bytes.as_chunks().0[y * 64 + x];
        i32::from(red) - i32::from(blue)
    };
    assert!(redness(32, 32) > 40 && redness(2, 2) < 15);
}

#[cfg(feature = "editor")]
#[test]
fn the_editor_shows_the_panel_and_the_route() {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;
    use safi::assets::DrawList;
    use safi::editor::{Editor, Workspace, egui};
    use safi::scene::Document;

    let folder = folder(3.0);
    let mut game = app(&folder).mode(Mode::Edit).headless().unwrap();
    game.engine_mut().set_presenting(true);
    game.step(1).unwrap();
    let (mut editor, mut document) = (Editor::new(), Document::new());
    let frame = move |ui: &mut egui::Ui, game: &mut Runner| {
        let output = editor.show(ui, Workspace::new(game.engine_mut(), &mut document));
        for edit in output.edits {
            game.edit(edit);
        }
        game.step(1).unwrap();
        editor.decorate(game.world_mut());
    };
    let builder = Harness::builder().with_size(egui::vec2(1280.0, 720.0));
    let mut harness = builder.build_ui_state(frame, game);
    for label in ["Patrols panel", "Turn round"] {
        harness.run_steps(3);
        harness.get_by_label(label).click();
    }
    harness.run_steps(3);
    harness.get_by_label("a.route, 100.0 m round, 0.0 laps");

    let world = harness.state().world();
    assert_eq!(world.read::<&Patrol>().single().unwrap().speed, -2.0);
    let mut lines = world.singleton::<DrawList>().unwrap().lines.iter();
    assert!(lines.any(|line| (line.from.z, line.to.z) == (3.0, 3.0) && line.to.x == 50.0));
}
