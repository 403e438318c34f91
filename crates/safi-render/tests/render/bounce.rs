//! Light that is blocked and that bounces: ambient occlusion, probes and reflections.

use std::sync::Arc;

use glam::{Vec3, Vec4, vec3};
use safi_assets::{BatchId, DrawCamera, DrawLight, DrawList, MaterialData, Mesh, Projection};
use safi_render::Renderer;

use crate::support::*;

/// A closed room from -2 to 2 with walls 0.2 m thick, under a white sky, seen from inside. The
/// batch's first instance is the roof.
fn room(material: MaterialData) -> (DrawList, BatchId) {
    let mut list = stage();
    list.camera = DrawCamera::looking_at(Vec3::Z * 1.5, Vec3::ZERO);
    list.camera.projection = Projection::Perspective {
        fov_y: 1.8,
        near: 0.05,
    };
    (list.environment.image, list.lighting.bounce) = (Some(white_sky()), true);
    let id = list.batch_id(&Arc::new(Mesh::cuboid(Vec3::ONE)), &Arc::new(material));
    for way in [Vec3::Y, -Vec3::Y, Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
        let size = Vec3::splat(4.4) - way.abs() * 4.2;
        list.get_mut(id)
            .unwrap()
            .push(scaled(way * 2.1, size, Vec4::ONE));
    }
    // Ground far away makes the probes a metre apart, as in a level, and few.
    list.get_mut(id)
        .unwrap()
        .push(at(10.0, 0.0, 0.0, Vec4::ONE));
    list.effects.tone_mapping = safi_assets::ToneMapping::Clip;
    (list, id)
}

fn next_frame(renderer: &mut Renderer, list: &DrawList) -> Picture {
    renderer.draw_offscreen(list, SIZE, SIZE).unwrap();
    renderer.read_offscreen().unwrap().into()
}

fn brightest(picture: &Picture) -> u8 {
    picture.pixels().flatten().max().unwrap()
}

#[test]
fn a_closed_room_is_dark_and_its_light_follows_the_roof() {
    let (mut list, id) = room(matte(Vec3::splat(0.5)));
    let mut renderer = renderer();
    let closed = next_frame(&mut renderer, &list);
    assert!(brightest(&closed) <= 12, "{}", brightest(&closed));

    let roof = list.get(id).unwrap().instances()[0];
    *list.get_mut(id).unwrap().instance_mut(0) = at(10.0, 1.0, 0.0, Vec4::ONE);
    let frames = (1..=60).find(|_| {
        renderer.draw_offscreen(&list, SIZE, SIZE).unwrap();
        renderer.stats().probes_traced == 0
    });
    assert!(frames.is_some_and(|frames| frames > 1));
    let open = next_frame(&mut renderer, &list);
    // From the middle of a wall, the opening has a form factor of 0.19, and bounces add to that.
    let wall = open.pixel(32, 32)[0];
    assert!(
        (srgb(0.5 * 0.2)..srgb(0.5 * 0.33)).contains(&wall),
        "{wall}"
    );
    assert!(next_frame(&mut renderer, &list) == open);

    *list.get_mut(id).unwrap().instance_mut(0) = roof;
    assert!(brightest(&Picture::by(&mut renderer, &list)) <= 12);
}

#[test]
fn bounces_add_up_as_in_a_furnace() {
    let (list, _) = room(changed!(
        matte(vec3(0.5, 0.0, 0.0)),
        emissive = Vec3::splat(0.2)
    ));
    let [red, green, _] = Picture::of(&list).pixel(32, 32);
    assert_near(
        [red, green, green],
        [0.2 / (1.0 - 0.5), 0.2, 0.2].map(srgb),
        4,
    );
}

#[test]
fn a_lamp_lights_what_it_cannot_see_but_not_the_next_room() {
    let (mut list, _) = room(matte(Vec3::splat(0.5)));
    (list.environment.intensity, list.lighting.light_shadows) = (0.0, 1);
    let kind = safi_assets::LightKind::Spot {
        inner: 0.5,
        outer: 0.6,
    };
    let spot = changed!(
        DrawLight::point(Vec3::ZERO, Vec3::ONE, 20.0),
        kind = kind,
        shadows = true
    );
    list.lights = vec![changed!(spot, direction = Vec3::Z)];
    assert!(Picture::of(&list).pixel(32, 32)[0] > 60);
    (list.lights[0].position, list.lights[0].direction) = (Vec3::X * 5.0, -Vec3::X);
    assert!(brightest(&Picture::of(&list)) <= 12);
}

#[test]
fn a_mirror_shows_what_is_behind_the_camera() {
    let mirror = changed!(MaterialData::default(), metallic = 1.0, roughness = 0.0);
    let mut list = wall(square(), mirror);
    list.camera.world_from_view.translation.z = 1.0;
    (list.environment.intensity, list.lighting.bounce) = (0.0, true);
    let cube = Arc::new(Mesh::cuboid(Vec3::ONE));
    list.draw(&cube, &Arc::new(unlit()), at(1.0, 1.0, 30.0, GREEN));
    list.effects.tone_mapping = safi_assets::ToneMapping::Clip;
    let mut renderer = renderer();
    assert!(next_frame(&mut renderer, &list).at(1.0, 1.0)[1] < 20);
    list.lighting.reflections = true;
    let picture = next_frame(&mut renderer, &list);
    assert_near(picture.at(1.0, 1.0), [0, 255, 0], 6);
    assert_eq!([picture.at(0.3, 1.0), picture.at(1.0, 1.7)], [BLACK; 2]);
}

#[test]
fn what_rays_see_follows_random_changes_to_a_batch() {
    let mirror = changed!(MaterialData::default(), metallic = 1.0, roughness = 0.0);
    let mut list = wall(square(), mirror);
    list.camera.world_from_view.translation.z = 1.0;
    list.environment.intensity = 0.0;
    (list.lighting.bounce, list.lighting.reflections) = (true, true);
    // Something far away leaves few probes here.
    list.draw(
        &Arc::new(square()),
        &Arc::default(),
        at(0.0, 0.0, -12.0, Vec4::ONE),
    );
    let id = list.batch_id(
        &Arc::new(Mesh::cuboid(Vec3::splat(0.9))),
        &Arc::new(unlit()),
    );
    let (mut rng, mut renderer) = (safi_core::Rng::new(3), renderer());
    let cell = |nth: u32| [nth % 4, nth / 4].map(|at| at as f32 - 1.5);
    // These start in the tree of what rests, which a frame without bounces has emptied.
    next_frame(&mut renderer, &stage());
    let mut cells = vec![1, 4, 6, 9, 11, 14];
    for &nth in &cells {
        (list.get_mut(id).unwrap()).push(at(cell(nth)[0], cell(nth)[1], 2.0, GREEN));
    }
    for frame in 0..12 {
        let batch = list.get_mut(id).unwrap();
        let (nth, to) = (rng.range(0.0..8.0) as usize, rng.range(0.0..16.0) as u32);
        let instance = at(cell(to)[0], cell(to)[1], 2.0, GREEN);
        if nth >= cells.len() {
            batch.push(instance);
            cells.push(to);
        } else if to % 3 == 0 {
            batch.swap_remove(nth);
            cells.swap_remove(nth);
        } else {
            (*batch.instance_mut(nth), cells[nth]) = (instance, to);
        }
        let picture = next_frame(&mut renderer, &list);
        for nth in 0..16 {
            let is_seen = picture.at(cell(nth)[0], cell(nth)[1])[1] > 200;
            assert_eq!(is_seen, cells.contains(&nth), "frame {frame}, cell {nth}");
        }
    }
}

#[test]
fn occlusion_darkens_a_corner_and_leaves_a_plane_alone() {
    let (mut list, _) = room(matte(Vec3::splat(0.3)));
    list.lighting.bounce = false;
    let plain = Picture::of(&list);
    list.lighting.ambient_occlusion = true;
    let occluded = Picture::of(&list);
    assert_near(occluded.pixel(32, 32), plain.pixel(32, 32), 1);
    // The far wall meets the floor in row 46.
    let darkening = plain.pixel(32, 46)[0] - occluded.pixel(32, 46)[0];
    assert!((5..60).contains(&darkening), "{darkening}");
}

#[test]
fn the_ground_under_a_ball_is_not_black() {
    // The probes nearest to where they touch are all in the ball or under the ground.
    let mut list = DrawList::new();
    list.camera = DrawCamera::looking_at(vec3(2.0, 1.8, 3.0), Vec3::ZERO);
    let day = safi_assets::Image::from_fn(8, 8, |_, y| [u8::from(y < 4) * 255; 4]);
    (list.environment.image, list.lighting.bounce) = (Some(day.into()), true);
    let white = Arc::new(matte(Vec3::splat(0.8)));
    let ground = scaled(Vec3::NEG_Y * 0.1, vec3(30.0, 0.2, 30.0), Vec4::ONE);
    list.draw(&Arc::new(Mesh::cuboid(Vec3::ONE)), &white, ground);
    list.draw(
        &Arc::new(Mesh::sphere(1.0)),
        &white,
        at(0.0, 1.0, 0.0, Vec4::ONE),
    );
    let picture = light_picture(&mut list);
    let darkest = picture
        .pixels()
        .skip(SIZE as usize * 24)
        .flatten()
        .min()
        .unwrap();
    assert!(darkest > 60, "{darkest}");
}
