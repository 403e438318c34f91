//! Telling the user when many bodies lie in one place, which makes a step very slow.

use safi_core::ecs::World;

use super::State;
use super::contacts::Side;

/// A dense pile has about a quarter as many pairs for each collider.
const PAIRS_EACH: usize = 50;
/// Fewer pairs than this are no burden.
const FEW_PAIRS: usize = 5000;

impl State {
    pub(super) fn warn_of_heap(&mut self, world: &World) {
        let (solver, pairs) = (&self.solver, self.solver.pairs());
        // Counting takes a walk over all pairs, so it is done only when many are new.
        self.pairs_counted = self.pairs_counted.min(pairs);
        self.has_heap &= pairs >= FEW_PAIRS;
        if pairs < self.pairs_counted + FEW_PAIRS {
            return;
        }
        self.pairs_counted = pairs;
        let is_dynamic = |collider: &rapier3d::prelude::Collider| {
            (collider.parent()).is_some_and(|body| solver.bodies[body].is_dynamic())
        };
        let others = |handle| {
            let pairs = solver.narrow_phase.contact_pairs_with(handle);
            let both = |a, b| is_dynamic(&solver.colliders[a]) && is_dynamic(&solver.colliders[b]);
            pairs
                .filter(|pair| both(pair.collider1, pair.collider2))
                .count()
        };
        let counts = (solver.colliders.iter()).map(|(handle, collider)| (others(handle), collider));
        let worst = counts.max_by_key(|(count, _)| *count);
        let worst = worst.filter(|(count, _)| *count >= PAIRS_EACH);
        let had_heap = std::mem::replace(&mut self.has_heap, worst.is_some());
        if let Some((count, collider)) = worst.filter(|_| !had_heap) {
            let entity = Side::of(collider).entity;
            let name = safi_core::display_name(world, entity);
            let name = name.map(|name| format!(" {name:?}")).unwrap_or_default();
            tracing::warn!(
                "{} bodies lie in one heap at {:.1}, entity {entity}{name} among them. Every pair is \
                 tested, so physics will be slow: spawn them apart, or have them ignore each other's layer",
                count + 1,
                collider.translation(),
            );
        }
    }
}
