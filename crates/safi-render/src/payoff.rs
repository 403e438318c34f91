//! Whether occlusion culling has lately hidden enough to be worth its passes. The picture is the
//! same either way, so the answer may come late.

use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages;

use crate::Gpu;
use crate::gpu_cull::GpuCull;

/// One frame in this many is culled and counted, whatever the last count said.
const PROBE_EVERY: u32 = 16;
/// It pays if it hides one triangle for this many that are seen.
const SEEN_PER_HIDDEN: u64 = 3;

#[derive(Default)]
pub(crate) struct Payoff {
    is_wasted: bool,
    frames: u32,
    /// A copy of a frame's draws, and whether it could be mapped once that is known.
    pending: Option<(wgpu::Buffer, Arc<OnceLock<bool>>)>,
}

impl Payoff {
    /// Call once for each frame that could be culled.
    pub(crate) fn should_cull(&mut self) -> bool {
        if let Some((buffer, _)) = self.pending.take_if(|(_, mapped)| mapped.get().is_some())
            && let Ok(draws) = buffer.get_mapped_range(..)
        {
            let [seen, hidden] = GpuCull::seen_and_hidden(&draws);
            self.is_wasted = hidden * SEEN_PER_HIDDEN < seen;
        }
        self.frames = (self.frames + 1) % PROBE_EVERY;
        !self.is_wasted || self.frames == 0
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
