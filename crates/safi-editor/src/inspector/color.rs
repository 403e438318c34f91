//! The field for a colour.

use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::{Hsva, gamma_from_linear, linear_from_gamma};
use egui::{Color32, Popup, PopupCloseBehavior, Role, Sense, Ui, WidgetInfo, vec2};
use safi_core::ecs::Field;
use serde_json::Value;

use super::form::Form;
use crate::theme::{self, ROW};
use crate::widgets;

const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

/// A struct of `r`, `g`, `b` and perhaps `a` is sRGB. Three or four floats named as a colour are
/// linear.
pub(crate) fn is_color(label: &str, field: &Field) -> bool {
    match field {
        Field::Struct(fields) => {
            let mut named = fields.iter().zip(CHANNELS);
            (3..=4).contains(&fields.len())
                && named.all(|((key, field), name)| *key == name && *field == Some(Field::Float))
        }
        Field::Tuple(_, items) => {
            let mut words = label.split('_');
            (3..=4).contains(&items.len())
                && items.iter().all(|item| *item == Field::Float)
                && words.any(|word| ["color", "colour", "tint", "emissive"].contains(&word))
        }
        _ => false,
    }
}

pub(crate) fn show(form: &mut Form, ui: &mut Ui, label: &str, value: &Value) {
    let srgb = value.is_object();
    let channel = |index: usize| value.get(index).or(value.get(CHANNELS[index]));
    let count = if channel(3).is_some() { 4 } else { 3 };
    let [r, g, b, a] = [0, 1, 2, 3].map(|index| {
        let number = channel(index).and_then(Value::as_f64).unwrap_or(1.0) as f32;
        if srgb && index < 3 {
            linear_from_gamma(number)
        } else {
            number
        }
    });
    let mut row = form.row(ui, label);
    // Grey has no hue, so the picker's own state lasts while it gives this colour.
    let id = row.make_persistent_id("picker");
    let gives_this = |picker: &Hsva| {
        let mut pairs = picker.to_rgba_unmultiplied().into_iter().zip([r, g, b, a]);
        pairs.all(|(one, other)| (one - other).abs() < 2e-3)
    };
    let before = (row.data(|data| data.get_temp(id)).filter(gives_this))
        .unwrap_or_else(|| Hsva::from_rgba_unmultiplied(r, g, b, a));
    let mut color = before;

    let size = vec2((row.available_width() - 86.0).max(ROW), ROW - 2.0);
    let (rect, swatch) = row.allocate_exact_size(size, Sense::CLICK);
    swatch.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, form.name()));
    if a < 1.0 {
        show_color_at(row.painter(), color.into(), rect);
    } else {
        row.painter().rect_filled(rect, theme::ROUND, color);
    }
    Popup::menu(&swatch)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            ui.spacing_mut().slider_width = 260.0;
            let alpha = [Alpha::Opaque, Alpha::OnlyBlend][count - 3];
            ui.name_inputs("Colour", |ui| color_picker_hsva_2d(ui, &mut color, alpha));
        });

    let bytes = before.to_srgba_unmultiplied();
    let shown = &bytes[..if a < 1.0 { 4 } else { 3 }];
    let digits: String = shown.iter().map(|byte| format!("{byte:02x}")).collect();
    let name = format!("{} hex", form.name());
    if let (_, Some(text)) = widgets::committed_text(&mut row, &name, &format!("#{digits}"))
        && let Ok(typed) = Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#')))
    {
        color = Hsva::from_srgba_unmultiplied(typed.to_srgba_unmultiplied());
    }

    if color == before {
        return;
    }
    row.data_mut(|data| data.insert_temp(id, color));
    let linear = color.to_rgba_unmultiplied();
    let numbers = (0..count).map(|index| {
        let number = if srgb && index < 3 {
            gamma_from_linear(linear[index])
        } else {
            linear[index]
        };
        // Short numbers make readable files.
        (f64::from(number) * 1e4).round() / 1e4
    });
    form.set(match srgb {
        true => Value::from_iter(CHANNELS.into_iter().zip(numbers)),
        false => Value::from_iter(numbers),
    });
}
