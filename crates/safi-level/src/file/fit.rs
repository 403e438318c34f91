//! Fitting a component's text to its type: defaults for what is left out, and what is extra.

use safi_core::ecs::json::{invalid_value, pointer_to};
use safi_core::ecs::{CheckedJson, ComponentType, Error};
use serde_json::Value;

use super::json::same_outline;
use crate::error::cause_of;
use crate::record::UnknownField;

pub(super) struct Misfit {
    /// Within the component's text, from 1.
    pub(super) line: usize,
    pub(super) cause: String,
}

impl From<Error> for Misfit {
    fn from(error: Error) -> Self {
        match error {
            Error::BadValue { cause, .. } => cause.into(),
            other => Self {
                line: 1,
                cause: other.to_string(),
            },
        }
    }
}

impl From<serde_json::Error> for Misfit {
    fn from(error: serde_json::Error) -> Self {
        Self {
            line: error.line(),
            cause: cause_of(&error),
        }
    }
}

/// The JSON with the fields that it leaves out, or what is wrong with it.
pub(crate) fn with_defaults(known: &ComponentType, text: &str) -> Result<String, String> {
    let fitted = fit(known, text, &mut Vec::new());
    fitted
        .map(|checked| checked.json)
        .map_err(|misfit| misfit.cause)
}

/// The component as its type writes it. Fields that the type does not have go to `unknown`.
pub(super) fn fit(
    known: &ComponentType,
    text: &str,
    unknown: &mut Vec<UnknownField>,
) -> Result<CheckedJson, Misfit> {
    let attempt = match known.check_json(text) {
        Ok(checked) if same_outline(text, &checked.json) => return Ok(checked),
        other => other.map(|checked| checked.json),
    };
    let given: Value = serde_json::from_str(text)?;
    let default = known
        .default_json()
        .and_then(|json| serde_json::from_str(&json).ok());
    let (mut whole, mut json) = match (attempt, &default) {
        (Ok(json), _) => (given, json),
        (Err(error), Some(default)) => complete(known, given, default, error.into(), text)?,
        (Err(error), None) => return Err(error.into()),
    };

    let mut gaps = Gaps::default();
    gaps.find(&whole, &serde_json::from_str(&json)?, "");
    if let Some(pointer) = gaps.not_finite {
        let line = line_of_key(text, &pointer);
        return Err(Misfit {
            line,
            cause: "a number is too large to be finite".to_owned(),
        });
    }
    // Serde reads a missing `Option` as `None`, whatever the type's default has there.
    let mut filled = false;
    for (within, key) in gaps.nulls {
        let wanted = default
            .as_ref()
            .and_then(|all| all.pointer(&within)?.get(&key));
        if let Some(wanted) = wanted.filter(|value| !value.is_null()) {
            filled |= insert(&mut whole, &within, &key, wanted.clone());
        }
    }
    if filled {
        json = known.normalize_json(&whole.to_string())?;
    }

    // A key that is not written back may be an alias, or a default that the type skips. It is
    // unknown only if an invalid value in its place changes nothing. serde_ignored would miss the keys of
    // flattened, internally tagged and untagged types.
    let ignores = |extras: &[(String, String)]| {
        let mut spoiled = whole.clone();
        for (within, key) in extras {
            insert(&mut spoiled, within, key, invalid_value());
        }
        known
            .normalize_json(&spoiled.to_string())
            .is_ok_and(|other| other == json)
    };
    let mut by_key = std::collections::BTreeMap::<_, Vec<_>>::new();
    if !gaps.extras.is_empty() && !ignores(&gaps.extras) {
        for extra in &gaps.extras {
            by_key
                .entry(extra.1.clone())
                .or_default()
                .push(extra.clone());
        }
        let suspects: Vec<_> = by_key.into_iter().collect();
        let mut read = Vec::new();
        find_read_keys(&suspects, &ignores, &mut read);
        gaps.extras.retain(|(_, key)| !read.contains(key));
    }
    unknown.extend(gaps.extras.into_iter().filter_map(|(within, key)| {
        Some(UnknownField {
            component: known.name().to_owned(),
            value: whole.pointer(&within)?.get(&key)?.clone(),
            within,
            key,
        })
    }));
    let mut checked = known.check_json(&json).unwrap_or_default();
    checked.json = json;
    Ok(checked)
}

/// A pointer to an object, and a key.
type Place = (String, String);

/// Halves the suspects, so that a file with very many extra keys takes few attempts.
fn find_read_keys(
    suspects: &[(String, Vec<Place>)],
    ignores: &dyn Fn(&[Place]) -> bool,
    read: &mut Vec<String>,
) {
    let places: Vec<Place> = suspects
        .iter()
        .flat_map(|(_, places)| places.clone())
        .collect();
    match suspects {
        _ if ignores(&places) => {}
        [] => {}
        [(key, _)] => read.push(key.clone()),
        _ => {
            let (first, second) = suspects.split_at(suspects.len() / 2);
            find_read_keys(first, ignores, read);
            find_read_keys(second, ignores, read);
        }
    }
}

/// Adds just the fields that the type asks for. Merging in the whole default would also add its
/// enum variants and its maps' entries.
fn complete(
    known: &ComponentType,
    mut value: Value,
    default: &Value,
    mut misfit: Misfit,
    text: &str,
) -> Result<(Value, String), Misfit> {
    if value.as_object().is_some_and(|fields| fields.is_empty()) {
        return Ok((default.clone(), known.normalize_json(&default.to_string())?));
    }
    // A `Value` keeps only the last of a repeated key. If that hides the text's fault, stop here.
    let fault = known.normalize_json(&value.to_string()).err();
    if fault.is_none_or(|fault| Misfit::from(fault).cause != misfit.cause) {
        return Err(misfit);
    }
    while let Some(key) = known.missing_field(&value)
        && add_field(&mut value, default, key)
    {
        let pretty = serde_json::to_string_pretty(&value)?;
        match known.normalize_json(&pretty) {
            Ok(json) => return Ok((value, json)),
            Err(error) => {
                misfit = error.into();
                // The filled text has other lines: go by the last key before the fault.
                let before = pretty.lines().take(misfit.line);
                let key = before.filter_map(|line| line.split_once("\": ")).last();
                misfit.line = key.map_or(1, |(key, _)| line_of_key(text, &key.trim_start()[1..]));
            }
        }
    }
    Err(misfit)
}

/// The first line that has the last key of `pointer`.
fn line_of_key(text: &str, pointer: &str) -> usize {
    let key = pointer
        .rsplit('/')
        .find(|key| key.parse::<usize>().is_err());
    let quoted = format!("\"{}\"", key.unwrap_or_default());
    text.lines()
        .position(|line| line.contains(&quoted))
        .unwrap_or(0)
        + 1
}

fn add_field(value: &mut Value, default: &Value, key: &str) -> bool {
    let (Value::Object(fields), Value::Object(defaults)) = (value, default) else {
        return false;
    };
    let mut added = false;
    for (name, default) in defaults {
        match fields.get_mut(name) {
            Some(inner) => added |= add_field(inner, default, key),
            None if name == key => added |= fields.insert(name.clone(), default.clone()).is_none(),
            None => {}
        }
    }
    added
}

fn insert(whole: &mut Value, within: &str, key: &str, value: Value) -> bool {
    let object = whole.pointer_mut(within).and_then(Value::as_object_mut);
    object
        .map(|object| object.insert(key.to_owned(), value))
        .is_some()
}

/// How what the type wrote back differs from what it was given.
#[derive(Default)]
struct Gaps {
    extras: Vec<Place>,
    /// Left out, and written back as `null`.
    nulls: Vec<Place>,
    not_finite: Option<String>,
}

impl Gaps {
    fn find(&mut self, given: &Value, written: &Value, at: &str) {
        match (given, written) {
            (Value::Number(_), Value::Null) => self.not_finite = Some(at.to_owned()),
            (Value::Object(given), Value::Object(written)) => {
                for (key, value) in given {
                    match written.get(key) {
                        Some(other) => self.find(value, other, &pointer_to(at, key)),
                        None => self.extras.push((at.to_owned(), key.clone())),
                    }
                }
                let nulls = written
                    .iter()
                    .filter(|(key, value)| value.is_null() && !given.contains_key(*key));
                self.nulls
                    .extend(nulls.map(|(key, _)| (at.to_owned(), key.clone())));
            }
            (Value::Array(given), Value::Array(written)) => {
                for (nth, (value, other)) in given.iter().zip(written).enumerate() {
                    self.find(value, other, &format!("{at}/{nth}"));
                }
            }
            _ => {}
        }
    }
}
