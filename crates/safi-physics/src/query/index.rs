//! The colliders as they are now, in a tree for searching.
//!
//! This is a cache of the components, apart from the solver, so it is right in every mode and
//! after every edit. The tree's layout depends on its history, so no result may depend on the
//! order in which it is searched.

use std::convert::Infallible;
use std::mem;

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, TraversalAction};
use rapier3d::prelude::{Pose, SharedShape};
use safi_core::ecs::{Component, Entity, World};
use safi_core::{Geometry, Shape, Transform};

use crate::form::Form;
use crate::mirror::Mirror;
use crate::placement::Placement;
use crate::scan::{Found, for_each_collider};
use crate::{Body, Collider};

/// Slack round each box in the tree: small moves leave the tree alone, and rounding in the tree
/// cannot hide a hit.
const SLACK: f32 = 0.1;

pub(super) struct Entry {
    pub(super) body: Entity,
    pub(super) collider: Collider,
    /// `None` while its components cannot be simulated.
    shape: Option<SharedShape>,
    pub(super) pose: Pose,
    form: Form,
    placement: Placement,
}

#[derive(Component, Default)]
#[component(transient, path = "safi::PhysicsIndex")]
pub struct Index {
    revisions: Option<[u64; 5]>,
    entries: Mirror<Entry>,
    /// Its leaves are entity indices.
    tree: Bvh,
    changes_since_rebuild: u32,
}

impl Index {
    pub(super) fn refresh(world: &mut World) {
        let revisions = Some([
            world.revision::<Transform>(),
            world.revision::<Collider>(),
            world.revision::<Shape>(),
            world.revision::<Geometry>(),
            world.revision::<Body>(),
        ]);
        let known = world.init_singleton::<Self>();
        if known.revisions == revisions {
            return;
        }
        let mut index = mem::take(known);
        index.entries.begin_pass();
        let Ok(()) = for_each_collider(world, |found| {
            index.update(world, found);
            Ok::<_, Infallible>(())
        });
        for (entity, _) in index.entries.end_pass() {
            // Another entity may have taken over the leaf along with the index.
            if index.entries.at_index(entity.index() as u32).is_none() {
                index.tree.remove(entity.index() as u32);
            }
        }
        if index.changes_since_rebuild > 4 * index.tree.leaf_count() + 64 {
            index
                .tree
                .rebuild(&mut Default::default(), BvhBuildStrategy::Binned);
            index.changes_since_rebuild = 0;
        }
        index.revisions = revisions;
        world.set_singleton(index);
    }

    fn update(&mut self, world: &World, found: Found) {
        let (placement, body) = (found.located.placement, found.body());
        let known = self.entries.meet(found.entity);
        let same_form = known.as_deref().filter(|known| known.form == found.form);
        if same_form.is_some_and(|known| {
            known.placement == placement && known.body == body && known.collider == *found.collider
        }) {
            return;
        }
        let valid = placement.check().is_ok() && found.collider.check().is_ok();
        let shape = valid
            .then(|| {
                same_form
                    .and_then(|known| known.shape.clone())
                    .or_else(|| found.form.build(world).ok())
            })
            .flatten();
        let pose = if valid {
            placement.pose_at(found.collider.offset)
        } else {
            Pose::IDENTITY
        };
        let leaf = found.entity.index() as u32;
        match shape
            .as_ref()
            .map(|shape| shape.compute_aabb(&pose).loosened(SLACK / 2.0))
        {
            Some(bounds)
                if self
                    .tree
                    .leaf_node(leaf)
                    .is_some_and(|node| node.contains_aabb(&bounds)) => {}
            Some(bounds) => {
                self.tree.insert(bounds.loosened(SLACK / 2.0), leaf);
                self.changes_since_rebuild += 1;
            }
            None => self.tree.remove(leaf),
        }
        let entry = Entry {
            body,
            collider: found.collider.clone(),
            shape,
            pose,
            form: found.form,
            placement,
        };
        match known {
            Some(known) => *known = entry,
            None => self.entries.insert(found.entity, entry),
        }
    }

    /// Calls `each` for the colliders in the boxes that `wanted` accepts, in no set order.
    pub(super) fn search(
        &self,
        wanted: impl Fn(Aabb) -> bool,
        mut each: impl FnMut(Entity, &Entry, &SharedShape),
    ) {
        self.tree.traverse(|node| {
            if !wanted(node.aabb()) {
                return TraversalAction::Prune;
            }
            if let Some((entity, entry)) = node
                .leaf_data()
                .and_then(|leaf| self.entries.at_index(leaf))
                && let Some(shape) = &entry.shape
            {
                each(entity, entry, shape);
            }
            TraversalAction::Continue
        });
    }
}
