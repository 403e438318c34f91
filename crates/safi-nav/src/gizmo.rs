//! Shows the mesh, its links and agents' paths in the editor.

use std::sync::atomic::Ordering::Relaxed;

use safi_core::Shape;
use safi_core::ecs::World;
use safi_core::gizmo::{Gizmo, GizmoColor, GizmoPainter, GizmoScope};
use safi_core::glam::{IVec2, Vec3, Vec3Swizzles};

use crate::mesh::NavMesh;
use crate::tile::Beyond;
use crate::{NavAgent, NavArea, NavLink, NavStatus, Navigation};

/// Tiles each way from the camera that are shown, and the most that one frame builds for that.
const SHOWN: i32 = 4;
const BUILT_IN_A_FRAME: usize = 2;
/// Keeps lines out of the ground.
const LIFT: Vec3 = Vec3::new(0.0, 0.03, 0.0);

pub(crate) fn mesh() -> Gizmo {
    Gizmo::new("safi/navmesh", "Navigation mesh", paint_mesh).with_scope(GizmoScope::Off)
}

pub(crate) fn paths() -> Gizmo {
    Gizmo::new("safi/paths", "Paths, links and areas", paint_paths).with_scope(GizmoScope::Selected)
}

/// A gizmo cannot change the world, so this keeps the mesh up to date while it is shown.
pub(crate) fn prepare(world: &mut World) {
    if world
        .singleton()
        .is_some_and(|mesh: &NavMesh| mesh.is_shown.swap(false, Relaxed))
    {
        NavMesh::refresh(world);
    }
}

fn paint_mesh(world: &World, painter: &mut GizmoPainter<'_>) {
    let Some(mut tiles) = Navigation::as_last_seen(world).map(|own| own.tiles()) else {
        return;
    };
    tiles.mesh.is_shown.store(true, Relaxed);
    if tiles.mesh.settings.check().is_err() {
        return;
    }
    let centre = tiles.mesh.settings.tile_at(painter.view().eye.xz());
    let mut offsets: Vec<_> = (-SHOWN..=SHOWN)
        .flat_map(|z| (-SHOWN..=SHOWN).map(move |x| IVec2::new(x, z)))
        .collect();
    offsets.sort_by_key(|offset| offset.length_squared());
    let mut built = 0;
    for at in offsets.into_iter().map(|offset| centre + offset) {
        let is_new = !tiles.is_built(at);
        if is_new && built == BUILT_IN_A_FRAME {
            continue;
        }
        let polygons = &tiles.get(at).polygons;
        built += usize::from(is_new && !polygons.is_empty());
        for polygon in polygons.iter().filter(|own| !own.is_buried) {
            let color = if polygon.cost > 1.0 {
                GizmoColor::AMBER
            } else {
                GizmoColor::BLUE
            };
            for &(from, to, beyond) in &polygon.edges {
                let alpha = if beyond == Beyond::Wall { 1.0 } else { 0.3 };
                painter.line(from + LIFT, to + LIFT, color.with_alpha(alpha));
            }
        }
    }
}

fn paint_paths(_: &World, painter: &mut GizmoPainter<'_>) {
    painter.each(|painter, _, link: &NavLink| {
        let color = if link.enabled {
            GizmoColor::VIOLET
        } else {
            GizmoColor::RED
        };
        painter.arrow(Vec3::ZERO, link.to, color);
        if link.both_ways {
            painter.arrow(link.to, Vec3::ZERO, color);
        }
    });
    painter.each(|painter, _, area: &NavArea| {
        painter.shape(
            Shape::Cuboid { size: area.size },
            if area.blocked {
                GizmoColor::RED
            } else {
                GizmoColor::AMBER
            },
        );
    });
    let mut paths = Vec::new();
    painter.each(|painter, _, agent: &NavAgent| {
        let color = if matches!(agent.status(), NavStatus::Failed(_)) {
            GizmoColor::RED
        } else {
            GizmoColor::GREEN
        };
        let corners = agent.path().iter().map(|corner| corner.position + LIFT);
        paths.push((
            Vec::from_iter([painter.to_world(Vec3::ZERO)].into_iter().chain(corners)),
            color,
        ));
    });
    paths
        .into_iter()
        .for_each(|(points, color)| painter.path(points, color));
}
