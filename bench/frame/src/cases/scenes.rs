//! Scene files, against what serde_json takes for the same text as a `Value`.

use std::hint::black_box;

use safi_core::ecs::{Component, Entity, World};
use safi_core::glam::Quat;
use safi_core::{Engine, Name, Rng, Shape, Transform};
use safi_scene::{Scene, scene_text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[
    Case::new("scene_load_100k", 3.0, load),
    Case::new("scene_save_100k", 3.0, save),
];

const COUNT: usize = 100_000;
const FILE: &str = "big.scene.json";

#[derive(Component, Clone, Serialize, Deserialize)]
struct Guard {
    speed: f32,
    watches: Entity,
}

fn empty() -> Engine {
    let mut engine = Engine::new();
    engine.world_mut().register::<Shape>();
    engine.world_mut().register::<Guard>();
    engine
}

/// Named shapes in families of ten, each family with one link.
fn populate(world: &mut World) {
    let (mut rng, mut parent) = (Rng::new(1), Entity::NONE);
    for nth in 0..COUNT {
        let place = Transform::from_position(rng.direction() * 100.0)
            .with_rotation(Quat::from_rotation_y(rng.f32()));
        let entity = world.spawn((Name::new(format!("Crate {nth}")), place, Shape::cube(1.0)));
        if nth % 10 == 0 {
            world
                .insert(
                    entity,
                    Guard {
                        speed: rng.f32(),
                        watches: parent,
                    },
                )
                .unwrap();
            parent = entity;
        } else {
            world.set_parent(entity, parent).unwrap();
        }
    }
}

fn text() -> String {
    let mut engine = empty();
    populate(engine.world_mut());
    scene_text(engine.world(), FILE).unwrap()
}

fn open(text: &str, engine: &mut Engine) {
    Scene::parse(text, FILE)
        .unwrap()
        .open(engine.world_mut())
        .unwrap();
}

fn load() -> Figures {
    let (text, mut engine) = (text(), empty());
    let safi = || {
        engine = empty();
        timed(1, || open(&text, &mut engine))
    };
    let peer = || {
        // Held until the time is taken, as the world is.
        let mut value = Value::Null;
        let seconds = timed(1, || value = serde_json::from_str(&text).unwrap());
        assert_eq!(value["entities"].as_array().unwrap().len(), COUNT);
        seconds
    };
    let figures = compare(5, safi, peer);
    assert!(scene_text(engine.world(), FILE).unwrap() == text);
    figures
}

fn save() -> Figures {
    let (text, mut engine) = (text(), empty());
    open(&text, &mut engine);
    let value: Value = serde_json::from_str(&text).unwrap();
    let mut saved = String::new();
    let safi = || timed(1, || saved = scene_text(engine.world(), FILE).unwrap());
    let peer = || {
        timed(1, || {
            drop(black_box(serde_json::to_string_pretty(&value).unwrap()))
        })
    };
    let figures = compare(9, safi, peer);
    assert!(saved == text);
    figures
}
