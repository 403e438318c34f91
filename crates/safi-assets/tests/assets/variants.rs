//! A model's other materials, its hidden nodes, and a material's layers.

use safi_assets::{Material, Model, ModelPose};
use safi_core::Shape;
use serde_json::{Value, json};

use crate::builder::Gltf;
use crate::game::Game;

fn with_mappings(mappings: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    let rough = |share| json!({ "pbrMetallicRoughness": { "roughnessFactor": share } });
    gltf.json["materials"] = json!([rough(0.25), rough(0.75)]);
    let variants = json!({ "variants": [{ "name": "New" }, { "name": "Worn" }] });
    gltf.json["extensions"] = json!({ "KHR_materials_variants": variants });
    gltf.primitive()["material"] = json!(0);
    gltf.primitive()["extensions"] = json!({ "KHR_materials_variants": { "mappings": mappings } });
    gltf
}

#[test]
fn a_variant_is_chosen_by_name() {
    let data = with_mappings(json!([{ "material": 1, "variants": [1] }])).load();
    let mut game = Game::new();
    let model = Model::new(game.assets().add_model("shoe", data));
    let entity = game.spawn(model.clone());
    for (name, roughness) in [("", 0.25), ("Worn", 0.75), ("New", 0.25), ("Old", 0.25)] {
        (game
            .world()
            .insert(entity, model.clone().with_variant(name)))
        .unwrap();
        game.run(2);
        assert_eq!(game.only_batch().material().roughness, roughness, "{name}");
    }
    let problem = r#"safi:shoe: no variant is named "Old"; it has New, Worn"#;
    assert_eq!(game.assets().problems(), [problem]);
}

#[test]
fn a_faulty_mapping_is_a_warning() {
    for (mapping, words) in [
        (
            json!({ "material": 1, "variants": [2] }),
            "there is no variant 2",
        ),
        (
            json!({ "material": 2, "variants": [0] }),
            "materials[2] does not exist",
        ),
    ] {
        let model = with_mappings(json!([mapping])).load_with_warning(words);
        assert!(model.nodes[0].variants.is_empty());
    }
}

#[test]
fn a_hidden_node_hides_its_children_until_it_is_shown() {
    let mut gltf = Gltf::triangle();
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    gltf.json["nodes"] =
        json!([{ "name": "Lid", "children": [1], "extensions": hidden }, { "mesh": 0 }]);
    let mut game = Game::new();
    let model = Model::new(game.assets().add_model("box", gltf.load()));
    let entity = game.spawn(model);
    let mut pose = ModelPose::default();
    for visible in [None, Some(true), Some(false)] {
        pose.node("Lid").visible = visible;
        game.world().insert(entity, pose.clone()).unwrap();
        game.run(1);
        assert_eq!(game.poses()[0].x_axis.x, f32::from(visible == Some(true)));
    }
}

#[test]
fn materials_that_differ_only_in_their_layers_are_drawn_apart() {
    let mut game = Game::new();
    game.spawn((Shape::cube(1.0), Material::glass(0.5)));
    game.spawn((Shape::cube(1.0), Material::default()));
    game.run(1);
    let shares = game
        .batches()
        .into_iter()
        .map(|one| one.material().layers.transmission);
    assert_eq!(shares.collect::<Vec<_>>(), [1.0, 0.0]);
}
