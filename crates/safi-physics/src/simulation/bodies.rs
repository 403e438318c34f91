//! Keeping `Body` and `Transform` in step with the solver's bodies.

use rapier3d::prelude as rapier;
use rapier3d::prelude::{LockedAxes, MassProperties, RigidBodyActivation, RigidBodyType};
use safi_core::Transform;
use safi_core::ecs::{Component, Entity, Tracked, With, Without, World};
use safi_core::glam::{Quat, Vec3};

use super::characters::Footing;
use super::{Solver, State};
use crate::body::Requests;
use crate::error::Problem;
use crate::placement::{Locator, Placement};
use crate::{Body, BodyKind, Character, PhysicsError};

#[derive(Clone)]
pub(super) struct Slot {
    pub(super) handle: rapier::RigidBodyHandle,
    /// The component and the place as the step left them: any difference is the game's doing.
    body: Body,
    pub(super) placement: Placement,
    /// Whether its mass must be spread over its colliders again.
    pub(super) reshaped: bool,
    pub(super) teleported: bool,
    parented: bool,
    pushed: bool,
    asleep: bool,
    /// Only a character has one.
    pub(super) footing: Option<Box<Footing>>,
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

/// Done before anything is read, so that bodies under a moving one do not lag a step behind it.
pub(super) fn advance_kinematic(world: &mut World, dt: f32) {
    for (mut transform, body) in
        world.query_filtered::<(&mut Transform, &Body), Without<Character>>()
    {
        if body.kind != BodyKind::Kinematic {
            continue;
        }
        let (moves, turns) = (
            body.velocity != Vec3::ZERO,
            body.angular_velocity != Vec3::ZERO,
        );
        if (moves || turns) && body.check().is_ok() {
            transform.position += body.velocity * dt;
            if turns {
                transform.rotation = (Quat::from_scaled_axis(body.angular_velocity * dt)
                    * transform.rotation)
                    .normalize();
            }
        }
    }
}

impl State {
    pub(super) fn read_bodies(&mut self, world: &World) -> Result<(), PhysicsError> {
        self.bodies.begin_pass();
        let mut locator = Locator::default();
        let hierarchy = world.hierarchy();
        let mut above = |entity| Some(locator.locate(world, hierarchy.parent(entity)?).placement);
        for (entity, transform, body) in
            world.read_filtered::<(Entity, &Transform, &Body), Without<Character>>()
        {
            self.read_body(entity, body, transform, above(entity), false)
                .map_err(|problem| problem.of(world, entity))?;
        }
        let kinematic = Body::kinematic();
        for (entity, transform, character) in world.read::<(Entity, &Transform, &Character)>() {
            character
                .check()
                .and_then(|()| self.read_body(entity, &kinematic, transform, above(entity), true))
                .map_err(|problem| problem.of(world, entity))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn read_body(
        &mut self,
        entity: Entity,
        body: &Body,
        transform: &Transform,
        above: Option<Placement>,
        walks: bool,
    ) -> Result<(), Problem> {
        let local = Placement::of(Some(transform));
        let (placement, parented) = (
            above.map_or(local, |above| above.then(&local)),
            above.is_some(),
        );
        let Some(slot) = self.bodies.meet(entity) else {
            return self.add_body(entity, body, placement, parented);
        };
        slot.parented = parented;
        if slot.body != *body {
            body.check()?;
            configure(&mut self.solver.bodies[slot.handle], body);
            slot.reshaped |=
                (slot.body.mass, slot.body.mass_offset) != (body.mass, body.mass_offset);
            slot.pushed = body.requests != Requests::default();
            if slot.body.kind != body.kind {
                self.colliders_read_at = None;
            }
            slot.body = *body;
        }
        if slot.placement != placement {
            placement.check()?;
            if slot.placement.scale != placement.scale {
                self.colliders_read_at = None;
            }
            let travels = match body.kind {
                _ if walks => slot.placement.position == placement.position,
                BodyKind::Kinematic => !body.requests.teleport,
                BodyKind::Dynamic | BodyKind::Fixed => false,
            };
            let solved = &mut self.solver.bodies[slot.handle];
            if travels {
                solved.set_next_kinematic_position(placement.pose());
            } else {
                solved.set_position(placement.pose(), true);
                slot.teleported = body.kind != BodyKind::Fixed;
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
        configure(&mut solved, body);
        let slot = Slot {
            handle: self.solver.bodies.insert(solved),
            body: *body,
            placement,
            reshaped: true,
            teleported: body.kind == BodyKind::Dynamic,
            parented,
            pushed: body.requests != Requests::default(),
            asleep: false,
            footing: None,
        };
        self.bodies.insert(entity, slot);
        Ok(())
    }

    /// What has to wait until the colliders and joints are in place.
    pub(super) fn finish_bodies(&mut self) {
        let Solver {
            islands,
            bodies,
            colliders,
            joints,
            multibodies,
            soft_bodies,
            ..
        } = &mut self.solver;
        for (_, slot) in self.bodies.end_pass() {
            bodies.remove(
                slot.handle,
                islands,
                colliders,
                joints,
                multibodies,
                soft_bodies,
                true,
            );
        }
        for (_, slot) in self.bodies.iter_mut() {
            if slot.reshaped && slot.body.kind == BodyKind::Dynamic {
                spread_mass(&mut bodies[slot.handle], &slot.body, colliders);
                slot.reshaped = false;
            }
            if slot.pushed {
                push(&mut bodies[slot.handle], &slot.body.requests);
            }
        }
    }

    pub(super) fn write_bodies(&mut self, world: &mut World) {
        let mut children = Vec::new();
        let mut moved =
            world.query_filtered::<(Entity, &mut Transform, &mut Body), Without<Character>>();
        for (entity, mut transform, body) in &mut moved {
            let Some(slot) = self.bodies.get_mut(entity) else {
                continue;
            };
            if std::mem::take(&mut slot.teleported) {
                Tracked::restart_diff(&mut transform);
            }
            if std::mem::take(&mut slot.pushed) {
                (body.requests, slot.body.requests) = Default::default();
                self.solver.bodies[slot.handle].reset_forces(false);
                self.solver.bodies[slot.handle].reset_torques(false);
            }
            if body.kind != BodyKind::Dynamic {
                continue;
            }
            let solved = &self.solver.bodies[slot.handle];
            let rests = std::mem::replace(&mut slot.asleep, solved.is_sleeping()) && slot.asleep;
            if !rests {
                (body.velocity, body.angular_velocity) = (solved.linvel(), solved.angvel());
                (slot.body.velocity, slot.body.angular_velocity) =
                    (body.velocity, body.angular_velocity);
            }
            if slot.parented {
                children.push((entity, rests));
            } else if !rests {
                (transform.position, transform.rotation) =
                    (solved.translation(), *solved.rotation());
                slot.placement = Placement::of(Some(&transform));
            }
        }
        self.write_children(world, children);
    }

    /// Parents first, since a child's `Transform` counts from where its parent has ended up.
    fn write_children(&mut self, world: &mut World, mut children: Vec<(Entity, bool)>) {
        children.sort_by_cached_key(|(entity, _)| world.hierarchy().depth(*entity));
        let mut locator = Locator::default();
        for (entity, rests) in children {
            let Some(slot) = self.bodies.get_mut(entity) else {
                continue;
            };
            if !rests
                || locator
                    .locate_with(world, entity, world.get(entity), None)
                    .placement
                    != slot.placement
            {
                let pose = self.solver.bodies[slot.handle].position();
                let placement = write_pose(world, &mut locator, entity, pose);
                self.note_placement(entity, placement);
            }
        }
    }

    /// Turning under an unevenly scaled parent changes a body's scale, and so its collider.
    pub(super) fn note_placement(&mut self, entity: Entity, placement: Placement) {
        if let Some(slot) = self.bodies.get_mut(entity)
            && std::mem::replace(&mut slot.placement, placement).scale != placement.scale
        {
            self.colliders_read_at = None;
        }
    }
}

/// Gives an entity that pose in the world, and returns the placement that will be read back.
pub(super) fn write_pose(
    world: &mut World,
    locator: &mut Locator,
    entity: Entity,
    pose: &rapier::Pose,
) -> Placement {
    let local = match world.hierarchy().parent(entity) {
        Some(parent) => locator.locate(world, parent).placement.localize(pose),
        None => (pose.translation, pose.rotation),
    };
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        (transform.position, transform.rotation) = local;
    }
    locator
        .locate_with(world, entity, world.get(entity), None)
        .placement
}

fn solver_type(kind: BodyKind) -> RigidBodyType {
    match kind {
        BodyKind::Dynamic => RigidBodyType::Dynamic,
        BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyKind::Fixed => RigidBodyType::Fixed,
    }
}

fn configure(solved: &mut rapier::RigidBody, body: &Body) {
    let locks = body.lock_position.into_iter().chain(body.lock_rotation);
    let locks = locks
        .enumerate()
        .map(|(bit, locked)| u8::from(locked) << bit)
        .sum();
    let free =
        |velocity: Vec3, locked: [bool; 3]| Vec3::select(locked.into(), Vec3::ZERO, velocity);
    solved.set_body_type(solver_type(body.kind), true);
    solved.set_locked_axes(LockedAxes::from_bits_truncate(locks), true);
    solved.set_linvel(free(body.velocity, body.lock_position), true);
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
