//! Billboards, and text and bars in the world.

use glam::{Vec3, vec2, vec3};
use safi_assets::{
    AntiAliasing, Billboard, Bloom, Camera, Color, Material, ScreenArea, WorldBar, WorldText,
};
use safi_core::Transform;

use crate::support::*;
use crate::world::{block, dark_engine, main_camera, next_picture};

#[test]
fn a_billboard_faces_each_camera_and_an_upright_one_stays_upright() {
    let mut engine = dark_engine();
    let (first, world) = (main_camera(&engine), engine.world_mut());
    world.insert(first, ScreenArea::split(0, 2)).unwrap();
    // From the side, and 60° up.
    let eye = Transform::at(-5.0, 8.660_254, 0.0).looking_at(Vec3::ZERO);
    world.spawn((Camera::orthographic(4.0), ScreenArea::split(1, 2), eye));
    let turned = Transform::IDENTITY
        .looking_at(Vec3::ONE)
        .with_scale(Vec3::splat(0.5));
    let sign = world.spawn((Billboard::new(2.0, 4.0), Material::unlit(), turned));
    assert_eq!(
        next_picture(&mut engine).count_other_than(BLACK),
        2 * 16 * 32
    );
    engine
        .world_mut()
        .insert(sign, Billboard::new(2.0, 4.0).upright())
        .unwrap();
    assert_eq!(
        next_picture(&mut engine).count_other_than(BLACK),
        16 * 32 + 16 * 16
    );
}

#[test]
fn a_bar_follows_its_entity_and_walls_hide_it_whatever_the_effects() {
    for effect in 0..3 {
        let mut engine = dark_engine();
        let (camera, world) = (main_camera(&engine), engine.world_mut());
        match effect {
            1 => world.insert(camera, Bloom::default()).unwrap(),
            2 => world.insert(camera, AntiAliasing::Fxaa).unwrap(),
            _ => {}
        }
        let bar = WorldBar::new(0.75, 1.0).with_color(Color::hex(0x20c040));
        let bar = changed!(bar, size = vec2(40.0, 4.0));
        let entity = world.spawn((bar, Transform::at(0.0, 0.0, 0.0)));
        // It hides all that is left of the pixel 24.
        world.spawn(block(0, 4.0, -2.5, 0.0, 3.0));
        let mut filled = |bar: WorldBar| {
            engine.world_mut().insert(entity, bar).unwrap();
            let picture = next_picture(&mut engine);
            Vec::from_iter((0..SIZE).filter(|&x| picture.pixel(x, 19) == [0x20, 0xc0, 0x40]))
        };
        assert_eq!(filled(bar), Vec::from_iter(24..42));
        assert_eq!(filled(bar.on_top()), Vec::from_iter(12..42));
        assert_eq!(filled(changed!(bar, range = 9.0)), [0; 0]);
        assert_eq!(
            filled(changed!(bar.on_top(), offset = vec3(0.0, 1.0, 11.0))),
            [0; 0]
        );
    }
}

#[test]
fn text_stands_on_its_point_at_any_size_of_picture() {
    let mut engine = dark_engine();
    let text = WorldText::new("I", 0.5).with_size(16.0);
    engine
        .world_mut()
        .spawn((text, Transform::at(1.0, 0.0, 0.0)));
    next_picture(&mut engine);
    let list = engine.world().singleton().unwrap();
    let inks = [(64, 64), (200, 128)].map(|(width, height)| {
        let image = renderer().screenshot(list, width, height).unwrap();
        let picture = Picture::from(image);
        let inked = (0..).zip(picture.pixels()).filter(|one| one.1 != BLACK);
        let point = [width / 2 + height / 4, height / 2 - height / 8].map(|at| at as i32);
        Vec::from_iter(inked.map(|(nth, _): (i32, _)| {
            [nth % width as i32 - point[0], nth / width as i32 - point[1]]
        }))
    });
    assert_eq!(inks[0], inks[1]);
    assert!(
        inks[0].len() > 8
            && inks[0]
                .iter()
                .all(|&[x, y]| x.abs() <= 2 && (-18..0).contains(&y))
    );
}
