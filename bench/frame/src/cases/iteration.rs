//! Walking a million entities.

use bevy_app::{App, Update};
use bevy_ecs::change_detection::DetectChangesMut;
use bevy_ecs::system::Query as BevyQuery;
use safi_core::ecs::{Component, Query};
use safi_core::glam::Vec3;
use safi_core::{Engine, Phase};

use super::engines::{bevies, race, safi};
use crate::harness::{Case, Figures};

pub const CASES: &[Case] = &[
    Case::against_bevy("iterate_1m", 1.05, iterate),
    Case::against_bevy("parallel_1m", 1.0, parallel),
];

const DT: f32 = 1.0 / 60.0;

#[derive(Component, bevy_ecs::component::Component, Clone)]
pub struct Position(pub Vec3);

#[derive(Component, bevy_ecs::component::Component, Clone)]
pub struct Velocity(pub Vec3);

pub fn movers(count: u32) -> impl Iterator<Item = (Position, Velocity)> {
    (0..count).map(|nth| {
        (
            Position(Vec3::splat(nth as f32 * 1e-4)),
            Velocity(Vec3::new(1.0, 2.0, 3.0)),
        )
    })
}

pub fn safi_sum(world: &safi_core::ecs::World) -> f64 {
    world
        .read::<&Position>()
        .iter()
        .map(|position| f64::from(position.0.element_sum()))
        .sum()
}

pub fn bevy_sum(world: &mut bevy_ecs::world::World) -> f64 {
    world
        .query::<&Position>()
        .iter(world)
        .map(|position| f64::from(position.0.element_sum()))
        .sum()
}

fn race_movers(mut engine: Engine, mut apps: [App; 2], frames: u32) -> Figures {
    engine.world_mut().spawn_batch(movers(1_000_000));
    apps.iter_mut()
        .for_each(|app| _ = app.world_mut().spawn_batch(movers(1_000_000)));
    let figures = race(&mut engine, &mut apps, frames);
    for app in &mut apps {
        // Two libraries' sines differ in the last bit.
        let ratio = bevy_sum(app.world_mut()) / safi_sum(engine.world());
        assert!((ratio - 1.0).abs() < 1e-8, "{ratio}");
    }
    figures
}

// Bevy is spared its change detection, since Safi has none for these components.
fn iterate() -> Figures {
    let mut engine = safi();
    let advance = |mut movers: Query<(&mut Position, &Velocity)>| {
        movers
            .iter_mut()
            .for_each(|(position, velocity)| position.0 += velocity.0 * DT);
    };
    engine.add_system(Phase::OnUpdate, advance).unwrap();
    let advance = |mut movers: BevyQuery<(&mut Position, &Velocity)>| {
        movers.iter_mut().for_each(|(mut position, velocity)| {
            position.bypass_change_detection().0 += velocity.0 * DT
        });
    };
    race_movers(
        engine,
        bevies(|app| _ = app.add_systems(Update, advance)),
        10,
    )
}

// Never inlined, so that both engines run the very same instructions.
#[inline(never)]
/// Safi replaces the C library's sine in this whole program, and Bevy's users have the original.
fn original_sin_cos() -> impl Fn(f32) -> (f32, f32) + Copy {
    type SinCos = extern "C" fn(f32, &mut f32, &mut f32);
    // SAFETY: the names end in a zero, and C gives the function this signature.
    let found: Option<SinCos> = unsafe {
        let library = libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_NOW);
        std::mem::transmute(libc::dlsym(library, c"sincosf".as_ptr()))
    };
    let sincosf = found.expect("this case needs glibc");
    move |radians| {
        let (mut sin, mut cos) = (0.0, 0.0);
        sincosf(radians, &mut sin, &mut cos);
        (sin, cos)
    }
}

fn swirl(position: &mut Position, velocity: &Velocity, sin_cos: impl Fn(f32) -> (f32, f32)) {
    for _ in 0..4 {
        let (sin, cos) = sin_cos(position.0.x);
        position.0 += (velocity.0 + Vec3::new(sin, cos, sin * cos)).normalize() * DT;
    }
}

fn parallel() -> Figures {
    let mut engine = safi();
    let advance = |mut movers: Query<(&mut Position, &Velocity)>| {
        movers.par_each(|(position, velocity)| swirl(position, velocity, f32::sin_cos))
    };
    engine.add_system(Phase::OnUpdate, advance).unwrap();
    let sin_cos = original_sin_cos();
    let advance = move |mut movers: BevyQuery<(&mut Position, &Velocity)>| {
        movers.par_iter_mut().for_each(|(mut position, velocity)| {
            swirl(position.bypass_change_detection(), velocity, sin_cos)
        });
    };
    race_movers(
        engine,
        bevies(|app| _ = app.add_systems(Update, advance)),
        1,
    )
}
