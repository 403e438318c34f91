//! What is written, and that it comes back.

use proptest::prelude::*;
use safi_core::ecs::{Commands, Entity};
use safi_core::{AssetPath, AssetRoot, Generated, Name, Phase, Transform};
use safi_scene::{EntityId, SCENE_SCHEMA, Scene, scene_text, state_json};
use serde_json::{Value, json};

use crate::rig::*;

#[test]
fn the_clean_form_has_a_line_for_each_field() {
    let rig = Rig::with(&scene_of(&[
        r#"{"components": {"Transform": {"scale": [2,2,2]}, "Follow": {"others": ["x"]}}, "id": "x"}"#,
    ]));
    let expected = r#"{
  "version": 1,
  "entities": [
    {
      "id": "x",
      "name": null,
      "parent": null,
      "components": {
        "Follow": {
          "target": null,
          "others": [
            "x"
          ]
        },
        "Transform": {
          "position": [0.0, 0.0, 0.0],
          "rotation": [0.0, 0.0, 0.0, 1.0],
          "scale": [2.0, 2.0, 2.0]
        }
      }
    }
  ]
}
"#;
    assert_eq!(rig.text(), expected);
}

#[test]
fn load_then_save_gives_the_same_bytes_and_links() {
    let text = Rig::with(LEVEL).text();
    let mut rig = Rig::with(&text);
    assert_eq!(rig.text(), text);
    rig.load(text.as_str()).unwrap();
    assert_eq!(rig.text(), text, "also over an open scene");
    assert_eq!(
        rig.get::<Follow>("C").others,
        [rig.named("B2"), rig.named("A")]
    );
    assert_eq!(rig.parent("B1"), Some(rig.named("B")));
    assert_eq!(
        EntityId::from("b2").find(rig.engine.world()),
        Some(rig.named("B2"))
    );
}

#[test]
fn one_changed_field_is_one_changed_line() {
    let mut rig = Rig::with(LEVEL);
    let edits = [
        rig.set("B2", "Spin/speed", 7),
        rig.set("A", "Transform/position/1", 0.25),
        safi_scene::SceneEdit::Rename {
            entity: rig.named("B1"),
            name: "Z".into(),
        },
        safi_scene::SceneEdit::Reparent {
            entity: rig.named("C"),
            parent: Some(rig.named("B")),
        },
    ];
    for edit in edits {
        let before = rig.text();
        rig.edit(edit);
        let after = rig.text();
        assert_eq!(before.lines().count(), after.lines().count());
        assert_eq!(
            before
                .lines()
                .zip(after.lines())
                .filter(|(a, b)| a != b)
                .count(),
            1
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_finite_float_and_any_text_come_back(
        floats in prop::collection::vec((any::<u32>(), any::<u64>()), 20),
        text in r#"(\PC|["\\/*,\n\x00\]}])*"#,
    ) {
        let mut rig = Rig::new();
        let mut values = Vec::new();
        for (single, double) in floats {
            let (single, double) = (f32::from_bits(single), f64::from_bits(double));
            if single.is_finite() && double.is_finite() {
                let items = [(text.clone(), u64::MAX)].into();
                let rich = Rich { form: Form::Dot, limit: Some(double), items, path: vec![(single, text.clone())] };
                values.push(rich.clone());
                rig.engine.world_mut().spawn((Name::new(&text), rich));
            }
        }
        let other = Rig::with(&rig.text());
        prop_assert_eq!(other.text(), rig.text());
        let back = other.all_named(&text).into_iter().map(|e| other.engine.world().get::<Rich>(e).unwrap().clone());
        prop_assert_eq!(back.collect::<Vec<_>>(), values);
    }
}

#[test]
fn left_out_fields_take_the_types_defaults() {
    let rig = Rig::with(&scene_of(&[
        r#"{"id": "1", "name": "Spin", "components": {"Spin": {"turns": 8}, "Falls": {}}}"#,
        r#"{"id": "2", "name": "Inner", "components": {"Rich": {"form": {"Ball": {"radius": 1}}}}}"#,
        r#"{"id": "3", "name": "Other", "components": {"Rich": {"form": {"Slab": {"width": 1}}, "items": {}, "limit": null}}}"#,
    ]));
    assert_eq!(
        rig.get::<Spin>("Spin"),
        &Spin {
            speed: 5.0,
            turns: 8
        }
    );
    let form = Form::Ball {
        radius: 1.0,
        hollow: true,
    };
    assert_eq!(
        rig.get::<Rich>("Inner"),
        &Rich {
            form,
            ..Rich::default()
        }
    );
    let other = rig.get::<Rich>("Other");
    assert_eq!(
        (&other.form, other.limit, other.items.len()),
        (&Form::Slab { width: 1.0 }, None, 0)
    );
}

#[test]
fn what_this_build_does_not_know_is_kept_with_one_warning() {
    let mut rig = Rig::new();
    let text = r#"{"$schema": "s.json", "version": 1, "music": [1], "entities": [
        {"id": "x", "name": "X", "layer": 2, "components": {
            "Future": {"big": 123456789012345678901234567890, "to": "x"},
            "Rich": {"stock": {"gem": 4}, "glow": 0.5, "form": {"Ball": {"radius": 1, "dents": [1, 2]}}}}},
        {"id": "y", "components": {"Future": {}}}]}"#;
    let warnings = rig.load(text).unwrap();
    assert_eq!(warnings.len(), 1);
    assert!(
        warnings[0].ends_with(": Future, Rich.form.Ball.dents, Rich.glow, layer, music"),
        "{warnings:?}"
    );

    rig.edit(rig.set("X", "Rich/limit", 1.5));
    assert!(rig.text().contains("123456789012345678901234567890"));
    let saved: Value = serde_json::from_str(&rig.text()).unwrap();
    assert_eq!(
        (
            &saved["$schema"],
            &saved["music"],
            &saved["entities"][0]["layer"]
        ),
        (&json!("s.json"), &json!([1]), &json!(2))
    );
    let rich = json!({
        "form": {"Ball": {"radius": 1.0, "hollow": true, "dents": [1, 2]}},
        "limit": 1.5, "items": {"gem": 4}, "path": [], "glow": 0.5,
    });
    assert_eq!(
        saved["entities"][0]["components"]["Rich"], rich,
        "an alias is renamed, not kept as well"
    );
    assert_eq!(Rig::with(&rig.text()).text(), rig.text());
}

#[test]
fn a_link_to_nothing_is_null_with_a_warning() {
    let mut rig = Rig::new();
    let entity = r#"{"id": "x", "name": "X", "components": {"Follow": {"target": "gone"}}}"#;
    assert!(rig.load(scene_of(&[entity])).unwrap()[0].contains("\"gone\""));
    assert_eq!(rig.get::<Follow>("X").target, Entity::NONE);
}

#[test]
fn asset_paths_count_from_the_file() {
    let mut rig = Rig::new();
    rig.engine
        .world_mut()
        .set_singleton(AssetRoot("game/assets".into()));
    let text = scene_of(&[
        r#"{"id": "1", "name": "File", "components": {"Picture": {"path": "..\\art\\a b.png"}}}"#,
        r#"{"id": "2", "components": {"Picture": {"path": "safi:demo"}}}"#,
        r#"{"id": "3", "components": {"Picture": {"path": ""}}}"#,
    ]);
    Scene::parse(text, "game/assets/levels/one.scene.json")
        .unwrap()
        .open(rig.engine.world_mut())
        .unwrap();
    assert_eq!(
        rig.get::<Picture>("File").path,
        AssetPath::new("art/a b.png")
    );
    for (file, path) in [
        ("game/assets/levels/one.scene.json", "../art/a b.png"),
        ("game/assets/art/one.scene.json", "a b.png"),
        ("one.scene.json", "game/assets/art/a b.png"),
        (
            "elsewhere/../deep/er/one.scene.json",
            "../../game/assets/art/a b.png",
        ),
    ] {
        let saved: Value =
            serde_json::from_str(&scene_text(rig.engine.world(), file).unwrap()).unwrap();
        let paths =
            [0, 1, 2].map(|nth| saved["entities"][nth]["components"]["Picture"]["path"].clone());
        assert_eq!(paths, [path, "safi:demo", ""]);
    }
}

#[test]
fn entities_from_code_never_take_an_id_that_the_file_has() {
    let mut rig = Rig::new();
    for round in 1..=4 {
        for _ in 0..10 {
            rig.engine.world_mut().spawn(Transform::IDENTITY);
        }
        let text = rig.text();
        rig = Rig::with(&text);
        // Frees a handle of the kind that the file's ids were made from.
        let first = rig.engine.world().entities().next().unwrap();
        rig.engine.world_mut().despawn(first);
        assert_eq!(rig.engine.world().entity_count(), 9 * round);
    }
}

#[test]
fn generated_entities_are_left_out_with_links_to_them() {
    let mut rig = Rig::new();
    let world = rig.engine.world_mut();
    let (made, below) = (world.spawn(Generated), world.spawn(Name::new("Below")));
    world.set_parent(below, made).unwrap();
    world.spawn((
        Name::new("Kept"),
        Follow {
            target: below,
            others: Vec::new(),
        },
    ));
    let mut other = Rig::new();
    assert_eq!(other.load(rig.text()).unwrap(), [""; 0]);
    assert_eq!(other.engine.world().entity_count(), 1);
}

#[test]
fn what_startup_adds_to_an_open_scene_is_not_saved_into_it() {
    let start = |text: Option<&str>| {
        let mut rig = Rig::new();
        let setup = |mut commands: Commands| _ = commands.spawn(Name::new("Camera"));
        rig.engine.add_system(Phase::Startup, setup).unwrap();
        text.inspect(|text| _ = rig.load(*text).unwrap());
        rig.tick();
        rig
    };
    assert!(start(None).text().contains("Camera"));
    assert_eq!(start(Some(LEVEL)).text(), Rig::with(LEVEL).text());
}

#[test]
fn a_value_that_would_not_load_is_not_saved() {
    let mut rig = Rig::with(LEVEL);
    let entity = rig.named("B2");
    rig.engine
        .world_mut()
        .get_mut::<Spin>(entity)
        .unwrap()
        .speed = f32::NAN;
    let error = scene_text(rig.engine.world(), FILE)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`Spin` of B2") && error.contains("not finite"),
        "{error}"
    );
    assert!(state_json(&rig.engine).contains("\"speed\": null"));
    rig.edit(rig.set("B2", "Spin/speed", 1));
    rig.text();
}

#[test]
fn the_state_has_the_mode_the_time_and_the_entities() {
    let mut rig = Rig::new();
    rig.load(LEVEL).unwrap();
    rig.play(30);
    let state: Value = serde_json::from_str(&state_json(&rig.engine)).unwrap();
    assert_eq!(state["mode"], "play");
    assert_eq!(state["checksum"], rig.engine.checksum().to_string());
    let time = json!({"frame_count": 30, "elapsed": 0.5, "fixed_steps": 30, "fixed_elapsed": 0.5, "fixed_overshoot": 0.0});
    assert_eq!(state["time"], time);
    assert_eq!(
        state["entities"][0]["components"]["Spin"],
        json!({"speed": 5.0, "turns": 33})
    );
    assert_eq!(
        (
            &state["entities"][2]["name"],
            &state["entities"][2]["parent"]
        ),
        (&json!("B1"), &json!("b"))
    );
}

#[test]
fn the_schema_lists_what_is_written() {
    let schema: Value = serde_json::from_str(SCENE_SCHEMA).unwrap();
    let saved: Value = serde_json::from_str(&Rig::with(LEVEL).text()).unwrap();
    let keys = |value: &Value| {
        value
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    };
    let with_singletons =
        Rig::with(r#"{"version": 2, "entities": [], "singletons": {"Spin": {}}}"#);
    let second: Value = serde_json::from_str(&with_singletons.text()).unwrap();
    let versions = serde_json::json!([saved["version"], second["version"]]);
    assert_eq!(schema["properties"]["version"]["enum"], versions);
    assert_eq!(keys(&schema["properties"]), keys(&second));
    let (entity, written) = (
        &schema["$defs"]["entity"]["properties"],
        &saved["entities"][0],
    );
    assert_eq!(keys(entity), keys(written));
    let transform = &entity["components"]["properties"]["Transform"]["properties"];
    assert_eq!(keys(transform), keys(&written["components"]["Transform"]));
}

#[test]
fn children_are_in_the_same_order_after_saving_and_opening() {
    let mut rig = Rig::with(LEVEL);
    rig.edit(create("Path", None));
    let path = rig.named("Path");
    for nth in 0..12 {
        rig.edit(create(&format!("Stop {nth}"), Some(path)));
    }
    let moved = rig.named("Stop 3");
    rig.engine.world_mut().set_parent(moved, path).unwrap();
    let stops = |rig: &Rig| {
        let world = rig.engine.world();
        let children = world.hierarchy().children(rig.named("Path"));
        children
            .map(|child| world.get::<Name>(child).unwrap().0.clone())
            .collect::<Vec<_>>()
    };
    let reopened = Rig::with(&rig.text());
    assert_eq!(stops(&reopened), stops(&rig));
    assert_eq!(reopened.text(), rig.text());
}

#[test]
fn defaults_and_unknown_fields_reach_flattened_and_tagged_types() {
    use serde::{Deserialize, Serialize};

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Size {
        width: f32,
        height: f32,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Hinge {
        Sprung { force: f32, delay: f32 },
    }
    #[derive(safi_core::ecs::Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Gate {
        #[serde(flatten)]
        size: Size,
        hinge: Hinge,
    }
    impl Default for Gate {
        fn default() -> Self {
            let size = Size {
                width: 1.0,
                height: 2.0,
            };
            Self {
                size,
                hinge: Hinge::Sprung {
                    force: 3.0,
                    delay: 4.0,
                },
            }
        }
    }

    let mut rig = Rig::new();
    rig.engine.world_mut().register::<Gate>();
    let entity = r#"{"id": "g", "name": "G", "components": {
        "Gate": {"width": 9, "paint": 1, "hinge": {"kind": "Sprung", "delay": 8, "oil": 1}}}}"#;
    let warnings = rig.load(scene_of(&[entity])).unwrap();
    assert!(
        warnings[0].ends_with(": Gate.hinge.oil, Gate.paint"),
        "{warnings:?}"
    );
    let size = Size {
        width: 9.0,
        height: 2.0,
    };
    assert_eq!(
        rig.get::<Gate>("G"),
        &Gate {
            size,
            hinge: Hinge::Sprung {
                force: 3.0,
                delay: 8.0
            }
        }
    );
}
