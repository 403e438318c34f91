//! Sweeps a capsule against a triangle mesh, testing as few triangles as it can.
//!
//! A mesh's own tree knows only boxes, and every triangle of a tiled floor is as near to a capsule's
//! box as the one under its tip. A plane between the capsule and a triangle tells much more.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, PointQuery, ShapeCastHit, ShapeCastOptions};
use rapier3d::prelude::{Capsule, Pose, TriMesh, Triangle};
use safi_core::glam::Vec3;

/// The same as parry's cast of the capsule along a unit vector, with the hit in the mesh's space.
pub(crate) fn sweep_capsule(
    (pose, mesh): (&Pose, &TriMesh),
    (own_pose, own): (&Pose, &Capsule),
    direction: Vec3,
    mut options: ShapeCastOptions,
) -> Option<ShapeCastHit> {
    let (own_pose, direction) = (pose.inv_mul(own_pose), pose.rotation.inverse() * direction);
    let placed = own.transform_by(&own_pose);
    let (start, margin) = (placed.local_aabb(), options.target_distance);
    let swept = start.merged(&start.translated(direction * options.max_time_of_impact));
    let mut near: Vec<_> = (mesh.bvh().intersect_aabb(&swept.loosened(margin)))
        .map(|nth| {
            (
                earliest(&placed, margin, direction, &mesh.triangle(nth)),
                nth,
            )
        })
        .filter(|&(earliest, _)| earliest <= options.max_time_of_impact)
        .collect();
    near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut first: Option<ShapeCastHit> = None;
    for (earliest, nth) in near {
        if first.is_some() && earliest >= options.max_time_of_impact {
            break;
        }
        let (still, triangle) = (Vec3::ZERO, mesh.triangle(nth));
        let hit = query::cast_shapes(
            &Pose::IDENTITY,
            still,
            &triangle,
            &own_pose,
            direction,
            own,
            options,
        );
        if let Ok(Some(hit)) = hit
            && first.is_none_or(|first| hit.time_of_impact < first.time_of_impact)
        {
            (first, options.max_time_of_impact) = (Some(hit), hit.time_of_impact);
        }
    }
    first
}

/// The capsule must travel at least this far to come within `margin` of the triangle.
fn earliest(capsule: &Capsule, margin: f32, direction: Vec3, triangle: &Triangle) -> f32 {
    let core = &capsule.segment;
    let from = core.project_local_point(triangle.center(), true).point;
    let nearest = triangle.project_local_point(from, true).point;
    // Any direction gives a true bound. This one is nearly the best.
    let Some(away) = (core.project_local_point(nearest, true).point - nearest).try_normalize()
    else {
        return 0.0;
    };
    let top = triangle.vertices().map(|corner| away.dot(corner - nearest));
    let bottom = away.dot(core.a - nearest).min(away.dot(core.b - nearest));
    let gap = bottom - top[0].max(top[1]).max(top[2]) - capsule.radius - margin;
    match -away.dot(direction) {
        _ if gap <= 0.0 => 0.0,
        closing if closing > 0.0 => gap / closing,
        _ => f32::INFINITY,
    }
}

#[cfg(test)]
mod tests {
    use safi_core::Rng;
    use safi_core::glam::Quat;

    use super::*;

    #[test]
    fn it_stops_where_a_cast_against_the_whole_mesh_does() {
        let (rng, mut hits) = (&mut Rng::new(3), 0);
        let options = ShapeCastOptions {
            max_time_of_impact: 3.0,
            target_distance: 0.005,
            ..ShapeCastOptions::default()
        };
        for _ in 0..300 {
            let corners = (0..60)
                .map(|_| rng.direction() * rng.range(0.2..1.5))
                .collect();
            let faces = (0..20)
                .map(|nth| [3 * nth, 3 * nth + 1, 3 * nth + 2])
                .collect();
            let mesh = TriMesh::new(corners, faces).unwrap();
            let pose =
                Pose::from_parts(rng.direction(), Quat::from_axis_angle(rng.direction(), 1.0));
            let (own, start) = (Capsule::new_y(0.5, 0.3), rng.direction() * 3.0);
            let own_pose = Pose::from_translation(pose.translation + start);
            let direction = (rng.direction() * 2.0 - start).normalize();
            let ours = sweep_capsule((&pose, &mesh), (&own_pose, &own), direction, options);
            let whole = query::cast_shapes(
                &pose,
                Vec3::ZERO,
                &mesh,
                &own_pose,
                direction,
                &own,
                options,
            );
            let [ours, whole] =
                [ours, whole.unwrap()].map(|hit| hit.map_or(3.0, |hit| hit.time_of_impact));
            assert!((ours - whole).abs() < 2e-3, "{ours} against {whole}");
            hits += usize::from(whole < 3.0);
        }
        assert!((100..300).contains(&hits), "{hits}");
    }
}
