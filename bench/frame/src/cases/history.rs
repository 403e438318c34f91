//! What rewinding and recording cost.

use std::hint::black_box;

use safi_core::ecs::Entity;
use safi_core::glam::Vec3;
use safi_core::{Engine, Frame, Shape, Transform};
use safi_physics::Body;
use safi_scene::{Recorder, RecordingStart, Replay, Seek, Timeline};

use super::engines::{safi, time_frames};
use super::iteration::Velocity;
use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[
    Case::new("history_overhead", 1.10, overhead),
    Case::new("seek_recent", 35.0, seek),
    Case::new("snapshot_100k", 2.0, snapshot),
    Case::new("restore_100k", 3.0, restore),
];

const COUNT: usize = 100_000;

/// 200 stacks of five boxes that never sleep.
fn stacks() -> Engine {
    let mut engine = safi();
    safi_physics::install(&mut engine).unwrap();
    let world = engine.world_mut();
    world.spawn((Shape::cuboid(100.0, 1.0, 100.0), Body::fixed()));
    for nth in 0..1000 {
        let (stack, level) = (nth / 5, nth % 5);
        let place = Transform::at(
            (stack % 20) as f32 * 1.5,
            1.0 + level as f32,
            (stack / 20) as f32 * 1.5,
        );
        world.spawn((Shape::cube(1.0), Body::dynamic().always_awake(), place));
    }
    engine
}

fn history() -> Timeline {
    let mut timeline = Timeline::new();
    timeline
        .keep_history(Some(Timeline::DEFAULT_BUDGET))
        .unwrap();
    timeline
}

fn time_ticks(timeline: &mut Timeline, engine: &mut Engine, frames: u32) -> f64 {
    timed(frames, || timeline.tick(engine, Frame::at_fps(60)).unwrap())
}

/// Two minutes of play. Each sample holds its share of keyframes and of the file's upkeep.
fn overhead() -> Figures {
    let path = std::env::temp_dir().join(format!("safi-bench-{}.rec", std::process::id()));
    let (mut on, mut off, mut timeline) = (stacks(), stacks(), history());
    let recorder = Recorder::create(&path, &RecordingStart::default()).unwrap();
    timeline.record(recorder).unwrap();
    let figures = compare(
        127,
        || time_ticks(&mut timeline, &mut on, 56),
        || time_frames(&mut off, 56),
    );
    timeline.finish_recording().unwrap();
    assert_eq!(
        Replay::open(&path).unwrap().frames(),
        off.clock().frame_count()
    );
    assert_eq!(on.checksum(), off.checksum());
    std::fs::remove_file(path).unwrap();
    figures
}

/// After two minutes of play, so that the budget is full. The longest seeks are those to the frames
/// that have a keyframe, since they start from the one before.
fn seek() -> Figures {
    let (mut engine, mut plain, mut timeline) = (stacks(), stacks(), history());
    let mut sums = vec![engine.checksum()];
    for _ in 0..7200 {
        time_ticks(&mut timeline, &mut engine, 1);
        sums.push(engine.checksum());
    }
    time_frames(&mut plain, 120);
    let recent = 7200 - 1800;
    let mut targets: Vec<_> = timeline
        .keyframe_steps()
        .filter(|&step| step > recent)
        .collect();
    targets.insert(0, recent);
    targets.push(7199);

    // The slowest of many timings would measure only the machine's noise, so each seek, and the
    // steps beside it, count by their best of three.
    let mut best = vec![(f64::INFINITY, f64::INFINITY); targets.len()];
    let keyframes: Vec<_> = timeline.keyframe_steps().collect();
    for _ in 0..3 {
        // Seeks through a thinned stretch leave keyframes, which would flatter the next round.
        if !timeline.keyframe_steps().eq(keyframes.iter().copied()) {
            break;
        }
        for (&step, (seek, frame)) in targets.iter().zip(&mut best).rev() {
            timeline.seek(&mut engine, Seek::Frame(0)).unwrap();
            *seek = seek.min(timed(1, || {
                timeline.seek(&mut engine, Seek::Step(step)).unwrap()
            }));
            *frame = frame.min(time_frames(&mut plain, 28));
            assert_eq!(engine.checksum(), sums[step as usize]);
        }
    }
    assert!(timeline.memory_used() <= timeline.budget());
    let (seeks, mut frames): (Vec<_>, Vec<_>) = best.into_iter().unzip();
    frames.sort_by(f64::total_cmp);
    Figures {
        safi: seeks.into_iter().fold(0.0, f64::max),
        peer: frames[frames.len() / 2],
    }
}

fn movers(count: usize) -> impl Iterator<Item = (Transform, Velocity)> {
    (0..count).map(|nth| (Transform::at(nth as f32, 0.0, 0.0), Velocity(Vec3::Y)))
}

fn crowd() -> (Engine, Vec<Entity>) {
    let mut engine = safi();
    let entities = engine.world_mut().spawn_batch(movers(COUNT));
    time_frames(&mut engine, 1);
    (engine, entities)
}

/// The time of `make`, without that of dropping what it made.
fn time_making<T>(mut make: impl FnMut() -> T) -> f64 {
    let mut made = None;
    timed(1, || made = Some(black_box(make())))
}

fn snapshot() -> Figures {
    let (mut engine, entities) = crowd();
    let columns: (Vec<_>, Vec<_>) = movers(COUNT).unzip();
    let figures = compare(
        101,
        || {
            // A snapshot copies only what has changed, so change it all.
            for (mut transform, velocity) in engine
                .world_mut()
                .query::<(&mut Transform, &mut Velocity)>()
            {
                (transform.position.y, velocity.0.x) = (velocity.0.x, velocity.0.x + 1.0);
            }
            time_frames(&mut engine, 1);
            time_making(|| engine.snapshot())
        },
        || time_making(|| columns.clone()),
    );

    let (saved, sum) = (engine.snapshot(), engine.checksum());
    entities
        .iter()
        .for_each(|&entity| _ = engine.world_mut().despawn(entity));
    engine.restore(&saved).unwrap();
    assert_eq!(engine.checksum(), sum);
    figures
}

/// Half of the 1% are deleted, from all over the table, and half are spawned. A restore also makes
/// the world transforms current, which spawning leaves to the next frame.
fn restore() -> Figures {
    let (mut engine, entities) = crowd();
    let (saved, sum) = (engine.snapshot(), engine.checksum());
    let ours = || {
        let world = engine.world_mut();
        entities
            .iter()
            .step_by(200)
            .for_each(|&entity| _ = world.despawn(entity));
        movers(COUNT / 200).for_each(|mover| _ = world.spawn(mover));
        time_frames(&mut engine, 1);
        let seconds = timed(1, || engine.restore(&saved).unwrap());
        assert_eq!(engine.checksum(), sum);
        seconds
    };
    let spawning = || {
        let mut fresh = safi();
        time_making(|| fresh.world_mut().spawn_batch(movers(COUNT)))
    };
    compare(31, ours, spawning)
}
