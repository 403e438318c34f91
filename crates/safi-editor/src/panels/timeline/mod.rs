//! The Timeline panel: a scrub bar over the fixed steps of the run, with marks and graphs under it.

mod axis;
mod bar;
mod graph;
mod marks;

use egui::{ScrollArea, Ui};
use safi_core::Engine;
use safi_timeline::inquiry::Subject;
use safi_timeline::{Seek, Timeline};

use self::axis::Axis;
use crate::command::Command;
use crate::context::EditorContext;
use crate::inquiry::LogMarks;
use crate::log::Level;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo, TIMELINE};
use crate::widgets::{self, IconButton};
use crate::{icons, theme};

/// From the present, a what-if starts this far back.
const WHAT_IF_SECONDS: f64 = 10.0;

#[derive(Default)]
pub(crate) struct TimelinePanel {
    pub(crate) log_marks: LogMarks,
}

/// What the user wants of the timeline, besides a seek.
enum Wish {
    Watch(Subject),
    Unwatch(Subject),
    WhatIf(u64),
}

impl Panel for TimelinePanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(TIMELINE, "Timeline").icon(icons::PAST);
        info.place(DockPlace::Bottom).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let Some(timeline) = cx.timeline() else {
            return widgets::placeholder(ui, "History is off");
        };
        let (mut seek, mut wish) = header(ui, cx.engine(), timeline);
        let marks = timeline.watched(&Subject::Marks);
        let is_field = |watch: &&safi_timeline::inquiry::Watch| {
            matches!(watch.subject(), Subject::Field { .. })
        };
        let graphs: Vec<_> = timeline.watches().iter().filter(is_field).collect();
        let axis = Axis::new(ui.available_rect_before_wrap(), cx.engine(), timeline);
        let tallest = if marks.is_some() || !graphs.is_empty() {
            38.0
        } else {
            64.0
        };
        seek = seek.or(bar::show(ui, &axis, timeline, tallest));
        let taken = marks.map_or(0.0, |_| marks::HEIGHT + 4.0);
        let height =
            ((ui.available_height() - taken) / graphs.len().max(1) as f32 - 4.0).clamp(44.0, 140.0);
        ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| {
                seek =
                    seek.or(marks.and_then(|watch| marks::show(ui, &axis, watch, &self.log_marks)));
                for watch in graphs {
                    let (sought, closes) = graph::show(ui, &axis, height, watch, cx);
                    seek = seek.or(sought);
                    wish = wish
                        .take()
                        .or(closes.then(|| Wish::Unwatch(watch.subject().clone())));
                }
            });
        seek.inspect(|&seek| cx.seek(seek));
        match (&mut cx.timeline, wish) {
            (Some(timeline), Some(Wish::Watch(subject))) => {
                timeline.watch(subject);
                cx.commands.push(Command::ShowGraphs);
            }
            (Some(timeline), Some(Wish::Unwatch(subject))) => timeline.unwatch(&subject),
            (Some(timeline), Some(Wish::WhatIf(step))) => {
                // Holding the game keeps the question open.
                timeline.go_to(Seek::Frame(timeline.frame()));
                _ = timeline
                    .what_if_from(step)
                    .inspect_err(|error| cx.log.push(Level::Error, error));
            }
            _ => {}
        }
    }
}

impl TimelinePanel {
    /// Call it in every pass, whether or not the panel shows.
    pub(crate) fn observe(&mut self, cx: &EditorContext) {
        cx.timeline()
            .inspect(|timeline| self.log_marks.follow(cx.log, timeline));
    }
}

fn header(ui: &mut Ui, engine: &Engine, timeline: &Timeline) -> (Option<Seek>, Option<Wish>) {
    let step_seconds = engine.clock().step_length().as_secs_f64();
    let (mut wanted, mut asks) = (None, None);
    let steps = timeline.step_range();
    let (first, last) = steps.clone().map_or((0, 0), |steps| steps.into_inner());
    let now = timeline.step().clamp(first, last);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (icon, name, seek, possible) in [
            (
                icons::TO_START,
                "To the start",
                Seek::Step(first),
                now > first,
            ),
            (
                icons::STEP_BACK,
                "One step back",
                Seek::StepBack,
                now > first,
            ),
            (
                icons::STEP,
                "One step forward",
                Seek::StepForward,
                now < last,
            ),
            (
                icons::TO_END,
                "To the present",
                Seek::Present,
                timeline.is_looking_back(),
            ),
        ] {
            if ui
                .add_enabled(possible, IconButton::new(icon, name))
                .clicked()
            {
                wanted = Some(seek);
            }
        }
        ui.add_space(10.0);
        if steps.is_none() {
            ui.weak("Play, then drag along the bar to go back in time");
            return;
        }
        let seconds = now as f64 * step_seconds;
        ui.monospace(format!("{seconds:.2} s   step {now} of {last}"));
        ui.add_space(10.0);
        let has_marks = timeline.watched(&Subject::Marks).is_some();
        let marks = ui.add(egui::Button::selectable(has_marks, "Marks").frame_when_inactive(true));
        if marks
            .on_hover_text("Input, edits, contacts, events, spawns and messages")
            .clicked()
        {
            asks = Some(if has_marks {
                Wish::Unwatch
            } else {
                Wish::Watch
            }(Subject::Marks));
        }
        ui.add_space(4.0);
        let what_if = ui.add_enabled(
            timeline.what_if().is_none() && last > first,
            egui::Button::new("What if"),
        );
        if what_if
            .on_hover_text(
                "Play the input again with the present code, and with whatever you edit next",
            )
            .clicked()
        {
            let back = if now < last {
                0
            } else {
                (WHAT_IF_SECONDS / step_seconds) as u64
            };
            asks = Some(Wish::WhatIf(now.saturating_sub(back)));
        }
        wanted = wanted.or(futures_menu(ui, timeline, step_seconds));
        if let Some(inexact) = timeline.inexact_seek() {
            ui.add_space(10.0);
            let text = format!("{} Not as it first was", icons::WARNING);
            ui.colored_label(theme::AMBER, text)
                .on_hover_text(inexact.to_string());
        }
        let rest = ui.available_rect_before_wrap();
        if rest.width() > 150.0 {
            let text = egui::RichText::new(summary(timeline)).small().weak();
            widgets::strip_from_right(ui, rest).label(text);
        }
    });

    (wanted, asks)
}

/// Lists the futures that branches have left, newest first.
fn futures_menu(ui: &mut Ui, timeline: &Timeline, step_seconds: f64) -> Option<Seek> {
    let futures: Vec<_> = timeline.futures().collect();
    if futures.is_empty() {
        return None;
    }
    ui.add_space(10.0);
    let button = ui.button(widgets::count(
        futures.len(),
        "other future",
        "other futures",
    ));
    let button = button.on_hover_text("What followed before you went back and played on");
    let shown = egui::Popup::menu(&button).show(|ui| {
        let mut picked = None;
        for (nth, steps) in futures.iter().enumerate().rev() {
            let [from, to] = [steps.start(), steps.end()].map(|&step| step as f64 * step_seconds);
            if ui
                .button(format!("Return to {from:.2} s – {to:.2} s"))
                .clicked()
            {
                picked = Some(Seek::Future(nth));
            }
        }
        picked
    });
    shown?.inner
}

fn summary(timeline: &Timeline) -> String {
    if let Some(progress) = timeline.seeking() {
        return format!("Seeking {:.0}%", progress * 100.0);
    }
    if let Some((done, all)) = timeline.replay_progress() {
        return format!("Replaying frame {done} of {all}");
    }
    let mebibytes = |bytes| bytes as f64 / f64::from(1 << 20);
    let (used, budget) = (
        mebibytes(timeline.memory_used()),
        mebibytes(timeline.budget()),
    );
    format!("History {used:.1} of {budget:.0} MiB")
}
