//! The textures that one view is drawn through. Each is made when it is first needed.

use std::sync::OnceLock;

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::Gpu;
use crate::ambient_occlusion::Openness;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, GAMMA_FORMAT, HDR_FORMAT, SILHOUETTE_FORMAT};
use crate::textures::{descriptor, level_view, sampled};

const DRAWN: TextureUsages = TextureUsages::RENDER_ATTACHMENT;
const READ: TextureUsages = DRAWN.union(TextureUsages::TEXTURE_BINDING);

pub(crate) struct Attachments {
    gpu: Gpu,
    pub(crate) size: UVec2,
    pub(crate) samples: u32,
    /// Each pair is indexed by the argument of the method of its name.
    color_samples: [OnceLock<TextureView>; 2],
    depth_samples: [OnceLock<TextureView>; 2],
    picture: [OnceLock<TextureView>; 2],
    picture_copy: [OnceLock<TextureView>; 2],
    depth: OnceLock<TextureView>,
    silhouette: OnceLock<[TextureView; 2]>,
    openness: OnceLock<Openness>,
    backdrop: OnceLock<Pyramid>,
    glow: OnceLock<Pyramid>,
}

/// An HDR picture with mipmaps.
pub(crate) struct Pyramid {
    pub(crate) whole: TextureView,
    pub(crate) levels: Vec<TextureView>,
}

impl Pyramid {
    fn new(gpu: &Gpu, size: UVec2) -> Self {
        let count = (size.min_element() / 4).max(1).ilog2() + 1;
        let texture = sampled(gpu, size, HDR_FORMAT, count);
        Self {
            whole: texture.create_view(&Default::default()),
            levels: (0..count)
                .map(|level| level_view(&texture, level))
                .collect(),
        }
    }
}

impl Attachments {
    pub(crate) fn new(gpu: &Gpu, size: UVec2, samples: u32) -> Self {
        Self {
            samples,
            glow: OnceLock::new(),
            gpu: gpu.clone(),
            size,
            color_samples: Default::default(),
            depth_samples: Default::default(),
            picture: Default::default(),
            picture_copy: Default::default(),
            depth: OnceLock::new(),
            silhouette: OnceLock::new(),
            openness: OnceLock::new(),
            backdrop: OnceLock::new(),
        }
    }

    /// The multisampled texture that the scene is drawn into.
    pub(crate) fn color_samples(&self, hdr: bool) -> &TextureView {
        let usage = if hdr { READ } else { DRAWN };
        let make = || self.make(color_format(hdr), self.samples, usage);
        self.color_samples[usize::from(hdr)].get_or_init(make)
    }

    /// The scene's depth buffer. Some GPUs compress it only if no shader can read it.
    pub(crate) fn depth_samples(&self, readable: bool) -> &TextureView {
        let usage = if readable { READ } else { DRAWN };
        let make = || self.make(DEPTH_FORMAT, self.samples, usage);
        self.depth_samples[usize::from(readable)].get_or_init(make)
    }

    /// The resolved picture, which passes draw on.
    pub(crate) fn picture(&self, hdr: bool) -> &TextureView {
        self.picture[usize::from(hdr)].get_or_init(|| picture(&self.gpu, self.size, hdr))
    }

    /// A copy of it, since a texture cannot be read while it is drawn on.
    pub(crate) fn picture_copy(&self, hdr: bool) -> &TextureView {
        self.picture_copy[usize::from(hdr)].get_or_init(|| picture(&self.gpu, self.size, hdr))
    }

    /// The resolved depth buffer.
    pub(crate) fn depth(&self) -> &TextureView {
        (self.depth).get_or_init(|| self.make(DEPTH_FORMAT, 1, READ))
    }

    /// The selection's shape, multisampled and resolved.
    pub(crate) fn silhouette(&self) -> &[TextureView; 2] {
        let make = |(samples, usage)| self.make(SILHOUETTE_FORMAT, samples, usage);
        (self.silhouette).get_or_init(|| [(self.samples, DRAWN), (1, READ)].map(make))
    }

    pub(crate) fn openness(&self) -> &Openness {
        (self.openness).get_or_init(|| Openness::new(&self.gpu, self.size))
    }

    /// What lies behind glass.
    pub(crate) fn backdrop(&self) -> &Pyramid {
        (self.backdrop).get_or_init(|| Pyramid::new(&self.gpu, self.size))
    }

    pub(crate) fn glow(&self) -> &Pyramid {
        (self.glow).get_or_init(|| Pyramid::new(&self.gpu, (self.size + 1) / 2))
    }

    fn make(&self, format: TextureFormat, sample_count: u32, usage: TextureUsages) -> TextureView {
        let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            sample_count,
            ..descriptor(self.size, format, usage)
        });
        texture.create_view(&Default::default())
    }
}

pub(crate) fn color_format(hdr: bool) -> TextureFormat {
    if hdr { HDR_FORMAT } else { COLOR_FORMAT }
}

/// A texture that allows all that [`PassContext::target`](crate::PassContext::target) promises.
pub(crate) fn picture(gpu: &Gpu, size: UVec2, hdr: bool) -> TextureView {
    let usage = READ | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        view_formats: if hdr { &[] } else { &[GAMMA_FORMAT] },
        ..descriptor(size, color_format(hdr), usage)
    });
    texture.create_view(&Default::default())
}

/// The same picture without its conversion from and to sRGB.
pub(crate) fn gamma_view(picture: &TextureView) -> TextureView {
    picture.texture().create_view(&wgpu::TextureViewDescriptor {
        format: Some(GAMMA_FORMAT),
        ..Default::default()
    })
}
