//! Buffers that grow to fit.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::{Error, Gpu};

/// Larger than any struct that a shader binds, so that an unused buffer is still valid.
const MIN_BYTES: u64 = 1024;

pub(crate) struct Buffer {
    label: &'static str,
    pub(crate) raw: wgpu::Buffer,
}

impl Buffer {
    /// `label` says what the bytes are, for [`Error::Limit`].
    pub(crate) fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> Self {
        Self::with_size(gpu, label, usage, MIN_BYTES)
    }

    pub(crate) fn with_size(
        gpu: &Gpu,
        label: &'static str,
        usage: BufferUsages,
        bytes: u64,
    ) -> Self {
        Self {
            label,
            raw: create(gpu, label, bytes, usage),
        }
    }

    /// Makes room for `bytes`, or gives back most of what is unused. Returns whether the buffer
    /// was replaced, which loses its contents.
    pub(crate) fn fit(&mut self, gpu: &Gpu, bytes: u64) -> Result<bool, Error> {
        let size = self.raw.size();
        if bytes <= size && (size <= 1 << 20 || bytes >= size / 8) {
            return Ok(false);
        }
        let limit = gpu.max_storage_bytes();
        Error::check_limit(self.label, bytes, limit)?;
        let size = (bytes + bytes / 4)
            .next_multiple_of(256)
            .clamp(MIN_BYTES, limit);
        self.raw = create(gpu, self.label, size, self.raw.usage());
        Ok(true)
    }

    /// Replaces the contents.
    pub(crate) fn set<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> Result<(), Error> {
        self.fit(gpu, size_of_val(items) as u64)?;
        self.write(gpu, 0, items);
        Ok(())
    }

    /// Overwrites the items from index `first` on.
    pub(crate) fn write<T: Pod>(&self, gpu: &Gpu, first: usize, items: &[T]) {
        if !items.is_empty() {
            let offset = (first * size_of::<T>()) as u64;
            gpu.queue
                .write_buffer(&self.raw, offset, bytemuck::cast_slice(items));
        }
    }

    pub(crate) fn binding(&self) -> wgpu::BindingResource<'_> {
        self.raw.as_entire_binding()
    }
}

/// A buffer that holds exactly `items`, which must not be empty.
pub(crate) fn filled<T: Pod>(
    gpu: &Gpu,
    label: &str,
    usage: BufferUsages,
    items: &[T],
) -> wgpu::Buffer {
    // Not mapped at creation: that panics when the device is lost or full.
    let buffer = create(gpu, label, size_of_val(items) as u64, usage);
    gpu.queue
        .write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    buffer
}

fn create(gpu: &Gpu, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
