//! What the asset store does for every kind of asset at once.

use std::task::Poll;

use safi::assets::{DrawList, Image, ModelData, Pixels};
use safi::audio::{Capture, Clips};
use safi::engine::{Frame, Rng};
use safi::prelude::*;
use safi::scene::Scene;
use safi::store::{AssetLoader, LoadContext, poll_loads};

use crate::memory_files::{Files, Number, NumberLoader, live, names, scene, store};
use crate::support::triangle;

fn grey(level: u8) -> Vec<u8> {
    let image = Image {
        width: 1,
        height: 1,
        pixels: Pixels::Rgba8(vec![level; 4]),
    };
    image.encode_png().unwrap()
}

fn sky_level(game: &Runner) -> u8 {
    let list = game.world().singleton::<DrawList>().unwrap();
    let Pixels::Rgba8(bytes) = &list.environment.image.as_ref().unwrap().pixels else {
        panic!("a PNG has 8-bit pixels");
    };
    bytes[0]
}

/// A second of one sample, from 0 to 1.
fn wav(level: f32) -> Vec<u8> {
    let header = b"RIFF\xa4\x3e\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x80\x3e\0\0";
    let sample = ((level * 32768.0) as i16).to_le_bytes();
    [header.to_vec(), sample.repeat(8000)].concat()
}

#[test]
fn every_kind_comes_through_the_file_source_and_no_step_reads_a_file() {
    let files = Files::default();
    let level = [("Level", r#""Prefab": {"path": "outer.scene.json"}"#)];
    files.write("level.scene.json", scene(&level));
    files.write("outer.scene.json", scene(&[("Outer", "")]));
    files.write("late.scene.json", scene(&[("Late", "")]));
    files.write("a.gltf", triangle(""));
    files.write("a.png", grey(9));
    files.write("a.wgsl", "// plain");
    files.write("a.wav", wav(0.25));
    files.write("a.num", "7");
    let use_all = |mut commands: Commands, mut audio: Audio, mut numbers: Loaded<Number>| {
        commands.spawn((Model::new("a.gltf"), Sky::image("a.png")));
        commands.spawn((Shape::cube(1.0), Material::shader("a.wgsl")));
        commands.spawn(Prefab::new("late.scene.json"));
        audio.play("a.wav");
        assert_eq!(numbers.get("a.num").unwrap().0, 7);
    };
    let app = files.app().scene("level.scene.json");
    let app = app.add_system(Phase::FixedUpdate, use_all);
    let mut game = app.headless().unwrap();
    game.engine_mut().set_presenting(true);
    files.readers.lock().unwrap().clear();
    game.step(1).unwrap();

    assert_eq!(store(&game).problems(), [""; 0]);
    assert_eq!(names(&game), ["Late", "Level", "Outer"]);
    assert_eq!(store(&game).files().len(), 7);
    let readers = files.readers.lock().unwrap();
    assert!(readers.len() >= 6 && !readers.contains(&std::thread::current().id()));
}

#[test]
fn in_a_window_a_prefab_arrives_whole_by_an_edit_and_replays_in_the_same_frame() {
    let files = Files::default();
    let outer = [("Outer", r#""Prefab": {"path": "inner.scene.json"}"#)];
    files.write("parts/outer.scene.json", scene(&outer));
    files.write("parts/inner.scene.json", scene(&[("Inner", "")]));
    let spawn = |clock: &Clock, mut commands: Commands| {
        if clock.steps() == 3 {
            commands.spawn(Prefab::new("parts/outer.scene.json"));
        }
    };
    let start = || files.app().add_system(Phase::FixedUpdate, spawn).headless();
    let (mut game, mut replay) = (start().unwrap(), start().unwrap());
    let mut counts = Vec::new();
    for _ in 0..5 {
        replay.engine_mut().tick(&live(&mut game)).unwrap();
        assert_eq!(replay.engine().checksum(), game.engine().checksum());
        counts.push(names(&game).len());
    }
    assert_eq!(counts, [0, 0, 0, 2, 2]);
}

#[test]
fn what_startup_preloads_is_there_at_once_in_a_window() {
    let files = Files::default();
    files.write("shot.scene.json", scene(&[("Shot", "")]));
    let preload = |mut scenes: Loaded<Scene>| scenes.preload("shot.scene.json");
    let app = files.app().add_system(Phase::Startup, preload);
    let mut game = app.headless().unwrap();
    live(&mut game);
    game.world_mut().spawn(Prefab::new("shot.scene.json"));
    game.engine_mut().tick(&Frame::at_fps(60)).unwrap();
    assert_eq!(names(&game), ["Shot"]);
}

#[test]
fn a_level_that_was_loaded_ahead_opens_without_reading_a_file() {
    let files = Files::default();
    let level = [("Two", r#""Prefab": {"path": "door.scene.json"}"#)];
    files.write("two.scene.json", scene(&level));
    files.write("door.scene.json", scene(&[("Door", "")]));
    let mut game = files.app().headless().unwrap();
    live(&mut game);
    assert!(
        Loaded::<Scene>::of(game.world_mut())
            .get("two.scene.json")
            .is_none()
    );
    // Longer than an unused asset is kept.
    (0..400).for_each(|_| drop(live(&mut game)));
    files.readers.lock().unwrap().clear();
    let two = Loaded::<Scene>::of(game.world_mut()).get("two.scene.json");
    two.unwrap().open(game.world_mut()).unwrap();
    assert_eq!(names(&game), ["Door", "Two"]);
    assert!(files.readers.lock().unwrap().is_empty());
}

#[test]
fn a_seek_shows_and_plays_the_files_of_its_moment() {
    let files = Files::default();
    files.write("sky.png", grey(10));
    files.write("hum.wav", wav(0.25));
    let mut game = files.app().history(Some(8 << 20)).headless().unwrap();
    game.engine_mut().set_presenting(true);
    let mut capture = Capture::new(game.world_mut());
    let mut level = || (capture.mix(0.1).last().unwrap()[0] * 100.0).round();
    (game.world_mut()).spawn((Sky::image("sky.png"), Sound::new("hum.wav").looping()));
    game.step(20).unwrap();
    files.change(&game, "sky.png", grey(20));
    files.change(&game, "hum.wav", wav(0.5));
    game.step(20).unwrap();
    assert_eq!((sky_level(&game), level()), (20, 50.0));
    for (frame, expected) in [(20, (10, 25.0)), (21, (20, 50.0)), (5, (10, 25.0))] {
        game.seek(Seek::Frame(frame)).unwrap();
        assert_eq!((sky_level(&game), level()), expected, "frame {frame}");
    }
    game.branch().unwrap().step(1).unwrap();
    assert_eq!((sky_level(&game), level()), (20, 50.0));
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Sum(u64);

/// Reads, and now and then unloads, one of four files in each step.
fn add_a_number(sum: &mut Sum, rng: &mut Rng, mut numbers: Loaded<Number>) {
    let path = format!("{}.num", rng.int(0..4));
    let number = numbers.get(&path).map_or(1, |number| number.0);
    sum.0 = sum.0.wrapping_mul(31).wrapping_add(number);
    if rng.chance(0.2) {
        numbers.unload(&path);
    }
}

#[test]
fn any_mix_of_reloads_seeks_and_branches_keeps_the_past_true() {
    for seed in 0..12 {
        let (files, mut rng) = (Files::default(), Rng::new(seed));
        // The fourth file starts out missing.
        (0..3).for_each(|nth| files.write(&format!("{nth}.num"), "5"));
        let app = files.app().singleton(Sum(0)).history(Some(1 << 20));
        let app = app.add_system(Phase::FixedUpdate, add_a_number);
        let (mut game, mut past) = (app.headless().unwrap(), Vec::new());
        for _ in 0..60 {
            game.branch().unwrap();
            past.truncate(game.engine().clock().frame_count() as usize);
            for _ in 0..rng.int(1..20) {
                let mut edits = Vec::new();
                if seed % 2 == 1 {
                    poll_loads(game.world(), &mut edits);
                }
                edits.into_iter().for_each(|edit| _ = game.edit(edit));
                game.step(1).unwrap();
                past.push(game.world().singleton::<Sum>().unwrap().0);
            }
            let name = format!("{}.num", rng.int(0..4));
            files.write(&name, ["bad", "2", "3", "40"][rng.int(0..4) as usize]);
            // Not waited for, so that it ends at any moment.
            store(&game).reload(&name);
            for _ in 0..rng.int(0..3) {
                let frame = rng.int(0..past.len() as i32) as usize;
                game.seek(Seek::Frame(frame as u64 + 1)).unwrap();
                let sum = game.world().singleton::<Sum>().unwrap().0;
                assert_eq!(sum, past[frame], "seed {seed}, frame {frame}");
            }
        }
    }
}

#[test]
fn a_loaders_error_or_panic_names_the_file_and_other_files_count() {
    let files = Files::default();
    for (name, text) in [("a", "x"), ("b", "panic"), ("in/c", "d.num"), ("in/d", "4")] {
        files.write(&format!("{name}.num"), text);
    }
    let game = files.app().headless().unwrap();
    let load = |name| match store(&game).load::<Number>(name) {
        Ok(number) => number.0.to_string(),
        Err(error) => error.to_string(),
    };
    assert_eq!(load("a.num"), "memory/a.num: invalid digit found in string");
    assert_eq!(
        load("b.num"),
        "memory/b.num: the number loader panicked: on purpose"
    );
    assert_eq!(load("e.num"), "memory/e.num: no such file; check the path");
    assert_eq!(load("in/c.num"), "4");
    assert_eq!(store(&game).files().len(), 2);
    let Poll::Ready(Err(error)) = store(&game).request::<Sum>("a.num") else {
        panic!("nothing loads a `Sum`");
    };
    assert!(
        error
            .to_string()
            .contains("no loader for `app::store::Sum`")
    );
}

#[test]
fn a_second_loader_adds_a_format_and_a_taken_name_is_refused() {
    struct Dot;
    impl AssetLoader for Dot {
        type Asset = ModelData;
        const NAME: &str = "dot";
        const EXTENSIONS: &[&str] = &["dot"];
        fn load(&self, _: &LoadContext) -> Result<ModelData, BoxError> {
            Ok(ModelData::default())
        }
    }
    struct Impostor;
    impl AssetLoader for Impostor {
        type Asset = String;
        const NAME: &str = "model";
        const EXTENSIONS: &[&str] = &[];
        fn load(&self, file: &LoadContext) -> Result<String, BoxError> {
            Ok(file.text()?)
        }
    }
    let files = Files::default();
    files.write("a.gltf", triangle(""));
    let mut game = files.app().headless().unwrap();
    game.engine_mut().add_asset_loader(Dot).unwrap();
    let entities = ["a.gltf", "b.DOT"].map(|path| game.world_mut().spawn(Model::new(path)));
    game.step(1).unwrap();
    let triangles = |entity| {
        game.world()
            .get::<LoadedModel>(entity)
            .unwrap()
            .data()
            .triangles()
    };
    assert_eq!(entities.map(triangles), [1, 0]);
    let refusal = game.engine_mut().add_asset_loader(Impostor).unwrap_err();
    assert!(refusal.to_string().contains("already named `model`"));
}

#[test]
fn a_game_can_bring_its_own_assets_singleton() {
    let (files, own) = (Files::default(), Assets::default());
    files.write("a.num", "8");
    own.set_file_source(files.clone());
    let path = own.add_mesh("cube", Mesh::cuboid(Vec3::ONE));
    files.write("a.scene.json", scene(&[("First", "")]));
    let app = App::new().assets("memory").scene("a.scene.json");
    let app = app.add_plugin(|engine| Ok(engine.add_asset_loader(NumberLoader)?));
    let mut game = app.singleton(own.clone()).headless().unwrap();
    assert_eq!(names(&game), ["First"]);
    let cube = game.world_mut().spawn(Model::new(path));
    game.step(1).unwrap();
    assert!(game.world().has::<LoadedModel>(cube));
    assert_eq!(own.load::<Number>("a.num").unwrap().0, 8);
}

#[test]
fn with_no_window_a_preload_is_there_by_the_end_of_any_frame() {
    let files = Files::default();
    files.write("a.num", "1");
    let mut game = files.app().headless().unwrap();
    game.step(5).unwrap();
    Loaded::<Number>::of(game.world_mut()).preload("a.num");
    game.step(1).unwrap();
    assert!(Loaded::<Number>::of(game.world_mut()).contains("a.num"));
}

#[test]
fn a_model_stays_if_it_is_preloaded_inserted_or_asked_for() {
    let files = Files::default();
    let paths = ["asked.gltf", "ahead.gltf", "made.gltf", "once.gltf"];
    paths
        .iter()
        .for_each(|path| files.write(path, triangle("")));
    let mut game = files.app().headless().unwrap();
    let mut models = Loaded::<ModelData>::of(game.world_mut());
    models.get("asked.gltf");
    models.preload("ahead.gltf");
    models.insert("made.gltf", ModelData::default());
    models.get("once.gltf");
    for _ in 0..500 {
        live(&mut game);
        let mut models = Loaded::<ModelData>::of(game.world_mut());
        assert!(models.get("asked.gltf").is_some());
    }
    let models = Loaded::<ModelData>::of(game.world_mut());
    let held = paths.map(|path| models.contains(path));
    assert_eq!(held, [true, true, true, false]);
}

#[test]
fn entities_that_wait_for_a_file_get_it_when_a_system_has_waited_for_it() {
    let files = Files::default();
    files.write("a.gltf", triangle(""));
    files.write("a.scene.json", scene(&[("Inside", "")]));
    let mut game = files.app().headless().unwrap();
    live(&mut game);
    let model = game.world_mut().spawn(Model::new("a.gltf"));
    game.world_mut().spawn(Prefab::new("a.scene.json"));
    for _ in 0..3 {
        game.engine_mut().tick(&Frame::at_fps(60)).unwrap();
    }
    assert!(names(&game).is_empty() && !game.world().has::<LoadedModel>(model));
    let world = game.world_mut();
    Loaded::<ModelData>::of(world).wait("a.gltf").unwrap();
    Loaded::<Scene>::of(world).wait("a.scene.json").unwrap();
    live(&mut game);
    assert_eq!(names(&game), ["Inside"]);
    assert!(game.world().has::<LoadedModel>(model));
}

#[test]
fn a_type_that_only_the_store_knows_is_waited_for_even_in_a_window() {
    let files = Files::default();
    files.write("a.num", "3");
    let mut game = App::new().assets("memory").headless().unwrap();
    store(&game).set_file_source(files);
    store(&game).add_loader(NumberLoader).unwrap();
    live(&mut game);
    let number = Loaded::<Number>::of(game.world_mut()).get("a.num");
    assert_eq!(number.unwrap().0, 3);
}

#[test]
fn a_sound_with_a_misspelt_built_in_name_is_missing() {
    let mut game = Files::default().app().headless().unwrap();
    game.world_mut().spawn(Sound::new("safi:bep"));
    game.step(2).unwrap();
    let clips = game.world().singleton::<Clips>().unwrap();
    assert!(clips.missing().eq([&AssetPath::new("safi:bep")]));
}

#[test]
fn with_no_window_the_next_frame_has_a_reload_of_any_file_that_an_asset_is_made_from() {
    let files = Files::default();
    files.write("a.num", "b.num");
    files.write("b.num", "0");
    let mut game = files.app().headless().unwrap();
    let read = |game: &mut Runner| Loaded::<Number>::of(game.world_mut()).get("a.num");
    read(&mut game);
    for number in 1..20 {
        files.write("b.num", number.to_string());
        store(&game).reload("b.num");
        game.step(1).unwrap();
        assert_eq!(read(&mut game).unwrap().0, number);
    }
    files.change(&game, "b.num", "x");
    assert!(store(&game).problems()[0].starts_with("memory/b.num: invalid digit"));
}

#[test]
fn a_name_without_its_prefix_gets_a_hint() {
    let game = App::new().headless().unwrap();
    store(&game).add("rock", ModelData::demo());
    let error = |path| store(&game).load::<ModelData>(path).err().unwrap();
    assert!(error("rock").advice().contains("`safi:`"));
    assert_eq!(error("stone").advice(), "check the path");
    assert!(error("stone").is_missing());
}
