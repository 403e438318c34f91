//! Pieces that everything which handles components as JSON shares.

use serde_json::Value;

/// The JSON pointer of `key` in the object at `within`.
pub fn pointer_to(within: &str, key: &str) -> String {
    format!("{within}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// A value that no field would take. A key that accepts it is one that its type does not read.
pub fn nonsense() -> Value {
    serde_json::json!([[{ "": [0.5] }]])
}
