//! A dark stage lit by circling bulbs and a spot, with an animated model that carries a light.

use safi::prelude::*;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Carousel;

fn set_up(mut commands: Commands) {
    commands.spawn(Sky::dark());
    commands.spawn((
        Shape::cylinder(5.0, 0.2),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    let eye = Transform::at(0.0, 3.0, 7.0).looking_at(Vec3::Y * 0.7);
    commands.spawn((Camera::default(), eye));
    commands.spawn((
        SpotLight::default(),
        Transform::at(1.0, 4.0, 3.0).looking_at(Vec3::Y),
    ));

    let robot = (
        Model::demo(),
        AnimationPlayer::new("Wave"),
        Transform::IDENTITY,
    );
    let robot = commands.spawn(robot).id();
    let antenna = commands.spawn(Attach::to("Antenna")).set_parent(robot).id();
    commands
        .spawn((
            PointLight::new(Color::ORANGE, 0.5),
            Transform::at(0.0, 0.5, 0.0),
        ))
        .set_parent(antenna);

    let carousel = commands.spawn((Carousel, Transform::IDENTITY)).id();
    for n in 0..12 {
        let turn = n as f32 / 12.0;
        let (color, at) = (
            Color::hsv(turn, 0.8, 1.0),
            Vec2::from_angle(turn * std::f32::consts::TAU) * 3.0,
        );
        let bulb = (
            Shape::sphere(0.06),
            color,
            Material::unlit(),
            PointLight::new(color, 1.5),
        );
        commands
            .spawn((bulb, Transform::at(at.x, 0.5, at.y)))
            .set_parent(carousel);
    }
}

fn turn(dt: Dt, mut carousels: Query<&mut Transform, With<Carousel>>) {
    for mut carousel in &mut carousels {
        carousel.rotate_y(0.5 * dt.seconds());
    }
}

fn caption(bulbs: Query<&PointLight>, mut draw: Draw) {
    let text = format_args!("{} point lights", bulbs.len());
    draw.text_at(vec2(0.5, 1.0), vec2(0.0, -16.0), 20.0, Color::WHITE, text);
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::Game, turn)
        .add_system(Phase::OnStore, caption)
        .run()
}
