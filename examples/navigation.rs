//! Agents chase you round the walls. Walk with WASD. The Gizmos menu can show the navigation mesh.

use safi::prelude::*;

#[derive(Component, Clone)]
struct Hero;

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(30.0, 1.0, 20.0),
        Color::GRAY,
        Body::fixed(),
        Transform::at(0.0, -0.5, 0.0),
    ));
    for (x, z) in [(-6.0, -3.0), (0.0, 3.0), (6.0, -3.0)] {
        commands.spawn((
            Shape::cuboid(0.6, 2.0, 14.0),
            Body::fixed(),
            Transform::at(x, 1.0, z),
        ));
    }
    let body = (Shape::capsule(0.4, 1.0), Character::default());
    let hero = commands
        .spawn((Hero, body, Color::GREEN, Transform::at(11.0, 0.9, -6.0)))
        .id();
    for nth in 0..16 {
        let place = Transform::at(
            -13.0 + (nth % 4) as f32 * 1.5,
            0.9,
            -8.0 + (nth / 4) as f32 * 1.5,
        );
        commands.spawn((NavAgent::following(hero), body, Color::RED, place));
    }
    commands.spawn((
        Camera::default(),
        Transform::at(0.0, 21.0, 13.0).looking_at(Vec3::Z),
    ));
}

fn walk(actions: Actions, mut heroes: Query<&mut Character, With<Hero>>) {
    for hero in &mut heroes {
        let stick = actions.vector("move");
        hero.walk(vec3(stick.x, 0.0, -stick.y) * 6.0);
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .bind("move", Binding::wasd())
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, walk)
        .run()
}
