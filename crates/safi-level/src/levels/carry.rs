//! The entities that outlast their level.

use std::collections::HashSet;

use safi_core::ecs::{Component, Entity, With, World};
use serde::{Deserialize, Serialize};

use super::{LevelState, home_of};
use crate::record::EntityRecord;
use crate::tree::{pose_below, saved_trees};
use crate::{EntityId, Identity};

const NAME: &str = "safi.CarryOver";

/// Keeps an entity and its descendants through a change of level, or the removal of its own.
///
/// If a level's file has an entity with the same id and this mark, as on coming back to it, the
/// carried one takes its place.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(name = "safi.CarryOver", path = "safi_level::CarryOver")]
pub struct CarryOver;

/// What a change of level leaves in the world.
#[derive(Default)]
pub(crate) struct Carried {
    pub(crate) roots: HashSet<Entity>,
    pub(crate) singletons: Vec<String>,
}

impl Carried {
    /// Makes a root of each marked entity for which `leaves` is true of itself or an ancestor.
    pub(super) fn set_aside(world: &mut World, leaves: impl Fn(Entity) -> bool) -> Self {
        let tree = world.hierarchy();
        let is_top = |one: &Entity| {
            tree.ancestors(*one)
                .all(|above| !world.has::<CarryOver>(above))
                && tree.ancestors(*one).chain([*one]).any(&leaves)
        };
        let marked = world.read_filtered::<Entity, With<CarryOver>>();
        let roots: Vec<_> = marked.iter().filter(is_top).collect();
        let home = |&one: &Entity| Some((EntityId::of(world, one), home_of(world, one)?.clone()));
        let homes: Vec<_> = saved_trees(world, roots.iter().copied())
            .iter()
            .filter_map(home)
            .collect();
        for &root in &roots {
            if world.hierarchy().parent(root).is_some() {
                let pose = pose_below(world, root, None);
                _ = world.set_parent(root, None);
                pose.inspect(|pose| _ = world.insert(root, *pose));
            }
        }
        let mut state = std::mem::take(world.init_singleton::<LevelState>());
        let is_current =
            |id: &EntityId| id.find(world).is_some() && homes.iter().all(|(new, _)| new != id);
        state.homes.retain(|(id, _)| is_current(id));
        state.homes.extend(homes);
        let singletons = state.kept.clone();
        world.set_singleton(state);
        let roots = roots.into_iter().collect();
        Self { roots, singletons }
    }

    /// Drops the records that a carried entity stands for, with all that is below them. One that
    /// only shares its id with a record gives that id up.
    pub(crate) fn make_room(world: &mut World, records: &mut Vec<EntityRecord>) {
        let homes = world.singleton::<LevelState>().map(|state| &state.homes);
        let ids: HashSet<_> = homes
            .into_iter()
            .flatten()
            .map(|(id, _)| id.clone())
            .collect();
        if ids.is_empty() {
            return;
        }
        let is_here =
            |record: &&EntityRecord| ids.contains(&record.id) && record.id.find(world).is_some();
        let replaced = records
            .iter()
            .filter(is_here)
            .filter(|record| record.component(NAME).is_some());
        let mut replaced: HashSet<_> = replaced.map(|record| record.id.clone()).collect();
        loop {
            let is_below = |record: &&EntityRecord| {
                record
                    .parent
                    .as_ref()
                    .is_some_and(|id| replaced.contains(id))
            };
            let below: Vec<_> = records
                .iter()
                .filter(is_below)
                .map(|record| record.id.clone())
                .collect();
            let count = records.len();
            records.retain(|record| !replaced.contains(&record.id));
            replaced.extend(below);
            if records.len() == count {
                break;
            }
        }
        let clashing: Vec<_> = records
            .iter()
            .filter(is_here)
            .map(|record| record.id.clone())
            .collect();
        for id in clashing {
            id.find(world)
                .inspect(|&entity| _ = world.remove::<Identity>(entity));
            world
                .init_singleton::<LevelState>()
                .homes
                .retain(|(known, _)| *known != id);
        }
    }
}
