//! The commonest kind of pass: a function of each pixel.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};
use safi_draw::model::Shader;
use wgpu::{BindingResource, TextureFormat, TextureSampleType, TextureViewDimension};

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::custom::{Host, check};
use crate::layouts::{SAMPLER, UNIFORM, bind, layout, texture};
use crate::pipelines::{pipeline_layout, shader_module};
use crate::{Gpu, PassContext, PassError, Problem, RenderPass};

pub(crate) const HOST: Host = Host {
    wgsl: include_str!("shaders/full_screen.wgsl"),
    kind: "a full-screen shader",
    signature: "fn effect(input: EffectInput) -> vec4f",
};

/// Replaces each pixel of a view with what a WGSL function returns.
///
/// The source defines `fn effect(input: EffectInput) -> vec4f`, and no bindings of its own.
///
/// | `EffectInput` | type | meaning |
/// |---|---|---|
/// | `color` | `vec4f` | the pixel so far, linear |
/// | `pixel`, `uv` | `vec2f` | its centre, from the view's top left: in pixels, and from 0 to 1 |
/// | `size` | `vec2f` | the view's size in pixels |
/// | `is_background` | `bool` | whether nothing opaque was drawn there |
/// | `view_depth` | `f32` | metres ahead of the camera; for the background, very far |
/// | `world_position` | `vec3f` | the point that the pixel shows |
/// | `time` | `f32` | `DrawList::time` |
/// | `uniforms` | `array<vec4f, 4>` | [`uniforms`](Self::uniforms) |
///
/// To read other pixels, it has `picture: texture_2d<f32>`, the bilinear `picture_sampler`, and
/// `depth_buffer: texture_depth_2d`.
///
/// It is a [`RenderPass`] itself. To set its uniforms in each frame, wrap it in a pass of yours.
pub struct FullScreenShader {
    /// The shader reads these as `input.uniforms`. They start at zero.
    pub uniforms: [Vec4; 4],
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    settings: Buffer,
    /// Made by the first draw, which knows the stage's format.
    pipeline: Option<(TextureFormat, wgpu::RenderPipeline)>,
}

/// Mirrors `SafiSettings` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Settings {
    view_from_clip: Mat4,
    world_from_view: Mat4,
    size_and_time: Vec4,
    uniforms: [Vec4; 4],
}

impl Settings {
    pub(crate) fn new(camera: &Camera, time: f32, uniforms: [Vec4; 4]) -> Self {
        Self {
            view_from_clip: camera.clip_from_view.inverse(),
            world_from_view: camera.world_from_view.into(),
            size_and_time: (camera.size.as_vec2(), time, 0.0).into(),
            uniforms,
        }
    }
}

/// The settings, the picture with its sampler, and the depth.
pub(crate) fn bind_group_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let flat = |sample_type| texture(sample_type, TextureViewDimension::D2);
    let color = flat(TextureSampleType::Float { filterable: true });
    let bindings = [UNIFORM, color, SAMPLER, flat(TextureSampleType::Depth)];
    layout(gpu, wgpu::ShaderStages::FRAGMENT, &bindings)
}

impl FullScreenShader {
    /// Compiles `wgsl`. An error gives `name`, the line and the column, and leaves the GPU as it
    /// was, so a pass that reloads its shader can keep the last good one.
    pub fn new(gpu: &Gpu, name: &str, wgsl: &str) -> Result<Self, Problem> {
        let shader = Shader {
            name: name.to_owned(),
            source: wgsl.to_owned(),
        };
        check(&shader, &HOST)?;
        Ok(Self {
            uniforms: [Vec4::ZERO; 4],
            module: shader_module(gpu, name, &[HOST.wgsl, wgsl].concat()),
            layout: bind_group_layout(gpu),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            settings: Buffer::new(gpu, "full-screen settings", wgpu::BufferUsages::UNIFORM),
            pipeline: None,
        })
    }

    fn build_pipeline(&self, gpu: &Gpu, format: TextureFormat) -> wgpu::RenderPipeline {
        gpu.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("full-screen shader"),
                layout: Some(&pipeline_layout(gpu, &[Some(&self.layout)])),
                vertex: wgpu::VertexState {
                    module: &self.module,
                    entry_point: Some("safi_vertex"),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &self.module,
                    entry_point: Some("safi_fragment"),
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
    }
}

impl RenderPass for FullScreenShader {
    fn draw(&mut self, context: &mut PassContext) -> Result<(), PassError> {
        let (gpu, format) = (context.gpu(), context.format());
        let settings = Settings::new(context.inputs.camera, context.list().time, self.uniforms);
        self.settings.write(gpu, 0, &[settings]);
        let resources = [
            self.settings.binding(),
            BindingResource::TextureView(context.source()),
            BindingResource::Sampler(&self.sampler),
            BindingResource::TextureView(context.depth()),
        ];
        let group = bind(gpu, &self.layout, resources);
        let kept = self.pipeline.take().filter(|(kept, _)| *kept == format);
        let pipeline = kept.unwrap_or_else(|| (format, self.build_pipeline(gpu, format)));

        let mut pass = context.begin_render_pass();
        pass.set_pipeline(&self.pipeline.insert(pipeline).1);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}

impl fmt::Debug for FullScreenShader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FullScreenShader")
            .field("uniforms", &self.uniforms)
            .finish_non_exhaustive()
    }
}
