//! Effects that go on a camera's entity.

use glam::Vec4;
use safi_core::AssetPath;
use safi_core::ecs::{Component, Entity, World};
use safi_core::range::{within, zero_or_more};
use serde::{Deserialize, Serialize};

use crate::{Color, Effects, ToneMapping};

/// On a camera: what is very bright glows.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Bloom", path = "safi::Bloom")]
#[serde(default)]
#[non_exhaustive]
pub struct Bloom {
    /// How much of the light above the threshold is added as glow.
    pub intensity: f32,
    /// In exposed light, where 1 is white.
    pub threshold: f32,
}

impl Bloom {
    /// A glow round whatever is brighter than white.
    pub fn new(intensity: f32) -> Self {
        Self {
            intensity,
            threshold: 1.0,
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("intensity", self.intensity)?;
        zero_or_more("threshold", self.threshold)
    }
}

impl Default for Bloom {
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// On a camera: lit surfaces and the sky fade with distance.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Fog", path = "safi::Fog")]
#[serde(default)]
#[non_exhaustive]
pub struct Fog {
    /// What they fade to, at an exposure of 1.
    pub color: Color,
    /// The share of light that is lost in a metre, at `height`.
    pub density: f32,
    /// In the world, in metres.
    pub height: f32,
    /// How quickly it thins upwards, per metre. At 0 it is even, and hides the sky.
    pub falloff: f32,
}

impl Fog {
    /// Even fog.
    pub fn new(color: Color, density: f32) -> Self {
        Self {
            color,
            density,
            height: 0.0,
            falloff: 0.0,
        }
    }

    /// Sets [`height`](Self::height) and [`falloff`](Self::falloff).
    #[must_use]
    pub fn with_height(self, height: f32, falloff: f32) -> Self {
        Self {
            height,
            falloff,
            ..self
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("density", self.density)?;
        zero_or_more("falloff", self.falloff)?;
        self.color.check()
    }
}

impl Default for Fog {
    fn default() -> Self {
        Self::new(Color::rgb(0.75, 0.8, 0.86), 0.03).with_height(0.0, 0.1)
    }
}

/// On a camera: the picture brightens in the dark and dims in the light, as an eye does. It starts
/// from [`Camera::exposure`](crate::Camera::exposure).
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.AutoExposure", path = "safi::AutoExposure")]
#[serde(default)]
#[non_exhaustive]
pub struct AutoExposure {
    /// How many times the light may be halved.
    pub darken: f32,
    /// How many times it may be doubled.
    pub brighten: f32,
    /// The game time in which it goes about two thirds of the way.
    pub seconds: f32,
}

impl AutoExposure {
    fn check(&self) -> Result<(), String> {
        within("darken", self.darken, 0.0..=20.0)?;
        within("brighten", self.brighten, 0.0..=20.0)?;
        zero_or_more("seconds", self.seconds)
    }
}

impl Default for AutoExposure {
    fn default() -> Self {
        Self {
            darken: 4.0,
            brighten: 4.0,
            seconds: 0.7,
        }
    }
}

/// On a camera: the look of its colours. The default changes nothing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.ColorGrade", path = "safi::ColorGrade")]
#[serde(default)]
#[non_exhaustive]
pub struct ColorGrade {
    /// Multiplies the light.
    pub tint: Color,
    /// 0 is grey.
    pub saturation: f32,
    /// About middle grey.
    pub contrast: f32,
    /// How much darker the corners are, from 0 to 1.
    pub vignette: f32,
    /// The curve from light to the screen.
    pub tone_mapping: ToneMapping,
}

impl ColorGrade {
    fn check(&self) -> Result<(), String> {
        within("saturation", self.saturation, 0.0..=10.0)?;
        within("contrast", self.contrast, 0.0..=4.0)?;
        within("vignette", self.vignette, 0.0..=1.0)?;
        self.tint.check()
    }
}

impl Default for ColorGrade {
    fn default() -> Self {
        Self {
            tint: Color::WHITE,
            saturation: 1.0,
            contrast: 1.0,
            vignette: 0.0,
            tone_mapping: ToneMapping::default(),
        }
    }
}

/// On a camera: a WGSL function of your own gives each of its pixels. Text and the HUD come after.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.ScreenEffect", path = "safi::ScreenEffect")]
#[serde(default)]
#[non_exhaustive]
pub struct ScreenEffect {
    /// The path of WGSL that defines `fn effect(input: EffectInput) -> vec4f`.
    pub shader: AssetPath,
    /// The shader reads these as `input.uniforms`.
    pub uniforms: [Vec4; 4],
    /// Whether it gets the light before bloom and tone mapping, and not the finished colours.
    pub hdr: bool,
}

impl ScreenEffect {
    /// An effect on the finished colours, with every uniform zero.
    pub fn new(shader: impl Into<AssetPath>) -> Self {
        Self {
            shader: shader.into(),
            ..Self::default()
        }
    }
}

/// What a camera's components ask of its view.
pub(crate) fn effects_of(world: &World, camera: Entity) -> Effects {
    let mut effects = Effects::default();
    if let Some(bloom) = world.get::<Bloom>(camera) {
        (effects.bloom, effects.bloom_threshold) = (bloom.intensity, bloom.threshold);
    }
    if let Some(fog) = world.get::<Fog>(camera) {
        (effects.fog_color, effects.fog_density) = (fog.color.linear().truncate(), fog.density);
        (effects.fog_height, effects.fog_falloff) = (fog.height, fog.falloff);
    }
    if let Some(auto) = world.get::<AutoExposure>(camera) {
        effects.exposure_stops = [-auto.darken, auto.brighten];
        effects.exposure_seconds = auto.seconds;
    }
    if let Some(grade) = world.get::<ColorGrade>(camera) {
        (effects.tint, effects.tone_mapping) = (grade.tint.linear().truncate(), grade.tone_mapping);
        (effects.saturation, effects.contrast) = (grade.saturation, grade.contrast);
        effects.vignette = grade.vignette;
    }
    effects.anti_aliasing = world.get(camera).copied().unwrap_or_default();
    effects
}
