//! Reads arbitrary bytes as a scene. Whatever opens must save, and load again as the same text.

#![no_main]

use std::cell::RefCell;

use libfuzzer_sys::fuzz_target;
use safi_assets::{AnimationPlayer, Attach, Color, Material, Model};
use safi_core::ecs::World;
use safi_core::{AssetRoot, Shape};
use safi_scene::{Scene, SceneError, merge_scenes, scene_text};

const FILE: &str = "no such folder/fuzz.scene.json";

thread_local! {
    // Making a world takes far longer than reading a small scene.
    static WORLD: RefCell<Box<World>> = RefCell::new(world());
}

fn world() -> Box<World> {
    let mut world = World::new();
    world.set_singleton(AssetRoot("no such folder".into()));
    world.register::<AnimationPlayer>();
    world.register::<Attach>();
    world.register::<Color>();
    world.register::<Material>();
    world.register::<Model>();
    world.register::<Shape>();
    world
}

fuzz_target!(|bytes: &[u8]| WORLD.with_borrow_mut(|world| read(world, bytes)));

fn read(world: &mut World, bytes: &[u8]) {
    let opened = Scene::parse(bytes, FILE).and_then(|scene| scene.open(world).map(|_| scene));
    let scene = match opened {
        Ok(scene) => scene,
        Err(error) => return assert!(matches!(error, SceneError::Invalid { .. }), "{error}"),
    };
    let text = scene_text(world, FILE).unwrap();
    let saved = Scene::parse(text.as_str(), FILE).unwrap();
    saved.open(world).unwrap();
    assert_eq!(scene_text(world, FILE).unwrap(), text);

    let empty = Scene::parse(r#"{"version": 1, "entities": []}"#, FILE).unwrap();
    if let Ok(merged) = merge_scenes(&empty, &scene, &saved) {
        Scene::parse(merged.text, FILE).unwrap();
    }
}
