//! Helpers for tools that handle components as JSON.

use serde::de::Error as _;
use serde_json::Value;

use crate::Error;

/// The JSON pointer of `key` in the object at `within`.
pub fn pointer_to(within: &str, key: &str) -> String {
    format!("{within}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Sets fields in a component's JSON, and gives the new text. Each field is a JSON pointer, and its
/// value is exchanged for the old one, which is what an undo needs.
///
/// ```
/// let mut fields = [("/speed".to_owned(), 7.into())];
/// let json = safi_ecs::json::swap_fields("Spin", r#"{"speed": 5, "on": true}"#, &mut fields)?;
/// assert_eq!((json.as_str(), &fields[0].1), (r#"{"speed":7,"on":true}"#, &5.into()));
/// # Ok::<(), safi_ecs::Error>(())
/// ```
pub fn swap_fields(
    component: &str,
    json: &str,
    fields: &mut [(String, Value)],
) -> Result<String, Error> {
    let bad = |cause| Error::BadValue {
        component: component.to_owned(),
        cause,
    };
    let mut whole: Value = serde_json::from_str(json).map_err(bad)?;
    for (pointer, value) in fields {
        let missing =
            || serde_json::Error::custom(format_args!("there is no field at `{pointer}`"));
        std::mem::swap(
            whole.pointer_mut(pointer).ok_or_else(|| bad(missing()))?,
            value,
        );
    }
    Ok(whole.to_string())
}

/// A value that no typed field would take, for finding misspelled keys: if a component reads the same
/// with this under a key, its type ignores that key.
pub fn invalid_value() -> Value {
    serde_json::json!([[{ "": [0.5] }]])
}
