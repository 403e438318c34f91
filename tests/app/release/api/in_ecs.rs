//! What the release had in `safi::ecs`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use ecs::{Bundle, Mut, Tracked, Checksum, Commands, EntityCommands, ParallelCommands, Entity, BoxError,
        Error, Hierarchy, MAX_DEPTH, Local, Query, QueryData, QueryFilter, QueryIter, ReadOnly, With, Without,
        Owner, ComponentType, Component, Snapshot, IntoSystem, System, SystemOutput, SystemParam, source, Threads,
        World}; }
    { use ecs::source::{Source, Read, Write}; }


    let _ = |ecs::Checksum { 0: f0 }: &ecs::Checksum| {
        let _: &u64 = f0;
    };
    let _: &str = ecs::Checksum::ENTITIES;
    implements!(ecs::Checksum: Send + Sync + Clone + Copy + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display + std::fmt::Debug);

    { fn call<'x>(a: &'x mut ecs::Commands<'x>, b: impl ecs::Bundle) -> ecs::EntityCommands<'x> { <ecs::Commands<'_>>::spawn(a, b) } }
    { fn call<B: ecs::Bundle>(a: &mut ecs::Commands<'_>, b: impl IntoIterator<Item = B>) { <ecs::Commands<'_>>::spawn_batch::<B>(a, b) } }
    { fn call<'x>(a: &'x mut ecs::Commands<'x>, b: ecs::Entity) -> ecs::EntityCommands<'x> { <ecs::Commands<'_>>::entity(a, b) } }
    { fn call(a: &mut ecs::Commands<'_>, b: ecs::Entity) { <ecs::Commands<'_>>::despawn(a, b) } }
    { fn call(a: &mut ecs::Commands<'_>, b: impl ecs::Component) { <ecs::Commands<'_>>::set_singleton(a, b) } }
    { fn call<T: ecs::Component>(a: &mut ecs::Commands<'_>) { <ecs::Commands<'_>>::remove_singleton::<T>(a) } }
    { fn call(a: &mut ecs::Commands<'_>, b: impl FnOnce(&mut ecs::World) + Send + 'static) { <ecs::Commands<'_>>::run(a, b) } }
    { fn call(a: &mut ecs::Commands<'_>, b: impl FnOnce(&mut ecs::World) -> Result<(), ecs::BoxError> + Send + 'static) { <ecs::Commands<'_>>::try_run(a, b) } }
    implements!(ecs::Commands<'static>: ecs::SystemParam);

    { fn call(a: &ecs::EntityCommands<'_>) -> ecs::Entity { <ecs::EntityCommands<'_>>::id(a) } }
    { fn call<'x>(a: ecs::EntityCommands<'x>, b: impl ecs::Bundle) -> ecs::EntityCommands<'x> { <ecs::EntityCommands<'_>>::insert(a, b) } }
    { fn call<'x, T: ecs::Component>(a: ecs::EntityCommands<'x>) -> ecs::EntityCommands<'x> { <ecs::EntityCommands<'_>>::remove::<T>(a) } }
    { fn call<'x>(a: ecs::EntityCommands<'x>, b: impl Into<Option<ecs::Entity>>) -> ecs::EntityCommands<'x> { <ecs::EntityCommands<'_>>::set_parent(a, b) } }
    { fn call(a: ecs::EntityCommands<'_>) { <ecs::EntityCommands<'_>>::despawn(a) } }
    implements!(ecs::EntityCommands<'static>: Send + Sync);

    { fn call(a: &mut ecs::ParallelCommands, b: impl ecs::Bundle) { ecs::ParallelCommands::spawn(a, b) } }
    { fn call<'x>(a: &'x mut ecs::ParallelCommands, b: ecs::Entity) -> ecs::EntityCommands<'x> { ecs::ParallelCommands::entity(a, b) } }
    { fn call(a: &mut ecs::ParallelCommands, b: ecs::Entity) { ecs::ParallelCommands::despawn(a, b) } }
    { fn call(a: &mut ecs::ParallelCommands, b: impl FnOnce(&mut ecs::World) + Send + 'static) { ecs::ParallelCommands::run(a, b) } }
    implements!(ecs::ParallelCommands: Send + Sync);

    let _: ecs::Entity = ecs::Entity::NONE;
    { fn call(a: ecs::Entity) -> usize { ecs::Entity::index(a) } }
    { fn call(a: ecs::Entity) -> u64 { ecs::Entity::to_bits(a) } }
    { fn call(a: u64) -> ecs::Entity { ecs::Entity::from_bits(a) } }
    implements!(ecs::Entity: Send + Sync + Clone + Copy + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + Default + std::fmt::Display + std::fmt::Debug + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |value: &ecs::Error| match value {
        ecs::Error::NoEntity { 0: f0 } => { let _: &ecs::Entity = f0; }
        ecs::Error::UnknownComponent { 0: f0 } => { let _: &String = f0; }
        ecs::Error::MissingComponent { 0: f0, 1: f1 } => { let _: &ecs::Entity = f0; let _: &String = f1; }
        ecs::Error::MissingSingleton { 0: f0 } => { let _: &String = f0; }
        ecs::Error::NotSerializable { 0: f0 } => { let _: &String = f0; }
        ecs::Error::SingletonOnly { 0: f0 } => { let _: &String = f0; }
        ecs::Error::BadValue { component, cause } => { let _: &String = component; let _: &serde_json::Error = cause; }
        ecs::Error::ParentCycle { child, parent } => { let _: &ecs::Entity = child; let _: &ecs::Entity = parent; }
        ecs::Error::TooDeep { 0: f0 } => { let _: &ecs::Entity = f0; }
        ecs::Error::Conflict { 0: f0 } => { let _: &String = f0; }
        ecs::Error::OtherWorld { 0: f0 } => { let _: &&'static str = f0; }
        ecs::Error::Panicked { 0: f0 } => { let _: &String = f0; }
        ecs::Error::Failed { 0: f0 } => { let _: &ecs::BoxError = f0; }
        ecs::Error::NestedPipeline => {}
        _ => {}
    };
    implements!(ecs::Error: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display);

    { fn call<'w>(a: ecs::Hierarchy<'w>, b: ecs::Entity) -> Option<ecs::Entity> { <ecs::Hierarchy<'w>>::parent(a, b) } }
    { fn call<'w>(a: ecs::Hierarchy<'w>, b: ecs::Entity) -> impl Iterator<Item = ecs::Entity> + use<'w> { <ecs::Hierarchy<'w>>::ancestors(a, b) } }
    { fn call<'w>(a: ecs::Hierarchy<'w>, b: ecs::Entity) -> impl Iterator<Item = ecs::Entity> + use<'w> { <ecs::Hierarchy<'w>>::children(a, b) } }
    { fn call<'w>(a: ecs::Hierarchy<'w>, b: ecs::Entity) -> impl Iterator<Item = ecs::Entity> + use<'w> { <ecs::Hierarchy<'w>>::descendants(a, b) } }
    { fn call<'w>(a: ecs::Hierarchy<'w>, b: ecs::Entity) -> usize { <ecs::Hierarchy<'w>>::depth(a, b) } }
    implements!(ecs::Hierarchy<'static>: Clone + Copy + Send + Sync + ecs::SystemParam);
    let _: usize = ecs::MAX_DEPTH;


    { fn call<'x, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x mut ecs::Query<'x, D, F>, b: usize) -> &'x mut ecs::Query<'x, D, F> { <ecs::Query<'_, D, F>>::in_batches_of(a, b) } }
    { fn call<'a, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'a mut ecs::Query<'_, D, F>, b: impl Fn(D::Item<'a>) + Sync) { <ecs::Query<'_, D, F>>::par_each(a, b) } }
    { fn call<'a, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'a mut ecs::Query<'_, D, F>, b: &mut ecs::Commands<'_>, c: impl Fn(&mut ecs::ParallelCommands, D::Item<'a>) + Sync) { <ecs::Query<'_, D, F>>::par_each_with(a, b, c) } }
    { fn call<'x, 'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x ecs::Query<'w, D, F>) -> ecs::QueryIter<'x, D::Shared> { <ecs::Query<'w, D, F>>::iter(a) } }
    { fn call<'x, 'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x mut ecs::Query<'w, D, F>) -> ecs::QueryIter<'x, D> { <ecs::Query<'w, D, F>>::iter_mut(a) } }
    { fn call<'x, 'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x ecs::Query<'w, D, F>, b: ecs::Entity) -> Option<<D::Shared as ecs::QueryData>::Item<'x>> { <ecs::Query<'w, D, F>>::get(a, b) } }
    { fn call<'x, 'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x mut ecs::Query<'w, D, F>, b: ecs::Entity) -> Option<D::Item<'x>> { <ecs::Query<'w, D, F>>::get_mut(a, b) } }
    { fn call<'x, 'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x mut ecs::Query<'w, D, F>, b: ecs::Entity, c: ecs::Entity) -> Option<(D::Item<'x>, D::Item<'x>)> { <ecs::Query<'w, D, F>>::get_pair_mut(a, b, c) } }
    { fn call<'x, 'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x ecs::Query<'w, D, F>) -> Option<<D::Shared as ecs::QueryData>::Item<'x>> { <ecs::Query<'w, D, F>>::single(a) } }
    { fn call<'x, 'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x mut ecs::Query<'w, D, F>) -> Option<D::Item<'x>> { <ecs::Query<'w, D, F>>::single_mut(a) } }
    { fn call<'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &ecs::Query<'w, D, F>, b: ecs::Entity) -> bool { <ecs::Query<'w, D, F>>::contains(a, b) } }
    { fn call<'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &ecs::Query<'w, D, F>) -> usize { <ecs::Query<'w, D, F>>::len(a) } }
    { fn call<'w, D: ecs::QueryData, F: ecs::QueryFilter>(a: &ecs::Query<'w, D, F>) -> bool { <ecs::Query<'w, D, F>>::is_empty(a) } }




    let _ = |value: &ecs::Owner| match value {
        ecs::Owner::Entity { 0: f0 } => { let _: &ecs::Entity = f0; }
        ecs::Owner::World => {}
    };
    implements!(ecs::Owner: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + From<ecs::Entity>);

    { fn call<'x>(a: &'x ecs::ComponentType) -> &'x str { ecs::ComponentType::name(a) } }
    { fn call(a: &ecs::ComponentType) -> bool { ecs::ComponentType::is_internal(a) } }
    { fn call(a: &ecs::ComponentType) -> bool { ecs::ComponentType::is_serializable(a) } }
    { fn call(a: &ecs::ComponentType) -> Option<String> { ecs::ComponentType::default_json(a) } }

    { fn call(a: &ecs::Snapshot) -> usize { ecs::Snapshot::bytes(a) } }
    implements!(ecs::Snapshot: Send + Sync + Clone);
    { fn call<This: ecs::IntoSystem<Value, Marker>, Value, Marker>(a: This, b: &mut ecs::World) -> Result<ecs::System<Value>, ecs::Error> { <This as ecs::IntoSystem<Value, Marker>>::into_system(a, b) } }

    { fn call<Value>(a: &mut ecs::System<Value>, b: &mut ecs::World) -> Result<Value, Box<ecs::Error>> { <ecs::System<Value>>::run(a, b) } }
    { fn call<This: ecs::SystemOutput<Value>, Value>(a: This) -> Result<Value, ecs::BoxError> { <This as ecs::SystemOutput<Value>>::into_result(a) } }
    { fn call<This: ecs::SystemParam>(a: &mut ecs::World) -> Result<This::Setup, ecs::Error> { <This as ecs::SystemParam>::set_up(a) } }
    { fn call<This: ecs::SystemParam>(a: &mut ecs::World, b: &This::Setup) { <This as ecs::SystemParam>::prepare(a, b) } }
    { fn call<'w, This: ecs::SystemParam>(a: <This::Source as ecs::source::Source>::Item<'w>, b: &'w This::Setup) -> This::Item<'w> { <This as ecs::SystemParam>::build(a, b) } }
    { fn call<This: ecs::SystemParam>(a: &mut ecs::World, b: &This::Setup) { <This as ecs::SystemParam>::skip(a, b) } }



    { fn call() -> ecs::Threads { ecs::Threads::shared() } }
    { fn call(a: usize) -> Result<ecs::Threads, ecs::Error> { ecs::Threads::exactly(a) } }
    { fn call(a: &ecs::Threads) -> usize { ecs::Threads::count(a) } }
    { fn call<R: Send>(a: &ecs::Threads, b: impl FnOnce() -> R + Send) -> R { ecs::Threads::install::<R>(a, b) } }
    { fn call(a: &ecs::Threads, b: usize, c: usize, d: impl Fn(usize, std::ops::Range<usize>) + Sync) { ecs::Threads::split(a, b, c, d) } }
    implements!(ecs::Threads: Send + Sync + Clone + Default);

    { fn call(a: &ecs::World) -> ecs::Checksum { ecs::World::checksum(a) } }
    { fn call<'x>(a: &'x ecs::World) -> Vec<(&'x str, ecs::Checksum)> { ecs::World::checksum_parts(a) } }
    { fn call(a: &mut ecs::World) -> *mut std::ffi::c_void { ecs::World::raw(a) } }
    { fn call(a: &ecs::World, b: ecs::Entity) -> Option<u64> { ecs::World::flecs_id(a, b) } }
    { fn call(a: &ecs::World, b: u64) -> Option<ecs::Entity> { ecs::World::handle_of(a, b) } }
    { fn call<'x>(a: &'x ecs::World) -> ecs::Hierarchy<'x> { ecs::World::hierarchy(a) } }
    { fn call(a: &mut ecs::World, b: ecs::Entity, c: impl Into<Option<ecs::Entity>>) -> Result<(), ecs::Error> { ecs::World::set_parent(a, b, c) } }
    let _ = ecs::World::builtin_phase;
    let _ = ecs::World::create_phase;
    let _ = ecs::World::create_system_node;
    let _ = ecs::World::node_exists;
    let _ = ecs::World::node_name;
    let _ = ecs::World::node_dependencies;
    let _ = ecs::World::node_birth;
    let _ = ecs::World::is_node_enabled;
    let _ = ecs::World::set_node_enabled;
    let _ = ecs::World::foreign_systems;
    { fn call(a: &mut ecs::World, b: bool) { ecs::World::time_foreign_systems(a, b) } }
    let _ = ecs::World::take_foreign_time;
    { fn call(a: &mut ecs::World) -> bool { ecs::World::take_nodes_changed(a) } }
    let _ = ecs::World::advance_foreign_timers;
    let _ = ecs::World::set_batch_runner;
    let _ = ecs::World::create_pipeline;
    let _ = ecs::World::pipeline_node;
    let _ = ecs::World::set_turns;
    { fn call(a: &ecs::World) -> bool { ecs::World::is_in_system(a) } }
    let _ = ecs::World::run_pipeline;
    let _ = ecs::World::run_foreign_system;
    { fn call(a: &mut ecs::World, b: f32) { ecs::World::begin_foreign_frame(a, b) } }
    { fn call(a: &mut ecs::World) -> bool { ecs::World::end_foreign_frame(a) } }
    { fn call<'x, D: ecs::QueryData>(a: &'x mut ecs::World) -> ecs::Query<'x, D> { ecs::World::query::<D>(a) } }
    { fn call<'x, D: ecs::QueryData, F: ecs::QueryFilter>(a: &'x mut ecs::World) -> ecs::Query<'x, D, F> { ecs::World::query_filtered::<D, F>(a) } }
    { fn call<'x, D: ecs::ReadOnly>(a: &'x ecs::World) -> ecs::Query<'x, D> { ecs::World::read::<D>(a) } }
    { fn call<'x, D: ecs::ReadOnly, F: ecs::QueryFilter>(a: &'x ecs::World) -> ecs::Query<'x, D, F> { ecs::World::read_filtered::<D, F>(a) } }
    { fn call<'x>(a: &'x ecs::World) -> impl Iterator<Item = &'x ecs::ComponentType> { ecs::World::component_types(a) } }
    { fn call<'x>(a: &'x ecs::World, b: &str) -> Option<&'x ecs::ComponentType> { ecs::World::component_type(a, b) } }
    { fn call<'x, T: ecs::Component>(a: &'x ecs::World) -> Option<&'x str> { ecs::World::component_name::<T>(a) } }
    { fn call<'x>(a: &'x ecs::World, b: impl Into<ecs::Owner>) -> Vec<&'x ecs::ComponentType> { ecs::World::components_of(a, b) } }
    { fn call(a: &ecs::World, b: impl Into<ecs::Owner>, c: &str) -> Result<String, ecs::Error> { ecs::World::get_json(a, b, c) } }
    { fn call(a: &mut ecs::World, b: impl Into<ecs::Owner>, c: &str, d: &str) -> Result<(), ecs::Error> { ecs::World::set_json(a, b, c, d) } }
    { fn call(a: &mut ecs::World, b: impl Into<ecs::Owner>, c: &str) -> Result<bool, ecs::Error> { ecs::World::remove_named(a, b, c) } }
    { fn call<'x, T: ecs::Component>(a: &'x mut ecs::World) -> &'x ecs::ComponentType { ecs::World::register::<T>(a) } }
    { fn call<T: ecs::Component>(a: &mut ecs::World, b: T) { ecs::World::set_singleton::<T>(a, b) } }
    { fn call<'x, T: ecs::Component + Default>(a: &'x mut ecs::World) -> &'x mut T { ecs::World::init_singleton::<T>(a) } }
    { fn call<'x, T: ecs::Component>(a: &'x ecs::World) -> Option<&'x T> { ecs::World::singleton::<T>(a) } }
    { fn call<'x, T: ecs::Component>(a: &'x mut ecs::World) -> Option<&'x mut T> { ecs::World::singleton_mut::<T>(a) } }
    { fn call<T: ecs::Component>(a: &mut ecs::World) -> bool { ecs::World::remove_singleton::<T>(a) } }
    { fn call(a: &ecs::World) -> ecs::Snapshot { ecs::World::snapshot(a) } }
    { fn call(a: &mut ecs::World, b: &ecs::Snapshot) -> Result<(), ecs::Error> { ecs::World::restore(a, b) } }
    { fn call<B: ecs::Bundle>(a: &mut ecs::World, b: B) -> ecs::Entity { ecs::World::spawn::<B>(a, b) } }
    { fn call<B: ecs::Bundle>(a: &mut ecs::World, b: impl IntoIterator<Item = B>) -> Vec<ecs::Entity> { ecs::World::spawn_batch::<B>(a, b) } }
    { fn call(a: &mut ecs::World, b: ecs::Entity) -> bool { ecs::World::despawn(a, b) } }
    { fn call(a: &mut ecs::World, b: ecs::Entity, c: impl ecs::Bundle) -> Result<(), ecs::Error> { ecs::World::insert(a, b, c) } }
    { fn call<T: ecs::Component>(a: &mut ecs::World, b: ecs::Entity) -> bool { ecs::World::remove::<T>(a, b) } }
    { fn call() -> Box<ecs::World> { ecs::World::new() } }
    let _ = ecs::World::from_raw;
    { fn call(a: &ecs::World, b: ecs::Entity) -> bool { ecs::World::contains(a, b) } }
    { fn call(a: &ecs::World) -> usize { ecs::World::entity_count(a) } }
    { fn call<'x>(a: &'x ecs::World) -> impl Iterator<Item = ecs::Entity> { ecs::World::entities(a) } }
    { fn call<T: ecs::Component>(a: &ecs::World, b: ecs::Entity) -> bool { ecs::World::has::<T>(a, b) } }
    { fn call<'x, T: ecs::Component>(a: &'x ecs::World, b: ecs::Entity) -> Option<&'x T> { ecs::World::get::<T>(a, b) } }
    { fn call<'x, T: ecs::Component>(a: &'x mut ecs::World, b: ecs::Entity) -> Option<ecs::Mut<'x, T>> { ecs::World::get_mut::<T>(a, b) } }
    { fn call<T: ecs::Component>(a: &ecs::World) -> u64 { ecs::World::revision::<T>(a) } }
    { fn call<'x>(a: &'x ecs::World) -> &'x ecs::Threads { ecs::World::threads(a) } }
    { fn call(a: &mut ecs::World, b: ecs::Threads) { ecs::World::set_threads(a, b) } }
}
