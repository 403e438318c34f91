//! The box around a posed model.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::{Bounds, Mesh, ModelData, Pose};

/// A small file can repeat a large mesh without end. Once this many vertices of repeats have been
/// placed, further repeats count by their boxes, which can only make the result larger.
const MOST_REPEATED_VERTICES: usize = 20_000_000;

impl ModelData {
    /// The box around every vertex at rest, with skins, morph weights and instances applied.
    /// `None` if nothing is drawn.
    pub fn bounds(&self) -> Option<Bounds> {
        self.posed_bounds(&self.rest_pose())
    }

    /// Like [`bounds`](Self::bounds), in any pose. It visits every vertex.
    pub fn posed_bounds(&self, pose: &Pose) -> Option<Bounds> {
        let mut from_nodes = Vec::new();
        self.model_from_nodes(pose, &mut from_nodes);
        let skins: Vec<Vec<Affine3A>> = self
            .skins
            .iter()
            .map(|skin| skin.joint_transforms(&from_nodes).collect())
            .collect();
        let mut measure = Measure {
            spare: MOST_REPEATED_VERTICES,
            ..Measure::default()
        };
        for (index, node) in self.nodes.iter().enumerate() {
            let weights = pose.morph_weights.get(index).unwrap_or(&node.morph_weights);
            let joints = node.skin.and_then(|skin| skins.get(skin));
            let mut rough: Option<Bounds> = None;
            for mesh in node.parts.iter().map(|part| &part.mesh) {
                let joints = joints.filter(|_| !mesh.joints.is_empty());
                let posed = Deformed {
                    mesh,
                    weights,
                    joints: joints.map(Vec::as_slice),
                };
                let left_over = match joints {
                    Some(_) => measure.add(&posed, Affine3A::IDENTITY, &[]),
                    None => measure.add(&posed, from_nodes[index], &node.instances),
                };
                rough = [rough, left_over]
                    .into_iter()
                    .flatten()
                    .reduce(Bounds::union);
            }
            if let Some(rough) = rough {
                for transform in placements(from_nodes[index], &node.instances) {
                    measure.include(rough.transformed(transform));
                }
            }
        }
        measure.total
    }
}

pub(super) fn placements(node: Affine3A, instances: &[Affine3A]) -> impl Iterator<Item = Affine3A> {
    let alone = instances.is_empty().then_some(node);
    instances
        .iter()
        .map(move |&instance| node * instance)
        .chain(alone)
}

/// A mesh with its morph weights and its joints.
#[derive(Debug)]
pub struct Deformed<'a> {
    /// The mesh at rest.
    pub mesh: &'a Arc<Mesh>,
    /// One for each morph target.
    pub weights: &'a [f32],
    /// Each joint's transform from the mesh's space; `None` leaves the mesh unskinned.
    pub joints: Option<&'a [Affine3A]>,
}

impl Deformed<'_> {
    fn is_deformed(&self) -> bool {
        self.joints.is_some() || self.targets().any(|(_, &weight)| weight != 0.0)
    }

    fn targets(&self) -> impl Iterator<Item = (&crate::MorphTarget, &f32)> {
        self.mesh.morph_targets.iter().zip(self.weights)
    }

    /// Each vertex, morphed and then skinned.
    pub fn positions(&self) -> Vec<Vec3> {
        let mut positions: Vec<Vec3> = self.mesh.positions.iter().map(|&p| p.into()).collect();
        for (target, &weight) in self.targets().filter(|(_, weight)| **weight != 0.0) {
            for (position, &offset) in positions.iter_mut().zip(&target.positions) {
                *position += Vec3::from(offset) * weight;
            }
        }
        if let Some(transforms) = self.joints {
            let influences = self.mesh.joints.iter().zip(&self.mesh.weights);
            for (position, (joints, weights)) in positions.iter_mut().zip(influences) {
                let pull = |(&joint, &weight): (&u16, &f32)| {
                    Some(
                        transforms
                            .get(usize::from(joint))?
                            .transform_point3(*position)
                            * weight,
                    )
                };
                *position = joints.iter().zip(weights).filter_map(pull).sum();
            }
        }
        positions
    }
}

#[derive(Default)]
struct Measure {
    total: Option<Bounds>,
    boxes: HashMap<*const Mesh, Option<Bounds>>,
    spare: usize,
}

impl Measure {
    fn include(&mut self, bounds: Bounds) {
        if bounds.min.is_finite() && bounds.max.is_finite() {
            self.total = Some(self.total.map_or(bounds, |total| total.union(bounds)));
        }
    }

    fn afford(&mut self, work: usize) -> bool {
        self.spare
            .checked_sub(work)
            .map(|spare| self.spare = spare)
            .is_some()
    }

    /// Includes the mesh at each placement, or returns its own box if that is too much work.
    fn add(&mut self, posed: &Deformed, node: Affine3A, instances: &[Affine3A]) -> Option<Bounds> {
        let (mesh, vertices) = (posed.mesh, posed.mesh.positions.len());
        let deformed = posed.is_deformed();
        let deforming = if deformed {
            vertices * (1 + mesh.morph_targets.len())
        } else {
            0
        };
        if !self.boxes.contains_key(&Arc::as_ptr(mesh)) {
            self.spare += vertices + deforming;
        }
        let mut local = (*self
            .boxes
            .entry(Arc::as_ptr(mesh))
            .or_insert_with(|| mesh.bounds()))?;
        if !self.afford(deforming + instances.len()) {
            return Some(local);
        }
        let mut positions = None;
        if deformed {
            local = Bounds::around(positions.insert(posed.positions()).iter().copied())?;
        }
        for transform in placements(node, instances) {
            let rough = local.transformed(transform);
            let inside = self.total.is_some_and(|total| total.union(rough) == total);
            if inside || keeps_axes(transform) || !self.afford(vertices) {
                self.include(rough);
                continue;
            }
            let positions = positions.get_or_insert_with(|| posed.positions());
            self.include(Bounds::around(
                positions.iter().map(|&p| transform.transform_point3(p)),
            )?);
        }
        None
    }
}

/// Whether a box stays tight around its contents under `transform`.
fn keeps_axes(transform: Affine3A) -> bool {
    let zeros = |row| {
        transform
            .matrix3
            .row(row)
            .to_array()
            .iter()
            .filter(|&&v| v == 0.0)
            .count()
    };
    (0..3).all(|row| zeros(row) >= 2)
}
