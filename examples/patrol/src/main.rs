//! Two guards in a yard. Press F1 to play, and change `assets/yard.route` while they walk.

use patrol::{Patrol, PatrolPlugin};
use safi::prelude::*;

fn build_yard(mut commands: Commands) {
    let eye = Transform::at(0.0, 11.0, 13.0).looking_at(Vec3::ZERO);
    commands.spawn((Name::new("Camera"), Camera::default(), eye));
    let ground = (Shape::cuboid(16.0, 0.2, 14.0), Color::rgb(0.2, 0.24, 0.28));
    commands.spawn((Name::new("Ground"), ground, Transform::at(0.0, -0.1, 0.0)));
    let well = (Shape::cylinder(0.9, 1.0), Color::rgb(0.6, 0.6, 0.55));
    commands.spawn((Name::new("Well"), well, Transform::at(0.0, 0.5, 0.0)));
    for (name, route, x, z) in [
        ("Outer guard", "yard.route", -5.0, -4.0),
        ("Inner guard", "well.route", 0.0, -2.5),
    ] {
        let look = (Shape::capsule(0.3, 1.0), Color::WHITE);
        let place = Transform::at(x, 0.8, z);
        commands.spawn((Name::new(name), Patrol::on(route), look, place));
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .title("Patrol")
        .plugin(PatrolPlugin)
        .add_system(Phase::Startup, build_yard)
        .run()
}
