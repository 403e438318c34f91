//! Blocks under an overcast sky, where only their creases shade them. Space turns that off and on.

use safi::prelude::*;

fn set_up(rng: &mut Rng, mut commands: Commands) {
    let mut overcast = Sky::default().with_intensity(1.2);
    overcast.sun = false;
    commands.spawn(overcast);
    for nth in 0..400 {
        let place = vec3(
            (nth % 20) as f32 - 9.5,
            rng.range(-1.0..0.6),
            (nth / 20) as f32 - 14.0,
        );
        commands.spawn((
            Shape::cuboid(0.6, 2.0, 0.6),
            Color::hex(0xd8c8b0),
            Transform::from_position(place * 0.6),
        ));
    }
    commands.spawn((
        Camera::default(),
        Transform::at(2.0, 5.0, 4.0).looking_at(Vec3::ZERO),
    ));
}

fn switch(input: Input, graphics: &mut Graphics) {
    if input.pressed(Key::Space) {
        graphics.ambient_occlusion = Some(graphics.ambient_occlusion == Some(false));
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .quality(Quality::Medium)
        .add_system(Phase::OnUpdate, switch)
        .run()
}
