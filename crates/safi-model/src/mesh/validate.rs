//! Checking a mesh that was built by code.

use crate::Mesh;

/// What makes a [`Mesh`] unfit to draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A vertex attribute has the wrong length.
    #[error("the mesh has {vertices} positions but {found} {attribute}")]
    Length {
        /// Which attribute.
        attribute: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        vertices: usize,
    },
    /// A vertex attribute holds NaN or an infinity.
    #[error("the mesh's {attribute} are not finite at vertex {vertex}")]
    NotFinite {
        /// Which attribute.
        attribute: &'static str,
        /// The first vertex at fault.
        vertex: usize,
    },
    /// An index names no vertex.
    #[error("the mesh's indices[{at}] is {index}, but it has {vertices} positions")]
    IndexOutOfRange {
        /// Where it is in the list.
        at: usize,
        /// Its value.
        index: u32,
        /// The number of vertices.
        vertices: usize,
    },
    /// The indices end in the middle of a triangle or line.
    #[error("the mesh has {found} indices, which is not a multiple of {corners}")]
    IndexCount {
        /// The number of indices.
        found: usize,
        /// The number that the topology takes at a time.
        corners: usize,
    },
}

impl Mesh {
    /// Checks that the attributes are finite and agree in length, and that the indices are sound.
    pub fn validate(&self) -> Result<(), MeshError> {
        let vertices = self.positions.len();
        let check = |attribute, values: &[f32], width: usize| {
            let found = values.len() / width;
            if found != 0 && found != vertices {
                return Err(MeshError::Length {
                    attribute,
                    found,
                    vertices,
                });
            }
            match values.iter().position(|value| !value.is_finite()) {
                Some(at) => Err(MeshError::NotFinite {
                    attribute,
                    vertex: at / width,
                }),
                None => Ok(()),
            }
        };
        check("positions", self.positions.as_flattened(), 3)?;
        check("normals", self.normals.as_flattened(), 3)?;
        check("tangents", self.tangents.as_flattened(), 4)?;
        check("UVs in set 0", self.uvs[0].as_flattened(), 2)?;
        check("UVs in set 1", self.uvs[1].as_flattened(), 2)?;
        check("colors", self.colors.as_flattened(), 4)?;
        check("weights", self.weights.as_flattened(), 4)?;
        for target in &self.morph_targets {
            check("morph positions", target.positions.as_flattened(), 3)?;
            check("morph normals", target.normals.as_flattened(), 3)?;
            check("morph tangents", target.tangents.as_flattened(), 3)?;
        }
        if !self.joints.is_empty() || !self.weights.is_empty() {
            for (attribute, found) in [
                ("joints", self.joints.len()),
                ("weights", self.weights.len()),
            ] {
                if found != vertices {
                    return Err(MeshError::Length {
                        attribute,
                        found,
                        vertices,
                    });
                }
            }
        }
        let (found, corners) = (self.indices.len(), self.topology.corners());
        if !found.is_multiple_of(corners) {
            return Err(MeshError::IndexCount { found, corners });
        }
        match self
            .indices
            .iter()
            .position(|&index| index as usize >= vertices)
        {
            Some(at) => Err(MeshError::IndexOutOfRange {
                at,
                index: self.indices[at],
                vertices,
            }),
            None => Ok(()),
        }
    }
}
