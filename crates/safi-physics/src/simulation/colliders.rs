//! Keeping the solver's colliders as the components describe them.

use rapier3d::prelude as rapier;
use rapier3d::prelude::{ActiveCollisionTypes, Group, InteractionGroups, InteractionTestMode};
use safi_core::ecs::{Entity, World};
use safi_core::{Geometry, Shape};

use super::contacts::Side;
use super::{Solver, State};
use crate::error::Problem;
use crate::form::Form;
use crate::placement::Placement;
use crate::scan::{Found, for_each_collider, for_each_loose_collider};
use crate::{Collider, PhysicsError};

#[derive(Clone)]
pub(super) struct Slot {
    pub(super) handle: rapier::ColliderHandle,
    collider: Collider,
    form: Form,
    body: Option<Entity>,
    /// On its body, or with none in the world.
    placement: Placement,
}

impl State {
    pub(super) fn read_colliders(&mut self, world: &World) -> Result<(), PhysicsError> {
        self.colliders.begin_pass();
        let revisions = Some([
            world.revision::<Collider>(),
            world.revision::<Shape>(),
            world.revision::<Geometry>(),
        ]);
        if self.colliders_read_at == revisions {
            // A body's own collider moves with it, so only the others can differ.
            let (mut all, mut known) = (0, 0);
            for_each_loose_collider(world, |found| {
                all += 1;
                known += usize::from(self.colliders.get(found.entity).is_some());
                self.read_collider(world, &found)
            })?;
            // Scaling to zero removes a collider and scaling back restores it, with no other change.
            if all == known && all == self.loose_colliders {
                return Ok(());
            }
            self.colliders.begin_pass();
        }
        (self.colliders_read_at, self.loose_colliders) = (None, 0);
        for_each_collider(world, |found| {
            self.loose_colliders += usize::from(found.is_loose());
            self.read_collider(world, &found)
        })?;
        for (_, slot) in self.colliders.end_pass() {
            self.remove_collider(&slot);
        }
        self.colliders_read_at = revisions;
        Ok(())
    }

    #[inline]
    fn read_collider(&mut self, world: &World, found: &Found) -> Result<(), PhysicsError> {
        let attachment = found.located.attachment;
        let body = attachment.map(|attachment| attachment.body);
        let placement =
            attachment.map_or(found.located.placement, |attachment| attachment.placement);
        if self.colliders.meet(found.entity).is_some_and(|slot| {
            slot.placement == placement
                && slot.body == body
                && slot.form == found.form
                && slot.collider == *found.collider
        }) {
            return Ok(());
        }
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
                let handle = self.add_collider(shape, pose, side, body);
                configure(&mut self.solver.colliders[handle], found.collider);
                handle
            }
        };
        self.mark_reshaped(body);
        let slot = Slot {
            handle,
            collider: found.collider.clone(),
            form: found.form.clone(),
            body,
            placement,
        };
        match self.colliders.get_mut(found.entity) {
            Some(known) => *known = slot,
            None => self.colliders.insert(found.entity, slot),
        }
        Ok(())
    }

    fn add_collider(
        &mut self,
        shape: rapier::SharedShape,
        pose: rapier::Pose,
        side: Side,
        body: Option<Entity>,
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
        match body.and_then(|body| self.bodies.get(body)) {
            Some(body) => colliders.insert_with_parent(collider, body.handle, bodies),
            None => colliders.insert(collider),
        }
    }

    fn remove_collider(&mut self, slot: &Slot) {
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
        self.mark_reshaped(slot.body);
    }

    fn mark_reshaped(&mut self, body: Option<Entity>) {
        if let Some(slot) = body.and_then(|body| self.bodies.get_mut(body)) {
            slot.reshaped = true;
        }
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
