//! Names and health bars over characters that walk behind a wall.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(30.0, 0.2, 30.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    commands.spawn((
        Shape::cuboid(2.0, 3.5, 0.3),
        Color::hex(0xb8a890),
        Transform::at(0.0, 1.75, 0.0),
    ));
    for (nth, name) in ["Guard", "Archer", "Mage"].into_iter().enumerate() {
        let place = Quat::from_rotation_y(nth as f32 * 2.1) * vec3(3.0, 0.8, 0.0);
        commands.spawn((
            Shape::capsule(0.4, 0.8),
            Color::hsv(nth as f32 * 0.3, 0.6, 0.9),
            WorldText::new(name, 1.2),
            WorldBar::new(1.0 - 0.3 * nth as f32, 1.2),
            Transform::from_position(place),
        ));
    }
    commands.spawn((
        Camera::default(),
        Transform::at(0.0, 3.0, 9.0).looking_at(Vec3::Y),
    ));
}

fn circle(dt: Dt, mut walkers: Query<&mut Transform, With<WorldBar>>) {
    for mut walker in &mut walkers {
        walker.position = Quat::from_rotation_y(0.5 * dt.seconds()) * walker.position;
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, circle)
        .run()
}
