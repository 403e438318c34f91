//! The environment: a panorama for the background, and a cube blurred for each roughness.

use std::f32::consts::PI;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec4};
use safi_draw::model::{Image, LightKind, Pixels};
use safi_draw::{DrawLight, DrawList};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureViewDimension};

use crate::buffer::filled;
use crate::layouts::{Layouts, bind};
use crate::mipmaps::LINEAR;
use crate::pipelines::{compute_pipeline, shader_module};
use crate::textures::{checked_size, descriptor, half_bytes, sampled, shrink, write_level};
use crate::{Gpu, Problem, daylight, sky_sun};

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The side of the cube's last level, which holds the diffuse light.
const SMALLEST: u32 = 8;

pub(crate) struct Sky {
    /// `None` for the built-in sky.
    source: Option<Weak<Image>>,
    /// Whether a sun was looked for, and the one that was taken out of `cube`.
    is_split: bool,
    pub(crate) sun: Option<DrawLight>,
    pub(crate) problem: Option<Problem>,
    pub(crate) panorama: wgpu::BindGroup,
    pub(crate) cube: wgpu::TextureView,
    pub(crate) sampler: wgpu::Sampler,
}

impl Sky {
    /// Whether the panorama's sun is to be a light. Only one sun can cast shadows.
    pub(crate) fn should_split(list: &DrawList) -> bool {
        list.lighting.sky_shadows
            && list.environment.image.is_some()
            && (list.lights.iter()).all(|light| light.kind != LightKind::Directional)
    }

    pub(crate) fn suits(&self, list: &DrawList) -> bool {
        self.source.as_ref().map(Weak::as_ptr) == list.environment.image.as_ref().map(Arc::as_ptr)
            && self.is_split == Self::should_split(list)
    }

    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, list: &DrawList) -> Self {
        let (image, is_split) = (list.environment.image.as_ref(), Self::should_split(list));
        let (own, problem) = match image.map(|image| linear_pixels(image)).transpose() {
            Ok(own) => (own, None),
            Err(problem) => (None, Some(problem)),
        };
        // The built-in sky has no detail that a larger cube would keep.
        let cube_size = if own.as_ref().is_some_and(|(size, _)| size.x > 256) {
            256
        } else {
            64
        };
        let upload =
            |(size, pixels)| upload_panorama(gpu, size, pixels).create_view(&Default::default());
        let (sun, rest) = (own.as_ref().filter(|_| is_split))
            .and_then(|(size, pixels)| {
                let mut rest = pixels.clone();
                Some((sky_sun::extract(*size, &mut rest)?, upload((*size, rest))))
            })
            .unzip();
        let (light, backdrop) = match own.map(upload) {
            Some(own) => (rest.unwrap_or_else(|| own.clone()), own),
            None => (upload(daylight::light()), upload(daylight::backdrop())),
        };
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            source: image.map(Arc::downgrade),
            is_split,
            sun,
            problem,
            cube: prefilter(gpu, &light, &sampler, cube_size),
            panorama: layouts.bind_texture(gpu, &backdrop),
            sampler,
        }
    }
}

fn linear_pixels(image: &Image) -> Result<(UVec2, Vec<Vec4>), Problem> {
    let size = checked_size(image)?;
    let fitted = size.min(UVec2::new(4096, 2048));
    let pixels = match &image.pixels {
        Pixels::Rgba32F(floats) => {
            let read = |index: usize| {
                Vec4::from_array(
                    [0, 1, 2, 3]
                        .map(|at| crate::camera::sane(floats[index * 4 + at], 0.0, 1e9, 0.0)),
                )
            };
            shrink(size, fitted, read).collect()
        }
        Pixels::Rgba8(bytes) => {
            let linear = &*LINEAR;
            let read = |index: usize| {
                Vec4::from_array([0, 1, 2, 3].map(|at| linear[usize::from(bytes[index * 4 + at])]))
            };
            shrink(size, fitted, read).collect()
        }
    };
    Ok((fitted, pixels))
}

fn upload_panorama(gpu: &Gpu, mut size: UVec2, mut pixels: Vec<Vec4>) -> wgpu::Texture {
    // Levels of under 8 rows would smear the sky into the ground.
    let texture = sampled(gpu, size, FORMAT, (size.y / 8).max(1).ilog2() + 1);
    for level in 0..texture.mip_level_count() {
        if level > 0 {
            let smaller = (size / 2).max(UVec2::ONE);
            pixels = shrink(size, smaller, |index| pixels[index]).collect();
            size = smaller;
        }
        let halves: Vec<_> = pixels.iter().copied().map(half_bytes).collect();
        write_level(gpu, &texture, level, halves.as_flattened());
    }
    texture
}

fn prefilter(
    gpu: &Gpu,
    panorama: &wgpu::TextureView,
    sampler: &wgpu::Sampler,
    size: u32,
) -> wgpu::TextureView {
    let last_level = (size / SMALLEST).ilog2();
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
    let mut descriptor = descriptor(UVec2::splat(size), FORMAT, usage);
    (
        descriptor.size.depth_or_array_layers,
        descriptor.mip_level_count,
    ) = (6, last_level + 1);
    let cube = gpu.device.create_texture(&descriptor);

    let module = shader_module(gpu, "prefilter", include_str!("shaders/prefilter.wgsl"));
    let pipeline = compute_pipeline(gpu, &module, "prefilter", None);
    let texel_angle = 4.0 * PI / (panorama.texture().width() * panorama.texture().height()) as f32;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    for level in 0..=last_level {
        // The inverse of the lighting shader's level = last × roughness × (2 - roughness).
        let roughness = 1.0 - (1.0 - level as f32 / last_level as f32).sqrt();
        let side = size >> level;
        let settings = [
            roughness * roughness,
            (4096 / side) as f32,
            texel_angle,
            side as f32,
        ];
        let settings = filled(gpu, "prefilter", wgpu::BufferUsages::UNIFORM, &settings);
        let faces = cube.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2Array),
            base_mip_level: level,
            mip_level_count: Some(1),
            ..Default::default()
        });
        let resources = [
            settings.as_entire_binding(),
            BindingResource::TextureView(panorama),
            BindingResource::Sampler(sampler),
            BindingResource::TextureView(&faces),
        ];
        pass.set_bind_group(
            0,
            &bind(gpu, &pipeline.get_bind_group_layout(0), resources),
            &[],
        );
        pass.dispatch_workgroups(side / 8, side / 8, 6);
    }
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    cube.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..Default::default()
    })
}
