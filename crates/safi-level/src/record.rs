//! Entities outside a world: checked, and ready to be spawned.

use std::collections::{HashMap, HashSet};

use safi_core::Generated;
use safi_core::ecs::{Component, ComponentType, ComponentValue, Entity, MAX_DEPTH, World};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::EntityId;
use crate::error::Result;
use crate::id::Identity;
use crate::links::Linker;
use crate::prefab;

/// The component that files hold as an entity's `"name"`.
pub const NAME: &str = "Name";

/// Keys, each with its value as JSON text.
pub(crate) type Members = Vec<(String, String)>;

/// What a file said about an entity that this build does not understand, and will write back.
#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
#[component(internal, path = "safi::UnknownData")]
pub(crate) struct UnknownData {
    /// Keys beside `id`, `name`, `parent` and `components`.
    pub(crate) keys: Members,
    pub(crate) components: Members,
    pub(crate) fields: Vec<UnknownField>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnknownField {
    pub(crate) component: String,
    /// A JSON pointer to the object that holds it.
    pub(crate) within: String,
    pub(crate) key: String,
    pub(crate) value: Value,
}

/// An entity and its components, outside any world.
// Recordings store these inside edits, so the fields' names must not change.
#[derive(Clone, Serialize, Deserialize)]
pub struct EntityRecord {
    /// Its id.
    pub id: EntityId,
    /// Its place in the file, as [`Identity::rank`].
    pub rank: u64,
    /// Its parent's id.
    pub parent: Option<EntityId>,
    /// Each name with its JSON, in which links are ids and paths count from the asset root.
    pub components: Members,
    pub(crate) unknown: Option<Box<UnknownData>>,
    /// Components that cannot be written as data, which undo must not lose.
    #[serde(default, skip_serializing_if = "unless_reloading")]
    pub(crate) opaque: Vec<ComponentValue>,
    /// The handle to use if it is free, so that links from singletons and systems hold again.
    #[serde(default, skip_serializing_if = "unless_reloading")]
    pub handle: Option<Entity>,
}

/// Recordings leave these fields out.
fn unless_reloading<T>(_: &T) -> bool {
    !safi_core::ecs::save::is_reloading()
}

/// Whether a component is written under `"components"` or as `"name"`.
pub fn is_saved(known: &ComponentType) -> bool {
    known.is_serializable() && (!known.is_internal() || known.name() == NAME)
}

impl EntityRecord {
    /// A record with no components.
    pub fn new(Identity { id, rank }: Identity, parent: Option<EntityId>) -> Self {
        Self {
            id,
            rank,
            parent,
            components: Vec::new(),
            unknown: None,
            opaque: Vec::new(),
            handle: None,
        }
    }

    /// Copies an entity out of the world.
    pub fn capture(world: &World, linker: &Linker, entity: Entity) -> Result<Self> {
        let parent = prefab::parent_in_file(world, entity);
        let parent = parent.map(|parent| EntityId::of(world, parent));
        let mut record = Self::new(Identity::of(world, entity), parent);
        record.handle = Some(entity);
        record.unknown = world.get(entity).cloned().map(Box::new);
        for known in world.components_of(entity) {
            let name = known.name();
            if is_saved(known) {
                let json = linker.get(world, entity, name)?;
                // A value with a NaN in it has no JSON that would bring it back.
                if crate::file::reads_back(known, &json).is_ok() {
                    record.components.push((name.to_owned(), json));
                    continue;
                }
            } else if known.is_internal() {
                continue;
            }
            record.opaque.extend(world.clone_component(entity, name));
        }
        Ok(record)
    }

    /// Those whose parent is not among them.
    pub fn tops(records: &[Self]) -> impl Iterator<Item = &Self> {
        let ids: HashSet<_> = records.iter().map(|record| &record.id).collect();
        records
            .iter()
            .filter(move |record| record.parent.as_ref().is_none_or(|id| !ids.contains(id)))
    }

    /// The JSON of the component with this name.
    pub fn component(&self, name: &str) -> Option<&str> {
        let found = self.components.iter().find(|(key, _)| key == name);
        found.map(|(_, json)| json.as_str())
    }

    pub(crate) fn name(&self) -> Option<String> {
        serde_json::from_str(self.component(NAME)?).ok()
    }

    /// Its name, or else its id, for messages.
    pub fn describe(&self) -> String {
        self.name().unwrap_or_else(|| self.id.to_string())
    }
}

pub(crate) enum BadTree {
    Cycle(usize),
    TooDeep(usize),
}

/// How many ancestors each entity has, given the position of each one's parent.
pub(crate) fn depths(parents: &[Option<usize>]) -> Result<Vec<usize>, BadTree> {
    const UNSEEN: usize = usize::MAX;
    const CLIMBING: usize = usize::MAX - 1;
    let mut depths = vec![UNSEEN; parents.len()];
    let mut path = Vec::new();
    for start in 0..parents.len() {
        let mut above = Some(start);
        while let Some(here) = above.filter(|&here| depths[here] == UNSEEN) {
            depths[here] = CLIMBING;
            path.push(here);
            above = parents[here];
        }
        let top = match above {
            Some(here) if depths[here] == CLIMBING => return Err(BadTree::Cycle(here)),
            Some(here) => depths[here] + 1,
            None => 0,
        };
        for (depth, here) in (top..).zip(path.drain(..).rev()) {
            if depth >= MAX_DEPTH {
                return Err(BadTree::TooDeep(here));
            }
            depths[here] = depth;
        }
    }
    Ok(depths)
}

/// What spawned records become.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// Part of the scene, with their ids. A parent that no longer exists leaves a root.
    Authored,
    /// The contents of this prefab instance, with the handle that each is to have if it is free.
    Inside(Entity, &'a dyn Fn(usize) -> Option<Entity>),
}

/// Spawns all the records, or none. The entities are in the records' order.
pub(crate) fn spawn(
    world: &mut World,
    records: &[EntityRecord],
    role: Role,
) -> Result<Vec<Entity>> {
    let wanted = |nth: usize| match role {
        Role::Authored => records[nth].handle,
        Role::Inside(_, handle) => handle(nth),
    };
    let revive = |nth| {
        wanted(nth)
            .filter(|&handle| world.revive(handle))
            .unwrap_or(Entity::NONE)
    };
    let entities: Vec<Entity> = (0..records.len()).rev().map(revive).collect();
    let entities: Vec<Entity> = (entities.into_iter().rev().zip(records))
        .map(|(revived, record)| {
            let identity = || Identity {
                id: record.id.clone(),
                rank: record.rank,
            };
            match role {
                Role::Inside(..) if world.insert(revived, Generated).is_ok() => revived,
                Role::Inside(..) => world.spawn(Generated),
                Role::Authored if world.insert(revived, identity()).is_ok() => revived,
                Role::Authored => world.spawn(identity()),
            }
        })
        .collect();
    fill(world, records, &entities, role).inspect_err(|_| {
        entities
            .iter()
            .rev()
            .for_each(|&entity| _ = world.despawn(entity))
    })?;
    Ok(entities)
}

/// Spawns all the records as part of the scene, with their ids, or spawns none.
pub fn spawn_authored(world: &mut World, records: &[EntityRecord]) -> Result<()> {
    let entities = spawn(world, records, Role::Authored)?;
    for (record, entity) in records.iter().zip(entities) {
        record.id.remember(world, entity);
        match world.hierarchy().parent(entity) {
            Some(parent) if world.has::<Generated>(parent) => prefab::note_parent(world, entity),
            Some(parent) if world.has::<prefab::AddedTo>(entity) => {
                prefab::place_added(world, parent)
            }
            _ => {}
        }
    }
    Ok(())
}

fn fill(
    world: &mut World,
    records: &[EntityRecord],
    entities: &[Entity],
    role: Role,
) -> Result<()> {
    let ids = || records.iter().map(|record| record.id.clone());
    let positions: HashMap<EntityId, usize> = ids().zip(0..).collect();
    let parents: Vec<Option<usize>> = records
        .iter()
        .map(|record| positions.get(record.parent.as_ref()?).copied())
        .collect();
    let outer_parents: Vec<Option<Entity>> = (records.iter().zip(&parents))
        .map(|(record, parent)| match role {
            _ if parent.is_some() => None,
            Role::Authored => record.parent.as_ref()?.find(world),
            Role::Inside(instance, _) => Some(instance),
        })
        .collect();

    // Attaching an entity walks its descendants, so parents go first.
    let mut order: Vec<usize> = (0..records.len()).collect();
    if let Ok(depths) = depths(&parents) {
        order.sort_by_key(|&nth| depths[nth]);
    }
    for nth in order {
        if let Some(parent) = parents[nth]
            .map(|above| entities[above])
            .or(outer_parents[nth])
        {
            world.set_parent(entities[nth], parent)?;
        }
    }

    let linker = Linker::knowing(ids().zip(entities.iter().copied()).collect());
    for (record, &entity) in records.iter().zip(entities) {
        for (component, json) in &record.components {
            linker.set(world, entity, component, json)?;
        }
        for value in &record.opaque {
            world.insert_value(entity, value)?;
        }
        if let Some(unknown) = &record.unknown {
            world.insert(entity, UnknownData::clone(unknown))?;
        }
    }
    Ok(())
}
