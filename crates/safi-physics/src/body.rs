//! Things that move as one piece.

use safi_core::ecs::Component;
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Problem, require_finite, require_positive, require_zero_or_more};

/// What moves a [`Body`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    /// Gravity, forces and contacts do. Writing its `Transform` teleports it.
    #[default]
    Dynamic,
    /// You do, by its `Transform` or its velocity. It pushes and carries dynamic bodies, and
    /// nothing pushes back.
    Kinematic,
    /// Nothing does.
    Fixed,
}

/// A rigid body. It collides as its entity's [`Collider`](crate::Collider), or without one as its
/// `Shape` or model, together with the colliders of its descendants.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_physics::body::Body")]
#[serde(default)]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// Of its centre of mass, in metres a second. A kinematic body's is in its parent's space.
    pub velocity: Vec3,
    /// The axis of its spin, as long as the radians that it turns in a second.
    pub angular_velocity: Vec3,
    /// In kilograms, whatever its size: 1 unless set, so that an impulse of 5 gives 5 m/s.
    pub mass: f32,
    /// Shifts the centre of mass from the middle of its colliders. A low one keeps a car upright.
    pub mass_offset: Vec3,
    /// Multiplies the gravity that it feels.
    pub gravity_scale: f32,
    /// Roughly the share of its speed that it loses in a second.
    pub damping: f32,
    /// The same for its spin.
    pub angular_damping: f32,
    /// The world axes along which it cannot move.
    pub lock_position: [bool; 3],
    /// The world axes about which it cannot turn.
    pub lock_rotation: [bool; 3],
    /// Whether it is swept against moving bodies, so that it cannot pass through one between two
    /// steps. Every fast body is swept against fixed colliders.
    pub ccd: bool,
    /// Whether it stops being simulated while it lies still.
    pub can_sleep: bool,
    #[serde(skip)]
    pub(crate) requests: Requests,
}

/// What the next step is asked to do to a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Requests {
    pub(crate) force: Push,
    pub(crate) impulse: Push,
    pub(crate) teleport: bool,
}

/// A sum of forces or of impulses.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Push {
    pub(crate) linear: Vec3,
    /// Includes the off-centre pushes' moment about the origin: only the step knows the centre.
    angular: Vec3,
    off_centre: Vec3,
}

/// Every body is compared in every step, and this form has no branches.
impl PartialEq for Push {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.linear.cmpeq(other.linear)
            & self.angular.cmpeq(other.angular)
            & self.off_centre.cmpeq(other.off_centre))
        .all()
    }
}

impl Push {
    fn add_at(&mut self, push: Vec3, point: Vec3) {
        self.linear += push;
        self.off_centre += push;
        self.angular += point.cross(push);
    }

    pub(crate) fn angular_about(&self, centre: Vec3) -> Vec3 {
        self.angular - centre.cross(self.off_centre)
    }
}

impl Default for Body {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            mass: 1.0,
            mass_offset: Vec3::ZERO,
            gravity_scale: 1.0,
            damping: 0.0,
            angular_damping: 0.0,
            lock_position: [false; 3],
            lock_rotation: [false; 3],
            ccd: false,
            can_sleep: true,
            requests: Requests::default(),
        }
    }
}

impl Body {
    /// A body that falls and is pushed about.
    pub fn dynamic() -> Self {
        Self::default()
    }

    /// A body that you move: a platform, a door, a paddle.
    pub fn kinematic() -> Self {
        let kind = BodyKind::Kinematic;
        Self {
            kind,
            ..Self::default()
        }
    }

    /// A body that stays put: the ground, a wall.
    pub fn fixed() -> Self {
        let kind = BodyKind::Fixed;
        Self {
            kind,
            ..Self::default()
        }
    }

    /// Sets [`velocity`](Self::velocity).
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`angular_velocity`](Self::angular_velocity).
    pub fn with_angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self {
            angular_velocity,
            ..self
        }
    }

    /// Sets [`mass`](Self::mass).
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// Sets [`gravity_scale`](Self::gravity_scale).
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self {
            gravity_scale,
            ..self
        }
    }

    /// Sets [`damping`](Self::damping) and [`angular_damping`](Self::angular_damping).
    pub fn with_damping(self, damping: f32, angular_damping: f32) -> Self {
        Self {
            damping,
            angular_damping,
            ..self
        }
    }

    /// Turns [`ccd`](Self::ccd) on, as a bullet needs.
    pub fn with_ccd(self) -> Self {
        Self { ccd: true, ..self }
    }

    /// Keeps it from turning at all.
    pub fn upright(self) -> Self {
        Self {
            lock_rotation: [true; 3],
            ..self
        }
    }

    /// Keeps it from sleeping.
    pub fn always_awake(self) -> Self {
        Self {
            can_sleep: false,
            ..self
        }
    }

    /// Pushes through the centre of mass during the next step, in newtons. For a steady force,
    /// call it in every `FixedUpdate`.
    pub fn add_force(&mut self, force: Vec3) {
        self.requests.force.linear += force;
    }

    /// [`add_force`](Self::add_force) at a point in the world, which also turns the body.
    pub fn add_force_at(&mut self, force: Vec3, point: Vec3) {
        self.requests.force.add_at(force, point);
    }

    /// Twists it about a world axis during the next step, in newton metres.
    pub fn add_torque(&mut self, torque: Vec3) {
        self.requests.force.angular += torque;
    }

    /// Kicks it through the centre of mass: the next step begins by adding `impulse / mass` to
    /// its velocity.
    pub fn apply_impulse(&mut self, impulse: Vec3) {
        self.requests.impulse.linear += impulse;
    }

    /// [`apply_impulse`](Self::apply_impulse) at a point in the world, which also spins the body.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, point: Vec3) {
        self.requests.impulse.add_at(impulse, point);
    }

    /// Sets it spinning about a world axis with one twist.
    pub fn apply_angular_impulse(&mut self, impulse: Vec3) {
        self.requests.impulse.angular += impulse;
    }

    /// Takes away its speed, its spin, and the pushes that wait for the next step.
    pub fn halt(&mut self) {
        (self.velocity, self.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        (self.requests.force, self.requests.impulse) = Default::default();
    }

    /// Makes a kinematic body appear at its new `Transform` in the next step. Otherwise it travels
    /// there within that step, and flings whatever it touches.
    pub fn skip_travel(&mut self) {
        self.requests.teleport = true;
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        require_finite("Body.velocity", self.velocity)?;
        require_finite("Body.angular_velocity", self.angular_velocity)?;
        require_positive("Body.mass", self.mass)?;
        require_finite("Body.mass_offset", self.mass_offset)?;
        require_finite("Body.gravity_scale", self.gravity_scale)?;
        require_zero_or_more("Body.damping", self.damping)?;
        require_zero_or_more("Body.angular_damping", self.angular_damping)?;
        let Requests { force, impulse, .. } = self.requests;
        require_finite("the force on it", force.linear)?;
        require_finite("the torque on it", force.angular)?;
        require_finite("the impulse on it", impulse.linear)?;
        require_finite("the angular impulse on it", impulse.angular)
    }
}
