//! Moving entities and bringing their world transforms up to date.

use bevy_app::{App, Update};
use bevy_ecs::hierarchy::ChildOf;
use bevy_ecs::system::Query as BevyQuery;
use bevy_transform::components as bevy;
use bevy_transform::systems::StaticTransformOptimizations;
use safi_core::ecs::Query;
use safi_core::{Engine, GlobalTransform, Phase, Rng, Transform};

use super::engines::{bevies, race, safi, time_frames};
use crate::harness::{Case, Figures, compare};

pub const CASES: &[Case] = &[
    Case::against_bevy("transforms_flat_all", 0.6, || propagate(flat, true)),
    Case::against_bevy("transforms_wide_all", 0.6, || propagate(wide, true)),
    Case::against_bevy("transforms_deep_all", 0.6, || propagate(deep, true)),
    Case::against_bevy("transforms_flat_few", 0.6, || propagate(flat, false)),
    Case::against_bevy("transforms_wide_few", 0.6, || propagate(wide, false)),
    Case::against_bevy("transforms_deep_few", 0.6, || propagate(deep, false)),
    Case::new("scaling_entities", 12.0, scaling),
];

const COUNT: usize = 100_000;
const STRIDE: f32 = 1.0 / 1024.0;

/// The number of each entity's parent.
type Shape = fn(usize) -> Option<usize>;

fn flat(_: usize) -> Option<usize> {
    None
}

fn wide(nth: usize) -> Option<usize> {
    (!nth.is_multiple_of(10)).then_some(nth - nth % 10)
}

fn deep(nth: usize) -> Option<usize> {
    (!nth.is_multiple_of(100)).then(|| nth - 1)
}

/// One in a hundred, at random.
fn scattered<T: Copy>(entities: &[T]) -> Vec<T> {
    let mut numbers: Vec<usize> = (0..entities.len()).collect();
    Rng::new(1).shuffle(&mut numbers);
    numbers.truncate(entities.len() / 100);
    numbers.sort_unstable();
    numbers.into_iter().map(|nth| entities[nth]).collect()
}

fn safi_scene(count: usize, shape: Shape, all_move: bool) -> Engine {
    let mut engine = safi();
    let world = engine.world_mut();
    let entities = world.spawn_batch((0..count).map(|_| Transform::at(0.0, 1.0, 0.0)));
    for (nth, &entity) in entities.iter().enumerate() {
        if let Some(parent) = shape(nth) {
            world.set_parent(entity, entities[parent]).unwrap();
        }
    }
    let few = scattered(&entities);
    let advance = move |mut all: Query<&mut Transform>| match all_move {
        true => all.par_each(|mut transform| transform.position.x += STRIDE),
        false => few
            .iter()
            .for_each(|&entity| all.get_mut(entity).unwrap().position.x += STRIDE),
    };
    engine.add_system(Phase::OnUpdate, advance).unwrap();
    engine
}

fn bevy_scene(app: &mut App, shape: Shape, all_move: bool) {
    let mut entities = Vec::new();
    for nth in 0..COUNT {
        let (world, transform) = (app.world_mut(), bevy::Transform::from_xyz(0.0, 1.0, 0.0));
        let entity = match shape(nth) {
            Some(parent) => world.spawn((transform, ChildOf(entities[parent]))).id(),
            None => world.spawn(transform).id(),
        };
        entities.push(entity);
    }
    let few = scattered(&entities);
    let advance = move |mut all: BevyQuery<&mut bevy::Transform>| match all_move {
        true => all
            .par_iter_mut()
            .for_each(|mut transform| transform.translation.x += STRIDE),
        false => few
            .iter()
            .for_each(|&entity| all.get_mut(entity).unwrap().translation.x += STRIDE),
    };
    app.add_systems(Update, advance);
}

fn propagate(shape: Shape, all_move: bool) -> Figures {
    let mut engine = safi_scene(COUNT, shape, all_move);
    let optimised = bevies(|app| bevy_scene(app, shape, all_move));
    let plain = bevies(|app| {
        bevy_scene(
            app.insert_resource(StaticTransformOptimizations::Disabled),
            shape,
            all_move,
        )
    });
    let mut apps: Vec<App> = optimised.into_iter().chain(plain).collect();
    let figures = race(&mut engine, &mut apps, 10);

    let globals = engine.world().read::<&GlobalTransform>();
    let ours: f64 = globals
        .iter()
        .map(|global| f64::from(global.position().element_sum()))
        .sum();
    for world in apps.iter_mut().map(App::world_mut) {
        let mut globals = world.query::<&bevy::GlobalTransform>();
        let theirs: f64 = globals
            .iter(world)
            .map(|global| f64::from(global.translation().element_sum()))
            .sum();
        assert_eq!(ours, theirs);
    }
    figures
}

/// 100,000 moving entities in families of ten, against 10,000.
fn scaling() -> Figures {
    let (mut many, mut few) = (
        safi_scene(COUNT, wide, true),
        safi_scene(COUNT / 10, wide, true),
    );
    compare(
        21,
        || time_frames(&mut many, 10),
        || time_frames(&mut few, 100),
    )
}
