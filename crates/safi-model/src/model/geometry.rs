//! Meshes and models as bare triangles, for colliders.

use glam::{Affine3A, Vec3};
use safi_core::{GeometrySource, Triangles};

use super::bounds::{Deformed, placements};
use crate::{Mesh, ModelData, Topology};

impl GeometrySource for Mesh {
    fn triangles(&self) -> Triangles {
        let mut all = Triangles::default();
        let positions: Vec<Vec3> = self.positions.iter().map(|&at| at.into()).collect();
        append(&mut all, self, &positions, Affine3A::IDENTITY);
        all
    }
}

impl GeometrySource for ModelData {
    fn triangles(&self) -> Triangles {
        let (mut all, mut from_nodes) = (Triangles::default(), Vec::new());
        self.model_from_nodes(&self.rest_pose(), &mut from_nodes);
        for (node, &from_node) in self.nodes.iter().zip(&from_nodes) {
            let skin = node.skin.and_then(|skin| self.skins.get(skin));
            let joints = skin.map(|skin| skin.joint_transforms(&from_nodes).collect::<Vec<_>>());
            for mesh in node.parts.iter().map(|part| &part.mesh) {
                let joints = joints.as_deref().filter(|_| !mesh.joints.is_empty());
                let from_mesh = joints.map_or(from_node, |_| Affine3A::IDENTITY);
                let deformed = Deformed {
                    mesh,
                    weights: &node.morph_weights,
                    joints,
                };
                let positions = deformed.positions();
                for transform in placements(from_mesh, &node.instances) {
                    append(&mut all, mesh, &positions, transform);
                }
            }
        }
        all
    }
}

/// A small file can repeat a large mesh without end, so repeats past this are left out.
const MOST_VERTICES_AND_TRIANGLES: usize = 100_000_000;

fn append(all: &mut Triangles, mesh: &Mesh, positions: &[Vec3], transform: Affine3A) {
    let size = all.positions.len() + all.indices.len();
    if mesh.topology != Topology::Triangles || size > MOST_VERTICES_AND_TRIANGLES {
        return;
    }
    let (first, mirrored) = (
        all.positions.len() as u32,
        transform.matrix3.determinant() < 0.0,
    );
    (all.positions).extend(positions.iter().map(|&at| transform.transform_point3(at)));
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        if (a.max(b).max(c) as usize) < positions.len() {
            let corners = if mirrored { [a, c, b] } else { [a, b, c] };
            all.indices.push(corners.map(|corner| first + corner));
        }
    }
}
