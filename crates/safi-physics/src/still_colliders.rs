//! The colliders that never move, as triangles.

use std::sync::LazyLock;

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{Shape, TypedShape};
use safi_core::ecs::source::{Read, Source};
use safi_core::ecs::{Error, SystemParam, World};
use safi_core::glam::Vec3;

use crate::index::Index;
use crate::solid::Solid;

/// How many sides stand for a circle.
const SIDES: u32 = 16;

/// The system parameter for the solid colliders that have no body, or a fixed one: what a
/// navigation mesh or a map is made from.
#[derive(Clone, Copy)]
pub struct StillColliders<'w>(&'w Index);

impl SystemParam for StillColliders<'_> {
    type Source = Read<Index>;
    type Setup = ();
    type Item<'w> = StillColliders<'w>;

    fn set_up(_: &mut World) -> Result<(), Error> {
        Ok(())
    }

    fn prepare(world: &mut World, (): &()) {
        Index::refresh_stills(world);
    }

    fn build<'w>(index: <Self::Source as Source>::Item<'w>, (): &'w ()) -> StillColliders<'w> {
        StillColliders(index)
    }
}

impl<'w> StillColliders<'w> {
    /// The same from outside a system.
    pub fn of(world: &'w mut World) -> Self {
        Index::refresh_stills(world);
        Self::as_last_seen(world)
    }

    /// As the last step or query found it.
    pub fn as_last_seen(world: &'w World) -> Self {
        static EMPTY: LazyLock<Index> = LazyLock::new(Index::default);
        Self(world.singleton().unwrap_or_else(|| &*EMPTY))
    }

    /// A number that rises with each change. It is for caches, and depends on seeks.
    pub fn revision(&self) -> u64 {
        self.0.still_changes.0
    }

    /// The least and most corners of boxes that hold all that has changed since a revision. `None`
    /// if that is too long ago to tell.
    pub fn changes_since(
        &self,
        revision: u64,
    ) -> Option<impl Iterator<Item = [Vec3; 2]> + use<'w>> {
        let (now, latest) = &self.0.still_changes;
        let first = latest
            .len()
            .checked_sub(now.checked_sub(revision)?.try_into().ok()?)?;
        Some(
            latest
                .range(first..)
                .map(|bounds| [bounds.mins, bounds.maxs]),
        )
    }

    /// Whether a point is inside one on any of these layers. A mesh or a height field has no inside.
    pub fn contains(&self, point: Vec3, layers: u32) -> bool {
        let mut is_inside = false;
        self.0.stills_in(&Aabb::new(point, point), |entity, _| {
            if let Some((entry, Solid::Exact(shape))) = self.0.solid_of(entity) {
                is_inside |= !entry.collider.sensor
                    && entry.collider.layers & layers != 0
                    && shape.is_convex()
                    && shape.contains_point(&entry.pose, point);
            }
        });
        is_inside
    }

    /// The triangles that come into a box, of the colliders on any of these layers. Their order is the
    /// same in every run.
    pub fn triangles(&self, least: Vec3, most: Vec3, layers: u32) -> Vec<[Vec3; 3]> {
        let (region, mut entities, mut all) = (Aabb::new(least, most), Vec::new(), Vec::new());
        self.0.stills_in(&region, |entity, _| entities.push(entity));
        entities.sort_unstable();
        for (entry, solid) in entities
            .into_iter()
            .filter_map(|entity| self.0.solid_of(entity))
        {
            if let Some(shape) = solid
                .shape()
                .filter(|_| !entry.collider.sensor && entry.collider.layers & layers != 0)
            {
                let near = region
                    .intersection(&solid.bounds(&entry.pose))
                    .unwrap_or(region);
                let own = triangles_of(
                    &**shape,
                    &near.loosened(0.01).transform_by(&entry.pose.inverse()),
                );
                let own = own
                    .into_iter()
                    .map(|corners| corners.map(|corner| entry.pose * corner));
                all.extend(own.filter(|&corners| Aabb::from_points(corners).intersects(&region)));
            }
        }
        all
    }
}

/// At least those that come into `near`.
fn triangles_of(shape: &dyn Shape, near: &Aabb) -> Vec<[Vec3; 3]> {
    let (points, indices) = match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::Ball(ball) => ball.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(SIDES, SIDES / 2),
        TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SIDES),
        TypedShape::Cone(cone) => cone.to_trimesh(SIDES),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::TriMesh(mesh) => {
            let mut found: Vec<_> = mesh.bvh().intersect_aabb(near).collect();
            found.sort_unstable();
            return found
                .into_iter()
                .map(|at| *mesh.triangle(at).vertices())
                .collect();
        }
        _ => Default::default(),
    };
    indices
        .iter()
        .map(|corners| corners.map(|at| points[at as usize]))
        .collect()
}
