//! Several cameras in one world, and a camera's own shader.

use glam::{Vec2, Vec4, vec2};
use safi_assets::{
    Assets, Camera, CameraLayers, Color, Draw, Material, RenderLayer, RenderTexture, ScreenArea,
    ScreenEffect, Viewport,
};
use safi_core::ecs::{Bundle, World};
use safi_core::{Phase, Shape, Transform};

use crate::support::*;
use crate::world::{block, dark_engine, main_camera, next_picture};

const PURE_RED: [u8; 3] = [255, 0, 0];
const PURE_GREEN: [u8; 3] = [0, 255, 0];

fn camera_at(x: f32) -> impl Bundle {
    (Camera::orthographic(4.0), Transform::at(x, 0.0, 10.0))
}

#[test]
fn only_the_first_camera_without_an_area_is_drawn_and_insets_cover_it_in_order() {
    let mut engine = dark_engine();
    let world = engine.world_mut();
    for (rgb, x) in [(0xff0000, 0.0), (0x00ff00, 20.0), (0x0000ff, 40.0)] {
        world.spawn(block(rgb, 9.0, x, 0.0, 0.0));
    }
    world.spawn(camera_at(20.0));
    assert_eq!(next_picture(&mut engine).count_other_than(PURE_RED), 0);

    let area = |corner| ScreenArea::new(Vec2::splat(corner), Vec2::splat(0.5));
    engine
        .world_mut()
        .spawn((camera_at(20.0), area(0.25).with_order(1)));
    engine.world_mut().spawn((camera_at(40.0), area(0.5)));
    let picture = next_picture(&mut engine);
    let diagonal = [15, 16, 47, 48].map(|at| picture.pixel(at, at));
    assert_eq!(diagonal, [PURE_RED, PURE_GREEN, PURE_GREEN, [0, 0, 255]]);

    // A tool's camera takes the place of them all.
    engine.world_mut().init_singleton::<Viewport>().camera = Some(stage().camera);
    assert_eq!(next_picture(&mut engine).count_other_than(PURE_RED), 0);
}

#[test]
fn a_split_leaves_no_gap_for_any_number_of_players() {
    for players in 1..=9 {
        let mut engine = dark_engine();
        let first = main_camera(&engine);
        engine.world_mut().despawn(first);
        for nth in 0..players {
            let x = nth as f32 * 100.0;
            engine
                .world_mut()
                .spawn((camera_at(x), ScreenArea::split(nth, players)));
            let wall = (Shape::cuboid(50.0, 50.0, 1.0), Transform::at(x, 0.0, 0.0));
            engine
                .world_mut()
                .spawn((wall, Color::hex(nth as u32 + 100), Material::unlit()));
        }
        let mut blues: Vec<_> = next_picture(&mut engine)
            .pixels()
            .map(|pixel| pixel[2])
            .collect();
        blues.sort_unstable();
        blues.dedup();
        assert_eq!(blues, Vec::from_iter(100..100 + players as u8));
    }
}

#[test]
fn what_no_camera_covers_is_black_and_each_view_has_its_own_drawing() {
    let mut engine = dark_engine();
    let camera = main_camera(&engine);
    engine
        .world_mut()
        .spawn(block(0xff0000, 9.0, 0.0, 0.0, 0.0));
    next_picture(&mut engine);
    let right = ScreenArea::new(vec2(0.5, 0.0), vec2(0.5, 1.0));
    engine.world_mut().insert(camera, right).unwrap();
    let paint = move |world: &mut World| {
        let mut draw = Draw::of(world);
        draw.in_view(camera, |draw| {
            draw.rect(vec2(-4.0, 0.0), Vec2::splat(8.0), Color::hex(0x00ff00))
        });
        draw.rect(vec2(0.0, 60.0), vec2(64.0, 4.0), Color::WHITE);
    };
    engine.add_system(Phase::OnStore, paint).unwrap();
    let picture = next_picture(&mut engine);
    let top = [31, 32, 35, 36].map(|x| picture.pixel(x, 1));
    assert_eq!(top, [BLACK, PURE_GREEN, PURE_GREEN, PURE_RED]);
    assert!((0..SIZE).all(|x| picture.pixel(x, 62) == WHITE));
}

#[test]
fn a_camera_shows_only_its_layers_and_children_follow_their_parents() {
    let mut engine = dark_engine();
    let (camera, world) = (main_camera(&engine), engine.world_mut());
    world.spawn(block(0xff0000, 3.0, 0.0, 0.0, 0.0));
    let parent = world.spawn((RenderLayer(31), Transform::IDENTITY));
    let child = world.spawn(block(0x00ff00, 1.0, 0.0, 0.0, 5.0));
    world.set_parent(child, parent).unwrap();
    let mut seen = |layers: CameraLayers, layer| {
        engine.world_mut().insert(camera, layers).unwrap();
        engine
            .world_mut()
            .insert(parent, RenderLayer(layer))
            .unwrap();
        let picture = next_picture(&mut engine);
        [picture.at(0.0, 0.0), picture.at(1.0, 1.0)]
    };
    assert_eq!(seen(CameraLayers::except([]), 31), [PURE_GREEN, PURE_RED]);
    assert_eq!(seen(CameraLayers::except([31]), 31), [PURE_RED; 2]);
    assert_eq!(seen(CameraLayers::only([31]), 31), [PURE_GREEN, BLACK]);
    assert_eq!(seen(CameraLayers::only([31]), 2), [BLACK; 2]);
}

#[test]
fn a_material_shows_this_frames_picture_from_another_camera() {
    let mut engine = dark_engine();
    let world = engine.world_mut();
    // The monitor comes first, and is in that camera's view too.
    let monitor = (
        Shape::cube(4.0),
        Material::unlit().with_texture("safi:monitor"),
    );
    world.spawn(monitor.clone());
    world.spawn((monitor, Transform::at(20.0, -3.5, 0.0)));
    let far = world.spawn(block(0xc86414, 2.0, 19.0, 1.0, 0.0));
    let camera = world.spawn((camera_at(20.0), RenderTexture::new("safi:monitor", 32, 32)));
    let picture = next_picture(&mut engine);
    assert_eq!(
        [picture.at(-1.0, 1.0), picture.at(1.0, 1.0)],
        [[0xc8, 0x64, 0x14], BLACK]
    );

    engine
        .world_mut()
        .insert(far, Transform::at(21.0, 1.0, 0.0))
        .unwrap();
    engine
        .world_mut()
        .insert(camera, RenderTexture::new("safi:monitor", 256, 256))
        .unwrap();
    let picture = next_picture(&mut engine);
    assert_near(picture.at(1.0, 1.0), [0xc8, 0x64, 0x14], 1);
    assert_eq!(picture.at(-1.0, 1.0), BLACK);

    engine.world_mut().get_mut::<Camera>(camera).unwrap().active = false;
    assert_eq!(next_picture(&mut engine).count_other_than(BLACK), 0);
    assert!(Assets::of(engine.world()).problems().is_empty());
}

#[test]
fn a_screen_effect_gets_the_picture_and_its_depth_and_a_bad_one_keeps_the_last() {
    let mut engine = dark_engine();
    let (camera, assets) = (main_camera(&engine), Assets::of(engine.world()));
    engine
        .world_mut()
        .spawn(block(0xff0000, 2.0, 0.0, 0.0, 0.0));
    let mark = |mut draw: Draw| draw.rect(Vec2::ZERO, Vec2::splat(4.0), Color::WHITE);
    engine.add_system(Phase::OnStore, mark).unwrap();
    let source = "fn effect(input: EffectInput) -> vec4f {
        return vec4f(0.0, input.color.r, input.view_depth * input.uniforms[0].x, 0.0);
    }";
    let mut effect = ScreenEffect::new(assets.add_shader("tint", source));
    effect.uniforms[0] = Vec4::splat(0.05);
    for hdr in [false, true] {
        effect.hdr = hdr;
        engine.world_mut().insert(camera, effect.clone()).unwrap();
        let picture = next_picture(&mut engine);
        assert_near(picture.at(0.0, 0.0), [0, 255, srgb(0.45)], 1);
        assert_eq!(picture.pixel(1, 1), WHITE);
    }

    let mut own = safi_render::Renderer::new(renderer().gpu());
    let good = Picture::by(&mut own, engine.world().singleton().unwrap());
    assets.add_shader("tint", source.replace("input.color.r", "oops"));
    safi_assets::redraw(engine.world_mut());
    assert!(Picture::by(&mut own, engine.world().singleton().unwrap()) == good);
    assert!(own.problems()[0].to_string().starts_with("tint:2:27: "));
}
