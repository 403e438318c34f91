//! The component that walks a character to a place.

use safi_core::ecs::{Component, Entity};
use safi_core::glam::Vec3;
use safi_core::range::within;
use serde::{Deserialize, Serialize};

use crate::{NoPath, Waypoint};

/// What an agent is doing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NavStatus {
    /// It has no goal, and leaves its character to the game.
    #[default]
    Idle,
    /// It is on its way.
    Moving,
    /// It is within its `stop_distance`, and goes on if the goal moves away.
    Arrived,
    /// It has a path, but has come no nearer for two seconds, as when others stand there. It keeps trying.
    Blocked,
    /// There is no path. It goes as near as it can, if both ends are near ground, and keeps trying.
    Failed(NoPath),
}

/// Steers its entity's `Character` to a point or after an entity, round walls and other characters.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.NavAgent", path = "safi::NavAgent")]
#[serde(default)]
pub struct NavAgent {
    /// The entity to go to, or `Entity::NONE`. It overrules `destination`.
    pub follows: Entity,
    /// The point to go to.
    pub destination: Option<Vec3>,
    /// In metres a second.
    pub speed: f32,
    /// How near to the goal is near enough, along the path.
    pub stop_distance: f32,
    /// How much room it takes among others. At 0 it avoids nobody.
    pub radius: f32,
    /// Which of the entity's own directions it turns to the front: +Z, as a glTF model faces, unless
    /// set. At zero it does not turn.
    pub facing: Vec3,
    /// How fast it turns, a second.
    pub turn_degrees: f32,
    pub(crate) progress: Progress,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub(crate) status: NavStatus,
    /// The corners that are left.
    pub(crate) path: Vec<Waypoint>,
    /// Where the goal was when the path was made, and the seconds until it is made again.
    pub(crate) planned_for: Option<Vec3>,
    pub(crate) replan_in: f32,
    /// The seconds after which it gives up the link that it is on.
    pub(crate) on_link: Option<f32>,
    /// Where it was when it last got anywhere, and the seconds since.
    pub(crate) last_place: Vec3,
    pub(crate) held_up: f32,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self {
            follows: Entity::NONE,
            destination: None,
            speed: 3.5,
            stop_distance: 0.1,
            radius: 0.4,
            facing: Vec3::Z,
            turn_degrees: 720.0,
            progress: Progress::default(),
        }
    }
}

impl NavAgent {
    /// One that goes to a point.
    pub fn to(destination: Vec3) -> Self {
        Self {
            destination: Some(destination),
            ..Self::default()
        }
    }

    /// One that keeps within 1.2 m of an entity.
    pub fn following(entity: Entity) -> Self {
        Self {
            follows: entity,
            stop_distance: 1.2,
            ..Self::default()
        }
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Goes to a point from now on. It may be called in every step.
    pub fn go_to(&mut self, destination: Vec3) {
        if (self.follows, self.destination) != (Entity::NONE, Some(destination)) {
            (self.follows, self.destination) = (Entity::NONE, Some(destination));
            if matches!(self.progress.status, NavStatus::Failed(_)) {
                self.progress.replan_in = self.progress.replan_in.min(0.25);
            }
            if self.progress.status == NavStatus::Arrived {
                self.progress.status = NavStatus::Moving;
            }
        }
    }

    /// Gives up its goal. The character stops in the next step.
    pub fn stop(&mut self) {
        (self.follows, self.destination) = (Entity::NONE, None);
    }

    /// What it did in the last step.
    pub fn status(&self) -> &NavStatus {
        &self.progress.status
    }

    /// The corners that it has yet to reach.
    pub fn path(&self) -> &[Waypoint] {
        &self.progress.path
    }

    /// The entity of the [`NavLink`](crate::NavLink) that it is on, such as a door to open.
    pub fn link(&self) -> Option<Entity> {
        self.progress.on_link.and(self.progress.path.first()?.link)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        within("speed", self.speed, 0.0..=1000.0)?;
        within("stop_distance", self.stop_distance, 0.0..=1e6)?;
        within("radius", self.radius, 0.0..=100.0)?;
        within("turn_degrees", self.turn_degrees, 0.0..=1e6)
    }
}
