//! Runs every animator in a fixed step.

use std::mem::take;
use std::sync::Arc;

use safi_core::ecs::{Component, Entity, Query, With, Without, World};
use safi_core::glam::Vec3;
use safi_core::store::Loaded;
use safi_core::{AssetPath, Dt, EventWriter};
use safi_visual::{Assets, LoadedModel, ModelData, Skeleton};

use crate::rig::{Rig, Rigs, Sources, unknown};
use crate::{AnimationEvent, AnimationGraph, Animator, mixer};

/// Posing fewer models than this ends before another thread has woken.
const MODELS_PER_THREAD: usize = 64;

/// This step's rigs. It is a cache of the simulation's assets.
#[derive(Component, Default)]
#[component(transient, path = "safi::RigCache")]
pub(crate) struct RigCache {
    pub(crate) rigs: Rigs,
    /// By the graph's path and the model's address. `None` while a file is on its way.
    ready: Vec<(AssetPath, usize, Option<Arc<Rig>>)>,
}

fn address(model: Option<&LoadedModel>) -> usize {
    model.map_or(0, |model| Arc::as_ptr(model.data()).addr())
}

impl RigCache {
    fn find(&self, animator: &Animator, model: Option<&LoadedModel>) -> Option<Option<&Rig>> {
        let mut all = self.ready.iter();
        Some(
            all.find(|own| own.1 == address(model) && own.0 == animator.graph)?
                .2
                .as_deref(),
        )
    }
}

/// Asks for the graphs and the models that they borrow from, and gives out skeletons.
pub(crate) fn find_rigs(world: &mut World) {
    #[cfg(feature = "physics")]
    crate::ragdoll::tidy(world);
    let orphans = world.read_filtered::<Entity, (With<Skeleton>, Without<Animator>)>();
    for entity in orphans.into_iter().collect::<Vec<_>>() {
        world.remove::<Skeleton>(entity);
    }
    if world.read::<&Animator>().is_empty() {
        return;
    }
    let mut cache = take(world.init_singleton::<RigCache>());
    cache.ready.clear();
    let mut models = Vec::new();
    for (animator, model) in world.read::<(&Animator, Option<&LoadedModel>)>() {
        if cache.find(animator, model).is_none() {
            cache
                .ready
                .push((animator.graph.clone(), address(model), None));
            models.push(model.map(|model| model.data().clone()));
        }
    }
    for ((path, _, ready), model) in cache.ready.iter_mut().zip(models) {
        let Some(graph) = Loaded::<AnimationGraph>::of(world).get(&*path) else {
            continue;
        };
        let mut models = vec![model];
        models.extend(
            graph
                .clips_from
                .iter()
                .map(|path| Loaded::<ModelData>::of(world).get(path)),
        );
        if let Some(models) = models.into_iter().collect() {
            let rig = ready.insert(cache.rigs.get(Sources { graph, models }));
            for problem in &rig.problems {
                Assets::of(world).report_problem(&format!("{path}: {problem}"));
            }
        }
    }
    let new = world.read_filtered::<(Entity, &Animator, &LoadedModel), Without<Skeleton>>();
    let new = new
        .into_iter()
        .filter(|&(_, animator, model)| cache.find(animator, Some(model)).flatten().is_some());
    for entity in new.map(|own| own.0).collect::<Vec<_>>() {
        // It was found just above.
        let _ = world.insert(entity, Skeleton::default());
    }
    world.set_singleton(cache);
}

type Animated<'a> = (
    Entity,
    &'a mut Animator,
    Option<&'a LoadedModel>,
    Option<&'a mut Skeleton>,
);

pub(crate) fn animate(
    dt: Dt,
    cache: &RigCache,
    assets: &Assets,
    mut all: Query<Animated>,
    mut events: EventWriter<AnimationEvent>,
) {
    all.in_batches_of(MODELS_PER_THREAD)
        .par_each(|(_, animator, model, skeleton)| {
            let rig = cache.find(animator, model).flatten();
            if let Some(problem) = rig.and_then(|rig| misspelt(animator, rig)) {
                assets.report_problem(&format!("{}: {problem}", animator.graph));
            }
            // Root motion that has ended stops its character once, and then leaves it alone.
            animator.root_velocity = (animator.root_velocity)
                .filter(|&velocity| velocity != Vec3::ZERO)
                .map(|_| Vec3::ZERO);
            match (rig, skeleton) {
                (Some(rig), Some(skeleton)) if !animator.is_limp => {
                    mixer::step(animator, rig, dt.seconds(), skeleton.begin_step())
                }
                (_, skeleton) => skeleton.into_iter().for_each(Skeleton::hold),
            }
            animator.triggers.clear();
        });
    for (entity, animator, ..) in &mut all {
        animator
            .passed
            .drain(..)
            .for_each(|name| events.send(AnimationEvent { entity, name }));
    }
}

/// The first name that the game has given, and that the graph has no use for.
fn misspelt(animator: &Animator, rig: &Rig) -> Option<String> {
    let graph = rig.graph();
    let states = || {
        graph
            .layers
            .iter()
            .flat_map(|layer| &layer.states)
            .map(|state| state.name.as_str())
    };
    if let Some(name) = animator
        .parameters
        .keys()
        .find(|name| !rig.parameters.contains(*name))
    {
        return Some(unknown(
            "parameter",
            name,
            rig.parameters.iter().map(String::as_str),
        ));
    }
    if let Some(name) = animator
        .triggers
        .iter()
        .find(|name| graph.triggers().all(|own| own != *name))
    {
        return Some(unknown("trigger", name, graph.triggers()));
    }
    let request = animator
        .requests
        .iter()
        .find(|own| states().all(|name| name != own.state))?;
    Some(unknown("state", &request.state, states()))
}

/// Keeps the assets that animators name, also while no step runs.
pub(crate) fn sweep(world: &mut World) {
    let cache = world.init_singleton::<RigCache>();
    cache.ready.clear();
    cache.rigs.sweep();
    let mut paths: Vec<_> = world
        .read::<&Animator>()
        .iter()
        .map(|own| own.graph.clone())
        .collect();
    if paths.is_empty() && Loaded::<AnimationGraph>::revision(world) == 0 {
        return;
    }
    paths.sort_unstable();
    paths.dedup();
    let mut graphs = Loaded::<AnimationGraph>::of(world);
    graphs.unload_unused(&paths);
    paths.retain(|path| graphs.contains(path));
    let graphs: Vec<_> = paths.iter().filter_map(|path| graphs.get(path)).collect();
    for path in graphs.iter().flat_map(|graph| &graph.clips_from) {
        Loaded::<ModelData>::of(world).get(path);
    }
}
