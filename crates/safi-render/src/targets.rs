//! The texture that a picture ends in, and reading one back.

use std::sync::mpsc;

use glam::UVec2;
use safi_draw::model::{Image, Pixels};
use wgpu::{TextureFormat, TextureUsages};

use crate::error::one_line;
use crate::pipelines::Key;
use crate::textures::descriptor;
use crate::{Error, Gpu};

pub(crate) const SAMPLES: u32 = 4;
/// Shaders tone-map what they write, so edges are smoothed and blended in what the eye will see.
pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// The same bytes as [`COLOR_FORMAT`], as egui and the window read and write them.
pub(crate) const GAMMA_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const SILHOUETTE_FORMAT: TextureFormat = TextureFormat::R8Unorm;

/// A texture of the caller's to draw into. The view's area is overwritten, with an alpha of 1.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// A single-sampled view of the whole of a 2D texture that allows `RENDER_ATTACHMENT`.
    pub view: &'a wgpu::TextureView,
    /// The view's format. The bytes come out sRGB-encoded whether or not it is an sRGB format;
    /// a float format gets linear values. `Rgba8UnormSrgb` saves a copy.
    pub format: TextureFormat,
}

impl<'a> Target<'a> {
    /// A view that has its texture's own format.
    pub fn new(view: &'a wgpu::TextureView) -> Self {
        Self {
            view,
            format: view.texture().format(),
        }
    }

    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.view.texture().width(), self.view.texture().height())
    }

    /// The pipeline that copies the picture into it.
    pub(crate) fn conversion(&self) -> Key {
        match self.format {
            COLOR_FORMAT
            | TextureFormat::Bgra8UnormSrgb
            | TextureFormat::Rgba16Float
            | TextureFormat::Rgba32Float => Key::CopyOpaque(self.format),
            format => Key::EncodeSrgb(format),
        }
    }
}

pub(crate) fn offscreen(gpu: &Gpu, size: UVec2) -> Result<wgpu::TextureView, Error> {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    Error::check_limit(
        "the picture's longer side",
        size.max_element().into(),
        limit.into(),
    )?;
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let view = gpu
        .device
        .create_texture(&descriptor(size, COLOR_FORMAT, usage))
        .create_view(&Default::default());
    gpu.check().map(|()| view)
}

impl Gpu {
    /// Waits for the GPU, and copies an 8-bit RGBA or BGRA texture that allows `COPY_SRC`.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Image, Error> {
        let bgra = match texture.format().remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => false,
            TextureFormat::Bgra8Unorm => true,
            other => {
                return Err(Error::Refused(format!(
                    "a {other:?} texture cannot be read back"
                )));
            }
        };
        let (width, height) = (texture.width(), texture.height());
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(stride) * u64::from(height);
        Error::check_limit(
            "the picture's size in bytes",
            size,
            self.device.limits().max_buffer_size,
        )?;
        let buffer = self.readable(size);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        let extent = wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            extent,
        );
        self.queue.submit([encoder.finish()]);
        self.check()?;

        let rows = self.map(&buffer)?;
        let mut bytes = Vec::with_capacity(width as usize * height as usize * 4);
        for row in rows.chunks(stride as usize) {
            bytes.extend_from_slice(&row[..width as usize * 4]);
        }
        if bgra {
            bytes.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(Image {
            width,
            height,
            pixels: Pixels::Rgba8(bytes),
        })
    }

    /// Waits for the GPU, and gives a buffer's contents.
    pub(crate) fn read_buffer(&self, source: &wgpu::Buffer) -> Result<Vec<u8>, Error> {
        let buffer = self.readable(source.size());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, source.size());
        self.queue.submit([encoder.finish()]);
        self.check()?;
        Ok(self.map(&buffer)?.to_vec())
    }

    fn readable(&self, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        })
    }

    fn map(&self, buffer: &wgpu::Buffer) -> Result<wgpu::BufferView, Error> {
        if safi_host::IS_WEB {
            return Err(Error::Refused(
                "a browser cannot wait for the GPU's results".into(),
            ));
        }
        // Another thread's poll may be the one that runs the callback.
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            drop(sender.send(result))
        });
        self.wait(None)?;
        let refused = |error: &dyn std::fmt::Display| Error::Refused(one_line(error));
        mapped
            .recv()
            .map_err(|error| refused(&error))?
            .map_err(|error| refused(&error))?;
        buffer.get_mapped_range(..).map_err(|error| refused(&error))
    }
}
