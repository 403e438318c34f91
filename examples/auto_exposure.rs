//! The lamp turns bright or dim every three seconds, and the picture adapts as an eye would.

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
    commands.spawn(Model::demo());
    commands.spawn((
        PointLight::new(Color::WHITE, 4.0),
        Transform::at(1.5, 3.0, 2.0),
    ));
    let eye = Transform::at(0.0, 3.0, 4.0).looking_at(Vec3::Y * 0.6);
    commands.spawn((Camera::default(), AutoExposure::default(), eye));
}

fn switch(clock: &Clock, mut lamps: Query<&mut PointLight>) {
    for lamp in &mut lamps {
        lamp.intensity = [4.0, 150.0][(clock.steps() / 180 % 2) as usize];
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, switch)
        .run()
}
