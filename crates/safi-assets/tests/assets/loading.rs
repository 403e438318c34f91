//! How files enter a running game.

use std::fs;
use std::sync::Arc;

use safi_assets::{Image, LoadedModel, Material, Model, Sky, SourceFile, poll_loads};
use safi_core::ecs::{Commands, Entity};
use safi_core::{AssetRoot, Clock, Frame, Geometry, Mode, Phase, Shape};
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::builder::{Gltf, assert_refused, base_color_image, picture, png};
use crate::game::Game;

/// A model of this many triangles.
fn glb(triangles: usize) -> Vec<u8> {
    Gltf::with_positions(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].repeat(triangles)).glb()
}

fn write(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) {
    fs::write(folder.path().join(name), bytes).unwrap();
}

fn game_in(folder: &TempDir) -> Game {
    let mut game = Game::new();
    game.world()
        .set_singleton(AssetRoot(folder.path().to_owned()));
    game
}

fn with_model() -> (TempDir, Game) {
    let folder = tempdir().unwrap();
    write(&folder, "a.glb", glb(1));
    let game = game_in(&folder);
    (folder, game)
}

impl Game {
    /// One frame as a window runs it.
    fn live(&mut self) -> Frame {
        let mut frame = Frame::at_fps(60);
        poll_loads(self.engine.world(), &mut frame.edits);
        self.engine.tick(&frame).unwrap();
        assert!(self.engine.take_refused_edits().is_empty());
        frame
    }

    fn live_until(&mut self, done: impl Fn(&Self) -> bool) -> Vec<Frame> {
        let mut frames = Vec::new();
        while !done(self) {
            assert!(frames.len() < 20_000, "it never happened");
            frames.push(self.live());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        frames
    }

    fn triangles_of(&self, entity: Entity) -> Option<u64> {
        Some(
            self.engine
                .world()
                .get::<LoadedModel>(entity)?
                .data()
                .triangles(),
        )
    }

    fn only_model(&self) -> Option<u64> {
        let models = self.engine.world().read::<&LoadedModel>();
        models.single().map(|model| model.data().triangles())
    }
}

#[test]
fn with_no_window_a_frame_waits_and_a_model_is_shared() {
    let (folder, mut game) = with_model();
    write(&folder, "b.glb", glb(2));
    game.run(1);
    let [first, _] = [(); 2].map(|()| game.spawn(Model::new("a.glb")));
    game.run(1);
    assert_eq!(game.only_batch().len(), 2);

    game.world().get_mut::<Model>(first).unwrap().path = "b.glb".into();
    game.run(1);
    assert_eq!(
        game.world()
            .get::<Geometry>(first)
            .unwrap()
            .triangles()
            .indices
            .len(),
        2
    );
    let files = ["a.glb", "b.glb"].map(|name| SourceFile::read(folder.path().join(name)).unwrap());
    assert_eq!(game.assets().files(), files);

    game.world().remove::<Model>(first);
    game.run(1);
    assert!(game.triangles_of(first).is_none() && !game.world().has::<Geometry>(first));
}

#[test]
fn what_startup_asks_for_is_in_the_first_frame_of_a_window() {
    let (folder, mut game) = with_model();
    write(&folder, "sky.png", png());
    let set_up = |mut commands: Commands| {
        commands.spawn((Model::new("a.glb"), Sky::image("sky.png")));
    };
    game.engine.add_system(Phase::Startup, set_up).unwrap();
    game.live();
    assert_eq!(game.only_batch().len(), 1);
    assert_eq!(game.list().environment.image.as_deref(), Some(&picture()));
}

#[test]
fn a_later_load_enters_by_an_edit_and_replays_in_the_same_frame() {
    fn spawn_in_third_frame(clock: &Clock, mut commands: Commands) {
        if clock.frame_count() == 3 {
            commands.spawn(Model::new("a.glb"));
        }
    }
    let (folder, mut live) = with_model();
    let mut replay = game_in(&folder);
    for game in [&mut live, &mut replay] {
        game.engine
            .add_system(Phase::OnUpdate, spawn_in_third_frame)
            .unwrap();
    }
    let frames = live.live_until(|game| game.only_model().is_some());
    assert!(frames.len() > 3);
    for frame in &frames {
        assert_eq!(replay.only_model(), None);
        replay.engine.tick(frame).unwrap();
    }
    assert_eq!(replay.only_model(), Some(1));
    assert_eq!(replay.engine.checksum(), live.engine.checksum());
}

#[test]
fn a_bad_file_is_one_problem_and_the_game_goes_on() {
    let (folder, mut game) = with_model();
    write(&folder, "noise.wgsl", [0xff, 0xfe, 0]);
    let entities = ["gone.glb", "a.glb#7", "safi:typo"].map(|path| game.spawn(Model::new(path)));
    let material = changed!(Material::textured("a.glb"), shader = "noise.wgsl".into());
    game.spawn((Shape::cube(1.0), material));
    game.run(300);
    assert_eq!(entities.map(|entity| game.triangles_of(entity)), [None; 3]);
    let problems = game.assets().problems();
    assert_eq!(problems.len(), 5, "{problems:#?}");
    for words in [
        "gone.glb: no such file",
        "safi:typo: no asset has",
        "noise.wgsl: this is not UTF-8",
    ] {
        assert!(
            problems.iter().any(|line| line.contains(words)),
            "{problems:#?}"
        );
    }
    let map = game.only_batch().material().base_color_map.as_ref();
    assert_eq!(*map.unwrap().image, Image::placeholder());
}

#[test]
fn a_small_file_that_multiplies_past_the_limit_is_refused() {
    let mut gltf = Gltf::triangle();
    let places = gltf.floats("VEC3", &[0.0; 3 * 10_001]);
    let copies = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    gltf.json["nodes"][0]["extensions"] = copies;
    gltf.json["meshes"][0]["primitives"] = json!(vec![gltf.primitive().clone(); 200]);
    let (folder, game) = with_model();
    write(&folder, "swarm.glb", gltf.glb());
    assert_refused(
        game.assets().model("swarm.glb"),
        "2000200 instances and joints, past the limit",
    );
}

#[test]
fn a_reload_replaces_a_model_and_seeking_brings_back_each_version() {
    let (folder, mut game) = with_model();
    game.spawn(Model::new("a.glb"));
    game.engine.set_mode(Mode::Play);
    game.live();
    let start = game.engine.snapshot();
    let history = [2, 3].map(|triangles| {
        write(&folder, "a.glb", glb(triangles));
        game.assets().reload("a.glb");
        game.live_until(|game| game.only_model() == Some(triangles as u64))
    });
    game.run(300);
    game.engine.restore(&start).unwrap();
    for (frames, triangles) in history.iter().zip([1, 2]) {
        assert_eq!(game.only_model(), Some(triangles));
        frames
            .iter()
            .for_each(|frame| game.engine.tick(frame).unwrap());
    }
    assert_eq!(game.only_batch().mesh().triangles(), 3);
}

#[test]
fn a_bad_reload_keeps_the_old_model_and_its_texture() {
    let (folder, mut game) = with_model();
    let model = Gltf::textured(json!({ "uri": "skin.png" })).glb();
    write(&folder, "a.glb", &model);
    write(&folder, "skin.png", png());
    let entity = game.spawn(Model::new("a.glb"));
    game.live();
    for (name, good) in [("a.glb", model), ("skin.png", png())] {
        write(&folder, name, &good[..good.len() / 2]);
        game.assets().reload("a.glb");
        game.live_until(|game| game.assets().loading().is_empty());
        game.live();
        assert!(game.assets().problems()[0].contains(name));
        let kept = game.world().get::<LoadedModel>(entity).unwrap();
        assert_eq!(*base_color_image(kept.data()), picture());
        write(&folder, name, good);
        game.assets().reload("a.glb");
        game.live_until(|game| game.assets().problems().is_empty());
    }
}

#[cfg(feature = "hot-reload")]
#[test]
fn files_that_change_or_appear_on_disk_are_noticed() {
    let (folder, mut game) = with_model();
    write(&folder, "look.wgsl", "// one");
    game.assets().watch().unwrap();
    let [saved, awaited] = ["a.glb", "late.glb"].map(|path| game.spawn(Model::new(path)));
    game.spawn((Shape::cube(1.0), Material::shader("look.wgsl")));
    game.live();
    write(&folder, "a.tmp", glb(2));
    fs::rename(folder.path().join("a.tmp"), folder.path().join("a.glb")).unwrap();
    write(&folder, "late.glb", glb(3));
    write(&folder, "look.wgsl", "// two");
    game.live_until(|game| {
        let batches = game.batches();
        let mut shaders = batches
            .iter()
            .filter_map(|batch| batch.material().custom.as_ref());
        shaders.any(|custom| custom.shader.source == "// two")
            && [saved, awaited].map(|entity| game.triangles_of(entity)) == [Some(2), Some(3)]
    });
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_folder_that_comes_back_or_comes_late_is_watched() {
    let folder = tempdir().unwrap();
    let (mut game, props) = (game_in(&folder), folder.path().join("props"));
    game.assets().watch().unwrap();
    let prop = game.spawn(Model::new("props/a.glb"));
    game.live();
    for triangles in 1..=3 {
        fs::create_dir(&props).unwrap();
        write(&folder, "props/a.glb", glb(triangles));
        game.live_until(|game| game.triangles_of(prop) == Some(triangles as _));
        fs::remove_dir_all(&props).unwrap();
    }
}

#[test]
fn what_is_no_longer_used_is_freed_unless_it_is_held() {
    let (folder, mut game) = with_model();
    write(&folder, "held.glb", glb(2));
    write(&folder, "skin.png", png());
    let held = game.assets().model("held.glb").unwrap();
    let entity = game.spawn((Model::new("a.glb"), Material::textured("skin.png")));
    game.run(500);
    let batch = game.only_batch();
    let image = Arc::downgrade(&batch.material().base_color_map.as_ref().unwrap().image);
    let mesh = Arc::downgrade(batch.mesh());
    game.world().despawn(entity);
    game.run(60);
    assert!(mesh.upgrade().is_some());
    game.run(500);
    assert!(mesh.upgrade().is_none() && image.upgrade().is_none());
    assert!(Arc::ptr_eq(
        &held,
        &game.assets().model("held.glb").unwrap()
    ));
}

#[test]
fn the_same_path_under_another_root_is_another_model() {
    let (_folder, mut game) = with_model();
    let other = tempdir().unwrap();
    write(&other, "a.glb", glb(4));
    game.spawn(Model::new("a.glb"));
    game.run(1);
    game.world()
        .set_singleton(AssetRoot(other.path().to_owned()));
    game.run(1);
    assert_eq!(game.only_model(), Some(4));
}
