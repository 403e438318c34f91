//! Colours as people pick them.

use glam::{Vec3, Vec4};
use safi_core::ecs::Component;
use safi_core::range::within;
use serde::{Deserialize, Serialize};

/// An sRGB colour, as a paint program shows it, with each channel from 0 to 1.
///
/// As a component it colours a [`Shape`](safi_core::Shape) or a [`CustomMesh`](crate::CustomMesh),
/// and tints a [`Model`](crate::Model). An alpha below 1 makes the entity see-through. Entities
/// that differ only in colour are still drawn in one call.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_assets::color::Color")]
#[serde(default)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// White, which tints nothing.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// A middle grey.
    pub const GRAY: Self = Self::rgb(0.5, 0.5, 0.5);
    /// Black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// A paint-like red.
    pub const RED: Self = Self::rgb(0.88, 0.2, 0.18);
    /// A paint-like orange.
    pub const ORANGE: Self = Self::rgb(0.96, 0.54, 0.14);
    /// A paint-like yellow.
    pub const YELLOW: Self = Self::rgb(0.97, 0.82, 0.2);
    /// A paint-like green.
    pub const GREEN: Self = Self::rgb(0.28, 0.7, 0.32);
    /// A paint-like blue.
    pub const BLUE: Self = Self::rgb(0.2, 0.46, 0.9);
    /// A paint-like purple.
    pub const PURPLE: Self = Self::rgb(0.58, 0.34, 0.82);

    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour with an opacity.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
    }

    /// An opaque colour from a hue in turns (0 is red, ⅓ green, ⅔ blue), a saturation and a value.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        let [r, g, b] = [5.0, 3.0, 1.0].map(|offset: f32| {
            let sector = (offset + hue * 6.0).rem_euclid(6.0);
            value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
        });
        Self::rgb(r, g, b)
    }

    /// The same colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The colour as amounts of light, which is what a [`DrawList`](crate::DrawList) takes.
    #[inline]
    pub fn linear(self) -> Vec4 {
        let decode = |channel: f32| match channel {
            1.0 => 1.0,
            ..=0.04045 => channel / 12.92,
            _ => safi_core::math::powf((channel + 0.055) / 1.055, 2.4),
        };
        Vec3::from([self.r, self.g, self.b].map(decode)).extend(self.a)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let channels = [("r", self.r), ("g", self.g), ("b", self.b), ("a", self.a)];
        (channels.into_iter()).try_for_each(|(name, value)| within(name, value, 0.0..=1.0))
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}
