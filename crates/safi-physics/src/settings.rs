//! What holds for the whole world.

use safi_core::ecs::Component;
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Problem, require, require_finite};

/// The singleton that sets gravity and the solver's effort.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_physics::settings::PhysicsSettings")]
#[serde(default)]
#[non_exhaustive]
pub struct PhysicsSettings {
    /// In metres a second squared: 9.81 downwards unless set.
    pub gravity: Vec3,
    /// How many parts the solver cuts a step into, from 1 to 256. More than the usual 4 makes tall
    /// stacks and long chains stiffer, and costs time in proportion.
    pub substeps: u32,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            substeps: 4,
        }
    }
}

impl PhysicsSettings {
    pub(crate) fn check(&self) -> Result<(), Problem> {
        require_finite("PhysicsSettings.gravity", self.gravity)?;
        let ok = (1..=256).contains(&self.substeps);
        require(
            ok,
            "PhysicsSettings.substeps",
            self.substeps,
            "between 1 and 256",
        )
    }
}
