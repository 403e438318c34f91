//! A set of physics layers, by their names.

use egui::Ui;
use safi_core::ecs::Owner;
use serde::Deserialize;

use super::form::{Form, Part};
use crate::widgets;

pub(super) fn is_a_set(form: &Form) -> bool {
    matches!(
        (form.subject.component, form.pointer()),
        ("Collider", "/layers" | "/ignores") | ("safi.NavSettings" | "safi.Ragdoll", "/layers")
    )
}

/// So many layers are offered even if they have no names.
const OFFERED: usize = 8;

pub(super) fn show(form: &mut Form, ui: &mut Ui, part: Part) -> bool {
    #[derive(Default, Deserialize)]
    struct Layers {
        names: Vec<String>,
    }
    let json = form
        .subject
        .world
        .get_json(Owner::World, "safi.PhysicsLayers")
        .unwrap_or_default();
    let (Layers { names }, Some(bits)) = (
        serde_json::from_str(&json).unwrap_or_default(),
        part.value.as_u64(),
    ) else {
        return false;
    };
    let name = |nth: usize| {
        names
            .get(nth)
            .cloned()
            .unwrap_or_else(|| format!("layer {nth}"))
    };
    let is_on = |nth: &usize| bits >> nth & 1 == 1;
    let summary = match bits {
        0 => "none".into(),
        0xffff_ffff => "all".into(),
        _ => (0..32)
            .filter(is_on)
            .map(name)
            .collect::<Vec<_>>()
            .join(", "),
    };
    let mut row = form.row(ui, part.label);
    let menu = egui::ComboBox::from_id_salt(form.name())
        .width(row.available_width())
        .truncate()
        .selected_text(summary);
    let shown = menu
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .icon(|ui, rect, _, _| widgets::caret(ui, rect, true))
        .show_ui(&mut row, |ui| {
            for nth in (0..32).filter(|nth| {
                *nth < if names.is_empty() {
                    OFFERED
                } else {
                    names.len()
                } || is_on(nth)
            }) {
                if widgets::checkbox(ui, &mut is_on(&nth), &name(nth)).changed() {
                    form.set(bits ^ 1 << nth);
                }
            }
        });
    shown.response.accessible_name(form.name());
    true
}
