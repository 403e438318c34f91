//! Two upright capsules, whose tests need no iteration. A crowd of characters is made of these.

use rapier3d::prelude as rapier;
use safi_core::glam::Vec3;

use crate::sign::Sign;

#[derive(Clone, Copy)]
pub(super) struct Upright {
    centre: Vec3,
    /// Half the length of its straight part.
    half: f32,
    radius: f32,
    /// Sends two that stand on the very same spot opposite ways.
    rank: u32,
}

impl Upright {
    /// `None` for any other shape, and for a capsule that leans.
    #[inline]
    pub(super) fn of(
        handle: rapier::ColliderHandle,
        pose: &rapier::Pose,
        shape: &dyn rapier::Shape,
    ) -> Option<Self> {
        let capsule = shape.as_capsule()?;
        let (a, b) = (pose * capsule.segment.a, pose * capsule.segment.b);
        ((a - b).with_y(0.0).length_squared() < 1e-10).then(|| Self {
            centre: a.midpoint(b),
            half: (a.y - b.y).abs() / 2.0,
            radius: capsule.radius,
            rank: handle.into_raw_parts().0,
        })
    }

    pub(super) fn moved(self, by: Vec3) -> Self {
        let centre = self.centre + by;
        Self { centre, ..self }
    }

    /// The gap to another, which is negative if they overlap, and the direction in which it lies.
    pub(super) fn gap_to(self, other: Self) -> (f32, Vec3) {
        let (offset, half) = (other.centre - self.centre, self.half + other.half);
        let between = offset - Vec3::Y * offset.y.clamp(-half, half);
        let gap = between.length() - self.radius - other.radius;
        let aside = if self.rank < other.rank {
            Vec3::X
        } else {
            Vec3::NEG_X
        };
        (gap, between.normalize_or(aside))
    }

    /// Its point that is nearest to another, which lies in `direction`.
    pub(super) fn nearest_to(self, other: Self, direction: Vec3) -> Vec3 {
        let height = (other.centre.y - self.centre.y).clamp(-self.half, self.half);
        self.centre + Vec3::Y * height + direction * self.radius
    }

    /// How far another can move along a unit vector before the gap closes to `least`.
    pub(super) fn stops(self, other: Self, direction: Vec3, least: f32) -> Option<f32> {
        let (gap, normal) = self.gap_to(other);
        // Both are convex, so a gap that is not closing now never will.
        if direction.dot(normal) >= 0.0 {
            return None;
        } else if gap <= least {
            return Some(0.0);
        }
        // The other's centre against a capsule as large as both: a cylinder and two balls.
        let (offset, half) = (other.centre - self.centre, self.half + other.half);
        let radius = self.radius + other.radius + least;
        let entry = |from: Vec3, along: Vec3| {
            let (closing, outside) = (-from.dot(along), from.length_squared() - radius * radius);
            let root = closing * closing - along.length_squared() * outside;
            (closing > 0.0 && root >= 0.0)
                .then(|| outside.at_least_zero() / (closing + root.sqrt()))
        };
        let side = entry(offset.with_y(0.0), direction.with_y(0.0))
            .filter(|distance| (offset.y + direction.y * distance).abs() <= half);
        let end = |height: f32| entry(offset - Vec3::Y * height, direction);
        side.or_else(|| {
            [end(half), end(-half)]
                .into_iter()
                .flatten()
                .reduce(f32::min)
        })
    }

    /// The height at which its upper end begins to curve.
    pub(super) fn shoulder(self) -> f32 {
        self.centre.y + self.half
    }
}
