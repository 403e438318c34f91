//! Simple solids.

use glam::Vec3;
use safi_ecs::Component;
use serde::{Deserialize, Serialize};

use crate::range::zero_or_more;

/// A solid centred on its entity, with its axis along Y. Sizes are whole lengths in metres.
///
/// It is drawn, and a body with no collider of its own collides as it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_core::shape::Shape")]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Cuboid {
        /// Width, height and depth.
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// From the centre to the surface.
        radius: f32,
    },
    /// A cylinder with a half ball on each end.
    Capsule {
        /// Of the cylinder and its ends.
        radius: f32,
        /// Of the straight part; the whole is `length + 2 × radius` high.
        length: f32,
    },
    /// A cylinder with flat ends.
    Cylinder {
        /// From the axis to the side.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// A cone that points up.
    Cone {
        /// Of the base.
        radius: f32,
        /// From the base to the tip.
        height: f32,
    },
}

impl Shape {
    /// A box with equal sides.
    pub const fn cube(side: f32) -> Self {
        Self::cuboid(side, side, side)
    }

    /// A box.
    pub const fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        let size = Vec3::new(width, height, depth);
        Self::Cuboid { size }
    }

    /// A ball.
    pub const fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A capsule whose straight part is `length` long.
    pub const fn capsule(radius: f32, length: f32) -> Self {
        Self::Capsule { radius, length }
    }

    /// A cylinder.
    pub const fn cylinder(radius: f32, height: f32) -> Self {
        Self::Cylinder { radius, height }
    }

    /// A cone.
    pub const fn cone(radius: f32, height: f32) -> Self {
        Self::Cone { radius, height }
    }

    /// The sides of the box that just holds it.
    #[inline]
    pub fn size(&self) -> Vec3 {
        let round = |radius: f32, height| Vec3::new(2.0 * radius, height, 2.0 * radius);
        match *self {
            Self::Cuboid { size } => size,
            Self::Sphere { radius } => round(radius, 2.0 * radius),
            Self::Capsule { radius, length } => round(radius, length + 2.0 * radius),
            Self::Cylinder { radius, height } | Self::Cone { radius, height } => {
                round(radius, height)
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        match *self {
            Self::Cuboid { size } => zero_or_more("a side", size.min_element()),
            Self::Sphere { radius } => zero_or_more("radius", radius),
            Self::Capsule { radius, length } => {
                zero_or_more("radius", radius).and(zero_or_more("length", length))
            }
            Self::Cylinder { radius, height } | Self::Cone { radius, height } => {
                zero_or_more("radius", radius).and(zero_or_more("height", height))
            }
        }
    }
}

impl Default for Shape {
    /// A cube of one metre.
    fn default() -> Self {
        Self::cube(1.0)
    }
}
