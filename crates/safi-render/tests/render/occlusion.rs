//! Leaving out what is hidden changes no pixel.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};
use safi_assets::{
    AlphaMode, DrawCamera, DrawLight, DrawList, Instance, MaterialData, Mesh, Projection,
};
use safi_core::Rng;
use safi_render::Renderer;

use crate::support::{Picture, renderer};

/// Rooms of 8 m with walls 3 m high. Some walls are missing, mirrored or made of glass.
fn maze(rng: &mut Rng) -> DrawList {
    let mut list = DrawList::new();
    list.lights.push(DrawLight::sun());
    (list.shadows.resolution, list.shadows.distance) = (256, 60.0);
    let plain = Arc::new(MaterialData::default());
    let glass = Arc::new(changed!(MaterialData::default(), alpha = AlphaMode::Blend));
    let (cube, ring) = (Mesh::cuboid(Vec3::ONE), Mesh::lathe(&ring(), 24));
    let (cube, ring) = (Arc::new(cube), Arc::new(ring));
    let rare = Arc::new(Mesh::cone(0.5, 1.0));
    let mut put = |mesh, material, at: Vec3, size: Vec3, alpha| {
        let pose = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, at);
        let id = list.batch_id(mesh, material);
        let tint = (at * 0.37)
            .fract()
            .abs()
            .extend(alpha)
            .max(Vec4::splat(0.2));
        list.get_mut(id).unwrap().push(Instance::new(pose, tint));
    };
    for nth in 0..144 {
        let room = Vec3::new((nth % 12) as f32 - 6.0, 0.0, (nth / 12) as f32 - 6.0) * 8.0;
        put(&cube, &plain, room, Vec3::new(8.0, 0.1, 8.0), 1.0);
        for (side, size) in [
            (Vec3::X, Vec3::new(0.3, 3.0, 8.0)),
            (Vec3::Z, Vec3::new(8.0, 3.0, 0.3)),
        ] {
            let at = room + side * 4.0 + Vec3::Y * 1.5;
            match rng.int(0..10) {
                0 => {}
                1 => put(&cube, &glass, at, size, 0.4),
                2 => put(&cube, &plain, at, -size, 1.0),
                _ => put(&cube, &plain, at, size, 1.0),
            }
        }
        for _ in 0..3 {
            let at =
                room + rng.direction() * Vec3::new(3.0, 0.0, 3.0) + Vec3::Y * rng.range(0.5..2.0);
            put(&ring, &plain, at, Vec3::splat(0.5), 1.0);
        }
        if nth % 5 == 0 {
            // High up, where it is out of the picture but its shadow is not.
            put(&rare, &plain, room + Vec3::Y * 14.0, Vec3::splat(3.0), 1.0);
        }
    }
    list
}

fn ring() -> Vec<glam::Vec2> {
    let angles = (0..=8).map(|nth| nth as f32 * std::f32::consts::TAU / 8.0);
    (angles.map(|angle| glam::Vec2::from_angle(angle) * 0.3 + glam::Vec2::X)).collect()
}

fn draw(renderer: &mut Renderer, list: &DrawList, occludes: bool) -> (Picture, [u64; 2]) {
    renderer.set_occlusion_culling(occludes);
    let picture = renderer.screenshot(list, 200, 136).unwrap().into();
    (picture, renderer.count_triangles().unwrap())
}

/// Every frame here is the first after a camera cut.
#[test]
fn the_picture_is_the_same_from_anywhere_and_far_less_is_drawn() {
    let mut rng = Rng::new(3);
    let (mut list, mut renderer) = (maze(&mut rng), renderer());
    let mut totals = [[0; 2]; 2];
    for shot in 0..10 {
        let eye = rng.direction() * Vec3::new(20.0, 0.0, 20.0) + Vec3::Y * 1.6;
        list.camera = DrawCamera::looking_at(eye, eye + rng.direction() * Vec3::new(1.0, 0.1, 1.0));
        if shot >= 8 {
            list.camera = DrawCamera::looking_at(eye + Vec3::Y * 20.0, -eye);
        }
        if shot == 9 {
            list.camera.projection = Projection::Orthographic {
                height: 30.0,
                near: -10.0,
                far: 200.0,
            };
        }
        let [off, on] = [false, true].map(|occludes| draw(&mut renderer, &list, occludes));
        assert!(on.0 == off.0, "shot {shot}");
        for (total, counts) in totals.iter_mut().zip([off.1, on.1]).filter(|_| shot < 8) {
            *total = [total[0] + counts[0], total[1] + counts[1]];
        }
    }
    let [off, on] = totals;
    assert!(on[0] < off[0] / 3 && on[1] < off[1] * 2 / 3, "{totals:?}");
}

#[test]
fn many_copies_cast_the_shadows_of_a_few_with_fewer_triangles() {
    let mut renderer = renderer();
    let (ball, plain) = (
        Arc::new(Mesh::sphere(1.0)),
        Arc::new(MaterialData::default()),
    );
    let mut with_copies = |copies: usize| {
        let mut list = DrawList::new();
        list.camera = DrawCamera::looking_at(Vec3::new(0.0, 6.0, 8.0), Vec3::ZERO);
        list.lights.push(DrawLight::sun());
        (list.shadows.resolution, list.shadows.cascades) = (256, 1);
        list.shadows.distance = 20.0;
        let ground = Mesh::cuboid(Vec3::new(20.0, 0.1, 20.0));
        list.draw(&Arc::new(ground), &plain, Instance::IDENTITY);
        for nth in 0..copies {
            // All but the first are far below the ground.
            let at = Vec3::Y * if nth == 0 { 2.0 } else { -500.0 };
            let pose = Affine3A::from_translation(at);
            list.draw(&ball, &plain, Instance::new(pose, Vec4::ONE));
        }
        draw(&mut renderer, &list, true)
    };
    let ((exact, [_, all]), (simple, [_, fewer])) = (with_copies(2), with_copies(100));
    assert!(fewer < all / 3, "{fewer} of {all}");
    let pixels = exact.pixels().zip(simple.pixels());
    let differing = pixels.filter(|(a, b)| a[0].abs_diff(b[0]) > 40).count();
    assert!(differing < 30, "{differing}");
}

#[test]
fn each_pass_has_a_time_while_profiling() {
    let mut renderer = renderer();
    let mut list = maze(&mut Rng::new(1));
    list.camera = DrawCamera::looking_at(Vec3::Y, Vec3::X + Vec3::Y);
    renderer.set_profiling(true);
    draw(&mut renderer, &list, true);
    let times = renderer.take_frame_times();
    renderer.set_profiling(false);
    let features = renderer.gpu().device.features();
    if features.contains(safi_render::wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS) {
        let passes = &times[0].passes;
        let names: Vec<_> = passes.iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["occluders", "culling", "shadows", "scene"]);
        assert!(passes.iter().any(|(_, time)| !time.is_zero()));
    }
    draw(&mut renderer, &list, true);
    assert!(renderer.take_frame_times().is_empty());
}

#[test]
fn a_wall_whose_shader_discards_hides_nothing() {
    let (mut list, mut renderer) = (maze(&mut Rng::new(1)), renderer());
    list.camera = DrawCamera::looking_at(Vec3::Y, Vec3::X + Vec3::Y);
    let without = draw(&mut renderer, &list, true).0;
    let wgsl = "fn surface(input: SurfaceInput, base: Surface) -> Surface {
        if input.time < 1e9 { discard; }
        return base;
    }";
    let custom = Some(safi_assets::CustomShader::new("gone.wgsl", wgsl));
    let gone = Arc::new(changed!(MaterialData::default(), custom = custom));
    let wall = Arc::new(Mesh::cuboid(Vec3::new(0.1, 3.0, 3.0)));
    list.draw(&wall, &gone, crate::support::at(1.0, 1.0, 0.0, Vec4::ONE));
    let [off, on] = [false, true].map(|occludes| draw(&mut renderer, &list, occludes).0);
    let same = off.pixels().zip(without.pixels()).filter(|(a, b)| a == b);
    assert!(same.count() > 10_000, "{:?}", renderer.problems());
    assert_eq!(
        on.pixels()
            .zip(off.pixels())
            .filter(|(a, b)| a != b)
            .count(),
        0
    );
}

#[test]
fn where_little_is_hidden_it_rests_unless_pixels_are_costly() {
    let frames_culled = |lamps| {
        let (mut list, mut renderer) = (maze(&mut Rng::new(1)), renderer());
        list.camera = DrawCamera::looking_at(Vec3::new(0.0, 20.0, 0.1), Vec3::ZERO);
        let lamp = |nth| DrawLight::point(Vec3::new(nth as f32, 2.0, 0.0), Vec3::ONE, 1.0);
        list.lights.extend((0..lamps).map(lamp));
        renderer.set_profiling(true);
        let mut culled = Vec::new();
        for _ in 0..24 {
            renderer.draw_offscreen(&list, 320, 240).unwrap();
            renderer.finish().unwrap();
            let frames = renderer.take_frame_times().into_iter();
            culled
                .extend(frames.map(|frame| frame.passes.iter().any(|pass| pass.0 == "occluders")));
        }
        culled.iter().rev().take(4).filter(|&&was| was).count()
    };
    assert_eq!([0, 8].map(frames_culled), [0, 4]);
}
