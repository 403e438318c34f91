//! Marks on surfaces.

use glam::Vec3;
use safi_core::AssetPath;
use safi_core::ecs::Component;
use safi_core::range::{positive, within, zero_or_more};
use serde::{Deserialize, Serialize};

use crate::Color;

/// An image that is cast down its entity's -Z onto the surfaces inside a box, as a scorch mark or a
/// footprint. It is lit as a part of them.
///
/// It lands on the lit surfaces of its own [`RenderLayer`](crate::RenderLayer) that face it, but not
/// on glass, blended surfaces or billboards.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Decal", path = "safi::Decal")]
#[serde(default)]
#[non_exhaustive]
pub struct Decal {
    /// The path of an image. With none, it is a soft round spot.
    pub texture: AssetPath,
    /// Multiplies the image. Lower its alpha to fade the decal out.
    pub color: Color,
    /// The box round the entity: the image's width and height, and its depth.
    pub size: Vec3,
    /// 0 for a puddle, 1 for soot.
    pub roughness: f32,
    /// How much light it gives off, in its own colour.
    pub emissive_strength: f32,
    /// A higher one covers a lower one.
    pub order: i32,
}

impl Decal {
    /// An image of this size in metres. It reaches a quarter of a metre each way from the entity.
    pub fn new(texture: impl Into<AssetPath>, width: f32, height: f32) -> Self {
        Self {
            texture: texture.into(),
            color: Color::WHITE,
            size: Vec3::new(width, height, 0.5),
            roughness: 0.9,
            emissive_strength: 0.0,
            order: 0,
        }
    }

    /// A soft round spot of this width.
    pub fn spot(color: Color, width: f32) -> Self {
        Self::new("", width, width).with_color(color)
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    fn check(&self) -> Result<(), String> {
        positive("size.x", self.size.x)?;
        positive("size.y", self.size.y)?;
        positive("size.z", self.size.z)?;
        within("roughness", self.roughness, 0.0..=1.0)?;
        zero_or_more("emissive_strength", self.emissive_strength)?;
        self.color.check()
    }
}

impl Default for Decal {
    fn default() -> Self {
        Self::spot(Color::WHITE, 1.0)
    }
}
