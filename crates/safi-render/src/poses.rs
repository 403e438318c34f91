//! A batch's joints and morph weights on the GPU, and the room that a posed instance takes.

use std::ops::Range;

use glam::Affine3A;
use safi_draw::{Batch, PackedAffine};
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::features::Features;
use crate::layouts::{Layouts, bind};
use crate::meshes::GpuMesh;
use crate::volume::Aabb;
use crate::{Error, Gpu};

pub(crate) struct Poses {
    layout: Buffer,
    pub(crate) joints: Buffer,
    weights: Buffer,
    pub(crate) group: Option<wgpu::BindGroup>,
    gathered: Vec<PackedAffine>,
}

/// The joints that the mesh uses, each with the box that it moves. A joint that the batch lacks is
/// taken to be its last.
fn used_joints(
    mesh: &GpuMesh,
    batch: &Batch,
    instance: usize,
) -> impl Iterator<Item = (PackedAffine, Aabb)> {
    let own = &batch.joints()[instance * batch.joint_count()..][..batch.joint_count()];
    (mesh.joints.iter())
        .filter_map(|&(joint, moved)| Some((*own.get(joint).or(own.last())?, moved)))
}

fn joints_each(mesh: &GpuMesh, batch: &Batch) -> usize {
    if batch.joint_count() > 0 {
        mesh.joints.len()
    } else {
        0
    }
}

impl Poses {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let storage = |name| Buffer::new(gpu, name, BufferUsages::STORAGE);
        Self {
            layout: Buffer::new(gpu, "pose layout", BufferUsages::UNIFORM),
            joints: storage("the size of a batch's joints in bytes"),
            weights: storage("the size of a batch's morph weights in bytes"),
            group: None,
            gathered: Vec::new(),
        }
    }

    /// Returns whether a buffer is new, and so must be bound and written whole.
    pub(crate) fn fit(&mut self, gpu: &Gpu, mesh: &GpuMesh, batch: &Batch) -> Result<bool, Error> {
        let joints = batch.len() * joints_each(mesh, batch) * size_of::<PackedAffine>();
        let weights = size_of_val(batch.morph_weights());
        Ok(self.joints.fit(gpu, joints as u64)? | self.weights.fit(gpu, weights as u64)?)
    }

    /// `first` is the batch's place in the buffer of instances.
    pub(crate) fn bind(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        mesh: &GpuMesh,
        batch: &Batch,
        first: u32,
    ) {
        let counts = [
            joints_each(mesh, batch),
            batch.morph_count(),
            batch.mesh().positions.len(),
        ];
        let [joints, morphs, vertices] = counts.map(|count| count as u32);
        self.layout
            .write(gpu, 0, &[first, joints, morphs, vertices]);
        let offsets = mesh.morph_offsets.as_ref().unwrap_or(&self.weights.raw);
        let resources = [
            self.layout.binding(),
            self.joints.binding(),
            self.weights.binding(),
            offsets.as_entire_binding(),
        ];
        self.group = Some(bind(gpu, &layouts.poses, resources));
    }

    pub(crate) fn write(
        &mut self,
        gpu: &Gpu,
        mesh: &GpuMesh,
        batch: &Batch,
        instances: Range<usize>,
    ) {
        let (Range { start, end }, morphs) = (instances, batch.morph_count());
        self.gathered.clear();
        for instance in start..end {
            (self.gathered).extend(used_joints(mesh, batch, instance).map(|(joint, _)| joint));
        }
        self.joints
            .write(gpu, start * joints_each(mesh, batch), &self.gathered);
        let weights = &batch.morph_weights()[start * morphs..end * morphs];
        self.weights.write(gpu, start * morphs, weights);
    }
}

/// A box that holds one instance as it is posed, and whether its joints mirror it.
pub(crate) fn posed_bounds(
    mesh: &GpuMesh,
    features: Features,
    batch: &Batch,
    index: usize,
) -> (Aabb, bool) {
    let weights = &batch.morph_weights()[index * batch.morph_count()..];
    let reaches = mesh.morph_reach.iter().zip(weights);
    let reach = reaches.map(|(reach, weight)| reach * weight.abs()).sum();
    if !features.contains(Features::SKIN) {
        return (mesh.bounds.grown(reach), false);
    }
    // A skinned vertex lies among the places that each of its joints alone would give it.
    let used = used_joints(mesh, batch, index);
    let mut used = used
        .map(|(joint, moved)| (Affine3A::from(joint), moved))
        .peekable();
    let flipped = (used.peek()).is_some_and(|(first, _)| first.matrix3.determinant() < 0.0);
    let moved = used.map(|(joint, moved)| moved.grown(reach).transformed(joint));
    (moved.fold(Aabb::EMPTY, Aabb::union), flipped)
}
