//! Tests against the part of a shape that matters.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{Cuboid, Pose, Shape};

/// Calls `test` with a shape that equals the given one inside `region`, unless none of it is there.
///
/// Rounding in a convex test grows with the larger shape: against a floor 100 m wide it reaches
/// centimetres. So a box is cut down to the region first.
pub(crate) fn with_near_part<R>(
    pose: &Pose,
    shape: &dyn Shape,
    region: &Aabb,
    test: impl FnOnce(&Pose, &dyn Shape) -> Option<R>,
) -> Option<R> {
    let Some(cuboid) = shape.as_cuboid() else {
        return test(pose, shape);
    };
    let part = region
        .loosened(0.5)
        .transform_by(&pose.inverse())
        .intersection(&cuboid.local_aabb())?;
    test(
        &(pose * Pose::from_translation(part.center())),
        &Cuboid::new(part.half_extents()),
    )
}
