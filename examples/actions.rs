//! Input by meaning: one first-person walker for keyboard, mouse and gamepad.
//!
//! W A S D or the left stick walks, the mouse or the right stick looks, Tab frees the cursor and
//! F11 fills the screen.

use safi::prelude::*;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Gaze {
    yaw: f32,
    pitch: f32,
}

fn setup(window: &mut WindowOptions, rng: &mut Rng, mut commands: Commands) {
    window.capture_cursor = true;
    commands.spawn((
        Camera::default(),
        Gaze::default(),
        Transform::at(0.0, 1.7, 8.0),
    ));
    commands.spawn((
        Shape::cuboid(60.0, 0.2, 60.0),
        Color::hex(0x6f8f62),
        Transform::at(0.0, -0.1, 0.0),
    ));
    for _ in 0..60 {
        let place = Transform::at(rng.range(-25.0..25.0), 1.5, rng.range(-25.0..25.0));
        commands.spawn((
            Shape::cylinder(0.4, 3.0),
            Color::rgb(rng.range(0.5..1.0), 0.6, rng.f32()),
            place,
        ));
    }
}

fn walk(actions: Actions, dt: Dt, mut walkers: Query<(&mut Transform, &mut Gaze)>) {
    let (way, turn) = (actions.vector("walk"), actions.motion("look"));
    let speed = if actions.held("sprint") { 9.0 } else { 4.0 };
    for (mut transform, gaze) in &mut walkers {
        gaze.yaw -= turn.x;
        gaze.pitch = (gaze.pitch + turn.y).clamp(-1.5, 1.5);
        transform.rotation = Quat::from_euler(EulerRot::YXZ, gaze.yaw, gaze.pitch, 0.0);
        transform.position +=
            Quat::from_rotation_y(gaze.yaw) * vec3(way.x, 0.0, -way.y) * speed * dt.seconds();
    }
}

fn switch_window(actions: Actions, window: &mut WindowOptions) {
    window.capture_cursor ^= actions.pressed("free cursor");
    window.fullscreen ^= actions.pressed("full screen");
}

fn main() -> safi::Result<()> {
    App::new()
        .title("Actions")
        .editor(false)
        .bind("walk", Binding::wasd())
        .bind("walk", Binding::left_stick())
        .bind("look", Binding::mouse().scaled(0.003))
        .bind("look", Binding::right_stick().scaled(2.5))
        .bind("sprint", Key::ShiftLeft)
        .bind("sprint", GamepadAxis::RightTrigger)
        .bind("free cursor", Key::Tab)
        .bind("full screen", Key::F11)
        .add_system(Phase::Startup, setup)
        .add_system(Phase::Game, (walk, switch_window))
        .run()
}
