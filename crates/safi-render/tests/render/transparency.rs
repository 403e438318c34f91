//! Cut-outs from afar, and glass that lies behind itself.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use safi_assets::{AlphaMode, Background, DrawLight, Image, MaterialData, Texture};

use crate::support::*;

/// Bars of this colour over `solid` of every 16 columns, with clear black between.
fn fence(side: u32, solid: u32, color: [u8; 4], alpha: AlphaMode) -> MaterialData {
    let image = Image::from_fn(
        side,
        side,
        |x, _| if x % 16 < solid { color } else { [0; 4] },
    );
    changed!(
        unlit(),
        base_color_map = Some(Texture::new(Arc::new(image))),
        alpha = alpha
    )
}

fn mean_light(picture: &Picture, channel: usize) -> f32 {
    let light = |pixel: [u8; 3]| {
        (0..=1000)
            .find(|&step| srgb(step as f32 / 1e3) >= pixel[channel])
            .unwrap() as f32
            / 1e3
    };
    picture.pixels().map(light).sum::<f32>() / (SIZE * SIZE) as f32
}

#[test]
fn a_fence_has_the_same_colour_and_cover_at_any_distance() {
    for alpha in [AlphaMode::Mask(0.5), AlphaMode::Mask(0.9), AlphaMode::Blend] {
        for (side, solid) in [(64, 3), (128, 3), (512, 3), (1024, 3), (1024, 12)] {
            let mut list = wall(square(), fence(side, solid, [255, 255, 0, 255], alpha));
            list.environment.background = Background::Color(Vec3::X);
            let picture = Picture::of(&list);
            let (red, cover) = (mean_light(&picture, 0), mean_light(&picture, 1));
            assert!(red > 0.98, "{alpha:?} darkens to {red} at {side}");
            assert!(
                (cover - solid as f32 / 16.0).abs() < 0.03,
                "{alpha:?} covers {cover} at {side}"
            );
        }
    }
}

#[test]
fn a_distant_fence_still_casts_its_share_of_shadow() {
    let lit_behind = |solid| {
        let mut list = wall(square(), MaterialData::default());
        list.environment.intensity = 0.0;
        let mut sun = DrawLight::sun();
        sun.direction = Vec3::new(-1.0, 0.0, -1.0).normalize();
        list.lights.push(sun);
        let material = Arc::new(fence(2048, solid, [255; 4], AlphaMode::Mask(0.5)));
        list.draw(
            &Arc::new(square()),
            &material,
            scaled(Vec3::new(6.0, 0.0, 6.0), Vec3::splat(5.0), Vec4::ONE),
        );
        mean_light(&Picture::of(&list), 1)
    };
    let [open, thin, closed] = [0, 4, 16].map(lit_behind);
    assert!(
        closed < 0.01 && (0.6..0.92).contains(&(thin / open)),
        "{open} {thin} {closed}"
    );
}

#[test]
fn the_near_face_of_two_sided_glass_is_on_top_from_either_side() {
    let mut mesh = square();
    let front: Vec<_> = mesh
        .positions
        .iter()
        .map(|&[x, y, _]| [x, y, 0.25])
        .collect();
    mesh.positions = front
        .iter()
        .copied()
        .chain(front.iter().map(|&[x, y, z]| [-x, y, -z]))
        .collect();
    mesh.indices.extend([4, 5, 6, 4, 6, 7]);
    mesh.colors = [
        [RED.with_w(0.75).to_array(); 4],
        [BLUE.with_w(0.75).to_array(); 4],
    ]
    .concat();
    (mesh.normals, mesh.tangents, mesh.uvs) = Default::default();
    let glass = changed!(unlit(), alpha = AlphaMode::Blend, double_sided = true);
    let (mesh, glass) = (Arc::new(mesh), Arc::new(glass));
    let mut list = stage();
    for (x, scale) in [
        (-1.2, Vec3::ONE),
        (0.0, Vec3::new(-1.0, 1.0, -1.0)),
        (1.2, Vec3::new(1.0, 1.0, -1.0)),
    ] {
        list.draw(&mesh, &glass, scaled(Vec3::X * x, scale, Vec4::ONE));
    }
    let (picture, near, far) = (Picture::of(&list), srgb(0.75), srgb(0.75 * 0.25));
    assert_near(picture.at(-1.2, 0.0), [near, 0, far], 2);
    assert_near(picture.at(0.0, 0.0), [far, 0, near], 2);
    assert_near(picture.at(1.2, 0.0), [far, 0, near], 2);
}
