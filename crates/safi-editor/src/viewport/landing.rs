//! Where a thing comes to rest that the pointer carries.

use egui::Pos2;
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_visual::tool::{self, Surface};

use super::view::View;
use crate::arrange::tidy;
use crate::settings::Cling;

/// A surface this near to a level of the grid counts as on it, so a wall on a thin tile stands level with that.
const NEAR_THE_GRID: f32 = 0.12;
/// How upright the normal of a floor is.
pub(super) const FLOOR: f32 = 0.5;
/// Beyond this many metres for each that the eye is above it, the ground is only horizon.
const HORIZON: f32 = 40.0;

#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) view: View,
    pub(super) at: Pos2,
    pub(super) grid: Option<f32>,
    pub(super) cling: Option<Cling>,
    /// The height at which things land where nothing is.
    pub(super) ground: f32,
}

impl Aim {
    /// On what is under the pointer, or else on the ground. Unless it clings, that is only floors.
    pub(super) fn land(
        self,
        world: &World,
        is_ignored: impl Fn(Entity) -> bool,
    ) -> Option<Landing> {
        let is_wanted = |met: &Surface| {
            !is_ignored(met.hit.entity) && (self.cling.is_some() || met.normal.y > FLOOR)
        };
        let Some(met) = tool::surface(world, self.view.ray(self.at), is_wanted) else {
            return Some(Landing {
                point: self.on_level(self.ground)?,
                normal: Vec3::Y,
            });
        };
        let point = match (self.cling, self.grid) {
            (Some(Cling::Vertices), _) => self.nearest_corner(&met),
            (_, Some(step)) => {
                let (exact, snapped) = (met.hit.point, (met.hit.point / step).round() * step);
                // Unless it clings, the bevel of a flagstone is still the floor.
                let facing = if self.cling.is_some() {
                    met.normal.abs()
                } else {
                    Vec3::Y
                };
                let is_across = facing.cmpeq(Vec3::splat(facing.max_element()));
                let is_far = (snapped - exact)
                    .abs()
                    .cmpgt(Vec3::splat(if self.cling.is_some() {
                        0.0
                    } else {
                        NEAR_THE_GRID
                    }));
                Vec3::select(is_across & is_far, exact, snapped)
            }
            _ => (met.hit.point * 100.0).round() / 100.0,
        };
        Some(Landing {
            point: tidy(point),
            normal: met.normal,
        })
    }

    /// On the level plane at this height.
    pub(super) fn on_level(self, height: f32) -> Option<Vec3> {
        let (ray, step) = (self.view.ray(self.at), self.grid.unwrap_or(0.01));
        let distance = (height - ray.origin.y) / ray.direction.y;
        let is_near = distance > 0.0 && ray.direction.y.abs() * HORIZON > 1.0;
        is_near.then(|| tidy(((ray.at(distance) / step).round() * step).with_y(height)))
    }

    pub(super) fn nearest_corner(self, met: &Surface) -> Vec3 {
        let distance = |corner: &Vec3| {
            self.view
                .project(*corner)
                .map_or(f32::MAX, |at| at.distance(self.at))
        };
        (met.corners
            .into_iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b))))
        .unwrap_or(met.hit.point)
    }
}
