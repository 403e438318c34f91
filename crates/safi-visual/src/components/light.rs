//! Lights and the sky.

use std::f32::consts::FRAC_PI_2;

use safi_core::AssetPath;
use safi_core::ecs::Component;
use safi_core::range::{positive, within, zero_or_more};
use serde::{Deserialize, Serialize};

use crate::{Color, DrawLight, ShadowSettings};

/// A sun that shines down its entity's -Z. A world with none gets a built-in one: see [`Sky`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_assets::components::light::DirectionalLight")]
#[serde(default)]
#[non_exhaustive]
pub struct DirectionalLight {
    /// Its colour.
    pub color: Color,
    /// Lux. At an exposure of 1, a white surface that faces π lux is white.
    pub intensity: f32,
    /// Asks for shadows. The first sun that asks casts them.
    pub shadows: bool,
    /// Their reach and detail.
    pub shadow_maps: ShadowSettings,
}

impl DirectionalLight {
    /// A sun of `intensity` lux that casts shadows.
    pub fn new(color: Color, intensity: f32) -> Self {
        Self {
            color,
            intensity,
            ..Self::default()
        }
    }

    /// Sets [`shadows`](Self::shadows).
    #[must_use]
    pub fn with_shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("intensity", self.intensity)?;
        self.color.check()
    }
}

impl Default for DirectionalLight {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            intensity: DrawLight::sun().intensity,
            shadows: true,
            shadow_maps: ShadowSettings::default(),
        }
    }
}

/// A bulb at its entity.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_assets::components::light::PointLight")]
#[serde(default)]
#[non_exhaustive]
pub struct PointLight {
    /// Its colour.
    pub color: Color,
    /// Candela. At an exposure of 1, 10 lights a room.
    pub intensity: f32,
    /// Metres at which it has faded to nothing.
    pub range: f32,
}

impl PointLight {
    /// A bulb of `intensity` candela that reaches 20 m.
    pub fn new(color: Color, intensity: f32) -> Self {
        Self {
            color,
            intensity,
            range: 20.0,
        }
    }

    /// Sets [`range`](Self::range).
    #[must_use]
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("intensity", self.intensity)?;
        zero_or_more("range", self.range)?;
        self.color.check()
    }
}

impl Default for PointLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 10.0)
    }
}

/// A cone of light down its entity's -Z.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_assets::components::light::SpotLight")]
#[serde(default)]
#[non_exhaustive]
pub struct SpotLight {
    /// Its colour.
    pub color: Color,
    /// Candela, on the axis.
    pub intensity: f32,
    /// Metres at which it has faded to nothing.
    pub range: f32,
    /// Radians from the axis within which it is at full brightness.
    pub inner_angle: f32,
    /// Radians from the axis beyond which it is dark.
    pub outer_angle: f32,
}

impl SpotLight {
    /// A cone of `intensity` candela that reaches 30 m, and fades between 20° and 30° from its axis.
    pub fn new(color: Color, intensity: f32) -> Self {
        Self {
            color,
            intensity,
            ..Self::default()
        }
    }

    /// Sets [`range`](Self::range).
    #[must_use]
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets the two angles, in radians from the axis.
    #[must_use]
    pub fn with_angles(self, inner_angle: f32, outer_angle: f32) -> Self {
        Self {
            inner_angle,
            outer_angle,
            ..self
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("intensity", self.intensity)?;
        zero_or_more("range", self.range)?;
        within(
            "outer_angle, in radians,",
            self.outer_angle,
            0.0..=FRAC_PI_2,
        )?;
        within(
            "inner_angle, in radians,",
            self.inner_angle,
            0.0..=self.outer_angle,
        )?;
        self.color.check()
    }
}

impl Default for SpotLight {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            intensity: 40.0,
            range: 30.0,
            inner_angle: 20f32.to_radians(),
            outer_angle: 30f32.to_radians(),
        }
    }
}

/// A glowing rectangle, such as a window or a panel, that shines down its entity's -Z. It is not
/// itself drawn, and its entity's scale does not change it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.AreaLight", path = "safi::AreaLight")]
#[serde(default)]
#[non_exhaustive]
pub struct AreaLight {
    /// Its colour.
    pub color: Color,
    /// Candela, on the axis. A larger light is softer, and no brighter.
    pub intensity: f32,
    /// Metres from its middle at which it has faded to nothing.
    pub range: f32,
    /// Metres along its X.
    pub width: f32,
    /// Metres along its Y.
    pub height: f32,
}

impl AreaLight {
    /// A panel of `intensity` candela that reaches 20 m.
    pub fn new(color: Color, intensity: f32, width: f32, height: f32) -> Self {
        Self {
            color,
            intensity,
            range: 20.0,
            width,
            height,
        }
    }

    /// Sets [`range`](Self::range).
    #[must_use]
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("intensity", self.intensity)?;
        zero_or_more("range", self.range)?;
        positive("width", self.width)?;
        positive("height", self.height)?;
        self.color.check()
    }
}

impl Default for AreaLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 20.0, 1.0, 1.0)
    }
}

/// Switches shadows for one entity: for its shape, mesh or model, and for its lights. An entity
/// without it both casts and receives.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(name = "safi.Shadows", path = "safi::Shadows")]
#[serde(default)]
#[non_exhaustive]
pub struct Shadows {
    /// Whether it blocks light, or for a light, whether anything blocks it.
    pub cast: bool,
    /// Whether shadows and ambient occlusion darken it.
    pub receive: bool,
}

impl Shadows {
    /// Both switches.
    pub const fn new(cast: bool, receive: bool) -> Self {
        Self { cast, receive }
    }
}

impl Default for Shadows {
    fn default() -> Self {
        Self::new(true, true)
    }
}

/// The light from all around, and what shows behind everything. Put it on any one entity; a world
/// with none gets the default.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_assets::components::light::Sky")]
#[serde(default)]
#[non_exhaustive]
pub struct Sky {
    /// The path of an equirectangular panorama, usually an `.hdr`. Empty is the built-in sky.
    pub image: AssetPath,
    /// Multiplies its light; 0 leaves only the lights.
    pub intensity: f32,
    /// A plain colour to show in place of the panorama, which still lights the scene.
    pub background: Option<Color>,
    /// Whether a built-in sun shines while the world has no directional light of its own.
    pub sun: bool,
}

impl Sky {
    /// A panorama as the only light.
    pub fn image(path: impl Into<AssetPath>) -> Self {
        Self {
            image: path.into(),
            sun: false,
            ..Self::default()
        }
    }

    /// No sun and no sky: black, but for the world's own lights.
    pub fn dark() -> Self {
        Self {
            intensity: 0.0,
            background: Some(Color::BLACK),
            sun: false,
            ..Self::default()
        }
    }

    /// Sets [`intensity`](Self::intensity).
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Shows a plain colour in place of the panorama.
    #[must_use]
    pub fn with_background(self, color: Color) -> Self {
        Self {
            background: Some(color),
            ..self
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("intensity", self.intensity)?;
        self.background.as_ref().map_or(Ok(()), Color::check)
    }
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            image: AssetPath::default(),
            intensity: 1.0,
            background: None,
            sun: true,
        }
    }
}
