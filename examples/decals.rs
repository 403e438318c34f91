//! Images cast onto steps: a puddle, a scorch mark, and a glowing ring that slides over them.

use safi::prelude::*;

#[derive(Component, Clone)]
struct Sliding;

fn set_up(assets: &Assets, mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(30.0, 0.2, 30.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    for nth in 0..4 {
        let place = Transform::at(nth as f32 * 0.4, 0.075 + nth as f32 * 0.15, -0.5);
        commands.spawn((
            Shape::cuboid(3.4 - nth as f32 * 0.8, 0.15, 2.4),
            Color::hex(0xb8a890),
            place,
        ));
    }
    let downward = |x, z| Transform::at(x, 0.2, z).looking_at(vec3(x, 0.0, z));
    commands.spawn((Decal::spot(Color::BLACK, 1.6), downward(1.6, 1.6)));
    let mut puddle = Decal::spot(Color::hex(0x203040), 2.2);
    puddle.roughness = 0.05;
    commands.spawn((puddle, downward(-1.4, 1.8)));

    let rings = safi::assets::Image::from_fn(256, 256, |x, y| {
        let radius = vec2(x as f32 - 127.5, y as f32 - 127.5).length();
        let is_ink = (108.0..124.0).contains(&radius) || (80.0..86.0).contains(&radius);
        [255, 255, 255, u8::from(is_ink) * 255]
    });
    let mut ring = Decal::new(assets.add_image("rings", rings), 2.0, 2.0).with_color(Color::BLUE);
    (ring.size.z, ring.emissive_strength) = (1.5, 1.5);
    commands.spawn((Sliding, ring, downward(0.0, 0.0)));
    commands.spawn((
        Camera::default(),
        Transform::at(-1.5, 4.0, 5.5).looking_at(Vec3::ZERO),
    ));
}

fn slide(time: &Time, mut rings: Query<&mut Transform, With<Sliding>>) {
    for mut ring in &mut rings {
        ring.position.x = 2.0 * math::sin(time.fixed_elapsed * 0.7);
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, slide)
        .run()
}
