//! Bringing the values that a new build starts with into a game that is already running.
//!
//! A constant often reaches the game only through a startup system or `App::singleton`, and a new
//! key only through `App::bind`. So the two builds' starts are compared, and each value that the
//! code has changed is changed in the running game too, unless that has moved on from it.

use std::collections::BTreeMap;

use safi_ecs::{ComponentType, Entity, Owner, World};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Engine, Name, Span};

/// Only this many entities are compared, the last to be spawned, since each is written as JSON.
const MAX_ENTITIES: usize = 2_000;

/// JSON by component name.
type Components = BTreeMap<String, String>;

/// The world as the startup systems left it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StartValues {
    singletons: Components,
    entities: Vec<(Entity, Option<String>, Components)>,
    count: usize,
    /// The length of a step, and the most steps in a frame.
    step: (Span, u32),
}

/// How one build's start differs from an older one's.
#[derive(Default)]
pub struct Patches {
    /// Each with the old value and the new one.
    values: Vec<(Owner, String, Option<Value>, Option<Value>)>,
    step: Option<(Span, u32)>,
    /// Whether the two spawn different entities, which no patch can make up for.
    pub spawns_differ: bool,
}

fn components(world: &World, owner: Owner) -> Components {
    let held = world.components_of(owner).into_iter();
    let names = held.filter(|known| known.is_serializable() && !known.is_internal());
    let read = |name: &str| Some((name.to_owned(), world.get_json(owner, name).ok()?));
    names.filter_map(|known| read(known.name())).collect()
}

impl StartValues {
    /// Call it after [`start_up`](super::start_up).
    pub fn of(engine: &Engine) -> Self {
        let (world, clock) = (engine.world(), engine.clock());
        let mut all: Vec<_> = world.entities().collect();
        all.sort_unstable_by_key(|entity| entity.index());
        let describe = |&entity: &Entity| {
            let name = world.get::<Name>(entity).map(|name| name.0.clone());
            (entity, name, components(world, entity.into()))
        };
        Self {
            singletons: components(world, Owner::World),
            entities: all.iter().rev().take(MAX_ENTITIES).map(describe).collect(),
            count: all.len(),
            step: (clock.step_length(), clock.max_steps()),
        }
    }

    /// What leads from these to `new`.
    pub fn patches_to(&self, new: &Self) -> Patches {
        let handles = |own: &Self| {
            own.entities
                .iter()
                .map(|one| (one.0, one.1.clone()))
                .collect::<Vec<_>>()
        };
        let mut patches = Patches {
            values: Vec::new(),
            step: (self.step != new.step).then_some(new.step),
            spawns_differ: self.count != new.count || handles(self) != handles(new),
        };
        patches.compare(Owner::World, &self.singletons, &new.singletons);
        for (nth, (entity, name, old)) in self.entities.iter().enumerate() {
            let twin = match patches.spawns_differ {
                false => Some(&new.entities[nth].2),
                true => self.only(name).and(new.only(name)),
            };
            twin.inspect(|twin| patches.compare(Owner::Entity(*entity), old, twin));
        }
        patches
    }

    /// The components of the one entity with this name.
    fn only(&self, name: &Option<String>) -> Option<&Components> {
        name.as_ref()?;
        let mut named = self.entities.iter().filter(|one| one.1 == *name);
        named
            .next()
            .filter(|_| named.next().is_none())
            .map(|one| &one.2)
    }
}

impl Patches {
    fn compare(&mut self, owner: Owner, old: &Components, new: &Components) {
        for name in old
            .keys()
            .chain(new.keys().filter(|name| !old.contains_key(*name)))
        {
            if old.get(name) != new.get(name) {
                let [old, new] = [old, new].map(|all| serde_json::from_str(all.get(name)?).ok());
                self.values.push((owner, name.clone(), old, new));
            }
        }
    }

    pub(super) fn apply(&self, engine: &mut Engine) {
        if let Some((length, most)) = self.step {
            // The new build's clock has taken it already.
            let _ = engine.set_fixed_step(length.as_secs_f64(), most);
        }
        let world = engine.world_mut();
        for (owner, name, old, new) in &self.values {
            let held = world.get_json(*owner, name).ok();
            let held: Option<Value> = held.and_then(|json| serde_json::from_str(&json).ok());
            let default = world
                .component_type(name)
                .and_then(ComponentType::default_json);
            let default: Option<Value> = default.and_then(|json| serde_json::from_str(&json).ok());
            // If the entity is gone, or the mixture is no value of the type, the game keeps its own.
            let _ = match merged([old, new, &held, &default].map(Option::as_ref)) {
                same if same == held => continue,
                Some(value) => world.set_checked_json(*owner, name, &value.to_string()),
                None => world.remove_named(*owner, name).map(drop),
            };
        }
    }
}

/// A three-way merge in which what the game holds wins a conflict.
fn merged([old, new, held, default]: [Option<&Value>; 4]) -> Option<Value> {
    match (old, new, held) {
        _ if old == held => new.cloned(),
        (Some(Value::Object(old)), Some(Value::Object(new)), Some(Value::Object(held))) => {
            let member = |key: &String| {
                let [was, is, own] = [old, new, held].map(|all| all.get(key));
                let default = default.and_then(|default| default.get(key));
                // A new field has its default so far, whereas a renamed one has brought its value along.
                let is_renamed = old
                    .iter()
                    .any(|(key, value)| !new.contains_key(key) && Some(value) == is);
                let is_new = was.is_none()
                    && is.is_some()
                    && !is_renamed
                    && default.is_none_or(|default| own == Some(default));
                let value = if is_new {
                    is.cloned()
                } else {
                    merged([was, is, own, default])
                };
                Some((key.clone(), value?))
            };
            let keys = held
                .keys()
                .chain(new.keys().filter(|key| !held.contains_key(*key)));
            Some(Value::Object(keys.filter_map(member).collect()))
        }
        _ => held.cloned(),
    }
}
