//! Components as JSON in which links to entities are ids, not handles.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use safi_core::ecs::{ComponentType, Entity, EntityNames, Error, Owner, World, with_entity_names};

use crate::EntityId;

/// Serde's hooks cannot borrow the world, so they note the links that they do not know. The value
/// is converted again once those are looked up; most values have none.
#[derive(Default)]
struct Table {
    ids: RefCell<HashMap<Entity, Option<EntityId>>>,
    entities: RefCell<HashMap<EntityId, Entity>>,
    unknown_entities: RefCell<Vec<Entity>>,
    unknown_ids: RefCell<Vec<EntityId>>,
    reads_handles: Cell<bool>,
}

impl EntityNames for Table {
    fn name(&self, entity: Entity) -> Option<String> {
        let ids = self.ids.borrow();
        let Some(id) = ids.get(&entity) else {
            self.unknown_entities.borrow_mut().push(entity);
            return Some(entity.to_string());
        };
        id.as_ref().map(EntityId::to_string)
    }

    fn entity(&self, name: &str) -> Option<Entity> {
        if self.reads_handles.get() {
            let (index, generation) = name.split_once('v')?;
            let part = |text: &str| text.parse::<u32>().ok().map(u64::from);
            return Some(Entity::from_bits(part(generation)? << 32 | part(index)?));
        }
        let id = EntityId::from(name);
        let known = self.entities.borrow().get(&id).copied();
        known.or_else(|| {
            self.unknown_ids.borrow_mut().push(id);
            Some(Entity::NONE)
        })
    }
}

/// Reads and writes components. A link to an entity that does not exist is `null`.
///
/// It remembers what it looked up, so it must not outlive a spawn or a despawn.
#[derive(Default)]
pub struct Linker(Rc<Table>);

impl Linker {
    pub(crate) fn knowing(entities: HashMap<EntityId, Entity>) -> Self {
        Self(Rc::new(Table {
            entities: entities.into(),
            ..Table::default()
        }))
    }

    /// Writes links to this entity as `null`.
    pub(crate) fn leave_out(&self, entity: Entity) {
        self.0.ids.borrow_mut().insert(entity, None);
    }

    /// A component as JSON.
    pub fn get(
        &self,
        world: &World,
        owner: impl Into<Owner>,
        component: &str,
    ) -> Result<String, Error> {
        let owner = owner.into();
        self.write(world, || world.get_json(owner, component))
    }

    /// Checks a value whose links are handles, and gives it with ids.
    pub fn normalize(
        &self,
        world: &World,
        known: &ComponentType,
        json: &str,
    ) -> Result<String, Error> {
        self.0.reads_handles.set(true);
        let json = self.write(world, || known.normalize_json(json));
        self.0.reads_handles.set(false);
        json
    }

    fn write(
        &self,
        world: &World,
        to_json: impl Fn() -> Result<String, Error>,
    ) -> Result<String, Error> {
        let convert = || with_entity_names(self.0.clone(), &to_json);
        let json = convert();
        let unknown = self.0.unknown_entities.take();
        if unknown.is_empty() {
            return json;
        }
        self.0
            .ids
            .borrow_mut()
            .extend(unknown.into_iter().map(|linked| {
                (
                    linked,
                    world.contains(linked).then(|| EntityId::of(world, linked)),
                )
            }));
        convert()
    }

    /// Adds or replaces a component, from JSON that its type has written.
    pub fn set(
        &self,
        world: &mut World,
        owner: impl Into<Owner>,
        component: &str,
        json: &str,
    ) -> Result<(), Error> {
        let owner = owner.into();
        let convert = |world: &mut World| {
            with_entity_names(self.0.clone(), || {
                world.set_checked_json(owner, component, json)
            })
        };
        let result = convert(world);
        let unknown = self.0.unknown_ids.take();
        if unknown.is_empty() {
            return result;
        }
        for id in unknown {
            let linked = id.find(world).unwrap_or(Entity::NONE);
            self.0.entities.borrow_mut().insert(id, linked);
        }
        convert(world)
    }
}

/// Passes links from text to text, with no world involved.
pub struct Relabel<F> {
    relabel: F,
    labels: RefCell<Vec<Option<String>>>,
}

impl<F: Fn(&str) -> Option<String>> Relabel<F> {
    /// `relabel` gives the new id for each old one, or `None` to make the link `null`.
    pub fn new(relabel: F) -> Rc<Self> {
        Rc::new(Self {
            relabel,
            labels: RefCell::default(),
        })
    }
}

impl<F: Fn(&str) -> Option<String>> EntityNames for Relabel<F> {
    fn name(&self, entity: Entity) -> Option<String> {
        self.labels.borrow().get(entity.index())?.clone()
    }

    fn entity(&self, name: &str) -> Option<Entity> {
        let mut labels = self.labels.borrow_mut();
        labels.push((self.relabel)(name));
        Some(Entity::from_bits(1 << 32 | (labels.len() as u64 - 1)))
    }
}

/// The components that hold a link for which `is_target` is true.
pub fn referrers(world: &World, is_target: impl Fn(Entity) -> bool) -> Vec<(Entity, String)> {
    let table = Rc::new(Table::default());
    let mut found = Vec::new();
    with_entity_names(table.clone(), || {
        for entity in world.entities().filter(|&entity| !is_target(entity)) {
            for known in world.components_of(entity) {
                // Nearly every entity has these two, and they hold no links.
                if !known.is_internal()
                    && !matches!(known.name(), "Name" | "Transform")
                    && world.get_json(entity, known.name()).is_ok()
                    && table.unknown_entities.take().into_iter().any(&is_target)
                {
                    found.push((entity, known.name().to_owned()));
                }
            }
        }
    });
    found
}
