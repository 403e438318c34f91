//! Colliders as line segments, for an editor or a debug view.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use rapier3d::prelude::{Shape, TypedShape};
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;

use crate::BodyKind;
use crate::scan::{Found, collider_of, for_each_collider};

const SEGMENTS_PER_CIRCLE: u32 = 32;

/// One line segment of a collider's outline, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The collider's entity.
    pub entity: Entity,
    /// What moves the collider, for choosing a colour.
    pub kind: BodyKind,
    /// Whether the collider is a sensor.
    pub sensor: bool,
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// How strongly to draw it, so that the many edges of a model's own mesh do not hide the model.
    pub(crate) opacity: f32,
}

/// Calls `each` with the edges of every collider whose entity, or whose body's, is `wanted`.
/// It works in any mode, and leaves out colliders that cannot be simulated.
pub fn outlines(world: &World, wanted: impl Fn(Entity) -> bool, mut each: impl FnMut(Outline)) {
    let Ok(()) = for_each_collider(world, |found| {
        if wanted(found.entity) || wanted(found.body()) {
            outline(world, &found, &mut each);
        }
        Ok::<_, Infallible>(())
    });
}

/// As [`outlines`], for the colliders on these entities, without looking at any other.
pub fn outlines_of(
    world: &World,
    entities: impl IntoIterator<Item = Entity>,
    mut each: impl FnMut(Outline),
) {
    for found in entities
        .into_iter()
        .filter_map(|entity| collider_of(world, entity))
    {
        outline(world, &found, &mut each);
    }
}

fn outline(world: &World, found: &Found<'_>, each: &mut impl FnMut(Outline)) {
    if found
        .located
        .placement
        .check()
        .and(found.collider.check())
        .is_ok()
        && let Ok(shape) = found.form.build(world)
    {
        let pose = found.located.placement.pose_at(found.collider.offset);
        let kind = found
            .located
            .attachment
            .map_or(BodyKind::Fixed, |attachment| attachment.kind);
        let (points, edges) = edges(&*shape);
        let opacity = opacities(&*shape, edges.len());
        for ends in edges {
            let [from, to] = ends.map(|end| pose * points[end as usize]);
            each(Outline {
                entity: found.entity,
                kind,
                sensor: found.collider.sensor,
                from,
                to,
                opacity: opacity(ends),
            });
        }
    }
}

fn edges(shape: &dyn Shape) -> (Vec<Vec3>, Vec<[u32; 2]>) {
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
        TypedShape::Ball(ball) => ball.to_outline(SEGMENTS_PER_CIRCLE),
        TypedShape::Capsule(capsule) => capsule.to_outline(SEGMENTS_PER_CIRCLE),
        TypedShape::Cylinder(cylinder) => cylinder.to_outline(SEGMENTS_PER_CIRCLE),
        TypedShape::Cone(cone) => cone.to_outline(SEGMENTS_PER_CIRCLE),
        TypedShape::ConvexPolyhedron(hull) => {
            let faces = hull.faces().iter().map(|face| {
                &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
                    [..face.num_vertices_or_edges as usize]
            });
            (hull.points().to_vec(), sides_of(faces))
        }
        TypedShape::TriMesh(mesh) => (
            mesh.vertices().to_vec(),
            sides_of(mesh.indices().iter().map(|triangle| &triangle[..])),
        ),
        _ => Default::default(),
    }
}

/// Fades the edges of a shape that has many, and more so those where a mesh hardly bends.
fn opacities(shape: &dyn Shape, count: usize) -> impl Fn([u32; 2]) -> f32 + use<> {
    let mut bends = BTreeMap::<_, (Vec3, bool)>::new();
    for (corners, triangle) in shape
        .as_trimesh()
        .into_iter()
        .flat_map(|mesh| mesh.indices().iter().zip(mesh.triangles()))
    {
        let normal = triangle.normal().unwrap_or_default();
        for side in sides_of([&corners[..]].into_iter()) {
            let join = |(other, is_smooth): &mut (Vec3, bool)| *is_smooth = other.dot(normal) > 0.6;
            bends
                .entry(side)
                .and_modify(join)
                .or_insert((normal, false));
        }
    }
    let most = (200.0 / count as f32).sqrt().clamp(0.4, 1.0);
    move |side| {
        if bends.get(&side).is_some_and(|bend| bend.1) {
            0.15 * most
        } else {
            most
        }
    }
}

/// Each side once, however many faces share it.
fn sides_of<'a>(faces: impl Iterator<Item = &'a [u32]>) -> Vec<[u32; 2]> {
    let sides = faces.flat_map(|face| face.iter().zip(face.iter().cycle().skip(1)));
    let sides: BTreeSet<_> = sides.map(|(&a, &b)| [a.min(b), a.max(b)]).collect();
    sides.into_iter().collect()
}
