//! The environment: a panorama for the background, and a cube blurred for each roughness.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec3, Vec4};
use safi_assets::{Image, Pixels};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureViewDimension};

use crate::buffer::filled;
use crate::layouts::{Layouts, bind};
use crate::pipelines::{compute_pipeline, shader_module};
use crate::textures::{checked_size, descriptor, half_bytes, sampled, shrink, write_level};
use crate::{Gpu, Problem};

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The side of the cube's last level, which holds the diffuse light.
const SMALLEST: u32 = 8;

pub(crate) struct Sky {
    /// `None` for the built-in sky.
    source: Option<Weak<Image>>,
    pub(crate) problem: Option<Problem>,
    pub(crate) panorama: wgpu::BindGroup,
    pub(crate) cube: wgpu::TextureView,
    pub(crate) sampler: wgpu::Sampler,
}

impl Sky {
    pub(crate) fn shows(&self, image: Option<&Arc<Image>>) -> bool {
        self.source.as_ref().map(Weak::as_ptr) == image.map(Arc::as_ptr)
    }

    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, image: Option<&Arc<Image>>) -> Self {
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
        let (size, pixels) = own.unwrap_or_else(built_in);
        let panorama = upload_panorama(gpu, size, pixels).create_view(&Default::default());
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            source: image.map(Arc::downgrade),
            problem,
            cube: prefilter(gpu, &panorama, &sampler, cube_size),
            panorama: layouts.bind_texture(gpu, &panorama),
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
                    [0, 1, 2, 3].map(|at| crate::view::sane(floats[index * 4 + at], 0.0, 1e9, 0.0)),
                )
            };
            shrink(size, fitted, read).collect()
        }
        Pixels::Rgba8(bytes) => {
            let linear: [f32; 256] = std::array::from_fn(|byte| match byte as f32 / 255.0 {
                dark @ ..=0.04045 => dark / 12.92,
                bright => ((bright + 0.055) / 1.055).powf(2.4),
            });
            let read = |index: usize| {
                Vec4::from_array([0, 1, 2, 3].map(|at| linear[usize::from(bytes[index * 4 + at])]))
            };
            shrink(size, fitted, read).collect()
        }
    };
    Ok((fitted, pixels))
}

/// A hazy day over a dark plain. Bright banks of cloud overhead do what a studio's soft boxes
/// do: they give metal something to reflect, and keep the light on a model nearly white.
fn built_in() -> (UVec2, Vec<Vec4>) {
    const SIZE: UVec2 = UVec2::new(128, 256);
    const ZENITH: Vec3 = Vec3::new(0.2, 0.33, 0.6);
    const HORIZON: Vec3 = Vec3::new(0.66, 0.71, 0.77);
    const PLAIN: Vec3 = Vec3::new(0.15, 0.148, 0.145);
    // The direction, the cosine of the angular radius, and the light of each bank.
    let clouds = [
        (Vec3::new(-0.5, 0.68, 0.55), 0.88, Vec3::new(2.6, 2.4, 2.05)),
        (Vec3::new(0.78, 0.55, 0.3), 0.93, Vec3::new(1.5, 1.42, 1.25)),
        (Vec3::new(0.1, 0.8, -0.6), 0.92, Vec3::new(1.5, 1.4, 1.2)),
    ]
    .map(|(direction, edge, light): (Vec3, f32, Vec3)| (direction.normalize(), edge, light));

    let mut pixels = Vec::with_capacity(SIZE.element_product() as usize);
    for row in 0..SIZE.y {
        let (ring, height) = ((row as f32 + 0.5) / SIZE.y as f32 * PI).sin_cos();
        let sky = ZENITH.lerp(HORIZON, (-4.5 * height.max(0.0)).exp());
        let plain = PLAIN.lerp(HORIZON, 0.45 * (9.0 * height.min(0.0)).exp());
        let clear = plain.lerp(sky, smoothstep((height + 0.06) / 0.09));
        pixels.extend((0..SIZE.x).map(|column| {
            let mut light = clear;
            if height > 0.0 {
                let (sin, cos) = (((column as f32 + 0.5) / SIZE.x as f32 - 0.5) * TAU).sin_cos();
                let ray = Vec3::new(ring * sin, height, -ring * cos);
                for (direction, edge, cloud) in clouds {
                    light += cloud * smoothstep((ray.dot(direction) - edge) / (1.0 - edge) * 1.5);
                }
            }
            light.extend(1.0)
        }));
    }
    (SIZE, pixels)
}

fn smoothstep(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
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
