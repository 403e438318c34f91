//! Finds how open each pixel is to the light from all around, before the scene is lit.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::{BindingResource, CommandEncoder, TextureFormat, TextureUsages, TextureView};

use crate::Gpu;
use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::commands::copy_pass;
use crate::features::Features;
use crate::instances::Resident;
use crate::layouts::bind;
use crate::pipelines::Key;
use crate::scene::GpuScene;
use crate::targets::DEPTH_FORMAT;
use crate::textures::descriptor;

pub(crate) const OPENNESS_FORMAT: TextureFormat = TextureFormat::Rg16Float;

/// Mirrors `Lens` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lens {
    half: Vec2,
    near: f32,
    far: f32,
}

/// Pictures of half the view's size.
pub(crate) struct Openness {
    pub(crate) depth: TextureView,
    noisy: TextureView,
    pub(crate) smooth: TextureView,
    lens: Buffer,
}

/// How an opaque draw is drawn into [`Openness::depth`].
pub(crate) fn depth_variant(resident: &Resident, features: Features) -> Option<Features> {
    (resident.casts).then(|| features.front_depth() | Features::UNBIASED)
}

impl Openness {
    pub(crate) fn new(gpu: &Gpu, view_size: UVec2) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let make = |format| {
            let descriptor = descriptor((view_size + 1) / 2, format, usage);
            (gpu.device.create_texture(&descriptor)).create_view(&Default::default())
        };
        Self {
            depth: make(DEPTH_FORMAT),
            noisy: make(OPENNESS_FORMAT),
            smooth: make(OPENNESS_FORMAT),
            lens: Buffer::new(gpu, "lens", wgpu::BufferUsages::UNIFORM),
        }
    }

    pub(crate) fn aim(&self, gpu: &Gpu, camera: &Camera) {
        let lens = Lens {
            half: camera.half,
            near: camera.near,
            far: if camera.orthographic { camera.far } else { 0.0 },
        };
        self.lens.write(gpu, 0, &[lens]);
    }

    /// Fills `smooth`, once `depth` is drawn.
    pub(crate) fn find(&self, encoder: &mut CommandEncoder, scene: &GpuScene) {
        let GpuScene {
            gpu,
            layouts,
            pipelines,
            ..
        } = scene;
        let [depth, noisy] = [&self.depth, &self.noisy].map(BindingResource::TextureView);
        let group = bind(
            gpu,
            &layouts.horizons[0],
            [self.lens.binding(), depth.clone()],
        );
        copy_pass(encoder, pipelines, Key::FindHorizons, &group, &self.noisy);
        let group = bind(
            gpu,
            &layouts.horizons[1],
            [self.lens.binding(), depth, noisy],
        );
        copy_pass(encoder, pipelines, Key::BlurOcclusion, &group, &self.smooth);
    }
}
