//! The scrub bar.

use egui::{Align2, CursorIcon, Key, Painter, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use safi_timeline::{Seek, Timeline};

use super::axis::Axis;
use crate::theme;

/// The height of a future's line under the bar, with its gap.
const LANE: f32 = 6.0;

/// Returns where the user wants to go.
pub(super) fn show(ui: &mut Ui, axis: &Axis, timeline: &Timeline, tallest: f32) -> Option<Seek> {
    let is_in_run = timeline.step_range().is_some();
    let sense = if is_in_run {
        Sense::click_and_drag()
    } else {
        Sense::hover()
    };
    let (bar, painter) = axis.row(ui, ui.available_height().clamp(30.0, tallest), sense);
    bar.widget_info(|| WidgetInfo::labeled(Role::Slider, is_in_run, "Scrub bar"));
    let (
        rect,
        &Axis {
            first,
            last,
            now,
            color,
            ..
        },
    ) = (bar.rect, axis);
    let (track, x_of) = (
        Rect::from_x_y_ranges(axis.left..=axis.left + axis.width, rect.y_range()),
        |step| axis.x_of(step),
    );
    ruler(&painter, track, axis.span * axis.step_seconds);
    if !is_in_run {
        return None;
    }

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
    if let Some(open) = timeline.what_if() {
        let (from, to) = open.steps().into_inner();
        painter.hline(
            x_of(from)..=x_of(to),
            band.top() + 1.0,
            (2.0, theme::NEW_FUTURE),
        );
        open.parting().inspect(|at| {
            _ = painter.circle(
                pos2(x_of(at.step), band.top() + 1.0),
                3.5,
                theme::STRONG,
                (1.0, theme::WELL),
            )
        });
    }
    if let Some(step) = timeline.reloaded_at() {
        painter.vline(x_of(step), band.expand(3.0).y_range(), (1.5, theme::GREEN));
    }
    let mut wanted = axis.scrub(&bar, &painter);
    let knob = Rect::from_center_size(pos2(x_of(now), rect.top() + 5.0), vec2(9.0, 10.0));
    painter.rect_filled(knob, 2.0, color);

    for (key, seek) in [
        (Key::ArrowLeft, Seek::StepBack),
        (Key::ArrowRight, Seek::StepForward),
    ] {
        if bar.hovered()
            && ui.input(|input| input.key_pressed(key))
            && !ui.ctx().text_edit_focused()
        {
            wanted = wanted.or(Some(seek));
        }
    }
    let is_older = |pointer: egui::Pos2| {
        timeline
            .reloaded_at()
            .is_some_and(|step| axis.step_at(pointer.x) < step)
    };
    let bar = bar.on_hover_cursor(CursorIcon::ResizeHorizontal);
    if bar.hover_pos().is_some_and(is_older) {
        bar.on_hover_text(
            "Older code ran this. It is exact once a second, and the present code fills the gaps.",
        );
    }
    wanted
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
