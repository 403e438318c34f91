//! What the release had in `safi::physics`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use physics::{Body, BodyKind, Character, Collider, ColliderShape, Contact, Touch, PhysicsError, Joint,
        JointKind, Motor, Outline, outlines, outlines_of, Filter, Hit, Physics, PhysicsSettings, install}; }

    let _ = |physics::Body { kind, velocity, angular_velocity, mass, mass_offset, gravity_scale, damping, angular_damping, lock_position, lock_rotation, ccd, can_sleep, .. }: &physics::Body| {
        let _: &physics::BodyKind = kind; let _: &glam::Vec3 = velocity; let _: &glam::Vec3 = angular_velocity;
        let _: &f32 = mass; let _: &glam::Vec3 = mass_offset; let _: &f32 = gravity_scale; let _: &f32 = damping;
        let _: &f32 = angular_damping; let _: &[bool; 3] = lock_position; let _: &[bool; 3] = lock_rotation;
        let _: &bool = ccd; let _: &bool = can_sleep;
    };
    { fn call() -> physics::Body { physics::Body::dynamic() } }
    { fn call() -> physics::Body { physics::Body::kinematic() } }
    { fn call() -> physics::Body { physics::Body::fixed() } }
    { fn call(a: physics::Body, b: glam::Vec3) -> physics::Body { physics::Body::with_velocity(a, b) } }
    { fn call(a: physics::Body, b: glam::Vec3) -> physics::Body { physics::Body::with_angular_velocity(a, b) } }
    { fn call(a: physics::Body, b: f32) -> physics::Body { physics::Body::with_mass(a, b) } }
    { fn call(a: physics::Body, b: f32) -> physics::Body { physics::Body::with_gravity_scale(a, b) } }
    { fn call(a: physics::Body, b: f32, c: f32) -> physics::Body { physics::Body::with_damping(a, b, c) } }
    { fn call(a: physics::Body) -> physics::Body { physics::Body::with_ccd(a) } }
    { fn call(a: physics::Body) -> physics::Body { physics::Body::upright(a) } }
    { fn call(a: physics::Body) -> physics::Body { physics::Body::always_awake(a) } }
    { fn call(a: &mut physics::Body, b: glam::Vec3) { physics::Body::add_force(a, b) } }
    { fn call(a: &mut physics::Body, b: glam::Vec3, c: glam::Vec3) { physics::Body::add_force_at(a, b, c) } }
    { fn call(a: &mut physics::Body, b: glam::Vec3) { physics::Body::add_torque(a, b) } }
    { fn call(a: &mut physics::Body, b: glam::Vec3) { physics::Body::apply_impulse(a, b) } }
    { fn call(a: &mut physics::Body, b: glam::Vec3, c: glam::Vec3) { physics::Body::apply_impulse_at(a, b, c) } }
    { fn call(a: &mut physics::Body, b: glam::Vec3) { physics::Body::apply_angular_impulse(a, b) } }
    { fn call(a: &mut physics::Body) { physics::Body::halt(a) } }
    { fn call(a: &mut physics::Body) { physics::Body::skip_travel(a) } }
    implements!(physics::Body: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |value: &physics::BodyKind| match value {
        physics::BodyKind::Dynamic | physics::BodyKind::Kinematic | physics::BodyKind::Fixed => {}
    };
    implements!(physics::BodyKind: Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |physics::Character { velocity, max_slope_angle, step_height, gravity_scale, push_force, .. }: &physics::Character| {
        let _: &glam::Vec3 = velocity; let _: &f32 = max_slope_angle; let _: &f32 = step_height;
        let _: &f32 = gravity_scale; let _: &f32 = push_force;
    };
    { fn call(a: &mut physics::Character, b: glam::Vec3) { physics::Character::walk(a, b) } }
    { fn call(a: &mut physics::Character, b: f32) { physics::Character::jump(a, b) } }
    { fn call(a: &physics::Character) -> bool { physics::Character::is_grounded(a) } }
    { fn call(a: &physics::Character) -> Option<(ecs::Entity, glam::Vec3)> { physics::Character::ground(a) } }
    { fn call(a: &physics::Character) -> Option<(ecs::Entity, glam::Vec3)> { physics::Character::wall(a) } }
    implements!(physics::Character: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |physics::Collider { shape, offset, friction, bounce, sensor, layers, ignores, enabled, .. }: &physics::Collider| {
        let _: &physics::ColliderShape = shape; let _: &glam::Vec3 = offset; let _: &f32 = friction;
        let _: &f32 = bounce; let _: &bool = sensor; let _: &u32 = layers; let _: &u32 = ignores;
        let _: &bool = enabled;
    };
    { const fn call(a: physics::ColliderShape) -> physics::Collider { physics::Collider::new(a) } }
    { const fn call() -> physics::Collider { physics::Collider::auto() } }
    { fn call(a: f32, b: f32, c: f32) -> physics::Collider { physics::Collider::cuboid(a, b, c) } }
    { fn call(a: f32) -> physics::Collider { physics::Collider::sphere(a) } }
    { fn call(a: f32, b: f32) -> physics::Collider { physics::Collider::capsule(a, b) } }
    { fn call(a: f32, b: f32) -> physics::Collider { physics::Collider::cylinder(a, b) } }
    { fn call(a: impl IntoIterator<Item = glam::Vec3>) -> physics::Collider { physics::Collider::convex(a) } }
    { const fn call() -> physics::Collider { physics::Collider::hull() } }
    { const fn call() -> physics::Collider { physics::Collider::mesh() } }
    { fn call(a: physics::Collider) -> physics::Collider { physics::Collider::sensor(a) } }
    { fn call(a: physics::Collider, b: glam::Vec3) -> physics::Collider { physics::Collider::with_offset(a, b) } }
    { fn call(a: physics::Collider, b: f32) -> physics::Collider { physics::Collider::with_friction(a, b) } }
    { fn call(a: physics::Collider, b: f32) -> physics::Collider { physics::Collider::with_bounce(a, b) } }
    { fn call(a: physics::Collider, b: u32) -> physics::Collider { physics::Collider::with_layers(a, b) } }
    { fn call(a: physics::Collider, b: u32) -> physics::Collider { physics::Collider::ignoring(a, b) } }
    implements!(physics::Collider: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default + From<engine::Shape>);

    let _ = |value: &physics::ColliderShape| match value {
        physics::ColliderShape::Cuboid { size } => { let _: &glam::Vec3 = size; }
        physics::ColliderShape::Sphere { radius } => { let _: &f32 = radius; }
        physics::ColliderShape::Capsule { radius, length } => { let _: &f32 = radius; let _: &f32 = length; }
        physics::ColliderShape::Cylinder { radius, height } => { let _: &f32 = radius; let _: &f32 = height; }
        physics::ColliderShape::Cone { radius, height } => { let _: &f32 = radius; let _: &f32 = height; }
        physics::ColliderShape::Convex { points } => { let _: &std::sync::Arc<[glam::Vec3]> = points; }
        physics::ColliderShape::Auto | physics::ColliderShape::Hull | physics::ColliderShape::Mesh => {}
        _ => {}
    };
    implements!(physics::ColliderShape: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |physics::Contact { a, b, bodies, began, sensor, point, normal, speed, .. }: &physics::Contact| {
        let _: &ecs::Entity = a; let _: &ecs::Entity = b; let _: &[ecs::Entity; 2] = bodies; let _: &bool = began;
        let _: &bool = sensor; let _: &glam::Vec3 = point; let _: &glam::Vec3 = normal; let _: &f32 = speed;
    };
    { fn call(a: &physics::Contact, b: ecs::Entity) -> Option<ecs::Entity> { physics::Contact::other(a, b) } }
    implements!(physics::Contact: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    let _ = |physics::Touch { entity, body, sensor, point, normal, .. }: &physics::Touch| {
        let _: &ecs::Entity = entity; let _: &ecs::Entity = body; let _: &bool = sensor; let _: &glam::Vec3 = point;
        let _: &glam::Vec3 = normal;
    };
    implements!(physics::Touch: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    { fn call(a: &physics::PhysicsError) -> Option<ecs::Entity> { physics::PhysicsError::entity(a) } }
    implements!(physics::PhysicsError: Send + Sync + Clone + std::fmt::Debug + PartialEq + std::fmt::Display + std::error::Error);

    let _ = |physics::Joint { kind, target, anchor, axis, target_anchor, limits, motor, collide, .. }: &physics::Joint| {
        let _: &physics::JointKind = kind; let _: &ecs::Entity = target; let _: &glam::Vec3 = anchor;
        let _: &glam::Vec3 = axis; let _: &glam::Vec3 = target_anchor; let _: &Option<[f32; 2]> = limits;
        let _: &Option<physics::Motor> = motor; let _: &bool = collide;
    };
    { fn call(a: physics::JointKind) -> physics::Joint { physics::Joint::new(a) } }
    { fn call() -> physics::Joint { physics::Joint::fixed() } }
    { fn call() -> physics::Joint { physics::Joint::ball() } }
    { fn call(a: glam::Vec3) -> physics::Joint { physics::Joint::hinge(a) } }
    { fn call(a: glam::Vec3) -> physics::Joint { physics::Joint::slider(a) } }
    { fn call(a: f32) -> physics::Joint { physics::Joint::rope(a) } }
    { fn call(a: f32, b: f32, c: f32) -> physics::Joint { physics::Joint::spring(a, b, c) } }
    { fn call(a: physics::Joint, b: ecs::Entity) -> physics::Joint { physics::Joint::to(a, b) } }
    { fn call(a: physics::Joint, b: glam::Vec3) -> physics::Joint { physics::Joint::with_anchor(a, b) } }
    { fn call(a: physics::Joint, b: glam::Vec3) -> physics::Joint { physics::Joint::with_target_anchor(a, b) } }
    { fn call(a: physics::Joint, b: f32, c: f32) -> physics::Joint { physics::Joint::with_limits(a, b, c) } }
    { fn call(a: physics::Joint, b: physics::Motor) -> physics::Joint { physics::Joint::with_motor(a, b) } }
    implements!(physics::Joint: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |value: &physics::JointKind| match value {
        physics::JointKind::Rope { length } => { let _: &f32 = length; }
        physics::JointKind::Spring { length, stiffness, damping } => { let _: &f32 = length; let _: &f32 = stiffness; let _: &f32 = damping; }
        physics::JointKind::Fixed | physics::JointKind::Ball | physics::JointKind::Hinge | physics::JointKind::Slider
        => {}
        _ => {}
    };
    implements!(physics::JointKind: Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |value: &physics::Motor| match value {
        physics::Motor::Speed { speed, max_force } => { let _: &f32 = speed; let _: &f32 = max_force; }
        physics::Motor::Spring { position, stiffness, damping } => { let _: &f32 = position; let _: &f32 = stiffness; let _: &f32 = damping; }
        _ => {}
    };
    implements!(physics::Motor: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |physics::Outline { entity, kind, sensor, from, to, .. }: &physics::Outline| {
        let _: &ecs::Entity = entity; let _: &physics::BodyKind = kind; let _: &bool = sensor;
        let _: &glam::Vec3 = from; let _: &glam::Vec3 = to;
    };
    implements!(physics::Outline: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);
    { fn call(a: &ecs::World, b: impl Fn(ecs::Entity) -> bool, c: impl FnMut(physics::Outline)) { physics::outlines(a, b, c) } }
    { fn call(a: &ecs::World, b: impl IntoIterator<Item = ecs::Entity>, c: impl FnMut(physics::Outline)) { physics::outlines_of(a, b, c) } }

    let _ = |physics::Filter { layers, sensors, except, .. }: &physics::Filter| {
        let _: &u32 = layers; let _: &bool = sensors; let _: &Option<ecs::Entity> = except;
    };
    let _: physics::Filter = physics::Filter::SOLIDS;
    { const fn call(a: ecs::Entity) -> physics::Filter { physics::Filter::except(a) } }
    { const fn call(a: physics::Filter, b: u32) -> physics::Filter { physics::Filter::on_layers(a, b) } }
    { const fn call(a: physics::Filter) -> physics::Filter { physics::Filter::with_sensors(a) } }
    implements!(physics::Filter: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Default);

    let _ = |physics::Hit { entity, body, distance, point, normal, .. }: &physics::Hit| {
        let _: &ecs::Entity = entity; let _: &ecs::Entity = body; let _: &f32 = distance; let _: &glam::Vec3 = point;
        let _: &glam::Vec3 = normal;
    };
    implements!(physics::Hit: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq);

    { fn call<'w>(a: &'w mut ecs::World) -> physics::Physics<'w> { <physics::Physics<'w>>::of(a) } }
    { fn call<'w>(a: &physics::Physics<'w>, b: glam::Vec3, c: glam::Vec3, d: f32, e: physics::Filter) -> Option<physics::Hit> { <physics::Physics<'w>>::cast_ray(a, b, c, d, e) } }
    { fn call<'w>(a: &physics::Physics<'w>, b: glam::Vec3, c: glam::Vec3, d: f32, e: physics::Filter) -> Vec<physics::Hit> { <physics::Physics<'w>>::cast_ray_all(a, b, c, d, e) } }
    { fn call<'w>(a: &physics::Physics<'w>, b: engine::Shape, c: engine::Transform, d: glam::Vec3, e: f32, f: physics::Filter) -> Option<physics::Hit> { <physics::Physics<'w>>::cast_shape(a, b, c, d, e, f) } }
    { fn call<'w>(a: &physics::Physics<'w>, b: engine::Shape, c: engine::Transform, d: physics::Filter) -> Vec<ecs::Entity> { <physics::Physics<'w>>::overlaps(a, b, c, d) } }
    { fn call<'w>(a: &physics::Physics<'w>, b: glam::Vec3, c: physics::Filter) -> Vec<ecs::Entity> { <physics::Physics<'w>>::at_point(a, b, c) } }
    { fn call<'w>(a: &physics::Physics<'w>, b: ecs::Entity) -> Vec<physics::Touch> { <physics::Physics<'w>>::touching(a, b) } }
    { fn call<'w>(a: &physics::Physics<'w>, b: ecs::Entity, c: glam::Vec3) -> glam::Vec3 { <physics::Physics<'w>>::velocity_at(a, b, c) } }
    implements!(physics::Physics<'static>: Send + Sync + Clone + Copy + ecs::SystemParam);

    let _ = |physics::PhysicsSettings { gravity, substeps, .. }: &physics::PhysicsSettings| {
        let _: &glam::Vec3 = gravity; let _: &u32 = substeps;
    };
    implements!(physics::PhysicsSettings: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);
    { fn call(a: &mut engine::Engine) -> engine::Result<()> { physics::install(a) } }
}
