//! The slots of flecs's prefabs. Their pairs are in no table's type, so they are kept apart.

use flecs_ecs_sys as sys;

use crate::World;

/// An instance, one of its prefab's slots, and the child in it.
pub(super) type FilledSlot = [u64; 3];

impl World {
    /// The prefabs' children that are slots.
    pub(super) fn slots(&self) -> Vec<u64> {
        // SAFETY: these are constants, and the tables are alive.
        unsafe {
            let tables = self.tables_with(sys::ecs_make_pair(sys::EcsSlotOf, sys::EcsWildcard));
            tables
                .flat_map(|table| table.flecs_ids())
                .copied()
                .collect()
        }
    }

    /// The entities in each list share a table.
    pub(super) fn filled_slots<'a>(
        &self,
        lists: impl Iterator<Item = &'a [u64]>,
    ) -> Vec<FilledSlot> {
        let slots = self.slots();
        let target = |id, relation| {
            // SAFETY: the entities are alive.
            Some(unsafe { sys::ecs_get_target(self.raw, id, relation, 0) }).filter(|&id| id != 0)
        };
        // SAFETY: it is a constant.
        let is_a = unsafe { sys::EcsIsA };
        let instances = lists.filter(|ids| !slots.is_empty() && target(ids[0], is_a).is_some());
        let pairs = instances
            .flatten()
            .flat_map(|&id| slots.iter().map(move |&slot| (id, slot)));
        pairs
            .filter_map(|(id, slot)| Some([id, slot, target(id, slot)?]))
            .collect()
    }

    pub(super) fn fill_slots(&mut self, slots: &[FilledSlot]) {
        for &[instance, slot, child] in slots {
            if [instance, slot, child].iter().all(|&id| self.is_alive(id)) {
                // SAFETY: all are alive.
                unsafe { sys::ecs_add_id(self.raw, instance, sys::ecs_make_pair(slot, child)) };
            }
        }
    }
}
