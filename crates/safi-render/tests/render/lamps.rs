//! Shadows of point, spot and area lights, and of a panorama's sun.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec3};
use safi_assets::{DrawLight, DrawList, Image, LightKind, MaterialData, Mesh, Pixels};

use crate::support::*;

fn lamp(position: Vec3) -> DrawLight {
    changed!(
        DrawLight::point(position, Vec3::ONE, 12.0),
        shadows = true,
        range = Some(30.0)
    )
}

/// A wall under a dark sky, with a tile 1 m in front of it.
fn wall_and_tile(material: MaterialData, tile: Vec2) -> DrawList {
    let mut list = wall(square(), matte(Vec3::ONE));
    (list.environment.intensity, list.lighting.light_shadows) = (0.0, 4);
    let cube = Arc::new(Mesh::cuboid(vec3(0.4, 0.4, 0.02)));
    list.draw(
        &cube,
        &Arc::new(material),
        at(tile.x, tile.y, 1.0, Vec4::ONE),
    );
    list
}

#[test]
fn a_shadow_falls_where_the_light_would_on_every_side_of_a_lamp() {
    // The first four are nearer to the wall's plane than to the lamp's axis, so other maps hold them.
    for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y, Vec2::ONE * 0.3] {
        let mut list = wall_and_tile(MaterialData::default(), Vec2::ZERO);
        let position = (-way * 0.7).extend(1.5);
        let Vec2 { x, y } = way * 1.4;
        let kinds = [
            LightKind::Point,
            LightKind::Spot {
                inner: 1.3,
                outer: 1.4,
            },
            LightKind::Area {
                width: 0.1,
                height: 0.1,
            },
        ];
        for kind in kinds {
            list.lights = vec![changed!(lamp(position), kind = kind, direction = -Vec3::Z)];
            let shadowed = Picture::of(&list);
            list.lights[0].shadows = false;
            let plain = Picture::of(&list);
            assert_eq!(shadowed.at(x, y), BLACK, "{way} {kind:?}");
            assert!(plain.at(x, y)[0] > 50, "{way} {kind:?}");
            assert_eq!(shadowed.at(-x, -y), plain.at(-x, -y), "{way} {kind:?}");
        }
    }
}

#[test]
fn materials_switch_casting_and_receiving_and_a_bulb_lets_its_light_out() {
    let behind_tile = |list: &mut DrawList| {
        list.lights = vec![lamp(vec3(-1.0, 0.0, 2.0))];
        Picture::of(list).at(1.0, 0.0)
    };
    let tile = |material| wall_and_tile(material, Vec2::ZERO);
    assert_eq!(behind_tile(&mut tile(MaterialData::default())), BLACK);
    let mut list = tile(changed!(MaterialData::default(), casts_shadows = false));
    let lit = behind_tile(&mut list);
    assert!(lit[0] > 50);
    let bulb = Arc::new(Mesh::sphere(0.1));
    list.draw(&bulb, &Arc::default(), at(-1.0, 0.0, 2.0, Vec4::ONE));
    assert_eq!(behind_tile(&mut list), lit);

    let mut list = tile(MaterialData::default());
    let deaf = Arc::new(changed!(matte(Vec3::ONE), receives_shadows = false));
    list.draw(&Arc::new(square()), &deaf, at(1.0, 0.0, 0.001, Vec4::ONE));
    assert_near(behind_tile(&mut list), lit, 1);
}

#[test]
fn the_budget_goes_to_the_lamp_that_shows_most() {
    let mut list = wall_and_tile(MaterialData::default(), Vec2::ZERO);
    list.lighting.light_shadows = 1;
    let red = changed!(lamp(vec3(-1.0, 0.0, 2.0)), color = Vec3::X);
    let blue = changed!(lamp(vec3(6.0, 0.0, 7.0)), color = Vec3::Z);
    for lights in [[red, blue], [blue, red]] {
        list.lights = lights.into();
        let picture = Picture::of(&list);
        assert_eq!(picture.at(1.0, 0.0)[0], 0);
        assert!(picture.at(-1.0, 0.0)[2] > 20);
    }
}

#[test]
fn equal_lamps_over_the_budget_still_cast_shadows() {
    let mut list = wall_and_tile(MaterialData::default(), Vec2::ZERO);
    let ways = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y];
    list.lights = ways
        .map(|way| changed!(lamp(way.extend(2.0)), intensity = 2.0))
        .into();
    list.lighting.light_shadows = 3;
    let picture = Picture::of(&list);
    let [a, b, _, d] = ways.map(|way| picture.at(-way.x, -way.y)[0]);
    assert!(a.max(b) + 5 < d, "{a} {b} {d}");
}

#[test]
fn a_map_is_drawn_again_only_when_something_on_its_side_moves() {
    let mut list = wall_and_tile(MaterialData::default(), Vec2::ZERO);
    list.lights = vec![lamp(vec3(-1.0, 0.0, 2.0))];
    let id = list.batch_id(&Arc::new(Mesh::sphere(0.1)), &Arc::default());
    for place in [Vec3::Z, Vec3::X * 99.0] {
        (list.get_mut(id).unwrap()).push(scaled(place, Vec3::ONE, Vec4::ONE));
    }
    let mut renderer = renderer();
    let mut frame = |list: &DrawList| {
        let picture = Picture::by(&mut renderer, list);
        (renderer.stats().light_shadow_maps_drawn, picture)
    };
    // The wall and the tile come to rest, and are then kept apart from the balls.
    for nth in 0..40 {
        *list.get_mut(id).unwrap().instance_mut(1) = at(99.0, nth as f32, 0.0, Vec4::ONE);
        list.camera.world_from_view.translation.z += 0.01;
        assert_eq!(frame(&list).0 > 0, nth == 0, "frame {nth}");
    }
    for y in [0.5, -0.5] {
        *list.get_mut(id).unwrap().instance_mut(0) = at(-0.6, y, 1.0, Vec4::ONE);
        let (drawn, picture) = frame(&list);
        assert!((1..=2).contains(&drawn), "{drawn}");
        assert_eq!(
            [picture.at(-0.2, 2.0 * y), picture.at(1.0, 0.0)],
            [BLACK; 2]
        );
        assert_ne!(picture.at(-0.2, -2.0 * y), BLACK);
    }
}

#[test]
fn an_area_light_gives_what_its_form_factor_says() {
    let mut list = wall(square(), matte(Vec3::splat(0.5)));
    list.environment.intensity = 0.0;
    let kind = LightKind::Area {
        width: 2.0,
        height: 2.0,
    };
    let light = DrawLight::point(Vec3::Z, Vec3::ONE, 4.0);
    list.lights = vec![changed!(light, kind = kind, direction = -Vec3::Z)];
    // It has 1 nit, and is one face of a cube round a point that is half a side from its middle.
    let form_factor = 4.0 / PI * 0.5_f32.sqrt() * 0.5_f32.sqrt().atan();
    assert_near(
        light_picture(&mut list).at(0.0, 0.0),
        [srgb(0.5 * form_factor); 3],
        2,
    );
    list.lights[0].direction = Vec3::Z;
    assert_eq!(Picture::of(&list).at(0.0, 0.0), BLACK);
}

#[test]
fn a_panoramas_sun_casts_shadows_and_is_as_bright_as_before() {
    // A spot 45° to the left of +Z, on the horizon.
    let pixel = |nth: usize| match (nth % 256, nth / 256) {
        (31..=32, 63..=64) => [700.0, 700.0, 700.0, 1.0],
        _ => [0.02, 0.02, 0.02, 1.0],
    };
    let pixels = Pixels::Rgba32F((0..256 * 128).flat_map(pixel).collect());
    let mut list = wall_and_tile(MaterialData::default(), Vec2::ZERO);
    list.environment.image = Some(Arc::new(Image {
        width: 256,
        height: 128,
        pixels,
    }));
    list.environment.intensity = 1.0;
    let soft = light_picture(&mut list);
    list.lighting.sky_shadows = true;
    let sharp = light_picture(&mut list);
    assert_near(sharp.at(-1.0, 0.0), soft.at(1.0, 0.0), 8);
    assert_near(sharp.at(1.0, 0.0), [srgb(0.02); 3], 4);
}
