//! The bind group layouts that shaders share.

use wgpu::{BindGroupLayout, BindingResource, BindingType, ShaderStages, TextureViewDimension};

use crate::Gpu;
use crate::materials::MAPS;

#[derive(Clone)]
pub(crate) struct Layouts {
    /// Group 0 of the main pass.
    pub(crate) frame: BindGroupLayout,
    /// Group 0 of shadow and outline passes: the frame and the instances only.
    pub(crate) unlit_frame: BindGroupLayout,
    pub(crate) material: BindGroupLayout,
    pub(crate) poses: BindGroupLayout,
    /// One texture and its sampler.
    pub(crate) texture: BindGroupLayout,
    /// One colour texture, or one depth texture: with a single sample, and with several.
    color_samples: [BindGroupLayout; 2],
    depth_samples: [BindGroupLayout; 2],
    pub(crate) effects: BindGroupLayout,
    pub(crate) full_screen: BindGroupLayout,
    /// Emitters, their rows, and the scene's depth.
    pub(crate) particles: BindGroupLayout,
    /// Emitters, their poses, and the rows to write.
    pub(crate) particle_jobs: BindGroupLayout,
    pub(crate) cull: BindGroupLayout,
    pub(crate) probe_jobs: BindGroupLayout,
    /// Trilinear and clamped.
    pub(crate) sampler: wgpu::Sampler,
}

pub(crate) const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);
pub(crate) const STORAGE: BindingType =
    buffer(wgpu::BufferBindingType::Storage { read_only: true });
pub(crate) const WRITABLE: BindingType =
    buffer(wgpu::BufferBindingType::Storage { read_only: false });
pub(crate) const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub(crate) fn texture(
    sample_type: wgpu::TextureSampleType,
    view_dimension: TextureViewDimension,
) -> BindingType {
    BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled: false,
    }
}

impl Layouts {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let samples = |sample_type| {
            [false, true].map(|multisampled| {
                let texture = BindingType::Texture {
                    sample_type,
                    view_dimension: TextureViewDimension::D2,
                    multisampled,
                };
                layout(gpu, ShaderStages::FRAGMENT, &[texture])
            })
        };
        let float = wgpu::TextureSampleType::Float { filterable: true };
        let flat = texture(float, TextureViewDimension::D2);
        let shadow_maps = texture(
            wgpu::TextureSampleType::Depth,
            TextureViewDimension::D2Array,
        );
        let frame = [
            UNIFORM,
            STORAGE,
            STORAGE,
            STORAGE,
            texture(float, TextureViewDimension::Cube),
            SAMPLER,
            shadow_maps,
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            shadow_maps,
            flat,
            flat,
            flat,
            flat,
            UNIFORM,
            STORAGE,
            STORAGE,
        ];
        let material = [&[UNIFORM][..], &[flat, SAMPLER].repeat(MAPS)].concat();
        let both = ShaderStages::VERTEX_FRAGMENT;
        let (vertex, fragment) = (ShaderStages::VERTEX, ShaderStages::FRAGMENT);
        // WebGPU allows a stage eight storage buffers, so only fragments see the decals'.
        let everywhere = frame.map(|ty| (both | ShaderStages::COMPUTE, ty));
        let depth = texture(wgpu::TextureSampleType::Depth, TextureViewDimension::D2);
        let cull = [
            UNIFORM, STORAGE, STORAGE, STORAGE, WRITABLE, WRITABLE, WRITABLE, WRITABLE, WRITABLE,
        ];
        Self {
            frame: mixed_layout(gpu, everywhere.into_iter().chain([(fragment, STORAGE); 2])),
            full_screen: crate::full_screen::bind_group_layout(gpu),
            particles: mixed_layout(
                gpu,
                [(vertex, STORAGE), (vertex, STORAGE), (fragment, depth)],
            ),
            particle_jobs: layout(gpu, ShaderStages::COMPUTE, &[STORAGE, STORAGE, WRITABLE]),
            cull: layout(gpu, ShaderStages::COMPUTE, &cull),
            probe_jobs: layout(gpu, ShaderStages::COMPUTE, &[STORAGE, WRITABLE]),
            unlit_frame: layout(gpu, both, &frame[..2]),
            material: layout(gpu, both, &material),
            poses: layout(
                gpu,
                ShaderStages::VERTEX,
                &[UNIFORM, STORAGE, STORAGE, STORAGE],
            ),
            texture: layout(gpu, both, &[flat, SAMPLER]),
            color_samples: samples(wgpu::TextureSampleType::Float { filterable: false }),
            depth_samples: samples(wgpu::TextureSampleType::Depth),
            effects: layout(
                gpu,
                ShaderStages::FRAGMENT,
                &[UNIFORM, flat, SAMPLER, flat, STORAGE],
            ),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    pub(crate) fn of_samples(&self, is_depth: bool, count: u32) -> &BindGroupLayout {
        &[&self.color_samples, &self.depth_samples][usize::from(is_depth)][usize::from(count > 1)]
    }

    /// A group that holds the scene's colour or depth, to be resolved.
    pub(crate) fn bind_samples(&self, gpu: &Gpu, view: &wgpu::TextureView) -> wgpu::BindGroup {
        let texture = view.texture();
        let layout = self.of_samples(texture.format().has_depth_aspect(), texture.sample_count());
        bind(gpu, layout, [BindingResource::TextureView(view)])
    }

    /// A group of the `texture` layout.
    pub(crate) fn bind_texture(&self, gpu: &Gpu, view: &wgpu::TextureView) -> wgpu::BindGroup {
        let resources = [
            BindingResource::TextureView(view),
            BindingResource::Sampler(&self.sampler),
        ];
        bind(gpu, &self.texture, resources)
    }
}

/// A layout whose bindings count up from 0.
pub(crate) fn layout(
    gpu: &Gpu,
    visibility: ShaderStages,
    types: &[BindingType],
) -> BindGroupLayout {
    mixed_layout(gpu, types.iter().map(|&ty| (visibility, ty)))
}

/// The same, with each binding's own stages.
fn mixed_layout(
    gpu: &Gpu,
    types: impl IntoIterator<Item = (ShaderStages, BindingType)>,
) -> BindGroupLayout {
    let entry = |(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        })
}

/// A group whose bindings count up from 0.
pub(crate) fn bind<const N: usize>(
    gpu: &Gpu,
    layout: &BindGroupLayout,
    resources: [BindingResource; N],
) -> wgpu::BindGroup {
    let mut next = 0;
    let entries = resources.map(|resource| {
        next += 1;
        wgpu::BindGroupEntry {
            binding: next - 1,
            resource,
        }
    });
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}
