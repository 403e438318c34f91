//! Keeping the solver's colliders as the components describe them.

use rapier3d::prelude as rapier;
use rapier3d::prelude::{ActiveCollisionTypes, Group, InteractionGroups, InteractionTestMode};
use safi_core::ecs::{ChangeSet, Entity, World};

use super::contacts::Side;
use super::{Solver, State};
use crate::error::Problem;
use crate::form::Form;
use crate::index::Index;
use crate::mirror::oldest_first;
use crate::placement::Placement;
use crate::scan::{Found, Scanner};
use crate::{Collider, PhysicsError};

/// Taking a collider off its body searches the body's list, so those of a body that has more than
/// this many go with the body.
const MANY_COLLIDERS: usize = 64;

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Slot {
    pub(super) handle: rapier::ColliderHandle,
    collider: Collider,
    /// It shares a geometry with the world, so it is saved apart.
    #[cfg_attr(feature = "saves", serde(skip, default = "super::saving::no_form"))]
    pub(super) form: Form,
    pub(super) body: Option<Entity>,
    /// On its body, or with none in the world.
    placement: Placement,
}

impl State {
    pub(super) fn read_colliders(
        &mut self,
        world: &World,
        index: &Index,
        changed: &ChangeSet,
    ) -> Result<(), PhysicsError> {
        let (mut scanner, mut wanted) = (Scanner::new(world), Vec::new());
        for at in changed.indices() {
            let entity = world.entity_at(at);
            let waits = |one| self.colliders.get(one).is_none() && self.is_out_of_reach(index, one);
            let found = (entity.filter(|&one| !waits(one))).and_then(|one| scanner.find(one));
            let holder = found.as_ref().map(|found| found.entity);
            (self.gone_colliders).extend(self.colliders.remove_unless(at, holder));
            wanted.extend(found.filter(|found| !self.is_current(found)));
        }
        wanted.sort_by_cached_key(|found| scanner.rank(found.entity));
        for found in &wanted {
            self.read_collider(world, found)?;
            if self.is_out_of_reach(index, found.entity) {
                self.evict(found.entity);
            }
        }
        for gone in oldest_first(&mut self.gone_colliders) {
            let collider = self.solver.colliders.get(gone.value.handle);
            let parent = collider.and_then(|one| self.solver.bodies.get(one.parent()?));
            match collider {
                Some(collider)
                    if parent.is_some_and(|body| body.colliders().len() > MANY_COLLIDERS)
                        && (gone.value.body).is_some_and(|body| !world.contains(body)) =>
                {
                    self.removed.push((gone.value.handle, Side::of(collider)));
                    self.seams.forget(gone.value.handle);
                }
                _ => self.remove_collider(&gone.value),
            }
        }
        Ok(())
    }

    fn is_out_of_reach(&self, index: &Index, entity: Entity) -> bool {
        self.reaches.as_ref().is_some_and(|reaches| {
            (index.still_bounds(entity)).is_some_and(|bounds| !reaches.meets(&bounds))
        })
    }

    #[inline]
    fn is_current(&self, found: &Found) -> bool {
        self.colliders.get(found.entity).is_some_and(|slot| {
            (slot.body, slot.placement) == place_of(found)
                && slot.form == found.form
                && slot.collider == *found.collider
        })
    }

    pub(super) fn read_collider(
        &mut self,
        world: &World,
        found: &Found,
    ) -> Result<(), PhysicsError> {
        let (body, placement) = place_of(found);
        self.update_collider(world, found, body, placement)
            .map_err(|problem| problem.of(world, found.entity))
    }

    fn update_collider(
        &mut self,
        world: &World,
        found: &Found,
        body: Option<Entity>,
        placement: Placement,
    ) -> Result<(), Problem> {
        placement.check()?;
        found.collider.check()?;
        let old = self.colliders.get(found.entity).cloned();
        let shape = match &old {
            Some(old) if old.form == found.form => {
                self.solver.colliders[old.handle].shared_shape().clone()
            }
            _ => found.form.build(world)?,
        };
        let pose = placement.pose_at(found.collider.offset);
        // The solver keeps a resting pair's points and friction whatever is done to its colliders,
        // so any change but a move takes a new collider.
        let handle = match &old {
            Some(old)
                if old.body == body
                    && old.form == found.form
                    && old.collider == *found.collider =>
            {
                let solved = &mut self.solver.colliders[old.handle];
                match body {
                    Some(_) => solved.set_position_wrt_parent(pose),
                    None => solved.set_position(pose),
                }
                old.handle
            }
            _ => {
                if let Some(old) = &old {
                    self.remove_collider(old);
                }
                let side = Side {
                    entity: found.entity,
                    body: found.body(),
                    sensor: found.collider.sensor,
                };
                let parent = body.map(|body| self.admit_body(world, body)).transpose()?;
                let handle = self.add_collider(shape, pose, side, parent.flatten());
                configure(&mut self.solver.colliders[handle], found.collider);
                handle
            }
        };
        self.mark_reshaped(body);
        self.seams.note_collider(handle);
        let slot = Slot {
            handle,
            collider: found.collider.clone(),
            form: found.form.clone(),
            body,
            placement,
        };
        self.colliders.set(found.entity, slot);
        Ok(())
    }

    fn add_collider(
        &mut self,
        shape: rapier::SharedShape,
        pose: rapier::Pose,
        side: Side,
        body: Option<rapier::RigidBodyHandle>,
    ) -> rapier::ColliderHandle {
        // A sensor also notices kinematic bodies, and on one it notices fixed colliders.
        let noticed = if side.sensor {
            ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
        } else {
            ActiveCollisionTypes::default()
        };
        let collider = rapier::ColliderBuilder::new(shape)
            .position(pose)
            .density(0.0)
            .sensor(side.sensor)
            .restitution_combine_rule(rapier::CoefficientCombineRule::Max)
            .active_events(rapier::ActiveEvents::COLLISION_EVENTS)
            .active_collision_types(noticed)
            .user_data(side.user_data());
        let Solver {
            bodies, colliders, ..
        } = &mut self.solver;
        match body {
            Some(body) => colliders.insert_with_parent(collider, body, bodies),
            None => colliders.insert(collider),
        }
    }

    pub(super) fn remove_collider(&mut self, slot: &Slot) {
        let Solver {
            islands,
            bodies,
            colliders,
            soft_bodies,
            ..
        } = &mut self.solver;
        if let Some(removed) = colliders.remove(slot.handle, islands, bodies, soft_bodies, true) {
            self.removed.push((slot.handle, Side::of(&removed)));
        }
        self.seams.forget(slot.handle);
        self.mark_reshaped(slot.body);
    }

    fn mark_reshaped(&mut self, body: Option<Entity>) {
        if let Some(body) = body
            && let Some(slot) = self.bodies.get_mut(body)
        {
            (slot.reshaped, slot.radius) = (true, None);
            self.stir(body);
        }
    }
}

/// Its body and its place on that, or with no body its place in the world.
#[inline]
fn place_of(found: &Found) -> (Option<Entity>, Placement) {
    match found.located.attachment {
        Some(attachment) => (Some(attachment.body), attachment.placement),
        None => (None, found.located.placement),
    }
}

fn configure(solved: &mut rapier::Collider, collider: &Collider) {
    solved.set_friction(collider.friction);
    solved.set_restitution(collider.bounce);
    solved.set_collision_groups(InteractionGroups::new(
        Group::from_bits_retain(collider.layers),
        Group::from_bits_retain(!collider.ignores),
        InteractionTestMode::And,
    ));
}
