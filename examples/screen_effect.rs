//! A full-screen effect in WGSL: a ring that sweeps out over the ground, as a scanner's does.

#[path = "support/pillars.rs"]
mod pillars;

use safi::prelude::*;

const SCANNER: &str = "
fn effect(input: EffectInput) -> vec4f {
    let behind = (input.time * 6.0) % 25.0 - length(input.world_position.xz);
    let glow = select(0.0, exp(-behind * 0.8), behind > 0.0 && !input.is_background);
    return mix(input.color, input.uniforms[0], glow);
}";

fn set_up(assets: &Assets, mut commands: Commands) {
    pillars::spawn(&mut commands);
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
