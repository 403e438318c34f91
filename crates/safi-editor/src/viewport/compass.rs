//! The axes in the picture's corner. Clicking one looks along it.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use safi_core::glam::Vec3;

use super::orbit::OrbitCamera;
use crate::theme;

const REACH: f32 = 26.0;
const KNOB: f32 = 7.5;

pub(super) fn show(ui: &Ui, picture: Rect, camera: &mut OrbitCamera) {
    if picture.size().min_elem() < 140.0 {
        return;
    }
    let centre = picture.right_top() + vec2(-46.0, 46.0);
    let painter = ui.painter();
    painter.circle_filled(
        centre,
        REACH + KNOB + 3.0,
        theme::BACKDROP.gamma_multiply(0.3),
    );
    if camera.orthographic {
        let (at, ink) = (centre + vec2(0.0, REACH + 22.0), theme::STRONG);
        painter.rect_filled(
            Rect::from_center_size(at, vec2(80.0, 18.0)),
            9.0,
            theme::BACKDROP.gamma_multiply(0.6),
        );
        painter.text(
            at,
            Align2::CENTER_CENTER,
            "Orthographic",
            theme::small(),
            ink,
        );
    }
    let view_from_world = camera.rotation().inverse();
    let mut ends: Vec<_> = (0..3)
        .flat_map(|axis| [(axis, 1.0), (axis, -1.0)])
        .collect();
    let seen = |(axis, sign): (usize, f32)| view_from_world * Vec3::AXES[axis] * sign;
    ends.sort_by(|a, b| seen(*a).z.total_cmp(&seen(*b).z));
    for (axis, sign) in ends {
        let (letter, end) = (["X", "Y", "Z"][axis], seen((axis, sign)));
        let at = centre + vec2(end.x, -end.y) * REACH;
        let name = format!("View from {}{letter}", if sign > 0.0 { "+" } else { "-" });
        let rect = Rect::from_center_size(at, vec2(KNOB, KNOB) * 2.0);
        let knob = ui.interact(rect, ui.make_persistent_id(&name), Sense::CLICK);
        knob.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let color = if knob.hovered() {
            theme::STRONG
        } else {
            theme::AXES[axis]
        };
        if sign > 0.0 {
            painter.line_segment([centre, at], (2.0, color));
            painter.circle_filled(at, KNOB, color);
            let font = FontId::new(10.0, theme::bold().family);
            painter.text(at, Align2::CENTER_CENTER, letter, font, theme::BACKDROP);
        } else {
            painter.circle(at, KNOB - 2.0, color.gamma_multiply(0.25), (1.2, color));
        }
        if knob.on_hover_text(name).clicked() {
            camera.view_from(Vec3::AXES[axis] * sign);
        }
    }
}
