//! The questions that a right click on a field or an entity offers.

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{DragValue, PopupCloseBehavior, Ui};
use safi_core::ecs::{Entity, Owner};
use safi_timeline::inquiry::{Condition, Direction, Subject};
use serde_json::Value;

use crate::command::Command;
use crate::context::EditorContext;
use crate::theme;

const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// About the part of a component at a JSON pointer.
pub(crate) struct Question {
    pointer: String,
    /// `None` asks for a graph.
    search: Option<(Condition, Direction)>,
}

impl Question {
    pub(crate) fn ask(self, cx: &mut EditorContext, owner: Owner, component: &str) {
        let (component, pointer) = (component.to_owned(), self.pointer);
        let (Some(timeline), subject) = (
            &mut cx.timeline,
            Subject::Field {
                owner,
                component,
                pointer,
            },
        ) else {
            return;
        };
        match self.search {
            Some((condition, direction)) => timeline.find(subject, condition, direction),
            None => {
                timeline.watch(subject);
                cx.commands.push(Command::ShowGraphs);
            }
        }
    }
}

pub(crate) fn field(ui: &mut Ui, pointer: &str, value: &Value) -> Option<Question> {
    ui.set_min_width(170.0);
    let about = |search| Question {
        pointer: pointer.to_owned(),
        search,
    };
    let mut asked = ui.button("Watch as a graph").clicked().then(|| about(None));
    ui.separator();
    for (name, direction) in [
        ("Go to previous change", Direction::Backward),
        ("Go to next change", Direction::Forward),
    ] {
        if ui.button(name).clicked() {
            asked = Some(about(Some((Condition::Changes, direction))));
        }
    }
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (_, shown) = SubMenuButton::new("Break when it")
        .config(stays_open)
        .ui(ui, |ui| break_form(ui, pointer, value));
    asked.or(shown.and_then(|shown| shown.inner))
}

/// What the form for a break holds while it is open.
#[derive(Clone, Copy, Default)]
struct Draft {
    axis: Option<usize>,
    /// A place in the list of conditions.
    kind: usize,
    threshold: f64,
}

fn break_form(ui: &mut Ui, pointer: &str, value: &Value) -> Option<Question> {
    // A menu's style takes the frames off what is a form here.
    ui.set_style(ui.ctx().global_style());
    ui.visuals_mut().widgets.inactive.bg_stroke.color = theme::FAINT;
    let id = egui::Id::unique(("break", pointer));
    let mut draft: Draft = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let is_numeric = |value: &Value| value.is_number() || value.is_null();
    let parts = value
        .as_array()
        .filter(|all| all.len() <= AXES.len() && all.iter().all(is_numeric));
    if let Some(parts) = parts {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut draft.axis, None, "Any part");
            for (nth, axis) in AXES.iter().enumerate().take(parts.len()) {
                ui.selectable_value(&mut draft.axis, Some(nth), axis.to_uppercase());
            }
        });
    }
    ui.radio_value(&mut draft.kind, 0, "Changes");
    if parts.is_some() || is_numeric(value) {
        ui.horizontal(|ui| {
            ui.radio_value(&mut draft.kind, 1, "Crosses");
            if ui
                .add(DragValue::new(&mut draft.threshold).speed(0.05))
                .accessible_name("Value to cross")
                .changed()
            {
                draft.kind = 1;
            }
        });
    }
    ui.radio_value(&mut draft.kind, 2, "Becomes NaN");
    ui.data_mut(|data| data.insert_temp(id, draft));
    let ways = [
        ("Search back", Direction::Backward),
        ("Search forward", Direction::Forward),
    ];
    let chosen =
        ui.horizontal(|ui| ways.map(|(name, way)| ui.button(name).clicked().then_some(way)));
    let direction = chosen.inner.into_iter().flatten().next()?;
    ui.close();
    let condition = [
        Condition::Changes,
        Condition::Crosses(draft.threshold),
        Condition::BecomesNan,
    ][draft.kind];
    let axis = draft.axis.filter(|_| parts.is_some());
    Some(Question {
        pointer: axis.map_or(pointer.to_owned(), |nth| format!("{pointer}/{}", AXES[nth])),
        search: Some((condition, direction)),
    })
}

pub(crate) fn entity(ui: &mut Ui, cx: &mut EditorContext, entity: Entity) {
    let Some(timeline) = &mut cx.timeline else {
        return;
    };
    ui.separator();
    let trail = Subject::Place(entity);
    let has_trail = timeline.watched(&trail).is_some();
    match ui
        .button(if has_trail {
            "Hide trail"
        } else {
            "Show trail"
        })
        .clicked()
    {
        true if has_trail => timeline.unwatch(&trail),
        true => timeline.watch(trail),
        false => {}
    }
    for (name, condition, direction) in [
        ("Go to spawn", Condition::Appears, Direction::Backward),
        ("Go to despawn", Condition::Disappears, Direction::Forward),
    ] {
        if ui
            .add_enabled(cx.status.in_run(), egui::Button::new(name))
            .clicked()
        {
            timeline.find(Subject::Lifetime(entity), condition, direction);
        }
    }
}
