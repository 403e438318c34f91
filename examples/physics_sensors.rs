//! Sensors and contact events: balls take the colour of the last gate that they rolled through, and
//! vanish in an unseen one under the ramp.

use safi::prelude::*;

fn setup(mut commands: Commands) {
    commands.spawn((
        Camera::default(),
        Transform::at(2.0, 5.0, 13.0).looking_at(Vec3::ZERO),
    ));
    let tilt = Quat::from_rotation_z(-0.2);
    commands.spawn((
        Shape::cuboid(14.0, 0.3, 4.0),
        Color::GRAY,
        Body::fixed(),
        Transform::IDENTITY.with_rotation(tilt),
    ));
    for (x, color) in [(-2.0, Color::ORANGE), (3.0, Color::BLUE)] {
        let place = Transform::from_position(tilt * vec3(x, 1.15, 0.0)).with_rotation(tilt);
        commands.spawn((
            Shape::cuboid(0.3, 2.0, 4.0),
            color.with_alpha(0.4),
            Collider::auto().sensor(),
            place,
        ));
    }
    commands.spawn((
        Collider::cuboid(100.0, 2.0, 100.0).sensor(),
        Transform::at(0.0, -10.0, 0.0),
    ));
}

fn drop_ball(rng: &mut Rng, mut commands: Commands) {
    let place = Transform::at(-6.0, 3.0, rng.range(-1.5..1.5));
    commands.spawn((Shape::sphere(0.3), Color::WHITE, Body::dynamic(), place));
}

fn pass_gates(
    mut contacts: EventReader<Contact>,
    mut colors: Query<&mut Color>,
    mut commands: Commands,
) {
    for contact in contacts
        .read()
        .filter(|contact| contact.sensor && contact.began)
    {
        let (sensor, ball) = (contact.a, contact.b);
        match colors.get_pair_mut(sensor, ball) {
            Some((gate, paint)) => *paint = gate.with_alpha(1.0),
            None => commands.despawn(ball),
        }
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .add_system(Phase::Startup, setup)
        .add_system(Phase::FixedUpdate, (drop_ball.every_n(36), pass_gates))
        .run()
}
