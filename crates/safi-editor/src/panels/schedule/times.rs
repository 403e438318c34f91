//! Where one frame's time went, in milliseconds.

use std::collections::HashMap;
use std::time::Duration;

use egui::{Align2, Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use safi_core::{Outcome, Schedule};

use crate::theme;

const LINE: f32 = 15.0;
const COLUMNS: usize = 2;
pub(super) const HEIGHT: f32 = 14.0 + 4.0 * LINE + 4.0;
const COLORS: [Color32; 8] = [
    theme::ACCENT,
    theme::VIOLET,
    theme::AMBER,
    theme::ICE,
    theme::GREEN,
    theme::RED,
    theme::WEAK,
    theme::FAINT,
];

#[derive(Clone, Default)]
pub(super) struct Times {
    /// Of the program's frame, which they add up to.
    parts: Vec<(&'static str, f32)>,
    systems: HashMap<String, f32>,
    /// With those of all views added up.
    pub(super) passes: Vec<(String, f32)>,
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1e3
}

impl Times {
    pub(super) fn of(schedule: &Schedule) -> Self {
        let ran = schedule.systems.iter().filter(|system| {
            matches!(
                system.last,
                Outcome::Ran | Outcome::LeftToFlecs | Outcome::NoStep
            )
        });
        let systems: HashMap<_, _> = ran
            .map(|system| (system.name.clone(), milliseconds(system.time)))
            .collect();
        let (in_systems, mut passes) = (systems.values().sum::<f32>(), Vec::<(String, f32)>::new());
        for (name, time) in &schedule.gpu {
            match passes.iter_mut().find(|total| total.0 == *name) {
                Some(total) => total.1 += milliseconds(*time),
                None => passes.push((name.clone(), milliseconds(*time))),
            }
        }
        let host = schedule.host.iter().map(|&(name, time)| match name {
            Schedule::TICK => (
                "history, searches",
                (milliseconds(time) - in_systems).max(0.0),
            ),
            _ => (name, milliseconds(time)),
        });
        let mut parts: Vec<_> = [("systems", in_systems)].into_iter().chain(host).collect();
        parts.sort_by_key(|part| {
            ["presenting", "waiting"]
                .iter()
                .position(|idle| *idle == part.0)
        });
        Self {
            parts,
            systems,
            passes,
        }
    }

    /// The whole frame, if the program has accounted for it.
    pub(super) fn total(&self) -> Option<f32> {
        (self.parts.len() > 1).then(|| self.parts.iter().map(|part| part.1).sum())
    }

    pub(super) fn of_system(&self, name: &str) -> f32 {
        self.systems.get(name).copied().unwrap_or(0.0)
    }

    /// Goes a tenth of the way to `new`.
    pub(super) fn approach(&mut self, new: &Self) {
        let old = std::mem::replace(self, new.clone());
        let ease = |now: &mut f32, old: Option<f32>| {
            *now = old.map_or(*now, |old| old + (*now - old) * 0.1)
        };
        for (name, time) in &mut self.parts {
            ease(
                time,
                old.parts.iter().find(|own| own.0 == *name).map(|own| own.1),
            );
        }
        for (name, time) in &mut self.passes {
            ease(
                time,
                old.passes
                    .iter()
                    .find(|own| own.0 == *name)
                    .map(|own| own.1),
            );
        }
        (self.systems.iter_mut())
            .for_each(|(name, time)| ease(time, old.systems.get(name).copied()));
    }

    /// The parts as shares of one bar, with a key under it.
    pub(super) fn show_parts(&self, ui: &mut Ui) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let (painter, total) = (
            ui.painter_at(rect),
            self.parts.iter().map(|part| part.1).sum::<f32>(),
        );
        let (mut x, width) = (rect.left(), rect.width() / COLUMNS as f32);
        for (nth, (&(name, time), color)) in self.parts.iter().zip(COLORS).enumerate() {
            let end = x + rect.width() * time / total.max(1e-6);
            painter.rect_filled(
                Rect::from_x_y_ranges(x..=end, rect.top()..=rect.top() + 8.0),
                0.0,
                color,
            );
            x = end;
            let at = pos2(
                rect.left() + width * (nth % COLUMNS) as f32,
                rect.top() + 14.0 + LINE * ((nth / COLUMNS) as f32 + 0.5),
            );
            painter.circle_filled(at + vec2(5.0, 0.0), 3.0, color);
            painter.text(
                at + vec2(13.0, 0.0),
                Align2::LEFT_CENTER,
                name,
                theme::small(),
                theme::WEAK,
            );
            painter.text(
                at + vec2(width - 6.0, 0.0),
                Align2::RIGHT_CENTER,
                format!("{time:.2}"),
                theme::small(),
                theme::TEXT,
            );
        }
        let label = || {
            self.parts
                .iter()
                .map(|(name, time)| format!("{name} {time:.2} ms"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Image,
                true,
                format!("Parts of the frame: {}", label()),
            )
        });
        response.on_hover_text("Milliseconds on the main thread. The GPU works beside it, and its passes are in the list.");
    }
}
