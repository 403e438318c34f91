//! The names by which files and the undo history know entities.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use safi_core::ecs::{Component, Entity, World};
use safi_core::{FallbackName, Name};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// An entity's name in scene files. Unlike its handle, it survives saving, loading and undo.
///
/// The editor gives random ids of 16 hex digits, a file may use any text, and an entity spawned by
/// code has one that follows from its handle.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(Form);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Form {
    Number(u64),
    Text(Arc<str>),
}

/// Spreads handles over all ids. It is odd, so multiplying by `GATHER` undoes it.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
const GATHER: u64 = 0xf1de_83e1_9937_733d;
const _: () = assert!(SPREAD.wrapping_mul(GATHER) == 1);

/// Entities from files and the editor rank below this, and those from code above.
const RANKS: u64 = 1 << 62;

/// An entity's id, and its place in the file.
#[derive(Component, Clone)]
#[component(internal, path = "safi::Identity")]
pub struct Identity {
    /// The id.
    pub id: EntityId,
    /// Entities are saved in the order of their ranks.
    pub rank: u64,
}

/// Mixed into the ids of entities spawned by code, to keep them apart from those in the open file,
/// which may have come from the same handles when it was saved.
#[derive(Component, Clone)]
#[component(internal, path = "safi::Salt")]
pub(crate) struct Salt(pub(crate) u64);

fn salt(world: &World) -> u64 {
    world.singleton::<Salt>().map_or(0, |salt| salt.0)
}

impl Identity {
    pub(crate) fn of(world: &World, entity: Entity) -> Self {
        world.get(entity).cloned().unwrap_or_else(|| Self {
            id: EntityId(Form::Number(
                entity.to_bits().wrapping_mul(SPREAD) ^ salt(world),
            )),
            rank: RANKS + entity.index() as u64,
        })
    }

    /// For the `nth` of a file's `count` entities.
    pub(crate) fn in_file(id: EntityId, nth: usize, count: usize) -> Self {
        let rank = RANKS / (count as u64 + 1) * (nth as u64 + 1);
        Self { id, rank }
    }

    /// For a new entity. It goes to a random place in the file, because git merges additions at
    /// different places by itself, and not two at the end.
    pub fn fresh(id: EntityId) -> Self {
        let rank = xxh3_64(id.to_string().as_bytes()) % RANKS;
        Self { id, rank }
    }
}

/// By rank, except that a child never comes before an elder sibling, since children load in the
/// file's order. One that would is put straight after it.
pub(crate) fn in_file_order(world: &World, entities: Vec<Entity>) -> Vec<Entity> {
    let slots = entities.iter().map(|entity| entity.index() + 1).max();
    let mut places = vec![None; slots.unwrap_or(0)];
    for &entity in &entities {
        let Identity { id, rank } = Identity::of(world, entity);
        places[entity.index()] = Some((rank, id, 0));
    }
    // A prefab's part is not among them, but children that were added to it are.
    let parents = entities
        .iter()
        .filter_map(|&entity| world.hierarchy().parent(entity));
    for parent in parents.collect::<HashSet<_>>() {
        let mut elder: Option<(u64, EntityId, usize)> = None;
        for child in world.hierarchy().children(parent) {
            if let Some(Some(place)) = places.get_mut(child.index()) {
                if let Some((rank, id, behind)) = elder.filter(|elder| elder > place) {
                    *place = (rank, id, behind + 1);
                }
                elder = Some(place.clone());
            }
        }
    }
    let mut entities = entities;
    entities.sort_by(|a, b| places[a.index()].cmp(&places[b.index()]));
    entities
}

/// Where ids were last seen. An entry is checked before it is trusted, so a rewind can leave it be.
#[derive(Component, Default)]
#[component(transient, path = "safi::IdCache")]
struct IdCache(Mutex<Directory>);

impl IdCache {
    fn lock(&self) -> MutexGuard<'_, Directory> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Directory {
    entities: HashMap<EntityId, Entity>,
    complete_at: Option<u64>,
}

pub(crate) fn install(world: &mut World) {
    if world.singleton::<IdCache>().is_none() {
        world.init_singleton::<IdCache>();
        world.set_singleton(FallbackName::new(written_id));
    }
}

fn written_id(world: &World, entity: Entity) -> Option<String> {
    match &world.get::<Identity>(entity)?.id.0 {
        Form::Text(text) => Some(text.to_string()),
        Form::Number(_) => None,
    }
}

impl EntityId {
    /// The entity's id.
    pub fn of(world: &World, entity: Entity) -> Self {
        Identity::of(world, entity).id
    }

    /// As [`of`](Self::of), but for a prefab's part it is the instance's id, a slash, and the part's
    /// key. That one still holds when the parts have been made anew.
    pub fn lasting(world: &World, entity: Entity) -> Self {
        match crate::prefab::locate(world, entity) {
            Some((instance, part)) => format!("{}/{part}", Self::of(world, instance))
                .as_str()
                .into(),
            None => Self::of(world, entity),
        }
    }

    /// The entity that has this id, in either form.
    pub fn find(&self, world: &World) -> Option<Entity> {
        let part = |(instance, key): (Self, &str)| {
            crate::prefab::find(world, instance.find_own(world)?, key)
        };
        // An id that no entity has can cost a search of the whole world, so that comes last.
        let own = self.remembered(world);
        (own.or_else(|| self.as_part().find_map(part))).or_else(|| self.find_own(world))
    }

    /// Each way to read it as that of a part: an instance's id, and a key.
    pub fn as_part(&self) -> impl Iterator<Item = (Self, &str)> {
        let text = match &self.0 {
            Form::Text(text) => &**text,
            Form::Number(_) => "",
        };
        (text.match_indices('/')).map(|(at, _)| (text[..at].into(), &text[at + 1..]))
    }

    fn is_of(&self, world: &World, entity: Entity) -> bool {
        world.contains(entity) && Self::of(world, entity) == *self
    }

    fn remembered(&self, world: &World) -> Option<Entity> {
        let known = *world.singleton::<IdCache>()?.lock().entities.get(self)?;
        self.is_of(world, known).then_some(known)
    }

    fn find_own(&self, world: &World) -> Option<Entity> {
        let is_it = |entity: &Entity| self.is_of(world, *entity);
        if let Form::Number(number) = self.0
            && let entity = Entity::from_bits((number ^ salt(world)).wrapping_mul(GATHER))
            && is_it(&entity)
        {
            return Some(entity);
        }
        let empty = IdCache::default();
        let mut directory = world.singleton().unwrap_or(&empty).lock();
        let known = directory.entities.get(self).copied().filter(is_it);
        if known.is_some() || directory.complete_at == Some(world.structure_revision()) {
            return known;
        }
        directory.complete_at = Some(world.structure_revision());
        directory.entities = world
            .entities()
            .filter_map(|entity| Some((world.get::<Identity>(entity)?.id.clone(), entity)))
            .collect();
        directory.entities.get(self).copied()
    }

    /// Saves [`find`](Self::find) a search of the world.
    pub(crate) fn remember(&self, world: &World, entity: Entity) {
        if let Some(cache) = world.singleton::<IdCache>() {
            cache.lock().entities.insert(self.clone(), entity);
        }
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        match &self.0 {
            Form::Number(number) => xxh3_64(&number.to_le_bytes()),
            Form::Text(text) => xxh3_64(text.as_bytes()),
        }
    }
}

/// An id that is as random as `seed`, and differs for each `part`.
pub fn id_from_seed(seed: u64, part: impl fmt::Display) -> EntityId {
    let number = xxh3_64_with_seed(part.to_string().as_bytes(), seed);
    EntityId(Form::Number(number))
}

/// The entity's name, or else its id, for messages.
pub fn describe(world: &World, entity: Entity) -> String {
    match world.get::<Name>(entity) {
        Some(name) => name.0.clone(),
        None => EntityId::of(world, entity).to_string(),
    }
}

impl From<&str> for EntityId {
    fn from(text: &str) -> Self {
        let is_number =
            text.len() == 16 && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'));
        Self(match u64::from_str_radix(text, 16) {
            Ok(number) if is_number => Form::Number(number),
            _ => Form::Text(text.into()),
        })
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Number(number) => write!(f, "{number:016x}"),
            Form::Text(text) => f.write_str(text),
        }
    }
}

impl fmt::Debug for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}

impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for EntityId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| text.as_str().into())
    }
}
