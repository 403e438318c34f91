//! What an entity collides as.

use std::sync::Arc;

use safi_core::Shape;
use safi_core::ecs::Component;
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Problem, require, require_finite, require_zero_or_more};

/// The form of a [`Collider`], before its entity's scale. Sizes are whole lengths, as in `Shape`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColliderShape {
    /// What the entity looks like: its `Shape`, or else its model, which is a [`Hull`](Self::Hull)
    /// on a dynamic body or a sensor and a [`Mesh`](Self::Mesh) otherwise.
    #[default]
    Auto,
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
    /// An upright cylinder with round ends.
    Capsule {
        /// Of the cylinder and its ends.
        radius: f32,
        /// Of the straight part.
        length: f32,
    },
    /// An upright cylinder.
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
    /// The smallest convex solid that holds some points.
    Convex {
        /// At least four, not all in one plane.
        points: Arc<[Vec3]>,
    },
    /// The smallest convex solid that holds the entity's model or mesh.
    Hull,
    /// The very triangles of the entity's model or mesh: a surface with no inside.
    Mesh,
    /// Ground from a grid of heights: a surface with no inside.
    HeightField(Arc<crate::HeightField>),
}

/// A solid or a sensor. It belongs to the nearest [`Body`](crate::Body) at or above its entity, and
/// with no body it is fixed.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_physics::collider::Collider")]
#[serde(default)]
#[non_exhaustive]
pub struct Collider {
    /// Its form.
    pub shape: ColliderShape,
    /// Where its centre is in the entity's space.
    pub offset: Vec3,
    /// 0 is ice and 1 is rubber. Two colliders that touch use the mean of theirs.
    pub friction: f32,
    /// The share of speed that a collision gives back, from 0 to 1. The bouncier of two decides.
    pub bounce: f32,
    /// Whether it only reports what enters and leaves it, and stops nothing.
    pub sensor: bool,
    /// The layers that it is on, one bit each.
    pub layers: u32,
    /// The layers that it passes through. It is enough for one of two colliders to ignore all the
    /// layers of the other.
    pub ignores: u32,
    /// Whether it exists at all, for contacts and for queries.
    pub enabled: bool,
}

impl Default for Collider {
    fn default() -> Self {
        Self::auto()
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::new(match shape {
            Shape::Sphere { radius } => ColliderShape::Sphere { radius },
            Shape::Capsule { radius, length } => ColliderShape::Capsule { radius, length },
            Shape::Cylinder { radius, height } => ColliderShape::Cylinder { radius, height },
            Shape::Cone { radius, height } => ColliderShape::Cone { radius, height },
            _ => ColliderShape::Cuboid { size: shape.size() },
        })
    }
}

impl Collider {
    /// A solid of that form on the first layer.
    pub const fn new(shape: ColliderShape) -> Self {
        Self {
            shape,
            offset: Vec3::ZERO,
            friction: 0.5,
            bounce: 0.0,
            sensor: false,
            layers: 1,
            ignores: 0,
            enabled: true,
        }
    }

    /// The form that the entity is drawn with. A body with no collider behaves as if it had this.
    pub const fn auto() -> Self {
        Self::new(ColliderShape::Auto)
    }

    /// A box.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Shape::cuboid(width, height, depth).into()
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Shape::sphere(radius).into()
    }

    /// A capsule whose straight part is `length` long.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Shape::capsule(radius, length).into()
    }

    /// A cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Shape::cylinder(radius, height).into()
    }

    /// The smallest convex solid that holds the points.
    pub fn convex(points: impl IntoIterator<Item = Vec3>) -> Self {
        let points = points.into_iter().collect();
        Self::new(ColliderShape::Convex { points })
    }

    /// The smallest convex solid that holds the entity's model or mesh.
    pub const fn hull() -> Self {
        Self::new(ColliderShape::Hull)
    }

    /// The triangles of the entity's model or mesh.
    pub const fn mesh() -> Self {
        Self::new(ColliderShape::Mesh)
    }

    /// Ground from a grid of heights.
    pub fn height_field(field: crate::HeightField) -> Self {
        Self::new(ColliderShape::HeightField(Arc::new(field)))
    }

    /// Makes it a [`sensor`](Self::sensor).
    pub fn sensor(self) -> Self {
        Self {
            sensor: true,
            ..self
        }
    }

    /// Sets [`offset`](Self::offset).
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// Sets [`friction`](Self::friction).
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets [`bounce`](Self::bounce).
    pub fn with_bounce(self, bounce: f32) -> Self {
        Self { bounce, ..self }
    }

    /// Sets [`layers`](Self::layers).
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets [`ignores`](Self::ignores).
    pub fn ignoring(self, ignores: u32) -> Self {
        Self { ignores, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        require_finite("Collider.offset", self.offset)?;
        require_zero_or_more("Collider.friction", self.friction)?;
        let ok = (0.0..=1.0).contains(&self.bounce);
        require(ok, "Collider.bounce", self.bounce, "between 0 and 1")
    }
}
