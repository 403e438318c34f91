//! The cost of a frame itself, and of calling systems.

use bevy_app::Update;
use bevy_time::{Fixed, Time};
use safi_core::ecs::{Component, Query};
use safi_core::{Engine, Phase};

use super::engines::{bevies, race, safi, time_frames};
use crate::harness::{Case, Figures, compare};

pub const CASES: &[Case] = &[
    Case::against_bevy("frame_empty", 0.75, empty),
    Case::against_bevy("systems_100", 0.6, || tiny_systems(100)),
    Case::against_bevy("systems_1000", 0.5, || tiny_systems(1000)),
    Case::new("scaling_systems", 12.0, scaling),
];

#[derive(Component, bevy_ecs::component::Component, Clone)]
struct Count(u64);

fn empty() -> Figures {
    let (mut engine, mut apps) = (safi(), bevies(|_| {}));
    let figures = race(&mut engine, &mut apps, 1000);
    for app in &apps {
        let time = app.world().resource::<Time<Fixed>>();
        let steps = time.elapsed().div_duration_f64(time.timestep()).round() as u64;
        // Bevy's first frame has no length.
        assert_eq!(steps + 1, engine.clock().steps());
    }
    figures
}

fn counting(systems: u32) -> Engine {
    let mut engine = safi();
    engine.world_mut().spawn(Count(0));
    for _ in 0..systems {
        let count =
            |mut counts: Query<&mut Count>| counts.iter_mut().for_each(|count| count.0 += 1);
        engine.add_system(Phase::OnUpdate, count).unwrap();
    }
    engine
}

fn tiny_systems(systems: u32) -> Figures {
    let mut engine = counting(systems);
    let mut apps = bevies(|app| {
        app.world_mut().spawn(Count(0));
        for _ in 0..systems {
            let count = |mut counts: bevy_ecs::system::Query<&mut Count>| {
                counts.iter_mut().for_each(|mut count| count.0 += 1)
            };
            app.add_systems(Update, count);
        }
    });
    let figures = race(&mut engine, &mut apps, 50_000 / systems);
    let ours = engine.world().read::<&Count>().single().unwrap().0;
    for world in apps.iter_mut().map(|app| app.world_mut()) {
        assert_eq!(world.query::<&Count>().single(world).unwrap().0, ours);
    }
    figures
}

/// 1,000 systems against 100.
fn scaling() -> Figures {
    let (mut many, mut few) = (counting(1000), counting(100));
    compare(
        21,
        || time_frames(&mut many, 200),
        || time_frames(&mut few, 2000),
    )
}
