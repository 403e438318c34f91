//! flecs's traits, such as `Exclusive`, which a restore cannot treat as it does other tags.

use flecs_ecs_sys as sys;

use super::ids::halves;
use crate::World;

impl World {
    /// Whether this is one of flecs's own tags or pairs that say how an entity acts as a tag.
    fn is_trait(&self, component: u64) -> bool {
        // SAFETY: these are constants.
        let others = unsafe {
            [
                sys::EcsChildOf,
                sys::EcsIsA,
                sys::EcsPrefab,
                sys::EcsDisabled,
                sys::EcsDependsOn,
            ]
        };
        let first = halves(component)
            .next()
            .and_then(|index| self.living_version(index));
        first.is_some_and(|id| {
            !others.contains(&id) && self.is_builtin(id) && self.type_info(id).is_none()
        })
    }

    /// Whether `component` is a trait that stays on or off `id` as it is. flecs aborts if the traits
    /// of a tag in use change, and those that the program has set up are its present build's.
    pub(super) fn is_settled(&self, id: u64, component: u64) -> bool {
        self.is_trait(component) && (self.is_definition(id) || self.is_of_setup(id))
    }

    /// Gives entities their traits and parents, which flecs checks when a pair names them.
    pub(super) fn prepare_for_pairs(&mut self, ids: &[u64], type_ids: &[u64]) {
        // SAFETY: it is a constant.
        let child_of = unsafe { sys::ecs_make_pair(sys::EcsChildOf, 1) } >> 32;
        let early = type_ids
            .iter()
            .filter(|&&one| one >> 32 == child_of || self.is_trait(one));
        for &component in early {
            for &id in ids {
                if !self.type_of(id).contains(&component) && !self.is_settled(id, component) {
                    // SAFETY: both are alive, and the saved pairs formed no cycle.
                    unsafe { sys::ecs_add_id(self.raw, id, component) };
                }
            }
        }
    }
}
