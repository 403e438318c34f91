//! A map in a corner of the picture. The arrow on it is on a layer that the main camera leaves out.

#[path = "support/pillars.rs"]
mod pillars;

use safi::prelude::*;

const MAP_ONLY: u8 = 1;

#[derive(Component, Clone)]
struct Walker;

fn set_up(mut commands: Commands) {
    pillars::spawn(&mut commands);
    let walker = (
        Walker,
        Shape::capsule(0.4, 0.8),
        Color::ORANGE,
        Transform::at(5.0, 0.8, 0.0),
    );
    let walker = commands.spawn(walker).id();
    let behind = Transform::at(0.0, 2.0, 5.0).looking_at(Vec3::ZERO);
    let main = (
        Camera::perspective(60.0),
        CameraLayers::except([MAP_ONLY]),
        behind,
    );
    commands.spawn(main).set_parent(walker);

    let ahead =
        Transform::at(0.0, 4.0, 0.0).with_rotation(Quat::from_rotation_x(-90f32.to_radians()));
    let look = (Color::RED, Material::unlit(), Shadows::new(false, false));
    commands
        .spawn((Shape::cone(1.0, 3.0), look, RenderLayer(MAP_ONLY), ahead))
        .set_parent(walker);
    let above = Transform::at(0.0, 20.0, 0.0).looking_at(Vec3::ZERO);
    let corner = ScreenArea::new(vec2(0.76, 0.03), vec2(0.22, 0.36));
    commands.spawn((Camera::orthographic(30.0), corner, above));
}

fn circle(dt: Dt, mut walkers: Query<&mut Transform, With<Walker>>) {
    for mut walker in &mut walkers {
        walker.rotate_y(0.4 * dt.seconds());
        let step = walker.forward() * 2.0 * dt.seconds();
        walker.position += step;
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, circle)
        .run()
}
