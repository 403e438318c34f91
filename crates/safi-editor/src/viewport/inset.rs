//! The selected camera's view, in a corner of the picture.

use egui::{Align2, Rect, StrokeKind, Ui, vec2};
use safi_core::ecs::Entity;
use safi_core::glam::Vec2;
use safi_visual::Camera;

use crate::command::Command;
use crate::context::EditorContext;
use crate::{theme, widgets};

const SHARE: f32 = 0.34;
const MARGIN: f32 = 10.0;

/// Gives the camera, and the origin and the size of its view as shares of the picture.
pub(super) fn show(ui: &Ui, cx: &mut EditorContext, picture: Rect) -> Option<(Entity, Vec2, Vec2)> {
    let camera = cx
        .selection
        .primary()
        .filter(|&one| cx.world().has::<Camera>(one))?;
    let size = picture.size() * SHARE;
    let rect = Rect::from_min_size(picture.max - size - vec2(MARGIN, MARGIN), size);
    ui.painter()
        .rect_stroke(rect, 0.0, (1.5, theme::VIOLET), StrokeKind::Outside);
    let above = picture.with_max_y(rect.top() + 4.0);
    widgets::floating(ui, "camera", Align2::RIGHT_BOTTOM, above, |ui| {
        ui.colored_label(theme::VIOLET, widgets::shortened(&cx.name_of(camera), 16));
        Command::MoveToView.text_button(ui, cx);
    });
    let share =
        |points: egui::Vec2| Vec2::new(points.x / picture.width(), points.y / picture.height());
    Some((camera, share(rect.min - picture.min), share(size)))
}
