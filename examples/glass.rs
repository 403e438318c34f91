//! A ball for each of a material's layers: glass, frosted glass, varnish, cloth, brushed metal and a film.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    let mut varnished = Material::default().with_roughness(0.8);
    varnished.layers.clearcoat = 1.0;
    let mut velvet = Material::default().with_roughness(1.0);
    velvet.layers.sheen = Color::hex(0xff9ad5);
    let mut brushed = Material::metal(0.2);
    brushed.layers.anisotropy = 0.8;
    let mut oily = Material::metal(0.15);
    oily.layers.iridescence = 1.0;
    let balls = [
        (Material::glass(0.0), Color::WHITE),
        (Material::glass(0.4), Color::hex(0xb8f0ff)),
        (varnished, Color::RED),
        (velvet, Color::hex(0x501040)),
        (brushed, Color::hex(0xe0c090)),
        (oily, Color::hex(0x505050)),
    ];
    for (nth, look) in balls.into_iter().enumerate() {
        let place = Transform::at(nth as f32 * 1.2 - 3.0, 0.5, 0.0);
        commands.spawn((Shape::sphere(0.5), look, place));
    }
    for nth in 0..400 {
        let (x, z) = (nth % 20, nth / 20);
        let color = [Color::WHITE, Color::GRAY][(x + z) % 2];
        let place = Transform::at(x as f32 * 0.5 - 4.75, -0.05, z as f32 * 0.5 - 7.0);
        commands.spawn((Shape::cuboid(0.5, 0.1, 0.5), color, place));
    }
    let eye = Transform::at(0.0, 3.0, 6.0).looking_at(Vec3::Y * 0.4);
    commands.spawn((Camera::perspective(40.0), eye));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
