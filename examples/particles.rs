//! A camp fire. Click to throw sparks. Pause with F7, and drag the timeline to see it all run backwards.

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
    for nth in 0..10 {
        let place = Quat::from_rotation_y(nth as f32 * 0.628) * vec3(0.5, 0.05, 0.0);
        commands.spawn((
            Shape::sphere(0.14),
            Color::GRAY,
            Transform::from_position(place),
        ));
    }
    commands.spawn((Particles::fire(), Transform::at(0.0, 0.15, 0.0)));
    commands.spawn((Particles::smoke(), Transform::at(0.0, 1.0, 0.0)));
    commands.spawn((
        PointLight::new(Color::hex(0xff9a50), 5.0),
        Transform::at(0.0, 0.7, 0.0),
    ));

    let mut embers = Particles::stream(20.0, 2.5)
        .with_sizes([0.03])
        .with_colors([Color::YELLOW, Color::ORANGE, Color::RED.with_alpha(0.0)]);
    (embers.speed, embers.turbulence, embers.brightness) = (1.3, 0.3, 8.0);
    commands.spawn((embers, Transform::at(0.0, 0.3, 0.0)));

    let eye = Transform::at(0.0, 1.8, 5.0).looking_at(Vec3::Y * 1.1);
    commands.spawn((Camera::default(), Bloom::default(), eye));
}

fn throw_sparks(input: Input, cameras: Query<(&Camera, &Transform)>, mut commands: Commands) {
    let Some(cursor) = input.cursor().filter(|_| input.pressed(MouseButton::Left)) else {
        return;
    };
    for (camera, &pose) in &cameras {
        let place = camera.ray(pose, cursor, input.view_size()).at(5.0);
        commands.spawn((
            Particles::sparks().then_despawn(),
            Transform::from_position(place),
        ));
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, throw_sparks)
        .run()
}
