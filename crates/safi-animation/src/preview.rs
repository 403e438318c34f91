//! Shows animators before a run, by the wall clock, without changing the world.

use std::collections::BTreeMap;
use std::mem::take;
use std::task::Poll;

use safi_core::ecs::{Component, Entity, With, Without, World};
use safi_core::store::Asset;
use safi_core::{AssetPath, Dt, Mode, Presentation, WorldExt};
use safi_visual::{Assets, LoadedModel, PosePreviews, Skeleton};

use crate::rig::Sources;
use crate::step::RigCache;
use crate::{AnimationGraph, Animator, mixer};

/// The copies that play in the animators' place.
#[derive(Component, Default)]
#[component(transient, path = "safi::AnimatorPreviews")]
struct Previews(BTreeMap<Entity, Animator>);

impl Animator {
    /// The entity's animator as it is shown. Before a run, that is a copy which plays by the wall clock.
    pub fn shown(world: &World, entity: Entity) -> Option<&Self> {
        (world.singleton::<Previews>())
            .and_then(|all| all.0.get(&entity))
            .or(world.get(entity))
    }
}

fn loaded<T: Asset>(assets: &Assets, path: &AssetPath) -> Option<std::sync::Arc<T>> {
    match path.is_empty() {
        true => None,
        false if !assets.is_in_background() => assets.load(path).ok(),
        false => match assets.request(path) {
            Poll::Ready(result) => result.ok(),
            Poll::Pending => None,
        },
    }
}

pub(crate) fn pose(world: &mut World) {
    let mut waiting = take(&mut world.init_singleton::<PosePreviews>().waiting);
    waiting.clear();
    let unposed = world.read_filtered::<Entity, (With<Animator>, Without<Skeleton>)>();
    waiting.extend(unposed.into_iter().filter(|_| world.mode() != Mode::Edit));
    world.init_singleton::<PosePreviews>().waiting = waiting;

    let is_shown = world.mode() == Mode::Edit
        && world
            .singleton()
            .is_some_and(|shown: &Presentation| shown.on);
    let is_wanted = is_shown && !world.read::<&Animator>().is_empty();
    if !is_wanted
        && world
            .singleton::<Previews>()
            .is_none_or(|all| all.0.is_empty())
    {
        return;
    }
    let mut earlier = take(world.init_singleton::<Previews>());
    let mut cache = take(world.init_singleton::<RigCache>());
    let (mut previews, mut poses) = (Previews::default(), BTreeMap::new());
    let (assets, seconds) = (Assets::of(world), Dt::of(world).seconds());
    let all = world.read_filtered::<(Entity, &Animator, &LoadedModel), Without<Skeleton>>();
    for (entity, animator, model) in all.into_iter().filter(|_| is_wanted) {
        let Some(graph) = loaded::<AnimationGraph>(&assets, &animator.graph) else {
            continue;
        };
        let lenders = graph.clips_from.iter().map(|path| loaded(&assets, path));
        let Some(models) = [Some(model.data().clone())]
            .into_iter()
            .chain(lenders)
            .collect()
        else {
            continue;
        };
        let rig = cache.rigs.get(Sources { graph, models });
        for problem in &rig.problems {
            assets.report_problem(&format!("{}: {problem}", animator.graph));
        }
        let mut copy = animator.clone();
        if let Some(before) = earlier.0.remove(&entity) {
            (copy.layers, copy.triggers, copy.requests) = (before.layers, Vec::new(), Vec::new());
        }
        mixer::step(&mut copy, &rig, seconds, poses.entry(entity).or_default());
        previews.0.insert(entity, copy);
    }
    world.set_singleton(cache);
    world.set_singleton(previews);
    world.init_singleton::<PosePreviews>().poses = poses;
}
