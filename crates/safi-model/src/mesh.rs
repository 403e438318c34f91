//! Geometry.

mod shading;
mod shapes;
mod validate;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

pub use self::validate::MeshError;

/// Indexed geometry. Each vertex attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mesh {
    /// What the indices form.
    pub topology: Topology,
    /// Metres, in the mesh's own space.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals. Points and lines without them are drawn unlit.
    pub normals: Vec<[f32; 3]>,
    /// Unit tangents, with the bitangent's sign in `w`.
    pub tangents: Vec<[f32; 4]>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<[f32; 2]>; 2],
    /// Linear RGBA, multiplied into the base colour.
    pub colors: Vec<[f32; 4]>,
    /// The four joints of a skin that move each vertex.
    pub joints: Vec<[u16; 4]>,
    /// The share of each of those joints, summing to 1.
    pub weights: Vec<[f32; 4]>,
    /// Shapes that the mesh can blend towards.
    pub morph_targets: Vec<MorphTarget>,
    /// Vertices in drawing order; triangles wind counter-clockwise.
    pub indices: Vec<u32>,
}

/// What a mesh's indices form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topology {
    /// One triangle for every three indices.
    #[default]
    Triangles,
    /// One segment for every two.
    Lines,
    /// One point each.
    Points,
}

/// Offsets added to a mesh's vertices by a weight. Each list is empty or one per vertex.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<[f32; 3]>,
    /// Added to the normals.
    pub normals: Vec<[f32; 3]>,
    /// Added to the tangents.
    pub tangents: Vec<[f32; 3]>,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Mesh {
    /// The box around every position, without skin or morph targets. `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.positions.iter().map(|&position| Vec3::from(position)))
    }

    /// The same mesh, with flat normals if it is made of triangles and has no normals.
    #[must_use]
    pub fn with_normals(mut self) -> Self {
        if self.normals.is_empty() {
            // An invalid mesh stays as it is, and the renderer says what is wrong with it.
            let _ = self.generate_flat_normals();
        }
        self
    }

    /// How many triangles it draws.
    pub fn triangles(&self) -> usize {
        if self.topology == Topology::Triangles {
            self.indices.len() / 3
        } else {
            0
        }
    }
}

impl Topology {
    /// The indices that make one triangle, line or point.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

impl Bounds {
    /// The smallest box that holds the points; `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points
            .into_iter()
            .map(|point| Self {
                min: point,
                max: point,
            })
            .reduce(Self::union)
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The middle.
    pub fn center(self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// Width, height and depth.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The box around this one after `transform`.
    #[must_use]
    pub fn transformed(self, transform: Affine3A) -> Self {
        let (mut min, mut max) = (transform.translation, transform.translation);
        for axis in 0..3 {
            let column = transform.matrix3.col(axis);
            let (a, b) = (column * self.min[axis], column * self.max[axis]);
            (min, max) = (min + a.min(b), max + a.max(b));
        }
        Self {
            min: min.into(),
            max: max.into(),
        }
    }
}
