//! Instances that share a mesh and a material.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec4};
use safi_model::{MaterialData, Mesh};

use crate::list::BatchKey;

/// An affine transform as the GPU reads it: three rows, with the translation in `w`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PackedAffine {
    /// The rows that give x, y and z.
    pub rows: [Vec4; 3],
}

impl PackedAffine {
    /// Changes nothing.
    pub const IDENTITY: Self = Self {
        rows: [Vec4::X, Vec4::Y, Vec4::Z],
    };
}

impl From<Mat4> for PackedAffine {
    #[inline]
    fn from(matrix: Mat4) -> Self {
        let rows = matrix.transpose();
        Self {
            rows: [rows.x_axis, rows.y_axis, rows.z_axis],
        }
    }
}

impl From<Affine3A> for PackedAffine {
    #[inline]
    fn from(affine: Affine3A) -> Self {
        Mat4::from(affine).into()
    }
}

impl From<PackedAffine> for Affine3A {
    #[inline]
    fn from(PackedAffine { rows: [x, y, z] }: PackedAffine) -> Self {
        Self::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }
}

/// One copy of a batch's mesh.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Where it is. It may be mirrored; with a zero scale or a NaN it is not drawn.
    pub world_from_local: PackedAffine,
    /// Linear RGBA, multiplied into the base colour. Alpha counts as the material's mode says.
    pub tint: Vec4,
}

impl Instance {
    /// At the origin, untinted.
    pub const IDENTITY: Self = Self {
        world_from_local: PackedAffine::IDENTITY,
        tint: Vec4::ONE,
    };

    /// An instance from an `Affine3A` or a `Mat4`.
    #[inline]
    pub fn new(world_from_local: impl Into<PackedAffine>, tint: Vec4) -> Self {
        Self {
            world_from_local: world_from_local.into(),
            tint,
        }
    }
}

/// Names a batch. No other batch, in any list, ever has the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BatchId {
    slot: u32,
    serial: u64,
}

impl BatchId {
    /// A small number for indexing side tables. A removed batch's number is used again.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

/// Instances that are drawn in one call. Whatever is borrowed mutably is uploaded again, and
/// nothing else is.
#[derive(Debug)]
pub struct Batch {
    id: BatchId,
    pub(crate) key: BatchKey,
    mesh: Arc<Mesh>,
    material: Arc<MaterialData>,
    instances: Vec<Instance>,
    joints: Vec<PackedAffine>,
    morph_weights: Vec<f32>,
    /// Atomic, because chunks on several threads raise it.
    revision: AtomicU64,
    /// The revision at which each chunk of instances last changed.
    chunk_revisions: Vec<u64>,
}

/// Up to [`Batch::CHUNK`] neighbouring instances, from [`Batch::chunks_mut`].
#[derive(Debug)]
pub struct BatchChunk<'a> {
    /// The instances.
    pub instances: &'a mut [Instance],
    /// [`Batch::joint_count`] matrices for each of them in turn.
    pub joints: &'a mut [PackedAffine],
    /// [`Batch::morph_count`] weights for each of them in turn.
    pub morph_weights: &'a mut [f32],
    revision: &'a mut u64,
    batch_revision: &'a AtomicU64,
    next_revision: u64,
}

impl BatchChunk<'_> {
    /// Has the chunk uploaded again. Without this, what was written may never be drawn.
    pub fn mark_changed(self) {
        *self.revision = self.next_revision;
        (self.batch_revision).store(self.next_revision, Ordering::Relaxed);
    }
}

impl Batch {
    /// Changes are tracked for chunks of this many instances. A later release may use another size.
    pub const CHUNK: usize = 256;

    pub(crate) fn new(
        slot: u32,
        key: BatchKey,
        mesh: Arc<Mesh>,
        material: Arc<MaterialData>,
    ) -> Self {
        // Lets a renderer tell batches apart when it is given another list. It orders nothing.
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        Self {
            id: BatchId { slot, serial },
            key,
            mesh,
            material,
            instances: Vec::new(),
            joints: Vec::new(),
            morph_weights: Vec::new(),
            revision: AtomicU64::new(1),
            chunk_revisions: Vec::new(),
        }
    }

    /// This batch's id.
    pub fn id(&self) -> BatchId {
        self.id
    }

    /// What each instance is a copy of.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// The surface of every instance.
    pub fn material(&self) -> &Arc<MaterialData> {
        &self.material
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// Whether there are no instances.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// Removes every instance and keeps the memory.
    pub fn clear(&mut self) {
        self.resize(0);
    }

    /// Sets the number of instances. New ones are at the origin, untinted and at rest.
    pub fn resize(&mut self, len: usize) {
        let old_len = self.len();
        if len == old_len {
            return;
        }
        self.instances.resize(len, Instance::IDENTITY);
        self.joints
            .resize(len * self.joint_count(), PackedAffine::IDENTITY);
        self.morph_weights.resize(len * self.morph_count(), 0.0);
        self.chunk_revisions.resize(len.div_ceil(Self::CHUNK), 0);
        self.touch(old_len.min(len.saturating_sub(1))..len);
    }

    /// Adds an instance, at rest, and gives its index.
    pub fn push(&mut self, instance: Instance) -> u32 {
        let index = self.len();
        self.resize(index + 1);
        self.instances[index] = instance;
        index as u32
    }

    /// Removes an instance by moving the last one, with its pose, into its place.
    ///
    /// # Panics
    /// If `index` is out of range.
    pub fn swap_remove(&mut self, index: usize) {
        self.touch(index..index + 1);
        let last = self.len() - 1;
        let (joints, morphs) = (self.joint_count(), self.morph_count());
        self.instances[index] = self.instances[last];
        self.joints.copy_within(last * joints.., index * joints);
        self.morph_weights
            .copy_within(last * morphs.., index * morphs);
        self.resize(last);
    }

    /// The instances.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// Every instance, to write in place or in parallel.
    pub fn instances_mut(&mut self) -> &mut [Instance] {
        self.range_mut(0..self.len())
    }

    /// Some instances, leaving the others as they are on the GPU.
    ///
    /// # Panics
    /// If `range` is out of range.
    #[inline]
    pub fn range_mut(&mut self, range: Range<usize>) -> &mut [Instance] {
        self.touch(range.clone());
        &mut self.instances[range]
    }

    /// One instance, leaving the others as they are on the GPU.
    ///
    /// # Panics
    /// If `index` is out of range.
    #[inline]
    pub fn instance_mut(&mut self, index: usize) -> &mut Instance {
        &mut self.range_mut(index..index + 1)[0]
    }

    /// Joints for each instance; 0 draws the mesh unskinned.
    pub fn joint_count(&self) -> usize {
        self.key.joint_count
    }

    /// Morph weights for each instance: one for each of the mesh's targets.
    pub fn morph_count(&self) -> usize {
        self.mesh.morph_targets.len()
    }

    /// [`joint_count`](Self::joint_count) matrices for each instance in turn. A vertex is morphed,
    /// moved by its joints, and then moved by the instance's `world_from_local`.
    pub fn joints(&self) -> &[PackedAffine] {
        &self.joints
    }

    /// [`morph_count`](Self::morph_count) weights for each instance in turn.
    pub fn morph_weights(&self) -> &[f32] {
        &self.morph_weights
    }

    /// The instances in `range` with their joints and their morph weights.
    ///
    /// # Panics
    /// If `range` is out of range.
    pub fn poses_mut(
        &mut self,
        range: Range<usize>,
    ) -> (&mut [Instance], &mut [PackedAffine], &mut [f32]) {
        self.touch(range.clone());
        let (joints, morphs) = (self.joint_count(), self.morph_count());
        (
            &mut self.instances[range.clone()],
            &mut self.joints[range.start * joints..range.end * joints],
            &mut self.morph_weights[range.start * morphs..range.end * morphs],
        )
    }

    /// A number above 0 that grows with every change.
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Relaxed)
    }

    /// The instances that changed after `revision`, widened to whole chunks. 0 gives them all.
    pub fn changed_since(&self, revision: u64) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.chunk_revisions
            .chunk_by(move |a, b| (*a > revision) == (*b > revision))
            .filter_map(move |run| {
                let start = end;
                end += run.len() * Self::CHUNK;
                (run[0] > revision).then(|| start..end.min(self.len()))
            })
    }

    /// Each chunk in turn, to write on any thread. Only the chunks that are
    /// [marked](BatchChunk::mark_changed) count as changed, so a writer can compare first.
    pub fn chunks_mut(&mut self) -> impl Iterator<Item = BatchChunk<'_>> + Send {
        let (joints_each, morphs_each) = (self.joint_count(), self.morph_count());
        let (next_revision, batch_revision) = (self.revision() + 1, &self.revision);
        let (mut joints, mut weights) = (&mut self.joints[..], &mut self.morph_weights[..]);
        let chunks = self.instances.chunks_mut(Self::CHUNK);
        (chunks.zip(&mut self.chunk_revisions)).map(move |(instances, revision)| BatchChunk {
            joints: (joints.split_off_mut(..instances.len() * joints_each)).unwrap_or_default(),
            morph_weights: (weights.split_off_mut(..instances.len() * morphs_each))
                .unwrap_or_default(),
            instances,
            revision,
            batch_revision,
            next_revision,
        })
    }

    #[inline]
    fn touch(&mut self, range: Range<usize>) {
        let revision = self.revision.get_mut();
        *revision += 1;
        let chunks = range.start / Self::CHUNK..range.end.div_ceil(Self::CHUNK);
        self.chunk_revisions[chunks].fill(*revision);
    }
}
