//! Making colliders that lie flush behave as one surface.
//!
//! The solver tests each collider alone, so a body that slides along tiles meets the hidden side
//! of the next one. Such a contact is turned to face the way that the surface does.

use std::mem;
use std::sync::Arc;

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use rapier3d::prelude as rapier;
use rapier3d::prelude::{ActiveHooks, Collider, ColliderHandle, RigidBodyHandle};
use rustc_hash::FxHashMap;
use safi_core::glam::Vec3;

use super::State;
use super::contacts::Side;
use crate::near_part::least_in_near_part;
use crate::sign::Sign;

/// Two surfaces whose heights differ by less than this are flush.
const FLUSH: f32 = 0.003;
/// The widest gap between two colliders that still makes a seam.
const GAP: f32 = 0.01;
/// The solver looks for contacts up to 2 cm away, and lets a body sink by less than that.
const SKIM: f32 = 0.025;
const ROUNDING: f32 = 1e-4;

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Seams {
    /// The colliders that have lain flush with each one. Some may have moved or gone since.
    neighbours: FxHashMap<ColliderHandle, Arc<[ColliderHandle]>>,
    /// New or moved in this step.
    placed: Vec<ColliderHandle>,
    /// The bodies that are on their way in this step, and those that may have come to rest.
    travelling: Vec<RigidBodyHandle>,
    resting: Vec<RigidBodyHandle>,
}

impl Seams {
    pub(super) fn note_collider(&mut self, collider: ColliderHandle) {
        self.placed.push(collider);
    }

    pub(super) fn forget(&mut self, collider: ColliderHandle) {
        self.neighbours.remove(&collider);
    }

    /// Notes that a fixed or kinematic body has moved.
    pub(super) fn note_body(&mut self, body: RigidBodyHandle, travels: bool) {
        match travels {
            true => self.travelling.push(body),
            false => self.resting.push(body),
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        const ENTRY_AND_LIST: usize = 120;
        self.neighbours.capacity() * ENTRY_AND_LIST
    }
}

impl State {
    /// Looks for the neighbours of what has been placed, once the solver's tree holds it.
    pub(super) fn find_seams(&mut self) {
        let mut placed = mem::take(&mut self.seams.placed);
        let travelling = mem::take(&mut self.seams.travelling);
        let resting = mem::replace(&mut self.seams.resting, travelling);
        if resting != self.seams.resting {
            let moving: rustc_hash::FxHashSet<_> = self.seams.resting.iter().collect();
            let stopped = resting.iter().filter(|body| !moving.contains(body));
            let bodies = stopped.filter_map(|body| self.solver.bodies.get(*body));
            placed.extend(bodies.flat_map(|body| body.colliders()));
        }
        for handle in placed {
            let flush = self.flush_with(handle);
            for &other in flush.iter().filter(|other| **other != handle) {
                self.link(other, &[handle]);
            }
            if !flush.is_empty() {
                self.link(handle, &flush);
            }
        }
    }

    fn link(&mut self, handle: ColliderHandle, new: &[ColliderHandle]) {
        let colliders = &mut self.solver.colliders;
        let known = self.seams.neighbours.entry(handle).or_default();
        if known.is_empty() {
            let hooks = ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS;
            colliders[handle].set_active_hooks(hooks);
        }
        let kept = (known.iter()).filter(|one| colliders.contains(**one) && !new.contains(one));
        *known = kept.chain(new).copied().collect();
    }

    /// The colliders that touch this one, and end where it does on some side. A mesh is among its
    /// own: triangles have two sides, so a body on its top would meet its flank from within.
    fn flush_with(&self, handle: ColliderHandle) -> Vec<ColliderHandle> {
        let is_scenery = |collider: &&Collider| {
            let slot = self.bodies.get(Side::of(collider).body);
            !collider.is_sensor() && slot.is_none_or(|slot| !slot.is_dynamic() && !slot.walks)
        };
        let Some(own) = self.solver.colliders.get(handle).filter(is_scenery) else {
            return Vec::new();
        };
        let ends_with = |one: &Collider, other: &Collider| {
            let ours = one.shape().compute_local_aabb();
            let theirs = (other.shape()).compute_aabb(&one.position().inv_mul(other.position()));
            let steps = (ours.mins - theirs.mins)
                .abs()
                .min((ours.maxs - theirs.maxs).abs());
            ours.loosened(GAP).intersects(&theirs)
                && (steps.min_element() < FLUSH || continues_in_mesh(one, other))
        };
        let scene = self.scene(rapier::QueryFilter::exclude_dynamic().exclude_collider(handle));
        let near = scene.intersect_aabb_conservative(own.compute_aabb().loosened(GAP));
        near.filter(|(_, other)| {
            is_scenery(other) && (ends_with(own, other) || ends_with(other, own))
        })
        .map(|(other, _)| other)
        .chain(own.shape().as_trimesh().map(|_| handle))
        .collect()
    }
}

/// Whether `other` is a mesh with a triangle that goes on from one of the sides of `one`, as a room's
/// floor does from a slab in its doorway.
fn continues_in_mesh(one: &Collider, other: &Collider) -> bool {
    let Some(mesh) = other.shape().as_trimesh() else {
        return false;
    };
    let (ours, place) = (
        one.shape().compute_local_aabb(),
        one.position().inv_mul(other.position()),
    );
    let near = ours.loosened(GAP);
    let region = near.transform_by(&place.inverse());
    mesh.bvh().intersect_aabb(&region).any(|nth| {
        let theirs = Aabb::from_points(mesh.triangle(nth).vertices().map(|corner| place * corner));
        let step = |side: Vec3| (theirs.mins - side).abs().max((theirs.maxs - side).abs());
        step(ours.mins).min(step(ours.maxs)).min_element() < FLUSH && !near.contains(&theirs)
    })
}

/// How far a collider rises above a plane: all of it if it is convex, or else its part near `points`.
fn height(collider: &Collider, normal: Vec3, origin: Vec3, points: &Aabb) -> Option<f32> {
    let pose = collider.position();
    let (normal, origin) = (
        pose.rotation.inverse() * normal,
        pose.inverse_transform_point(origin),
    );
    let above = |point: Vec3| (point - origin).dot(normal);
    match collider.shape().as_trimesh() {
        Some(mesh) => {
            let near = points.loosened(GAP).transform_by(&pose.inverse());
            let triangles = mesh.bvh().intersect_aabb(&near).map(|at| mesh.triangle(at));
            triangles
                .flat_map(|one| *one.vertices())
                .map(above)
                .reduce(f32::max)
        }
        None => Some(above(
            collider
                .shape()
                .as_support_map()?
                .local_support_point(normal),
        )),
    }
}

impl Seams {
    /// If a contact's normal leads into a neighbour: the normal of the surface in which `tile`
    /// lies, and the mover's nearest point to that.
    fn surface(
        &self,
        colliders: &rapier::ColliderSet,
        [tile, mover]: [ColliderHandle; 2],
        (normal, point): (Vec3, Vec3),
        points: &Aabb,
        velocity: Vec3,
    ) -> Option<(Vec3, Vec3)> {
        let (neighbours, tile, mover) = (
            self.neighbours.get(&tile)?,
            &colliders[tile],
            &colliders[mover],
        );
        let face = |other: &Collider| {
            let near = points
                .loosened(GAP)
                .transform_by(&other.position().inverse());
            let hides = near.intersects(&other.shape().compute_local_aabb())
                && other.collision_groups().test(mover.collision_groups())
                && height(other, normal, point, points)? > FLUSH;
            let touch = |pose: &rapier::Pose, shape: &dyn rapier::Shape| {
                let found =
                    query::contact(pose, shape, mover.position(), mover.shape(), SKIM).ok()??;
                Some((found.dist, found))
            };
            let (pose, region) = (other.position(), hides.then(|| mover.compute_aabb())?);
            let (_, found) = least_in_near_part(pose, other.shape(), &region, touch)?;
            // Rounding tilts the normal of a contact, which would show along a large tile.
            let ray = rapier::Ray::new(found.point1 + found.normal1 * GAP, -found.normal1);
            let exact = other
                .shape()
                .cast_ray_and_get_normal(pose, &ray, 2.0 * GAP, false);
            let exact = exact
                .map(|hit| hit.normal)
                .filter(|exact| exact.dot(found.normal1) > 0.99);
            let face = exact.unwrap_or(found.normal1);
            // A normal this near to the face is not that of a flank.
            if std::ptr::eq(other, tile) && face.dot(normal) > 0.999 {
                return None;
            }
            let flush = FLUSH.min(0.5 * mover.shape().ccd_thickness().max(FLUSH / 10.0));
            (height(tile, face, found.point1, points)? < flush).then_some((face, found.point2))
        };
        let faces = (neighbours.iter()).filter_map(|other| face(colliders.get(*other)?));
        // At a corner, one neighbour may itself be met on a hidden side.
        faces.max_by(|a, b| a.0.dot(velocity).total_cmp(&b.0.dot(velocity)))
    }
}

impl rapier::PhysicsHooks for Seams {
    /// Keeps the sweep of a fast body from stopping at a tile that it only skims.
    fn filter_contact_pair(&self, pair: &rapier::PairFilterContext) -> Option<rapier::SolverFlags> {
        let [mover, tile] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        // The solver asks before it moves bodies too, and then their two poses are the same.
        let body = pair.rigid_body1.map(|body| &pair.bodies[body]);
        let swept =
            body.filter(|body| body.is_dynamic() && body.position() != body.next_position());
        let skims = swept
            .zip(mover.position_wrt_parent())
            .is_some_and(|(body, place)| {
                let seen = |pose| {
                    mover
                        .shape()
                        .compute_aabb(&tile.position().inv_mul(&(pose * place)))
                };
                let path = seen(body.position()).merged(&seen(body.next_position()));
                let own = tile.shape().compute_local_aabb();
                let depth = (own.maxs - path.mins)
                    .min(path.maxs - own.mins)
                    .min_element();
                depth < SKIM.min(0.5 * mover.shape().ccd_thickness())
            });
        (!skims).then(rapier::SolverFlags::default)
    }

    fn modify_solver_contacts(&self, pair: &mut rapier::ContactModificationContext) {
        let is_first = self.neighbours.contains_key(&pair.collider1)
            && (pair.rigid_body1).is_none_or(|body| !pair.bodies[body].is_dynamic());
        let (sign, handles) = match is_first {
            true => (1.0, [pair.collider1, pair.collider2]),
            false => (-1.0, [pair.collider2, pair.collider1]),
        };
        let (bodies, colliders) = (pair.bodies, pair.colliders);
        let Some(manifold) = pair.rigid_mut() else {
            return;
        };
        let on_tile =
            |one: &rapier::SolverContact| if is_first { one.anchor1 } else { one.anchor2 };
        let Some(point) = manifold.solver_contacts.first().map(on_tile) else {
            return;
        };
        let points = Aabb::from_points(manifold.solver_contacts.iter().map(on_tile));
        let [of_tile, of_mover] = handles.map(|handle| {
            let body = colliders[handle].parent();
            body.map_or(Vec3::ZERO, |body| bodies[body].linvel())
        });
        let contact = (*manifold.normal * sign, point);
        let found = self.surface(colliders, handles, contact, &points, of_mover - of_tile);
        let Some((face, lowest)) = found else {
            return;
        };
        *manifold.normal = face * sign;
        for contact in manifold.solver_contacts.iter_mut() {
            let (on_tile, on_mover) = match is_first {
                true => (&mut contact.anchor1, &mut contact.anchor2),
                false => (&mut contact.anchor2, &mut contact.anchor1),
            };
            // Held ahead of its lowest point, a ball would be braked as it rolls.
            if (*on_mover - lowest).dot(face) > ROUNDING {
                *on_tile = lowest - face * (lowest - *on_tile).dot(face);
                *on_mover = lowest;
            }
            contact.dist = (*on_mover - *on_tile).dot(face).at_least_zero();
        }
    }
}
