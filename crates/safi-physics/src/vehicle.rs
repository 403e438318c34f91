//! Cars whose wheels are rays.

use safi_core::ecs::{BoxError, Component, Entity, World};
use safi_core::glam::{Quat, Vec3};
use safi_core::range::within;
use safi_core::{Dt, Transform};
use serde::{Deserialize, Serialize};

use crate::placement::{Locator, Placement};
use crate::{Body, Filter, Physics, PhysicsSettings};

/// The share of a tyre's slip that one step takes away. With more, wheels overshoot together.
const BITE: f32 = 0.5;

/// Drives its entity's dynamic [`Body`] on the [`Wheel`]s among its children. Its front is -Z. The
/// figures are per kilogram, so they suit any mass.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Vehicle", path = "safi::Vehicle")]
#[serde(default)]
#[non_exhaustive]
pub struct Vehicle {
    /// From -1, in reverse, to 1.
    pub throttle: f32,
    /// From -1, to the left, to 1.
    pub steering: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// At full throttle from rest, in metres a second squared.
    pub acceleration: f32,
    /// Where the engine's pull has faded to nothing, in metres a second.
    pub top_speed: f32,
    /// How far the wheels turn at full `steering`.
    pub steering_degrees: f32,
    /// How often it would bounce in a second: about 1.5 for a road car, and up to 5.
    pub spring_hertz: f32,
    /// 0 bounces for ever, and 1 not at all.
    pub spring_damping: f32,
    /// The share of its lean in corners that it keeps. At 1 it rolls over as a real one would.
    pub roll: f32,
}

impl Default for Vehicle {
    fn default() -> Self {
        Self {
            throttle: 0.0,
            steering: 0.0,
            brake: 0.0,
            acceleration: 8.0,
            top_speed: 30.0,
            steering_degrees: 30.0,
            spring_hertz: 1.5,
            spring_damping: 0.5,
            roll: 0.3,
        }
    }
}

impl Vehicle {
    fn check(&self) -> Result<(), String> {
        within("throttle", self.throttle, -1e6..=1e6)?;
        within("steering", self.steering, -1e6..=1e6)?;
        within("brake", self.brake, -1e6..=1e6)?;
        within("acceleration", self.acceleration, 0.0..=1000.0)?;
        within("top_speed", self.top_speed, 0.01..=1000.0)?;
        within("steering_degrees", self.steering_degrees, 0.0..=90.0)?;
        within("spring_hertz", self.spring_hertz, 0.1..=5.0)?;
        within("spring_damping", self.spring_damping, 0.0..=1.0)?;
        within("roll", self.roll, 0.0..=1.0)
    }
}

/// A wheel of the [`Vehicle`] that is its parent. It needs no collider. Each step writes its
/// `Transform`'s position and rotation, with the axle along X.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Wheel", path = "safi::Wheel")]
#[serde(default)]
pub struct Wheel {
    /// Where its centre is with the spring pressed flat, in the vehicle's space.
    pub mount: Vec3,
    /// In metres.
    pub radius: f32,
    /// How far below the mount it can hang.
    pub travel: f32,
    /// The most force that the tyre gives, as a share of its load, on ground of the usual friction.
    pub grip: f32,
    /// Whether it turns with the steering.
    pub steers: bool,
    /// Whether the engine turns it.
    pub drives: bool,
    #[serde(skip)]
    rolling: Rolling,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Rolling {
    ground: Option<Entity>,
    is_skidding: bool,
    /// In radians, and radians a second.
    angle: f32,
    spin: f32,
}

impl Default for Wheel {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 0.35)
    }
}

impl Wheel {
    /// One that drives, and does not steer.
    pub fn new(mount: Vec3, radius: f32) -> Self {
        Self {
            mount,
            radius,
            travel: 0.3,
            grip: 1.2,
            steers: false,
            drives: true,
            rolling: Rolling::default(),
        }
    }

    /// Sets [`steers`](Self::steers).
    #[must_use]
    pub fn with_steering(self, steers: bool) -> Self {
        Self { steers, ..self }
    }

    /// The collider that it stood on in the last step.
    pub fn ground(&self) -> Option<Entity> {
        self.rolling.ground
    }

    /// Whether more was asked of its tyre in the last step than that could give.
    pub fn is_skidding(&self) -> bool {
        self.rolling.is_skidding
    }

    fn check(&self) -> Result<(), String> {
        within("mount", self.mount.length(), 0.0..=1000.0)?;
        within("radius", self.radius, 0.001..=100.0)?;
        within("travel", self.travel, 0.001..=100.0)?;
        within("grip", self.grip, 0.0..=100.0)
    }
}

/// What the wheels of one vehicle share in a step.
struct Chassis {
    entity: Entity,
    vehicle: Vehicle,
    place: Placement,
    filter: Filter,
    /// The mass that each wheel carries, and that each driven one pulls.
    share: f32,
    driven_share: f32,
    gravity: Vec3,
    seconds: f32,
}

/// What one wheel does in a step.
struct Outcome {
    wheel: Wheel,
    position: Vec3,
    rotation: Quat,
    /// A force on the vehicle and its point, and the body that takes the opposite.
    push: Option<(Vec3, Vec3, Entity)>,
}

impl Chassis {
    fn roll(
        &self,
        physics: &Physics,
        mut wheel: Wheel,
        friction_of: impl Fn(Entity) -> f32,
    ) -> Outcome {
        let (
            Self {
                vehicle,
                place,
                share,
                ..
            },
            mount,
        ) = (self, self.place.point(wheel.mount));
        let up = place.rotation * Vec3::Y;
        let steering = if wheel.steers {
            vehicle.steering.clamp(-1.0, 1.0)
        } else {
            0.0
        };
        let turn = Quat::from_rotation_y(-steering * vehicle.steering_degrees.to_radians());
        let hit = physics
            .cast_ray(mount, -up, wheel.travel + wheel.radius, self.filter)
            .filter(|hit| hit.normal.dot(up) > 0.1);
        let hang = hit.map_or(wheel.travel, |hit| hit.distance - wheel.radius);
        (wheel.rolling.ground, wheel.rolling.is_skidding) = (hit.map(|hit| hit.entity), false);
        let push = hit.map(|hit| {
            let velocity = physics.velocity_at(self.entity, hit.point)
                - physics.velocity_at(hit.body, hit.point);
            let rate = std::f32::consts::TAU * vehicle.spring_hertz;
            let spring = rate * rate * (wheel.travel - hang)
                - 2.0 * vehicle.spring_damping * rate * velocity.dot(hit.normal);
            let load = share * spring.max(0.0);

            let ahead = (place.rotation * turn * Vec3::NEG_Z)
                .reject_from_normalized(hit.normal)
                .normalize_or_zero();
            let across = ahead.cross(hit.normal);
            // Holding against gravity too keeps it from creeping down a slope.
            let stop = -(velocity * BITE / self.seconds + self.gravity) * *share;
            let (speed, most) = (
                velocity.dot(ahead),
                wheel.grip * friction_of(hit.entity) * load,
            );
            let throttle = if wheel.drives {
                vehicle.throttle.clamp(-1.0, 1.0)
            } else {
                0.0
            };
            let fade = (1.0 - speed * throttle.signum() / vehicle.top_speed).clamp(0.0, 1.0);
            let braking = vehicle.brake.clamp(0.0, 1.0) * most;
            let pull = throttle * vehicle.acceleration * fade * self.driven_share
                + stop.dot(ahead).clamp(-braking, braking);
            let asked = ahead * pull + across * stop.dot(across);
            wheel.rolling.is_skidding = asked.length() > most;
            wheel.rolling.spin = speed / wheel.radius;
            let raised =
                hit.point + up * (place.position - hit.point).dot(up) * (1.0 - vehicle.roll);
            (
                hit.normal * load + asked.clamp_length_max(most),
                raised,
                hit.body,
            )
        });
        wheel.rolling.angle =
            (wheel.rolling.angle - wheel.rolling.spin * self.seconds) % std::f32::consts::TAU;
        let position = wheel.mount - place.stretch.undo(Vec3::Y * hang.max(0.0));
        Outcome {
            wheel,
            position,
            rotation: turn * Quat::from_rotation_x(wheel.rolling.angle),
            push,
        }
    }
}

pub(crate) fn drive(world: &mut World) -> Result<(), BoxError> {
    let vehicles = world.read::<(Entity, &Vehicle, &Body)>().into_iter();
    let vehicles: Vec<_> = vehicles
        .map(|(entity, vehicle, body)| (entity, *vehicle, *body))
        .collect();
    if vehicles.is_empty() {
        return Ok(());
    }
    Physics::of(world);
    let (physics, mut outcomes) = (Physics::as_last_seen(world), Vec::new());
    let gravity = world
        .singleton::<PhysicsSettings>()
        .copied()
        .unwrap_or_default()
        .gravity;
    for (entity, vehicle, body) in vehicles {
        vehicle
            .check()
            .map_err(|cause| format!("the `Vehicle` of {entity}: {cause}"))?;
        let wheels = || {
            world
                .hierarchy()
                .children(entity)
                .filter_map(|child| Some((child, *world.get::<Wheel>(child)?)))
        };
        let ignores = world
            .get::<crate::Collider>(entity)
            .map_or(0, |own| own.ignores);
        let chassis = Chassis {
            entity,
            vehicle,
            place: Locator::default().locate(world, entity).placement,
            filter: Filter::except(entity).on_layers(!ignores),
            share: body.mass / wheels().count().max(1) as f32,
            driven_share: body.mass / wheels().filter(|own| own.1.drives).count().max(1) as f32,
            gravity: gravity * body.gravity_scale,
            seconds: Dt::of(world).seconds(),
        };
        // The step reports a body or a place that is wrong.
        if body.check().and(chassis.place.check()).is_err() {
            continue;
        }
        let friction_of = |ground| {
            world
                .get::<crate::Collider>(ground)
                .map_or(1.0, |own| 2.0 * own.friction)
        };
        for (child, wheel) in wheels() {
            wheel
                .check()
                .map_err(|cause| format!("the `Wheel` of {child}: {cause}"))?;
            outcomes.push((entity, child, chassis.roll(&physics, wheel, friction_of)));
        }
    }
    for (vehicle, child, outcome) in outcomes {
        if let Some((force, point, ground)) = outcome.push {
            // The force suits the vehicle's mass, and would fling anything lighter.
            let [own, other] = [vehicle, ground]
                .map(|entity| world.get::<Body>(entity).map_or(1.0, |body| body.mass));
            for (entity, force) in [(vehicle, force), (ground, -force * (other / own).min(1.0))] {
                if world
                    .get::<Body>(entity)
                    .is_some_and(|body| body.kind == crate::BodyKind::Dynamic)
                {
                    world
                        .get_mut::<Body>(entity)
                        .into_iter()
                        .for_each(|body| body.add_force_at(force, point));
                }
            }
        }
        let scale = world
            .get::<Transform>(child)
            .map_or(Vec3::ONE, |own| own.scale);
        let place = Transform::from_position(outcome.position)
            .with_rotation(outcome.rotation)
            .with_scale(scale);
        world.insert(child, (outcome.wheel, place))?;
    }
    Ok(())
}
