//! The strips along the foot of the picture that give a search's answer and a what-if's.

use egui::{
    Align2, Area, Color32, Frame, Id, Label, Order, ProgressBar, Rect, RichText, Slider, Ui, vec2,
};
use safi_timeline::Timeline;
use safi_timeline::inquiry::{Change, Condition, SearchState, Subject};

use super::{number, transition};
use crate::command::Command;
use crate::context::EditorContext;
use crate::log::Level;
use crate::panel_info::STEP;
use crate::widgets::{self, IconButton};
use crate::{icons, theme};

/// Gives the height that they take.
pub(crate) fn show(ui: &Ui, over: Rect, cx: &mut EditorContext) -> f32 {
    if !cx
        .timeline()
        .is_some_and(|own| own.search().is_some() || own.what_if().is_some())
    {
        return 0.0;
    }
    let area = Area::new(Id::unique("answers"))
        .order(Order::Middle)
        .pivot(Align2::CENTER_BOTTOM);
    let shown = area
        .fixed_pos(over.center_bottom() - vec2(0.0, 10.0))
        .show(ui.ctx(), |ui| {
            ui.set_width((over.width() - 20.0).clamp(200.0, 640.0));
            search(ui, cx);
            what_if(ui, cx);
        });
    shown.response.rect.height() + 6.0
}

fn strip(ui: &mut Ui, color: Color32, body: impl FnOnce(&mut Ui)) {
    let frame = Frame::popup(ui.style())
        .stroke((1.0, color))
        .inner_margin(8);
    frame.show(ui, |ui| {
        ui.take_available_width();
        body(ui);
    });
}

/// A line with `right` at its right end, and a text in the room that is left.
fn line(ui: &mut Ui, text: impl Into<egui::WidgetText>, right: impl FnOnce(&mut Ui)) {
    let sides = egui::Sides::new()
        .shrink_left()
        .truncate()
        .height(theme::ROW);
    sides.show(ui, |ui| _ = ui.add(Label::new(text)), right);
}

fn progress(ui: &mut Ui, share: f32) {
    ui.add(
        ProgressBar::new(share)
            .desired_width(80.0)
            .desired_height(6.0)
            .fill(theme::ACCENT),
    );
}

fn search(ui: &mut Ui, cx: &mut EditorContext) {
    let Some(search) = cx.timeline().and_then(Timeline::search) else {
        return;
    };
    let (state, subject, condition) =
        (search.state(), search.subject().clone(), search.condition());
    // After a despawn the entity has no name to ask for.
    let (id, world) = (Id::unique(("searched", &subject)), cx.world());
    let name = ui.data_mut(|data| {
        data.get_temp_mut_or_insert_with(id, || subject.label(world))
            .clone()
    });
    let event = match condition {
        Condition::Crosses(value) => format!("crosses {}", number(value)),
        Condition::BecomesNan => "becomes NaN".to_owned(),
        Condition::Appears => "is spawned".to_owned(),
        Condition::Disappears => "is despawned".to_owned(),
        _ => "changes".to_owned(),
    };
    let headline = match &state {
        SearchState::Found(change) => format!("{name} {event} in step {}", change.step),
        SearchState::Waiting => format!("The game will stop when {name} {event}"),
        SearchState::NotFound if condition == Condition::Appears => {
            format!("{name} has been there since the run began")
        }
        SearchState::NotFound => format!("No earlier step in which {name} {event}"),
        _ => format!("Looking for where {name} {event}"),
    };
    let is_open = matches!(state, SearchState::Looking(_) | SearchState::Waiting);
    let (mut closes, mut again) = (false, None);
    strip(ui, theme::ACCENT, |ui| {
        line(
            ui,
            RichText::new(headline)
                .font(theme::bold())
                .color(theme::STRONG),
            |ui| {
                closes = ui
                    .add(IconButton::new(
                        icons::CLOSE,
                        if is_open {
                            "Cancel search"
                        } else {
                            "Close answer"
                        },
                    ))
                    .clicked();
                if let SearchState::Looking(share) = state {
                    progress(ui, share);
                }
            },
        );
        let SearchState::Found(change) = &state else {
            return;
        };
        line(ui, culprit(&subject, change), |ui| {
            if ui
                .button("Whole step")
                .on_hover_text("See what each system did in it")
                .clicked()
            {
                cx.show_panel(STEP);
            }
            if matches!(subject, Subject::Field { .. }) {
                use safi_timeline::inquiry::Direction::{Backward, Forward};
                for (icon, name, way) in [
                    (icons::STEP, "Next match", Forward),
                    (icons::STEP_BACK, "Previous match", Backward),
                ] {
                    again = again.or(ui.add(IconButton::new(icon, name)).clicked().then_some(way));
                }
            }
        });
    });
    match (&mut cx.timeline, again) {
        (Some(timeline), Some(direction)) => timeline.find(subject, condition, direction),
        (Some(timeline), None) if closes => {
            ui.data_mut(|data| data.remove::<String>(id));
            timeline.cancel_search();
        }
        _ => {}
    }
}

fn culprit(subject: &Subject, change: &Change) -> String {
    let by = match &*change.system {
        Change::EDIT => "By an edit".to_owned(),
        Change::ENGINE => "By the engine".to_owned(),
        system => format!("By the system {system}"),
    };
    match subject {
        Subject::Field { .. } => format!(
            "{by}:  {}",
            transition(change.before.as_ref(), change.after.as_ref())
        ),
        _ => by,
    }
}

fn what_if(ui: &mut Ui, cx: &mut EditorContext) {
    let Some(timeline) = cx.timeline() else {
        return;
    };
    let (Some(open), Some(run)) = (timeline.what_if(), timeline.step_range()) else {
        return;
    };
    let seconds = cx.engine.clock().step_length().as_secs_f64();
    let headline = match open.parting() {
        Some(at) => format!(
            "The futures part at step {} ({:.2} s), in {}",
            at.step,
            at.step as f64 * seconds,
            at.components.join(", ")
        ),
        None if open.has_outcome() => "The same input gives the same future".to_owned(),
        None => "Playing the input again…".to_owned(),
    };
    let (share, first, starts) = (
        open.progress(),
        *open.steps().start(),
        *run.start()..=open.latest_start(),
    );
    let (mut from, mut closes, is_refused) = (first, false, open.refusal().is_some());
    strip(ui, theme::NEW_FUTURE, |ui| {
        line(
            ui,
            RichText::new(headline)
                .font(theme::bold())
                .color(theme::STRONG),
            |ui| {
                closes = ui
                    .add(IconButton::new(icons::CLOSE, "Close what if"))
                    .clicked();
                share.inspect(|&share| progress(ui, share));
            },
        );
        if is_refused {
            ui.colored_label(
                theme::AMBER,
                "One of your edits cannot be made that early. Move the start later.",
            );
        }
        let left = |ui: &mut Ui| {
            ui.colored_label(theme::OLD_FUTURE, "— Old");
            ui.colored_label(theme::NEW_FUTURE, "— New");
            ui.add_space(8.0);
            ui.weak("From");
            ui.spacing_mut().slider_width = (ui.available_width() - 70.0).clamp(30.0, 200.0);
            ui.add(
                Slider::new(&mut from, starts)
                    .show_value(false)
                    .smart_aim(false),
            )
            .accessible_name("Play again from");
            ui.weak(format!("{:.2} s", first as f64 * seconds));
        };
        egui::Sides::new()
            .shrink_left()
            .height(theme::ROW)
            .show(ui, left, |ui| {
                let (name, keys) = Command::Adopt.name_and_keys(ui.ctx());
                if ui
                    .add(widgets::primary_button(&format!("Adopt  {keys}")))
                    .accessible_name(name)
                    .on_hover_text(name)
                    .clicked()
                {
                    cx.commands.push(Command::Adopt);
                }
            });
    });
    let Some(timeline) = &mut cx.timeline else {
        return;
    };
    if closes {
        timeline.dismiss_what_if();
    } else if from != first
        && let Err(error) = timeline.what_if_from(from)
    {
        cx.log.push(Level::Error, error);
    }
}
