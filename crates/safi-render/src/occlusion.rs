//! Leaving out what is hidden behind other things, and the shadows that nobody sees.
//!
//! The instances that are large in the picture are drawn first, into the depth buffer alone. Every
//! instance is then tested against that. Nothing is carried over from the last frame, so a camera
//! cut or a seek costs no more than any other frame.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, CommandEncoder, TextureView};

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::features::Features;
use crate::instances::{Instances, Resident};
use crate::kernels::{Kernel, Kernels};
use crate::layouts::bind;
use crate::shadows::MAX_CASCADES;
use crate::{Error, Gpu};

/// An occluder's radius is at least this share of half the picture's height.
pub(crate) const SMALLEST_OCCLUDER: f32 = 0.12;
/// An occluder is drawn twice, so one as high as the picture may have this many triangles at most.
const MOST_TRIANGLES: f32 = 200_000.0;
/// With fewer instances or triangles than these in view, testing costs more than it saves.
const WORTHWHILE: (usize, usize) = (256, 100_000);
/// Testing an instance costs about as much as drawing this many triangles.
const TRIANGLES_A_TEST: usize = 4;

// As in the shaders.
const RECEIVER_CELLS: u64 = 32 * 32 * MAX_CASCADES as u64;
const TILE: u32 = 128;
const CELLS_A_TILE: u64 = 16 * 16 + 4 * 4 + 1;

/// How large in the picture a batch's instances must be to occlude. `None` if none can.
pub(crate) fn occluder_size(resident: &Resident, view: &Camera) -> Option<f32> {
    // A custom shader may discard any pixel.
    let has_holes =
        Features::MASK | Features::SORTED | Features::CUSTOM | Features::LINES | Features::POINTS;
    // A posed vertex would have to land on the very same depth in two different shaders.
    if resident
        .features
        .intersects(has_holes | Features::POSED | Features::BILLBOARD)
    {
        return None;
    }
    let triangles = (resident.mesh.index_count / 3) as f32;
    let least = (triangles / MOST_TRIANGLES).sqrt().max(SMALLEST_OCCLUDER);
    let nearest = resident.extent.aabb.span(view.depth_plane).0.max(view.near);
    (resident.extent.radius >= least * view.half_at(nearest).y).then_some(least)
}

/// Whether a view has enough in it, and something large enough to hide it.
pub(crate) fn is_worthwhile(instances: &Instances, view: &Camera) -> bool {
    let (mut count, mut triangles, mut has_occluder) = (0, 0, false);
    for resident in instances.residents.iter().flatten() {
        if view.frustum.sees_box(resident.extent.aabb) {
            count += resident.spheres.len();
            triangles += resident.triangles();
            has_occluder = has_occluder || occluder_size(resident, view).is_some();
        }
    }
    has_occluder && count >= WORTHWHILE.0 && triangles >= WORTHWHILE.1.max(count * TRIANGLES_A_TEST)
}

/// What the culling shader tests against.
pub(crate) struct Occlusion {
    /// For each cascade a grid of where shadows are seen, and then the depth pyramid.
    pub(crate) buffer: Buffer,
}

impl Occlusion {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: Buffer::new(gpu, "the depth pyramid's bytes", BufferUsages::STORAGE),
        }
    }

    pub(crate) fn tiles(size: UVec2) -> UVec2 {
        size.map(|side| side.div_ceil(TILE))
    }

    pub(crate) fn prepare(&mut self, gpu: &Gpu, size: UVec2) -> Result<(), Error> {
        let tiles = u64::from(Self::tiles(size).element_product());
        (self.buffer).fit(gpu, 4 * (RECEIVER_CELLS + tiles * CELLS_A_TILE))?;
        Ok(())
    }

    /// Makes the pyramid from the occluders' depth, and empties the cascades' grids.
    pub(crate) fn reduce(
        &self,
        gpu: &Gpu,
        kernels: &Kernels,
        encoder: &mut CommandEncoder,
        depth: &TextureView,
    ) {
        let pipeline = kernels.get(match depth.texture().sample_count() {
            1 => Kernel::ReduceDepth,
            _ => Kernel::ReduceDepthSamples,
        });
        encoder.clear_buffer(&self.buffer.raw, 0, Some(4 * RECEIVER_CELLS));
        let resources = [BindingResource::TextureView(depth), self.buffer.binding()];
        let group = bind(gpu, &pipeline.get_bind_group_layout(0), resources);
        let texture = depth.texture();
        let tiles = Self::tiles(UVec2::new(texture.width(), texture.height()));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(tiles.x, tiles.y, 1);
    }
}
