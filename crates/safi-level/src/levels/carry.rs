//! The entities that outlast their level.

use std::collections::HashSet;

use safi_core::AssetPath;
use safi_core::ecs::{Component, Entity, With, World};
use serde::{Deserialize, Serialize};

use super::{KeptSingletons, LevelState, home_of, id_prefix};
use crate::prefab::locate;
use crate::record::EntityRecord;
use crate::tree::{pose_below, saved_trees};
use crate::{EntityId, Identity, Prefab};

const NAME: &str = "safi.CarryOver";

/// Keeps an entity and its descendants through a change of level, or the removal of its own.
///
/// If a level's file has an entity with the same id and this mark, as on coming back to it, the
/// carried one takes its place. On a root of a prefab's file it marks each instance, and on any other
/// part it does nothing.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(name = "safi.CarryOver", path = "safi_level::CarryOver")]
pub struct CarryOver;

/// The entity that a mark stands for: a part cannot leave its instance.
fn whole_of(world: &World, mut marked: Entity) -> Option<Entity> {
    while locate(world, marked).is_some() {
        marked = (world.hierarchy().parent(marked)).filter(|above| world.has::<Prefab>(*above))?;
    }
    Some(marked)
}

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
        let marked = world.read_filtered::<Entity, With<CarryOver>>();
        let mut roots: Vec<_> = marked
            .iter()
            .filter_map(|one| whole_of(world, one))
            .collect();
        let (all, mut seen) = (
            HashSet::<_>::from_iter(roots.iter().copied()),
            HashSet::new(),
        );
        roots.retain(|&one| {
            seen.insert(one)
                && tree.ancestors(one).all(|above| !all.contains(&above))
                && tree.ancestors(one).chain([one]).any(&leaves)
        });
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
        state.homes.retain(|id, _| id.find(world).is_some());
        state.homes.extend(homes);
        let singletons = world.init_singleton::<KeptSingletons>().0.clone();
        world.set_singleton(state);
        let roots = roots.into_iter().collect();
        Self { roots, singletons }
    }

    /// Drops the records that a carried entity stands for, with all that is below them. One that
    /// only shares its id with a record gets its level's prefix, until that level is `opened` again.
    pub(crate) fn make_room(
        world: &mut World,
        records: &mut Vec<EntityRecord>,
        opened: Option<&AssetPath>,
    ) {
        if let Some(path) = opened {
            let prefix = id_prefix(path);
            let homes = world
                .singleton::<LevelState>()
                .into_iter()
                .flat_map(|state| state.homes.keys());
            let own =
                |id: &EntityId| Some((id.clone(), id.to_string().strip_prefix(&prefix)?.into()));
            for (old, new) in homes.filter_map(own).collect::<Vec<_>>() {
                give_way(world, &new);
                change_id(world, &old, new);
            }
        }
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
        let is_marked_by_prefab = |one| {
            world.has::<Prefab>(one)
                && !world.has::<CarryOver>(one)
                && world.hierarchy().parent(one).is_none()
        };
        let is_marked = |record: &&EntityRecord| {
            record.component(NAME).is_some()
                || (record.component("Prefab").is_some()
                    && record.id.find(world).is_some_and(is_marked_by_prefab))
        };
        let replaced = records.iter().filter(is_here).filter(is_marked);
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
        clashing.iter().for_each(|id| give_way(world, id));
    }
}

/// Puts its level's prefix before a carried entity's id.
fn give_way(world: &mut World, id: &EntityId) {
    if let Some(home) = world.init_singleton::<LevelState>().homes.get(id) {
        let new = format!("{}{id}", id_prefix(home));
        change_id(world, id, new.as_str().into());
    }
}

/// An entity that cannot have the new id either is left with none.
fn change_id(world: &mut World, old: &EntityId, new: EntityId) {
    let homes = &mut world.init_singleton::<LevelState>().homes;
    let (home, is_free) = (homes.remove(old), !homes.contains_key(&new));
    let (Some(home), Some(entity)) = (home, old.find(world)) else {
        return;
    };
    let Some(identity) = world.get_mut::<Identity>(entity).filter(|_| is_free) else {
        world.remove::<Identity>(entity);
        return;
    };
    identity.id = new.clone();
    new.remember(world, entity);
    world.init_singleton::<LevelState>().homes.insert(new, home);
}
