//! The Timeline panel: a scrub bar over the fixed steps of the run.

use egui::{Align2, CursorIcon, Key, Painter, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use safi_core::Engine;
use safi_timeline::{Seek, Timeline};

use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo};
use crate::status::Status;
use crate::widgets::{self, IconButton};
use crate::{icons, theme};

/// The bar spans at least this long, so that a young run grows along it.
const MIN_SECONDS: f64 = 5.0;

/// The height of a future's line under the bar, with its gap.
const LANE: f32 = 6.0;

#[derive(Default)]
pub(crate) struct TimelinePanel;

impl Panel for TimelinePanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new("Timeline", "Timeline").icon(icons::PAST);
        info.place(DockPlace::Bottom).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let Some(timeline) = cx.timeline() else {
            return widgets::placeholder(ui, "History is off");
        };
        if let Some(seek) = show(ui, cx.engine(), timeline) {
            cx.seek(seek);
        }
    }
}

/// Returns where the user wants to go.
fn show(ui: &mut Ui, engine: &Engine, timeline: &Timeline) -> Option<Seek> {
    let step_seconds = engine.clock().step_length().as_secs_f64();
    let color = Status::of(engine, Some(timeline)).look().2;
    let mut wanted = None;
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
        wanted = wanted.or(futures_menu(ui, timeline, step_seconds));
        if let Some(inexact) = timeline.inexact_seek() {
            ui.add_space(10.0);
            let text = format!("{} Not as it first was", icons::WARNING);
            ui.colored_label(theme::AMBER, text)
                .on_hover_text(inexact.to_string());
        }
        let rest = ui.available_rect_before_wrap();
        if rest.width() > 190.0 {
            let text = egui::RichText::new(summary(timeline)).small().weak();
            widgets::strip_from_right(ui, rest).label(text);
        }
    });

    let size = vec2(
        ui.available_width(),
        ui.available_height().clamp(30.0, 64.0),
    );
    let sense = steps
        .as_ref()
        .map_or(Sense::hover(), |_| Sense::click_and_drag());
    let (rect, bar) = ui.allocate_exact_size(size, sense);
    bar.widget_info(|| WidgetInfo::labeled(Role::Slider, steps.is_some(), "Scrub bar"));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, theme::ROUND, theme::WELL);
    let track = rect.shrink2(vec2(8.0, 0.0));
    let furthest = timeline
        .futures()
        .map(|steps| *steps.end())
        .fold(last, u64::max);
    let span = (furthest as f64).max(MIN_SECONDS / step_seconds);
    let x_of = |step: u64| track.left() + track.width() * (step as f64 / span) as f32;
    ruler(&painter, track, span * step_seconds);
    steps.as_ref()?;

    let mut band = track.with_min_y(track.top() + 20.0).shrink2(vec2(0.0, 4.0));
    let lanes = timeline.futures().count() as f32;
    let pitch = LANE.min(band.height() / 2.0 / lanes.max(1.0));
    band.max.y -= pitch * lanes;
    for (nth, steps) in timeline.futures().enumerate() {
        let (from, y) = (
            x_of(*steps.start()),
            band.bottom() + pitch * (nth as f32 + 0.7),
        );
        let path = vec![
            pos2(from, band.bottom()),
            pos2(from, y),
            pos2(x_of(*steps.end()), y),
        ];
        painter.line(path, (2.0, theme::WEAK));
    }
    painter.rect_filled(band.with_max_x(x_of(last)), 2.0, theme::RAISED);
    painter.rect_filled(band.with_max_x(x_of(now)), 2.0, color.gamma_multiply(0.35));
    for keyframe in timeline
        .keyframe_steps()
        .filter(|step| (first..=last).contains(step))
    {
        let foot = band.bottom() - 4.0..=band.bottom();
        painter.vline(x_of(keyframe), foot, (1.0, theme::FAINT));
    }
    painter.vline(x_of(now), rect.y_range(), (2.0, color));
    let knob = Rect::from_center_size(pos2(x_of(now), rect.top() + 5.0), vec2(9.0, 10.0));
    painter.rect_filled(knob, 2.0, color);

    let step_at = |x: f32| {
        let share = f64::from((x - track.left()) / track.width().max(1.0));
        ((share * span).round() as u64).clamp(first, last)
    };
    if let Some(pointer) = bar.interact_pointer_pos() {
        wanted = Some(Seek::Step(step_at(pointer.x)));
    } else if let Some(pointer) = bar.hover_pos() {
        painter.vline(x_of(step_at(pointer.x)), rect.y_range(), (1.0, theme::WEAK));
        for (key, seek) in [
            (Key::ArrowLeft, Seek::StepBack),
            (Key::ArrowRight, Seek::StepForward),
        ] {
            if ui.input(|input| input.key_pressed(key)) && !ui.ctx().text_edit_focused() {
                wanted = Some(seek);
            }
        }
    }
    bar.on_hover_cursor(CursorIcon::ResizeHorizontal);
    wanted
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

fn ruler(painter: &Painter, track: Rect, seconds: f64) {
    let least = seconds * 70.0 / f64::from(track.width().max(70.0));
    let magnitude = 10f64.powf(least.log10().floor());
    let nice = [1.0, 2.0, 5.0].into_iter().find(|n| n * magnitude >= least);
    let gap = nice.unwrap_or(10.0) * magnitude;
    for tick in 0..=(seconds / gap * 5.0) as u32 {
        let at = f64::from(tick) * gap / 5.0;
        let x = track.left() + track.width() * (at / seconds) as f32;
        let major = tick % 5 == 0;
        let top = track.top() + if major { 5.0 } else { 16.0 };
        painter.vline(x, top..=track.top() + 20.0, (1.0, theme::HOVER));
        if major && x + 34.0 < track.right() {
            let text = format!("{} s", (at * 1e3).round() / 1e3);
            let place = pos2(x + 7.0, track.top() + 2.0);
            painter.text(place, Align2::LEFT_TOP, text, theme::small(), theme::WEAK);
        }
    }
}
