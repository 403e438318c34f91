//! Scene files at the command line.

use safi::prelude::*;
use safi::scene::{Scene, scene_text};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_refused, text};

#[test]
fn a_saved_scene_saves_as_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 1 --save one.scene.json");
    sandbox.run("one.scene.json --headless --play --frames 20 --save two.scene.json");
    let [one, two] =
        ["one", "two"].map(|name| std::fs::read(sandbox.path(&format!("{name}.scene.json"))));
    assert_eq!(text(&one.unwrap()), text(&two.unwrap()));
}

#[test]
fn saving_in_the_middle_of_a_run_does_not_disturb_physics() {
    let sandbox = Sandbox::new();
    let checksums = [false, true].map(|save| {
        let mut game = safi::Viewer::new().app().unwrap().headless().unwrap();
        for _ in 0..15 {
            game.step(8).unwrap();
            if save {
                safi::scene::save_scene(game.engine_mut(), sandbox.path("a.scene.json")).unwrap();
            }
        }
        game.engine().checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn saving_warns_once_of_what_is_unknown_and_of_lost_comments() {
    let sandbox = Sandbox::new();
    let scene = r#"{"version": 1, "entities": [ // The boss.
        {"id": "a", "components": {"Boss": {"lives": 3}}}, {"id": "b", "components": {"Boss": {}}}]}"#;
    sandbox.write("a.scene.json", scene);
    let output = sandbox
        .safi("a.scene.json --headless --frames 1 --save a.scene.json")
        .output();
    let errors = text(&output.unwrap().stderr);
    let warnings: Vec<_> = errors.lines().collect();
    assert!(
        matches!(warnings[..], [a, b] if a.ends_with(": Boss") && b.contains("comments")),
        "{errors}"
    );
    assert_eq!(
        sandbox.json("a.scene.json")["entities"][0]["components"]["Boss"]["lives"],
        3
    );
}

#[test]
fn merge_replaces_ours_and_fails_if_the_sides_disagree() {
    let sandbox = Sandbox::new();
    let write = |file: &str, entities| {
        sandbox.write(
            file,
            json!({"version": 1, "entities": entities}).to_string(),
        )
    };
    sandbox.write("base", "");
    write("ours", json!([{"id": "a", "name": "Ours"}]));
    write("theirs", json!([{"id": "b"}]));
    sandbox.run("merge base ours theirs");
    assert_eq!(
        sandbox.json("ours")["entities"].as_array().unwrap().len(),
        2
    );

    write("theirs", json!([{"id": "a", "name": "Theirs"}]));
    let output = sandbox.safi("merge base ours theirs").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("/entities/a/name: kept our \"Ours\""));
}

#[test]
fn every_built_in_component_keeps_a_field_that_it_does_not_know() {
    let mut game = App::new().headless().unwrap();
    let saved = game
        .world()
        .component_types()
        // Their keys are the names of parts, and of variants.
        .filter(|known| {
            !known.is_internal() && !["safi.Overrides", "safi.CameraLayers"].contains(&known.name())
        });
    let mut entities = Vec::new();
    for known in saved {
        if let Some(Ok(Value::Object(mut fields))) = known.default_json().map(|json| json.parse()) {
            let mut inner = &mut fields;
            if known.name() == "Shape" {
                inner = inner["Cuboid"].as_object_mut().unwrap();
            } else if known.name() == "safi.ModelMaterials" {
                inner = inner
                    .entry("cape")
                    .or_insert(json!({}))
                    .as_object_mut()
                    .unwrap();
            }
            inner.insert("of_a_later_release".into(), 7.into());
            entities.push(json!({"id": known.name(), "components": {known.name(): fields}}));
        }
    }
    assert!(entities.len() > 15);
    let file = json!({"version": 1, "entities": entities}).to_string();
    let warnings = Scene::parse(file, "a.scene.json")
        .unwrap()
        .open(game.world_mut());
    assert_eq!(warnings.unwrap().len(), 1);
    let written = scene_text(game.world(), "a.scene.json").unwrap();
    assert_eq!(
        written.matches("\"of_a_later_release\": 7").count(),
        entities.len()
    );
}

#[test]
fn a_prefix_too_many_or_too_few_gets_a_hint() {
    let file = r#"{"version": 1, "entities": [
        {"id": "a", "components": {"safi.Camera": {}, "MaterialFile": {}}}]}"#;
    let mut game = App::new().headless().unwrap();
    let scene = Scene::parse(file, "a.scene.json").unwrap();
    let warnings = scene.open(game.world_mut()).unwrap().concat();
    for hint in ["mean Camera?", "mean safi.MaterialFile?"] {
        assert!(warnings.contains(hint), "{warnings}");
    }
}

#[test]
fn a_value_out_of_range_loads_with_a_warning_at_its_line() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(check = Self::check)]
    struct Lives(u8);

    impl Lives {
        fn check(&self) -> Result<(), String> {
            (self.0 > 0).then_some(()).ok_or("there are none".into())
        }
    }

    let file = r#"{"version": 1, "entities": [
        {"id": "a", "components": {"Color": {"r": 255}, "Camera": {}, "Lives": 3}},
        {"id": "b", "components": {"Shape": {"Sphere": {"radius": -1}}}},
        {"id": "c", "components": {"SpotLight": {"outer_angle": 30}}},
        {"id": "d", "components": {"Camera": {"fov_degrees": 0}, "Lives": 0}}]}"#;
    let mut game = App::new().register::<Lives>().headless().unwrap();
    let warnings = Scene::parse(file, "a.scene.json")
        .unwrap()
        .open(game.world_mut());
    let expected = [
        r#"a.scene.json:2: `Color` of entity "a": r is 255, but must be from 0 to 1"#,
        r#"a.scene.json:3: `Shape` of entity "b": radius is -1, but must be 0 or more"#,
        r#"a.scene.json:4: `SpotLight` of entity "c": outer_angle, in radians, is 30, but must be from 0 to 1.5707964"#,
        r#"a.scene.json:5: `Camera` of entity "d": fov_degrees is 0, but must be from 0.01 to 179"#,
        r#"a.scene.json:5: `Lives` of entity "d": there are none"#,
    ];
    assert_eq!(warnings.unwrap(), expected);
}

#[test]
fn a_games_component_may_have_the_name_of_one_inside_the_engine() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Stage(u8);

    let mut game = App::new().register::<Stage>().headless().unwrap();
    let file = r#"{"version": 1, "entities": [{"id": "a", "components": {"Stage": 4}}]}"#;
    let warnings = Scene::parse(file, "a.scene.json")
        .unwrap()
        .open(game.world_mut());
    assert!(warnings.unwrap().is_empty());
    game.step(2).unwrap();
    assert_eq!(game.world().read::<&Stage>().single().unwrap().0, 4);
}

#[test]
fn an_error_calls_an_unnamed_entity_by_its_id() {
    let sandbox = Sandbox::new();
    let scene = r#"{"version": 1, "entities": [{"id": "crate", "components":
        {"Transform": {}, "Shape": {}, "Body": {"kind": "Dynamic", "mass": 0}}}]}"#;
    sandbox.write("a.scene.json", scene);
    let mut run = sandbox.safi("a.scene.json --headless --play --frames 1");
    assert_refused(&mut run, &["\"crate\"", "Body.mass"]);
}

#[test]
fn taking_the_name_of_one_inside_the_engine_leaves_the_checksum_alone() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Identity;

    let mut game = App::new().headless().unwrap();
    let file = r#"{"version": 1, "entities": [{"id": "a"}]}"#;
    let scene = Scene::parse(file, "a.scene.json").unwrap();
    scene.open(game.world_mut()).unwrap();
    let before = game.engine().checksum();
    assert_eq!(game.world_mut().register::<Identity>().name(), "Identity");
    assert_eq!(game.engine().checksum(), before);
}
