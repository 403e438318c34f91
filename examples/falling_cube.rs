//! The smallest game: a cube falls onto the ground.

use safi::prelude::*;

fn setup(mut commands: Commands) {
    commands.spawn((Shape::cuboid(10.0, 0.2, 10.0), Body::fixed()));
    let above = Transform::at(0.0, 4.0, 0.0);
    commands.spawn((Shape::cube(1.0), Color::ORANGE, Body::dynamic(), above));
}

fn main() -> safi::Result<()> {
    App::new().add_system(Phase::Startup, setup).run()
}
