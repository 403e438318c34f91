//! The colliders round one walker, found once for all the sweeps of its step.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude as rapier;

use super::upright::Upright;

/// The search takes in this much more than is asked for.
const SPARE: f32 = 0.4;

pub(super) struct Neighbour<'a> {
    pub(super) handle: rapier::ColliderHandle,
    pub(super) collider: &'a rapier::Collider,
    pub(super) upright: Option<Upright>,
    bounds: Aabb,
}

pub(super) struct Nearby<'a> {
    pub(super) scene: rapier::QueryPipeline<'a>,
    /// This one is left out.
    pub(super) ignored: Option<rapier::ColliderHandle>,
    searched: Option<Aabb>,
    found: Vec<Neighbour<'a>>,
}

impl<'a> Nearby<'a> {
    pub(super) fn new(scene: rapier::QueryPipeline<'a>) -> Self {
        Self {
            scene,
            ignored: None,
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
                Neighbour {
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
        let ignored = self.ignored;
        (self.found.iter())
            .filter(move |one| one.bounds.intersects(&region) && Some(one.handle) != ignored)
    }
}
