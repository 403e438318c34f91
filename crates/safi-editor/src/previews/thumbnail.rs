//! Small pictures of assets. They are drawn on the CPU, so that any thread can make them.

use egui::ecolor::linear_f32_from_gamma_u8;
use egui::{Color32, ColorImage, Rgba};
use safi_core::glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};
use safi_visual::{Bounds, Image, Pixels, Topology};

use super::sketch::{Part, Sketch, corners};

const SIDE: usize = 128;
const LIGHT: Vec3 = vec3(-0.4, 0.7, 0.6);

pub(super) fn of_image(image: &Image) -> ColorImage {
    let size = vec2(image.width as f32, image.height as f32);
    let uv = |nth: usize| (centre_of(nth) / SIDE as f32 - 0.5) * size.max_element() / size + 0.5;
    picture((0..SIDE * SIDE).map(uv).map(|uv| {
        match uv.cmpge(Vec2::ZERO).all() && uv.cmplt(Vec2::ONE).all() {
            true => sample(image, uv),
            false => Vec4::ZERO,
        }
    }))
}

/// From the front, the right and above.
pub(super) fn of_sketch(sketch: &Sketch) -> Option<ColorImage> {
    let turn = Quat::from_rotation_x(0.5) * Quat::from_rotation_y(-0.6);
    let seen = Bounds::around(corners(sketch.bounds?).map(|corner| turn * corner))?;
    let scale = 0.96 * SIDE as f32 / seen.size().xy().max_element();
    let to_pixels = Affine3A::from_translation(Vec3::splat(SIDE as f32 / 2.0))
        * Affine3A::from_scale(vec3(scale, -scale, scale))
        * Affine3A::from_rotation_translation(turn, -seen.center());
    let mut pixels = vec![(f32::NEG_INFINITY, Vec4::ZERO); SIDE * SIDE];
    for part in sketch
        .parts
        .iter()
        .filter(|part| part.mesh.topology == Topology::Triangles)
    {
        for &triangle in part.mesh.indices.as_chunks::<3>().0 {
            fill(
                &mut pixels,
                part,
                to_pixels * part.pose,
                triangle.map(|corner| corner as usize),
            );
        }
    }
    Some(picture(pixels.into_iter().map(|(_, color)| color)))
}

/// Each of the `pixels` is how near it is, and its colour.
fn fill(
    pixels: &mut [(f32, Vec4)],
    part: &Part,
    to_pixels: Affine3A,
    triangle: [usize; 3],
) -> Option<()> {
    let corner = |nth: usize| {
        Some(to_pixels.transform_point3((*part.mesh.positions.get(triangle[nth])?).into()))
    };
    let [a, b, c] = [corner(0)?, corner(1)?, corner(2)?];
    let across = (b - a).cross(c - a);
    let normal = (across * across.z.signum()).try_normalize()? * vec3(1.0, -1.0, 1.0);
    let painted = part
        .mesh
        .colors
        .get(triangle[0])
        .map_or(Vec4::ONE, |&own| own.into());
    let color = part.tint
        * painted
        * part.material.base_color
        * Vec3::splat(0.35 + 0.9 * normal.dot(LIGHT).max(0.0)).extend(1.0);
    // A map of the glow is not read, and without it the whole part would shine.
    let glow = part.material.emissive * f32::from(part.material.emissive_map.is_none());
    let uvs = triangle.map(|nth| {
        part.mesh.uvs[0]
            .get(nth)
            .map_or(Vec2::ZERO, |&uv| uv.into())
    });
    let (first, end) = (
        a.min(b).min(c).as_usizevec3(),
        a.max(b).max(c).ceil().as_usizevec3(),
    );
    for nth in (first.y..end.y.min(SIDE))
        .flat_map(|y| (first.x..end.x.min(SIDE)).map(move |x| y * SIDE + x))
    {
        let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.xy() - centre_of(nth));
        let shares = vec3(
            to_b.perp_dot(to_c),
            to_c.perp_dot(to_a),
            to_a.perp_dot(to_b),
        ) / across.z;
        let nearness = shares.dot(vec3(a.z, b.z, c.z));
        if shares.min_element() >= 0.0 && nearness > pixels[nth].0 {
            let uv = uvs[0] * shares.x + uvs[1] * shares.y + uvs[2] * shares.z;
            let texel = part
                .material
                .base_color_map
                .as_ref()
                .map_or(Vec4::ONE, |map| sample(&map.image, uv));
            pixels[nth] = (nearness, (color * texel + glow.extend(0.0)).with_w(1.0));
        }
    }
    Some(())
}

fn centre_of(nth: usize) -> Vec2 {
    vec2((nth % SIDE) as f32, (nth / SIDE) as f32) + 0.5
}

/// As linear light.
fn sample(image: &Image, uv: Vec2) -> Vec4 {
    let at = (uv.fract_gl() * vec2(image.width as f32, image.height as f32)).as_usizevec2();
    let nth = at.y * image.width as usize + at.x;
    let texel = match &image.pixels {
        Pixels::Rgba8(bytes) => (bytes.as_chunks().0.get(nth)).map(|&[r, g, b, a]| {
            Vec3::from([r, g, b].map(linear_f32_from_gamma_u8)).extend(f32::from(a) / 255.0)
        }),
        Pixels::Rgba32F(floats) => floats
            .as_chunks()
            .0
            .get(nth)
            .map(|&texel| Vec4::from_array(texel)),
    };
    texel.unwrap_or(Vec4::ONE)
}

fn picture(colors: impl Iterator<Item = Vec4>) -> ColorImage {
    let pixel = |color: Vec4| {
        Color32::from(Rgba::from_rgba_unmultiplied(
            color.x, color.y, color.z, color.w,
        ))
    };
    ColorImage::new([SIDE; 2], colors.map(pixel).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use safi_visual::{MaterialData, Mesh};

    use super::*;

    fn middle(paint: [f32; 4], glow: Vec3) -> [bool; 3] {
        let (mut mesh, mut material) = (Mesh::cuboid(Vec3::ONE), MaterialData::default());
        (mesh.colors, material.emissive) = (vec![paint; mesh.positions.len()], glow);
        let part = Part {
            mesh: Arc::new(mesh),
            material: Arc::new(material),
            pose: Affine3A::IDENTITY,
            tint: Vec4::ONE,
        };
        let pixel = of_sketch(&Sketch::new([part])).unwrap()[(SIDE / 2, SIDE / 2)];
        [pixel.r(), pixel.g(), pixel.b()].map(|level| level > 0)
    }

    #[test]
    fn a_thumbnail_shows_vertex_colours_and_glow() {
        let red = [1.0, 0.0, 0.0, 1.0];
        assert_eq!(middle(red, Vec3::ZERO), [true, false, false]);
        assert_eq!(middle(red, Vec3::Z), [true, false, true]);
    }
}
