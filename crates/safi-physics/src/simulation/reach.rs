//! Keeping out of the solver the still colliders that no moving body can reach.
//!
//! The solver's state is copied for every snapshot, so a large level must not be in it. Each moving
//! body has a box that it cannot leave in one step, and the solver holds the still colliders that
//! meet any of those boxes. The rest are only in the [`Index`].

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude as rapier;
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;

use super::State;
use crate::index::Index;
use crate::scan::Scanner;
use crate::{BodyKind, Character, PhysicsError};

/// With no more still colliders than this, the solver holds them all.
pub(super) const FEW_STILLS: usize = 256;
/// Room for what a body's speed does not foretell, such as being hit.
const MARGIN: f32 = 0.5;
/// A box is this much larger than it must be, so that it lasts for some steps.
const SLACK: f32 = 0.5;
/// Keeps an absurd position or speed out of the tree's arithmetic.
const FARTHEST: f32 = 1e12;

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Reaches {
    /// Its leaves are the indices of the solver's bodies.
    tree: Bvh,
    /// Boxes that have been given up in this step.
    left: Vec<Aabb>,
    /// Boxes whose still colliders are yet to enter the solver.
    entered: Vec<Aabb>,
}

impl Reaches {
    pub(super) fn meets(&self, bounds: &Aabb) -> bool {
        self.tree.intersect_aabb(bounds).next().is_some()
    }

    pub(super) fn remove(&mut self, body: rapier::RigidBodyHandle) {
        let leaf = body.into_raw_parts().0;
        self.left
            .extend(self.tree.leaf_node(leaf).map(|old| old.aabb()));
        self.tree.remove(leaf);
    }

    fn cover(&mut self, body: rapier::RigidBodyHandle, needed: Aabb) {
        let leaf = body.into_raw_parts().0;
        // A body that has slowed down gives up its large box.
        let fits = |now: Aabb| {
            now.contains(&needed) && now.extents().x < 2.0 * (needed.extents().x + 2.0 * SLACK)
        };
        if !(self.tree.leaf_node(leaf)).is_some_and(|now| fits(now.aabb())) {
            self.remove(body);
            self.tree.insert(needed.loosened(SLACK), leaf);
            self.entered.push(needed.loosened(SLACK));
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.tree.heap_memory_size()
    }
}

impl State {
    /// Moves the boxes of the bodies that may move in this step, and has the solver's still
    /// colliders follow.
    pub(super) fn follow_reaches(
        &mut self,
        world: &World,
        index: &Index,
        dt: f32,
    ) -> Result<(), PhysicsError> {
        if self.reaches.is_none() {
            return Ok(());
        }
        let characters = world.read::<(Entity, &Character)>();
        for (entity, character) in &characters {
            self.cover(entity, Some(character), dt);
        }
        for nth in 0..self.stirred.len() + self.awake.len() {
            let entity = self.stirred.get(nth).copied();
            let entity = entity.unwrap_or_else(|| self.awake[nth - self.stirred.len()]);
            if !characters.contains(entity) {
                self.cover(entity, None, dt);
            }
        }
        self.admit_stills(world, index)?;
        self.evict_stills(index);
        Ok(())
    }

    fn cover(&mut self, entity: Entity, character: Option<&Character>, dt: f32) {
        let Some((slot, reaches)) = self.bodies.get_mut(entity).zip(self.reaches.as_mut()) else {
            return;
        };
        if slot.body.kind == BodyKind::Fixed {
            return reaches.remove(slot.handle);
        }
        let (body, colliders) = (&self.solver.bodies[slot.handle], &self.solver.colliders);
        let radius = *slot
            .radius
            .get_or_insert_with(|| radius_of(body, colliders));
        let gravity = self.settings.gravity.length();
        let most = rapier::IntegrationParameters::default().max_linear_velocity() * dt;
        let is_jointed = self
            .solver
            .joints
            .attached_joints(slot.handle)
            .next()
            .is_some();
        let travel = match character {
            Some(character) => {
                let carried = slot
                    .footing
                    .as_ref()
                    .map_or(0.0, |on| on.carried.length() + on.knocked.length());
                let fall = gravity * character.gravity_scale.abs() * dt;
                (character.velocity.length() + fall) * dt
                    + (carried * dt).min(most)
                    + character.step_height
            }
            // A spring or a motor can give it any speed within the step. This is doubled below.
            None if is_jointed && slot.is_dynamic() => most / 2.0,
            None => {
                let push = body.user_force().length() / slot.body.mass;
                let gain = (push + gravity * slot.body.gravity_scale.abs()) * dt;
                // It turns about its centre of mass, which need not be its origin.
                let turn = body.angvel().length() * body.local_center_of_mass().length();
                let travel = (body.linvel().length() + gain) * dt;
                turn * dt
                    + if slot.is_dynamic() {
                        travel.min(most)
                    } else {
                        travel
                    }
            }
        };
        // Twice, because what it hits may leave at twice its speed.
        let half = (radius + 2.0 * travel + MARGIN).min(FARTHEST);
        let centre = slot.placement.position.clamp_length_max(FARTHEST);
        let needed = Aabb::from_half_extents(centre, Vec3::splat(half));
        reaches.cover(slot.handle, needed);
    }

    fn admit_stills(&mut self, world: &World, index: &Index) -> Result<(), PhysicsError> {
        let mut wanted = Vec::new();
        for region in self.reaches.iter().flat_map(|all| &all.entered) {
            index.stills_in(region, |entity, _| {
                wanted.extend(self.colliders.get(entity).is_none().then_some(entity));
            });
        }
        wanted.sort_unstable();
        wanted.dedup();
        let mut scanner = Scanner::new(world);
        for found in wanted.into_iter().filter_map(|one| scanner.find(one)) {
            self.read_collider(world, &found)?;
        }
        self.reaches.iter_mut().for_each(|all| all.entered.clear());
        Ok(())
    }

    fn evict_stills(&mut self, index: &Index) {
        let Some(reaches) = &mut self.reaches else {
            return;
        };
        let mut unwanted = Vec::new();
        for region in &reaches.left {
            index.stills_in(region, |entity, bounds| {
                let is_held = self.colliders.get(entity).is_some();
                unwanted.extend((is_held && !reaches.meets(bounds)).then_some(entity));
            });
        }
        reaches.left.clear();
        unwanted.sort_unstable();
        unwanted.into_iter().for_each(|entity| self.evict(entity));
    }

    /// Takes a still collider out of the solver, and its fixed body too if nothing else needs that.
    pub(super) fn evict(&mut self, entity: Entity) {
        let Some(collider) = self.colliders.remove(entity.index()) else {
            return;
        };
        self.remove_collider(&collider.value);
        if let Some(body) = collider.value.body
            && let Some(slot) = self.bodies.get(body).filter(|slot| !slot.pushed)
            && self.solver.bodies[slot.handle].colliders().is_empty()
            && (self.solver.joints.attached_joints(slot.handle).next()).is_none()
            && let Some(slot) = self.bodies.remove(body.index())
        {
            self.remove_body(slot.value.handle);
        }
    }
}

/// How far the body's colliders extend from its origin, however it is turned.
fn radius_of(body: &rapier::RigidBody, colliders: &rapier::ColliderSet) -> f32 {
    let extent = |collider: &rapier::Collider| {
        let place = collider.position_wrt_parent().copied().unwrap_or_default();
        let bounds = collider.shape().compute_aabb(&place);
        bounds.mins.abs().max(bounds.maxs.abs()).length()
    };
    let own = body.colliders().iter().map(|&handle| &colliders[handle]);
    own.map(extent).fold(0.0, f32::max)
}
