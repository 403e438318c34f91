//! Widgets that plugins add. Each edits a copy of a Rust value, and what it changed becomes edits.

use std::any::type_name;
use std::cell::RefCell;
use std::rc::Rc;

use egui::{Event, Popup, Rect, Ui, UiBuilder};
use safi_core::ecs::{Component, Entity, Field, World, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::form::{Change, Form, NewValue, Part, Widget};
use super::signature::Signature;
use crate::log::Level;
use crate::{failure, theme};

/// A number field gives up its text two passes after it loses the keyboard.
const GRACE_PASSES: u64 = 2;

#[derive(Default)]
pub(crate) struct PluginWidgets(pub(crate) Vec<Rc<Widget>>);

/// What an Inspector widget can read. A whole component's widget also lays out its rows with it.
pub struct WidgetContext<'a> {
    form: Form<'a>,
    part: Part<'a>,
}

impl<'a> WidgetContext<'a> {
    /// The world.
    pub fn world(&self) -> &'a World {
        self.form.subject.world
    }

    /// The entity whose value is shown, which is the last of several. `None` for a singleton.
    pub fn entity(&self) -> Option<Entity> {
        self.form.subject.entity
    }

    /// A row that lines up with the Inspector's own. `add` fills the room beside the label, which
    /// grows downwards to fit.
    pub fn row<R>(&mut self, ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
        let name = format!("{} {label}", self.form.name());
        cell(&mut self.form, ui, label, &name, add)
    }

    /// The usual rows for all of the component's fields. They make their own edits.
    pub fn fields(&mut self, ui: &mut Ui) {
        self.form.fields(ui, self.part.field, self.part.value);
    }

    /// The usual row for one field of a struct, by its name in scene files.
    pub fn field(&mut self, ui: &mut Ui, name: &str) {
        let found = match self.part.field {
            Field::Struct(fields) => fields.iter().find(|(key, _)| *key == name),
            _ => None,
        };
        match found {
            Some((key, field)) => {
                (self.form).struct_field(ui, key, field.as_ref(), self.part.value)
            }
            None => {
                let text = format!("{} has no field `{name}`", self.form.name());
                ui.colored_label(theme::AMBER, text);
            }
        }
    }
}

pub(crate) fn for_component<C: Component + Serialize + DeserializeOwned>(
    show: impl Fn(&mut Ui, &mut C, &mut WidgetContext<'_>) + 'static,
) -> Widget {
    Widget {
        whole: true,
        fits: Box::new(|form, _| shows::<C>(form)),
        show: Box::new(typed(true, show)),
    }
}

pub(crate) fn for_field<
    C: Component + DeserializeOwned,
    T: Serialize + DeserializeOwned + 'static,
>(
    path: &str,
    show: impl Fn(&mut Ui, &mut T, &WidgetContext<'_>) + 'static,
) -> Result<Widget, String> {
    let path = path.trim_start_matches('/');
    let first = path.split('/').next().unwrap_or_default();
    if let Some(Signature::Fields(names)) = Signature::of::<C>()
        && !names.contains(&first)
    {
        let (component, names) = (type_name::<C>(), names.join("`, `"));
        return Err(format!(
            "`{component}` has no field `{first}` to give a widget: it has `{names}`"
        ));
    }
    let pointer = format!("/{path}");
    let is_option = T::deserialize(Value::Null).is_ok();
    Ok(Widget {
        whole: false,
        // An option and its content share a pointer.
        fits: Box::new(move |form, part| {
            let outside = matches!(part.field, Field::Option(_)) && !is_option;
            form.pointer() == pointer && !outside && shows::<C>(form)
        }),
        show: Box::new(typed(false, move |ui, value, cx| show(ui, value, cx))),
    })
}

pub(crate) fn for_type<T: Serialize + DeserializeOwned + 'static>(
    show: impl Fn(&mut Ui, &mut T, &WidgetContext<'_>) + 'static,
) -> Result<Widget, String> {
    let signature = Signature::of::<T>().ok_or_else(|| {
        format!(
            "`{}` cannot have a widget, because serde does not tell it from other types: \
             give it named fields, or use `add_field_widget`",
            type_name::<T>()
        )
    })?;
    // Another type may have fields of the same names, but with other types.
    let survives = |value: &Value| {
        let again = T::deserialize(value).and_then(|read| to_json(&read));
        again.is_ok_and(|again| again == *value)
    };
    Ok(Widget {
        whole: false,
        fits: Box::new(move |_, part| signature.matches(part.field) && survives(part.value)),
        show: Box::new(typed(false, move |ui, value, cx| show(ui, value, cx))),
    })
}

fn shows<C: Component>(form: &Form) -> bool {
    form.subject.world.component_name::<C>() == Some(form.subject.component)
}

/// Goes through text, as components do, so that an `f32` keeps its shortest digits.
fn to_json(value: &impl Serialize) -> serde_json::Result<Value> {
    serde_json::from_str(&serde_json::to_string(value)?)
}

/// Adapts a widget for a `T` to the form's JSON. If it fails, the usual rows show under the error.
fn typed<T: Serialize + DeserializeOwned>(
    whole: bool,
    show: impl Fn(&mut Ui, &mut T, &mut WidgetContext<'_>),
) -> impl Fn(&mut Form, &mut Ui, Part) -> bool {
    let panicked = RefCell::new(None::<String>);
    move |form, ui, part| {
        let name = form.name().to_owned();
        if panicked.borrow().is_some() {
            (panicked.borrow_mut()).take_if(|message| failure::show(ui, message));
            return false;
        }
        let read = T::deserialize(part.value).and_then(|value| Ok((to_json(&value)?, value)));
        let (before, mut value) = match read {
            Ok(read) => read,
            Err(cause) => {
                let text = format!(
                    "{name} does not fit its widget for `{}`: {cause}",
                    type_name::<T>()
                );
                ui.colored_label(theme::AMBER, text);
                return false;
            }
        };
        let (log, corner) = (form.subject.log, ui.cursor().min);
        let mut cx = WidgetContext {
            form: form.fork(),
            part,
        };
        let run = || {
            let add = |ui: &mut Ui| show(ui, &mut value, &mut cx);
            match whole {
                true => _ = ui.scope(add),
                false => cell(form, ui, part.label, &name, add),
            }
        };
        if let Some(message) = failure::catch(log, format_args!("The widget for {name}"), run) {
            panicked.replace(Some(message));
            return true;
        }
        form.changes.append(&mut cx.form.changes);
        let area = Rect::from_min_max(corner, egui::pos2(ui.max_rect().right(), ui.cursor().top()));
        if is_in_use(ui, form.pointer(), area) {
            match to_json(&value) {
                Ok(after) => {
                    differences(form.pointer().to_owned(), &before, after, &mut form.changes)
                }
                Err(cause) => log.push(Level::Warning, format!("{name}: {cause}")),
            }
        }
        true
    }
}

/// Starts a row, and lets `add` fill the room beside its label.
fn cell<R>(
    form: &mut Form,
    ui: &mut Ui,
    label: &str,
    name: &str,
    add: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = form.row(ui, label);
    let (rect, id) = (row.max_rect(), row.make_persistent_id("widget"));
    let mut cell = ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect));
    let clip = Rect::from_x_y_ranges(rect.expand(1.0).x_range(), ui.clip_rect().y_range());
    cell.shrink_clip_rect(clip);
    // A slider and its number then fill the row.
    let spacing = cell.spacing_mut();
    spacing.interact_size.x = 56.0;
    spacing.slider_width = (rect.width() - 62.0).max(20.0);
    spacing.combo_width = rect.width();
    let result = cell.name_inputs(name, add);
    ui.add_space((cell.min_rect().bottom() - rect.bottom()).max(0.0));
    result
}

/// Whether the user is working in `area`, or in a popup opened from it. Other changes are ignored:
/// egui's sliders clamp what they are shown, and merely looking at an entity must not edit it.
fn is_in_use(ui: &Ui, pointer: &str, area: Rect) -> bool {
    let ctx = ui.ctx();
    let (pressed, held, other) = ui.input(|input| {
        let wheel = input.smooth_scroll_delta() != egui::Vec2::ZERO;
        let assisted = |event: &Event| matches!(event, Event::AccessKitActionRequest(_));
        let pointer = &input.pointer;
        let pressed = pointer.any_pressed() || pointer.any_released() || wheel;
        (
            pressed,
            pointer.any_down(),
            input.events.iter().any(assisted),
        )
    });
    let focused = ui.memory(|memory| memory.focused());
    let focused = focused.and_then(|id| ctx.read_response(id));
    let has_keyboard = focused.is_some_and(|field| area.contains(field.rect.center()));
    let (id, now) = (
        ui.make_persistent_id((pointer, "in use")),
        ctx.cumulative_pass_nr(),
    );
    let last = ui.data(|data| data.get_temp::<u64>(id));
    let lately = last.is_some_and(|last| now <= last + GRACE_PASSES);
    let goes_on = lately && (held || Popup::is_any_open(ctx));
    let active = pressed && ui.rect_contains_pointer(area) || has_keyboard || other || goes_on;
    if active {
        ui.data_mut(|data| data.insert_temp(id, now));
    }
    active || lately
}

/// Finds the smallest parts that differ, so that other selected entities keep the rest of theirs.
fn differences(pointer: String, before: &Value, after: Value, changes: &mut Vec<Change>) {
    let down = |key: &str| json::pointer_to(&pointer, key);
    match (before, after) {
        (_, after) if *before == after => {}
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            for (key, value) in new {
                differences(down(&key), &old[&key], value, changes);
            }
        }
        // Items that change together, as in a rotation or a sorted list, only make sense together.
        (Value::Array(old), Value::Array(new))
            if old.len() == new.len()
                && old.iter().zip(&new).filter(|(a, b)| a != b).count() == 1 =>
        {
            for (index, value) in new.into_iter().enumerate() {
                differences(down(&index.to_string()), &old[index], value, changes);
            }
        }
        (_, after) => changes.push(Change {
            pointer,
            value: NewValue::Exact(after),
        }),
    }
}
