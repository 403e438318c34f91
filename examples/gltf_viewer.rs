//! A model viewer made from the library. F1 lets the cube fall, and freezes it.
//!
//! ```text
//! cargo run --example gltf_viewer -- [FILE] [run options]
//! ```

use clap::Parser;
use safi::prelude::*;

#[derive(Parser)]
struct Arguments {
    /// A .gltf or .glb file; with none, the built-in demo
    file: Option<String>,
    #[command(flatten)]
    options: RunOptions,
}

/// With these derives it shows in the Inspector, is saved in scenes, and rewinds.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Spin {
    speed: f32,
}

fn spin(dt: Dt, mut spinners: Query<(&mut Transform, &Spin)>) {
    for (mut transform, spin) in &mut spinners {
        transform.rotate_y(spin.speed * dt.seconds());
    }
}

fn set_stage(world: &mut World, model: Model) -> safi::Result<()> {
    // Files come in any size, so make this one 2 m long and stand it on the origin.
    let mut placement = Transform::IDENTITY;
    let bounds = Assets::of(world).model(model.path.clone())?.bounds();
    if let Some(bounds) = bounds.filter(|bounds| bounds.size() != Vec3::ZERO) {
        placement.scale = Vec3::splat(2.0 / bounds.size().max_element());
        placement.position = -bounds.center().with_y(bounds.min.y) * placement.scale;
    }
    let model = world.spawn((
        Name::new("Model"),
        model,
        placement,
        AnimationPlayer::default(),
    ));
    let turntable = world.spawn((
        Name::new("Turntable"),
        Transform::IDENTITY,
        Spin { speed: 0.4 },
    ));
    world.set_parent(model, Some(turntable))?;

    let (ground, below) = (
        Shape::cuboid(10.0, 0.2, 10.0),
        Transform::at(0.0, -0.1, 0.0),
    );
    world.spawn((
        Name::new("Ground"),
        ground,
        below,
        Color::GRAY,
        Body::fixed(),
    ));
    let (cube, above) = (Shape::cube(0.6), Transform::at(2.1, 4.0, 0.0));
    world.spawn((
        Name::new("Falling Cube"),
        cube,
        above,
        Color::ORANGE,
        Body::dynamic(),
    ));
    let view = Transform::at(3.0, 3.3, 6.4).looking_at(vec3(0.6, 2.0, 0.0));
    world.spawn((Name::new("Camera"), Camera::default(), view));
    Ok(())
}

fn main() -> safi::Result<()> {
    let Arguments { file, options } = Arguments::parse();
    let model = file.map_or_else(Model::demo, Model::new);
    App::new()
        .title("glTF viewer")
        .assets(".")
        .add_plugin(|engine| set_stage(engine.world_mut(), model))
        .add_system(Phase::Game, spin)
        .run_with(options)
}
