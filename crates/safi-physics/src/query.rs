//! Asking what is where.

use std::cell::Cell;

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::{self, Ray, RayCast, ShapeCastOptions};
use rapier3d::prelude::{Pose, SharedShape};
use safi_core::ecs::source::{Read, Source};
use safi_core::ecs::{Entity, Error, SystemParam, World};
use safi_core::glam::Vec3;
use safi_core::{Shape, Transform};

use crate::index::{Entry, Index};
use crate::near_part::least_in_near_part;
use crate::placement::Placement;
use crate::simulation::Simulation;
use crate::solid::Solid;
use crate::{Touch, form};

/// No cast goes farther, which keeps an infinite distance out of the arithmetic.
const FARTHEST: f32 = 1e9;

/// Which colliders a query sees. By default: all solids, and no sensors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// It sees colliders that are on any of these layers.
    pub layers: u32,
    /// Whether it sees sensors too.
    pub sensors: bool,
    /// A collider that it does not see, or a body none of whose colliders it sees.
    pub except: Option<Entity>,
}

impl Default for Filter {
    fn default() -> Self {
        Self::SOLIDS
    }
}

impl Filter {
    /// All solids.
    pub const SOLIDS: Self = Self {
        layers: u32::MAX,
        sensors: false,
        except: None,
    };

    /// All solids but this collider or body: usually the one that asks.
    pub const fn except(entity: Entity) -> Self {
        Self {
            except: Some(entity),
            ..Self::SOLIDS
        }
    }

    /// Sees only these layers.
    pub const fn on_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sees sensors too.
    pub const fn with_sensors(self) -> Self {
        Self {
            sensors: true,
            ..self
        }
    }

    fn accepts(&self, entity: Entity, entry: &Entry) -> bool {
        entry.collider.layers & self.layers != 0
            && (self.sensors || !entry.collider.sensor)
            && self
                .except
                .is_none_or(|except| except != entity && except != entry.body)
    }
}

/// Where a cast ray or shape met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The collider's entity.
    pub entity: Entity,
    /// The entity that holds its body; with no body, the same as `entity`.
    pub body: Entity,
    /// How far the cast went, in metres. Zero if it began inside.
    pub distance: f32,
    /// Where on the collider.
    pub point: Vec3,
    /// Out of the collider's surface there.
    pub normal: Vec3,
}

/// The system parameter for casts, overlaps and contacts. It goes with any other parameter.
///
/// Casts and overlaps see the colliders as the components describe them when the system starts, in
/// every mode. One with a NaN, no direction or a shape of no size finds nothing.
#[derive(Clone, Copy)]
pub struct Physics<'w> {
    index: &'w Index,
    simulation: Option<&'w Simulation>,
}

impl SystemParam for Physics<'_> {
    type Source = (Read<Index>, Option<Read<Simulation>>);
    type Setup = ();
    type Item<'w> = Physics<'w>;

    fn set_up(_: &mut World) -> Result<(), Error> {
        Ok(())
    }

    fn prepare(world: &mut World, (): &()) {
        Index::refresh(world);
    }

    fn build<'w>(
        (index, simulation): <Self::Source as Source>::Item<'w>,
        (): &'w (),
    ) -> Physics<'w> {
        Physics { index, simulation }
    }
}

impl<'w> Physics<'w> {
    /// The same queries from outside a system.
    pub fn of(world: &'w mut World) -> Self {
        Index::refresh(world);
        Self::as_last_seen(world)
    }

    /// Call [`of`](Self::of) first.
    pub(crate) fn as_last_seen(world: &'w World) -> Self {
        Self {
            index: world.singleton().expect("the refresh made it"),
            simulation: world.singleton(),
        }
    }

    /// The first collider along a ray. The direction need not be of unit length.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let ray = ray(origin, direction, max_distance)?;
        self.nearest(&ray, Vec3::ZERO, max_distance, filter, |pose, shape| {
            hit_by_ray(&ray, max_distance, pose, shape)
        })
    }

    /// Every collider along a ray, the nearest first.
    pub fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Vec<Hit> {
        let mut hits = Vec::new();
        let Some(ray) = ray(origin, direction, max_distance) else {
            return hits;
        };
        let crossed = |bounds: Aabb| bounds.intersects_local_ray(&ray, max_distance.min(FARTHEST));
        self.index.search(crossed, |entity, entry, shape| {
            if filter.accepts(entity, entry) {
                hits.extend(
                    hit_by_ray(&ray, max_distance, &entry.pose, shape)
                        .map(|impact| impact.on(entity, entry)),
                );
            }
        });
        hits.sort_by(Hit::order);
        hits
    }

    /// The first collider that a shape meets as it moves from `start`. Something that it already
    /// overlaps counts only if the move goes deeper into it.
    pub fn cast_shape(
        &self,
        shape: Shape,
        start: Transform,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let (from, moving) = probe(shape, &start)?;
        let bounds = moving.compute_aabb(&from);
        let ray = ray(bounds.center(), direction, max_distance)?;
        let swept = bounds.merged(&bounds.translated(ray.dir * max_distance.min(FARTHEST)));
        let options = ShapeCastOptions {
            max_time_of_impact: max_distance.min(FARTHEST),
            target_distance: 0.0,
            stop_at_penetration: false,
            compute_impact_geometry_on_penetration: true,
        };
        self.nearest(
            &ray,
            bounds.half_extents(),
            max_distance,
            filter,
            |pose, shape| {
                let first = least_in_near_part(pose, &**shape.shape()?, &swept, |pose, shape| {
                    let hit = query::cast_shapes(
                        pose,
                        Vec3::ZERO,
                        shape,
                        &from,
                        ray.dir,
                        &*moving,
                        options,
                    )
                    .ok()??;
                    let impact = Impact {
                        distance: hit.time_of_impact,
                        point: pose * hit.witness1,
                        normal: pose.rotation * hit.normal1,
                    };
                    Some((impact.distance, impact))
                });
                first.map(|(_, impact)| impact)
            },
        )
    }

    /// The entities whose colliders overlap a shape, in the order of their handles.
    pub fn overlaps(&self, shape: Shape, place: Transform, filter: Filter) -> Vec<Entity> {
        let Some((at, probe)) = probe(shape, &place) else {
            return Vec::new();
        };
        let bounds = probe.compute_aabb(&at);
        self.collect(bounds, filter, |pose, shape| {
            let test = |pose: &Pose, shape: &dyn rapier3d::prelude::Shape| {
                let test = query::intersection_test(pose, shape, &at, &*probe).ok()?;
                test.intersecting.then_some((0.0, ()))
            };
            least_in_near_part(pose, &**shape, &bounds, test).is_some()
        })
    }

    /// The entities whose colliders hold a point, in the order of their handles.
    pub fn at_point(&self, point: Vec3, filter: Filter) -> Vec<Entity> {
        self.collect(Aabb::new(point, point), filter, |pose, shape| {
            point.is_finite() && shape.contains_point(pose, point)
        })
    }

    /// What a collider, or any collider of a body, touched in the last step. For a sensor, what was
    /// inside it.
    pub fn touching(&self, entity: Entity) -> Vec<Touch> {
        let state = self
            .simulation
            .and_then(|simulation| simulation.state.as_deref());
        state.map_or_else(Vec::new, |state| state.touching(entity))
    }

    /// How fast a point of the world that is fixed to the entity's body moved at the end of the
    /// last step. Zero for what has no body.
    pub fn velocity_at(&self, entity: Entity, point: Vec3) -> Vec3 {
        let state = self
            .simulation
            .and_then(|simulation| simulation.state.as_deref());
        state
            .and_then(|state| state.velocity_at(entity, point))
            .unwrap_or_default()
    }

    /// Sweeps a box of `half` its size along the ray, and tests what that meets.
    fn nearest(
        &self,
        ray: &Ray,
        half: Vec3,
        max_distance: f32,
        filter: Filter,
        test: impl Fn(&Pose, &Solid) -> Option<Impact>,
    ) -> Option<Hit> {
        let best = Cell::new(None::<Hit>);
        let crossed = |bounds: Aabb| {
            let reach = best
                .get()
                .map_or(max_distance.min(FARTHEST), |best| best.distance);
            Aabb::new(bounds.mins - half, bounds.maxs + half).intersects_local_ray(ray, reach)
        };
        self.index.search(crossed, |entity, entry, shape| {
            if filter.accepts(entity, entry)
                && let Some(hit) = test(&entry.pose, shape).map(|impact| impact.on(entity, entry))
                && best.get().is_none_or(|best| hit.order(&best).is_lt())
            {
                best.set(Some(hit));
            }
        });
        best.get()
    }

    fn collect(
        &self,
        around: Aabb,
        filter: Filter,
        test: impl Fn(&Pose, &SharedShape) -> bool,
    ) -> Vec<Entity> {
        let mut found = Vec::new();
        self.index.search(
            |bounds| bounds.intersects(&around),
            |entity, entry, shape| {
                let meets = || shape.shape().is_some_and(|shape| test(&entry.pose, shape));
                found.extend((filter.accepts(entity, entry) && meets()).then_some(entity));
            },
        );
        found.sort_unstable();
        found
    }
}

impl Hit {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.distance
            .total_cmp(&other.distance)
            .then(self.entity.cmp(&other.entity))
    }
}

struct Impact {
    distance: f32,
    point: Vec3,
    normal: Vec3,
}

impl Impact {
    fn on(self, entity: Entity, entry: &Entry) -> Hit {
        let Self {
            distance,
            point,
            normal,
        } = self;
        Hit {
            entity,
            body: entry.body,
            distance,
            point,
            normal,
        }
    }
}

fn ray(origin: Vec3, direction: Vec3, max_distance: f32) -> Option<Ray> {
    let direction = direction.try_normalize()?;
    (origin.is_finite() && max_distance >= 0.0).then(|| Ray::new(origin, direction))
}

fn hit_by_ray(ray: &Ray, max_distance: f32, pose: &Pose, solid: &Solid) -> Option<Impact> {
    let hit = solid.cast_ray(pose, ray, max_distance.min(FARTHEST))?;
    let inside = hit.time_of_impact == 0.0;
    Some(Impact {
        distance: hit.time_of_impact,
        point: ray.point_at(hit.time_of_impact),
        normal: if inside { -ray.dir } else { hit.normal },
    })
}

fn probe(shape: Shape, place: &Transform) -> Option<(Pose, SharedShape)> {
    let placement = Placement::of(Some(place));
    placement.check().ok()?;
    Some((
        placement.pose(),
        form::solid(shape, placement.stretch).ok()?,
    ))
}
