//! The scenes in Safi.

use safi::assets::{DrawList, Image, Pixels};
use safi::prelude::*;
use safi::render::{Gpu, Renderer};

use crate::spec::{self, Job, Scene};
use crate::{Result, dungeon};

pub fn run(job: &Job) -> Result<()> {
    // As in a game's own start, the GPU opens while the first frame loads what it needs.
    let gpu = std::thread::spawn(Gpu::headless);
    let options = RunOptions::from_args(["bench", "--headless", "--play"])?;
    let mut game = app(job.scene).assets(&job.models).start(options)?;
    game.engine_mut().set_presenting(true);
    game.tick()?;
    if let Some(problem) = Assets::of(game.world()).problems().pop() {
        return Err(problem.into());
    }

    let mut renderer = Renderer::new(&gpu.join().expect("opening a GPU does not panic")?);
    draw(&mut renderer, &game)?;
    if job.scene != Scene::FirstFrame {
        spec::time_frames(|| {
            game.tick().expect("the frame runs");
            draw(&mut renderer, &game).expect("the frame is drawn");
        });
    }
    let picture = renderer.read_offscreen()?;
    if job.scene == Scene::FirstFrame {
        if !matches!(&picture.pixels, Pixels::Rgba8(pixels) if spec::brightness(pixels) > 0) {
            return Err("the first frame is empty".into());
        }
        println!("time {}", job.ms_since_launch());
    } else {
        print_profile(&mut renderer, &mut game)?;
    }
    Ok(picture.save_png(&job.picture)?)
}

fn draw(renderer: &mut Renderer, game: &Runner) -> Result<()> {
    let list = game.world().singleton::<DrawList>();
    Ok(renderer.draw_offscreen(list.expect("an app has one"), spec::WIDTH, spec::HEIGHT)?)
}

/// Says where the time of a few more frames goes, in milliseconds.
fn print_profile(renderer: &mut Renderer, game: &mut Runner) -> Result<()> {
    renderer.set_profiling(true);
    game.engine_mut().set_profiling(true);
    for _ in 0..5 {
        game.tick()?;
        draw(renderer, game)?;
    }
    let [seen, casting] = renderer.count_triangles()?;
    let draws = renderer.stats().draw_calls;
    eprintln!("  {draws} draws, {seen} triangles seen, {casting} casting shadows");
    let passes = renderer.take_frame_times().pop().map(|frame| frame.passes);
    let systems = game.engine_mut().schedule()?.systems.into_iter();
    let systems = systems.map(|system| (system.name, system.time)).collect();
    for (title, times) in [("GPU", passes.unwrap_or_default()), ("CPU", systems)] {
        let long = times.iter().filter(|(_, time)| time.as_micros() >= 50);
        let texts = long.map(|(name, time)| format!("{name} {:.2}", time.as_secs_f64() * 1e3));
        eprintln!("  {title}: {}", texts.collect::<Vec<_>>().join(", "));
    }
    Ok(())
}

fn app(scene: Scene) -> App {
    let mut app = App::new().add_system(Phase::Startup, move |world: &mut World| {
        set_stage(world, scene);
        populate(world, scene);
    });
    if scene.camera_moves() {
        let move_camera = move |clock: &Clock, mut cameras: Query<&mut Transform, With<Camera>>| {
            for mut camera in &mut cameras {
                *camera = camera_at(scene, clock.frame_count() as u32);
            }
        };
        app = app.add_system(Phase::Game, move_camera);
    }
    match scene {
        Scene::CubesMoving => app.add_system(Phase::FixedUpdate, spin),
        _ if scene.rooms().is_some() => dungeon::add_systems(app),
        _ => app,
    }
}

fn set_stage(world: &mut World, scene: Scene) {
    // Bevy draws these scenes without either.
    let mut graphics = Graphics::default();
    (graphics.light_shadows, graphics.ambient_occlusion) = (Some(0), Some(false));
    world.set_singleton(graphics);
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

fn populate(world: &mut World, scene: Scene) {
    let color = |[r, g, b]: [f32; 3]| Color::rgb(r, g, b);
    let at = |position: [f32; 3]| Transform::from_position(position.into());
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
        Scene::Dungeon | Scene::DungeonOver | Scene::DungeonBig | Scene::DungeonWalk => {
            dungeon::populate(world, scene.rooms().expect("it is a dungeon"));
        }
    }
}

fn spin(mut cubes: Query<&mut Transform, With<Shape>>) {
    let cubes = cubes.in_batches_of(16_384);
    cubes.par_each(|mut cube| cube.rotate_y(spec::FRAME_SECONDS));
}
