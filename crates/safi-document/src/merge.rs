//! Merging two versions of a scene by entity and field, where git would go by lines.

use std::collections::HashMap;

use safi_level::{NAME, OVERRIDES, Scene, SceneError, Source, cause_of, format_json};
use serde_json::{Map, Value, json};

use crate::Result;

/// The outcome of [`merge_scenes`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// A scene whose outline is sound.
    pub text: String,
    /// What the two sides disagree about, and what was done about each.
    pub conflicts: Vec<String>,
    /// Whether either side had comments, which the text lacks.
    pub dropped_comments: bool,
}

/// Combines the changes that `ours` and `theirs` each made to `base`. It needs no component types.
///
/// Where both changed a field, ours wins. An entity that one side deleted and the other changed
/// stays. Each such case is listed as a conflict.
pub fn merge_scenes(base: &Scene, ours: &Scene, theirs: &Scene) -> Result<Merged, SceneError> {
    let mut conflicts = Vec::new();
    let (base_tree, our_tree, their_tree) = (by_id(base)?, by_id(ours)?, by_id(theirs)?);
    let merged = merge(
        Some(&base_tree),
        Some(&our_tree),
        Some(&their_tree),
        "",
        &mut conflicts,
    );
    let mut merged = merged.unwrap_or_default();
    let mut entities = merged["entities"].as_object().cloned().unwrap_or_default();
    mend_parents(&mut entities, &mut conflicts);
    let [of_base, of_ours, of_theirs] =
        [&base_tree, &our_tree, &their_tree].map(|tree| &tree["entities"]);
    let order = match (
        is_reordered(of_base, of_ours),
        is_reordered(of_base, of_theirs),
    ) {
        (false, true) => interleave(of_theirs, of_ours),
        (ours, theirs) => {
            let differs = ours && theirs && is_reordered(of_ours, of_theirs);
            conflicts.extend(differs.then(|| "/entities: kept our order, not theirs".to_owned()));
            interleave(of_ours, of_theirs)
        }
    };
    // Whichever side has singletons or overrides needs its version.
    let versions =
        [&our_tree, &their_tree].map(|tree| tree["version"].as_f64().unwrap_or(1.0) as u64);
    merged["version"] = versions[0].max(versions[1]).into();
    let entities = order
        .into_iter()
        .filter_map(|id| entities.swap_remove(id))
        .collect();
    if let Some(top) = merged.as_object_mut() {
        top.shift_remove("entities");
        top.insert("entities".to_owned(), entities);
    }
    Ok(Merged {
        text: format_json(&merged),
        conflicts,
        dropped_comments: Source::of(ours).had_comments || Source::of(theirs).had_comments,
    })
}

/// The file with its list of entities turned into an object.
fn by_id(scene: &Scene) -> Result<Value> {
    let invalid = |error: serde_json::Error| SceneError::Invalid {
        path: scene.path().to_owned(),
        line: error.line(),
        cause: cause_of(&error),
    };
    let mut tree: Value = serde_json::from_str(scene.text()).map_err(invalid)?;
    let entities = tree["entities"]
        .as_array_mut()
        .map(std::mem::take)
        .unwrap_or_default();
    // Parsing has checked that each entity has an id, and that it is text.
    let id = |entity: &Value| entity["id"].as_str().unwrap_or_default().to_owned();
    let entries = entities
        .into_iter()
        .map(|entity| (id(&entity), in_saved_form(entity)));
    tree["entities"] = Value::Object(entries.collect());
    Ok(tree)
}

/// A file written by hand can say the same thing in other ways, which are not changes.
fn in_saved_form(mut entity: Value) -> Value {
    let mut components = entity["components"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    let name = components
        .shift_remove(NAME)
        .unwrap_or_else(|| entity["name"].take());
    let mut saved = json!({ "id": entity["id"], "name": name, "parent": entity["parent"] });
    for (key, value) in entity.as_object().into_iter().flatten() {
        if key != "components" && saved.get(key).is_none() {
            saved[key] = value.clone();
        }
    }
    saved["components"] = Value::Object(components);
    saved
}

fn merge(
    base: Option<&Value>,
    ours: Option<&Value>,
    theirs: Option<&Value>,
    at: &str,
    conflicts: &mut Vec<String>,
) -> Option<Value> {
    let (our_fields, their_fields) = match (ours, theirs) {
        _ if theirs == base || theirs == ours => return ours.cloned(),
        _ if ours == base => return theirs.cloned(),
        (Some(Value::Object(ours)), Some(Value::Object(theirs)))
            if !are_variants(ours, theirs, at) =>
        {
            (ours, theirs)
        }
        (Some(ours), Some(theirs)) => {
            conflicts.push(format!("{at}: kept our {ours}, not their {theirs}"));
            return Some(ours.clone());
        }
        _ => {
            conflicts.push(format!(
                "{at}: deleted on one side and changed on the other, so kept"
            ));
            return ours.or(theirs).cloned();
        }
    };
    let added = their_fields
        .keys()
        .filter(|key| !our_fields.contains_key(*key));
    let mut merged: Map<_, _> = (our_fields.keys().chain(added))
        .filter_map(|key| {
            let base = base.and_then(|base| base.get(key));
            let at = format!("{at}/{key}");
            let value = merge(
                base,
                our_fields.get(key),
                their_fields.get(key),
                &at,
                conflicts,
            )?;
            Some((key.clone(), value))
        })
        .collect();
    if at.ends_with("/components") {
        merged.sort_keys();
    }
    Some(Value::Object(merged))
}

/// Two objects of one key each, within a component, are most likely an enum's variants.
fn are_variants(ours: &Map<String, Value>, theirs: &Map<String, Value>, at: &str) -> bool {
    // An override's keys are parts, components and pointers.
    (at.contains("/components/") || at.starts_with("/singletons/"))
        && at
            .split_once(OVERRIDES)
            .is_none_or(|(_, within)| within.contains("//"))
        && ours.len() == 1
        && theirs.len() == 1
        && ours.keys().ne(theirs.keys())
}

/// Makes a root of each entity whose parent the other side deleted or moved below it.
fn mend_parents(entities: &mut Map<String, Value>, conflicts: &mut Vec<String>) {
    let ids: Vec<String> = entities.keys().cloned().collect();
    let mut reached_from: HashMap<String, usize> = HashMap::new();
    for (start, id) in ids.iter().enumerate() {
        let mut here = id.clone();
        while !reached_from.contains_key(&here) {
            reached_from.insert(here.clone(), start);
            let Some(parent) = entities[&here]["parent"].as_str().map(str::to_owned) else {
                break;
            };
            if !entities.contains_key(&parent) || reached_from.get(&parent) == Some(&start) {
                conflicts.push(format!(
                    "/entities/{here}: cannot stay below {parent}, so made a root"
                ));
                entities[&here]["parent"] = Value::Null;
                break;
            }
            here = parent;
        }
    }
}

/// Whether two siblings that both have are in another order.
fn is_reordered(before: &Value, after: &Value) -> bool {
    let siblings = |side: &Value, other: &Value| {
        let all = side.as_object().into_iter().flatten();
        let shared = all.filter(|(id, one)| {
            other
                .get(id)
                .is_some_and(|same| same["parent"] == one["parent"])
        });
        let mut shared: Vec<_> = shared
            .map(|(id, one)| (one["parent"].to_string(), id.clone()))
            .collect();
        shared.sort_by(|a, b| a.0.cmp(&b.0));
        shared
    };
    siblings(before, after) != siblings(after, before)
}

/// Our order, with each entity that only they have after the one that it follows in their file.
fn interleave<'a>(ours: &'a Value, theirs: &'a Value) -> Vec<&'a str> {
    let ids = |side: &'a Value| {
        side.as_object()
            .into_iter()
            .flat_map(Map::keys)
            .map(String::as_str)
    };
    let mut following: HashMap<Option<&str>, Vec<&str>> = HashMap::new();
    let mut shared = None;
    for id in ids(theirs) {
        match ours.get(id) {
            Some(_) => shared = Some(id),
            None => following.entry(shared).or_default().push(id),
        }
    }
    let mut order = following.remove(&None).unwrap_or_default();
    for id in ids(ours) {
        order.push(id);
        order.extend(following.remove(&Some(id)).unwrap_or_default());
    }
    order
}
