//! A monitor that shows what a second camera sees behind the wall.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(30.0, 0.2, 30.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    commands.spawn((
        Shape::cuboid(7.0, 3.5, 0.3),
        Color::hex(0x8898a8),
        Transform::at(0.0, 1.75, 0.0),
    ));
    commands.spawn((
        Model::demo(),
        AnimationPlayer::default(),
        Transform::at(0.0, 0.0, -9.0),
    ));

    let picture = RenderTexture::new("safi:monitor", 640, 360);
    let screen = Material::unlit().with_texture(picture.path.clone());
    commands.spawn((
        Shape::cuboid(3.4, 2.0, 0.1),
        Color::BLACK,
        Transform::at(0.0, 1.9, 0.2),
    ));
    commands.spawn((
        Shape::cuboid(3.2, 1.8, 0.1),
        screen,
        Transform::at(0.0, 1.9, 0.22),
    ));
    let watching = Transform::at(1.5, 2.0, -5.0).looking_at(vec3(0.0, 0.9, -9.0));
    commands.spawn((Camera::default(), picture, watching));
    commands.spawn((
        Camera::default(),
        Transform::at(2.5, 2.0, 5.5).looking_at(Vec3::Y * 1.6),
    ));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
