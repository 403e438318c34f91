//! News of things meeting and parting.

use safi_core::ecs::Entity;
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize};

/// The event of two colliders beginning or ceasing to touch. Read it with `EventReader<Contact>`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// One collider's entity. If just one of the two is a sensor, it is this one.
    pub a: Entity,
    /// The other's.
    pub b: Entity,
    /// The entities that hold the bodies of `a` and `b`; for a collider with no body, its own.
    pub bodies: [Entity; 2],
    /// Whether they met. If not, they parted, or one of them is gone.
    pub began: bool,
    /// Whether one of them is a sensor.
    pub sensor: bool,
    /// Where two solids met; otherwise zero, like `normal` and `speed`.
    pub point: Vec3,
    /// The direction from `a` into `b`.
    pub normal: Vec3,
    /// How fast they were closing along `normal`: a measure for damage or loudness.
    pub speed: f32,
}

impl Contact {
    /// For the timeline's marks.
    pub(crate) fn describe(&self, world: &safi_core::ecs::World) -> Option<String> {
        let name = |entity| {
            safi_core::display_name(world, entity).unwrap_or_else(|| format!("entity {entity}"))
        };
        let verb = if self.began { "touches" } else { "leaves" };
        Some(format!("{} {verb} {}", name(self.a), name(self.b)))
    }

    /// If `entity` is one side's collider or body, the other side's collider.
    pub fn other(&self, entity: Entity) -> Option<Entity> {
        if entity == self.a || entity == self.bodies[0] {
            Some(self.b)
        } else if entity == self.b || entity == self.bodies[1] {
            Some(self.a)
        } else {
            None
        }
    }
}

/// Something that an entity touches. See [`Physics::touching`](crate::Physics::touching).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The other collider's entity.
    pub entity: Entity,
    /// The entity that holds the other's body; with no body, the same as `entity`.
    pub body: Entity,
    /// Whether one of the two is a sensor. Then `point` and `normal` are zero.
    pub sensor: bool,
    /// Where they touch.
    pub point: Vec3,
    /// Out of the other's surface: up, for the ground.
    pub normal: Vec3,
}
