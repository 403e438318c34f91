//! A material's [`Layers`] as the shader takes them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use safi_draw::model::{LayerMap, Layers, MaterialData};

use crate::camera::sane;
use crate::features::Features;
use crate::materials::has_custom_maps;

/// Mirrors `LayerFactors` in the shader, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LayerFactors {
    specular_color: Vec3,
    specular: f32,
    absorption: Vec3,
    thickness: f32,
    sheen_color: Vec3,
    sheen_roughness: f32,
    ior: f32,
    transmission: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    anisotropy_direction: Vec2,
    anisotropy: f32,
    clearcoat_normal_scale: f32,
    iridescence_thickness: [f32; 2],
    iridescence: f32,
    iridescence_ior: f32,
    slots: [u32; 12],
}

impl LayerFactors {
    pub(crate) fn of(material: &MaterialData) -> Self {
        let layers = &material.layers;
        let share = |value| sane(value, 0.0, 1.0, 0.0);
        let mut slots = [Layers::MAX_TEXTURES as u32; 12];
        for ((kind, _), number) in (layers.maps.iter().zip(layers.texture_numbers()))
            .filter(|_| !has_custom_maps(material))
        {
            slots[*kind as usize] = number.min(Layers::MAX_TEXTURES) as u32;
        }
        let distance = sane(layers.attenuation_distance, 1e-6, f32::MAX, f32::MAX);
        let absorption = |kept| -sane(kept, 1e-6, 1.0, 1.0).log2() / distance;
        Self {
            specular_color: (layers.specular_color).map(|tint| sane(tint, 0.0, 1e6, 1.0)),
            specular: share(layers.specular),
            absorption: layers.attenuation_color.map(absorption),
            thickness: sane(layers.thickness, 0.0, 1e9, 0.0),
            sheen_color: layers.sheen_color.map(share),
            sheen_roughness: share(layers.sheen_roughness),
            ior: sane(layers.ior, 1.0, 1e4, 1.5),
            transmission: share(layers.transmission),
            clearcoat: share(layers.clearcoat),
            clearcoat_roughness: share(layers.clearcoat_roughness),
            anisotropy_direction: Vec2::from_angle(sane(
                layers.anisotropy_rotation,
                -1e6,
                1e6,
                0.0,
            )),
            anisotropy: share(layers.anisotropy),
            clearcoat_normal_scale: sane(layers.clearcoat_normal_scale, -1e3, 1e3, 1.0),
            iridescence_thickness: (layers.iridescence_thickness).map(|nm| sane(nm, 0.0, 1e6, 0.0)),
            iridescence: share(layers.iridescence),
            iridescence_ior: sane(layers.iridescence_ior, 1.0, 10.0, 1.3),
            slots,
        }
    }
}

fn has_map(layers: &Layers, wanted: LayerMap) -> bool {
    layers.maps.iter().any(|(kind, _)| *kind == wanted)
}

pub(crate) fn features(layers: &Layers) -> Features {
    let mut features = Features::empty();
    features.set(Features::TRANSMISSION, layers.transmission > 0.0);
    features.set(Features::CLEARCOAT, layers.clearcoat > 0.0);
    features.set(Features::SHEEN, layers.sheen_color.max_element() > 0.0);
    features.set(Features::ANISOTROPY, layers.anisotropy > 0.0);
    features.set(Features::IRIDESCENCE, layers.iridescence > 0.0);
    let is_plain = (layers.ior, layers.specular, layers.specular_color) == (1.5, 1.0, Vec3::ONE)
        && !has_map(layers, LayerMap::Specular)
        && !has_map(layers, LayerMap::SpecularColor);
    features.set(Features::LAYERS, !features.is_empty() || !is_plain);
    features
}

/// Whether more light passes through all of it than not, so that it casts no shadow.
pub(crate) fn is_clear(material: &MaterialData) -> bool {
    // Metal transmits nothing. Where a map decides what is metal, it is taken for glass.
    let metal = material.metallic * f32::from(material.metallic_roughness_map.is_none());
    material.layers.transmission * (1.0 - metal) > 0.5
        && !material.unlit
        && !has_map(&material.layers, LayerMap::Transmission)
}
