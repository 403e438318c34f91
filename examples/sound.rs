//! Sound that follows game time: a hum circles you, and Space rings a bell.
//!
//! Pause with F7, or drag the timeline back, and the sounds follow.

use std::f32::consts::TAU;

use safi::prelude::*;

fn setup(clips: &mut Clips, mut commands: Commands) {
    // A name that no clip has is a WAV or Ogg file in `assets`.
    clips.insert(
        "hum",
        Clip::from_fn(1.0, |t| {
            0.3 * (TAU * 110.0 * t + 2.0 * (TAU * 220.0 * t).sin()).sin()
        }),
    );
    clips.insert(
        "bell",
        Clip::from_fn(2.0, |t| 0.4 * (TAU * 660.0 * t).sin() * (-3.0 * t).exp()),
    );

    commands.spawn((
        Name::new("Floor"),
        Shape::cylinder(3.2, 0.1),
        Color::hex(0x8795a8),
        Transform::at(0.0, -0.05, 0.0),
    ));
    commands.spawn((
        Name::new("You"),
        Listener,
        Shape::capsule(0.3, 0.8),
        Transform::at(0.0, 0.7, 0.0),
    ));
    commands.spawn((
        Name::new("Hum"),
        Sound::new("hum").looping().spatial(2.0, 30.0),
        Shape::sphere(0.25),
        Color::hex(0xffb020),
        Transform::at(2.5, 1.0, 0.0),
    ));
}

fn circle(dt: Dt, mut sources: Query<&mut Transform, With<Sound>>) {
    for mut transform in &mut sources {
        transform.position = Quat::from_rotation_y(dt.seconds()) * transform.position;
    }
}

fn ring(input: Input, rng: &mut Rng, mut audio: Audio) {
    if input.pressed(Key::Space) {
        audio.play(Sound::new("bell").with_speed(rng.range(0.8..1.25)));
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .title("Sound")
        .mode(Mode::Play)
        .add_system(Phase::Startup, setup)
        .add_system(Phase::FixedUpdate, (circle, ring))
        .run()
}
