//! Geometry.

use glam::Vec3;

/// Indexed geometry. Each vertex attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<[f32; 3]>,
    /// Added to the normals.
    pub normals: Vec<[f32; 3]>,
    /// Added to the tangents.
    pub tangents: Vec<[f32; 3]>,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}
