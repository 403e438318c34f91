//! Images that are projected onto surfaces.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use safi_model::Image;

/// An image that is projected through a box onto the lit surfaces inside it, before they are lit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawDecal {
    /// Places a unit cube round the origin. The image lies in its XY plane, and is cast down its -Z.
    pub world_from_box: Affine3A,
    /// sRGB, with opacity in alpha. `None` is a soft round spot.
    pub image: Option<Arc<Image>>,
    /// Linear RGBA, multiplied into the image.
    pub color: Vec4,
    /// The light that it gives off, in nits, times the image's colour.
    pub emissive: Vec3,
    /// Replaces the surface's.
    pub roughness: f32,
    /// It lands only on the materials of this render layer.
    pub layer: u8,
}

impl DrawDecal {
    /// A matte spot on layer 0.
    pub fn new(world_from_box: Affine3A, color: Vec4) -> Self {
        Self {
            world_from_box,
            image: None,
            color,
            emissive: Vec3::ZERO,
            roughness: 0.9,
            layer: 0,
        }
    }
}
