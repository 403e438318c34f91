//! A ray cast and an impulse: aim with A and D, and shoot the crates with Space.

use safi::prelude::*;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Gun;

fn setup(mut commands: Commands) {
    commands.spawn((
        Camera::default(),
        Transform::at(3.0, 5.0, 11.0).looking_at(Vec3::Y),
    ));
    commands.spawn((
        Shape::cuboid(24.0, 1.0, 24.0),
        Color::GRAY,
        Body::fixed(),
        Transform::at(0.0, -0.5, 0.0),
    ));
    commands.spawn((
        Gun,
        Shape::cuboid(0.3, 0.3, 1.2),
        Color::BLUE,
        Transform::at(0.0, 1.4, 5.0),
    ));
    for nth in 0..28 {
        let place = Transform::at((nth % 7) as f32 * 1.1 - 3.3, (nth / 7) as f32 + 0.5, -2.0);
        commands.spawn((
            Shape::cube(1.0),
            Color::hsv(nth as f32 / 200.0, 0.7, 0.95),
            Body::dynamic(),
            place,
        ));
    }
}

fn shoot(
    dt: Dt,
    actions: Actions,
    physics: Physics,
    guns: Query<&mut Transform, With<Gun>>,
    mut bodies: Query<&mut Body>,
) {
    for mut gun in guns {
        gun.rotate_y(-actions.value("aim") * dt.seconds());
        if actions.pressed("fire")
            && let Some(hit) = physics.cast_ray(gun.position, gun.forward(), 50.0, Filter::SOLIDS)
            && let Some(body) = bodies.get_mut(hit.body)
        {
            body.apply_impulse_at(gun.forward() * 20.0, hit.point);
        }
    }
}

/// Queries work in every mode, so the beam also follows edits.
fn show_beam(physics: Physics, guns: Query<&Transform, With<Gun>>, mut draw: Draw) {
    for gun in guns {
        let hit = physics.cast_ray(gun.position, gun.forward(), 50.0, Filter::SOLIDS);
        let end = gun.position + gun.forward() * hit.map_or(50.0, |hit| hit.distance);
        draw.line(gun.position, end, Color::RED);
        draw.shape(
            Shape::sphere(0.08),
            Transform::from_position(end),
            Color::WHITE,
        );
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .bind("aim", Binding::pair(Key::A, Key::D))
        .bind("fire", Key::Space)
        .add_system(Phase::Startup, setup)
        .add_system(Phase::Game, shoot)
        .add_system(Phase::OnStore, show_beam)
        .run()
}
