//! Materials as bind groups.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use safi_draw::model::{
    AlphaMode, Layers, MaterialData, Sampler, Texture, TextureFilter, UvTransform, Wrap,
};
use wgpu::BindingResource;

use crate::Gpu;
use crate::buffer::filled;
use crate::cache::Cache;
use crate::layers::LayerFactors;
use crate::layouts::{Layouts, bind};
use crate::mipmaps::Opacity;
use crate::pipelines::Pipelines;
use crate::textures::{Reading, Textures};

/// Mirrors `MaterialFactors` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Factors {
    base_color: Vec4,
    emissive_and_cutoff: Vec4,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    uv_rows: [[Vec4; 2]; MAPS],
    uniforms: [Vec4; 4],
    render_layer: [u32; 4],
    layers: LayerFactors,
}

/// The five that any material has, and the spare ones for its layers or its shader.
pub(crate) const MAPS: usize = 5 + Layers::MAX_TEXTURES;

/// Whether the spare maps are the custom shader's.
pub(crate) fn has_custom_maps(material: &MaterialData) -> bool {
    material.custom_maps.iter().any(Option::is_some)
}

/// The maps in the shader's order.
pub(crate) fn maps(material: &MaterialData) -> [(Option<&Texture>, Reading); MAPS] {
    let reading = |srgb, opacity| Reading { srgb, opacity };
    let numbers = reading(false, Opacity::Ignored);
    let numbered = material.layers.texture_numbers();
    let spare = |number: usize| match numbered.iter().position(|&own| own == number) {
        _ if has_custom_maps(material) => (material.custom_maps[number].as_ref(), numbers),
        Some(nth) => {
            let (kind, map) = &material.layers.maps[nth];
            (Some(map), reading(kind.is_srgb(), Opacity::Ignored))
        }
        None => (None, numbers),
    };
    [
        (
            material.base_color_map.as_ref(),
            reading(true, Opacity::of(material)),
        ),
        (material.metallic_roughness_map.as_ref(), numbers),
        (material.normal_map.as_ref(), numbers),
        (material.occlusion_map.as_ref(), numbers),
        (
            material.emissive_map.as_ref(),
            reading(true, Opacity::Ignored),
        ),
        spare(0),
        spare(1),
        spare(2),
        spare(3),
    ]
}

#[derive(Default)]
pub(crate) struct Materials {
    /// `None` while the material waits in `wanted`.
    groups: Cache<MaterialData, Option<wgpu::BindGroup>>,
    wanted: Vec<Arc<MaterialData>>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

impl Materials {
    /// Asks for a material to have a group after the next [`bind`](Self::bind).
    pub(crate) fn want(
        &mut self,
        material: &Arc<MaterialData>,
        textures: &mut Textures,
        pipelines: &mut Pipelines,
    ) {
        self.groups.get_or_make(material, || {
            for (map, reading) in maps(material) {
                if let Some(map) = map {
                    textures.want(map, reading, pipelines);
                }
            }
            self.wanted.push(material.clone());
            None
        });
    }

    /// Makes the wanted groups, once their textures are uploaded.
    pub(crate) fn bind(&mut self, gpu: &Gpu, layouts: &Layouts, textures: &Textures) {
        for material in self.wanted.drain(..) {
            let factors = filled(
                gpu,
                "material",
                wgpu::BufferUsages::UNIFORM,
                &[factors(&material)],
            );
            let slots = maps(&material).map(|(map, reading)| {
                let view = map.map_or(&textures.magenta, |map| textures.view(map, reading));
                let settings = map.map(|map| map.sampler).unwrap_or_default();
                (
                    view,
                    self.samplers
                        .entry(settings)
                        .or_insert_with(|| sampler(gpu, settings))
                        .clone(),
                )
            });
            let resources: [_; 1 + 2 * MAPS] = std::array::from_fn(|binding| match binding {
                0 => factors.as_entire_binding(),
                odd if odd % 2 == 1 => BindingResource::TextureView(slots[odd / 2].0),
                even => BindingResource::Sampler(&slots[even / 2 - 1].1),
            });
            *self.groups.get_or_make(&material, || None) =
                Some(bind(gpu, &layouts.material, resources));
        }
    }

    pub(crate) fn group(&self, material: &Arc<MaterialData>) -> Option<&wgpu::BindGroup> {
        self.groups.get(material)?.as_ref()
    }

    /// Has every group made again, for textures that are new.
    pub(crate) fn forget(&mut self) {
        self.groups = Cache::default();
    }

    pub(crate) fn sweep(&mut self) {
        self.groups.sweep();
    }
}

fn factors(material: &MaterialData) -> Factors {
    // A blended surface casts a shadow where it is more solid than not.
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha {
        cutoff
    } else {
        0.5
    };
    let uv_rows = maps(material).map(|(map, _)| {
        let UvTransform {
            offset,
            rotation,
            scale,
        } = map.map(|map| map.transform).unwrap_or_default();
        let (sin, cos) = rotation.sin_cos();
        let set = map.map_or(0.0, |map| map.uv_set.into());
        [
            Vec4::new(cos * scale.x, sin * scale.y, offset.x, set),
            Vec4::new(-sin * scale.x, cos * scale.y, offset.y, 0.0),
        ]
    });
    Factors {
        base_color: material.base_color,
        emissive_and_cutoff: material.emissive.extend(cutoff),
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        uv_rows,
        render_layer: [material.render_layer.into(); 4],
        layers: LayerFactors::of(material),
        uniforms: material
            .custom
            .as_ref()
            .map(|custom| custom.uniforms)
            .unwrap_or_default(),
    }
}

fn sampler(gpu: &Gpu, settings: Sampler) -> wgpu::Sampler {
    let filter = |filter| match filter {
        TextureFilter::Nearest => wgpu::FilterMode::Nearest,
        TextureFilter::Linear => wgpu::FilterMode::Linear,
    };
    let [address_mode_u, address_mode_v] = settings.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let filters = [
        Some(settings.magnify),
        Some(settings.minify),
        settings.mipmap,
    ];
    let trilinear = filters == [Some(TextureFilter::Linear); 3];
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(settings.magnify),
        min_filter: filter(settings.minify),
        mipmap_filter: match settings.mipmap {
            Some(TextureFilter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        // A clamp of 0 would make every pixel count as magnified.
        lod_max_clamp: if settings.mipmap.is_some() {
            32.0
        } else {
            0.25
        },
        // Anisotropic filtering is too slow in software.
        anisotropy_clamp: if trilinear && !gpu.is_software() {
            8
        } else {
            1
        },
        ..Default::default()
    })
}
