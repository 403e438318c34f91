//! An animator's parameters, and what it is playing.

use std::task::Poll;

use egui::{ProgressBar, Slider, Ui};
use safi_animation::{AnimationGraph, Animator};
use safi_core::ecs::Field;
use safi_visual::Assets;
use serde_json::json;

use super::form::{Form, Part};
use crate::status::Status;

pub(super) fn show(form: &mut Form, ui: &mut Ui, part: Part) -> bool {
    let (world, Field::Struct(fields)) = (form.subject.world, part.field) else {
        return false;
    };
    for (key, field) in fields
        .iter()
        .filter(|own| ["graph", "speed"].contains(&own.0))
    {
        form.struct_field(ui, key, field.as_ref(), part.value);
    }
    let shown = form
        .subject
        .entity
        .and_then(|entity| Animator::shown(world, entity));
    let Some(animator) = shown.filter(|own| !own.graph.is_empty()) else {
        return true;
    };
    let Poll::Ready(Ok(graph)) = Assets::of(world).request::<AnimationGraph>(&animator.graph)
    else {
        return true;
    };
    let (ranges, heading) = (graph.parameter_ranges(), |ui: &mut Ui, text| {
        _ = ui.label(
            egui::RichText::new(text)
                .small()
                .color(crate::theme::ACCENT),
        )
    });
    if !ranges.is_empty() {
        heading(ui, "Parameters");
    }
    for (name, [least, most]) in ranges {
        let mut value = animator
            .get(name)
            .or(graph.parameters.get(name).copied())
            .unwrap_or(0.0);
        let mut row = form.row(ui, name);
        row.spacing_mut().slider_width = (row.available_width() - 56.0).max(20.0);
        let slider = Slider::new(&mut value, least..=most.max(least + 1.0))
            .clamping(egui::SliderClamping::Never)
            .max_decimals(2);
        if row
            .add(slider)
            .accessible_name(format!("Parameter {name}"))
            .changed()
        {
            let name = name.to_owned();
            form.set_each(move |old| {
                let mut new = old.clone();
                new["parameters"][&name] = json!(value);
                new
            });
        }
    }
    let mut triggers: Vec<_> = graph
        .triggers()
        .filter(|_| form.subject.status != Status::Editing)
        .collect();
    triggers.sort_unstable();
    triggers.dedup();
    for name in triggers {
        if form.row(ui, name).button("Trigger").clicked() {
            let name = name.to_owned();
            form.set_each(move |old| {
                let mut new = old.clone();
                new["triggers"] = json!([name]);
                new
            });
        }
    }
    heading(ui, "Playing");
    let mut bar = |label: &str, name: &str, weight: f32, color: egui::Color32| {
        let bar = ProgressBar::new(weight)
            .corner_radius(2)
            .fill(color.gamma_multiply(0.45));
        form.row(ui, label)
            .add(bar.text(format!("{name}  {:.0}%", weight * 100.0)));
    };
    let mut layer = "";
    for state in animator.weights() {
        let is_first = std::mem::replace(&mut layer, state.layer) != state.layer;
        bar(
            if is_first { layer } else { "" },
            state.state,
            state.weight,
            crate::theme::ACCENT,
        );
        let clips = animator.clip_weights(&graph, layer, state.state);
        for &(clip, weight) in clips.iter().filter(|_| is_first && clips.len() > 1) {
            bar("", clip, weight * state.weight, egui::Color32::GRAY);
        }
    }
    true
}
