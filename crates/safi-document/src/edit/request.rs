//! Edits as a tool asks for them.

use std::sync::Arc;

use safi_core::AssetPath;
use safi_core::ecs::json::swap_fields;
use safi_core::ecs::{Entity, Error, Owner, World};
use safi_level::{
    EntityId, EntityRecord, Identity, Linker, NAME, OVERRIDES, Overrides, Prefab, Scene,
    SceneError, authored_id, describe, id_from_seed, living_id, locate_part, reads_back,
    records_with_new_ids, topmost,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::copies;
use super::op::{Op, id_of};
use super::transaction::Transaction;
use crate::Result;

/// A change to the scene that can be undone. Give it to [`Document::edit`](crate::Document::edit).
///
/// Values are JSON as `World::get_json` gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SceneEdit {
    /// Changes a field, or a whole component, which is added if it is missing.
    Set {
        /// What holds it.
        entity: Entity,
        /// Its name.
        component: String,
        /// The field as a JSON pointer such as `/position/1`, or empty for the whole.
        pointer: String,
        /// The new value.
        value: Value,
    },
    /// Adds a component at its default, unless the entity has it.
    Add {
        /// What is to hold it.
        entity: Entity,
        /// Its name.
        component: String,
    },
    /// Takes a component off.
    Remove {
        /// What holds it.
        entity: Entity,
        /// Its name.
        component: String,
    },
    /// Gives an entity a name.
    Rename {
        /// The entity.
        entity: Entity,
        /// Its new name.
        name: String,
    },
    /// Moves an entity in the hierarchy, and changes its transform so that it stays where it is.
    Reparent {
        /// The entity.
        entity: Entity,
        /// Its new parent, or `None` to make it a root.
        parent: Option<Entity>,
    },
    /// Makes an entity with a random id.
    Create {
        /// Its name.
        name: String,
        /// Its parent.
        parent: Option<Entity>,
        /// Its components by name.
        components: Vec<(String, Value)>,
    },
    /// Deletes entities and their descendants. Links to them become `null` until it is undone. A
    /// prefab's part is left out of its instance.
    Delete(Vec<Entity>),
    /// Copies entities and their descendants in place. Links among them lead to the copies.
    Duplicate(Vec<Entity>),
    /// Adds what [`copy_entities`](safi_level::copy_entities) gave, with new ids.
    Paste {
        /// The clipboard's text.
        text: String,
        /// The parent for its roots.
        parent: Option<Entity>,
    },
    /// Changes a field of a singleton, which the scene stores from then on.
    SetSingleton {
        /// Its name.
        component: String,
        /// The field as a JSON pointer, or empty for the whole.
        pointer: String,
        /// The new value.
        value: Value,
    },
    /// Moves a child among its siblings.
    Reorder {
        /// The child.
        entity: Entity,
        /// The sibling that is to follow it, or `None` to make it the last.
        before: Option<Entity>,
    },
    /// Makes a prefab's part as the file has it again. For an instance, it does that to all its parts.
    Revert(Entity),
    /// Makes an instance's parts ordinary entities, as they are now. Prefabs nested in it stay prefabs.
    Unpack(Entity),
    /// Puts entities below a new one, which has the parent and the position of the last.
    Group(Vec<Entity>),
    /// Changes the paths that name a file, or anything in a folder. It moves no file.
    ChangePaths {
        /// From the asset root.
        from: AssetPath,
        /// The same.
        to: AssetPath,
    },
}

impl Transaction<'_> {
    /// New ids come from `seed`.
    pub(super) fn request(&mut self, edit: SceneEdit, seed: u64) -> Result<()> {
        let world = &*self.world;
        let parent_id = |parent: Option<Entity>| {
            let id = |parent| match locate_part(world, parent) {
                Some((instance, _)) => authored_id(world, instance).and(living_id(world, parent)),
                None => authored_id(world, parent),
            };
            parent.map(id).transpose()
        };
        match edit {
            SceneEdit::Set {
                entity,
                component,
                pointer,
                value,
            } => self.set(entity.into(), component, &pointer, value),
            SceneEdit::SetSingleton {
                component,
                pointer,
                value,
            } => self.set(Owner::World, component, &pointer, value),
            SceneEdit::Reorder { entity, before } => self.apply(Op::Move {
                id: authored_id(world, entity)?,
                before: before.map(|before| living_id(world, before)).transpose()?,
            }),
            SceneEdit::Revert(entity) => match locate_part(world, entity) {
                Some((instance, _)) => {
                    let all = world
                        .get::<Overrides>(instance)
                        .into_iter()
                        .flat_map(Overrides::parts);
                    let keys = all.map(|(key, _)| key.to_owned());
                    let keys =
                        keys.filter(|key| Prefab::part(world, instance, key) == Some(entity));
                    self.ask_for_part(instance, keys.collect(), describe(world, entity), false)
                }
                None => {
                    let id = authored_id(world, entity)?;
                    match world
                        .get::<Overrides>(entity)
                        .is_none_or(Overrides::is_empty)
                    {
                        true => Ok(()),
                        false => self.apply(Op::Component {
                            id,
                            component: OVERRIDES.to_owned(),
                            json: None,
                        }),
                    }
                }
            },
            SceneEdit::Unpack(instance) => self.unpack(instance, seed),
            SceneEdit::Group(entities) => self.group(&entities, seed),
            SceneEdit::ChangePaths { from, to } => self.change_paths(from, to),
            SceneEdit::Rename { entity, name } => {
                self.set(entity.into(), NAME.to_owned(), "", name.into())
            }
            SceneEdit::Add { entity, component } if has(world, entity, &component) => Ok(()),
            SceneEdit::Add { entity, component } => {
                let known = world
                    .component_type(&component)
                    .ok_or_else(|| Error::UnknownComponent(component.clone()))?;
                let no_default =
                    || SceneError::Refused(format!("`{component}` does not derive Default"));
                let json = known.default_json().ok_or_else(no_default)?;
                self.add_component(entity.into(), component, &json)
            }
            SceneEdit::Remove { entity, component } if !has(world, entity, &component) => Ok(()),
            SceneEdit::Remove { entity, component } => {
                refuse_internal(world, &component)?;
                self.apply(Op::Component {
                    id: living_id(world, entity)?,
                    component,
                    json: None,
                })
            }
            SceneEdit::Reparent { entity, parent } => {
                let (id, new) = (authored_id(world, entity)?, parent_id(parent)?);
                if world.hierarchy().parent(entity) == parent {
                    return Ok(());
                }
                self.apply(Op::Parent {
                    id,
                    parent: new,
                    keep_pose: true,
                })
            }
            SceneEdit::Create {
                name,
                parent,
                components,
            } => {
                let identity = Identity::fresh(id_from_seed(seed, ""));
                let mut record = EntityRecord::new(identity, parent_id(parent)?);
                for (component, value) in [(NAME.to_owned(), name.into())]
                    .into_iter()
                    .chain(components)
                {
                    record.components.push((
                        component.clone(),
                        with_ids(world, &component, &value.to_string())?,
                    ));
                }
                self.add(vec![record])
            }
            SceneEdit::Delete(entities) => {
                let entities = self.leave_out_parts(entities)?;
                let world = &*self.world;
                let ids: Vec<_> = topmost(world, &entities)?
                    .into_iter()
                    .map(|top| EntityId::of(world, top))
                    .collect();
                if ids.is_empty() {
                    Ok(())
                } else {
                    self.apply(Op::Remove(ids))
                }
            }
            SceneEdit::Duplicate(entities) => self.add(copies::duplicate(world, &entities, seed)?),
            SceneEdit::Paste { text, parent } => {
                let scene = Scene::parse(text, "the clipboard")?;
                let mut records = records_with_new_ids(&scene, world, seed)?;
                let parent = parent_id(parent)?;
                for top in records.iter_mut().filter(|record| record.parent.is_none()) {
                    top.parent.clone_from(&parent);
                }
                self.add(records)
            }
        }
    }

    pub(super) fn add(&mut self, records: Vec<EntityRecord>) -> Result<()> {
        if records.is_empty() {
            Ok(())
        } else {
            self.apply(Op::Insert(Arc::new(records)))
        }
    }

    fn ask_for_part(
        &mut self,
        instance: Entity,
        keys: Vec<String>,
        name: String,
        left_out: bool,
    ) -> Result<()> {
        let id = authored_id(self.world, instance)?;
        match keys.is_empty() {
            true => Ok(()),
            false => self.apply(Op::Part {
                id,
                keys,
                name,
                left_out,
            }),
        }
    }

    /// Leaves out those that are parts of prefabs, and gives the others.
    fn leave_out_parts(&mut self, mut entities: Vec<Entity>) -> Result<Vec<Entity>> {
        let parts: Vec<_> = entities
            .iter()
            .filter_map(|&one| Some((locate_part(self.world, one)?, describe(self.world, one))))
            .collect();
        entities.retain(|&one| locate_part(self.world, one).is_none());
        for ((instance, key), name) in parts {
            let tree = self.world.hierarchy();
            if !tree
                .ancestors(instance)
                .chain([instance])
                .any(|above| entities.contains(&above))
            {
                self.ask_for_part(instance, vec![key], name, true)?;
            }
        }
        Ok(entities)
    }

    fn add_component(&mut self, owner: Owner, component: String, json: &str) -> Result<()> {
        self.require(owner)?;
        self.apply(Op::Component {
            id: id_of(self.world, owner),
            json: Some(with_ids(self.world, &component, json)?),
            component,
        })
    }

    fn require(&self, owner: Owner) -> Result<()> {
        match owner {
            Owner::Entity(entity) => living_id(self.world, entity).map(drop),
            Owner::World => Ok(()),
        }
    }

    pub(super) fn set(
        &mut self,
        owner: Owner,
        component: String,
        pointer: &str,
        value: Value,
    ) -> Result<()> {
        self.require(owner)?;
        refuse_internal(self.world, &component)?;
        if pointer.is_empty() && !has(self.world, owner, &component) {
            return self.add_component(owner, component, &value.to_string());
        }
        let before = self.value_of(owner, &component)?;
        let whole = self.world.get_json(owner, &component)?;
        let whole = swap_fields(&component, &whole, &mut [(pointer.to_owned(), value)])?;
        let json = with_ids(self.world, &component, &whole)?;
        if serde_json::from_str::<Value>(&json).is_ok_and(|after| after != before) {
            self.store(owner, &component);
        }
        Linker::default().set(self.world, owner, &component, &json)?;
        let op = self.note_change(owner, &component, &before, pointer)?;
        self.forward.extend(op);
        Ok(())
    }
}

fn has(world: &World, owner: impl Into<Owner>, component: &str) -> bool {
    world
        .components_of(owner)
        .iter()
        .any(|known| known.name() == component)
}

fn refuse_internal(world: &World, component: &str) -> Result<()> {
    match world.component_type(component) {
        Some(known) if known.is_internal() => {
            Err(SceneError::Refused(format!("`{component}` is internal")))
        }
        _ => Ok(()),
    }
}

/// Checks a value, and turns the handles in it into ids.
pub(super) fn with_ids(world: &World, component: &str, json: &str) -> Result<String> {
    refuse_internal(world, component)?;
    let known = world
        .component_type(component)
        .ok_or_else(|| Error::UnknownComponent(component.to_owned()))?;
    let json = Linker::default().normalize(world, known, json)?;
    reads_back(known, &json)
        .map_err(|cause| SceneError::Refused(format!("bad value for `{component}`: {cause}")))?;
    Ok(json)
}
