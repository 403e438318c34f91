//! Catching the `ccd` bodies that have passed through a moving body within a step.
//!
//! The solver's own sweep leaves out other `ccd` bodies, takes every target to stand still, and
//! gives up on one that is already touched.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{self, Ray, ShapeCastOptions};
use rapier3d::prelude as rapier;
use rustc_hash::FxHashMap;
use safi_core::glam::Vec3;

use super::State;
use crate::near_part::least_in_near_part;

/// The share of a collider's thickness that must never enter another.
const CORE: f32 = 0.25;

pub(super) type Starts = FxHashMap<rapier::RigidBodyHandle, rapier::Pose>;

/// One collider's way through a step.
#[derive(Clone, Copy)]
struct Path<'a> {
    collider: &'a rapier::Collider,
    body: rapier::RigidBodyHandle,
    start: rapier::Pose,
}

impl Path<'_> {
    fn bounds(&self) -> Aabb {
        let start = self.collider.shape().compute_aabb(&self.start);
        start.merged(&self.collider.compute_aabb())
    }

    fn is_fast(&self) -> bool {
        let travel = self.collider.translation().distance(self.start.translation);
        travel > CORE * self.collider.shape().ccd_thickness()
    }

    /// If its core enters `other`: when it first touches, and how far it must go back for that.
    fn passes(&self, other: &Self) -> Option<(f32, Vec3)> {
        let (shape, end) = (self.collider.shape(), self.collider.position());
        // As the other sees it from where that has ended up.
        let start = other.collider.position() * other.start.inv_mul(&self.start);
        let travel = end.translation - start.translation;
        let region = shape.compute_aabb(&start).merged(&shape.compute_aabb(end));
        let cast = |from: &rapier::Pose, shape: &dyn rapier::Shape| {
            let (pose, target) = (other.collider.position(), other.collider.shape());
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let first = least_in_near_part(pose, target, &region, |pose, target| {
                let hit =
                    query::cast_shapes(pose, Vec3::ZERO, target, from, travel, shape, options);
                Some((hit.ok()??.time_of_impact, ()))
            });
            first.map(|(time, ())| time)
        };
        let middle = rapier::Pose::from_translation(start * shape.compute_local_aabb().center());
        let core = rapier::Ball::new(CORE * shape.ccd_thickness());
        let entered = cast(&middle, &core).filter(|time| *time > 0.0)?;
        let touched = cast(&start, shape).map_or(entered, |time| time.min(entered));
        Some((touched, travel * (touched - 1.0)))
    }
}

impl State {
    /// Where the bodies that may move are before the solver's step, if any of them needs sweeping.
    pub(super) fn starts_of_travel(&mut self) -> Starts {
        self.has_bullets = self.has_bullets
            && self
                .solver
                .bodies
                .iter()
                .any(|(_, body)| body.is_ccd_enabled());
        let bodies = self.has_bullets.then(|| self.solver.bodies.iter());
        let moving = bodies
            .into_iter()
            .flatten()
            .filter(|(_, body)| !body.is_fixed());
        let awake = moving.filter(|(_, body)| !body.is_sleeping());
        awake
            .map(|(handle, body)| (handle, *body.position()))
            .collect()
    }

    /// Puts each such body back at the surface with its speed, for the next step to meet it there.
    pub(super) fn stop_bullets(&mut self, starts: &Starts) {
        if starts.is_empty() {
            return;
        }
        let mut hits = self.passes(starts);
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut stopped = rustc_hash::FxHashSet::default();
        for (_, [mover, target], back) in hits {
            if !stopped.contains(&target) && stopped.insert(mover) && self.is_clear(mover, back) {
                let body = &mut self.solver.bodies[mover];
                body.set_translation(body.translation() + back, true);
            }
        }
    }

    /// The time of each pass, the body to move and the other, and by how much.
    fn passes(&self, starts: &Starts) -> Vec<(f32, [rapier::RigidBodyHandle; 2], Vec3)> {
        let (solver, bodies) = (&self.solver, &self.solver.bodies);
        let path = |handle| {
            let collider: &rapier::Collider = &solver.colliders[handle];
            let body = (collider.parent()).filter(|body| !bodies[*body].is_fixed())?;
            let from = starts.get(&body).unwrap_or(bodies[body].position());
            let start = from * collider.position_wrt_parent()?;
            (!collider.is_sensor()).then_some(Path {
                collider,
                body,
                start,
            })
        };
        let active = solver.islands.active_bodies();
        let handles = active.flat_map(|body| bodies[body].colliders()).copied();
        let fast: Vec<_> = handles.filter_map(path).filter(Path::is_fast).collect();
        let swept: Vec<_> = fast.iter().map(Path::bounds).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &swept);
        let scene = self.scene(rapier::QueryFilter::exclude_fixed());

        let is_bullet =
            |path: &Path| bodies[path.body].is_dynamic() && bodies[path.body].is_ccd_enabled();
        let mass = |path: &Path| match bodies[path.body].is_dynamic() {
            true => bodies[path.body].mass(),
            false => f32::INFINITY,
        };
        let mut hits = Vec::new();
        for (nth, (one, bounds)) in fast.iter().zip(&swept).enumerate() {
            let later = tree
                .intersect_aabb(bounds)
                .filter(|other| *other as usize > nth);
            let slow = scene.intersect_aabb_conservative(*bounds);
            let slow = slow
                .filter_map(|(handle, _)| path(handle))
                .filter(|other| !other.is_fast());
            for two in later.map(|other| fast[other as usize]).chain(slow) {
                if !(is_bullet(one) || is_bullet(&two)) || !self.can_touch(one, &two) {
                    continue;
                }
                // A mesh has no core.
                let size = |path: &Path| match path.collider.shape().is_convex() {
                    true => path.collider.compute_aabb().extents().length(),
                    false => f32::INFINITY,
                };
                let (small, large) = if size(one) <= size(&two) {
                    (one, &two)
                } else {
                    (&two, one)
                };
                let pass = size(small).is_finite().then(|| small.passes(large));
                hits.extend(
                    pass.flatten()
                        .map(|(time, back)| match mass(small) <= mass(large) {
                            true => (time, [small.body, large.body], back),
                            false => (time, [large.body, small.body], -back),
                        }),
                );
            }
        }
        hits
    }

    fn can_touch(&self, one: &Path, two: &Path) -> bool {
        let mut joints = self.solver.joints.joints_between(one.body, two.body);
        one.body != two.body
            && (one.collider.collision_groups()).test(two.collider.collision_groups())
            && joints.all(|(_, joint)| joint.data.contacts_enabled)
    }

    /// Whether a body can be moved this far without its centre crossing anything fixed.
    fn is_clear(&self, body: rapier::RigidBodyHandle, motion: Vec3) -> bool {
        let ray = Ray::new(self.solver.bodies[body].center_of_mass(), motion);
        let fixed = self.scene(rapier::QueryFilter::only_fixed().exclude_sensors());
        fixed.cast_ray(&ray, 1.0, false).is_none()
    }
}
