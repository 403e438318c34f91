//! A material written in WGSL. With `Material::shader("lava.wgsl")` it would come from a file, and
//! the editor would reload it on each save.

use safi::prelude::*;

const LAVA: &str = "
fn surface(input: SurfaceInput, base: Surface) -> Surface {
    let glow = input.uniforms[0];
    let p = input.local_position * glow.w;
    let flow = sin(p.x + input.time) + sin(p.y + 1.7 * sin(p.z + 0.6 * input.time)) + sin(p.z + sin(p.x));
    let crack = 1.0 - smoothstep(0.0, 0.35, abs(flow));

    var out = base;
    out.emissive = glow.rgb * crack * crack;
    out.roughness = mix(0.35, 1.0, crack);
    return out;
}";

fn set_up(assets: &Assets, mut commands: Commands) {
    let mut lava = Material::shader(assets.add_shader("lava", LAVA));
    lava.uniforms[0] = Vec4::new(4.0, 0.7, 0.05, 18.0);
    let rock = Color::hex(0x302a28);
    commands.spawn((
        Shape::sphere(1.2),
        rock,
        lava.clone(),
        Transform::at(-1.5, 1.2, 0.0),
    ));
    commands.spawn((Shape::cube(1.6), rock, lava, Transform::at(1.5, 0.8, 0.0)));
    commands.spawn((
        Shape::cuboid(9.0, 0.2, 6.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    let eye = Transform::at(2.0, 3.2, 6.5).looking_at(Vec3::Y * 0.8);
    commands.spawn((Camera::default(), eye));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
