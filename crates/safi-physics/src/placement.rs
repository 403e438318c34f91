//! Where an entity is in the world and on its body, worked out from `Transform`s.
//!
//! `GlobalTransform` will not do: a scale taken back out of a matrix changes in its last bits as
//! the entity turns, and every such change would rebuild a collider.

use std::collections::HashMap;

use rapier3d::math::Pose;
use safi_core::Transform;
use safi_core::ecs::{Entity, World};
use safi_core::glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::{Problem, require, require_finite};
use crate::stretch::Stretch;
use crate::{Body, BodyKind, Character};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) stretch: Stretch,
}

impl Placement {
    pub(crate) const IDENTITY: Self = Self::stretched(Stretch::NONE);

    const fn stretched(stretch: Stretch) -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            stretch,
        }
    }

    #[inline]
    pub(crate) fn of(transform: Option<&Transform>) -> Self {
        transform.map_or(Self::IDENTITY, |transform| Self {
            position: transform.position,
            rotation: transform.rotation,
            stretch: Stretch::scaled(transform.scale),
        })
    }

    /// Where a child with that local placement is.
    pub(crate) fn then(&self, local: &Self) -> Self {
        Self {
            position: self.point(local.position),
            rotation: self.rotation * self.stretch.mirror(local.rotation),
            stretch: self.stretch.then(local.rotation, local.stretch.scale),
        }
    }

    #[inline]
    pub(crate) fn point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * self.stretch.apply(local)
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::from_parts(self.position, self.rotation.normalize())
    }

    /// The pose of something centred on a point of this space.
    pub(crate) fn pose_at(&self, local: Vec3) -> Pose {
        Pose::from_parts(self.point(local), self.rotation.normalize())
    }

    /// The position and rotation that a child needs in order to have that pose.
    pub(crate) fn localize(&self, pose: &Pose) -> (Vec3, Quat) {
        let undo = self.rotation.normalize().inverse();
        (
            self.stretch.undo(undo * (pose.translation - self.position)),
            self.stretch.mirror(undo * pose.rotation),
        )
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        require_finite("its position", self.position)?;
        let unit = (0.5..2.0).contains(&self.rotation.length_squared());
        require(unit, "its rotation", self.rotation, "a unit quaternion")?;
        let scale = self.stretch.scale;
        require_finite("its scale", scale)?;
        let has_size = scale.abs().min_element() > 0.0;
        require(has_size, "its scale", scale, "other than zero")
    }
}

/// The body that an entity is part of.
#[derive(Clone, Copy)]
pub(crate) struct Attachment {
    pub(crate) body: Entity,
    pub(crate) kind: BodyKind,
    /// Relative to the body's pose, which has no scale.
    pub(crate) placement: Placement,
}

#[derive(Clone, Copy)]
pub(crate) struct Located {
    pub(crate) placement: Placement,
    pub(crate) attachment: Option<Attachment>,
}

impl Located {
    pub(crate) fn is_on_moving_body(&self) -> bool {
        (self.attachment).is_some_and(|attachment| attachment.kind != BodyKind::Fixed)
    }

    #[inline]
    fn new(
        parent: Option<&Self>,
        entity: Entity,
        local: Placement,
        kind: Option<BodyKind>,
    ) -> Self {
        let placement = parent.map_or(local, |parent| parent.placement.then(&local));
        let attachment = match kind {
            Some(kind) => Some(Attachment {
                body: entity,
                kind,
                placement: Placement::stretched(placement.stretch),
            }),
            None => parent
                .and_then(|parent| parent.attachment)
                .map(|above| Attachment {
                    placement: above.placement.then(&local),
                    ..above
                }),
        };
        Self {
            placement,
            attachment,
        }
    }
}

/// The kind of body that an entity with these components has.
#[inline]
pub(crate) fn body_kind(body: Option<&Body>, character: Option<&Character>) -> Option<BodyKind> {
    character
        .map(|_| BodyKind::Kinematic)
        .or(body.map(|body| body.kind))
}

/// Remembers ancestors, so that a deep hierarchy is walked once. It is stale as soon as one of them
/// is moved.
#[derive(Default)]
pub(crate) struct Locator(HashMap<Entity, Located>);

impl Locator {
    /// For an entity whose components the caller has at hand.
    #[inline]
    pub(crate) fn locate_with(
        &mut self,
        world: &World,
        entity: Entity,
        transform: Option<&Transform>,
        kind: Option<BodyKind>,
    ) -> Located {
        let parent = world
            .hierarchy()
            .parent(entity)
            .map(|parent| self.locate(world, parent));
        Located::new(parent.as_ref(), entity, Placement::of(transform), kind)
    }

    pub(crate) fn locate(&mut self, world: &World, entity: Entity) -> Located {
        if let Some(known) = self.0.get(&entity) {
            return *known;
        }
        let hierarchy = world.hierarchy();
        let unknown: Vec<_> = hierarchy
            .ancestors(entity)
            .take_while(|above| !self.0.contains_key(above))
            .collect();
        for above in unknown.into_iter().rev() {
            self.learn(world, above);
        }
        self.learn(world, entity)
    }

    /// The entity's parent must be known.
    fn learn(&mut self, world: &World, entity: Entity) -> Located {
        let parent = world
            .hierarchy()
            .parent(entity)
            .and_then(|parent| self.0.get(&parent));
        let kind = body_kind(world.get(entity), world.get(entity));
        let located = Located::new(parent, entity, Placement::of(world.get(entity)), kind);
        self.0.insert(entity, located);
        located
    }
}
