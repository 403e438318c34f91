//! Glass, coats and cloth.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4, vec3};
use safi_assets::{
    CustomShader, DrawLight, DrawList, Image, Instance, LayerMap, Layers, MaterialData, Mesh,
    Texture,
};

use crate::support::*;

fn with(base: Vec3, roughness: f32, layers: Layers) -> MaterialData {
    changed!(
        MaterialData::default(),
        base_color = base.extend(1.0),
        roughness = roughness,
        layers = layers
    )
}

/// A pane, turned about Y, before a wall that is white right of x = 0.
fn behind_glass(material: MaterialData, turn: f32) -> Picture {
    let mut list = stage();
    list.environment.intensity = 0.0;
    let square = Arc::new(square());
    list.draw(
        &square,
        &Arc::new(unlit()),
        scaled(vec3(2.0, 0.0, -4.0), Vec3::splat(4.0), Vec4::ONE),
    );
    let pose = Affine3A::from_rotation_y(turn) * Affine3A::from_scale(Vec3::splat(4.0));
    list.draw(&square, &Arc::new(material), Instance::new(pose, Vec4::ONE));
    light_picture(&mut list)
}

fn glass(thickness: f32) -> Layers {
    changed!(Layers::default(), transmission = 1.0, thickness = thickness)
}

#[test]
fn glass_tints_and_absorbs_by_its_scaled_thickness() {
    let layers = changed!(
        glass(0.5),
        attenuation_color = vec3(1.0, 0.5, 1.0),
        attenuation_distance = 1.0
    );
    let picture = behind_glass(with(vec3(1.0, 1.0, 0.5), 0.0, layers), 0.0);
    assert_near(
        picture.at(1.0, 0.0),
        [0.96, 0.96 * 0.25, 0.96 * 0.5].map(srgb),
        3,
    );
    assert_eq!(picture.at(-1.0, 0.0), BLACK);
}

#[test]
fn thick_glass_bends_by_snells_law_and_rough_glass_blurs() {
    let edge = |layers| {
        let picture = behind_glass(with(Vec3::ONE, 0.0, layers), 0.7);
        (0..SIZE)
            .position(|x| picture.pixel(x, 32)[0] > 128)
            .unwrap() as f32
            / 16.0
            - 2.0
    };
    assert_eq!(edge(glass(0.0)), 0.0);
    for ior in [1.33, 2.4] {
        let shift = 2.0 * (0.7 - (0.7_f32.sin() / ior).asin()).sin();
        let found = edge(changed!(glass(0.5), ior = ior));
        assert!((found - shift).abs() < 0.07, "{found} {shift}");
    }
    let frosted = behind_glass(with(Vec3::ONE, 1.0, glass(0.0)), 0.0);
    assert!(frosted.at(-0.3, 0.0)[0] > 60 && frosted.at(0.3, 0.0)[0] < 240);
}

/// What a black surface that faces the camera reflects of a white sky.
fn reflectance(layers: Layers) -> Picture {
    let mut list = wall(square(), with(Vec3::ZERO, 0.0, layers));
    list.environment.image = Some(white_sky());
    light_picture(&mut list)
}

#[test]
fn reflectance_follows_the_index_the_tint_and_a_coat() {
    let plain = Layers::default;
    for (layers, expected) in [
        (changed!(plain(), ior = 3.0), [0.25; 3]),
        (
            changed!(
                plain(),
                ior = 3.0,
                specular = 0.5,
                specular_color = vec3(2.0, 1.0, 0.0)
            ),
            [0.25, 0.125, 0.0],
        ),
        (
            changed!(plain(), ior = 3.0, clearcoat = 1.0),
            [0.04 + 0.96 * 0.25; 3],
        ),
    ] {
        let found = reflectance(layers).at(0.0, 0.0);
        assert_near(found, expected.map(|share: f32| srgb(share.max(0.003))), 5);
    }
}

#[test]
fn a_film_a_quarter_wave_thick_cancels_that_colour() {
    let film = |nanometres: f32| {
        let layers = changed!(
            Layers::default(),
            ior = 4.0,
            iridescence = 1.0,
            iridescence_ior = 2.0
        );
        reflectance(changed!(layers, iridescence_thickness = [0.0, nanometres])).at(0.0, 0.0)
    };
    assert_near(film(0.0), [srgb(0.36); 3], 3);
    assert!(film(545.0 / 8.0)[1] < srgb(0.04));
    let [red, _, blue] = film(3.0 * 450.0 / 8.0);
    assert!(red > blue + 60, "{red} {blue}");
}

#[test]
fn maps_share_a_texture_and_multiply_their_factors() {
    let image = Image::from_fn(8, 1, |x, _| {
        if x < 4 {
            [255, 0, 0, 255]
        } else {
            [255, 255, 255, 0]
        }
    });
    let texture = Texture::new(Arc::new(image));
    let maps = [LayerMap::Specular, LayerMap::SpecularColor].map(|kind| (kind, texture.clone()));
    let layers = changed!(Layers::default(), ior = 3.0, maps = maps.into());
    assert_eq!(layers.texture_numbers(), [0, 0]);
    let picture = reflectance(layers);
    assert_near(picture.at(-1.0, 0.0), [srgb(0.25), 10, 10], 10);
    assert_eq!(picture.at(1.0, 0.0), BLACK);
}

fn lit_from_the_camera(mesh: Mesh, material: MaterialData, light: DrawLight) -> Picture {
    let mut list: DrawList = wall(mesh, material);
    (list.environment.intensity, list.lights) = (0.0, vec![light]);
    light_picture(&mut list)
}

#[test]
fn anisotropy_stretches_a_highlight_along_its_direction() {
    for (rotation, [x, y]) in [(0.0, [1.0, 0.0]), (std::f32::consts::FRAC_PI_2, [0.0, 1.0])] {
        let layers = changed!(
            Layers::default(),
            anisotropy = 0.8,
            anisotropy_rotation = rotation
        );
        let metal = changed!(with(Vec3::ONE, 0.2, layers), metallic = 1.0);
        let picture = lit_from_the_camera(
            square(),
            metal,
            DrawLight::point(Vec3::Z * 2.0, Vec3::ONE, 1.0),
        );
        assert!(picture.at(x, y)[0] > 100 && picture.at(y, x)[0] < 20);
    }
}

#[test]
fn sheen_lights_the_rim_in_its_own_colour() {
    let layers = changed!(
        Layers::default(),
        specular = 0.0,
        sheen_color = Vec3::X,
        sheen_roughness = 0.5
    );
    let sun = changed!(DrawLight::sun(), direction = -Vec3::Z, shadows = false);
    let picture = lit_from_the_camera(Mesh::sphere(0.5), with(Vec3::ZERO, 0.5, layers), sun);
    let [red, green, _] = picture.at(1.8, 0.0);
    assert!(
        red > 90 && green == 0 && picture.at(0.0, 0.0)[0] < 5,
        "{red}"
    );
}

#[test]
fn a_shader_may_use_the_names_that_the_engine_does() {
    let source = "
        struct Hit { color: vec3f }
        const FAR = 0.5;
        var<private> layers: f32;
        fn pow2(x: vec3f) -> vec3f { return x * x; }
        fn surface(input: SurfaceInput, base: Surface) -> Surface {
            let hit = Hit(pow2(vec3f(FAR)));
            return Surface(vec4f(0.0, 0.0, 0.0, 1.0), 1.0, 1.0, base.normal, hit.color, 0.0);
        }";
    let custom = Some(CustomShader::new("names.wgsl", source));
    let mut list = wall(square(), changed!(MaterialData::default(), custom = custom));
    assert_near(light_picture(&mut list).at(0.0, 0.0), [srgb(0.25); 3], 1);
}

#[test]
fn a_shader_moves_vertices_by_its_own_texture_and_the_shadow_follows() {
    let source = "
        fn move_vertex(input: VertexInput, base: Vertex) -> Vertex {
            let way = textureSampleLevel(texture_1, sampler_1, input.uv, 0.0).x;
            return Vertex(base.position + vec3f(way * input.time, 0.0, 0.0), base.normal);
        }
        fn surface(input: SurfaceInput, base: Surface) -> Surface {
            var out = base;
            out.base_color = textureSample(texture_1, sampler_1, input.uv);
            return out;
        }";
    let mut material = changed!(
        unlit(),
        custom = Some(CustomShader::new("slide.wgsl", source)),
        custom_reach = 9.0
    );
    let image = Image::from_fn(1, 1, |_, _| [255, 128, 0, 255]);
    material.custom_maps[1] = Some(Texture::new(Arc::new(image)));
    let mut list = wall(square(), matte(Vec3::ONE));
    // At rest it is far out of view.
    list.draw(
        &Arc::new(square()),
        &Arc::new(material),
        at(-8.0, 1.0, 2.0, Vec4::ONE),
    );
    list.lights = vec![changed!(
        DrawLight::sun(),
        direction = vec3(0.0, -1.0, -1.0)
    )];
    list.environment.intensity = 0.0;
    for x in [-1.0, 1.0] {
        list.time = 8.0 + x;
        let picture = Picture::of(&list);
        assert_near(picture.at(x, 1.0), [255, srgb(128.0 / 255.0), 0], 1);
        assert_eq!(picture.at(x, -1.0), BLACK);
        assert_ne!(picture.at(-x, -1.0), BLACK);
    }
}
