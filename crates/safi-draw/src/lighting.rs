//! Lights, the sky and shadows.

use std::sync::Arc;

use glam::Vec3;
use safi_model::{Image, LightKind};
use serde::{Deserialize, Serialize};

/// A light placed in the world, in the units of `KHR_lights_punctual`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawLight {
    /// Its shape.
    pub kind: LightKind,
    /// Where it is, unless it is directional.
    pub position: Vec3,
    /// The way a directional, spot or area light shines.
    pub direction: Vec3,
    /// An area light's own X.
    pub right: Vec3,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a directional light, candela for the others.
    pub intensity: f32,
    /// Where it has faded to nothing; `None` is where it gets too dim to see.
    pub range: Option<f32>,
    /// Asks for shadows. The first directional light that asks casts them, and as many of the others
    /// as [`Lighting::light_shadows`] allows.
    pub shadows: bool,
}

impl DrawLight {
    /// A warm afternoon sun with shadows, which suits the built-in sky at an exposure of 1.
    pub fn sun() -> Self {
        Self {
            kind: LightKind::Directional,
            position: Vec3::ZERO,
            direction: Vec3::new(0.45, -0.75, -0.5).normalize(),
            right: Vec3::X,
            color: Vec3::new(1.0, 0.96, 0.89),
            intensity: 2.6,
            range: None,
            shadows: true,
        }
    }

    /// A bulb of `intensity` candela. At an exposure of 1, 10 lights a room.
    pub fn point(position: Vec3, color: Vec3, intensity: f32) -> Self {
        Self {
            kind: LightKind::Point,
            position,
            direction: Vec3::NEG_Y,
            right: Vec3::X,
            color,
            intensity,
            range: None,
            shadows: false,
        }
    }
}

/// How closely the renderer follows light. By default all of it is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lighting {
    /// How many point, spot and area lights cast shadows at once, up to 40.
    pub light_shadows: u32,
    /// Whether a sun in the panorama casts shadows, in a list with no directional light.
    pub sky_shadows: bool,
    /// Whether creases and corners get less of the light from all around.
    pub ambient_occlusion: bool,
    /// Whether light bounces off surfaces, and walls keep the sky's light out.
    pub bounce: bool,
    /// Whether smooth surfaces mirror the scene, and not only the sky. It needs `bounce`.
    pub reflections: bool,
}

/// The light that comes from all around.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// An equirectangular panorama with -Z in its middle; `None` is the built-in sky.
    pub image: Option<Arc<Image>>,
    /// Multiplies its light; 0 leaves only the lights.
    pub intensity: f32,
    /// What shows where nothing is drawn.
    pub background: Background,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            image: None,
            intensity: 1.0,
            background: Background::Sky,
        }
    }
}

/// What shows where nothing is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Background {
    /// The environment itself.
    Sky,
    /// This linear colour, exactly.
    Color(Vec3),
}

/// How the view is divided among the sun's shadow maps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ShadowSettings {
    /// The number of maps, from 1 to 4.
    pub cascades: u32,
    /// Pixels along the side of each.
    pub resolution: u32,
    /// Metres from the camera at which the first and sharpest map ends.
    pub first_distance: f32,
    /// Metres from the camera at which the last one ends.
    pub distance: f32,
}

impl Default for ShadowSettings {
    fn default() -> Self {
        Self {
            cascades: 4,
            resolution: 2048,
            first_distance: 6.0,
            distance: 150.0,
        }
    }
}
