//! The built-in sky: a hazy day over a plain.
//!
//! Like a photographer's set, it has a quiet backdrop to stand a model against, and a richer
//! version of the same sky that only lights the model and shows in its reflections.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec3, Vec4};

const ZENITH: Vec3 = Vec3::new(0.17, 0.3, 0.6);
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
const HORIZON: Vec3 = Vec3::new(0.66, 0.71, 0.77);

/// A panorama one pixel wide: it is the same all the way round.
pub(crate) fn backdrop() -> (UVec2, Vec<Vec4>) {
    panorama(UVec2::new(1, 512), |ray| {
        clear_day(ray.y, Vec3::new(0.15, 0.152, 0.158))
    })
}

/// Banks of cloud keep the light nearly white and give metal something to reflect. They lie low,
/// so that they fill the sides of a model without washing out its shadow on the floor.
pub(crate) fn light() -> (UVec2, Vec<Vec4>) {
    // The bearing and height of each bank, its half width and half height, and its brightness.
    const BANKS: [(f32, f32, f32, f32, f32); 4] = [
        (-2.3, 0.5, 0.75, 0.26, 2.6),
        (1.9, 0.26, 0.6, 0.2, 2.3),
        (2.9, 0.16, 0.3, 0.12, 1.2),
        (-0.4, 0.36, 0.7, 0.18, 1.8),
    ];
    panorama(UVec2::new(128, 64), |ray| {
        let bearing = ray.x.atan2(-ray.z);
        // Lighter and darker ground, since an upright metal surface mostly reflects downward.
        let patches = (3.0 * bearing + 0.6).sin() * (1.0 - ray.y * ray.y);
        let mut light = clear_day(ray.y, Vec3::new(0.31, 0.29, 0.26) * (1.0 + 0.6 * patches));
        // A sky as blue as the backdrop would tint every grey floor.
        light = light.lerp(Vec3::splat(light.dot(LUMINANCE)), 0.6);
        let billow = (7.0 * bearing).sin() * 0.035 + (13.0 * bearing + 9.0 * ray.y).sin() * 0.02;
        for (middle, height, half_width, half_height, brightness) in BANKS {
            let across = ((bearing - middle + PI).rem_euclid(TAU) - PI) / half_width;
            let distance = across.hypot((ray.y + billow - height) / half_height);
            light += Vec3::new(1.0, 0.93, 0.8) * brightness * smoothstep((1.0 - distance) * 1.6);
        }
        light
    })
}

/// The light from a direction whose y is `height`.
fn clear_day(height: f32, ground: Vec3) -> Vec3 {
    let sky = ZENITH.lerp(HORIZON, (-4.5 * height.max(0.0)).exp());
    let plain = ground.lerp(HORIZON, 0.45 * (9.0 * height.min(0.0)).exp());
    plain.lerp(sky, smoothstep((height + 0.06) / 0.09))
}

fn panorama(size: UVec2, light: impl Fn(Vec3) -> Vec3) -> (UVec2, Vec<Vec4>) {
    let pixel = |index| {
        let uv = (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
        let (ring, height) = (uv.y * PI).sin_cos();
        let (sin, cos) = ((uv.x - 0.5) * TAU).sin_cos();
        light(Vec3::new(ring * sin, height, -ring * cos)).extend(1.0)
    };
    (size, (0..size.element_product()).map(pixel).collect())
}

fn smoothstep(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}
