//! The colliders as they are now, in a tree for searching.
//!
//! This is a cache of the components, apart from the solver, so it is right in every mode and
//! after every edit. The tree's layout depends on its history, so no result may depend on the
//! order in which it is searched.

use std::collections::VecDeque;
use std::mem;

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, TraversalAction};
use rapier3d::prelude::Pose;
use safi_core::ecs::{ChangeCursor, ChangeSet, Component, Entity, World};

use crate::Collider;
use crate::changes::Changes;
use crate::form::Form;
use crate::mirror::Mirror;
use crate::placement::Placement;
use crate::scan::{Found, Scanner};
use crate::solid::Solid;

/// Slack round each box in the tree: small moves leave the tree alone, and rounding in the tree
/// cannot hide a hit.
const SLACK: f32 = 0.1;
/// How many changes to still colliders are remembered.
const REMEMBERED: usize = 1024;

pub(crate) struct Entry {
    pub(crate) body: Entity,
    pub(crate) collider: Collider,
    pub(crate) pose: Pose,
    /// With its box in the world. `None` while its components cannot be simulated.
    solid: Option<(Solid, Aabb)>,
    form: Form,
    placement: Placement,
    is_still: bool,
}

#[derive(Component, Default)]
#[component(transient, path = "safi::PhysicsIndex")]
pub struct Index {
    since: ChangeCursor,
    changes: Changes,
    /// Colliders of moving bodies that are out of date. Only a query needs them.
    stale: ChangeSet,
    entries: Mirror<Box<Entry>>,
    /// How many entries are [still](Found::is_still).
    stills: usize,
    /// Its leaves are entity indices.
    tree: Bvh,
    /// How many boxes of still colliders have come or gone, and the latest of them.
    pub(crate) still_changes: (u64, VecDeque<Aabb>),
}

impl Index {
    /// Notes the box of the entry at an index, if that is still.
    fn note_still(&mut self, index: usize) {
        let entry = self
            .entries
            .at_index(index)
            .filter(|entry| entry.value.is_still);
        if let Some((_, bounds)) = entry.and_then(|entry| entry.value.solid.as_ref()) {
            let (count, latest) = &mut self.still_changes;
            if latest.len() == REMEMBERED {
                latest.pop_front();
            }
            latest.push_back(*bounds);
            *count += 1;
        }
    }

    pub(crate) fn solid_of(&self, entity: Entity) -> Option<(&Entry, &Solid)> {
        let entry = self.entries.get(entity)?;
        Some((entry, &entry.solid.as_ref()?.0))
    }

    /// Brings every collider up to date.
    pub(crate) fn refresh(world: &mut World) {
        Self::update(world, true);
    }

    /// Brings the still colliders up to date, which are all that a step asks about.
    pub(crate) fn refresh_stills(world: &mut World) {
        Self::update(world, false);
    }

    fn update(world: &mut World, everything: bool) {
        let mut index = mem::take(world.init_singleton::<Self>());
        let mut changes = mem::take(&mut index.changes);
        let known = index.entries.iter().map(|entry| entry.entity.index());
        changes.collect(world, index.since, index.entries.len(), known);
        index.since = world.change_cursor();
        if everything {
            changes.all.add_set(&index.stale);
            index.stale.clear();
        }
        if !changes.all.is_empty() {
            index.read(world, &changes.all, everything);
        }
        changes.clear();
        index.changes = changes;
        world.set_singleton(index);
    }

    /// Takes the step's word for what it has written since [`refresh_stills`](Self::refresh_stills):
    /// the moving bodies in `moved`, of which `parents` have children.
    pub(crate) fn note_step(&mut self, now: ChangeCursor, moved: &ChangeSet, parents: &[Entity]) {
        self.since = now;
        self.stale.add_set(moved);
        (parents.iter()).for_each(|parent| self.changes.roots.insert(parent.index()));
    }

    fn read(&mut self, world: &World, changed: &ChangeSet, everything: bool) {
        let (mut scanner, leaves) = (Scanner::new(world), self.tree.leaf_count());
        for index in changed.indices() {
            let found = world.entity_at(index).and_then(|one| scanner.find(one));
            let old = self.entries.at_index(index);
            match found {
                Some(found) if everything || found.is_still() => self.read_one(world, found),
                Some(_) => {
                    if old.is_some_and(|old| old.value.is_still) {
                        self.remove(index);
                    }
                    self.stale.insert(index);
                }
                None => self.remove(index),
            }
        }
        // A tree that is built at once is better than one that has grown leaf by leaf.
        if self.tree.leaf_count() > leaves + leaves / 4 + 256 {
            (self.tree).rebuild(&mut Default::default(), BvhBuildStrategy::Binned);
        }
    }

    fn remove(&mut self, index: usize) {
        self.note_still(index);
        if let Some(old) = self.entries.remove(index) {
            self.stills -= usize::from(old.value.is_still);
            self.tree.remove(index as u32);
        }
    }

    fn read_one(&mut self, world: &World, found: Found) {
        let (placement, body) = (found.located.placement, found.body());
        let (index, is_still) = (found.entity.index(), found.is_still());
        if self.entries.get(found.entity).is_none() {
            self.remove(index);
        }
        let same_form = self
            .entries
            .get(found.entity)
            .filter(|known| known.form == found.form);
        if same_form.is_some_and(|known| {
            (known.placement, known.body, known.is_still) == (placement, body, is_still)
                && known.collider == *found.collider
        }) {
            return;
        }
        let valid = placement.check().is_ok() && found.collider.check().is_ok();
        let pose = match valid {
            true => placement.pose_at(found.collider.offset),
            false => Pose::IDENTITY,
        };
        let kept = same_form.and_then(|known| Some(known.solid.as_ref()?.0.clone()));
        let solid = valid.then(|| kept.or_else(|| Solid::new(world, &found.form)));
        let solid = solid.flatten().map(|solid| {
            let bounds = solid.bounds(&pose);
            (solid, bounds)
        });
        match &solid {
            Some((_, bounds)) => {
                let bounds = bounds.loosened(SLACK / 2.0);
                (self.tree).reinsert_or_update_with_change_detection(bounds, index as u32, SLACK);
            }
            None => self.tree.remove(index as u32),
        }
        let entry = Entry {
            body,
            collider: found.collider.clone(),
            pose,
            solid,
            form: found.form,
            placement,
            is_still,
        };
        self.stills += usize::from(is_still);
        self.note_still(index);
        match self.entries.get_mut(found.entity) {
            Some(known) => self.stills -= usize::from(mem::replace(&mut **known, entry).is_still),
            None => self.entries.set(found.entity, Box::new(entry)),
        }
        self.note_still(index);
    }

    pub(crate) fn still_count(&self) -> usize {
        self.stills
    }

    /// The box of an entity's collider, if that is still and can be simulated.
    pub(crate) fn still_bounds(&self, entity: Entity) -> Option<Aabb> {
        let entry = self.entries.get(entity).filter(|entry| entry.is_still)?;
        Some(entry.solid.as_ref()?.1)
    }

    /// Calls `each` for the still colliders whose boxes meet `region`, in no set order.
    pub(crate) fn stills_in(&self, region: &Aabb, mut each: impl FnMut(Entity, &Aabb)) {
        for leaf in self.tree.intersect_aabb(region) {
            if let Some(entry) = self.entries.at_index(leaf as usize)
                && let Some((_, bounds)) = &entry.value.solid
                && entry.value.is_still
                && bounds.intersects(region)
            {
                each(entry.entity, bounds);
            }
        }
    }

    /// Calls `each` for the colliders in the boxes that `wanted` accepts, in no set order.
    pub(crate) fn search(
        &self,
        wanted: impl Fn(Aabb) -> bool,
        mut each: impl FnMut(Entity, &Entry, &Solid),
    ) {
        self.tree.traverse(|node| {
            if !wanted(node.aabb()) {
                return TraversalAction::Prune;
            }
            if let Some(leaf) = node.leaf_data()
                && let Some(entry) = self.entries.at_index(leaf as usize)
                && let Some((solid, _)) = &entry.value.solid
            {
                each(entry.entity, &entry.value, solid);
            }
            TraversalAction::Continue
        });
    }
}
