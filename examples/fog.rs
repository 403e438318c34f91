//! Mist that lies on the ground between rows of pillars.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(400.0, 0.2, 400.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    for nth in 0..60 {
        let place = Transform::at([-3.0, 3.0][nth % 2], 3.0, (nth / 2) as f32 * -4.0);
        commands.spawn((Shape::cylinder(0.4, 6.0), Color::hex(0x906850), place));
    }
    let mist = Fog::new(Color::hex(0xd8dee6), 0.15).with_height(0.0, 0.5);
    commands.spawn((Camera::default(), mist, Transform::at(1.0, 2.5, 9.0)));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
