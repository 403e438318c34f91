//! Which systems are switched off, have failed or have had their one run: in snapshots and saves.

use std::collections::{BTreeMap, HashMap};

use safi_ecs::World;
use safi_ecs::pipeline::Node;

use super::Scheduler;

/// The systems whose switches are not as they were when added.
#[derive(Clone, Default)]
pub(crate) struct Switches(HashMap<Node, [bool; 3]>);

impl Scheduler {
    pub(crate) fn save_switches(&self) -> Switches {
        let entries = self.entries.borrow();
        let states = entries.iter().map(|(&node, entry)| {
            (
                node,
                [entry.disabled.get(), entry.faulted.get(), entry.done.get()],
            )
        });
        Switches(states.filter(|(_, state)| state.contains(&true)).collect())
    }

    /// Stop leaves foreign systems alone, and does not run startup systems again.
    pub(crate) fn restore_switches(&self, world: &mut World, saved: &Switches, stopping: bool) {
        for entry in self.living_entries(world) {
            let [disabled, faulted, done] = saved.0.get(&entry.node).copied().unwrap_or_default();
            if disabled != entry.disabled.get() && !(stopping && entry.body.is_none()) {
                world.set_node_enabled(entry.node, !disabled);
                entry.disabled.set(disabled);
            }
            entry.faulted.set(faulted);
            self.any_faulted.set(self.any_faulted.get() || faulted);
            if !stopping {
                entry.done.set(done);
            }
        }
    }

    /// Whether each system is off, and whether it has failed.
    pub(crate) fn switches_by_name(&self) -> BTreeMap<String, [bool; 2]> {
        let entries = self.entries.borrow();
        let states = entries
            .values()
            .map(|entry| (entry, [entry.disabled.get(), entry.faulted.get()]));
        let mut by_name = BTreeMap::<_, [bool; 2]>::new();
        for (entry, state) in states {
            let known = by_name.entry(entry.name.clone()).or_default();
            *known = state.max(*known);
        }
        by_name
    }

    /// Gives the switched names that no system has. A system that is not named stays on or off, and
    /// startup systems do not run again.
    pub(crate) fn set_switches_by_name<'a>(
        &self,
        world: &mut World,
        saved: &'a BTreeMap<String, [bool; 2]>,
    ) -> impl Iterator<Item = &'a String> + use<'a> {
        let entries = self.living_entries(world);
        let states = entries.iter().map(|entry| {
            let [disabled, faulted] =
                *(saved.get(&entry.name)).unwrap_or(&[entry.disabled.get(), false]);
            (entry.node, [disabled, faulted, entry.done.get()])
        });
        self.restore_switches(world, &Switches(states.collect()), false);
        let switched = saved.iter().filter(|(_, state)| state.contains(&true));
        switched
            .map(|(name, _)| name)
            .filter(move |name| entries.iter().all(|entry| entry.name != **name))
    }
}
