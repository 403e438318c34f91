//! Keeping the solver's joints as the components describe them.
//!
//! The solver is never asked to wake a joint's bodies: it would do so in the order of a hash set.

use std::f32::consts::{PI, TAU};

use rapier3d::prelude as rapier;
use rapier3d::prelude::{GenericJoint, JointAxesMask, JointAxis, MotorModel};
use safi_core::ecs::{Entity, World};
use safi_core::glam::{Quat, Vec3};

use super::State;
use crate::error::Problem;
use crate::mirror::oldest_first;
use crate::placement::{Locator, Placement};
use crate::stretch::Stretch;
use crate::{Joint, JointKind, Motor, PhysicsError};

/// A speed motor's force for each unit of speed that it is off, so high that `max_force` decides.
const MOTOR_GAIN: f32 = 1e6;
/// The widest limits that a hinge has in the solver, which cannot tell one turn from the next.
const WIDEST: f32 = 1.5 * PI;

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Slot {
    handle: rapier::ImpulseJointHandle,
    joint: Joint,
    /// The target's body and then its own, as in `frames`.
    bodies: [Entity; 2],
    frames: [rapier::Pose; 2],
    /// How far a hinge has turned since it was made, whole turns included.
    angle: f32,
}

impl State {
    pub(super) fn read_joints(&mut self, world: &World) -> Result<(), PhysicsError> {
        let (joints, mut locator) = (world.read::<(Entity, &Joint)>(), Locator::default());
        let holds = |joint: &Joint| joint.target == Entity::NONE || world.contains(joint.target);
        let is_gone = |entity: &Entity| !joints.get(*entity).is_some_and(|(_, own)| holds(own));
        let known = self.joints.iter().map(|entry| entry.entity);
        for entity in known.filter(is_gone).collect::<Vec<_>>() {
            self.gone_joints.extend(self.joints.remove(entity.index()));
        }
        for (entity, joint) in joints.iter().filter(|(_, joint)| holds(joint)) {
            self.read_joint(world, &mut locator, entity, joint)
                .map_err(|problem| problem.of(world, entity))?;
            if joint.kind == JointKind::Hinge {
                self.follow_turns(entity);
            }
        }
        for gone in oldest_first(&mut self.gone_joints) {
            self.remove_joint(gone.value.handle);
        }
        Ok(())
    }

    fn read_joint(
        &mut self,
        world: &World,
        locator: &mut Locator,
        entity: Entity,
        joint: &Joint,
    ) -> Result<(), Problem> {
        let mut body_of = |entity, lack: &str| match world.has::<crate::Body>(entity) {
            true => Ok(entity),
            false => Ok(locator
                .locate(world, entity)
                .attachment
                .ok_or_else(|| Problem::new(lack))?
                .body),
        };
        let own = body_of(entity, "it has a Joint, but no Body on it or above it")?;
        let target = match joint.target {
            Entity::NONE => Entity::NONE,
            target => body_of(target, "its Joint's target has no Body on it or above it")?,
        };
        let bodies = [target, own];
        let old = match self.joints.get(entity) {
            Some(slot) if slot.joint == *joint && slot.bodies == bodies => return Ok(()),
            slot => slot.cloned(),
        };
        joint.check()?;
        if own == target {
            return Err(Problem::new("its Joint ties a body to itself"));
        }

        // Changing a motor or a limit must not move the position from which they count.
        let setting = |joint: &Joint| {
            (
                joint.anchor,
                joint.axis,
                joint.target_anchor,
                joint.has_two_ends(),
            )
        };
        let same_place =
            |old: &&Slot| old.bodies == bodies && setting(&old.joint) == setting(joint);
        let angle = old.as_ref().filter(same_place).map_or(0.0, |old| old.angle);
        let (handle, frames) = match old.as_ref().filter(same_place) {
            Some(old) if old.joint.collide == joint.collide => {
                if let Some(solved) = self.solver.joints.get_mut(old.handle, false) {
                    solved.data = describe(joint, old.frames);
                }
                (old.handle, old.frames)
            }
            kept => {
                let frames = match kept {
                    Some(old) => old.frames,
                    None => frames(world, locator, entity, joint, bodies)?,
                };
                if let Some(old) = &old {
                    self.remove_joint(old.handle);
                }
                let [first, second] = bodies.map(|body| self.handle_of(world, body));
                let (first, second) = (first?, second?);
                (
                    self.solver
                        .joints
                        .insert(first, second, describe(joint, frames), false),
                    frames,
                )
            }
        };
        self.wake_ends(handle);
        let slot = Slot {
            handle,
            joint: *joint,
            bodies,
            frames,
            angle,
        };
        self.joints.set(entity, slot);
        Ok(())
    }

    /// Counts a hinge's turns. Of wide limits, the solver gets just the end that is near.
    fn follow_turns(&mut self, entity: Entity) {
        let (solver, slot) = (&mut self.solver, self.joints.get_mut(entity));
        let Some((solved, slot)) =
            slot.and_then(|slot| Some((solver.joints.get(slot.handle)?, slot)))
        else {
            return;
        };
        let rotation = |body, nth: usize| {
            Some(*solver.bodies.get(body)?.rotation() * slot.frames[nth].rotation)
        };
        let Some((first, second)) = rotation(solved.body1(), 0).zip(rotation(solved.body2(), 1))
        else {
            return;
        };
        let turn = first.inverse() * second;
        slot.angle +=
            (2.0 * safi_core::math::atan2(turn.x, turn.w) - slot.angle + PI).rem_euclid(TAU) - PI;
        let Some([mut least, mut most]) = slot.joint.limits else {
            return;
        };
        let is_narrow = |least: f32, most: f32| most - least <= 1.01 * WIDEST;
        if !is_narrow(least, most) || !(least - 1.5..=most + 1.5).contains(&slot.angle) {
            // Far beyond an end, it is brought back a part of a turn at a time.
            (least, most) = (least.min(slot.angle + 0.5), most.max(slot.angle - 0.5));
        }
        let near = match (slot.angle - least, most - slot.angle) {
            _ if is_narrow(least, most) => [least, most],
            (below, above) if below.min(above) > PI => [-TAU, TAU],
            (below, above) if below < above => [least, least + WIDEST],
            _ => [most - WIDEST, most],
        };
        let now = solved
            .data
            .limits(JointAxis::AngX)
            .map(|now| [now.min, now.max]);
        if now != Some(near)
            && let Some(solved) = solver.joints.get_mut(slot.handle, false)
        {
            solved.data.set_limits(JointAxis::AngX, near);
        }
    }

    fn handle_of(
        &mut self,
        world: &World,
        body: Entity,
    ) -> Result<rapier::RigidBodyHandle, Problem> {
        Ok(self.admit_body(world, body)?.unwrap_or_else(|| {
            let fixed = || self.solver.bodies.insert(rapier::RigidBodyBuilder::fixed());
            *self.world_body.get_or_insert_with(fixed)
        }))
    }

    fn wake_ends(&mut self, handle: rapier::ImpulseJointHandle) {
        let ends = self
            .solver
            .joints
            .get(handle)
            .map(|joint| [joint.body1(), joint.body2()]);
        for end in ends.into_iter().flatten() {
            if let Some(body) = self
                .solver
                .bodies
                .get_mut(end)
                .filter(|body| !body.is_fixed())
            {
                body.wake_up(true);
                let entity = Entity::from_bits(body.user_data as u64);
                self.stir(entity);
            }
        }
    }

    fn remove_joint(&mut self, handle: rapier::ImpulseJointHandle) {
        self.wake_ends(handle);
        self.solver.joints.remove(handle, false);
    }
}

/// Where the joint sits on each of its bodies, with its axis along X.
fn frames(
    world: &World,
    locator: &mut Locator,
    entity: Entity,
    joint: &Joint,
    bodies: [Entity; 2],
) -> Result<[rapier::Pose; 2], Problem> {
    let mut place = |entity| match entity {
        Entity::NONE => Ok(Placement::IDENTITY),
        entity => {
            let placement = locator.locate(world, entity).placement;
            placement.check().map(|()| placement)
        }
    };
    let own = place(entity)?;
    let mut near = own.pose_at(joint.anchor);
    let is_even = own.stretch == Stretch::scaled(Vec3::splat(own.stretch.scale.x.abs()));
    let axis = if is_even {
        joint.axis
    } else {
        own.stretch.apply(joint.axis)
    };
    // In a mirror, a hinge turns the other way about the same line.
    let handedness = match joint.kind {
        JointKind::Hinge => own.stretch.scale.signum().element_product(),
        _ => 1.0,
    };
    near.rotation *= Quat::from_rotation_arc(Vec3::X, axis.normalize() * handedness);
    let mut far = near;
    if joint.has_two_ends() {
        far.translation = place(joint.target)?.point(joint.target_anchor);
    }
    Ok([
        place(bodies[0])?.pose().inv_mul(&far),
        place(bodies[1])?.pose().inv_mul(&near),
    ])
}

fn describe(joint: &Joint, [on_target, on_own]: [rapier::Pose; 2]) -> GenericJoint {
    let (mut solved, free_axis): (GenericJoint, _) = match joint.kind {
        JointKind::Fixed => (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), None),
        JointKind::Ball => (
            GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
            None,
        ),
        JointKind::Hinge => (
            GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES),
            Some(JointAxis::AngX),
        ),
        JointKind::Slider => (
            GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES),
            Some(JointAxis::LinX),
        ),
        JointKind::Socket { angle } => {
            let mut socket = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
            let angle = angle.min(std::f32::consts::PI);
            for axis in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ] {
                socket.set_limits(axis, [-angle, angle]);
            }
            (socket, None)
        }
        JointKind::Rope { length } => (rapier::RopeJoint::new(length).into(), None),
        JointKind::Spring {
            length,
            stiffness,
            damping,
        } => (
            rapier::SpringJoint::new(length, stiffness, damping).into(),
            None,
        ),
    };
    solved
        .set_local_frame1(on_target)
        .set_local_frame2(on_own)
        .set_contacts_enabled(joint.collide);
    let Some(axis) = free_axis else {
        return solved;
    };
    if let Some(limits) = joint.limits {
        solved.set_limits(axis, limits);
    }
    if let Some(motor) = joint.motor {
        solved.set_motor_model(axis, MotorModel::ForceBased);
        match motor {
            Motor::Speed { speed, max_force } => solved
                .set_motor_velocity(axis, speed, MOTOR_GAIN)
                .set_motor_max_force(axis, max_force),
            Motor::Spring {
                position,
                stiffness,
                damping,
            } => solved.set_motor_position(axis, position, stiffness, damping),
        };
    }
    solved
}
