//! A room lit by the sun through one opening. Keys 1, 2 and 3 choose the quality.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    let walls = [
        (vec3(0.0, -0.1, 0.0), vec3(6.4, 0.2, 8.4), Color::WHITE),
        (vec3(-3.1, 1.5, 0.0), vec3(0.2, 3.0, 8.4), Color::RED),
        (vec3(3.1, 1.5, 0.0), vec3(0.2, 3.0, 8.4), Color::GREEN),
        (vec3(0.0, 1.5, -4.1), vec3(6.0, 3.0, 0.2), Color::WHITE),
        (vec3(0.0, 1.5, 4.1), vec3(6.0, 3.0, 0.2), Color::WHITE),
        (vec3(0.0, 3.1, -3.2), vec3(6.4, 0.2, 2.0), Color::WHITE),
        (vec3(0.0, 3.1, 1.9), vec3(6.4, 0.2, 4.6), Color::WHITE),
        (vec3(-1.4, 0.6, -2.6), Vec3::splat(1.2), Color::WHITE),
    ];
    for (middle, size, color) in walls {
        let shape = Shape::cuboid(size.x, size.y, size.z);
        commands.spawn((shape, color, Transform::from_position(middle)));
    }
    let ball = (Shape::sphere(0.7), Material::metal(0.05));
    commands.spawn((ball, Transform::at(1.2, 0.7, -1.5)));
    let sun = Transform::at(1.0, 3.0, -0.4).looking_at(Vec3::ZERO);
    commands.spawn((DirectionalLight::new(Color::WHITE, 3.0), sun));
    let eye = Transform::at(0.0, 1.6, 3.6).looking_at(Vec3::Y * 1.4);
    commands.spawn((Camera::perspective(55.0), eye));
}

fn choose_quality(input: Input, graphics: &mut Graphics, mut draw: Draw) {
    let keys = [Key::Digit1, Key::Digit2, Key::Digit3];
    let all = keys
        .into_iter()
        .zip([Quality::Low, Quality::Medium, Quality::High]);
    for (_, quality) in all.filter(|&(key, _)| input.pressed(key)) {
        graphics.quality = quality;
    }
    let text = format_args!("Quality: {} (1, 2, 3)", graphics.quality);
    draw.text(vec2(16.0, 16.0), 20.0, Color::WHITE, text);
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .quality(Quality::High)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::OnUpdate, choose_quality)
        .run()
}
