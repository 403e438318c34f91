//! What Safi's editor needs of the picture beyond [`Viewport`](crate::Viewport).

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use safi_core::Shape;
use safi_core::ecs::{Component, Entity, World};

use crate::extract::Extraction;
pub use crate::pick::{Surface, bounds_in, surface};
use crate::primitives::Primitive;
use crate::{Batch, DrawList, Mesh};

/// A singleton outside the simulation.
#[derive(Component, Default)]
#[component(transient, path = "safi::ToolView")]
pub struct ToolView {
    /// What is left out of the picture. Its lights still shine.
    pub mask: Mask,
    /// A camera whose view is drawn over the tool's, with its origin and size as shares of that.
    pub inset: Option<(Entity, Vec2, Vec2)>,
}

/// Both sets stand for their descendants too.
#[derive(Clone, Default, PartialEq)]
pub struct Mask {
    /// These are left out.
    pub hidden: BTreeSet<Entity>,
    /// If there are any, so is everything else.
    pub isolated: BTreeSet<Entity>,
}

impl Mask {
    /// Whether it leaves this entity out.
    #[inline]
    pub fn hides(&self, world: &World, entity: Entity) -> bool {
        let covers = |set: &BTreeSet<Entity>| {
            set.contains(&entity)
                || world
                    .hierarchy()
                    .ancestors(entity)
                    .any(|above| set.contains(&above))
        };
        !self.hidden.is_empty() && covers(&self.hidden)
            || !self.isolated.is_empty() && !covers(&self.isolated)
    }
}

/// Each instance that was last drawn for an entity, by its batch and its index there.
pub fn instances(world: &World) -> impl Iterator<Item = (Entity, &Batch, usize)> {
    let drawn = world
        .singleton::<DrawList>()
        .zip(world.singleton::<Extraction>());
    let batches = drawn.into_iter().flat_map(|(list, extraction)| {
        (extraction.groups.iter()).filter_map(|(id, slots)| Some((list.get(id)?, slots)))
    });
    batches.flat_map(|(batch, slots)| {
        (slots.iter().enumerate().take(batch.len()))
            .map(move |(index, slot)| (slot.entity, batch, index))
    })
}

/// Where an instance is in the world.
pub fn pose_of(batch: &Batch, index: usize) -> Affine3A {
    batch.instances()[index].world_from_local.into()
}

/// The mesh that a shape is drawn with, and its scale.
pub fn mesh_of(shape: &Shape) -> (Arc<Mesh>, Vec3) {
    let (primitive, scale) = Primitive::of(shape);
    (Arc::clone(&primitive.mesh()), scale)
}
