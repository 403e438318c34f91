//! From components to pixels.

use glam::Vec3;
use safi_assets::{Assets, Camera, Color, Image, Material, Sky};
use safi_core::ecs::{Bundle, Entity};
use safi_core::{Engine, Frame, Shape, Transform};

use crate::support::Picture;

/// An engine whose camera sees what the stage's does.
pub(crate) fn engine() -> Engine {
    let mut engine = Engine::new();
    safi_assets::install(&mut engine).unwrap();
    let camera = (Camera::orthographic(4.0), Transform::at(0.0, 0.0, 10.0));
    engine.world_mut().spawn(camera);
    engine
}

/// The same against black, with no light.
pub(crate) fn dark_engine() -> Engine {
    let mut engine = engine();
    let sky = Sky::default()
        .with_intensity(0.0)
        .with_background(Color::BLACK);
    engine.world_mut().spawn(changed!(sky, sun = false));
    engine
}

/// A cube of this exact colour.
pub(crate) fn block(rgb: u32, side: f32, x: f32, y: f32, z: f32) -> impl Bundle {
    (
        Shape::cube(side),
        Color::hex(rgb),
        Material::unlit(),
        Transform::at(x, y, z),
    )
}

pub(crate) fn main_camera(engine: &Engine) -> Entity {
    let mut cameras = engine.world().read::<(Entity, &Camera)>().into_iter();
    cameras.next().unwrap().0
}

pub(crate) fn next_picture(engine: &mut Engine) -> Picture {
    engine.tick(&Frame::at_fps(60)).unwrap();
    Picture::of(engine.world().singleton().unwrap())
}

#[test]
fn an_unlit_colour_comes_out_as_written_and_follows_its_entity() {
    let mut engine = engine();
    let look = (Shape::cube(1.0), Color::hex(0xc86414), Material::unlit());
    let cube = engine
        .world_mut()
        .spawn((look, Transform::at(-1.0, 0.0, 0.0)));
    assert_eq!(next_picture(&mut engine).at(-1.0, 0.0), [0xc8, 0x64, 0x14]);

    let moved = (Color::hex(0x0a50ff), Transform::at(1.0, 0.0, 0.0));
    engine.world_mut().insert(cube, moved).unwrap();
    let picture = next_picture(&mut engine);
    assert_eq!(picture.at(1.0, 0.0), [0x0a, 0x50, 0xff]);
    assert_ne!(picture.at(-1.0, 0.0), [0xc8, 0x64, 0x14]);
}

#[test]
fn a_replaced_image_shows_in_the_next_frame() {
    let mut engine = engine();
    let assets = Assets::of(engine.world());
    let paint = |pixel| assets.add_image("paint", Image::from_fn(1, 1, |_, _| pixel));
    let material = changed!(Material::unlit(), texture = paint([200, 0, 0, 255]));
    engine.world_mut().spawn((Shape::cube(2.0), material));
    assert_eq!(next_picture(&mut engine).at(0.0, 0.0), [200, 0, 0]);
    paint([0, 90, 0, 255]);
    assert_eq!(next_picture(&mut engine).at(0.0, 0.0), [0, 90, 0]);
}

#[test]
fn the_built_in_light_leaves_a_grey_floor_grey() {
    let mut engine = Engine::new();
    safi_assets::install(&mut engine).unwrap();
    let above = Transform::at(0.0, 5.0, 3.0).looking_at(Vec3::ZERO);
    engine.world_mut().spawn((Camera::default(), above));
    engine
        .world_mut()
        .spawn((Shape::cuboid(20.0, 0.1, 20.0), Color::GRAY));
    let [red, green, blue] = next_picture(&mut engine).at(0.0, 0.0);
    assert!(
        red.abs_diff(blue) <= 6 && green.abs_diff(128) <= 12,
        "{red} {green} {blue}"
    );
}
