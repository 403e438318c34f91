//! Takes the sun out of a panorama, so that it can cast shadows as a light does.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec3, Vec4};
use safi_draw::DrawLight;

/// How far from the brightest pixel, in radians, the sun and its glare reach.
const REACH: f32 = 0.1;
/// What is brighter than the sky's mean by this factor belongs to the sun.
const GLARE: f32 = 8.0;
/// A spot with a smaller share of all the light is no sun.
const LEAST_SHARE: f32 = 0.1;

/// Dims the sun's pixels, and gives the light that they have lost. Without a sun nothing changes.
pub(crate) fn extract(size: UVec2, pixels: &mut [Vec4]) -> Option<DrawLight> {
    let width = size.x as usize;
    let polar = |row: usize| (row as f32 + 0.5) / size.y as f32 * PI;
    let solid_angle = |row| polar(row).sin() * TAU * PI / size.element_product() as f32;
    let direction = |index: usize| {
        let (ring, height) = polar(index / width).sin_cos();
        let (sin, cos) = (((index % width) as f32 + 0.5) / size.x as f32 * TAU - PI).sin_cos();
        Vec3::new(ring * sin, height, -ring * cos)
    };
    let brightness = |pixel: &Vec4| pixel.truncate().element_sum();
    let of_row =
        |(nth, row): (_, &[Vec4])| row.iter().map(brightness).sum::<f32>() * solid_angle(nth);
    let all: f32 = pixels.chunks(width).enumerate().map(of_row).sum();
    let limit = GLARE * all / (4.0 * PI);

    let bright = || (pixels.iter().map(brightness).enumerate()).filter(|&(_, own)| own > limit);
    let peak = direction(bright().max_by(|a, b| a.1.total_cmp(&b.1))?.0);
    let near = bright().filter(|&(index, _)| direction(index).dot(peak) > REACH.cos());
    let kept: Vec<_> = near.map(|(index, own)| (index, limit / own)).collect();
    let (mut color, mut towards) = (Vec3::ZERO, Vec3::ZERO);
    for &(index, kept) in &kept {
        let taken = pixels[index].truncate() * ((1.0 - kept) * solid_angle(index / width));
        color += taken;
        towards += direction(index) * taken.element_sum();
    }
    if color.element_sum() < LEAST_SHARE * all {
        return None;
    }
    (kept.iter()).for_each(|&(index, kept)| pixels[index] *= kept);
    let mut sun = DrawLight::sun();
    (sun.direction, sun.color, sun.intensity) = (-towards.normalize_or(peak), color, 1.0);
    Some(sun)
}
