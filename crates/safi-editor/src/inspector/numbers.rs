//! Fields for numbers, vectors and rotations.

use std::cell::Cell;

use egui::{Color32, DragValue, Rect, Ui, vec2};
use safi_core::ecs::Field;
use safi_core::glam::{EulerRot, Quat, Vec3};
use serde_json::{Number, Value};

use super::form::Form;
use crate::theme::{self, ROW};
use crate::widgets;

const AXIS_NAMES: [&str; 4] = ["x", "y", "z", "w"];
const GAP: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Plain,
    /// Held in radians and shown in degrees.
    Radians,
    Degrees,
    Whole(i64, u64),
}

impl Unit {
    fn of(label: &str, field: &Field) -> Self {
        let has = |words: &[&str]| label.split('_').any(|word| words.contains(&word));
        match field {
            Field::Integer(least, most) => Self::Whole(*least, *most),
            _ if has(&["degrees", "deg"]) => Self::Degrees,
            _ if has(&["angle", "angles", "radians", "fov", "yaw"]) => Self::Radians,
            _ => Self::Plain,
        }
    }
}

pub(crate) fn is_vector(items: &[Field]) -> bool {
    let number = |item: &Field| matches!(item, Field::Float | Field::Integer(..));
    (2..=4).contains(&items.len()) && items.iter().all(number)
}

pub(crate) fn single(form: &mut Form, ui: &mut Ui, label: &str, field: &Field, value: &Value) {
    let mut row = form.row(ui, label);
    let rect = row.max_rect();
    let unit = Unit::of(label, field);
    if let Some(new) = number(
        &mut row,
        rect,
        form.name(),
        None,
        unit,
        value,
        form.is_mixed(None),
    ) {
        form.set(new);
    }
}

pub(crate) fn vector(form: &mut Form, ui: &mut Ui, label: &str, items: &[Field], value: &Value) {
    let mut row = form.row(ui, label);
    for (axis, item) in items.iter().enumerate() {
        let unit = Unit::of(label, item);
        if let Some(new) = part(
            &mut row,
            form.name(),
            axis,
            items.len(),
            unit,
            &value[axis],
            form.is_mixed(Some(axis)),
        ) {
            form.set_item(axis, new);
        }
    }
}

/// A quaternion as degrees about X, Y and Z, applied in the order Z, X, Y.
pub(crate) fn rotation(form: &mut Form, ui: &mut Ui, label: &str, value: &Value) {
    let mut row = form.row(ui, label);
    let quat = quat_of(value);
    // Many angles give one rotation. Those last typed stay for as long as they give this one.
    let id = row.make_persistent_id("degrees");
    let typed = row.data(|data| data.get_temp::<Vec3>(id));
    let typed = typed.filter(|&typed| to_quat(typed).abs_diff_eq(quat, 1e-6));
    let mut degrees = typed.unwrap_or_else(|| degrees_of(quat));
    for axis in 0..3 {
        let shown = degrees[axis].into();
        if let Some(new) = part(
            &mut row,
            form.name(),
            axis,
            3,
            Unit::Degrees,
            &shown,
            form.is_mixed(None),
        ) {
            degrees[axis] = new.as_f64().unwrap_or(0.0) as f32;
            row.data_mut(|data| data.insert_temp(id, degrees));
            let is_mixed = form.is_mixed(None);
            form.set_each(move |held| {
                let mut own = if is_mixed {
                    degrees_of(quat_of(held))
                } else {
                    degrees
                };
                own[axis] = degrees[axis];
                to_quat(own).to_array().to_vec().into()
            });
        }
    }
}

fn quat_of(value: &Value) -> Quat {
    let parts = [0, 1, 2, 3].map(|index| value[index].as_f64().unwrap_or(0.0) as f32);
    Quat::from_vec4(safi_core::glam::Vec4::from(parts).normalize_or(Quat::IDENTITY.into()))
}

fn to_quat(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}

fn degrees_of(quat: Quat) -> Vec3 {
    let (y, x, z) = quat.to_euler(EulerRot::YXZ);
    Vec3::new(x, y, z).map(|radians| (radians.to_degrees() * 1e3).round() / 1e3)
}

fn part(
    row: &mut Ui,
    name: &str,
    axis: usize,
    count: usize,
    unit: Unit,
    value: &Value,
    is_mixed: bool,
) -> Option<Value> {
    let whole = row.max_rect();
    let pitch = (whole.width() + GAP) / count as f32;
    let corner = whole.min + vec2(pitch * axis as f32, 0.0);
    let rect = Rect::from_min_size(corner, vec2(pitch - GAP, ROW));
    let name = format!("{name} {}", AXIS_NAMES[axis]);
    number(
        row,
        rect,
        &name,
        Some(theme::AXES[axis]),
        unit,
        value,
        is_mixed,
    )
}

fn number(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    mark: Option<Color32>,
    unit: Unit,
    value: &Value,
    is_mixed: bool,
) -> Option<Value> {
    let mut cell = widgets::strip(ui, rect);
    cell.shrink_clip_rect(rect);
    cell.spacing_mut().button_padding.x = 3.0;
    cell.visuals_mut().widgets.inactive.weak_bg_fill = theme::WELL;
    // The field drops what has been typed when its value changes, so a moving one is held still.
    let id = cell.next_auto_id();
    let typing = cell.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id));
    let frozen = cell.data_mut(|data| data.remove_temp::<Value>(id));
    let value = frozen.unwrap_or_else(|| value.clone());
    if typing {
        cell.data_mut(|data| data.insert_temp(id, value.clone()));
    }
    let held = value.as_f64().unwrap_or(f64::NAN);
    let before = match unit {
        Unit::Radians => held.to_degrees(),
        _ => held,
    };
    let mut shown = before;
    let room = ((rect.width() - 8.0) / 7.4) as usize;
    // A float would round a big whole number, so one that is typed is also kept as it was.
    let typed = Cell::new(None::<i128>);
    let is_entered = Cell::new(false);
    let widget = DragValue::new(&mut shown)
        .min_size(rect.size())
        .clip_text(true)
        .update_while_editing(false)
        .clamp_existing_to_range(false)
        .custom_formatter(|number, _| match unit {
            _ if is_mixed && number == before => if typing { "" } else { "–" }.to_owned(),
            Unit::Whole(..) if number == before => value.to_string(),
            Unit::Whole(..) => format!("{number:.0}"),
            _ if typing => (number as f32).to_string(),
            _ => brief(
                number,
                room.saturating_sub(usize::from(unit != Unit::Plain)),
            ),
        })
        .custom_parser(|text| {
            let text = text.trim().trim_end_matches('°').replace(',', ".");
            typed.set(text.parse().ok());
            let number = evaluate(&text).filter(|n| (*n as f32).is_finite());
            is_entered.set(number.is_some());
            number
        });
    let widget = match unit {
        Unit::Plain => widget.speed((before.abs() * 0.002).max(0.01)),
        Unit::Radians | Unit::Degrees => widget.speed(0.5).suffix("°"),
        Unit::Whole(..) => widget.speed(0.2),
    };
    cell.add(widget).accessible_name(name);
    if let Some(color) = mark {
        let bar = Rect::from_min_size(rect.min + vec2(0.0, 4.0), vec2(2.0, ROW - 8.0));
        cell.painter().rect_filled(bar, 1.0, color);
    }
    // The field gives up its text in the frame after Escape, when the key is no longer seen.
    let escape = id.with("escape");
    if typing && cell.input(|input| input.key_pressed(egui::Key::Escape)) {
        cell.data_mut(|data| data.insert_temp(escape, true));
    } else if cell
        .data_mut(|data| data.remove_temp::<bool>(escape))
        .is_some()
    {
        return None;
    }
    // The others may lack even the value that this one has.
    let is_forced = is_mixed && is_entered.get();
    let moved = (shown as f32 != before as f32 || is_forced) && shown.is_finite();
    match unit {
        Unit::Whole(least, most) => {
            let dragged = (shown != before || is_forced).then_some(shown.round() as i128);
            let whole = typed.get().or(dragged)?.clamp(least.into(), most.into());
            let new = Number::from_i128(whole).map(Value::Number);
            new.filter(|new| *new != value || is_forced)
        }
        Unit::Radians => moved.then(|| shown.to_radians().into()),
        _ => moved.then(|| shown.into()),
    }
}

/// A number, or a sum such as `1+2*0.5`.
fn evaluate(text: &str) -> Option<f64> {
    // The evaluator would take the `m` of `2m` for a thousandth.
    let is_arithmetic = text
        .chars()
        .all(|c| c.is_ascii_digit() || "+-*/%^(). eE".contains(c));
    let sum = || fasteval::ez_eval(text, &mut fasteval::EmptyNamespace).ok();
    text.parse().ok().or_else(|| is_arithmetic.then(sum)?)
}

/// Up to three decimals, in about `room` characters.
pub(crate) fn brief(number: f64, room: usize) -> String {
    let size = number.abs();
    if size >= 1e7 || (1e-6..5e-4).contains(&size) {
        return format!("{number:.0e}");
    }
    let whole = format!("{number:.0}").len();
    let decimals = room.saturating_sub(whole + 1).min(3);
    let text = format!("{number:.decimals$}");
    let text = match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.'),
        false => &text,
    };
    if text == "-0" { "0" } else { text }.to_owned()
}
