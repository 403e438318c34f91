//! Whether occlusion culling has lately hidden enough to be worth its passes. The picture is the
//! same either way, so the answer may come late.

use std::sync::{Arc, OnceLock};

use glam::UVec2;
use wgpu::BufferUsages;

use crate::Gpu;
use crate::gpu_cull::GpuCull;
use crate::view::ViewJob;

/// One frame in this many is culled and counted, whatever the last count said.
const PROBE_EVERY: u32 = 16;
/// It pays if it hides one triangle for this many that are seen.
const SEEN_PER_HIDDEN: u64 = 3;
/// With this many lights in view a pixel is costly, as it is with bounced light.
const MANY_LIGHTS: usize = 8;
/// The occluders' depth keeps covered pixels from being lit. Where those are costly, that alone
/// pays while the picture has this many for each triangle.
const PIXELS_PER_TRIANGLE: u64 = 4;

#[derive(Default)]
pub(crate) struct Payoff {
    /// The triangles of the last frame that was counted.
    seen: u64,
    hidden: u64,
    frames: u32,
    /// A copy of a frame's draws, and whether it could be mapped once that is known.
    pending: Option<(wgpu::Buffer, Arc<OnceLock<bool>>)>,
}

impl Payoff {
    /// Call once for each frame that could be culled, with the number of lights in view.
    pub(crate) fn should_cull(&mut self, job: ViewJob, size: UVec2, lights: usize) -> bool {
        if let Some((buffer, _)) = self.pending.take_if(|(_, mapped)| mapped.get().is_some())
            && let Ok(draws) = buffer.get_mapped_range(..)
        {
            [self.seen, self.hidden] = GpuCull::seen_and_hidden(&draws);
        }
        self.frames = (self.frames + 1) % PROBE_EVERY;
        let is_costly = job.lighting.bounce || lights >= MANY_LIGHTS;
        let pixels = size.as_u64vec2().element_product();
        let saves_pixels = is_costly && self.seen * PIXELS_PER_TRIANGLE <= pixels;
        self.hidden * SEEN_PER_HIDDEN >= self.seen || saves_pixels || self.frames == 0
    }

    /// Call after a culled frame has been submitted.
    pub(crate) fn measure(&mut self, gpu: &Gpu, cull: &GpuCull) {
        let size = cull.draw_bytes();
        if self.frames != 0 || self.pending.is_some() || size == 0 {
            return;
        }
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("culling counts"),
            size,
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&cull.draw_buffer.raw, 0, &buffer, 0, size);
        gpu.queue.submit([encoder.finish()]);
        let mapped = Arc::<OnceLock<bool>>::default();
        let told = mapped.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            told.get_or_init(|| result.is_ok());
        });
        self.pending = Some((buffer, mapped));
    }
}
