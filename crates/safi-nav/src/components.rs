//! What shapes the mesh, beside the level's colliders.

use safi_core::ecs::Component;
use safi_core::glam::Vec3;
use safi_core::range::within;
use serde::{Deserialize, Serialize};

/// The singleton that says who the mesh is for. Without it, that is a default `Character`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.NavSettings", path = "safi::NavSettings")]
#[serde(default)]
#[non_exhaustive]
pub struct NavSettings {
    /// How far paths keep from walls and edges.
    pub radius: f32,
    /// The lowest ceiling to walk under.
    pub height: f32,
    /// The highest ledge to walk up or down.
    pub step_height: f32,
    /// The steepest ground.
    pub max_slope_degrees: f32,
    /// The side of the squares in which the level is measured. A tile has 64 by 64.
    pub cell_size: f32,
    /// The physics layers whose colliders count.
    pub layers: u32,
}

impl Default for NavSettings {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.8,
            step_height: 0.35,
            max_slope_degrees: 45.0,
            cell_size: 0.2,
            layers: u32::MAX,
        }
    }
}

impl NavSettings {
    pub(crate) fn check(&self) -> Result<(), String> {
        within("cell_size", self.cell_size, 0.01..=10.0)?;
        within("radius", self.radius, 0.0..=32.0 * self.cell_size)?;
        within(
            "height",
            self.height,
            self.cell_size..=60.0 * self.cell_size,
        )?;
        within("step_height", self.step_height, 0.0..=self.height)?;
        within("max_slope_degrees", self.max_slope_degrees, 0.0..=85.0)
    }
}

/// A box round its entity in which walking costs more, as in mud, or is not allowed. It turns and
/// scales with the entity, but stays upright.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.NavArea", path = "safi::NavArea")]
#[serde(default)]
#[non_exhaustive]
pub struct NavArea {
    /// Width, height and depth.
    pub size: Vec3,
    /// How many metres of plain ground one of its own counts as: from 1 to 60, in quarters. Where
    /// areas overlap, the dearest counts.
    pub cost: f32,
    /// Whether paths keep out of it, as out of a wall.
    pub blocked: bool,
}

impl Default for NavArea {
    fn default() -> Self {
        Self::new(Vec3::splat(2.0), 4.0)
    }
}

impl NavArea {
    /// Ground of this cost.
    pub fn new(size: Vec3, cost: f32) -> Self {
        Self {
            size,
            cost,
            blocked: false,
        }
    }

    /// Ground that no path crosses.
    pub fn blocked(size: Vec3) -> Self {
        Self {
            blocked: true,
            ..Self::new(size, 1.0)
        }
    }

    fn check(&self) -> Result<(), String> {
        within("cost", self.cost, 1.0..=60.0)
    }
}

/// A way from its entity's place to another that the mesh does not join: a jump, a drop or a door.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.NavLink", path = "safi::NavLink")]
#[serde(default)]
#[non_exhaustive]
pub struct NavLink {
    /// The far end, in the entity's space.
    pub to: Vec3,
    /// Whether it also leads back.
    pub both_ways: bool,
    /// Whether an agent jumps it, or else walks straight along it.
    pub jump: bool,
    /// Metres of plain ground that it counts as, beyond its length.
    pub cost: f32,
    /// Whether paths may use it.
    pub enabled: bool,
}

impl Default for NavLink {
    fn default() -> Self {
        Self::walk(Vec3::NEG_Z * 2.0)
    }
}

impl NavLink {
    /// One to walk, both ways.
    pub fn walk(to: Vec3) -> Self {
        Self {
            to,
            both_ways: true,
            jump: false,
            cost: 0.0,
            enabled: true,
        }
    }

    /// One to jump, both ways.
    pub fn jump(to: Vec3) -> Self {
        Self {
            jump: true,
            ..Self::walk(to)
        }
    }

    /// Turns [`both_ways`](Self::both_ways) off.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self {
            both_ways: false,
            ..self
        }
    }

    fn check(&self) -> Result<(), String> {
        within("cost", self.cost, 0.0..=1e6)
    }
}
