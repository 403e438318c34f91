//! The two engines with the same duties: a clock, one fixed step a frame, and transforms.

use bevy_app::App;
use bevy_ecs::schedule::{Schedules, SingleThreadedExecutor};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;
use safi_core::{Engine, Frame, Mode};

use crate::harness::{Figures, compare_with_best, timed};

pub fn set_bevy_threads(count: usize) {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(count).build());
}

pub fn safi() -> Engine {
    let mut engine = Engine::new();
    engine.set_mode(Mode::Play);
    engine
}

/// The app with Bevy's default executors, and with single-threaded ones.
pub fn bevies(set_up: impl Fn(&mut App)) -> [App; 2] {
    [false, true].map(|single_threaded| {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        set_up(&mut app);
        if single_threaded {
            for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
        app.finish();
        app.cleanup();
        app
    })
}

pub fn time_frames(engine: &mut Engine, frames: u32) -> f64 {
    let frame = Frame::at_fps(60);
    timed(frames, || engine.tick(&frame).unwrap())
}

/// The time of a frame. All of them run the same number of frames.
pub fn race(engine: &mut Engine, apps: &mut [App], frames_a_sample: u32) -> Figures {
    compare_with_best(
        15,
        || time_frames(engine, frames_a_sample),
        apps,
        |app| timed(frames_a_sample, || app.update()),
    )
}
