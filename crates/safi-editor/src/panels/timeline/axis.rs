//! The scale of time that the bar, the marks and the graphs share.

use egui::{Color32, Painter, Rect, Response, Sense, Ui, vec2};
use safi_core::Engine;
use safi_timeline::{Seek, Timeline};

use crate::status::Status;
use crate::theme;

/// It spans at least this long, so that a young run grows along it.
const MIN_SECONDS: f64 = 5.0;
const MARGIN: f32 = 8.0;

pub(super) struct Axis {
    pub(super) left: f32,
    pub(super) width: f32,
    /// In steps.
    pub(super) span: f64,
    pub(super) step_seconds: f64,
    /// The run's first and last steps, and the one shown.
    pub(super) first: u64,
    pub(super) last: u64,
    pub(super) now: u64,
    /// The mode's.
    pub(super) color: Color32,
}

impl Axis {
    pub(super) fn new(room: Rect, engine: &Engine, timeline: &Timeline) -> Self {
        let step_seconds = engine.clock().step_length().as_secs_f64();
        let (first, last) = timeline
            .step_range()
            .map_or((0, 0), |steps| steps.into_inner());
        let furthest = timeline
            .futures()
            .map(|steps| *steps.end())
            .fold(last, u64::max);
        Self {
            left: room.left() + MARGIN,
            width: (room.width() - 2.0 * MARGIN).max(1.0),
            span: (furthest as f64).max(MIN_SECONDS / step_seconds),
            step_seconds,
            first,
            last,
            now: timeline.step().clamp(first, last),
            color: Status::of(engine, Some(timeline)).look().2,
        }
    }

    pub(super) fn x_of(&self, step: u64) -> f32 {
        self.left + self.width * (step as f64 / self.span) as f32
    }

    pub(super) fn step_at(&self, x: f32) -> u64 {
        let share = f64::from((x - self.left) / self.width);
        ((share * self.span).round() as u64).clamp(self.first, self.last)
    }

    /// An empty row as wide as the axis.
    pub(super) fn row(&self, ui: &mut Ui, height: f32, sense: Sense) -> (Response, Painter) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(self.width + 2.0 * MARGIN, height), sense);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, theme::ROUND, theme::WELL);
        (response, painter)
    }

    /// Draws the moment shown and the pointer's across a row, and gives where a press in it leads.
    pub(super) fn scrub(&self, row: &Response, painter: &Painter) -> Option<Seek> {
        painter.vline(self.x_of(self.now), row.rect.y_range(), (2.0, self.color));
        if let Some(pointer) = row.hover_pos() {
            painter.vline(
                self.x_of(self.step_at(pointer.x)),
                row.rect.y_range(),
                (1.0, theme::WEAK),
            );
        }
        Some(Seek::Step(self.step_at(row.interact_pointer_pos()?.x)))
    }
}
