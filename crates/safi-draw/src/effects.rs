//! What a camera does to the light that reaches it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A view's fog, exposure, bloom, grading and smoothing. The default has only 4× MSAA and the
/// neutral curve. Colours are linear, and unlit ones stay exact through all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effects {
    /// The share of light that fog takes in a metre, at `fog_height`.
    pub fog_density: f32,
    /// The fog's own light, in nits.
    pub fog_color: Vec3,
    /// In the world, in metres.
    pub fog_height: f32,
    /// How quickly it thins upwards, per metre; 0 is even fog.
    pub fog_falloff: f32,
    /// The least and the greatest power of 2 by which the light is multiplied, so as to make the
    /// picture a middle grey. Two zeros turn that off.
    pub exposure_stops: [f32; 2],
    /// The game time in which that goes about two thirds of the way.
    pub exposure_seconds: f32,
    /// How much of the light above `bloom_threshold` is added as glow.
    pub bloom: f32,
    /// In exposed light, where 1 is white.
    pub bloom_threshold: f32,
    /// Multiplies the light.
    pub tint: Vec3,
    /// 0 is grey, and 1 changes nothing.
    pub saturation: f32,
    /// About middle grey; 1 changes nothing.
    pub contrast: f32,
    /// How much darker the corners are, from 0 to 1.
    pub vignette: f32,
    /// The curve from light to the screen.
    pub tone_mapping: ToneMapping,
    /// How edges are smoothed.
    pub anti_aliasing: AntiAliasing,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            fog_density: 0.0,
            fog_color: Vec3::splat(0.5),
            fog_height: 0.0,
            fog_falloff: 0.0,
            exposure_stops: [0.0; 2],
            exposure_seconds: 1.0,
            bloom: 0.0,
            bloom_threshold: 1.0,
            tint: Vec3::ONE,
            saturation: 1.0,
            contrast: 1.0,
            vignette: 0.0,
            tone_mapping: ToneMapping::default(),
            anti_aliasing: AntiAliasing::default(),
        }
    }
}

/// A curve from light of any brightness to what a screen can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Khronos PBR Neutral, which keeps colours as they were painted.
    #[default]
    Neutral,
    /// A fit to ACES: more contrast, and bright colours turn white.
    Filmic,
    /// `x / (1 + x)`, which is soft and flat.
    Reinhard,
    /// None: each channel stops at 1.
    Clip,
}

/// A way to smooth the edges of meshes. On a camera's entity, it is that camera's way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ecs",
    derive(safi_ecs::Component),
    component(name = "safi.AntiAliasing", path = "safi::AntiAliasing")
)]
#[non_exhaustive]
pub enum AntiAliasing {
    /// Four samples in each pixel.
    #[default]
    Msaa,
    /// One sample, and a blur along edges. It costs less, and is softer.
    Fxaa,
    /// One sample, as for pixel art.
    Off,
}
