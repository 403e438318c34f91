//! The graph of recent frames.

use std::collections::VecDeque;

use egui::{Align2, FontId, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use safi_core::Clock;

use super::times::Times;
use crate::{theme, widgets};

pub(super) const HEIGHT: f32 = 84.0;
const BAR_WIDTH: f32 = 2.0;
const MAX_FRAMES: usize = 600;
/// The pointer means the tallest bar within this many of it.
const REACH: usize = 3;

struct Frame {
    number: u64,
    milliseconds: f32,
    steps: u64,
    /// If the panel showed then.
    times: Option<Times>,
}

#[derive(Default)]
pub(super) struct Frames {
    /// Newest first.
    all: VecDeque<Frame>,
    /// The number of the one that was clicked.
    chosen: Option<u64>,
    /// The graph stands still under the pointer, so that a bar can be hit.
    is_held: bool,
}

impl Frames {
    pub(super) fn add(
        &mut self,
        clock: &Clock,
        steps: u64,
        times: Option<Times>,
        is_playing: bool,
    ) {
        let number = clock.frames_played();
        if std::mem::take(&mut self.is_held) || self.chosen.is_some() && !is_playing {
            return;
        }
        self.chosen = None;
        // After a branch, frames have the numbers of those that it left.
        while self
            .all
            .pop_front_if(|newest| newest.number >= number)
            .is_some()
        {}
        // A frame's delta is the time that the one before it took.
        let milliseconds = times
            .as_ref()
            .and_then(Times::total)
            .unwrap_or(clock.delta().as_secs_f32() * 1e3);
        self.all.push_front(Frame {
            number,
            milliseconds,
            steps,
            times,
        });
        self.all.truncate(MAX_FRAMES);
    }

    /// The times of the frame that was clicked.
    pub(super) fn chosen(&self) -> Option<&Times> {
        self.all
            .iter()
            .find(|frame| Some(frame.number) == self.chosen)?
            .times
            .as_ref()
    }

    /// A bar for each frame's length, and under it a pip for each of its fixed steps. Gives the
    /// number of a frame that is clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, clock: &Clock) -> Option<u64> {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, theme::ROUND, theme::WELL);
        let floor = rect.bottom() - 18.0;
        let count = ((rect.width() - 8.0) / BAR_WIDTH) as usize;
        let frames = || self.all.iter().take(count);
        let pointed = response.hover_pos().and_then(|at| {
            let age = ((rect.right() - 4.0 - at.x) / BAR_WIDTH) as usize;
            let near = frames()
                .take(age + REACH + 1)
                .skip(age.saturating_sub(REACH));
            near.max_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds))
        });
        let chosen = frames().find(|frame| Some(frame.number) == self.chosen);
        let step = clock.step_length().as_secs_f32() * 1e3;
        let worst = frames().fold(0.0f32, |worst, frame| worst.max(frame.milliseconds));
        let scale = (floor - rect.top() - 20.0) / worst.max(step * 2.0);
        for (age, frame) in frames().enumerate() {
            let x = rect.right() - 4.0 - (age + 1) as f32 * BAR_WIDTH;
            let color = match frame.milliseconds / step {
                _ if [pointed, chosen]
                    .iter()
                    .flatten()
                    .any(|own| own.number == frame.number) =>
                {
                    theme::STRONG
                }
                ..1.5 => theme::ACCENT.gamma_multiply(0.7),
                1.5..3.0 => theme::AMBER.gamma_multiply(0.7),
                _ => theme::RED.gamma_multiply(0.7),
            };
            painter.rect_filled(
                Rect::from_x_y_ranges(
                    x..=x + BAR_WIDTH,
                    floor - frame.milliseconds * scale..=floor,
                ),
                0.0,
                color,
            );
            for pip in 0..frame.steps.min(4) {
                let corner = pos2(x, floor + 3.0 + pip as f32 * 3.5);
                painter.rect_filled(
                    Rect::from_min_size(corner, vec2(BAR_WIDTH, 2.5)),
                    0.0,
                    theme::GREEN,
                );
            }
        }
        painter.hline(rect.x_range(), floor - step * scale, (1.0, theme::FAINT));
        let described = pointed.or(chosen).or(self.all.front());
        let (milliseconds, steps) =
            described.map_or((0.0, 0), |frame| (frame.milliseconds, frame.steps));
        let which = pointed
            .or(chosen)
            .map(|frame| format!("frame {}: ", frame.number));
        let text = format!(
            "{}{milliseconds:.1} ms, {}",
            which.unwrap_or_default(),
            widgets::count(steps as usize, "step", "steps")
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Frame: {text}")));
        let (inner, font) = (rect.shrink2(vec2(6.0, 3.0)), FontId::monospace(10.5));
        painter.text(
            inner.left_top(),
            Align2::LEFT_TOP,
            text,
            font.clone(),
            theme::TEXT,
        );
        painter.text(
            inner.right_top(),
            Align2::RIGHT_TOP,
            format!("worst {worst:.1} ms"),
            font,
            theme::WEAK,
        );
        let pointed = pointed.map(|frame| frame.number);
        self.is_held = response.hovered();
        let help = "Each frame's length, with a line at one fixed step. Green pips are its fixed steps. Click one to go there and see its times, and again for the live ones.";
        if !response.on_hover_text(help).clicked() {
            return None;
        }
        self.chosen = pointed.filter(|_| pointed != self.chosen);
        self.chosen
    }
}
