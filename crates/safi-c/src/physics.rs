//! Bodies, colliders, joints and characters.

use std::ffi::c_uint;

use safi::physics::{
    Body, Character, Collider, HeightField, Joint, PhysicsLayers, PhysicsSettings, Vehicle, Wheel,
};

use crate::components::link;
use crate::error::{Result, or_zero, worked};
use crate::looks::SafiShape;
use crate::pointers::{In, Out, Text};
use crate::world::{Id, WorldMut, WorldRef};

type SafiBodyKind = c_uint;
type SafiJointKind = c_uint;

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiJointDesc {
    kind: SafiJointKind,
    target: Id,
    anchor: [f32; 3],
    target_anchor: [f32; 3],
    axis: [f32; 3],
    length: f32,
    stiffness: f32,
    damping: f32,
}

impl SafiJointDesc {
    fn joint(&self) -> Result<Joint> {
        let joint = match self.kind {
            0 => Joint::fixed(),
            1 => Joint::ball(),
            2 => Joint::hinge(self.axis.into()),
            3 => Joint::slider(self.axis.into()),
            4 => Joint::rope(self.length),
            5 => Joint::spring(self.length, self.stiffness, self.damping),
            other => return Err(format!("{} is not a SafiJointKind", other.cast_signed()).into()),
        };
        Ok(joint
            .with_anchor(self.anchor.into())
            .with_target_anchor(self.target_anchor.into()))
    }
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_body(world: WorldMut, entity: Id, kind: SafiBodyKind) -> bool {
    worked(|| match kind {
        0 => world.place(entity, Body::dynamic()),
        1 => world.place(entity, Body::kinematic()),
        2 => world.place(entity, Body::fixed()),
        other => Err(format!("{} is not a SafiBodyKind", other.cast_signed()).into()),
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_collider(
    world: WorldMut,
    entity: Id,
    shape: SafiShape,
    sensor: bool,
) -> bool {
    worked(|| {
        let collider = Collider::from(shape.get()?);
        world.place(entity, if sensor { collider.sensor() } else { collider })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_height_field(
    world: WorldMut,
    entity: Id,
    width: f32,
    depth: f32,
    heights: In<f32>,
    columns: u32,
    rows: u32,
) -> bool {
    worked(|| {
        heights.get("heights")?;
        let count = columns
            .checked_mul(rows)
            .filter(|count| *count <= 1025 * 1025 && columns.min(rows) > 1);
        let count = count.ok_or_else(|| format!("a height field cannot be {columns} by {rows}"))?;
        let field = HeightField::new(
            [width, depth].into(),
            columns,
            heights.array(count as usize),
        );
        world.place(entity, Collider::height_field(field))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_physics_layer(world: WorldRef, name: Text) -> u32 {
    or_zero(|| {
        let layers = world
            .get()?
            .singleton::<PhysicsLayers>()
            .cloned()
            .unwrap_or_default();
        Ok(layers
            .bits([name.get("name")?])
            .map_err(|error| error.to_string())?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_wheel(
    world: WorldMut,
    entity: Id,
    mount: In<[f32; 3]>,
    radius: f32,
    steers: bool,
) -> bool {
    worked(|| {
        world.place(
            entity,
            Wheel::new(mount.vector("mount")?, radius).with_steering(steers),
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_vehicle_drive(
    world: WorldMut,
    entity: Id,
    throttle: f32,
    steering: f32,
    brake: f32,
) -> bool {
    worked(|| {
        world.change_entity(entity, move |world, entity| {
            let mut own = world.get::<Vehicle>(entity).copied().unwrap_or_default();
            (own.throttle, own.steering, own.brake) = (throttle, steering, brake);
            Ok(world.insert(entity, own)?)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_joint(world: WorldMut, entity: Id, desc: In<SafiJointDesc>) -> bool {
    worked(|| {
        let desc = desc.get("desc")?;
        let joint = desc.joint()?;
        world.change_entity(entity, move |world, entity| {
            let joint = joint.to(link(world, desc.target)?);
            Ok(world.insert(entity, joint)?)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_gravity(world: WorldMut, gravity: In<[f32; 3]>) -> bool {
    worked(|| {
        world.singleton::<PhysicsSettings>()?.gravity = gravity.vector("gravity")?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_body_velocity(
    world: WorldRef,
    entity: Id,
    linear: Out<[f32; 3]>,
    angular: Out<[f32; 3]>,
) -> bool {
    worked(|| {
        let body = world.read::<Body>(entity)?;
        linear.set(body.velocity.into());
        angular.set(body.angular_velocity.into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_body_set_velocity(
    world: WorldMut,
    entity: Id,
    linear: In<[f32; 3]>,
    angular: In<[f32; 3]>,
) -> bool {
    worked(|| {
        let linear = linear
            .optional()
            .map(|_| linear.vector("linear"))
            .transpose()?;
        let angular = angular
            .optional()
            .map(|_| angular.vector("angular"))
            .transpose()?;
        world.update::<Body, _>(entity, move |body| {
            body.velocity = linear.unwrap_or(body.velocity);
            body.angular_velocity = angular.unwrap_or(body.angular_velocity);
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_body_add_force(
    world: WorldMut,
    entity: Id,
    force: In<[f32; 3]>,
    point: In<[f32; 3]>,
) -> bool {
    worked(|| {
        let force = force.vector("force")?;
        let point = point
            .optional()
            .map(|_| point.vector("point"))
            .transpose()?;
        world.update::<Body, _>(entity, move |body| match point {
            Some(point) => body.add_force_at(force, point),
            None => body.add_force(force),
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_body_add_torque(world: WorldMut, entity: Id, torque: In<[f32; 3]>) -> bool {
    worked(|| {
        let torque = torque.vector("torque")?;
        world.update::<Body, _>(entity, move |body| body.add_torque(torque))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_body_apply_impulse(
    world: WorldMut,
    entity: Id,
    impulse: In<[f32; 3]>,
    point: In<[f32; 3]>,
) -> bool {
    worked(|| {
        let impulse = impulse.vector("impulse")?;
        let point = point
            .optional()
            .map(|_| point.vector("point"))
            .transpose()?;
        world.update::<Body, _>(entity, move |body| match point {
            Some(point) => body.apply_impulse_at(impulse, point),
            None => body.apply_impulse(impulse),
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_character(world: WorldMut, entity: Id) -> bool {
    worked(|| world.place(entity, Character::default()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_character_walk(world: WorldMut, entity: Id, velocity: In<[f32; 3]>) -> bool {
    worked(|| {
        let velocity = velocity.vector("velocity")?;
        world.update::<Character, _>(entity, move |character| character.walk(velocity))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_character_jump(world: WorldMut, entity: Id, speed: f32) -> bool {
    worked(|| world.update::<Character, _>(entity, move |character| character.jump(speed)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_character_is_grounded(world: WorldRef, entity: Id) -> bool {
    or_zero(|| Ok(world.read::<Character>(entity)?.is_grounded()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_character_crushed_by(world: WorldRef, entity: Id) -> Id {
    or_zero(|| {
        let crusher = world.read::<Character>(entity)?.crushed_by();
        let world = world.get()?;
        Ok(crusher
            .and_then(|crusher| world.flecs_id(crusher))
            .unwrap_or(0))
    })
}
