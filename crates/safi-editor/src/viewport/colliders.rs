//! The dots on a collider's faces that resize it.

use egui::{CursorIcon, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use safi_core::GlobalTransform;
use safi_core::glam::Vec3;
use serde::Deserialize;
use serde_json::{Value, json};

use super::landing::Aim;
use crate::arrange::{collider_shape, set, tidy};
use crate::context::EditorContext;
use crate::theme;

const SMALLEST: f32 = 0.01;

/// The shapes of a `Collider` that have a size, as its JSON has them.
#[derive(Clone, Copy, Deserialize)]
enum Solid {
    Cuboid { size: Vec3 },
    Sphere { radius: f32 },
    Capsule { radius: f32, length: f32 },
    Cylinder { radius: f32, height: f32 },
    Cone { radius: f32, height: f32 },
}

impl Solid {
    fn size(self) -> Vec3 {
        let round = |radius: f32, height| Vec3::new(2.0 * radius, height, 2.0 * radius);
        match self {
            Self::Cuboid { size } => size,
            Self::Sphere { radius } => round(radius, 2.0 * radius),
            Self::Capsule { radius, length } => round(radius, length + 2.0 * radius),
            Self::Cylinder { radius, height } | Self::Cone { radius, height } => {
                round(radius, height)
            }
        }
    }
}

pub(super) fn show(ui: &Ui, cx: &mut EditorContext, aim: Aim) -> Option<()> {
    let (&[entity], world) = (cx.selection.all(), cx.engine.world()) else {
        return None;
    };
    let collider: Value = serde_json::from_str(&world.get_json(entity, "Collider").ok()?).ok()?;
    let (size, offset) = (
        Solid::deserialize(&collider["shape"]).ok()?.size(),
        Vec3::deserialize(&collider["offset"]).ok()?,
    );
    let (kind, pose) = (
        collider["shape"].as_object()?.keys().next()?,
        world.get::<GlobalTransform>(entity)?.affine(),
    );
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let outward = Vec3::AXES[axis] * sign;
        let Some(at) = aim
            .view
            .project(pose.transform_point3(offset + outward * size / 2.0))
        else {
            continue;
        };
        let name = format!(
            "Collider {}{}",
            if sign > 0.0 { '+' } else { '-' },
            ['X', 'Y', 'Z'][axis]
        );
        let dot = ui.interact(
            Rect::from_center_size(at, vec2(16.0, 16.0)),
            ui.make_persistent_id(&name),
            Sense::DRAG,
        );
        dot.widget_info(|| WidgetInfo::labeled(Role::Slider, true, &name));
        let color = if dot.hovered() || dot.dragged() {
            theme::AMBER
        } else {
            theme::AXES[axis]
        };
        ui.painter().circle(at, 5.0, color, (1.5, theme::BACKDROP));
        if dot.on_hover_cursor(CursorIcon::Grab).drag_delta() == egui::Vec2::ZERO {
            continue;
        }
        // The point of the dot's axis that is nearest to the pointer's ray.
        let (ray, along) = (aim.view.ray(aim.at), pose.transform_vector3(outward));
        let across = along.reject_from_normalized(ray.direction);
        let reach =
            (ray.origin - pose.transform_point3(offset)).dot(across) / across.length_squared();
        let step = aim.grid.unwrap_or(SMALLEST);
        let snapped = |length: f32| ((length / step).round() * step).max(step);
        let (mut new_size, mut new_offset) = (size, offset);
        if kind == "Cuboid" || axis == 1 && kind != "Sphere" {
            // The opposite face stays where it is.
            new_size[axis] =
                snapped(reach + size[axis] / 2.0).max(if kind == "Capsule" { size.x } else { 0.0 });
            new_offset += outward * (new_size[axis] - size[axis]) / 2.0;
        } else {
            new_size.x = snapped(2.0 * reach);
        }
        if reach.is_finite() {
            let edits = [
                set(entity, "Collider", "/shape", collider_shape(kind, new_size)),
                set(entity, "Collider", "/offset", json!(tidy(new_offset))),
            ];
            cx.document
                .drag(cx.label("Resize the collider of", &[entity]), edits);
        }
    }
    Some(())
}
