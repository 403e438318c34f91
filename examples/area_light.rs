//! A glowing panel that lights a robot and a polished floor.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    commands.spawn(Sky::dark());
    let floor = (
        Shape::cylinder(6.0, 0.2),
        Material::default().with_roughness(0.25),
    );
    commands.spawn((floor, Color::GRAY, Transform::at(0.0, -0.1, 0.0)));
    commands.spawn((
        Model::demo(),
        AnimationPlayer::new("Wave"),
        Transform::IDENTITY,
    ));
    let (color, width, height) = (Color::hex(0xffe2b8), 2.0, 1.4);
    commands.spawn((
        AreaLight::new(color, 25.0, width, height),
        // The light itself is not drawn.
        (Shape::cuboid(width, height, 0.01), color, Material::unlit()),
        Transform::at(-2.4, 1.2, 0.6).looking_at(Vec3::Y * 1.2),
    ));
    let eye = Transform::at(1.5, 2.2, 6.0).looking_at(vec3(-0.3, 0.7, 0.0));
    commands.spawn((Camera::default(), eye));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
