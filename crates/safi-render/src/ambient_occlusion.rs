//! Finds how open each pixel is to the light from all around, before the scene is lit.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::{BindingResource, CommandEncoder, TextureFormat, TextureUsages, TextureView};

use crate::Gpu;
use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::features::Features;
use crate::instances::Resident;
use crate::kernels::Kernel;
use crate::layouts::bind;
use crate::scene::GpuScene;
use crate::targets::DEPTH_FORMAT;
use crate::textures::descriptor;

/// The smallest that every card can both write from a compute shader and filter.
const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The side of a workgroup, as in the shader.
const GROUP: u32 = 8;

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
        let make = |format, usage| {
            let usage = usage | TextureUsages::TEXTURE_BINDING;
            let descriptor = descriptor((view_size + 1) / 2, format, usage);
            (gpu.device.create_texture(&descriptor)).create_view(&Default::default())
        };
        Self {
            depth: make(DEPTH_FORMAT, TextureUsages::RENDER_ATTACHMENT),
            noisy: make(FORMAT, TextureUsages::STORAGE_BINDING),
            smooth: make(FORMAT, TextureUsages::STORAGE_BINDING),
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
        let [depth, noisy, smooth] =
            [&self.depth, &self.noisy, &self.smooth].map(BindingResource::TextureView);
        let (gpu, size) = (&scene.gpu, self.depth.texture().size());
        let [find, blur] = [Kernel::FindHorizons, Kernel::BlurOcclusion]
            .map(|kernel| scene.pipelines.kernels.get(kernel));
        let lens = self.lens.binding();
        let groups = [
            bind(
                gpu,
                &find.get_bind_group_layout(0),
                [lens.clone(), depth.clone(), noisy.clone()],
            ),
            bind(
                gpu,
                &blur.get_bind_group_layout(0),
                [lens, depth, smooth, noisy],
            ),
        ];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (pipeline, group) in [find, blur].into_iter().zip(&groups) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(size.width.div_ceil(GROUP), size.height.div_ceil(GROUP), 1);
        }
    }
}
