//! flecs's entity ids: keeping Safi's own apart from the game's, and setting which come next.

use flecs_ecs_sys as sys;

use crate::World;
use crate::raw_table::slice_or_empty;

/// How many ids are set aside for Safi's own systems, phases and observers.
const OWN_IDS: u64 = 8192;

/// Marks the id of a pair.
pub(super) const PAIR: u64 = 1 << 63;
/// An entity's id without its generation.
pub(super) const INDEX: u64 = u32::MAX as u64;

/// The indices of the entities in a component's id: two for a pair, and otherwise one.
pub(super) fn halves(id: u64) -> impl Iterator<Item = u64> {
    let first = (id & PAIR != 0).then_some((id & sys::ECS_COMPONENT_MASK) >> 32);
    first.into_iter().chain([id & INDEX])
}

/// Which ids `ecs_new` will give.
pub(super) struct NextIds {
    pub(super) free: Vec<u64>,
    pub(super) highest: u64,
}

impl World {
    /// Safi makes entities of its own at any time. One that took a deleted entity's id would keep
    /// that entity from coming back, and would shift the ids of all that follow.
    pub(crate) fn set_own_ids_aside(&mut self) {
        // SAFETY: the world is alive.
        unsafe {
            self.bridge.outside_id = sys::ecs_new_low_id(self.raw);
            let own_only = sys::ecs_make_pair(sys::EcsOnInstantiate, sys::EcsDontInherit);
            sys::ecs_add_id(self.raw, self.bridge.outside_id, own_only);
            let first = sys::ecs_get_max_id(self.raw) + 1;
            self.bridge.own_ids = first..first + OWN_IDS;
            sys::ecs_set_entity_range(self.raw, first + OWN_IDS, 0);
        }
    }

    /// Makes an entity that is outside the simulation.
    pub(crate) fn create_own(&mut self) -> u64 {
        let raw = self.raw;
        // SAFETY: the world is alive, and an id that never existed can be made alive.
        unsafe {
            let id = match self.bridge.own_ids.find(|&id| !sys::ecs_exists(raw, id)) {
                Some(id) => {
                    // Making an id alive shuffles the free ones.
                    let free =
                        (self.foreign && !self.is_deferred()).then(|| self.all_ids().1.to_vec());
                    sys::ecs_make_alive(raw, id);
                    free.inspect(|free| self.set_free_ids(free));
                    id
                }
                None => sys::ecs_new(raw),
            };
            sys::ecs_add_id(raw, id, self.bridge.outside_id);
            id
        }
    }

    /// Whether it is among those set aside.
    pub(super) fn is_own_id(&self, id: u64) -> bool {
        let end = self.bridge.own_ids.end;
        (end - OWN_IDS..end).contains(&(id & INDEX))
    }

    /// The living ids, and the free ones in the order in which they will be used.
    pub(super) fn all_ids(&self) -> (&[u64], &[u64]) {
        // SAFETY: the array changes only when entities come or go, which takes `&mut World`.
        unsafe {
            let all = sys::ecs_get_entities(self.raw);
            slice_or_empty(all.ids, all.count as usize).split_at(all.alive_count as usize)
        }
    }

    pub(super) fn next_ids(&self) -> NextIds {
        NextIds {
            free: self.all_ids().1.to_vec(),
            // SAFETY: the world is alive.
            highest: unsafe { sys::ecs_get_max_id(self.raw) },
        }
    }

    /// flecs cannot forget an id, so those first used since then queue up as if they were new.
    pub(super) fn restore_next_ids(&mut self, saved: &NextIds) {
        let indices = self.all_ids().1.iter().map(|&id| u64::from(id as u32));
        let mut later: Vec<u64> = indices.filter(|&index| index > saved.highest).collect();
        later.sort_unstable();
        let mut free = saved.free.clone();
        free.retain(|&id| self.living_version(id).is_none());
        free.extend(later);
        self.set_free_ids(&free);
    }

    /// The living entity with the same index, whatever its generation.
    pub(super) fn living_version(&self, id: u64) -> Option<u64> {
        // SAFETY: any index may be asked about.
        Some(unsafe { sys::ecs_get_alive(self.raw, u64::from(id as u32)) }).filter(|&id| id != 0)
    }

    /// Makes these dead ids the next to be used. A deleted id goes to the front of the queue.
    fn set_free_ids(&mut self, free: &[u64]) {
        if self.all_ids().1.starts_with(free) {
            return;
        }
        // SAFETY: no index is alive, and callers have checked that the world is not deferred.
        unsafe {
            free.iter()
                .for_each(|&id| sys::ecs_make_alive(self.raw, id));
            for &id in free.iter().rev() {
                sys::ecs_delete(self.raw, id);
                sys::ecs_set_version(self.raw, id);
            }
        }
    }
}
