//! The poses that the picture shows, kept apart from those that gameplay reads.

use std::sync::LazyLock;

use glam::Affine3A;
use safi_ecs::source::{Read, Source, Write};
use safi_ecs::{self as ecs, Component, Entity, Query, SystemParam, World};

use super::{GlobalTransform, Transform};
use crate::Pipeline;
use crate::run_context::SetupContext;

/// The entities that are drawn somewhere else than they are.
#[derive(Component, Default)]
#[component(transient, path = "safi::Poses")]
pub struct Poses {
    pub(super) entities: Vec<Entity>,
    pub(super) poses: Vec<Affine3A>,
    /// By entity index: a place in the two lists, valid if that place holds the entity.
    slots: Vec<u32>,
}

impl Poses {
    #[inline]
    pub(super) fn slot(&self, entity: Entity) -> Option<usize> {
        let slot = *self.slots.get(entity.index())? as usize;
        (self.entities.get(slot) == Some(&entity)).then_some(slot)
    }

    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<Affine3A> {
        self.slot(entity).map(|slot| self.poses[slot])
    }

    /// Drops [`Entity::NONE`] and what `keep` refuses, and makes the rest of the two lists findable.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(Entity, &Affine3A) -> bool) {
        let mut len = 0;
        for at in 0..self.entities.len() {
            let entity = self.entities[at];
            if entity == Entity::NONE || !keep(entity, &self.poses[at]) {
                continue;
            }
            if len != at {
                (self.entities[len], self.poses[len]) = (entity, self.poses[at]);
            }
            self.note_slot(entity, len);
            len += 1;
        }
        self.entities.truncate(len);
        self.poses.truncate(len);
    }

    #[inline]
    fn note_slot(&mut self, entity: Entity, slot: usize) {
        if self.slots.len() <= entity.index() {
            self.slots.resize(entity.index() + 1, 0);
        }
        self.slots[entity.index()] = slot as u32;
    }

    #[inline]
    pub(super) fn set(&mut self, entity: Entity, pose: Affine3A) {
        if let Some(slot) = self.slot(entity) {
            self.poses[slot] = pose;
            return;
        }
        self.note_slot(entity, self.entities.len());
        self.entities.push(entity);
        self.poses.push(pose);
    }
}

/// What [`DrawAt`] was told in this frame.
#[derive(Component, Default)]
#[component(transient, path = "safi::Placements")]
pub struct Placements(pub(super) Vec<(Entity, Affine3A)>);

pub(crate) fn for_the_picture(world: &mut World, parameter: &str) -> Result<(), ecs::Error> {
    let setup = world.init_singleton::<SetupContext>();
    setup.picture_only = true;
    match setup.pipeline {
        Some(Pipeline::Render) => Ok(()),
        _ => Err(ecs::Error::Failed(
            format!("`{parameter}` is for the render pipeline: use `Phase::Late`").into(),
        )),
    }
}

/// A system parameter for `Late` and later phases: where entities will be drawn. What a fixed step
/// moves is drawn between its last two poses, so that it glides at any frame rate.
///
/// These poses depend on the frame rate, so a system that takes them may not write the simulation.
pub struct DrawnPoses<'w> {
    poses: &'w Poses,
    globals: Query<'w, &'static GlobalTransform>,
}

impl<'w> DrawnPoses<'w> {
    /// The same, for a drawing system that takes the whole world.
    pub fn of(world: &'w World) -> Self {
        static NONE_MOVED: LazyLock<Poses> = LazyLock::new(Poses::default);
        Self {
            poses: world.singleton().unwrap_or_else(|| &*NONE_MOVED),
            globals: world.read(),
        }
    }

    /// The matrix from the entity's space to the world's, as it will be drawn.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<Affine3A> {
        let global = self.globals.get(entity)?;
        Some(self.poses.get(entity).unwrap_or(global.affine()))
    }

    /// The same as a position, a rotation and a scale.
    pub fn transform(&self, entity: Entity) -> Option<Transform> {
        self.get(entity).map(Transform::from_affine)
    }

    /// The entities that are not drawn at their [`GlobalTransform`].
    pub fn moved(&self) -> &'w [Entity] {
        &self.poses.entities
    }
}

impl SystemParam for DrawnPoses<'_> {
    type Source = (Read<Poses>, Query<'static, &'static GlobalTransform>);
    type Setup = ();
    type Item<'w> = DrawnPoses<'w>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        for_the_picture(world, "DrawnPoses")
    }

    fn build<'w>(
        (poses, globals): <Self::Source as Source>::Item<'w>,
        (): &'w (),
    ) -> DrawnPoses<'w> {
        DrawnPoses { poses, globals }
    }
}

/// A system parameter for `Late`: moves entities in this frame's picture, and not in the simulation.
/// A follow camera reads its target from [`DrawnPoses`] and places itself with this.
pub struct DrawAt<'w>(&'w mut Placements);

impl<'w> DrawAt<'w> {
    /// The same, for a drawing system that takes the whole world.
    pub fn of(world: &'w mut World) -> Self {
        Self(world.init_singleton())
    }

    /// Draws the entity at a pose in the world. Its descendants follow.
    pub fn place(&mut self, entity: Entity, pose: Transform) {
        self.0.0.push((entity, pose.affine()));
    }
}

impl SystemParam for DrawAt<'_> {
    type Source = Write<Placements>;
    type Setup = ();
    type Item<'w> = DrawAt<'w>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        for_the_picture(world, "DrawAt")
    }

    fn build<'w>(placements: <Self::Source as Source>::Item<'w>, (): &'w ()) -> DrawAt<'w> {
        DrawAt(placements)
    }
}
