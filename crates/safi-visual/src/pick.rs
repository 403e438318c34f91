//! From a pixel to an entity, and from an entity to its box.

use glam::{Affine3A, Vec3};
use safi_core::ecs::{Entity, World};
use safi_core::{GlobalTransform, Shape, Transform};
use safi_model::Deformed;

use crate::{Batch, BatchId, Billboard, Bounds, CustomMesh, Facing, LoadedModel, Ray, Topology};

/// Where a [`Ray`] first meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PickHit {
    /// What it meets.
    pub entity: Entity,
    /// Metres along the ray.
    pub distance: f32,
    /// The place in the world.
    pub point: Vec3,
}

/// The nearest entity whose triangles the ray meets, as they were last drawn. It is for tools: a
/// picture is not always made, so gameplay should cast rays with physics.
pub fn pick(world: &World, ray: Ray) -> Option<PickHit> {
    surface(world, ray, |_| true).map(|surface| surface.hit)
}

/// The triangle that a ray meets.
#[derive(Clone, Copy)]
pub struct Surface<'w> {
    /// Where.
    pub hit: PickHit,
    /// In the world.
    pub corners: [Vec3; 3],
    /// It is on the side that the ray comes from.
    pub normal: Vec3,
    /// What it is drawn with.
    pub batch: &'w Batch,
}

/// As [`pick`], among the surfaces that are `wanted`. Of each instance only the nearest is offered.
pub fn surface(world: &World, ray: Ray, wanted: impl Fn(&Surface) -> bool) -> Option<Surface<'_>> {
    let mut last: Option<(BatchId, Option<Bounds>)> = None;
    let met = crate::tool::instances(world).filter_map(|(entity, batch, index)| {
        last.take_if(|(id, _)| *id != batch.id());
        let bounds = last
            .get_or_insert_with(|| (batch.id(), batch.mesh().bounds()))
            .1?;
        let (distance, corners @ [a, b, c]) = meet_instance(batch, index, bounds, ray)?;
        let normal = (b - a).cross(c - a).normalize_or(-ray.direction);
        let (normal, point) = (
            normal * -normal.dot(ray.direction).signum(),
            ray.at(distance),
        );
        let hit = PickHit {
            entity,
            distance,
            point,
        };
        Some(Surface {
            hit,
            corners,
            normal,
            batch,
        })
    });
    met.filter(|one| world.contains(one.hit.entity) && wanted(one))
        .min_by(|a, b| a.hit.distance.total_cmp(&b.hit.distance))
}

fn meet_instance(
    batch: &Batch,
    index: usize,
    bounds: Bounds,
    ray: Ray,
) -> Option<(f32, [Vec3; 3])> {
    let mesh = batch.mesh();
    let pose = batch.instances()[index].world_from_local.into();
    let pose = turned(pose, batch.material().facing, -ray.direction);
    let (joints, morphs) = (batch.joint_count(), batch.morph_count());
    if joints + morphs == 0 && !meets_box(ray, bounds.transformed(pose)) {
        return None;
    }
    let joints = &batch.joints()[index * joints..][..joints];
    let joints: Vec<Affine3A> = joints.iter().map(|&joint| joint.into()).collect();
    let deformed = Deformed {
        mesh,
        weights: &batch.morph_weights()[index * morphs..][..morphs],
        joints: (!joints.is_empty()).then_some(&joints),
    };
    let mut positions = deformed.positions();
    positions
        .iter_mut()
        .for_each(|at| *at = pose.transform_point3(*at));
    // Points and lines are too thin to aim at, so their box stands in for them.
    if mesh.topology != Topology::Triangles {
        let around = Bounds::around(positions).filter(|&around| meets_box(ray, around))?;
        return Some((around.center().distance(ray.origin), [around.center(); 3]));
    }
    let mirrored = pose.matrix3.determinant() < 0.0;
    let facing = match batch.material().double_sided || !joints.is_empty() {
        true => 0.0,
        false if mirrored => -1.0,
        false => 1.0,
    };
    let distances = mesh
        .indices
        .as_chunks::<3>()
        .0
        .iter()
        .filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| positions.get(corner as usize).copied());
            let corners = [a?, b?, c?];
            Some((meet_triangle(ray, corners, facing)?, corners))
        });
    distances.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// About how a billboard is drawn, for a viewer in the direction `back`.
fn turned(pose: Affine3A, facing: Facing, back: Vec3) -> Affine3A {
    let back = match facing {
        Facing::Camera => back,
        Facing::Upright => back.with_y(0.0),
        _ => return pose,
    };
    let mut own = Transform::from_affine(pose);
    own.look_at(own.position - back);
    own.affine()
}

fn meets_box(ray: Ray, bounds: Bounds) -> bool {
    // The margin gives a flat box some thickness.
    let margin = bounds.size().max_element() * 1e-4;
    let a = (bounds.min - margin - ray.origin) / ray.direction;
    let b = (bounds.max + margin - ray.origin) / ray.direction;
    a.min(b).max_element().max(0.0) <= a.max(b).min_element()
}

/// `facing` is 1 to meet only the front, -1 for only the back, and 0 for either.
fn meet_triangle(ray: Ray, [a, b, c]: [Vec3; 3], facing: f32) -> Option<f32> {
    let (ab, ac, from_a) = (b - a, c - a, ray.origin - a);
    let (across_ac, across_ab) = (ray.direction.cross(ac), from_a.cross(ab));
    let area = ab.dot(across_ac);
    let (u, v) = (
        from_a.dot(across_ac) / area,
        ray.direction.dot(across_ab) / area,
    );
    let distance = ac.dot(across_ab) / area;
    let inside = u >= -1e-6 && v >= -1e-6 && u + v <= 1.0 + 1e-6;
    (inside && area * facing >= 0.0 && distance >= 0.0).then_some(distance)
}

/// The box in the world around the shapes, meshes and posed models of an entity and its
/// descendants, hidden or not. `None` if there are none. It visits every vertex of a model.
pub fn bounds(world: &World, entity: Entity) -> Option<Bounds> {
    bounds_in(world, entity, Affine3A::IDENTITY)
}

/// As [`bounds`], in another space.
pub fn bounds_in(world: &World, entity: Entity, from_world: Affine3A) -> Option<Bounds> {
    let hierarchy = world.hierarchy();
    let of_one = |entity: Entity| {
        let pose = GlobalTransform::nearest(world, entity);
        let pose = from_world * pose.map_or(Affine3A::IDENTITY, GlobalTransform::affine);
        let shape = world.get::<Shape>(entity).and_then(|shape| {
            let half = shape.size() / 2.0;
            Bounds::around([-half, half])
        });
        let mesh = (world.get::<CustomMesh>(entity)).and_then(|custom| custom.mesh().bounds());
        let model = world.get::<LoadedModel>(entity).and_then(|model| {
            let posed = model.posed(world.get(entity), world.get(entity), world.get(entity));
            model.data().posed_bounds(&posed.pose)
        });
        let billboard = world.get::<Billboard>(entity).and_then(|own| {
            let half = own.size.extend(own.size.x) / 2.0;
            Bounds::around([-half, half])
        });
        let own = [shape, mesh, model, billboard]
            .into_iter()
            .flatten()
            .reduce(Bounds::union)?;
        Some(own.transformed(pose)).filter(|all| all.min.is_finite() && all.max.is_finite())
    };
    let family = [entity].into_iter().chain(hierarchy.descendants(entity));
    family.filter_map(of_one).reduce(Bounds::union)
}
