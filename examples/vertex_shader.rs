//! A material that moves its own vertices. The shadow follows them.

use safi::prelude::*;

const JELLY: &str = "
fn move_vertex(input: VertexInput, base: Vertex) -> Vertex {
    let phase = base.position.y * 18.0 - input.time * 4.0;
    let along = vec3f(0.0, 1.0, 0.0) - base.normal * base.normal.y;
    return Vertex(base.position + base.normal * 0.03 * sin(phase), base.normal - along * 0.54 * cos(phase));
}

fn surface(input: SurfaceInput, base: Surface) -> Surface {
    return base;
}";

fn set_up(assets: &Assets, mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(30.0, 0.2, 30.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    let mut jelly = Material::shader(assets.add_shader("jelly", JELLY)).with_roughness(0.2);
    jelly.shader_reach = 0.03;
    commands.spawn((
        Shape::sphere(1.0),
        Color::PURPLE,
        jelly,
        Transform::at(0.0, 1.1, 0.0),
    ));
    commands.spawn((
        Camera::default(),
        Transform::at(1.0, 2.5, 4.5).looking_at(Vec3::Y * 0.8),
    ));
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
