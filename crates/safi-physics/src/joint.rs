//! Ties between bodies.

use safi_core::ecs::{Component, Entity};
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Problem, require, require_finite, require_positive, require_zero_or_more};

/// The freedom that a [`Joint`] leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// None.
    #[default]
    Fixed,
    /// Turning any way about the anchor.
    Ball,
    /// Turning about the axis.
    Hinge,
    /// Moving along the axis.
    Slider,
    /// Anything that keeps the two anchors within a distance.
    Rope {
        /// That distance.
        length: f32,
    },
    /// Anything, while a spring acts between the two anchors.
    Spring {
        /// The distance at which it rests.
        length: f32,
        /// In newtons for each metre of stretch.
        stiffness: f32,
        /// In newtons for each metre a second.
        damping: f32,
    },
    /// Turning about the anchor, but only so far, like a shoulder.
    Socket {
        /// The most radians about each axis, from where the joint was made.
        angle: f32,
    },
}

/// What drives a hinge or a slider. For a hinge, lengths are radians and forces are torques.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Motor {
    /// Keeps up a speed, like a wheel or a fan.
    Speed {
        /// In lengths a second.
        speed: f32,
        /// The most force that it uses.
        max_force: f32,
    },
    /// Pulls towards a position, like steering or suspension.
    Spring {
        /// Counted from where the joint was made.
        position: f32,
        /// The force for each length that it is away.
        stiffness: f32,
        /// The force for each length a second.
        damping: f32,
    },
}

/// Ties the nearest [`Body`](crate::Body) at or above its entity to another body, or to the world.
/// For several joints on one body, put them on its children.
///
/// The joint is made from the poses that the two have in its first step, and is idle once the
/// target is gone.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_physics::joint::Joint")]
#[serde(default)]
#[non_exhaustive]
pub struct Joint {
    /// The freedom that it leaves.
    pub kind: JointKind,
    /// The other body, or `Entity::NONE` for the world.
    pub target: Entity,
    /// The pivot, or this end of a rope or spring, in this entity's space.
    pub anchor: Vec3,
    /// A hinge's or slider's axis, in this entity's space.
    pub axis: Vec3,
    /// The far end of a rope or spring, in the target's space.
    pub target_anchor: Vec3,
    /// The least and most that a hinge turns, in radians, or a slider moves, in metres.
    pub limits: Option<[f32; 2]>,
    /// What drives a hinge or slider.
    pub motor: Option<Motor>,
    /// Whether the two bodies still collide with each other.
    pub collide: bool,
}

impl Default for Joint {
    fn default() -> Self {
        Self::new(JointKind::Fixed)
    }
}

impl Joint {
    /// A joint to the world at the entity's origin.
    pub fn new(kind: JointKind) -> Self {
        Self {
            kind,
            target: Entity::NONE,
            anchor: Vec3::ZERO,
            axis: Vec3::Y,
            target_anchor: Vec3::ZERO,
            limits: None,
            motor: None,
            collide: false,
        }
    }

    /// A weld.
    pub fn fixed() -> Self {
        Self::new(JointKind::Fixed)
    }

    /// A ball and socket.
    pub fn ball() -> Self {
        Self::new(JointKind::Ball)
    }

    /// A ball and socket that turns up to `angle` radians each way.
    pub fn socket(angle: f32) -> Self {
        Self::new(JointKind::Socket { angle })
    }

    /// A hinge about `axis`.
    pub fn hinge(axis: Vec3) -> Self {
        Self {
            axis,
            ..Self::new(JointKind::Hinge)
        }
    }

    /// A rail along `axis`.
    pub fn slider(axis: Vec3) -> Self {
        Self {
            axis,
            ..Self::new(JointKind::Slider)
        }
    }

    /// A rope. The bodies at its ends still collide.
    pub fn rope(length: f32) -> Self {
        Self {
            collide: true,
            ..Self::new(JointKind::Rope { length })
        }
    }

    /// A spring. The bodies at its ends still collide.
    pub fn spring(length: f32, stiffness: f32, damping: f32) -> Self {
        Self {
            collide: true,
            ..Self::new(JointKind::Spring {
                length,
                stiffness,
                damping,
            })
        }
    }

    /// Sets [`target`](Self::target).
    pub fn to(self, target: Entity) -> Self {
        Self { target, ..self }
    }

    /// Sets [`anchor`](Self::anchor).
    pub fn with_anchor(self, anchor: Vec3) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`target_anchor`](Self::target_anchor).
    pub fn with_target_anchor(self, target_anchor: Vec3) -> Self {
        Self {
            target_anchor,
            ..self
        }
    }

    /// Sets [`limits`](Self::limits).
    pub fn with_limits(self, least: f32, most: f32) -> Self {
        Self {
            limits: Some([least, most]),
            ..self
        }
    }

    /// Sets [`motor`](Self::motor).
    pub fn with_motor(self, motor: Motor) -> Self {
        Self {
            motor: Some(motor),
            ..self
        }
    }

    /// Whether it has an end on each body, instead of one pivot.
    pub(crate) fn has_two_ends(&self) -> bool {
        matches!(self.kind, JointKind::Rope { .. } | JointKind::Spring { .. })
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        require_finite("Joint.anchor", self.anchor)?;
        require_finite("Joint.target_anchor", self.target_anchor)?;
        require(
            self.axis.try_normalize().is_some(),
            "Joint.axis",
            self.axis,
            "a direction",
        )?;
        if let Some([least, most]) = self.limits {
            require_finite("the lower of Joint.limits", least)?;
            require_finite("the upper of Joint.limits", most)?;
            require(
                least <= most,
                "the lower of Joint.limits",
                least,
                "at most the upper",
            )?;
        }
        match self.kind {
            JointKind::Socket { angle } => require_zero_or_more("the socket's angle", angle)?,
            JointKind::Rope { length } => require_positive("the rope's length", length)?,
            JointKind::Spring {
                length,
                stiffness,
                damping,
            } => {
                require_zero_or_more("the spring's length", length)?;
                require_zero_or_more("the spring's stiffness", stiffness)?;
                require_zero_or_more("the spring's damping", damping)?;
            }
            _ => {}
        }
        match self.motor {
            Some(Motor::Speed { speed, max_force }) => {
                require_finite("the motor's speed", speed)?;
                require_zero_or_more("the motor's max_force", max_force)
            }
            Some(Motor::Spring {
                position,
                stiffness,
                damping,
            }) => {
                require_finite("the motor's position", position)?;
                require_zero_or_more("the motor's stiffness", stiffness)?;
                require_zero_or_more("the motor's damping", damping)
            }
            None => Ok(()),
        }
    }
}
