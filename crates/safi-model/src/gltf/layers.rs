//! A glTF material's extensions into [`Layers`].

use glam::Vec3;

use super::json::Json;
use super::materials::color;
use crate::error::Result;
use crate::{LayerMap, Layers};

/// Each map with its extension and its key, those that matter most first.
const MAPS: [(LayerMap, &str, &str); 12] = [
    (LayerMap::Transmission, "transmission", "transmission"),
    (LayerMap::Clearcoat, "clearcoat", "clearcoat"),
    (LayerMap::SheenColor, "sheen", "sheenColor"),
    (LayerMap::Iridescence, "iridescence", "iridescence"),
    (LayerMap::Anisotropy, "anisotropy", "anisotropy"),
    (LayerMap::Specular, "specular", "specular"),
    (LayerMap::SpecularColor, "specular", "specularColor"),
    (LayerMap::Thickness, "volume", "thickness"),
    (
        LayerMap::IridescenceThickness,
        "iridescence",
        "iridescenceThickness",
    ),
    (LayerMap::ClearcoatNormal, "clearcoat", "clearcoatNormal"),
    (
        LayerMap::ClearcoatRoughness,
        "clearcoat",
        "clearcoatRoughness",
    ),
    (LayerMap::SheenRoughness, "sheen", "sheenRoughness"),
];

fn extension<'a>(material: &Json<'a>, name: &str) -> Option<Json<'a>> {
    material.extension(&format!("KHR_materials_{name}"))
}

/// The texture references.
pub(super) fn slots<'a>(material: &Json<'a>) -> impl Iterator<Item = (LayerMap, Json<'a>)> {
    MAPS.into_iter().filter_map(|(kind, name, key)| {
        Some((
            kind,
            extension(material, name)?.get(&format!("{key}Texture"))?,
        ))
    })
}

/// The map at a JSON pointer's path inside a material.
pub(super) fn map_at(path: &str) -> Option<LayerMap> {
    let is_there = |name, key| path == format!("extensions/KHR_materials_{name}/{key}Texture");
    (MAPS.into_iter()).find_map(|(kind, name, key)| is_there(name, key).then_some(kind))
}

/// All but the maps.
pub(super) fn factors(material: &Json) -> Result<Layers> {
    let number = |name, key, default| {
        extension(material, name).map_or(Ok(default), |json| json.number(key, default))
    };
    let share = |name, key, default| number(name, key, default).map(|n| n.clamp(0.0, 1.0));
    let rgb = |name, key, default| match extension(material, name) {
        Some(json) => color(&json, key, default).map(|color| color.truncate()),
        None => Ok(Vec3::splat(default)),
    };
    let coat_normal = slots(material).find(|(kind, _)| *kind == LayerMap::ClearcoatNormal);
    let plain = Layers::default();
    let [least, greatest] = plain.iridescence_thickness;
    Ok(Layers {
        ior: match number("ior", "ior", plain.ior)? {
            // The extension's way to say that the index is infinite.
            0.0 => f32::MAX,
            ior => ior.max(1.0),
        },
        specular: share("specular", "specularFactor", 1.0)?,
        specular_color: rgb("specular", "specularColorFactor", 1.0)?,
        transmission: share("transmission", "transmissionFactor", 0.0)?,
        thickness: number("volume", "thicknessFactor", 0.0)?.max(0.0),
        attenuation_color: rgb("volume", "attenuationColor", 1.0)?,
        attenuation_distance: number("volume", "attenuationDistance", f32::INFINITY)?,
        clearcoat: share("clearcoat", "clearcoatFactor", 0.0)?,
        clearcoat_roughness: share("clearcoat", "clearcoatRoughnessFactor", 0.0)?,
        clearcoat_normal_scale: coat_normal.map_or(Ok(1.0), |slot| slot.1.number("scale", 1.0))?,
        sheen_color: rgb("sheen", "sheenColorFactor", 0.0)?,
        sheen_roughness: share("sheen", "sheenRoughnessFactor", 0.0)?,
        anisotropy: share("anisotropy", "anisotropyStrength", 0.0)?,
        anisotropy_rotation: number("anisotropy", "anisotropyRotation", 0.0)?,
        iridescence: share("iridescence", "iridescenceFactor", 0.0)?,
        iridescence_ior: number("iridescence", "iridescenceIor", plain.iridescence_ior)?.max(1.0),
        iridescence_thickness: [
            number("iridescence", "iridescenceThicknessMinimum", least)?,
            number("iridescence", "iridescenceThicknessMaximum", greatest)?,
        ],
        maps: Vec::new(),
    })
}
