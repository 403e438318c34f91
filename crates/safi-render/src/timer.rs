//! The GPU's time for each pass, where the card can measure it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use safi_host::time::Instant;
use wgpu::{BufferUsages, CommandEncoder, Features};

use crate::Gpu;

/// What timing needs of a card.
pub(crate) const FEATURES: Features =
    Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
/// A frame's later passes go untimed.
const MOST_MARKS: u32 = 256;
const BYTES: u64 = MOST_MARKS as u64 * 8;
/// Frames whose times nobody has taken. Beyond this many the oldest is dropped.
const MOST_PENDING: usize = 8;

/// How long the GPU took over each pass of one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameTimes {
    /// When the frame was handed to the GPU.
    pub submitted: Instant,
    /// In the order of running. With several views, a name comes once for each.
    pub passes: Vec<(String, Duration)>,
}

struct Pending {
    /// The pass that each timestamp ends. The first only begins the frame.
    names: Vec<String>,
    submitted: Instant,
    buffer: wgpu::Buffer,
    /// Set when the buffer can be read, or never will be.
    mapped: Arc<OnceLock<bool>>,
}

#[derive(Default)]
pub(crate) struct Timer {
    /// With the buffer that they are resolved into. `None` while timing is off.
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    names: Vec<String>,
    pending: Vec<Pending>,
}

impl Timer {
    pub(crate) fn switch(&mut self, gpu: &Gpu, on: bool) {
        if !on {
            *self = Self::default();
        } else if self.queries.is_none() && gpu.device.features().contains(FEATURES) {
            let set = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: MOST_MARKS,
            });
            let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
            self.queries = Some((set, buffer(gpu, usage)));
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.queries.is_some()
    }

    /// Gives all that was recorded since the last mark this name. An empty name leaves it out.
    pub(crate) fn mark(&mut self, encoder: &mut CommandEncoder, name: &str) {
        let nth = self.names.len() as u32;
        if let Some((set, _)) = self.queries.as_ref().filter(|_| nth < MOST_MARKS) {
            encoder.write_timestamp(set, nth);
            self.names.push(name.to_owned());
        }
    }

    /// Forgets the marks of a frame that failed, whose commands may never have been submitted.
    pub(crate) fn discard(&mut self) {
        self.names.clear();
    }

    /// Starts to read the frame's timestamps back.
    pub(crate) fn end_frame(&mut self, gpu: &Gpu) {
        let names = std::mem::take(&mut self.names);
        let Some((set, resolved)) = self.queries.as_ref().filter(|_| !names.is_empty()) else {
            return;
        };
        let buffer = buffer(gpu, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(set, 0..names.len() as u32, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, &buffer, 0, BYTES);
        gpu.queue.submit([encoder.finish()]);
        let mapped = Arc::<OnceLock<bool>>::default();
        let told = mapped.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            told.get_or_init(|| result.is_ok());
        });
        if self.pending.len() == MOST_PENDING {
            self.pending.remove(0);
        }
        self.pending.push(Pending {
            names,
            submitted: Instant::now(),
            buffer,
            mapped,
        });
    }

    /// The frames that the GPU has finished, oldest first.
    pub(crate) fn take(&mut self, gpu: &Gpu) -> Vec<FrameTimes> {
        let nanos_a_tick = f64::from(gpu.queue.get_timestamp_period());
        let done = self
            .pending
            .extract_if(.., |one| one.mapped.get().is_some());
        done.filter_map(|frame| {
            let bytes = frame.buffer.get_mapped_range(..).ok()?;
            let ticks = bytes
                .as_chunks()
                .0
                .iter()
                .map(|one| u64::from_ne_bytes(*one));
            let lengths = ticks.clone().zip(ticks.skip(1)).map(|(start, end)| {
                Duration::from_nanos((end.saturating_sub(start) as f64 * nanos_a_tick) as u64)
            });
            let passes = frame.names.into_iter().skip(1).zip(lengths);
            Some(FrameTimes {
                submitted: frame.submitted,
                passes: passes.filter(|(name, _)| !name.is_empty()).collect(),
            })
        })
        .collect()
    }
}

fn buffer(gpu: &Gpu, usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("timestamps"),
        size: BYTES,
        usage,
        mapped_at_creation: false,
    })
}
