//! Shows colliders in the editor.

use safi_core::ecs::World;
use safi_core::gizmo::{Gizmo, GizmoColor, GizmoPainter, GizmoScope};
use safi_core::glam::Vec3;
use safi_core::{DrawnPoses, GlobalTransform};

use crate::body::BodyKind;
use crate::outline::{Outline, outlines, outlines_of};

pub(crate) fn colliders() -> Gizmo {
    Gizmo::new("safi/colliders", "Colliders", paint).with_scope(GizmoScope::Selected)
}

fn paint(world: &World, painter: &mut GizmoPainter<'_>) {
    let drawn = DrawnPoses::of(world);
    let subset = painter.subset();
    let add = |edge: Outline| {
        let color = match edge.kind {
            _ if edge.sensor => GizmoColor::AMBER,
            BodyKind::Dynamic => GizmoColor::GREEN,
            _ => GizmoColor::CYAN,
        };
        // A moving body is drawn between two steps, and its collider goes with it.
        let between = drawn.get(edge.entity);
        let lag = between.zip(world.get::<GlobalTransform>(edge.entity));
        let lag = lag.map_or(Vec3::ZERO, |(drawn, now)| {
            Vec3::from(drawn.translation) - now.position()
        });
        painter.line(
            edge.from + lag,
            edge.to + lag,
            color.with_alpha(edge.opacity),
        );
    };
    match subset {
        Some(entities) => outlines_of(world, entities, add),
        None => outlines(world, |_| true, add),
    }
}
