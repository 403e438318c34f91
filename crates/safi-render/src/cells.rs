//! Sorts lights or decals into the cells of a view that they reach.
//!
//! A cell's are those whose bit is set for its column, its row and its depth slice alike, so each
//! costs the CPU at most 96 writes, however many cells it reaches.

use glam::{Vec3, Vec4};

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::{Error, Gpu};

/// Cells along each axis of the view.
const CELLS: usize = 32;

pub(crate) struct Cells {
    pub(crate) buffer: Buffer,
    masks: Vec<u32>,
}

impl Cells {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: Buffer::new(gpu, "the cells' masks", wgpu::BufferUsages::STORAGE),
            masks: Vec::new(),
        }
    }

    /// The length of one cell's mask.
    pub(crate) fn words(&self) -> u32 {
        (self.masks.len() / (3 * CELLS)) as u32
    }

    /// Takes a centre and a radius for each, or `None` for one that reaches everywhere.
    pub(crate) fn fill(
        &mut self,
        gpu: &Gpu,
        view: &Camera,
        spheres: impl ExactSizeIterator<Item = Option<Vec4>>,
    ) -> Result<(), Error> {
        let words = spheres.len().div_ceil(32);
        self.masks.clear();
        self.masks.resize(3 * CELLS * words, 0);
        for (index, sphere) in spheres.enumerate() {
            let (low, high) = sphere.map_or((Vec3::ZERO, Vec3::MAX), |own| reached(view, own));
            for axis in 0..3 {
                for cell in low[axis] as usize..=(high[axis] as usize).min(CELLS - 1) {
                    self.masks[(axis * CELLS + cell) * words + index / 32] |= 1 << (index % 32);
                }
            }
        }
        self.buffer.set(gpu, &self.masks)
    }
}

/// The first and the last column, row and slice that a sphere reaches.
fn reached(view: &Camera, sphere: Vec4) -> (Vec3, Vec3) {
    let slice = |depth: f32| (depth.max(0.25).log2() * 3.0 + 6.0).min((CELLS - 1) as f32);
    let depth = view.depth_plane.dot(sphere.with_w(1.0));
    let (low, high) = view.covered_by(sphere.truncate(), sphere.w);
    (
        (low * CELLS as f32).extend(slice(depth - sphere.w)),
        (high * CELLS as f32).extend(slice(depth + sphere.w)),
    )
}
