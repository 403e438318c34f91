//! Images that are cast onto surfaces.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4, vec3};
use safi_assets::{DrawDecal, DrawLight, DrawList, Image};

use crate::support::*;

/// A white wall in light that makes it half as bright as white.
fn lit_wall() -> DrawList {
    let mut list = wall(square(), matte(Vec3::ONE));
    list.environment.intensity = 0.0;
    let lux = std::f32::consts::FRAC_PI_2;
    (list.lights).push(changed!(
        DrawLight::sun(),
        direction = Vec3::NEG_Z,
        color = Vec3::ONE,
        intensity = lux
    ));
    list
}

fn decal(x: f32, y: f32, z: f32, color: Vec4) -> DrawDecal {
    DrawDecal::new(Affine3A::from_translation(vec3(x, y, z)), color)
}

#[test]
fn a_decal_is_lit_as_its_surface_and_the_right_way_up() {
    let mut list = lit_wall();
    let corners = [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [0, 0, 0, 0],
    ];
    let image = Image::from_fn(16, 16, |x, y| corners[(x / 8 + y / 8 * 2) as usize]);
    let mut own = changed!(decal(0.0, 0.0, 0.0, Vec4::ONE), image = Some(image.into()));
    own.world_from_box = Affine3A::from_scale(vec3(2.0, 2.0, 1.0));
    list.decals.push(own);
    let (picture, half) = (light_picture(&mut list), srgb(0.5));
    assert_near(picture.at(-0.5, 0.5), [half, 0, 0], 1);
    assert_near(picture.at(0.5, 0.5), [0, half, 0], 1);
    assert_near(picture.at(-0.5, -0.5), [0, 0, half], 1);
    assert_near(picture.at(0.5, -0.5), [half; 3], 1);
    assert_near(picture.at(-1.1, 0.5), [half; 3], 1);

    list.lights.clear();
    assert_eq!(light_picture(&mut list).count_other_than(BLACK), 0);
    list.decals[0].emissive = Vec3::splat(0.25);
    assert_near(light_picture(&mut list).at(0.5, 0.5), [0, srgb(0.25), 0], 1);
}

#[test]
fn a_decal_lands_only_in_its_box_on_its_layer_and_on_what_faces_it() {
    let mut list = lit_wall();
    let plain = light_picture(&mut list);
    let mut backwards = decal(0.0, 0.0, 0.0, RED);
    backwards.world_from_box = Affine3A::from_rotation_y(3.0);
    list.decals = vec![
        decal(0.0, 0.0, 0.51, RED),
        changed!(decal(0.0, 0.0, 0.0, RED), layer = 1),
        changed!(decal(0.0, 0.0, 0.0, RED), layer = 200),
        decal(f32::NAN, 0.0, 0.0, RED),
        changed!(decal(0.0, 0.0, 0.0, RED), world_from_box = Affine3A::ZERO),
        backwards,
    ];
    assert!(light_picture(&mut list) == plain);
    list.decals.extend([
        decal(0.0, 0.0, 0.2, RED),
        decal(0.0, 0.0, 0.0, GREEN.with_w(0.5)),
    ]);
    assert_near(
        light_picture(&mut list).at(0.0, 0.0),
        [srgb(0.25), srgb(0.25), 0],
        1,
    );
}

#[test]
fn each_of_64_images_keeps_its_own_colour_as_more_come() {
    let mut list = lit_wall();
    list.lights.clear();
    let place = |nth: u8| [nth % 9, nth / 9].map(|cell| f32::from(cell) * 0.44 - 1.76);
    for count in [1, 5, 70] {
        for nth in list.decals.len() as u8..count {
            let [x, y] = place(nth);
            let mut own = decal(x, y, 0.0, Vec4::ONE);
            own.world_from_box *= Affine3A::from_scale(Vec3::splat(0.44));
            own.image = Some(Arc::new(Image::from_fn(2, 2, |_, _| {
                [40 + nth * 3, 9, 0, 255]
            })));
            list.decals.push(changed!(own, emissive = Vec3::ONE));
        }
        let picture = light_picture(&mut list);
        for nth in 0..count {
            let ([x, y], own) = (place(nth), [40 + nth * 3, 9, 0]);
            assert_near(picture.at(x, y), if nth < 64 { own } else { BLACK }, 1);
        }
    }
}
