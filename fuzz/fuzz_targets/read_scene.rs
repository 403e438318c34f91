//! Reads arbitrary bytes as a scene. Whatever opens must save, and load again as the same text.

#![no_main]

use std::cell::RefCell;
use std::collections::BTreeMap;

use libfuzzer_sys::fuzz_target;
use safi_core::ecs::{Component, Entity, World};
use safi_core::{AssetPath, AssetRoot, Shape};
use safi_scene::{Scene, SceneError, merge_scenes, scene_text};
use serde::{Deserialize, Serialize};

const FILE: &str = "no such folder/fuzz.scene.json";

/// A field of each kind that the reader treats in its own way.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Mixed {
    link: Entity,
    path: AssetPath,
    #[serde(alias = "old")]
    maybe: Option<f32>,
    list: Vec<(Shape, Entity)>,
    map: BTreeMap<String, u64>,
}

thread_local! {
    // Making a world takes far longer than reading a small scene.
    static WORLD: RefCell<Box<World>> = RefCell::new(world());
}

fn world() -> Box<World> {
    let mut world = World::new();
    world.set_singleton(AssetRoot("no such folder".into()));
    world.register::<Mixed>();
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
