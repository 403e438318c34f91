//! The Schedule panel: where a frame's time goes, and each system's switch and outcome.

mod frames;
mod times;

use std::collections::VecDeque;

use egui::{Align2, ScrollArea, Sense, Ui, vec2};
use safi_core::{ESSENTIAL, Edit, Outcome, Schedule, ScheduledSystem};
use safi_timeline::Seek;

use self::frames::Frames;
use self::times::Times;
use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo};
use crate::status::Status;
use crate::theme::{self, ROW};
use crate::{icons, widgets};

/// The frame rate is the mean of this many frames.
const RATE_FRAMES: usize = 30;

#[derive(Default)]
pub(crate) struct SchedulePanel {
    frames: Frames,
    /// The last frame's, if the panel showed in this pass.
    latest: Option<Times>,
    /// So that they can be read.
    smoothed: Times,
    /// The seconds of the latest frames.
    lengths: VecDeque<f32>,
    /// The clock's frame and step when it was last seen.
    seen: (u64, u64),
    search: String,
    is_sorted: bool,
}

enum Line<'a> {
    /// With its total in milliseconds.
    Heading(String, f32),
    System(&'a ScheduledSystem, f32),
    /// A render pass and the GPU's milliseconds for it.
    Pass(&'a str, f32),
}

impl Line<'_> {
    fn time(&self) -> f32 {
        let (Self::Heading(_, time) | Self::System(_, time) | Self::Pass(_, time)) = self;
        *time
    }
}

impl Panel for SchedulePanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new("Schedule", "Schedule").icon(icons::SCHEDULE);
        info.place(DockPlace::Right).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let schedule = match cx.schedule() {
            Ok(schedule) => schedule,
            Err(error) => return drop(ui.colored_label(theme::RED, error.to_string())),
        };
        self.smoothed
            .approach(self.latest.insert(Times::of(&schedule)));
        egui::Sides::new().shrink_left().show(
            ui,
            |ui| widgets::search(ui, &mut self.search, "Search systems"),
            |ui| widgets::checkbox(ui, &mut self.is_sorted, "Slowest first"),
        );
        let times = self.frames.chosen().unwrap_or(&self.smoothed);
        let lines = self.lines(&schedule, times);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.available_height() - frames::HEIGHT - times::HEIGHT - 6.0).max(ROW * 2.0);
        let scroll = ScrollArea::vertical().auto_shrink(false).max_height(height);
        scroll
            .min_scrolled_height(0.0)
            .show_rows(ui, ROW, lines.len(), |ui, range| {
                for line in &lines[range] {
                    match *line {
                        Line::System(system, time) => {
                            system_row(ui, cx, system, time, self.frames.chosen().is_some())
                        }
                        Line::Pass(name, time) => pass_row(ui, name, time),
                        Line::Heading(ref title, total) => heading(ui, title, total),
                    }
                }
            });
        ui.add_space(6.0);
        times.show_parts(ui);
        if let Some(frame) = self.frames.show(ui, &cx.engine().clock()) {
            let is_kept = cx
                .timeline()
                .and_then(|own| own.frame_range())
                .is_some_and(|run| run.contains(&frame));
            is_kept.then(|| cx.seek(Seek::Frame(frame)));
        }
    }
}

impl SchedulePanel {
    fn lines<'a>(&self, schedule: &'a Schedule, times: &'a Times) -> Vec<Line<'a>> {
        let needle = self.search.to_lowercase();
        let mut lines = Vec::new();
        let mut add = |title: String, mut rows: Vec<Line<'a>>| {
            if self.is_sorted {
                rows.sort_by(|a, b| b.time().total_cmp(&a.time()));
            }
            lines.extend(
                (!rows.is_empty()).then(|| Line::Heading(title, rows.iter().map(Line::time).sum())),
            );
            lines.extend(rows);
        };
        for group in schedule
            .systems
            .chunk_by(|a, b| self.is_sorted || a.phase == b.phase)
        {
            let title = match group[0].pipeline {
                _ if self.is_sorted => "All systems".to_owned(),
                Some(pipeline) => format!("{}  ·  {pipeline} pipeline", group[0].phase),
                None => group[0].phase.clone(),
            };
            let found = group
                .iter()
                .filter(|system| widgets::matches(&system.name, &needle));
            add(
                title,
                found
                    .map(|system| Line::System(system, times.of_system(&system.name)))
                    .collect(),
            );
        }
        let passes = times
            .passes
            .iter()
            .filter(|(name, _)| widgets::matches(name, &needle));
        add(
            "GPU  ·  render passes".into(),
            passes.map(|(name, time)| Line::Pass(name, *time)).collect(),
        );
        lines
    }

    /// Notes the last frame. Call it in every pass, since the status bar shows the rate too.
    pub(crate) fn observe(&mut self, cx: &EditorContext) {
        let (clock, times) = (cx.engine().clock(), self.latest.take());
        let (frame, step) =
            std::mem::replace(&mut self.seen, (clock.frames_played(), clock.steps()));
        if clock.frames_played() != frame + 1
            || clock.delta().is_zero()
            || cx.status == Status::Past
        {
            return;
        }
        self.lengths.push_front(clock.delta().as_secs_f32());
        self.lengths.truncate(RATE_FRAMES);
        // A pause keeps the frames before it in sight.
        if matches!(cx.status, Status::Playing | Status::Editing) || clock.steps() != step {
            self.frames.add(
                &clock,
                clock.steps().saturating_sub(step),
                times,
                cx.status == Status::Playing,
            );
        }
    }

    /// `None` at first, when frames have been too few to tell.
    pub(crate) fn frames_per_second(&self) -> Option<f32> {
        (self.lengths.len() >= 5)
            .then(|| self.lengths.len() as f32 / self.lengths.iter().sum::<f32>().max(1e-6))
    }
}

fn heading(ui: &mut Ui, title: &str, total: f32) {
    let row = widgets::list_row(
        ui,
        &format!("{title}: {total:.3} ms in all"),
        false,
        Sense::hover(),
    );
    let at = row.rect.right_center() + vec2(-8.0, 2.0);
    let taken = ui.painter().text(
        at,
        Align2::RIGHT_CENTER,
        format!("{total:.3} ms"),
        theme::small(),
        theme::ACCENT,
    );
    let rest = row
        .rect
        .translate(vec2(2.0, 2.0))
        .with_max_x(taken.left() - 6.0);
    widgets::text(ui, rest, title, theme::small(), theme::ACCENT);
}

/// If the time `is_past`, it is of an earlier frame than the outcome.
fn system_row(
    ui: &mut Ui,
    cx: &mut EditorContext,
    system: &ScheduledSystem,
    time: f32,
    is_past: bool,
) {
    let name = &system.name;
    let row = widgets::list_row(
        ui,
        &format!("{name}: {}", system.last),
        false,
        Sense::hover(),
    );
    let (switch, rest) = row.rect.split_left_right_at_x(row.rect.left() + 24.0);
    let mut on = system.enabled;
    // One that code has switched off can still be switched on.
    let is_essential = on && system.sets.iter().any(|set| set == ESSENTIAL);
    if !is_essential {
        let mut place = widgets::strip(ui, switch.translate(vec2(3.0, 0.0)));
        let check = widgets::checkbox(&mut place, &mut on, "");
        if check.accessible_name(format!("Run {name}")).changed() {
            let name = name.clone();
            cx.send(Edit::EnableSystem { name, on });
        }
    }
    let (note, color) = match &system.last {
        _ if is_past => (format!("{time:.3} ms"), theme::TEXT),
        Outcome::Failed => ("failed".into(), theme::RED),
        // Above the step rate every other frame has no step, and the note would flicker.
        Outcome::Ran | Outcome::LeftToFlecs | Outcome::NoStep => {
            (format!("{time:.3} ms"), theme::TEXT)
        }
        Outcome::NotPlaying(_) => ("only in Play".into(), theme::WEAK),
        Outcome::NotTriggered => ("waiting".into(), theme::WEAK),
        Outcome::AlreadyRan => ("ran at startup".into(), theme::WEAK),
        Outcome::Unmet(condition) => (format!("only {condition}"), theme::AMBER),
        other => (other.to_string(), theme::AMBER),
    };
    let note = widgets::shortened(&note, 26);
    let at = rest.right_center() - vec2(8.0, 0.0);
    let taken = (ui.painter()).text(at, Align2::RIGHT_CENTER, note, theme::small(), color);
    let color = if color == theme::TEXT {
        theme::TEXT
    } else {
        theme::WEAK
    };
    widgets::text(
        ui,
        rest.with_max_x(taken.left() - 6.0),
        name,
        theme::body(),
        color,
    );
    row.on_hover_ui(|ui| {
        ui.strong(name);
        ui.label(format!("Last frame: {}", system.last));
        if is_essential {
            ui.weak("Safi needs it, so it has no switch");
        }
        let sets = system
            .sets
            .iter()
            .filter(|set| *set != ESSENTIAL)
            .map(|set| format!("in {set}"));
        for fact in sets.chain(system.constraints.iter().chain(&system.conditions).cloned()) {
            ui.weak(fact);
        }
    });
}

fn pass_row(ui: &mut Ui, name: &str, time: f32) {
    let row = widgets::list_row(ui, &format!("{name}: on the GPU"), false, Sense::hover());
    let rest = row.rect.with_min_x(row.rect.left() + 24.0);
    let (at, note) = (
        rest.right_center() - vec2(8.0, 0.0),
        format!("{time:.3} ms"),
    );
    let taken = (ui.painter()).text(at, Align2::RIGHT_CENTER, note, theme::small(), theme::TEXT);
    let rest = rest.with_max_x(taken.left() - 6.0);
    widgets::text(ui, rest, name, theme::body(), theme::TEXT);
}
