//! Tests against the part of a shape that matters.
//!
//! Rounding in a convex test grows with the larger shape: against a floor 100 m wide it reaches
//! centimetres. So a large shape is first cut down to the region of the test.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::PointQuery;
use rapier3d::prelude::{Cuboid, Pose, Shape, Triangle, TypedShape};
use safi_core::glam::{Quat, Vec3};

/// A face or a hull that is longer than this is cut down.
const LARGE: f32 = 24.0;
/// A curved surface counts as flat where its radius is this many times the region's.
const FLAT: f32 = 16.0;

/// Tests shapes that equal the given one inside `region`, and gives the result with the least number.
pub(crate) fn least_in_near_part<R>(
    pose: &Pose,
    shape: &dyn Shape,
    region: &Aabb,
    mut test: impl FnMut(&Pose, &dyn Shape) -> Option<(f32, R)>,
) -> Option<(f32, R)> {
    let near = region.loosened(0.5).transform_by(&pose.inverse());
    if let Some(cuboid) = shape.as_cuboid() {
        let part = near.intersection(&cuboid.local_aabb())?;
        let centre = pose * Pose::from_translation(part.center());
        return test(&centre, &Cuboid::new(part.half_extents()));
    }
    if shape.compute_local_aabb().extents().max_element() > LARGE {
        if let Some((place, part)) = tangent_box(shape, &near, region.half_extents().length()) {
            return test(&(pose * place), &part);
        }
        if let Some(faces) = large_faces(shape, &near) {
            let centre = pose * Pose::from_translation(near.center());
            let parts = faces.into_iter().flat_map(|face| cut_down(face, &near));
            let results = parts.filter_map(|part| test(&centre, &part));
            return results.min_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
    test(pose, shape)
}

/// A box that lies under a gently curved surface, and touches it where `near` is.
fn tangent_box(shape: &dyn Shape, near: &Aabb, size: f32) -> Option<(Pose, Cuboid)> {
    let (centre, half) = (near.center(), near.half_extents().length());
    let (core, radius, ends) = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => (Vec3::ZERO, ball.radius, None),
        TypedShape::Capsule(capsule) => {
            let core = capsule.segment.project_local_point(centre, true).point;
            (core, capsule.radius, None)
        }
        TypedShape::Cylinder(cylinder) => {
            let ends = Some(cylinder.half_height);
            (Vec3::Y * centre.y, cylinder.radius, ends)
        }
        _ => return None,
    };
    if radius < FLAT * size {
        return None;
    }
    let (out, distance) = (centre - core).normalize_and_length();
    let turn = match ends {
        Some(_) => Quat::from_rotation_y(safi_core::math::atan2(-out.z, out.x)),
        None => Quat::from_rotation_arc(Vec3::X, out),
    };
    // With X outwards from the middle of `near`. Where that misses the shape, the box is out of reach.
    let mut most = Vec3::splat(half).with_x(half.min(radius - distance));
    let mut least = (-Vec3::splat(half)).min(most - half);
    if let Some(end) = ends {
        most.y = (end - centre.y).min(half.max(half - end - centre.y));
        least.y = (-end - centre.y).max(most.y - 2.0 * half);
    }
    let place = Pose::from_parts(centre + turn * least.midpoint(most), turn);
    Some((place, Cuboid::new((most - least) / 2.0)))
}

/// The faces that come into `near`, if one of them is large.
fn large_faces(shape: &dyn Shape, near: &Aabb) -> Option<Vec<Vec<Vec3>>> {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            let triangles = || mesh.bvh().intersect_aabb(near).map(|at| mesh.triangle(at));
            let is_large = |one: Triangle| one.local_aabb().extents().max_element() > LARGE;
            let corners = |one: Triangle| one.vertices().to_vec();
            (triangles().any(is_large)).then(|| triangles().map(corners).collect())
        }
        // Its faces alone would not tell which way is out.
        TypedShape::ConvexPolyhedron(hull) => {
            let corners = |first: u32, count: u32| {
                let indices = &hull.vertices_adj_to_face()[first as usize..][..count as usize];
                indices.iter().map(|&index| hull.points()[index as usize])
            };
            let (mut faces, mut is_outside) = (Vec::new(), false);
            for face in hull.faces() {
                let corners = corners(face.first_vertex_or_edge, face.num_vertices_or_edges);
                is_outside |= (near.center() - corners.clone().next()?).dot(face.normal) > 0.0;
                if Aabb::from_points(corners.clone()).intersects(near) {
                    faces.push(corners.collect());
                }
            }
            is_outside.then_some(faces)
        }
        _ => None,
    }
}

/// The part of a convex face inside `near`, measured from the middle of that.
fn cut_down(mut face: Vec<Vec3>, near: &Aabb) -> impl Iterator<Item = Triangle> + use<> {
    face.iter_mut().for_each(|corner| *corner -= near.center());
    Aabb::from_half_extents(Vec3::ZERO, near.half_extents()).clip_polygon(&mut face);
    let fan = (2..face.len()).map(move |nth| Triangle::new(face[0], face[nth - 1], face[nth]));
    fan.filter(|triangle| triangle.scaled_normal().length() > 1e-6)
}
