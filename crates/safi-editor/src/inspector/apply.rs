//! Turns what the user changed in a form into edits.

use egui::Ui;
use safi_core::Edit;
use safi_core::ecs::{self, ComponentType, Entity, Owner};
use safi_document::SceneEdit;
use serde_json::Value;

use super::form::{Change, Derive, NewValue};
use crate::context::EditorContext;
use crate::looks;

/// Makes the changes to every entity as one step of undo, or with no entities to the singleton.
pub(super) fn apply(
    ui: &Ui,
    cx: &mut EditorContext,
    entities: &[Entity],
    component: &str,
    shown: &Value,
    changes: Vec<Change>,
) -> Result<(), ecs::Error> {
    let world = cx.engine.world();
    let mut values: Vec<(String, Derive)> = Vec::new();
    for Change { pointer, value } in changes {
        let value = match (value, world.component_type(component)) {
            (NewValue::Exact(value), _) => value,
            (NewValue::Partial(tries), Some(known)) => complete(known, shown, &pointer, tries)?,
            (NewValue::Partial(_), None) => continue,
            (NewValue::Derived(change), _) => {
                values.push((pointer, change));
                continue;
            }
        };
        values.push((pointer, Box::new(move |_| value.clone())));
    }
    if entities.is_empty() {
        set_singleton(ui, cx, component, shown, values);
        return Ok(());
    }
    let mut edits = Vec::new();
    for &entity in entities {
        let text = world.get_json(entity, component).unwrap_or_default();
        let Ok(held) = serde_json::from_str::<Value>(&text) else {
            continue;
        };
        // Another entity may hold another variant, or a shorter list.
        edits.extend(values.iter().filter_map(|(pointer, value)| {
            Some(SceneEdit::Set {
                entity,
                component: component.to_owned(),
                value: value(held.pointer(pointer)?),
                pointer: pointer.clone(),
            })
        }));
    }
    let field = match &values[..] {
        [(pointer, _)] => (pointer.split('/')).rfind(|key| key.parse::<usize>().is_err()),
        _ => None,
    };
    let what = field
        .filter(|key| !key.is_empty())
        .unwrap_or(looks::component_title(component));
    cx.drag(ui, &cx.label(&format!("Set {what} of"), entities), edits);
    Ok(())
}

/// A setting is the player's, so no scene stores it.
fn set_singleton(
    ui: &Ui,
    cx: &mut EditorContext,
    name: &str,
    shown: &Value,
    values: Vec<(String, Derive)>,
) {
    let (is_setting, mut edits) = (cx.engine.setting_names().any(|one| one == name), Vec::new());
    for (pointer, value) in values {
        let (component, value) = (
            name.to_owned(),
            value(shown.pointer(&pointer).unwrap_or(&Value::Null)),
        );
        match is_setting {
            true => cx.send(Edit::SetField {
                owner: Owner::World,
                component,
                json: value.to_string(),
                pointer,
            }),
            false => edits.push(SceneEdit::SetSingleton {
                component,
                pointer,
                value,
            }),
        }
    }
    if !edits.is_empty() {
        cx.drag(ui, &format!("Set {}", looks::component_title(name)), edits);
    }
}

fn complete(
    known: &ComponentType,
    shown: &Value,
    pointer: &str,
    attempts: Vec<Value>,
) -> Result<Value, ecs::Error> {
    let mut result = Ok(Value::Null);
    for attempt in attempts {
        let mut whole = shown.clone();
        if let Some(part) = whole.pointer_mut(pointer) {
            *part = attempt;
        }
        result = known.inspect(&whole).map(|(_, text)| {
            let whole: Value = serde_json::from_str(&text).unwrap_or_default();
            whole.pointer(pointer).cloned().unwrap_or_default()
        });
        if result.is_ok() {
            break;
        }
    }
    result
}
