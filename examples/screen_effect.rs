//! A full-screen effect in WGSL: a ring that sweeps out over the ground, as a scanner's does.

use safi::prelude::*;

const SCANNER: &str = "
fn effect(input: EffectInput) -> vec4f {
    let behind = (input.time * 6.0) % 25.0 - length(input.world_position.xz);
    let glow = select(0.0, exp(-behind * 0.8), behind > 0.0 && !input.is_background);
    return mix(input.color, input.uniforms[0], glow);
}";

fn set_up(assets: &Assets, mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(40.0, 0.2, 40.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    for nth in 0..36 {
        let place = Transform::at(
            (nth % 6) as f32 * 5.0 - 12.5,
            1.0,
            (nth / 6) as f32 * 5.0 - 12.5,
        );
        commands.spawn((
            Shape::cylinder(0.4, 2.0),
            Color::hsv(nth as f32 / 36.0, 0.4, 0.9),
            place,
        ));
    }
    let mut effect = ScreenEffect::new(assets.add_shader("scanner", SCANNER));
    effect.uniforms[0] = Color::hex(0x20e0ff).linear();
    commands.spawn((
        Camera::default(),
        effect,
        Transform::at(4.0, 9.0, 18.0).looking_at(Vec3::ZERO),
    ));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
