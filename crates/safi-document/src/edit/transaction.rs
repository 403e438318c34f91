//! Applying operations to a world, and collecting those that take them back.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use safi_core::AssetPath;
use safi_core::ecs::json::{pointer_to, swap_fields};
use safi_core::ecs::{Component, Entity, Owner, World};
use safi_level::{
    EntityId, EntityRecord, Linker, OVERRIDES, Overrides, SceneError, Shelved, cause_of, home_of,
    note_parent, open_level, pose_below, reads_back, referrers, saved_trees, spawn_authored,
    store_singleton, topmost, update_instances,
};
use serde_json::Value;

use super::op::{Fields, Op, id_of, owner_of};
use crate::Result;

/// Set while a message of the first version is handled, so that its recording still verifies.
#[derive(Component)]
#[component(transient, path = "safi::WithoutOverrides")]
pub(super) struct WithoutOverrides(pub(super) bool);

/// Applies operations, and collects those that take them back.
pub(crate) struct Transaction<'w> {
    pub(super) world: &'w mut World,
    pub(super) forward: Vec<Op>,
    /// To be applied last first.
    pub(super) backward: Vec<Op>,
    /// The parents whose children's order is in `backward`.
    ordered: HashSet<Entity>,
    /// The file of each entity that has been changed, or `None` for one that the game spawned.
    pub(super) homes: HashMap<EntityId, Option<AssetPath>>,
}

/// Applies those that still can be, and returns why the others could not.
pub(crate) fn apply_leniently<'a>(
    world: &mut World,
    ops: impl IntoIterator<Item = &'a Op>,
) -> Vec<SceneError> {
    Transaction::new(world).apply_leniently(ops)
}

impl<'w> Transaction<'w> {
    pub(super) fn new(world: &'w mut World) -> Self {
        Self {
            world,
            forward: Vec::new(),
            backward: Vec::new(),
            ordered: HashSet::new(),
            homes: HashMap::new(),
        }
    }

    pub(super) fn apply_leniently<'a>(
        &mut self,
        ops: impl IntoIterator<Item = &'a Op>,
    ) -> Vec<SceneError> {
        ops.into_iter()
            .filter_map(|op| self.apply(op.clone()).err())
            .collect()
    }

    pub(super) fn roll_back(self) {
        apply_leniently(self.world, self.backward.iter().rev());
    }

    fn find(&self, id: &EntityId) -> Result<Entity> {
        let gone = || SceneError::Refused(format!("the entity {id} no longer exists"));
        id.find(self.world).ok_or_else(gone)
    }

    fn find_owner(&self, id: &EntityId) -> Result<Owner> {
        owner_of(self.world, id).map_or_else(|| self.find(id).map(Owner::Entity), Ok)
    }

    fn note_home(&mut self, id: &EntityId) {
        let home = match owner_of(self.world, id) {
            Some(Owner::Entity(entity)) => home_of(self.world, entity),
            Some(Owner::World) => open_level(self.world),
            None => return,
        };
        self.homes.insert(id.clone(), home.cloned());
    }

    /// Makes a change to a prefab's part an override. Call it before the change is put in `backward`, so that undo does this last.
    fn make_lasting(&mut self, owner: Owner, component: &str, pointers: &[&str]) {
        let (Owner::Entity(entity), None | Some(WithoutOverrides(false))) =
            (owner, self.world.singleton())
        else {
            return;
        };
        if let Some((instance, before)) = Overrides::note(self.world, entity, component, pointers) {
            self.backward
                .push(Op::Overrides(EntityId::of(self.world, instance), before));
        }
    }

    /// Has the scene store a singleton that is about to change.
    pub(super) fn store(&mut self, owner: Owner, component: &str) {
        if owner == Owner::World && !store_singleton(self.world, component, true) {
            self.backward.push(Op::Stored(component.to_owned(), false));
        }
    }

    pub(super) fn apply(&mut self, op: Op) -> Result<()> {
        let is_part = |id: &EntityId| id.as_part().next().is_some();
        if op.subjects().into_iter().any(is_part)
            || matches!(&op, Op::Parent { parent: Some(id), .. } if is_part(id))
        {
            // An earlier operation of this frame may have brought the instance back, or changed it.
            update_instances(self.world);
        }
        op.subjects().into_iter().for_each(|id| self.note_home(id));
        match &op {
            Op::Fields {
                id,
                component,
                fields,
            } => self.set_fields(id, component, fields)?,
            Op::Component {
                id,
                component,
                json,
            } => {
                let owner = self.find_owner(id)?;
                let old = self.old_component(owner, component);
                self.store(owner, component);
                match json {
                    Some(json) => Linker::default().set(self.world, owner, component, json)?,
                    None => _ = self.world.remove_named(owner, component)?,
                }
                self.make_lasting(owner, component, &[""]);
                self.backward.push(old);
                if component == OVERRIDES || component == "Prefab" && json.is_none() {
                    update_instances(self.world);
                }
            }
            Op::Move { id, before } => {
                let before = before
                    .as_ref()
                    .map(|before| self.find(before))
                    .transpose()?;
                self.move_before(self.find(id)?, before)?;
            }
            Op::Part {
                id, keys, left_out, ..
            } => self.change_part(self.find(id)?, keys, *left_out)?,
            Op::Stored(component, stores) => _ = store_singleton(self.world, component, *stores),
            Op::Overrides(id, overrides) => {
                Overrides::set_as_applied(self.world, self.find(id)?, overrides.clone());
            }
            Op::Scene(scene) => {
                self.backward
                    .push(Op::Scene(Arc::new(Shelved::of(self.world)?)));
                scene.open(self.world)?;
            }
            Op::Value { id, value } => self.world.insert_value(self.find(id)?, value)?,
            Op::Parent {
                id,
                parent,
                keep_pose,
            } => {
                let parent = parent
                    .as_ref()
                    .map(|parent| self.find(parent))
                    .transpose()?;
                self.set_parent(self.find(id)?, parent, *keep_pose)?;
            }
            Op::Order { parent, children } => {
                let parent = self.find(parent)?;
                for child in children {
                    let is_child =
                        |child: &Entity| self.world.hierarchy().parent(*child) == Some(parent);
                    if let Some(child) = child.find(self.world).filter(is_child) {
                        self.world.set_parent(child, parent)?;
                    }
                }
            }
            Op::Insert(records) => {
                self.insert(records)?;
                records.iter().for_each(|record| self.note_home(&record.id));
            }
            Op::Remove(ids) => {
                let entities: Vec<_> = ids.iter().filter_map(|id| id.find(self.world)).collect();
                self.remove(&entities)?;
            }
        }
        self.forward.push(op);
        Ok(())
    }

    fn change_part(&mut self, instance: Entity, keys: &[String], left_out: bool) -> Result<()> {
        self.backward
            .push(self.old_component(instance.into(), OVERRIDES));
        let old = self.world.get::<Overrides>(instance).cloned();
        let new = keys
            .iter()
            .fold(old.unwrap_or_default(), |all, key| match left_out {
                true => all.without_part(key),
                false => all.reverted(key),
            });
        match new.is_empty() {
            true => _ = self.world.remove::<Overrides>(instance),
            false => self.world.insert(instance, new)?,
        }
        update_instances(self.world);
        Ok(())
    }

    /// The operation that would bring back this component, or its absence, as it is now.
    fn old_component(&self, owner: Owner, component: &str) -> Op {
        let id = id_of(self.world, owner);
        let known = self.world.component_type(component);
        let json = Linker::default().get(self.world, owner, component).ok();
        let json = json.filter(|json| known.is_some_and(|known| reads_back(known, json).is_ok()));
        let value = match owner {
            Owner::Entity(entity) => self.world.clone_component(entity, component),
            Owner::World => None,
        };
        match value {
            Some(value) if json.is_none() => Op::Value { id, value },
            _ => Op::Component {
                id,
                component: component.to_owned(),
                json,
            },
        }
    }

    pub(super) fn value_of(&self, owner: impl Into<Owner>, component: &str) -> Result<Value> {
        parse(&Linker::default().get(self.world, owner, component)?)
    }

    fn set_fields(&mut self, id: &EntityId, component: &str, fields: &Fields) -> Result<()> {
        let owner = self.find_owner(id)?;
        let mut old = fields.clone();
        let json = Linker::default().get(self.world, owner, component)?;
        let json = swap_fields(component, &json, &mut old)?;
        self.store(owner, component);
        Linker::default().set(self.world, owner, component, &json)?;
        self.make_lasting(owner, component, &pointers(fields));
        self.backward.push(Op::Fields {
            id: id.clone(),
            component: component.to_owned(),
            fields: old,
        });
        Ok(())
    }

    /// Notes how to take back what has happened to a component since it was `before`, and returns
    /// the operation that would make it happen again. `aim` is the field that the user set.
    pub(super) fn note_change(
        &mut self,
        owner: impl Into<Owner>,
        component: &str,
        before: &Value,
        aim: &str,
    ) -> Result<Option<Op>> {
        let owner = owner.into();
        let (mut old, mut new) = (Vec::new(), Vec::new());
        diff(
            before,
            &self.value_of(owner, component)?,
            "",
            aim,
            &mut |pointer, before, after| {
                old.push((pointer.to_owned(), before.clone()));
                new.push((pointer.to_owned(), after.clone()));
            },
        );
        let id = id_of(self.world, owner);
        self.note_home(&id);
        let op = |fields| Op::Fields {
            id: id.clone(),
            component: component.to_owned(),
            fields,
        };
        Ok((!new.is_empty()).then(|| {
            self.make_lasting(owner, component, &pointers(&new));
            self.backward.push(op(old));
            op(new)
        }))
    }

    fn note_order_around(&mut self, child: Entity) {
        let (world, hierarchy) = (&*self.world, self.world.hierarchy());
        if let Some(parent) = hierarchy
            .parent(child)
            .filter(|&parent| self.ordered.insert(parent))
        {
            let children = hierarchy
                .children(parent)
                .filter(|&child| !world.has::<safi_core::Generated>(child));
            let children = children.map(|child| EntityId::of(world, child)).collect();
            self.backward.push(Op::Order {
                parent: EntityId::lasting(world, parent),
                children,
            });
        }
    }

    fn set_parent(
        &mut self,
        entity: Entity,
        parent: Option<Entity>,
        keep_pose: bool,
    ) -> Result<()> {
        let old_parent = self.world.hierarchy().parent(entity);
        let pose = pose_below(self.world, entity, parent).filter(|_| keep_pose);
        self.note_order_around(entity);
        self.world.set_parent(entity, parent)?;
        note_parent(self.world, entity);
        self.backward.push(Op::Parent {
            id: EntityId::of(self.world, entity),
            parent: old_parent.map(|parent| EntityId::lasting(self.world, parent)),
            keep_pose: false,
        });

        if let Some(new) = pose {
            let before = self.value_of(entity, "Transform")?;
            self.world.insert(entity, new)?;
            self.note_change(entity, "Transform", &before, "")?;
        }
        Ok(())
    }

    fn move_before(&mut self, entity: Entity, before: Option<Entity>) -> Result<()> {
        let tree = self.world.hierarchy();
        let parent = tree
            .parent(entity)
            .filter(|&parent| before.is_none_or(|one| tree.parent(one) == Some(parent)));
        let parent = parent.ok_or_else(|| {
            SceneError::Refused("only the children of one parent have an order".into())
        })?;
        let later = tree.children(parent).skip_while(|&one| Some(one) != before);
        let moved: Vec<_> = [entity]
            .into_iter()
            .chain(later.filter(|&one| one != entity))
            .collect();
        self.note_order_around(entity);
        moved
            .into_iter()
            .try_for_each(|one| Ok(self.world.set_parent(one, parent)?))
    }

    fn insert(&mut self, records: &[EntityRecord]) -> Result<()> {
        spawn_authored(self.world, records)?;
        self.backward.push(Op::Remove(
            EntityRecord::tops(records)
                .map(|top| top.id.clone())
                .collect(),
        ));
        Ok(())
    }

    fn remove(&mut self, entities: &[Entity]) -> Result<()> {
        let tops = topmost(self.world, entities)?;
        let (doomed, linker) = (
            saved_trees(self.world, tops.iter().copied()),
            Linker::default(),
        );
        let records = doomed
            .iter()
            .map(|&entity| EntityRecord::capture(self.world, &linker, entity));
        let records = records.collect::<Result<Vec<_>>>()?;
        let doomed: HashSet<Entity> = doomed.into_iter().collect();
        let links: Vec<_> = referrers(self.world, |entity| doomed.contains(&entity))
            .into_iter()
            .filter_map(|(entity, name)| Some((entity, self.value_of(entity, &name).ok()?, name)))
            .collect();

        tops.iter().for_each(|&top| self.note_order_around(top));
        tops.iter().for_each(|&top| _ = self.world.despawn(top));
        // The links now read as null. Undo sets them by id, in case the handles are taken by then.
        for (entity, before, component) in links {
            let _ = self.note_change(entity, &component, &before, "*");
        }
        self.backward.push(Op::Insert(Arc::new(records)));
        Ok(())
    }
}

fn pointers(fields: &Fields) -> Vec<&str> {
    fields.iter().map(|(pointer, _)| pointer.as_str()).collect()
}

fn parse(json: &str) -> Result<Value> {
    serde_json::from_str(json).map_err(|error| SceneError::Refused(cause_of(&error)))
}

/// Reports the smallest parts that differ. A list counts as one part, so that a rotation stays
/// whole, unless `aim` points into it or is `*`.
fn diff(
    before: &Value,
    after: &Value,
    at: &str,
    aim: &str,
    report: &mut dyn FnMut(&str, &Value, &Value),
) {
    let aimed_into = aim == "*"
        || aim
            .strip_prefix(at)
            .is_some_and(|rest| rest.starts_with('/'));
    match (before, after) {
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            for ((key, old), new) in old.iter().zip(new.values()) {
                diff(old, new, &pointer_to(at, key), aim, report);
            }
        }
        (Value::Array(old), Value::Array(new)) if aimed_into && old.len() == new.len() => {
            for (nth, (old, new)) in old.iter().zip(new).enumerate() {
                diff(old, new, &format!("{at}/{nth}"), aim, report);
            }
        }
        // As text, because 0.0 and -0.0 are equal as numbers and not in a file.
        _ if before.to_string().ne(&after.to_string()) => report(at, before, after),
        _ => {}
    }
}
