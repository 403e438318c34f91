//! The Step panel: the step that is shown, system by system.

use egui::{Align2, Label, RichText, ScrollArea, Sense, Ui, vec2};
use safi_core::ecs::Owner;
use safi_timeline::inquiry::{FieldChange, SystemTurn};

use crate::context::EditorContext;
use crate::inquiry::transition;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo, STEP};
use crate::status::Status;
use crate::widgets::{self, IconButton};
use crate::{icons, theme};

#[derive(Default)]
pub(crate) struct StepPanel {
    /// Whether to list the systems that changed nothing too.
    lists_all: bool,
    /// Whether it has shown in this pass.
    is_shown: bool,
    /// Whether the timeline has a question of this panel's.
    is_asking: bool,
}

impl Panel for StepPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(STEP, "Step").icon(icons::STEP);
        info.place(DockPlace::Right).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let is_held = cx.status.in_run() && cx.status != Status::Playing;
        let Some(timeline) = cx
            .timeline
            .as_mut()
            .filter(|own| is_held && own.step_range().is_some())
        else {
            return widgets::placeholder(
                ui,
                "Pause or go back to see what each system did in a step",
            );
        };
        (self.is_shown, self.is_asking) = (true, true);
        if timeline.shown_turn().is_none() && timeline.seeking().is_none() {
            timeline.dissect(Some(timeline.step()));
        }
        let Some((done, now)) = cx
            .timeline()
            .and_then(|own| Some((own.dissection()?, own.shown_turn())))
        else {
            return;
        };
        if done.turns.is_empty() {
            return widgets::placeholder(ui, "History begins after this step");
        }
        let listed: Vec<_> = (0..done.turns.len())
            .filter(|&nth| self.lists_all || !done.turns[nth].changes.is_empty())
            .collect();
        let mut wanted = None;
        ui.horizontal(|ui| {
            let before = listed.iter().rfind(|&&nth| now.is_none_or(|now| nth < now));
            let after = listed.iter().find(|&&nth| now.is_none_or(|now| nth > now));
            for (icon, name, turn) in [
                (icons::STEP_BACK, "Previous system", before),
                (icons::STEP, "Next system", after),
            ] {
                if ui
                    .add_enabled(turn.is_some(), IconButton::new(icon, name))
                    .clicked()
                {
                    wanted = Some(turn.copied());
                }
            }
            if ui
                .add_enabled(
                    now.is_some(),
                    IconButton::new(icons::TO_END, "To the end of the frame"),
                )
                .clicked()
            {
                wanted = Some(None);
            }
            ui.label(format!("Step {}", done.step));
            let rest = ui.available_rect_before_wrap();
            widgets::checkbox(
                &mut widgets::strip_from_right(ui, rest),
                &mut self.lists_all,
                "All systems",
            );
        });
        let mut selects = None;
        // A slow frame runs several steps.
        let has_several = done.turns[done.turns.len() - 1].step > done.turns[0].step + 1;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for nth in listed {
                let turn = &done.turns[nth];
                if system_row(ui, turn, now == Some(nth), has_several) {
                    wanted = Some(Some(nth).filter(|_| now != Some(nth)));
                }
                // Until a system is chosen, each shows its first few.
                let count = if now == Some(nth) {
                    usize::MAX
                } else {
                    3 * usize::from(now.is_none())
                };
                for change in turn.changes.iter().take(count) {
                    selects = selects.or(change_row(ui, cx, change).then_some(change.owner));
                }
            }
        });
        if let Some(Owner::Entity(entity)) = selects {
            cx.select([entity]);
        }
        if let Some((timeline, turn)) = cx.timeline.as_mut().zip(wanted) {
            timeline.show_turn(turn);
        }
    }
}

impl StepPanel {
    /// Call it after the panels. It stops asking once the panel is out of sight.
    pub(crate) fn observe(&mut self, cx: &mut EditorContext) {
        // The Inspector may be in front, to look at the world in the middle of the step.
        let is_over =
            |timeline: &&mut &mut safi_timeline::Timeline| timeline.shown_turn().is_none();
        if !std::mem::take(&mut self.is_shown)
            && self.is_asking
            && let Some(timeline) = cx.timeline.as_mut().filter(is_over)
        {
            timeline.dissect(None);
            self.is_asking = false;
        }
    }
}

/// Says whether it was clicked.
fn system_row(ui: &mut Ui, turn: &SystemTurn, is_shown: bool, names_step: bool) -> bool {
    let count = widgets::count(turn.changes.len() + turn.more, "change", "changes");
    let row = widgets::list_row(
        ui,
        &format!("{}: {count}", turn.system),
        is_shown,
        Sense::CLICK,
    );
    let note = if names_step {
        format!("step {}, {count}", turn.step)
    } else {
        count
    };
    let at = row.rect.right_center() - vec2(8.0, 0.0);
    let taken = ui
        .painter()
        .text(at, Align2::RIGHT_CENTER, note, theme::small(), theme::WEAK);
    let color = if turn.changes.is_empty() {
        theme::WEAK
    } else {
        theme::STRONG
    };
    widgets::text(
        ui,
        row.rect
            .shrink2(vec2(4.0, 0.0))
            .with_max_x(taken.left() - 6.0),
        &turn.system,
        theme::bold(),
        color,
    );
    row.on_hover_text("Show the world as this left it")
        .clicked()
}

fn change_row(ui: &mut Ui, cx: &EditorContext, change: &FieldChange) -> bool {
    let field = format!("{}{}", change.component, change.field);
    let field = match change.owner {
        Owner::Entity(entity) => format!("{}/{field}", cx.name_of(entity)),
        Owner::World => field,
    };
    let frame = egui::Frame::NONE.inner_margin(egui::Margin {
        left: 16,
        right: 4,
        top: 0,
        bottom: 3,
    });
    let shown = frame.show(ui, |ui| {
        let name = ui.add(
            Label::new(RichText::new(field).small().color(theme::ACCENT))
                .truncate()
                .sense(Sense::CLICK),
        );
        ui.add(
            Label::new(
                RichText::new(transition(change.before.as_ref(), change.after.as_ref())).small(),
            )
            .wrap(),
        );
        name.clicked()
    });
    shown.inner
}
