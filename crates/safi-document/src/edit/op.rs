//! The few operations that every edit comes down to. They name entities by id, so they can be
//! applied again after an undo or a Stop, when the handles may be others.

use std::collections::HashSet;
use std::sync::Arc;

use safi_core::ecs::json::{pointer_to, swap_fields};
use safi_core::ecs::{ComponentValue, Entity, World};
use safi_level::{
    EntityId, EntityRecord, Linker, SceneError, cause_of, pose_below, reads_back, referrers,
    saved_trees, spawn_authored, topmost,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Result;

/// JSON pointers into a component, each with a value.
pub(crate) type Fields = Vec<(String, Value)>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Op {
    /// Sets some fields and leaves the rest.
    Fields {
        id: EntityId,
        component: String,
        fields: Fields,
    },
    /// Adds a component, or with `None` removes it.
    Component {
        id: EntityId,
        component: String,
        json: Option<String>,
    },
    Parent {
        id: EntityId,
        parent: Option<EntityId>,
        keep_pose: bool,
    },
    /// Puts a parent's children back in this order.
    Order {
        parent: EntityId,
        children: Vec<EntityId>,
    },
    Insert(Arc<Vec<EntityRecord>>),
    /// Deletes these and their descendants.
    Remove(Vec<EntityId>),
    /// Puts back a component that JSON cannot hold. Only undo does this.
    #[serde(skip)]
    Value {
        id: EntityId,
        value: ComponentValue,
    },
}

impl Op {
    pub(super) fn sets_prefab(&self) -> bool {
        const PREFAB: &str = "Prefab";
        match self {
            Self::Fields { component, .. }
            | Self::Component {
                component,
                json: Some(_),
                ..
            } => component == PREFAB,
            Self::Insert(records) => records
                .iter()
                .any(|record| record.component(PREFAB).is_some()),
            _ => false,
        }
    }
}

/// Applies operations, and collects those that take them back.
pub(crate) struct Transaction<'w> {
    pub(super) world: &'w mut World,
    pub(super) forward: Vec<Op>,
    /// To be applied last first.
    pub(super) backward: Vec<Op>,
    /// The parents whose children's order is in `backward`.
    ordered: HashSet<Entity>,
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

    pub(super) fn apply(&mut self, op: Op) -> Result<()> {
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
                let entity = self.find(id)?;
                let old = self.old_component(entity, component);
                match json {
                    Some(json) => Linker::default().set(self.world, entity, component, json)?,
                    None => _ = self.world.remove_named(entity, component)?,
                }
                self.backward.push(old);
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
            Op::Insert(records) => self.insert(records)?,
            Op::Remove(ids) => {
                let entities: Vec<_> = ids.iter().filter_map(|id| id.find(self.world)).collect();
                self.remove(&entities)?;
            }
        }
        self.forward.push(op);
        Ok(())
    }

    /// The operation that would bring back this component, or its absence, as it is now.
    fn old_component(&self, entity: Entity, component: &str) -> Op {
        let id = EntityId::of(self.world, entity);
        let known = self.world.component_type(component);
        let json = Linker::default().get(self.world, entity, component).ok();
        let json = json.filter(|json| known.is_some_and(|known| reads_back(known, json).is_ok()));
        match self.world.clone_component(entity, component) {
            Some(value) if json.is_none() => Op::Value { id, value },
            _ => Op::Component {
                id,
                component: component.to_owned(),
                json,
            },
        }
    }

    pub(super) fn value_of(&self, entity: Entity, component: &str) -> Result<Value> {
        parse(&Linker::default().get(self.world, entity, component)?)
    }

    fn set_fields(&mut self, id: &EntityId, component: &str, fields: &Fields) -> Result<()> {
        let entity = self.find(id)?;
        let mut old = fields.clone();
        let json = Linker::default().get(self.world, entity, component)?;
        let json = swap_fields(component, &json, &mut old)?;
        Linker::default().set(self.world, entity, component, &json)?;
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
        entity: Entity,
        component: &str,
        before: &Value,
        aim: &str,
    ) -> Result<Option<Op>> {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        diff(
            before,
            &self.value_of(entity, component)?,
            "",
            aim,
            &mut |pointer, before, after| {
                old.push((pointer.to_owned(), before.clone()));
                new.push((pointer.to_owned(), after.clone()));
            },
        );
        let id = EntityId::of(self.world, entity);
        let op = |fields| Op::Fields {
            id: id.clone(),
            component: component.to_owned(),
            fields,
        };
        Ok((!new.is_empty()).then(|| {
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
                parent: EntityId::of(world, parent),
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
        self.backward.push(Op::Parent {
            id: EntityId::of(self.world, entity),
            parent: old_parent.map(|parent| EntityId::of(self.world, parent)),
            keep_pose: false,
        });

        if let Some(new) = pose {
            let before = self.value_of(entity, "Transform")?;
            self.world.insert(entity, new)?;
            self.note_change(entity, "Transform", &before, "")?;
        }
        Ok(())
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
