//! A glTF material into a [`MaterialData`].

use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4};

use super::document::Document;
use super::json::Json;
use super::layers;
use super::textures::{self, DecodedTextures};
use crate::error::Result;
use crate::{AlphaMode, Image, LayerMap, Layers, MaterialData, Texture};

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// A material's texture references.
struct Slots<'a> {
    base_color: Option<Json<'a>>,
    metallic_roughness: Option<Json<'a>>,
    normal: Option<Json<'a>>,
    occlusion: Option<Json<'a>>,
    emissive: Option<Json<'a>>,
}

impl<'a> Slots<'a> {
    fn of(material: &Json<'a>) -> Self {
        let pbr = |key| material.get("pbrMetallicRoughness")?.get(key);
        let (base_color, metallic_roughness) = match specular_glossiness(material) {
            Some(json) => (json.get("diffuseTexture"), None),
            None => (pbr("baseColorTexture"), pbr("metallicRoughnessTexture")),
        };
        Self {
            base_color,
            metallic_roughness,
            normal: material.get("normalTexture"),
            occlusion: material.get("occlusionTexture"),
            emissive: material.get("emissiveTexture"),
        }
    }
}

/// The older shading model, unless the file also has a textured metal-roughness version.
fn specular_glossiness<'a>(material: &Json<'a>) -> Option<Json<'a>> {
    let pbr = material.get("pbrMetallicRoughness");
    material
        .extension(SPECULAR_GLOSSINESS)
        .filter(|_| !pbr.is_some_and(|p| p.has("baseColorTexture")))
}

/// The textures that a material uses. [`read`] reports the references that are faulty.
pub(super) fn used_textures(root: &Json, material: &Json) -> Vec<usize> {
    let Slots {
        base_color,
        metallic_roughness,
        normal,
        occlusion,
        emissive,
    } = Slots::of(material);
    let slots = [base_color, metallic_roughness, normal, occlusion, emissive];
    slots
        .into_iter()
        .flatten()
        .chain(layers::slots(material).map(|(_, slot)| slot))
        .filter_map(|slot| slot.link("index", root, "textures").ok()?)
        .collect()
}

/// The UV set that the mesh's tangents must follow, if the material needs any.
pub(super) fn tangent_uv_set(material: &Json) -> Option<u8> {
    let mut turned = layers::slots(material)
        .filter(|(kind, _)| matches!(kind, LayerMap::ClearcoatNormal | LayerMap::Anisotropy));
    match (material.get("normalTexture")).or_else(|| Some(turned.next()?.1)) {
        Some(slot) => Some(u8::from(textures::uv_set(&slot) == Ok(1))),
        None => material.extension("KHR_materials_anisotropy").map(|_| 0),
    }
}

/// glTF's material for a primitive that names none.
pub(super) fn fallback() -> MaterialData {
    MaterialData {
        metallic: 1.0,
        roughness: 1.0,
        ..MaterialData::default()
    }
}

pub(super) fn read(
    document: &Document,
    json: &Json,
    images: &DecodedTextures,
) -> Result<MaterialData> {
    let slots = Slots::of(json);
    let maps = Maps { document, images };
    let number = |owner: Option<Json>, key, default| {
        owner.map_or(Ok(default), |owner: Json| owner.number(key, default))
    };
    let pbr = json.get("pbrMetallicRoughness");
    let (glow, strength) = emission(json)?;
    let mut material = MaterialData {
        base_color: pbr
            .as_ref()
            .map_or(Ok(Vec4::ONE), |pbr| color(pbr, "baseColorFactor", 1.0))?,
        base_color_map: maps.color(slots.base_color)?,
        metallic: number(pbr.clone(), "metallicFactor", 1.0)?.clamp(0.0, 1.0),
        roughness: number(pbr, "roughnessFactor", 1.0)?.clamp(0.0, 1.0),
        metallic_roughness_map: maps.data(&slots.metallic_roughness)?,
        normal_map: maps.data(&slots.normal)?,
        normal_scale: number(slots.normal, "scale", 1.0)?,
        occlusion_map: maps.data(&slots.occlusion)?,
        occlusion_strength: number(slots.occlusion, "strength", 1.0)?.clamp(0.0, 1.0),
        emissive: (glow * strength).clamp(Vec3::ZERO, Vec3::MAX),
        emissive_map: maps.color(slots.emissive)?,
        double_sided: json.flag("doubleSided"),
        unlit: json.extension("KHR_materials_unlit").is_some(),
        layers: layers::factors(json)?,
        ..MaterialData::default()
    };
    material.alpha = match json
        .text("alphaMode")
        .map(str::to_ascii_uppercase)
        .as_deref()
    {
        Some("MASK") => AlphaMode::Mask(json.number("alphaCutoff", 0.5)?),
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    };
    if let Some(older) = specular_glossiness(json) {
        approximate_specular_glossiness(&older, &mut material)?;
        document.warnings.add(format!(
            "{SPECULAR_GLOSSINESS} is approximated by metal-roughness"
        ));
    }
    for (kind, slot) in layers::slots(json) {
        let map = maps.data(&Some(slot))?;
        material.layers.maps.extend(map.map(|map| (kind, map)));
    }
    if material
        .layers
        .texture_numbers()
        .contains(&Layers::MAX_TEXTURES)
    {
        document.warnings.add(format!(
            "{}: only {} of its extensions' textures are drawn",
            json.place(),
            Layers::MAX_TEXTURES
        ));
    }
    Ok(material)
}

/// The colour of a material's own light, and its strength.
pub(super) fn emission(json: &Json) -> Result<(Vec3, f32)> {
    let strength = json.extension("KHR_materials_emissive_strength");
    let strength = strength.map_or(Ok(1.0), |json| json.number("emissiveStrength", 1.0))?;
    Ok((color(json, "emissiveFactor", 0.0)?.truncate(), strength))
}

fn approximate_specular_glossiness(json: &Json, material: &mut MaterialData) -> Result<()> {
    let diffuse = color(json, "diffuseFactor", 1.0)?;
    let specular = color(json, "specularFactor", 1.0)?.truncate();
    let glossiness = json.number("glossinessFactor", 1.0)?.clamp(0.0, 1.0);
    let mapped = json.has("specularGlossinessTexture");
    let metal = !mapped && diffuse.truncate().max_element() < 0.1 && specular.max_element() > 0.3;
    material.base_color = if metal {
        specular.extend(diffuse.w)
    } else {
        diffuse
    };
    material.metallic = f32::from(metal);
    // A glossiness map is not read; its average is taken to be a half.
    material.roughness = 1.0 - if mapped { glossiness * 0.5 } else { glossiness };
    Ok(())
}

/// Three or four channels, whichever the exporter wrote.
pub(super) fn color(json: &Json, key: &str, default: f32) -> Result<Vec4> {
    let color = match json.numbers(key)?.as_deref() {
        None | Some([]) => Vec3::splat(default).extend(1.0),
        Some(&[r, g, b]) => Vec4::new(r, g, b, 1.0),
        Some(&[r, g, b, a]) => Vec4::new(r, g, b, a.min(1.0)),
        Some(_) => return Err(json.problem(format!("`{key}` must have 3 or 4 numbers"))),
    };
    Ok(color.max(Vec4::ZERO))
}

struct Maps<'a> {
    document: &'a Document<'a>,
    images: &'a DecodedTextures,
}

impl Maps<'_> {
    fn color(&self, slot: Option<Json>) -> Result<Option<Texture>> {
        static PLACEHOLDER: LazyLock<Arc<Image>> = LazyLock::new(|| Arc::new(Image::placeholder()));
        let Some(slot) = slot else { return Ok(None) };
        let outcome = "a magenta placeholder is shown instead";
        let texture = self
            .document
            .warnings
            .tolerate(self.texture(&slot), outcome)?;
        Ok(texture.or_else(|| Some(Texture::new(PLACEHOLDER.clone()))))
    }

    /// Checks would be read as bumps or metal here, so a faulty map is left out.
    fn data(&self, slot: &Option<Json>) -> Result<Option<Texture>> {
        let Some(slot) = slot else { return Ok(None) };
        self.document
            .warnings
            .tolerate(self.texture(slot), "the material is drawn without this map")
    }

    fn texture(&self, slot: &Json) -> Result<Texture> {
        let Document { root, warnings, .. } = self.document;
        let index = slot.required_link("index", root, "textures")?;
        let mut texture = self.images[&index].clone()?;
        let uv_set = textures::uv_set(slot)?;
        if uv_set > 1 {
            let place = slot.place();
            warnings.add(format!(
                "{place}: there are two UV sets, so set {uv_set} is read as 0"
            ));
        }
        let sampler = textures::sampler(self.document, index);
        let sampler = warnings.tolerate(sampler, "the default sampler is used")?;
        texture.sampler = sampler.unwrap_or_default();
        texture.uv_set = u8::from(uv_set == 1);
        texture.transform = textures::uv_transform(slot)?;
        Ok(texture)
    }
}
