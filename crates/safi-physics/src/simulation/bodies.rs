//! Keeping the solver's bodies as `Body` and `Transform` describe them.

use rapier3d::prelude as rapier;
use rapier3d::prelude::{LockedAxes, MassProperties, RigidBodyActivation, RigidBodyType};
use safi_core::Transform;
use safi_core::ecs::{ChangeSet, Component, Entity, With, Without, World};
use safi_core::glam::{Quat, Vec3};

use super::characters::{Footing, LONGEST_NUDGE};
use super::{Solver, State};
use crate::body::Requests;
use crate::error::Problem;
use crate::mirror::oldest_first;
use crate::placement::{Locator, Placement};
use crate::{Body, BodyKind, Character, PhysicsError};

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Slot {
    pub(super) handle: rapier::RigidBodyHandle,
    /// The component and the place as the step left them: any difference is the game's doing.
    #[cfg_attr(feature = "saves", serde(with = "super::saving::with_requests"))]
    pub(super) body: Body,
    pub(super) placement: Placement,
    /// Whether its mass must be spread over its colliders again.
    pub(super) reshaped: bool,
    pub(super) teleported: bool,
    pub(super) parented: bool,
    pub(super) pushed: bool,
    pub(super) asleep: bool,
    /// Whether it is in [`State::stirred`].
    pub(super) stirred: bool,
    /// How far its colliders extend from its origin, if that has been worked out.
    pub(super) radius: Option<f32>,
    /// Whether it is a character, whose mass is then that of `body`.
    pub(super) walks: bool,
    /// Only a character has one.
    pub(super) footing: Option<Box<Footing>>,
}

impl Slot {
    pub(super) fn is_dynamic(&self) -> bool {
        self.body.kind == BodyKind::Dynamic
    }
}

pub(super) fn add_missing_transforms(world: &mut World) {
    fn add<T: Component>(world: &mut World) {
        let lacking = world.read_filtered::<Entity, (With<T>, Without<Transform>)>();
        for entity in lacking.into_iter().collect::<Vec<_>>() {
            world
                .insert(entity, Transform::default())
                .expect("the query found it alive");
        }
    }
    add::<Body>(world);
    add::<Character>(world);
}

impl State {
    /// Done before anything is read, so that bodies under a moving one do not lag a step behind it.
    pub(super) fn advance_kinematic(
        &mut self,
        world: &mut World,
        scratch: &mut ChangeSet,
        dt: f32,
    ) {
        scratch.clear();
        scratch.add::<Body>(world, self.since);
        scratch.add::<Character>(world, self.since);
        (self.travelling.drain(..)).for_each(|entity| scratch.insert(entity.index()));
        let bodies = world.read_filtered::<&Body, Without<Character>>();
        let travels = |body: &Body| {
            let moves = body.velocity != Vec3::ZERO || body.angular_velocity != Vec3::ZERO;
            body.kind == BodyKind::Kinematic && moves && body.check().is_ok()
        };
        let candidates = scratch.entities(world);
        (self.travelling).extend(candidates.filter(|&one| bodies.get(one).is_some_and(travels)));
        let mut bodies = world.query::<(&mut Transform, &Body)>();
        for &entity in &self.travelling {
            let Some((mut transform, body)) = bodies.get_mut(entity) else {
                continue;
            };
            transform.position += body.velocity * dt;
            if body.angular_velocity != Vec3::ZERO {
                let turn = Quat::from_scaled_axis(body.angular_velocity * dt);
                transform.rotation = (turn * transform.rotation).normalize();
            }
        }
    }

    /// The solver's handles, and so its rounding, follow the order of reading. That is the order of
    /// a query, whatever `changed` holds.
    pub(super) fn read_bodies(
        &mut self,
        world: &World,
        changed: &ChangeSet,
    ) -> Result<(), PhysicsError> {
        let plain = world.read_filtered::<(&Transform, &Body), Without<Character>>();
        let characters = world.read::<(Entity, &Transform, &Character)>();
        let (mut locator, mut wanted) = (Locator::default(), Vec::new());
        let hierarchy = world.hierarchy();
        let mut above = |entity| Some(locator.locate(world, hierarchy.parent(entity)?).placement);
        for index in changed.indices() {
            let entity = world.entity_at(index);
            let holder = entity.filter(|&one| plain.contains(one) || characters.contains(one));
            (self.gone_bodies).extend(self.bodies.remove_unless(index, holder));
            if let Some((entity, (transform, body))) =
                holder.and_then(|entity| Some((entity, plain.get(entity)?)))
                && !(self.can_wait(entity, body)
                    && placed(transform, above(entity)).check().is_ok())
            {
                wanted.push((plain.rank(entity), entity, transform, body));
            }
        }
        wanted.sort_unstable_by_key(|wanted| wanted.0);
        for (_, entity, transform, body) in wanted {
            let has_jumped = || is_under_a_jump(world, entity);
            self.read_body(entity, body, transform, above(entity), false, has_jumped)
                .map_err(|problem| problem.of(world, entity))?;
        }
        for (entity, transform, character) in &characters {
            let body = Body::kinematic().with_mass(character.mass);
            let now = above(entity);
            let above = now
                .and_then(|now| self.left_behind(world, entity, transform, now))
                .or(now);
            character
                .check()
                .and_then(|()| self.read_body(entity, &body, transform, above, true, || false))
                .map_err(|problem| problem.of(world, entity))?;
        }
        Ok(())
    }

    /// Where a character's parent was, if that is a vehicle which has only travelled since. The
    /// character is not moved along, as it would not be without a parent.
    fn left_behind(
        &self,
        world: &World,
        entity: Entity,
        own: &Transform,
        now: Placement,
    ) -> Option<Placement> {
        let (parent, then, position) = self.bodies.get(entity)?.footing.as_ref()?.aboard?;
        let has_jumped =
            |above| (self.bodies.get(above)).is_some_and(|slot| self.jumped.contains(&slot.handle));
        let hierarchy = world.hierarchy();
        let is_same = hierarchy.parent(entity) == Some(parent) && own.position == position;
        let is_moving_body = |above| {
            world
                .get::<Body>(above)
                .is_some_and(|body| body.kind != BodyKind::Fixed)
        };
        let has_travelled = then.position.distance(now.position) <= LONGEST_NUDGE
            || hierarchy.ancestors(entity).any(is_moving_body);
        (is_same && has_travelled && !hierarchy.ancestors(entity).any(has_jumped)).then_some(then)
    }

    /// Whether a body can stay out of the solver until a collider or a joint needs it.
    fn can_wait(&self, entity: Entity, body: &Body) -> bool {
        self.reaches.is_some()
            && body.kind == BodyKind::Fixed
            && body.requests == Requests::default()
            && self.bodies.get(entity).is_none()
            && body.check().is_ok()
    }

    /// The solver's body for an entity. A fixed one that has waited outside enters now.
    pub(super) fn admit_body(
        &mut self,
        world: &World,
        entity: Entity,
    ) -> Result<Option<rapier::RigidBodyHandle>, Problem> {
        if self.bodies.get(entity).is_none()
            && let Some(body) = world.read::<&Body>().get(entity)
        {
            let located = Locator::default().locate_with(world, entity, world.get(entity), None);
            let parented = world.hierarchy().parent(entity).is_some();
            self.add_body(entity, body, located.placement, parented)?;
        }
        Ok(self.bodies.get(entity).map(|slot| slot.handle))
    }

    pub(super) fn stir(&mut self, entity: Entity) {
        if let Some(slot) = self.bodies.get_mut(entity)
            && !std::mem::replace(&mut slot.stirred, true)
        {
            self.stirred.push(entity);
        }
    }

    #[inline(always)]
    fn read_body(
        &mut self,
        entity: Entity,
        body: &Body,
        transform: &Transform,
        above: Option<Placement>,
        walks: bool,
        is_under_a_jump: impl FnOnce() -> bool,
    ) -> Result<(), Problem> {
        let (placement, parented) = (placed(transform, above), above.is_some());
        let Some(slot) = self.bodies.get_mut(entity) else {
            self.add_body(entity, body, placement, parented)?;
            self.bodies
                .get_mut(entity)
                .into_iter()
                .for_each(|slot| slot.walks = walks);
            return Ok(());
        };
        (slot.parented, slot.walks) = (parented, walks);
        if (slot.body != *body || slot.placement != placement)
            && !std::mem::replace(&mut slot.stirred, true)
        {
            self.stirred.push(entity);
        }
        if slot.body != *body {
            body.check()?;
            configure(&mut self.solver.bodies[slot.handle], body, Some(&slot.body));
            self.has_bullets |= body.ccd;
            slot.reshaped |=
                (slot.body.mass, slot.body.mass_offset) != (body.mass, body.mass_offset);
            slot.pushed = body.requests != Requests::default();
            slot.body = *body;
        }
        if slot.placement != placement {
            placement.check()?;
            let travels = match body.kind {
                _ if walks => slot.placement.position == placement.position,
                BodyKind::Kinematic => !(body.requests.teleport || parented && is_under_a_jump()),
                BodyKind::Dynamic | BodyKind::Fixed => false,
            };
            let solved = &mut self.solver.bodies[slot.handle];
            if travels {
                solved.set_next_kinematic_position(placement.pose());
            } else {
                solved.set_position(placement.pose(), true);
                slot.teleported = body.kind != BodyKind::Fixed;
                // A raft that is steered by its `Transform` still carries its riders.
                let is_far = slot.placement.position.distance(placement.position) > LONGEST_NUDGE;
                let has_jumped = slot.teleported
                    && (body.kind != BodyKind::Dynamic || body.requests.teleport || is_far);
                self.jumped.extend(has_jumped.then_some(slot.handle));
            }
            if body.kind != BodyKind::Dynamic && !walks {
                self.seams.note_body(slot.handle, travels);
            }
            slot.placement = placement;
        }
        Ok(())
    }

    fn add_body(
        &mut self,
        entity: Entity,
        body: &Body,
        placement: Placement,
        parented: bool,
    ) -> Result<(), Problem> {
        body.check()?;
        placement.check()?;
        let mut solved = rapier::RigidBodyBuilder::new(solver_type(body.kind))
            .pose(placement.pose())
            .user_data(entity.to_bits().into())
            // Otherwise wheels and marbles cannot turn more than 45° in a step.
            .allow_fast_rotation(true)
            .build();
        configure(&mut solved, body, None);
        self.has_bullets |= body.ccd;
        let slot = Slot {
            handle: self.solver.bodies.insert(solved),
            body: *body,
            placement,
            reshaped: true,
            teleported: body.kind == BodyKind::Dynamic,
            parented,
            pushed: body.requests != Requests::default(),
            asleep: false,
            stirred: true,
            radius: None,
            walks: false,
            footing: None,
        };
        self.bodies.set(entity, slot);
        self.stirred.push(entity);
        Ok(())
    }

    /// What has to wait until the colliders and joints are in place.
    pub(super) fn finish_bodies(&mut self) {
        for gone in oldest_first(&mut self.gone_bodies) {
            self.remove_body(gone.value.handle);
        }
        let serial = |entity: &Entity| Some(self.bodies.at_index(entity.index())?.serial);
        self.stirred.sort_by_cached_key(serial);
        for &entity in &self.stirred {
            let Some(slot) = self.bodies.get_mut(entity) else {
                continue;
            };
            if slot.reshaped && slot.is_dynamic() {
                let solved = &mut self.solver.bodies[slot.handle];
                spread_mass(solved, &slot.body, &self.solver.colliders);
                slot.reshaped = false;
            }
            if slot.pushed {
                push(&mut self.solver.bodies[slot.handle], &slot.body.requests);
            }
        }
    }

    pub(super) fn remove_body(&mut self, handle: rapier::RigidBodyHandle) {
        let Solver {
            islands,
            bodies,
            colliders,
            joints,
            multibodies,
            soft_bodies,
            ..
        } = &mut self.solver;
        bodies.remove(
            handle,
            islands,
            colliders,
            joints,
            multibodies,
            soft_bodies,
            true,
        );
        self.reaches.iter_mut().for_each(|all| all.remove(handle));
    }
}

/// Whether a body above it skips its travel in this step.
fn is_under_a_jump(world: &World, entity: Entity) -> bool {
    let skips = |above| {
        world
            .get::<Body>(above)
            .is_some_and(|body| body.requests.teleport)
    };
    world.hierarchy().ancestors(entity).any(skips)
}

#[inline]
fn placed(transform: &Transform, above: Option<Placement>) -> Placement {
    let local = Placement::of(Some(transform));
    above.map_or(local, |above| above.then(&local))
}

fn solver_type(kind: BodyKind) -> RigidBodyType {
    match kind {
        BodyKind::Dynamic => RigidBodyType::Dynamic,
        BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyKind::Fixed => RigidBodyType::Fixed,
    }
}

fn configure(solved: &mut rapier::RigidBody, body: &Body, before: Option<&Body>) {
    let locks = body.lock_position.into_iter().chain(body.lock_rotation);
    let locks = locks
        .enumerate()
        .map(|(bit, locked)| u8::from(locked) << bit)
        .sum();
    let free =
        |velocity: Vec3, locked: [bool; 3]| Vec3::select(locked.into(), Vec3::ZERO, velocity);
    solved.set_body_type(solver_type(body.kind), true);
    solved.set_locked_axes(LockedAxes::from_bits_truncate(locks), true);
    // The solver's velocity also holds a character's shove, which came after the last results.
    let is_kept =
        |before: &Body| (before.kind, before.velocity) == (BodyKind::Dynamic, body.velocity);
    let velocity = before
        .filter(|before| is_kept(before))
        .map_or(body.velocity, |_| solved.linvel());
    solved.set_linvel(free(velocity, body.lock_position), true);
    solved.set_angvel(free(body.angular_velocity, body.lock_rotation), true);
    solved.set_gravity_scale(body.gravity_scale, true);
    solved.set_linear_damping(body.damping);
    solved.set_angular_damping(body.angular_damping);
    solved.enable_ccd(body.ccd);
    let wanted = if body.can_sleep {
        RigidBodyActivation::active()
    } else {
        RigidBodyActivation::cannot_sleep()
    };
    let activation = solved.activation_mut();
    activation.normalized_linear_threshold = wanted.normalized_linear_threshold;
    activation.angular_threshold = wanted.angular_threshold;
    if body.kind != BodyKind::Fixed {
        solved.wake_up(true);
    }
}

/// Colliders have no density of their own: the body's mass is shared out by their volumes.
fn spread_mass(solved: &mut rapier::RigidBody, body: &Body, colliders: &rapier::ColliderSet) {
    let solids = solved
        .colliders()
        .iter()
        .map(|handle| &colliders[*handle])
        .filter(|collider| !collider.is_sensor());
    let mut whole: MassProperties = solids
        .filter_map(|collider| {
            let shape = collider.shape();
            // A mesh may be open, and then has no volume to speak of.
            let own = if shape.as_trimesh().is_some() {
                let bounds = shape.compute_local_aabb();
                MassProperties::from_cuboid(1.0, bounds.half_extents().max(Vec3::splat(0.01)))
                    .transform_by(&rapier::Pose::from_translation(bounds.center()))
            } else {
                shape.mass_properties(1.0)
            };
            Some(own.transform_by(collider.position_wrt_parent()?))
        })
        .sum();
    if !whole.mass().is_normal() {
        whole = MassProperties::from_ball(1.0, 0.5);
    }
    whole.set_mass(body.mass, true);
    whole.local_com += body.mass_offset;
    solved.set_additional_mass_properties(whole, true);
    solved.recompute_mass_properties_from_colliders(colliders);
}

fn push(solved: &mut rapier::RigidBody, Requests { force, impulse, .. }: &Requests) {
    let centre = solved.center_of_mass();
    solved.add_force(force.linear, true);
    solved.add_torque(force.angular_about(centre), true);
    solved.apply_impulse(impulse.linear, true);
    solved.apply_torque_impulse(impulse.angular_about(centre), true);
}
