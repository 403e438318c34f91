//! The Schedule panel: each system's time, switch and outcome, over a graph of recent frames.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use safi_core::{Clock, ESSENTIAL, Edit, Outcome, ScheduledSystem};

use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo};
use crate::theme::{self, ROW};
use crate::{icons, widgets};

const GRAPH_HEIGHT: f32 = 92.0;
const BAR_WIDTH: f32 = 2.0;
const MAX_FRAMES: usize = 600;

#[derive(Default)]
pub(crate) struct SchedulePanel {
    /// Each recent frame's milliseconds and fixed steps, newest first.
    frames: VecDeque<(f32, u64)>,
    /// The clock's frame and step when it was last seen.
    seen: (u64, u64),
    /// Each system's time in milliseconds, smoothed so that it can be read.
    times: HashMap<String, f32>,
    /// The same for each render pass.
    pass_times: HashMap<String, f32>,
    search: String,
}

enum Line<'a> {
    Phase(String),
    System(&'a ScheduledSystem),
    /// A render pass and the GPU's milliseconds for it.
    Pass(&'a str, f32),
}

/// One line for each name, with the times of all views added up.
fn pass_lines<'a>(passes: &'a [(String, Duration)], needle: &str) -> Vec<Line<'a>> {
    let mut totals: Vec<(&str, f32)> = Vec::new();
    for (name, time) in passes {
        let time = time.as_secs_f32() * 1e3;
        match totals.iter_mut().find(|total| total.0 == name) {
            Some(total) => total.1 += time,
            None => totals.push((name, time)),
        }
    }
    let found = totals
        .into_iter()
        .filter(|(name, _)| widgets::matches(name, needle));
    found.map(|(name, time)| Line::Pass(name, time)).collect()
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
        widgets::search(ui, &mut self.search, "Search systems");
        let needle = self.search.to_lowercase();
        let mut lines = Vec::new();
        for phase in schedule.systems.chunk_by(|a, b| a.phase == b.phase) {
            let mut found = phase
                .iter()
                .filter(|s| widgets::matches(&s.name, &needle))
                .peekable();
            lines.extend(found.peek().map(|first| match first.pipeline {
                Some(pipeline) => Line::Phase(format!("{}  ·  {pipeline} pipeline", first.phase)),
                None => Line::Phase(first.phase.clone()),
            }));
            lines.extend(found.map(Line::System));
        }
        let passes = pass_lines(&schedule.gpu, &needle);
        lines.extend((!passes.is_empty()).then(|| Line::Phase("GPU  ·  render passes".into())));
        lines.extend(passes);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.available_height() - GRAPH_HEIGHT - 6.0).max(ROW * 2.0);
        let scroll = ScrollArea::vertical().auto_shrink(false).max_height(height);
        scroll
            .min_scrolled_height(0.0)
            .show_rows(ui, ROW, lines.len(), |ui, range| {
                for line in &lines[range] {
                    match line {
                        Line::System(system) => self.system(ui, cx, system),
                        Line::Pass(name, time) => self.pass(ui, name, *time),
                        Line::Phase(title) => {
                            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
                            let rect = rect.translate(vec2(2.0, 2.0));
                            widgets::text(ui, rect, title, theme::small(), theme::ACCENT);
                        }
                    }
                }
            });
        ui.add_space(6.0);
        self.graph(ui, &cx.engine().clock());
    }
}

impl SchedulePanel {
    /// Notes the last frame's length. Call it in every pass, since the toolbar shows the rate too.
    pub(crate) fn observe(&mut self, cx: &EditorContext) {
        let clock = cx.engine().clock();
        let (frame, step) = std::mem::replace(&mut self.seen, (clock.frame_count(), clock.steps()));
        if clock.frame_count() == frame + 1 && !clock.delta().is_zero() {
            let milliseconds = clock.delta().as_secs_f32() * 1e3;
            (self.frames).push_front((milliseconds, clock.steps().saturating_sub(step)));
            self.frames.truncate(MAX_FRAMES);
        }
    }

    /// `None` at first, when frames have been too few to tell.
    pub(crate) fn frames_per_second(&self) -> Option<f32> {
        let recent = self.frames.iter().take(30).map(|frame| frame.0);
        (recent.len() >= 5).then(|| recent.len() as f32 * 1e3 / recent.sum::<f32>().max(1e-3))
    }

    fn system(&mut self, ui: &mut Ui, cx: &mut EditorContext, system: &ScheduledSystem) {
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
        let ran = matches!(system.last, Outcome::Ran | Outcome::LeftToFlecs);
        let now = system.time.as_secs_f32() * 1e3;
        let time = self.times.entry(name.clone()).or_insert(now);
        *time += (now - *time) * if ran { 0.1 } else { 0.0 };
        let (note, color) = match &system.last {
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

    fn pass(&mut self, ui: &mut Ui, name: &str, now: f32) {
        let time = self.pass_times.entry(name.to_owned()).or_insert(now);
        *time += (now - *time) * 0.1;
        let row = widgets::list_row(ui, &format!("{name}: on the GPU"), false, Sense::hover());
        let rest = row.rect.with_min_x(row.rect.left() + 24.0);
        let (at, note) = (
            rest.right_center() - vec2(8.0, 0.0),
            format!("{time:.3} ms"),
        );
        let taken =
            (ui.painter()).text(at, Align2::RIGHT_CENTER, note, theme::small(), theme::TEXT);
        let rest = rest.with_max_x(taken.left() - 6.0);
        widgets::text(ui, rest, name, theme::body(), theme::TEXT);
    }

    /// A bar for each frame's length, and under it a pip for each of its fixed steps.
    fn graph(&self, ui: &mut Ui, clock: &Clock) {
        let size = vec2(ui.available_width(), GRAPH_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, theme::ROUND, theme::WELL);
        let floor = rect.bottom() - 18.0;
        let count = ((rect.width() - 8.0) / BAR_WIDTH) as usize;
        let frames = || self.frames.iter().take(count);
        let step = clock.step_length().as_secs_f32() * 1e3;
        let worst = frames().fold(0.0f32, |worst, frame| worst.max(frame.0));
        let scale = (floor - rect.top() - 20.0) / worst.max(step * 2.0);
        for (age, &(milliseconds, steps)) in frames().enumerate() {
            let x = rect.right() - 4.0 - (age + 1) as f32 * BAR_WIDTH;
            let color = match milliseconds / step {
                ..1.5 => theme::ACCENT,
                1.5..3.0 => theme::AMBER,
                _ => theme::RED,
            };
            let bar =
                Rect::from_x_y_ranges(x..=x + BAR_WIDTH, floor - milliseconds * scale..=floor);
            painter.rect_filled(bar, 0.0, color.gamma_multiply(0.7));
            for pip in 0..steps.min(4) {
                let corner = pos2(x, floor + 3.0 + pip as f32 * 3.5);
                painter.rect_filled(
                    Rect::from_min_size(corner, vec2(BAR_WIDTH, 2.5)),
                    0.0,
                    theme::GREEN,
                );
            }
        }
        painter.hline(rect.x_range(), floor - step * scale, (1.0, theme::FAINT));
        let age = response
            .hover_pos()
            .map_or(0.0, |at| (rect.right() - 4.0 - at.x) / BAR_WIDTH);
        let (milliseconds, steps) = self.frames.get(age as usize).copied().unwrap_or_default();
        let steps = widgets::count(steps as usize, "step", "steps");
        let text = format!("{milliseconds:.1} ms, {steps}");
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Frame: {text}")));
        let font = || FontId::monospace(10.5);
        let inner = rect.shrink2(vec2(6.0, 3.0));
        painter.text(
            inner.left_top(),
            Align2::LEFT_TOP,
            text,
            font(),
            theme::TEXT,
        );
        let worst = format!("worst {worst:.1} ms");
        painter.text(
            inner.right_top(),
            Align2::RIGHT_TOP,
            worst,
            font(),
            theme::WEAK,
        );
        response.on_hover_text(
            "Each frame's length, with a line at one fixed step. Green pips are its fixed steps.",
        );
    }
}
