//! The render benchmarks' scenes in Bevy. `bench-render` runs this program.
//!
//! Every set-up uses Vulkan alone, and no static-transform tracking where everything moves. The even
//! ones have a compute thread for each core, GPU culling only, and pipelines compiled on demand; the
//! odd ones have Bevy's own thread counts and background compilation, and CPU culling for models.
//! From 2 on the camera has a depth prepass and occlusion culling, and from 4 on the sun has too.

mod dungeon;
mod knights;
mod scenes;
#[allow(dead_code, reason = "the driver uses the rest")]
#[path = "../../render/src/spec/mod.rs"]
mod spec;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::app::PluginsState;
use bevy::asset::RenderAssetUsages;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{
    Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::settings::{Backends, WgpuSettings};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use spec::{Job, Scene};

const FRAMES_IN_FLIGHT: usize = 2;
const SIZE: Extent3d = Extent3d {
    width: spec::WIDTH,
    height: spec::HEIGHT,
    depth_or_array_layers: 1,
};

/// The latest picture that came back from the GPU, and when it first looked as it does.
#[derive(Default)]
struct Seen {
    pixels: Vec<u8>,
    brightness: u64,
    since_ms: f64,
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let job = Job::parse(&arguments).expect("run this through bench-render");
    if job.scene == Scene::Knights {
        return knights::run(&job);
    }
    let mut app = headless_app(&job);
    let target = new_target(app.world_mut());
    scenes::populate(&mut app, &job, target.clone());

    if job.scene != Scene::FirstFrame {
        scenes::wait_until_ready(&mut app);
        spec::time_frames(|| app.update());
        scenes::freeze(app.world_mut());
    }

    let seen = Arc::new(Mutex::new(Seen::default()));
    let (shared, clock) = (seen.clone(), job.clone());
    let note = move |mut picture: On<ReadbackComplete>| {
        let (mut seen, brightness) = (shared.lock().unwrap(), spec::brightness(&picture.data));
        if brightness.abs_diff(seen.brightness) > seen.brightness / 200 {
            (seen.brightness, seen.since_ms) = (brightness, clock.ms_since_launch());
        }
        seen.pixels = std::mem::take(&mut picture.data);
    };
    app.world_mut()
        .spawn(Readback::texture(target))
        .observe(note);
    let settled =
        |seen: &Seen| seen.brightness > 0 && job.ms_since_launch() > seen.since_ms + 700.0;
    while !settled(&seen.lock().unwrap()) {
        assert!(job.ms_since_launch() < 300e3, "nothing appeared");
        app.update();
    }

    let seen = std::mem::take(&mut *seen.lock().unwrap());
    if job.scene == Scene::FirstFrame {
        println!("time {}", seen.since_ms);
    }
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::MAIN_WORLD);
    let picture = Image::new(SIZE, TextureDimension::D2, seen.pixels, format, usage);
    let picture = picture.try_into_dynamic().expect("the format is plain");
    picture
        .to_rgb8()
        .save(&job.picture)
        .expect("the picture can be written");
}

fn headless_app(job: &Job) -> App {
    let mut threads = TaskPoolPlugin::default();
    if job.set_up.is_multiple_of(2) {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        threads.task_pool_options.compute.min_threads = cores;
    }
    let settings = WgpuSettings {
        backends: Some(Backends::VULKAN),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(threads)
        .set(AssetPlugin {
            file_path: job.models.to_string_lossy().into_owned(),
            ..default()
        })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: job.set_up.is_multiple_of(2),
            ..default()
        })
        .set(LogPlugin {
            level: bevy::log::Level::ERROR,
            ..default()
        })
        .disable::<WinitPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins);
    let frame = Duration::from_secs_f32(spec::FRAME_SECONDS);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app.insert_resource(Time::<Fixed>::from_duration(frame));

    // With no window to hold it back, the CPU would run ahead of the GPU without bound.
    let mut in_flight = VecDeque::new();
    let fence = move |device: Res<RenderDevice>, queue: Res<RenderQueue>| {
        in_flight.push_back(queue.submit([]));
        if in_flight.len() >= FRAMES_IN_FLIGHT {
            let wait = PollType::Wait {
                submission_index: in_flight.pop_front(),
                timeout: None,
            };
            device.poll(wait).expect("the GPU answers");
        }
    };
    app.sub_app_mut(RenderApp)
        .add_systems(Render, fence.in_set(RenderSystems::PostCleanup));

    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();
    app
}

fn new_target(world: &mut World) -> Handle<Image> {
    let (format, usage) = (
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut target = Image::new_uninit(SIZE, TextureDimension::D2, format, usage);
    target.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    world.resource_mut::<Assets<Image>>().add(target)
}
