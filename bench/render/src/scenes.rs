//! The scenes in Safi.

use safi::assets::{DrawList, Image, Pixels};
use safi::prelude::*;
use safi::render::{Gpu, Renderer};

use crate::spec::{self, Job, Scene};
use crate::{Result, dungeon, new_shaders};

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
    renderer.set_background_compiling(job.scene == Scene::NewShaders { waits: false });
    let frame = || {
        game.tick().expect("the frame runs");
        draw(&mut renderer, &game).expect("the frame is drawn");
    };
    match job.scene {
        Scene::FirstFrame => {}
        Scene::NewShaders { .. } => new_shaders::time_worst_frame(frame),
        _ => spec::time_frames(frame),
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
            for (nth, mut camera) in (&mut cameras).into_iter().enumerate() {
                *camera = camera_at(scene, clock.frame_count() as u32, nth);
            }
        };
        app = app.add_system(Phase::Game, move_camera);
    }
    match scene {
        Scene::CubesMoving => app.add_system(Phase::FixedUpdate, spin),
        Scene::NewShaders { .. } => app.add_system(Phase::FixedUpdate, new_shaders::add_next),
        _ if scene.rooms().is_some() => dungeon::add_systems(app),
        _ => app,
    }
}

fn set_stage(world: &mut World, scene: Scene) {
    let mut graphics = Graphics::default();
    match scene {
        Scene::DungeonLit => graphics.light_shadows = Some(spec::dungeon::SHADOWED_LIGHTS as u32),
        Scene::DungeonHigh => graphics.quality = Quality::High,
        // Bevy draws these scenes without either.
        _ => (graphics.light_shadows, graphics.ambient_occlusion) = (Some(0), Some(false)),
    }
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
    let camera = |nth| (Camera::perspective(45.0), camera_at(scene, 0, nth));
    match scene {
        // Bevy's ambient occlusion does not work with MSAA, so both engines use FXAA.
        Scene::DungeonLit => _ = world.spawn((camera(0), Bloom::default(), AntiAliasing::Fxaa)),
        Scene::DungeonHigh => _ = world.spawn((camera(0), Bloom::default())),
        Scene::DungeonSplit => {
            (0..4).for_each(|nth| _ = world.spawn((camera(nth), ScreenArea::split(nth, 4))))
        }
        _ => _ = world.spawn(camera(0)),
    }
}

/// In a split screen, each player looks along another row of doorways, with as many knights in it.
fn camera_at(scene: Scene, frame: u32, player: usize) -> Transform {
    let (eye, target) = scene.camera(frame);
    let mut pose = Transform::from_position(eye.into()).looking_at(target.into());
    pose.position.z += player as f32 * spec::dungeon::ROOM;
    pose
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
        Scene::Particles => {
            // As many as the cubes, as large, and in the same space.
            let mut cloud = Particles::stream(25_000.0, 4.0).with_sizes([1.0]);
            cloud.colors = vec![color(spec::CUBE_COLOR), Color::RED];
            cloud.shape = EmitterShape::Cuboid {
                size: vec3(250.0, 25.0, 250.0),
            };
            (cloud.variation, cloud.prewarm) = (0.0, true);
            (cloud.gravity, cloud.drag, cloud.turbulence) = (Vec3::NEG_Y, 0.5, 1.0);
            world.spawn((cloud, at([0.0; 3])));
        }
        Scene::NewShaders { .. } => {}
        _ => dungeon::populate(world, scene),
    }
}

fn spin(mut cubes: Query<&mut Transform, With<Shape>>) {
    let cubes = cubes.in_batches_of(16_384);
    cubes.par_each(|mut cube| cube.rotate_y(spec::FRAME_SECONDS));
}
