//! The few operations that every edit comes down to. They name entities by id, so they can be
//! applied again after an undo or a Stop, when the handles may be others.

use std::sync::Arc;

use safi_core::ecs::{ComponentValue, Owner, World};
use safi_level::{EntityId, EntityRecord, Overrides, Shelved};
use serde::{Deserialize, Serialize};
use serde_json::Value;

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
    /// Moves a child before a sibling, or with `None` behind them all.
    Move {
        id: EntityId,
        before: Option<EntityId>,
    },
    /// Leaves out one part of an instance, or makes it as its prefab has it again.
    Part {
        id: EntityId,
        /// The keys that mean the part. Overrides may have it under several.
        keys: Vec<String>,
        /// What the user knows it as.
        name: String,
        left_out: bool,
    },
    /// Says whether the scene stores a singleton. Only undo does this.
    Stored(String, bool),
    /// Puts back an instance's overrides, whose parts other operations put back. Only undo does this.
    Overrides(EntityId, Option<Overrides>),
    /// Puts back a component that JSON cannot hold. Only undo does this.
    Value {
        id: EntityId,
        value: ComponentValue,
    },
    /// Replaces the whole scene.
    Scene(Arc<Shelved>),
}

/// Stands for the world where an operation is about a singleton.
pub(crate) fn world_id() -> EntityId {
    "safi:world".into()
}

pub(crate) fn owner_of(world: &World, id: &EntityId) -> Option<Owner> {
    match *id == world_id() {
        true => Some(Owner::World),
        false => id.find(world).map(Owner::Entity),
    }
}

pub(super) fn id_of(world: &World, owner: Owner) -> EntityId {
    match owner {
        Owner::Entity(entity) => EntityId::lasting(world, entity),
        Owner::World => world_id(),
    }
}

impl Op {
    /// The ids of the entities that it changes.
    pub(crate) fn subjects(&self) -> Vec<&EntityId> {
        match self {
            Self::Fields { id, .. }
            | Self::Component { id, .. }
            | Self::Parent { id, .. }
            | Self::Order { parent: id, .. }
            | Self::Move { id, .. }
            | Self::Part { id, .. }
            | Self::Overrides(id, _)
            | Self::Value { id, .. } => vec![id],
            Self::Insert(records) => records.iter().map(|record| &record.id).collect(),
            Self::Remove(ids) => ids.iter().collect(),
            Self::Stored(..) | Self::Scene(_) => Vec::new(),
        }
    }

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
