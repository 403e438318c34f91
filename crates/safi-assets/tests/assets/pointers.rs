//! Clips that change materials, lights, cameras and visibility.

use glam::{Vec2, Vec3, Vec4};
use safi_assets::{AnimationPlayer, LightKind, Model, ModelData, Projection, cameras};
use safi_core::Mode;
use serde_json::json;

use crate::builder::{Gltf, png};
use crate::game::Game;

/// A textured triangle with a spot light and a camera, and a clip of two seconds with these channels.
fn animated(channels: &[(&str, &str, &[f32])]) -> Gltf {
    let mut gltf = Gltf::with_image(&png());
    gltf.json["materials"][0]["emissiveFactor"] = json!([1.0, 0.5, 0.0]);
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "spot" }] } });
    gltf.json["cameras"] = json!([{ "type": "orthographic", "orthographic": { "ymag": 1.0 } }]);
    gltf.json["nodes"][0] =
        json!({ "mesh": 0, "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    let (input, mut samplers, mut targets) = (gltf.floats("SCALAR", &[0.0, 2.0]), vec![], vec![]);
    for (nth, (pointer, kind, values)) in channels.iter().enumerate() {
        samplers.push(json!({ "input": input, "output": gltf.floats(kind, values) }));
        let extensions = json!({ "KHR_animation_pointer": { "pointer": pointer } });
        targets.push(
            json!({ "sampler": nth, "target": { "path": "pointer", "extensions": extensions } }),
        );
    }
    gltf.push(
        "animations",
        json!({ "samplers": samplers, "channels": targets }),
    );
    gltf
}

/// A game that is half-way through the clip.
fn playing(data: ModelData) -> Game {
    let mut game = Game::new();
    let model = Model::new(game.assets().add_model("thing", data));
    game.spawn((model, AnimationPlayer::default()));
    game.engine.set_mode(Mode::Play);
    game.run(60);
    game
}

#[test]
fn a_clip_changes_a_material_a_light_a_camera_and_a_node() {
    let data = animated(&[
        (
            "/materials/0/pbrMetallicRoughness/baseColorFactor",
            "VEC4",
            &[1., 0., 0., 1., 0., 1., 0., 1.],
        ),
        (
            "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength",
            "SCALAR",
            &[0., 8.],
        ),
        (
            "/materials/0/extensions/KHR_materials_ior/ior",
            "SCALAR",
            &[1., 3.],
        ),
        (
            "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
            "VEC2",
            &[0., 0., 2., 4.],
        ),
        (
            "/extensions/KHR_lights_punctual/lights/0/intensity",
            "SCALAR",
            &[10., 30.],
        ),
        (
            "/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle",
            "SCALAR",
            &[0.2, 0.8],
        ),
        ("/cameras/0/orthographic/ymag", "SCALAR", &[1., 5.]),
        ("/nodes/0/translation", "VEC3", &[0., 0., 0., 6., 0., 0.]),
    ]);
    let mut game = playing(data.load());
    let near = |found: Vec4, expected: Vec4| assert!(found.abs_diff_eq(expected, 1e-3), "{found}");
    let material = game.only_batch().material().clone();
    near(material.base_color, Vec4::new(0.5, 0.5, 0.0, 1.0));
    near(
        material.emissive.extend(material.layers.ior),
        Vec4::new(4.0, 2.0, 0.0, 2.0),
    );
    let offset = material.base_color_map.as_ref().unwrap().transform.offset;
    assert!(offset.abs_diff_eq(Vec2::new(1.0, 2.0), 1e-3));
    let (light, lens) = (
        game.list().lights[0],
        cameras(game.world())[0].camera.projection,
    );
    let (LightKind::Spot { outer, .. }, Projection::Orthographic { height, .. }) =
        (light.kind, lens)
    else {
        panic!("{light:?} {lens:?}");
    };
    near(
        Vec4::new(light.intensity, outer, height, 0.0),
        Vec4::new(20.0, 0.5, 6.0, 0.0),
    );
    game.assert_drawn_at(&[[3.0, 0.0, 0.0]]);

    // Each frame's material takes the place of the last, and a paused one stays.
    let old = std::sync::Arc::downgrade(&material);
    drop(material);
    game.run(3);
    assert_eq!(old.strong_count(), 0);
    game.engine.set_mode(Mode::Paused);
    let id = game.only_batch().id();
    game.run(3);
    assert_eq!(game.only_batch().id(), id);
}

#[test]
fn a_clip_hides_a_node_with_its_light() {
    let pointer = "/nodes/0/extensions/KHR_node_visibility/visible";
    let mut game = playing(animated(&[(pointer, "SCALAR", &[1.0, -0.5])]).load());
    let is_shown = |game: &Game| {
        let has_spot = matches!(game.list().lights[0].kind, LightKind::Spot { .. });
        (
            game.poses()[0].transform_vector3(Vec3::X) != Vec3::ZERO,
            has_spot,
        )
    };
    assert_eq!(is_shown(&game), (false, false));
    game.run(70);
    assert_eq!(is_shown(&game), (true, true));
}

#[test]
fn a_bad_pointer_is_named_and_left_out() {
    for (pointer, words) in [
        (
            "/materials/7/alphaCutoff",
            "/materials/7/alphaCutoff is not in the file",
        ),
        (
            "/materials/0/doubleSided",
            "/materials/0/doubleSided cannot be animated",
        ),
        ("nodes", "nodes cannot be animated"),
        (
            "/materials/0/emissiveFactor",
            "elements have 1 components, not 3",
        ),
    ] {
        let model = animated(&[(pointer, "SCALAR", &[0.0, 1.0])]).load_with_warning(words);
        assert_eq!(model.clips[0].sample_properties(1.0).count(), 0);
    }
}
