//! A setting as its differences from the game's default, so that a later build's new defaults show.

use safi_core::ecs::json::pointer_to;
use serde_json::{Map, Value};

/// Values by their JSON pointers.
pub(super) type Differences = Map<String, Value>;

pub(super) fn between(default: &Value, value: &Value) -> Differences {
    let mut found = Map::new();
    add(default, value, "", &mut found);
    found
}

fn add(default: &Value, value: &Value, at: &str, found: &mut Differences) {
    match (default, value) {
        _ if default == value => {}
        // An object that has lost a key, as an enum does for another variant, counts whole.
        (Value::Object(old), Value::Object(new)) if old.keys().all(|key| new.contains_key(key)) => {
            for (key, value) in new {
                match old.get(key) {
                    Some(default) => add(default, value, &pointer_to(at, key), found),
                    None => _ = found.insert(pointer_to(at, key), value.clone()),
                }
            }
        }
        _ => _ = found.insert(at.to_owned(), value.clone()),
    }
}

/// Gives false if the pointer leads nowhere.
pub(super) fn apply(whole: &mut Value, pointer: &str, value: Value) -> bool {
    if let Some(place) = whole.pointer_mut(pointer) {
        *place = value;
        return true;
    }
    let Some((parent, key)) = pointer.rsplit_once('/') else {
        return false;
    };
    let object = whole.pointer_mut(parent).and_then(Value::as_object_mut);
    let key = key.replace("~1", "/").replace("~0", "~");
    object.map(|object| object.insert(key, value)).is_some()
}
