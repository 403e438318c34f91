//! A character on slopes, stairs and a lift. W A S D walks and Space jumps.

use safi::prelude::*;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Lift;

fn setup(mut commands: Commands) {
    commands.spawn((
        Camera::default(),
        Transform::at(0.0, 8.0, 13.0).looking_at(Vec3::ZERO),
    ));
    commands.spawn((
        Character::default(),
        Shape::capsule(0.4, 1.0),
        Color::ORANGE,
        Transform::at(0.0, 1.0, 4.0),
    ));
    commands.spawn((
        Lift,
        Body::kinematic(),
        Shape::cuboid(2.5, 0.3, 2.5),
        Color::YELLOW,
        Transform::at(3.5, 0.0, -2.0),
    ));
    commands.spawn((
        Body::dynamic().with_mass(15.0),
        Shape::cube(1.0),
        Color::PURPLE,
        Transform::at(3.0, 0.5, 4.0),
    ));

    let mut solid = |shape: Shape, color: Color, place: Transform| {
        _ = commands.spawn((shape, color, Body::fixed(), place))
    };
    solid(
        Shape::cuboid(24.0, 1.0, 16.0),
        Color::GRAY,
        Transform::at(0.0, -0.5, 0.0),
    );
    for step in 1..=7 {
        let height = 0.3 * step as f32;
        solid(
            Shape::cuboid(3.0, height, 0.6),
            Color::BLUE,
            Transform::at(0.0, height / 2.0, 1.5 - 0.6 * step as f32),
        );
    }
    for (x, degrees, color) in [(-3.5, 25_f32, Color::GREEN), (-6.5, 55.0, Color::RED)] {
        let tilt = Quat::from_rotation_x(degrees.to_radians());
        let place = Transform::from_position(vec3(x, 0.0, 1.5) + tilt * vec3(0.0, -0.15, -2.5));
        solid(
            Shape::cuboid(2.5, 0.3, 5.0),
            color,
            place.with_rotation(tilt),
        );
    }
}

fn steer(actions: Actions, heroes: Query<&mut Character>) {
    for hero in heroes {
        let stick = actions.vector("move");
        hero.walk(vec3(stick.x, 0.0, -stick.y) * 5.0);
        if actions.pressed("jump") && hero.is_grounded() {
            hero.jump(5.0);
        }
    }
}

fn run_lift(time: &Time, lifts: Query<&mut Transform, With<Lift>>) {
    for mut lift in lifts {
        lift.position.y = 1.2 - 1.2 * math::cos(time.fixed_elapsed);
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .bind("move", Binding::wasd())
        .bind("move", Binding::left_stick())
        .bind("jump", Key::Space)
        .add_system(Phase::Startup, setup)
        .add_system(Phase::FixedUpdate, (steer, run_lift))
        .run()
}
