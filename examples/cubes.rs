//! A hundred thousand cubes that all move in every frame, drawn in one call.

use safi::prelude::*;

const SIDE: u32 = 316;

fn set_up(mut commands: Commands) {
    commands.spawn_batch((0..SIDE * SIDE).map(|n| {
        let at = vec2((n % SIDE) as f32, (n / SIDE) as f32) - SIDE as f32 / 2.0;
        let color = Color::hsv(at.length() / 120.0, 0.65, 0.9);
        (Shape::cube(0.7), color, Transform::at(at.x, 0.0, at.y))
    }));
    let eye = Transform::at(0.0, 30.0, 70.0).looking_at(Vec3::ZERO);
    commands.spawn((Camera::default(), eye));
}

fn ripple(clock: &Clock, dt: Dt, mut cubes: Query<&mut Transform, With<Shape>>) {
    let seconds = clock.game_elapsed().as_secs_f32();
    cubes.par_each(|mut cube| {
        cube.position.y = 2.0 * (cube.position.xz().length() / 4.0 - 2.0 * seconds).sin();
        cube.rotate_y(dt.seconds());
    });
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::Game, ripple)
        .run()
}
