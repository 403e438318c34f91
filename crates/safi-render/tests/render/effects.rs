//! A camera's effects.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4, vec3};
use safi_assets::{AntiAliasing, DrawList, Instance, MaterialData, ToneMapping};

use crate::support::*;

fn glowing(light: Vec3) -> MaterialData {
    changed!(matte(Vec3::ZERO), emissive = light)
}

fn glowing_wall(light: Vec3) -> DrawList {
    let mut list = wall(square(), glowing(light));
    list.effects.tone_mapping = ToneMapping::Clip;
    list
}

fn middle(list: &DrawList) -> [u8; 3] {
    Picture::of(list).at(0.0, 0.0)
}

#[test]
fn fog_takes_what_lies_along_the_ray() {
    let mut list = glowing_wall(Vec3::X);
    (list.effects.fog_density, list.effects.fog_color) = (0.1, Vec3::Z);
    let through = |depth: f32| [(-depth).exp(), 0.0, 1.0 - (-depth).exp()].map(srgb);
    assert_near(middle(&list), through(1.0), 1);
    (list.effects.fog_height, list.effects.fog_falloff) = (0.5, 1.0);
    for y in [-0.47, 1.53_f32] {
        assert_near(Picture::of(&list).at(0.0, y), through((0.5 - y).exp()), 2);
    }
    // From 3 m above, a ray of 5 m passes through denser and denser fog.
    list.camera = safi_assets::DrawCamera::looking_at(vec3(0.0, 3.0, 4.0), Vec3::ZERO);
    let mean = (0.5_f32.exp() - (-2.5_f32).exp()) / 3.0;
    assert_near(middle(&list), through(0.1 * 5.0 * mean), 3);
}

#[test]
fn each_curve_and_grade_gives_its_own_numbers() {
    let mut list = glowing_wall(vec3(1.0, 0.25, 0.0));
    for (curve, expected) in [
        (ToneMapping::Clip, [1.0, 0.25, 0.0]),
        (ToneMapping::Reinhard, [0.5, 0.2, 0.0]),
        (ToneMapping::Filmic, [0.673, 0.215, 0.0]),
    ] {
        list.effects.tone_mapping = curve;
        assert_near(middle(&list), expected.map(srgb), 1);
    }
    let mut list = glowing_wall(vec3(0.0, 0.5, 1.0));
    (list.effects.tint, list.effects.saturation) = (vec3(1.0, 1.0, 0.0), 0.0);
    let grey = 0.5 * 0.7152;
    assert_near(middle(&list), [srgb(grey); 3], 1);
    (list.effects.contrast, list.effects.vignette) = (2.0, 1.0);
    assert_near(middle(&list), [srgb(grey * grey / 0.18); 3], 1);
    assert!(Picture::of(&list).pixel(0, 0)[0] < 10);
}

#[test]
fn exposure_adapts_in_game_time_and_is_right_at_once_after_a_seek() {
    let mut list = glowing_wall(Vec3::splat(0.72));
    (list.effects.exposure_stops, list.time) = ([-4.0, 4.0], 100.0);
    let mut renderer = renderer();
    let mut at_time = |time, exposure| {
        (list.time, list.exposure) = (time, exposure);
        Picture::by(&mut renderer, &list).at(0.0, 0.0)
    };
    assert_near(at_time(100.0, 1.0), [srgb(0.18); 3], 1);
    let left = -3.0 * (-0.25_f32).exp();
    assert_near(at_time(100.25, 0.125), [srgb(0.18 * left.exp2()); 3], 1);
    assert_near(at_time(50.0, 0.125), [srgb(0.18); 3], 1);
    assert_near(at_time(60.0, 1.0 / 128.0), [srgb(0.09); 3], 1);
}

#[test]
fn bloom_spreads_from_what_is_bright_and_unlit_colours_stay_exact() {
    let picture = |light: f32, bloom| {
        let (mut list, square) = (stage(), Arc::new(square()));
        list.draw(
            &square,
            &Arc::new(glowing(Vec3::X * light)),
            at(0.0, 0.0, 0.0, Vec4::ONE),
        );
        list.draw(
            &square,
            &Arc::new(unlit()),
            at(1.1, 0.0, 0.0, Vec4::new(0.2, 0.4, 0.6, 1.0)),
        );
        (list.effects.bloom, list.effects.saturation) = (bloom, 1.2);
        list.effects.fog_density = 1e-4;
        Picture::of(&list)
    };
    let bright = picture(8.0, 0.5);
    let glow = [-0.7, -1.1, -1.8].map(|x| bright.at(x, 0.0)[0]);
    assert!(
        glow[0] > 120 && glow[0] > glow[1] && glow[1] > glow[2],
        "{glow:?}"
    );
    assert_eq!(bright.at(0.8, 0.0), [0.2, 0.4, 0.6].map(srgb));
    assert_eq!(picture(8.0, 0.0).at(-0.7, 0.0), BLACK);
    assert_eq!(picture(0.9, 0.5).at(-0.7, 0.0), BLACK);
}

#[test]
fn each_way_of_smoothing_changes_only_edges() {
    let greys = |smoothing, bloom| {
        let mut list = stage();
        let pose = Affine3A::from_rotation_z(0.2) * Affine3A::from_scale(Vec3::splat(2.0));
        let drawn = list.draw(
            &Arc::new(square()),
            &Arc::new(unlit()),
            Instance::new(pose, Vec4::ONE),
        );
        (list.effects.anti_aliasing, list.effects.bloom) = (smoothing, bloom);
        list.lighting.ambient_occlusion = true;
        let picture = Picture::of(&list);
        assert_eq!([picture.at(0.0, 0.0), picture.at(1.8, 0.0)], [WHITE, BLACK]);
        list.outlines.push(drawn);
        assert!(Picture::of(&list) != picture);
        picture
            .pixels()
            .filter(|pixel| (20..235).contains(&pixel[0]))
            .count()
    };
    for bloom in [0.0, 0.5] {
        assert_eq!(greys(AntiAliasing::Off, bloom), 0);
        for smoothing in [AntiAliasing::Msaa, AntiAliasing::Fxaa] {
            let count = greys(smoothing, bloom);
            assert!((60..300).contains(&count), "{smoothing:?}: {count}");
        }
    }
}
