//! Which entities are selected.

use std::collections::HashSet;

use safi_core::ecs::{Entity, World};

/// What a drag from the Hierarchy carries.
pub(crate) struct Dragged(pub(crate) Entity);

#[derive(Default)]
pub(crate) struct Selection {
    /// The last is the one that the Inspector shows.
    order: Vec<Entity>,
    members: HashSet<Entity>,
    /// Rises whenever the selection changes.
    revision: u64,
}

/// Whether the entity, or one above it, is locked.
pub(crate) fn is_locked(world: &World, entity: Entity) -> bool {
    world
        .hierarchy()
        .ancestors(entity)
        .chain([entity])
        .any(|one| world.has::<safi_level::Locked>(one))
}

impl Selection {
    pub(crate) fn all(&self) -> &[Entity] {
        &self.order
    }

    pub(crate) fn primary(&self) -> Option<Entity> {
        self.order.last().copied()
    }

    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.members.contains(&entity)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn set(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.members.clear();
        let fresh = entities.into_iter().filter(|&e| self.members.insert(e));
        self.order = fresh.collect();
        self.revision += 1;
    }

    pub(crate) fn toggle(&mut self, entity: Entity) {
        if self.members.insert(entity) {
            self.order.push(entity);
        } else {
            self.members.remove(&entity);
            self.order.retain(|&other| other != entity);
        }
        self.revision += 1;
    }

    pub(crate) fn forget_dead(&mut self, world: &World) {
        if self.order.iter().any(|&entity| !world.contains(entity)) {
            let order = std::mem::take(&mut self.order);
            self.set(order.into_iter().filter(|&entity| world.contains(entity)));
        }
    }

    /// Whether the entity, or one above it, is selected.
    pub(crate) fn covers(&self, world: &World, entity: Entity) -> bool {
        world
            .hierarchy()
            .ancestors(entity)
            .chain([entity])
            .any(|one| self.contains(one))
    }

    /// The selected entities that have no selected ancestor.
    pub(crate) fn tops(&self, world: &World) -> Vec<Entity> {
        let below_another = |entity| {
            world
                .hierarchy()
                .ancestors(entity)
                .any(|up| self.contains(up))
        };
        let tops = self.order.iter().copied();
        tops.filter(|&entity| !below_another(entity)).collect()
    }
}
