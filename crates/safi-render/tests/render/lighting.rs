use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use safi_assets::{
    Background, DrawCamera, DrawLight, DrawList, Image, LightKind, MaterialData, Mesh, Pixels,
    Texture,
};

use crate::support::*;

fn panorama(light: impl Fn(u32, u32) -> Vec3) -> Option<Arc<Image>> {
    let floats =
        (0..64 * 32).flat_map(|index| light(index % 64, index / 64).extend(1.0).to_array());
    Some(Arc::new(Image {
        width: 64,
        height: 32,
        pixels: Pixels::Rgba32F(floats.collect()),
    }))
}

fn chalk() -> MaterialData {
    changed!(MaterialData::default(), roughness = 1.0)
}

fn sun(direction: Vec3, intensity: f32, shadows: bool) -> DrawLight {
    changed!(
        DrawLight::sun(),
        direction = direction,
        intensity = intensity,
        shadows = shadows,
        color = Vec3::ONE
    )
}

fn dark_wall() -> DrawList {
    let mut list = wall(square(), chalk());
    list.environment.intensity = 0.0;
    list
}

#[test]
fn white_spheres_vanish_in_a_white_furnace() {
    let mut list = stage();
    list.environment.image = panorama(|_, _| Vec3::splat(0.5));
    list.environment.background = Background::Sky;
    let sphere = Arc::new(Mesh::sphere(0.6));
    for (y, metallic) in [(-1.0, 0.0), (1.0, 1.0)] {
        for (x, roughness) in [(-1.3, 0.0), (0.0, 0.5), (1.3, 1.0)] {
            let material = changed!(
                MaterialData::default(),
                metallic = metallic,
                roughness = roughness
            );
            list.draw(&sphere, &Arc::new(material), at(x, y, 0.0, Vec4::ONE));
        }
    }
    // Below its shoulder, the tone curve only takes off 0.04.
    for pixel in Picture::of(&list).pixels() {
        assert_near(pixel, [srgb(0.46); 3], 1);
    }
    list.draw(
        &sphere,
        &Arc::new(chalk()),
        at(0.0, 0.0, 2.0, Vec4::splat(0.5)),
    );
    assert!(
        Picture::of(&list).at(0.0, 0.0)[0] < srgb(0.3),
        "a grey sphere shows"
    );
}

#[test]
fn a_panorama_lights_and_shows_from_the_right_sides() {
    let mut list = stage();
    list.environment.background = Background::Sky;
    list.environment.image =
        panorama(|x, y| Vec3::new((x >= 32).into(), (y < 16).into(), 0.0) * 0.7);
    list.draw(
        &Arc::new(Mesh::sphere(1.0)),
        &Arc::new(chalk()),
        at(0.0, 0.0, 0.0, Vec4::ONE),
    );
    let picture = Picture::of(&list);
    assert_near(picture.at(1.8, 1.8), [srgb(0.7), srgb(0.7), 0], 1);
    assert_eq!(picture.at(-1.8, -1.8), BLACK);
    // A normal tilted by θ from the edge of a glowing half sky gets (1 + sin θ) / 2 of its light.
    assert_near(
        picture.at(0.5, -0.5),
        [srgb(0.7 * 0.766), srgb(0.7 * 0.234), 0],
        5,
    );
}

#[test]
fn lights_are_in_lux_and_candela() {
    let half_lit = [srgb(0.5 - 0.04); 3];
    let lit_by = |light, exposure| {
        let mut list = dark_wall();
        list.lights.push(light);
        list.exposure = exposure;
        Picture::of(&list).at(0.0, 0.0)
    };
    assert_near(lit_by(sun(Vec3::NEG_Z, PI / 2.0, false), 1.0), half_lit, 2);
    assert_near(
        lit_by(sun(Vec3::NEG_Z, PI * 500.0, false), 1e-3),
        half_lit,
        2,
    );
    assert_near(
        lit_by(sun(Vec3::new(3f32.sqrt(), 0.0, -1.0), PI, false), 1.0),
        half_lit,
        2,
    );
    let bulb = DrawLight::point(Vec3::Z * 2.0, Vec3::ONE, 2.0 * PI);
    assert_near(lit_by(bulb, 1.0), half_lit, 2);
    assert_eq!(lit_by(changed!(bulb, range = Some(1.9)), 1.0), BLACK);
}

#[test]
fn bright_light_follows_the_neutral_curve() {
    let material = changed!(
        chalk(),
        base_color = Vec4::W,
        emissive = Vec3::new(4.0, 1.0, 0.5)
    );
    let mut list = wall(square(), material);
    list.environment.intensity = 0.0;
    // Less 0.04, scaled to a peak of 0.9833, then 30.9% of the way to white.
    assert_near(
        Picture::of(&list).at(0.0, 0.0),
        [0.9833, 0.4683, 0.3825].map(srgb),
        1,
    );
}

#[test]
fn a_spot_lights_only_its_cone() {
    let mut list = dark_wall();
    let kind = LightKind::Spot {
        inner: 0.3,
        outer: 0.4,
    };
    list.lights.push(changed!(
        DrawLight::point(Vec3::Z * 2.0, Vec3::ONE, 6.0),
        kind = kind,
        direction = Vec3::NEG_Z
    ));
    let picture = Picture::of(&list);
    assert!(picture.at(0.5, 0.0)[0] > 150);
    assert_eq!(picture.at(0.95, 0.0), BLACK);
}

#[test]
fn each_of_many_lights_reaches_its_own_spot() {
    let place = |index: u32| {
        (
            (index % 8) as f32 / 2.0 - 1.75,
            (index / 8) as f32 / 2.0 - 1.75,
        )
    };
    let channel = |index: u32| index as usize % 3;
    for perspective in [false, true] {
        let mut list = dark_wall();
        if perspective {
            list.camera = DrawCamera::looking_at(Vec3::Z * 2.0 / (PI / 8.0).tan(), Vec3::ZERO);
        }
        list.lights.extend((0..64).map(|index| {
            let (x, y) = place(index);
            let light = DrawLight::point(Vec3::new(x, y, 0.15), Vec3::AXES[channel(index)], 0.04);
            changed!(light, range = Some(0.3))
        }));
        let picture = Picture::of(&list);
        for index in 0..64 {
            let (x, y) = place(index);
            let mut pixel = picture.at(x, y);
            assert!(
                std::mem::take(&mut pixel[channel(index)]) > 150,
                "light {index}"
            );
            assert_eq!(pixel, BLACK, "light {index}");
        }
    }
}

#[test]
fn a_mirrored_mesh_is_lit_like_its_twin() {
    let bumps = Image::from_fn(1, 1, |_, _| [190, 170, 230, 255]);
    let material = Arc::new(changed!(
        MaterialData::default(),
        normal_map = Some(Texture::new(Arc::new(bumps)))
    ));
    let mut mesh = Mesh::sphere(0.8);
    mesh.generate_tangents().unwrap();
    let mesh = Arc::new(mesh);
    // The longer batch is culled on the GPU.
    for len in [2, 100] {
        let mut list = stage();
        list.environment.intensity = 0.0;
        list.lights
            .push(sun(Vec3::new(0.0, -1.0, -1.0), 2.0, false));
        let id = list.batch_id(&mesh, &material);
        let batch = list.get_mut(id).unwrap();
        batch.resize(len);
        batch.instances_mut().fill(at(-1.0, 0.0, 0.0, Vec4::ONE));
        batch.instances_mut()[2..].fill(at(50.0, 0.0, 0.0, Vec4::ONE));
        Picture::of(&list);
        *list.get_mut(id).unwrap().instance_mut(1) =
            scaled(Vec3::X, Vec3::new(-1.0, 1.0, 1.0), Vec4::ONE);
        let picture = Picture::of(&list);
        assert!(picture.at(1.0, 0.3)[0] > 100);
        for step in 0..12 * 12 {
            let (x, y) = (10 + step % 12, 26 + step / 12);
            assert_near(picture.pixel(SIZE - 1 - x, y), picture.pixel(x, y), 2);
        }
    }
}

#[test]
fn the_sun_casts_shadows_without_acne() {
    let (caster, material) = (Arc::new(square()), Arc::new(chalk()));
    // The wall falls in the first cascade of the orthographic camera, and in later ones of the other.
    for (perspective, casters) in [(false, 1), (true, 1), (true, 100)] {
        let mut list = dark_wall();
        if perspective {
            list.camera = DrawCamera::looking_at(Vec3::Z * 2.0 / (PI / 8.0).tan(), Vec3::ZERO);
            list.shadows.first_distance = 2.0;
            list.shadows.distance = 16.0;
        }
        list.lights.push(sun(Vec3::new(1.0, 0.0, -1.0), 2.0, false));
        for _ in 0..casters {
            // Out of the camera's view.
            list.draw(&caster, &material, at(-5.0, 1.0, 6.0, Vec4::ONE));
        }
        let unshadowed = Picture::of(&list);
        list.lights[0].shadows = true;
        let shadowed = Picture::of(&list);
        assert!(unshadowed.at(1.0, 1.0)[0] > 150);
        assert_eq!(shadowed.at(1.0, 1.0), BLACK);
        for (x, y) in (0..SIZE * SIZE).map(|index| (index % SIZE, index / SIZE)) {
            if x < 34 || y > 30 {
                assert_near(shadowed.pixel(x, y), unshadowed.pixel(x, y), 1);
            }
        }
    }
}

#[test]
fn shadows_stand_still_while_the_camera_slides() {
    let mut list = dark_wall();
    list.shadows.resolution = 64;
    list.lights.push(sun(Vec3::new(1.0, 0.3, -1.0), 2.0, true));
    list.draw(
        &Arc::new(square()),
        &Arc::new(chalk()),
        at(-5.0, -1.5, 5.0, Vec4::ONE),
    );
    let before = Picture::of(&list);
    list.camera.world_from_view.translation.x += 3.0 * 4.0 / SIZE as f32;
    let after = Picture::of(&list);
    assert!(before.at(0.0, 0.0)[0] < 20);
    for (x, y) in (0..48 * 48).map(|index| (8 + index % 48, 8 + index / 48)) {
        assert_near(after.pixel(x - 3, y), before.pixel(x, y), 3);
    }
}

#[test]
fn shadow_maps_are_kept_until_something_moves() {
    let renderer = &mut renderer();
    let mut list = dark_wall();
    list.lights.push(sun(Vec3::new(1.0, 0.0, -1.0), 2.0, true));
    let id = list.batch_id(&Arc::new(square()), &Arc::new(chalk()));
    list.get_mut(id)
        .unwrap()
        .push(at(-5.0, 1.0, 6.0, Vec4::ONE));
    let first = Picture::by(renderer, &list);
    assert!(renderer.stats().shadow_maps_drawn > 0);
    assert!(Picture::by(renderer, &list) == first);
    assert_eq!(renderer.stats().shadow_maps_drawn, 0);

    *list.get_mut(id).unwrap().instance_mut(0) = at(-5.0, -1.0, 6.0, Vec4::ONE);
    let moved = Picture::by(renderer, &list);
    assert_eq!(
        (moved.at(1.0, -1.0), moved.at(1.0, 1.0)),
        (BLACK, first.at(1.0, -1.0))
    );
    list.get_mut(id).unwrap().clear();
    assert_eq!(
        Picture::by(renderer, &list).at(1.0, -1.0),
        first.at(1.0, -1.0)
    );
}
