//! Things that walk.

use safi_core::ecs::{Component, Entity, serialize_added_field};
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize, Serializer};

use crate::error::{Problem, require, require_finite, require_positive, require_zero_or_more};

/// A walker: it slides along walls, climbs slopes and steps, rides platforms, pushes dynamic
/// bodies, and falls. Up is +Y.
///
/// It collides as its entity's [`Collider`](crate::Collider) or `Shape`, or else as a capsule 1.8 m
/// high and 0.8 m wide round its origin. It needs no [`Body`](crate::Body), and overrules one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_physics::character::Character")]
#[serde(default)]
pub struct Character {
    /// How it wants to move over its ground, in metres a second. X and Z stay as you set them;
    /// gravity, floors and ceilings change Y.
    pub velocity: Vec3,
    /// The steepest ground that it can stand on, in radians. It slides down anything steeper.
    pub max_slope_angle: f32,
    /// The highest ledge that it walks up or down without jumping or falling.
    pub step_height: f32,
    /// Multiplies the gravity that it feels.
    pub gravity_scale: f32,
    /// The most newtons with which it pushes a dynamic body that is in its way.
    pub push_force: f32,
    /// In kilograms. It decides how far it gives way to a dynamic body or another character.
    #[serde(serialize_with = "serialize_mass")]
    pub mass: f32,
    #[serde(skip)]
    pub(crate) surroundings: Surroundings,
}

const MASS: f32 = 80.0;

fn serialize_mass<S: Serializer>(mass: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    serialize_added_field(mass, &MASS, serializer)
}

/// What the last step found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    pub(crate) ground: Option<(Entity, Vec3)>,
    pub(crate) wall: Option<(Entity, Vec3)>,
    pub(crate) crusher: Option<Entity>,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: Vec3::ZERO,
            max_slope_angle: 46_f32.to_radians(),
            step_height: 0.35,
            gravity_scale: 1.0,
            push_force: 300.0,
            mass: MASS,
            surroundings: Surroundings::default(),
        }
    }
}

impl Character {
    /// Walks at this velocity from now on. Its Y is ignored.
    pub fn walk(&mut self, velocity: Vec3) {
        self.velocity = velocity.with_y(self.velocity.y);
    }

    /// Leaves upwards at this speed, also in mid-air: ask [`is_grounded`](Self::is_grounded) first.
    pub fn jump(&mut self, speed: f32) {
        self.velocity.y = speed;
    }

    /// Whether it stood on something at the end of the last step.
    pub fn is_grounded(&self) -> bool {
        self.surroundings.ground.is_some()
    }

    /// The collider that it stands on, and the normal of the surface there.
    pub fn ground(&self) -> Option<(Entity, Vec3)> {
        self.surroundings.ground
    }

    /// The collider that stopped or turned it in the last step, and the normal of the surface there.
    pub fn wall(&self) -> Option<(Entity, Vec3)> {
        self.surroundings.wall
    }

    /// The collider that has pressed more than 5 cm into it, while something else kept it from
    /// giving way. It stays where it is, and what happens then is up to the game.
    pub fn crushed_by(&self) -> Option<Entity> {
        self.surroundings.crusher
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        require_finite("Character.velocity", self.velocity)?;
        let ok = (0.0..=1.55).contains(&self.max_slope_angle);
        require(
            ok,
            "Character.max_slope_angle",
            self.max_slope_angle,
            "between 0 and 1.55 radians",
        )?;
        require_zero_or_more("Character.step_height", self.step_height)?;
        require_finite("Character.gravity_scale", self.gravity_scale)?;
        require_positive("Character.mass", self.mass)?;
        require_zero_or_more("Character.push_force", self.push_force)
    }
}
