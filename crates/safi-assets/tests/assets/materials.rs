//! Materials and their textures.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use safi_assets::{AlphaMode, Image, Sampler, TextureFilter, UvTransform, Wrap};
use serde_json::{Value, json};

use crate::builder::{Gltf, base_color_image, picture, png};

fn with_material(material: Value) -> Gltf {
    let mut gltf = Gltf::with_image(&png());
    gltf.json["materials"][0] = material;
    gltf
}

#[test]
fn defaults_are_gltfs() {
    for material in [
        Gltf::triangle().material(),
        with_material(json!({})).material(),
    ] {
        assert_eq!(
            (material.base_color, material.metallic, material.roughness),
            (Vec4::ONE, 1.0, 1.0)
        );
        assert_eq!(
            (material.alpha, material.emissive),
            (AlphaMode::Opaque, Vec3::ZERO)
        );
    }
}

#[test]
fn every_factor_and_map_is_read() {
    let material = with_material(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6,
            "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 0 },
        },
        "normalTexture": { "index": 0, "scale": 2 },
        "occlusionTexture": { "index": 0, "strength": 0.7, "texCoord": 1 },
        "emissiveTexture": { "index": 0 }, "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "extensions": { "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    let m = material.material();
    assert_eq!(
        (m.base_color, m.emissive),
        (Vec4::new(0.1, 0.2, 0.3, 0.4), Vec3::new(4.0, 2.0, 0.0))
    );
    assert_eq!(
        [
            m.metallic,
            m.roughness,
            m.normal_scale,
            m.occlusion_strength
        ],
        [0.5, 0.6, 2.0, 0.7]
    );
    assert_eq!(
        (m.alpha, m.double_sided, m.unlit),
        (AlphaMode::Mask(0.25), true, true)
    );
    let maps = [
        &m.base_color_map,
        &m.metallic_roughness_map,
        &m.normal_map,
        &m.occlusion_map,
        &m.emissive_map,
    ];
    let maps = maps.map(|map| map.as_ref().unwrap());
    assert_eq!(maps.map(|map| map.uv_set), [0, 0, 0, 1, 0]);
    assert!(
        maps.iter()
            .all(|map| Arc::ptr_eq(&map.image, &maps[0].image))
    );
}

#[test]
fn samplers_and_texture_transforms_are_read() {
    let transform = json!({ "offset": [1, 2], "rotation": 3, "scale": [4, 5], "texCoord": 1 });
    let slot = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let mut gltf = with_material(json!({ "emissiveTexture": slot }));
    gltf.json["textures"][0]["sampler"] = json!(0);
    gltf.push(
        "samplers",
        json!({ "magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648 }),
    );
    let texture = gltf.material().emissive_map.clone().unwrap();
    let (magnify, minify, mipmap) = (
        TextureFilter::Nearest,
        TextureFilter::Linear,
        Some(TextureFilter::Nearest),
    );
    assert_eq!(
        texture.sampler,
        changed!(
            Sampler::default(),
            magnify = magnify,
            minify = minify,
            mipmap = mipmap,
            wrap = [Wrap::Clamp, Wrap::Mirror]
        )
    );
    let expected = UvTransform {
        offset: Vec2::new(1.0, 2.0),
        rotation: 3.0,
        scale: Vec2::new(4.0, 5.0),
    };
    assert_eq!((texture.transform, texture.uv_set), (expected, 1));
}

#[test]
fn extensions_become_layers() {
    let map = json!({ "index": 0 });
    let json = json!({ "extensions": {
        "KHR_materials_transmission": { "transmissionFactor": 2, "transmissionTexture": map },
        "KHR_materials_volume": { "thicknessFactor": 0.5, "attenuationColor": [1, 0.5, 0], "thicknessTexture": map },
        "KHR_materials_ior": { "ior": 1.33 },
        "KHR_materials_specular": { "specularFactor": 0.25, "specularColorTexture": map },
        "KHR_materials_clearcoat": { "clearcoatFactor": 0.75, "clearcoatNormalTexture": { "index": 0, "scale": 3 } },
        "KHR_materials_sheen": { "sheenColorFactor": [0, 1, 0], "sheenRoughnessFactor": 0.125 },
        "KHR_materials_anisotropy": { "anisotropyStrength": 0.375, "anisotropyRotation": -1 },
        "KHR_materials_iridescence": { "iridescenceFactor": 1, "iridescenceThicknessMaximum": 900 },
    }});
    let material = with_material(json).material();
    let l = &material.layers;
    assert_eq!(
        (material.alpha, material.base_color.w),
        (AlphaMode::Opaque, 1.0)
    );
    assert_eq!(
        [l.transmission, l.thickness, l.ior, l.specular],
        [1.0, 0.5, 1.33, 0.25]
    );
    assert_eq!(
        [l.clearcoat, l.clearcoat_normal_scale, l.sheen_roughness],
        [0.75, 3.0, 0.125]
    );
    assert_eq!(
        [l.anisotropy, l.anisotropy_rotation, l.iridescence],
        [0.375, -1.0, 1.0]
    );
    assert_eq!(
        [
            l.attenuation_color.y,
            l.sheen_color.y,
            l.attenuation_distance
        ],
        [0.5, 1.0, f32::INFINITY]
    );
    assert_eq!(l.iridescence_thickness, [100.0, 900.0]);
    use safi_assets::LayerMap::*;
    let kinds: Vec<_> = l.maps.iter().map(|map| map.0).collect();
    assert_eq!(
        kinds,
        [Transmission, SpecularColor, Thickness, ClearcoatNormal]
    );
    assert_eq!(l.texture_numbers(), [0, 1, 0, 0]);
}

#[test]
fn specular_glossiness_keeps_its_diffuse_colour() {
    let older = json!({ "diffuseFactor": [1, 0, 0, 1], "diffuseTexture": { "index": 0 }, "glossinessFactor": 0.25 });
    let gltf =
        with_material(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": older } }));
    let model = gltf.load_with_warning("approximated");
    let m = &model.nodes[0].parts[0].material;
    assert_eq!(
        (m.base_color.truncate(), m.metallic, m.roughness),
        (Vec3::X, 0.0, 0.75)
    );
    assert_eq!(*base_color_image(&model), picture());
}

#[test]
fn a_damaged_colour_map_gets_a_placeholder_and_a_damaged_data_map_none() {
    let mut gltf = Gltf::with_image(&png()[..60]);
    gltf.json["materials"][0]["normalTexture"] = json!({ "index": 0 });
    let model = gltf.load_with_warning("a magenta placeholder is shown");
    assert_eq!(*base_color_image(&model), Image::placeholder());
    assert!(model.nodes[0].parts[0].material.normal_map.is_none());
    gltf.load_with_warning("drawn without this map");
}

#[test]
fn an_extensions_image_is_preferred_while_it_can_be_opened() {
    let other = Image::from_fn(1, 1, |_, _| [9; 4]);
    for (bytes, expected) in [
        (other.encode_png().unwrap(), &other),
        (b"junk".to_vec(), &picture()),
    ] {
        let mut gltf = Gltf::with_image(&png());
        let view = gltf.view(&bytes);
        let image = gltf.push("images", json!({ "bufferView": view }));
        gltf.json["textures"][0]["extensions"] = json!({ "EXT_texture_webp": { "source": image } });
        assert_eq!(base_color_image(&gltf.load()), expected);
    }
}
