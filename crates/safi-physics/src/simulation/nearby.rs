//! The colliders round one walker, found once for all the sweeps of its step.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude as rapier;

use super::upright::Upright;

/// The search takes in this much more than is asked for.
const SPARE: f32 = 0.4;

/// Who wins when several things press on a walker.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Firmness {
    /// A dynamic body or another character.
    Loose,
    Kinematic,
    Fixed,
}

/// A collider's firmness, and the share of an overlap with it by which the walker gives way.
pub(super) type Weigh<'a> = &'a dyn Fn(&rapier::Collider) -> (Firmness, f32);

#[derive(Clone, Copy)]
pub(super) struct Neighbour<'a> {
    pub(super) handle: rapier::ColliderHandle,
    pub(super) collider: &'a rapier::Collider,
    pub(super) upright: Option<Upright>,
    pub(super) firmness: Firmness,
    pub(super) share: f32,
    bounds: Aabb,
}

pub(super) struct Nearby<'a> {
    pub(super) scene: rapier::QueryPipeline<'a>,
    weigh: Weigh<'a>,
    searched: Option<Aabb>,
    found: Vec<Neighbour<'a>>,
}

impl<'a> Nearby<'a> {
    pub(super) fn new(scene: rapier::QueryPipeline<'a>, weigh: Weigh<'a>) -> Self {
        Self {
            scene,
            weigh,
            searched: None,
            found: Vec::new(),
        }
    }

    /// Those whose bounds meet `region`.
    pub(super) fn within(&mut self, region: Aabb) -> impl Iterator<Item = &Neighbour<'a>> {
        if !self.searched.is_some_and(|box_| box_.contains(&region)) {
            let (wider, colliders) = (region.loosened(SPARE), self.scene.colliders);
            let describe = |(handle, _)| {
                let collider: &rapier::Collider = &colliders[handle];
                let (firmness, share) = (self.weigh)(collider);
                Neighbour {
                    firmness,
                    share,
                    handle,
                    collider,
                    upright: Upright::of(handle, collider.position(), collider.shape()),
                    bounds: collider.compute_aabb(),
                }
            };
            self.found.clear();
            (self.found).extend(self.scene.intersect_aabb_conservative(wider).map(describe));
            self.searched = Some(wider);
        }
        (self.found.iter()).filter(move |one| one.bounds.intersects(&region))
    }
}
