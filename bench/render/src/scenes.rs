//! The scenes in Safi.

use safi_assets::{
    AnimationPlayer, Assets, Camera, Color, DirectionalLight, DrawList, Image, Model, Pixels, Sky,
};
use safi_core::ecs::{Query, With, World};
use safi_core::glam::Vec3;
use safi_core::{AssetRoot, Clock, Engine, Frame, Mode, Phase, Shape, Transform};
use safi_render::{Gpu, Renderer};

use crate::Result;
use crate::spec::{self, Job, Scene};

pub fn run(job: &Job) -> Result<()> {
    // As in a game's own start, the GPU opens while the first frame loads what it needs.
    let gpu = std::thread::spawn(Gpu::headless);
    let mut engine = Engine::new();
    safi_assets::install(&mut engine)?;
    engine
        .world_mut()
        .set_singleton(AssetRoot(job.models.clone()));
    set_stage(engine.world_mut(), job.scene);
    populate(&mut engine, job.scene)?;
    engine.set_mode(Mode::Play);
    let frame = Frame::at_fps(60);
    engine.tick(&frame)?;
    if let Some(problem) = Assets::of(engine.world()).problems().pop() {
        return Err(problem.into());
    }

    let mut renderer = Renderer::new(&gpu.join().expect("opening a GPU does not panic")?);
    let mut draw = |engine: &Engine| {
        let list = engine.world().singleton::<DrawList>();
        renderer.draw_offscreen(list.expect("it is installed"), spec::WIDTH, spec::HEIGHT)
    };
    draw(&engine)?;
    if job.scene != Scene::FirstFrame {
        spec::time_frames(|| {
            engine.tick(&frame).expect("the frame runs");
            draw(&engine).expect("the frame is drawn");
        });
    }
    let picture = renderer.read_offscreen()?;
    if job.scene == Scene::FirstFrame {
        if !matches!(&picture.pixels, Pixels::Rgba8(pixels) if spec::brightness(pixels) > 0) {
            return Err("the first frame is empty".into());
        }
        println!("time {}", job.ms_since_launch());
    }
    Ok(picture.save_png(&job.picture)?)
}

fn set_stage(world: &mut World, scene: Scene) {
    let white = Assets::of(world).add_image("white", Image::from_fn(8, 4, |_, _| [255; 4]));
    world.spawn(
        Sky::image(white)
            .with_intensity(spec::AMBIENT_NITS)
            .with_background(Color::BLACK),
    );
    let (first_distance, distance) = scene.shadow_distances().unwrap_or_default();
    let mut sun = DirectionalLight::new(Color::WHITE, spec::SUN_LUX)
        .with_shadows(scene.shadow_distances().is_some());
    let maps = &mut sun.shadow_maps;
    (maps.cascades, maps.resolution) = (spec::CASCADES, spec::SHADOW_RESOLUTION);
    (maps.first_distance, maps.distance) = (first_distance, distance);
    world.spawn((
        sun,
        Transform::IDENTITY.looking_at(spec::SUN_DIRECTION.into()),
    ));
    world.spawn((Camera::perspective(45.0), camera_at(scene, 0)));
}

fn camera_at(scene: Scene, frame: u32) -> Transform {
    let (eye, target) = scene.camera(frame);
    Transform::from_position(eye.into()).looking_at(target.into())
}

fn populate(engine: &mut Engine, scene: Scene) -> Result<()> {
    let color = |[r, g, b]: [f32; 3]| Color::rgb(r, g, b);
    let at = |position: [f32; 3]| Transform::from_position(position.into());
    let world = engine.world_mut();
    match scene {
        Scene::CubesMoving | Scene::CubesStaticShadows => {
            let cube = |place| (Shape::cube(1.0), color(spec::CUBE_COLOR), at(place));
            world.spawn_batch(spec::cubes().map(cube));
        }
        Scene::Foxes => {
            let [x, y, z] = spec::GROUND_SIZE;
            world.spawn((
                Shape::cuboid(x, y, z),
                color(spec::GROUND_COLOR),
                at([0.0; 3]),
            ));
            world.spawn_batch(spec::foxes().map(|(place, start)| {
                (
                    Model::new(spec::FOX),
                    AnimationPlayer::new("Run").starting_at(start),
                    at(place).with_scale(Vec3::splat(spec::FOX_SCALE)),
                )
            }));
        }
        Scene::FirstFrame => _ = world.spawn((Model::new(spec::HELMET), at([0.0; 3]))),
    }
    match scene {
        Scene::CubesMoving => _ = engine.add_system(Phase::Game, spin)?,
        Scene::CubesStaticShadows => _ = engine.add_system(Phase::Game, circle)?,
        Scene::Foxes | Scene::FirstFrame => {}
    }
    Ok(())
}

fn spin(mut cubes: Query<&mut Transform, With<Shape>>) {
    let cubes = cubes.in_batches_of(16_384);
    cubes.par_each(|mut cube| cube.rotate_y(spec::FRAME_SECONDS));
}

fn circle(clock: &Clock, mut cameras: Query<&mut Transform, With<Camera>>) {
    for mut camera in &mut cameras {
        *camera = camera_at(Scene::CubesStaticShadows, clock.frame_count() as u32);
    }
}
