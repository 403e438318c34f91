use std::collections::BTreeMap;

use safi_ecs::{Component, Entity, FRESH, Field, World};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
enum Attack {
    Rest,
    Bite(u8),
    Spit {
        range: f32,
        #[serde(default)]
        spread: f32,
    },
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Monster {
    attack: Attack,
    prey: Option<Entity>,
    home: Option<[f32; 2]>,
    loot: BTreeMap<u8, bool>,
}

#[derive(Component, Clone, Serialize, Deserialize)]
enum Endless {
    More(Box<Endless>),
    End,
}

fn inspect<T: Component>(json: Value) -> Result<(Field, Value), String> {
    let found = World::new().register::<T>().inspect(&json);
    let (field, text) = found.map_err(|error| error.to_string())?;
    Ok((field, serde_json::from_str(&text).unwrap()))
}

#[test]
fn a_type_tells_what_its_json_cannot() {
    let json =
        json!({"attack": {"Bite": 3}, "prey": null, "home": [0.5, null], "loot": {"7": true}});
    let (field, again) = inspect::<Monster>(json.clone()).unwrap();
    assert_eq!(again, json);
    let variants = &["Rest", "Bite", "Spit"];
    let pair = Field::Tuple("", vec![Field::Float; 2]);
    let expected = [
        (
            "attack",
            Field::Enum(variants, Field::Integer(0, 255).into()),
        ),
        ("prey", Field::Option(Field::Link.into())),
        ("home", Field::Option(pair.into())),
        ("loot", Field::Map(vec![("7".into(), Field::Bool)])),
    ];
    let expected = expected.map(|(name, field)| (name, Some(field)));
    assert_eq!(field, Field::Struct(expected.into()));
}

#[test]
fn missing_parts_are_made_up_and_defaults_are_used() {
    let json = json!({"attack": {"Spit": FRESH}, "home": {FRESH: true}});
    assert_eq!(
        inspect::<Monster>(json).unwrap().1,
        json!({"attack": {"Spit": {"range": 1.0, "spread": 0.0}}, "prey": null, "home": [1.0, 1.0], "loot": {}})
    );
}

#[test]
fn what_cannot_be_read_or_made_up_is_an_error() {
    let unknown = inspect::<Monster>(json!({"attack": "Hug"})).unwrap_err();
    assert!(unknown.contains("Hug"), "{unknown}");
    let endless = inspect::<Endless>(FRESH.into()).unwrap_err();
    assert!(endless.contains("nested too deeply"), "{endless}");
}

#[test]
fn a_field_that_reads_borrowed_text_is_inspected_and_passed_over() {
    fn length<'de, D: serde::Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
        <&str>::deserialize(from).map(str::len)
    }
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Sign {
        #[serde(deserialize_with = "length")]
        letters: usize,
        height: u8,
    }
    let (_, again) = inspect::<Sign>(json!({"letters": "inn", "height": 2})).unwrap();
    assert_eq!(again, json!({"letters": 3, "height": 2}));
    let lacking = json!({"letters": "inn"});
    assert_eq!(
        World::new().register::<Sign>().missing_field(&lacking),
        Some("height")
    );
}
