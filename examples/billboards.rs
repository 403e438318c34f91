//! A wood of flat pictures, which turn to the camera as it circles.

use safi::prelude::*;

fn set_up(assets: &Assets, rng: &mut Rng, mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(200.0, 0.2, 200.0),
        Color::hex(0x6f8f4f),
        Transform::at(0.0, -0.1, 0.0),
    ));
    let fir = safi::assets::Image::from_fn(64, 128, |x, y| {
        let (aside, bough) = (x.abs_diff(32), y % 28 / 2 + y / 28 * 5);
        match y {
            ..112 if aside <= bough => [30, 150 - (y % 28 * 2) as u8, 60, 255],
            112.. if aside < 4 => [90, 60, 35, 255],
            _ => [0; 4],
        }
    });
    let fir = Material::sprite(assets.add_image("fir", fir));
    for _ in 0..300 {
        let place = Transform::at(rng.range(-25.0..25.0), 1.5, rng.range(-25.0..25.0));
        commands.spawn((Billboard::new(1.5, 3.0).upright(), fir.clone(), place));
    }
    commands.spawn((Camera::default(), Transform::at(0.0, 7.0, 28.0)));
}

fn circle(dt: Dt, mut cameras: Query<&mut Transform, With<Camera>>) {
    for mut camera in &mut cameras {
        camera.position = Quat::from_rotation_y(0.2 * dt.seconds()) * camera.position;
        camera.look_at(Vec3::Y);
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, circle)
        .run()
}
