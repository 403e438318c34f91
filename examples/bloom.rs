//! Lamps that are brighter than white, and so glow.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    let mut night = Sky::default().with_intensity(0.04);
    night.sun = false;
    commands.spawn(night);
    commands.spawn((
        Shape::cuboid(60.0, 0.2, 60.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    for nth in 0..5 {
        let (color, strength) = (
            Color::hsv(nth as f32 * 0.17, 0.7, 1.0),
            (1 << nth) as f32 * 1.5,
        );
        let lamp = (
            Material::glowing(color, strength),
            PointLight::new(color, 0.1 * strength),
        );
        commands.spawn((
            Shape::sphere(0.25),
            lamp,
            Transform::at(nth as f32 * 1.4 - 2.8, 1.0, 0.0),
        ));
    }
    let eye = Transform::at(0.0, 2.0, 6.0).looking_at(Vec3::Y * 0.8);
    commands.spawn((Camera::default(), Bloom::default(), eye));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
