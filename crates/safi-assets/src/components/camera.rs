//! The game's point of view.

use safi_core::ecs::Component;
use serde::{Deserialize, Serialize};

use crate::Projection;

/// Looks down its entity's -Z. The picture comes from the first active camera, or from a default
/// one that faces the origin.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    /// Whether it may be chosen.
    pub active: bool,
    /// The vertical angle of a perspective view, in radians.
    pub fov: f32,
    /// Whether size stays the same at any distance.
    pub orthographic: bool,
    /// Metres from the bottom of an orthographic view to its top.
    pub height: f32,
    /// Distance to the closest thing drawn.
    pub near: f32,
    /// Distance to the farthest thing in an orthographic view. A perspective view has no limit.
    pub far: f32,
    /// Multiplies all light.
    pub exposure: f32,
}

impl Camera {
    /// A camera that sees `fov_degrees` from the bottom of the picture to its top.
    pub fn perspective(fov_degrees: f32) -> Self {
        Self {
            active: true,
            fov: fov_degrees.to_radians(),
            orthographic: false,
            height: 10.0,
            near: 0.05,
            far: 1000.0,
            exposure: 1.0,
        }
    }

    /// A camera that sees `height` metres from the bottom of the picture to its top.
    pub fn orthographic(height: f32) -> Self {
        Self {
            orthographic: true,
            height,
            ..Self::default()
        }
    }

    /// Its lens.
    pub fn projection(&self) -> Projection {
        let Self {
            fov: fov_y,
            height,
            near,
            far,
            ..
        } = *self;
        match self.orthographic {
            true => Projection::Orthographic { height, near, far },
            false => Projection::Perspective { fov_y, near },
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::perspective(45.0)
    }
}
