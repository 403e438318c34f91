//! Which entities a frame has moved, and where to.

use std::sync::Arc;

use safi_core::ecs::{ChangeCursor, ChangeSet, Entity, World};
use safi_core::glam::{Quat, Vec3};
use safi_core::{GlobalTransform, Transform};
use serde::{Deserialize, Serialize};

/// In a frame in which more move, those with the lowest indices are followed.
const MAX_MOVERS: usize = 4096;

/// A place and a rotation in the world.
pub(super) type Pose = (Vec3, Quat);

/// One frame's moves. An entity with no pose is gone.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Moves {
    pub(super) frame: u64,
    pub(super) steps: u64,
    pub(super) poses: Arc<[(Entity, Option<Pose>)]>,
}

pub(super) fn pose_of(world: &World, entity: Entity) -> Pose {
    let (_, rotation, position) =
        GlobalTransform::compute(world, entity).to_scale_rotation_translation();
    (position, rotation)
}

/// Follows entities' own transforms. One that only rides on its parent does not count as moving.
#[derive(Default)]
pub(super) struct Tracker {
    /// By entity index.
    known: Vec<Option<(Entity, Transform)>>,
    seen: ChangeCursor,
    changed: ChangeSet,
}

impl Tracker {
    /// Takes the world as it is for the start.
    pub(super) fn new(world: &World) -> Self {
        let mut tracker = Self::default();
        tracker.follow(world, |_, _| {});
        tracker
    }

    fn follow(&mut self, world: &World, mut moved: impl FnMut(Entity, bool)) {
        self.changed.clear();
        self.changed.add::<Transform>(world, self.seen);
        self.seen = world.change_cursor();
        for index in self.changed.indices() {
            let now = world
                .entity_at(index)
                .and_then(|entity| Some((entity, *world.get::<Transform>(entity)?)));
            self.known.resize(self.known.len().max(index + 1), None);
            let before = std::mem::replace(&mut self.known[index], now);
            if let Some((gone, _)) = before.filter(|old| now.is_none_or(|new| new.0 != old.0)) {
                moved(gone, false);
            }
            now.filter(|_| now != before)
                .inspect(|new| moved(new.0, true));
        }
    }

    /// What has moved since the last call.
    pub(super) fn moves(&mut self, world: &World, at: super::Moment) -> Moves {
        let mut poses = Vec::new();
        self.follow(world, |entity, is_alive| {
            if poses.len() < MAX_MOVERS {
                poses.push((entity, is_alive.then(|| pose_of(world, entity))));
            }
        });
        Moves {
            frame: at.frame,
            steps: at.steps,
            poses: poses.into(),
        }
    }
}
