//! A ball of polished steel that mirrors the pillars round it, also those behind the camera.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(30.0, 0.2, 30.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    commands.spawn((
        Shape::sphere(1.0),
        Material::metal(0.02),
        Transform::at(0.0, 1.0, 0.0),
    ));
    for nth in 0..10 {
        let place = Quat::from_rotation_y(nth as f32 * 0.628) * vec3(4.5, 1.5, 0.0);
        let color = Color::hsv(nth as f32 / 10.0, 0.7, 0.9);
        commands.spawn((
            Shape::cuboid(0.8, 3.0, 0.8),
            color,
            Transform::from_position(place),
        ));
    }
    commands.spawn((Camera::perspective(55.0), Transform::at(0.0, 1.8, 3.5)));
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
        .quality(Quality::High)
        .add_system(Phase::FixedUpdate, circle)
        .run()
}
