//! Bringing entities back under their flecs ids.
//!
//! Entities that are still there are mended in place, so their hooks run only for what changed.

use std::collections::{HashMap, HashSet};
use std::ptr;

use flecs_ecs_sys as sys;

use super::capture::{Group, Inventory, SavedFlecs, TOGGLE, identifier_pairs};
use super::ids::{INDEX, PAIR};
use crate::column::Incoming;
use crate::{Entity, World};

/// A saved group as it can be made now.
struct Target<'a> {
    saved: &'a Group,
    ids: Vec<u64>,
    type_ids: Vec<u64>,
}

/// Indices that definitions have taken since the snapshot, and the ids that stand in for them.
type Moved = HashMap<u64, u64>;

impl World {
    /// Restores the entities. `reset_handles` runs while none is bound to a handle.
    pub(crate) fn restore_flecs(
        &mut self,
        saved: &SavedFlecs,
        reset_handles: impl FnOnce(&mut Self),
    ) {
        let duplicate = |group: &Group| {
            group
                .rust
                .iter()
                .map(|(_, column)| column.duplicate())
                .collect()
        };
        let mut values: Vec<Vec<Incoming>> = saved.groups.iter().map(duplicate).collect();

        let inventory = self.inventory();
        let observers = self.active_observers(&inventory);
        self.switch(&observers, false);
        self.bridge.muted = true;
        self.entities.unbind_all();
        reset_handles(self);

        let mut wanted: HashSet<u64> = saved
            .groups
            .iter()
            .flat_map(|group| &group.ids)
            .chain(&saved.spared)
            .copied()
            .collect();
        for group in &saved.groups {
            self.strip(group);
        }
        self.delete_all_but(&wanted, inventory);
        let moved = self.revive_ids(saved);
        wanted.extend(moved.values());
        let targets: Vec<Target> = saved
            .groups
            .iter()
            .map(|group| self.target(group, &moved))
            .collect();

        targets
            .iter()
            .for_each(|target| self.prepare_for_pairs(&target.ids, &target.type_ids));
        self.make_tables(&saved.tables, &moved);
        let mut blank = HashSet::new();
        let mut instanced = false;
        for target in &targets {
            instanced |= self.complete(target, &mut blank);
        }
        if instanced {
            // Adding `IsA` has copied the prefab's children, which are among the saved already.
            self.delete_all_but(&wanted, self.inventory());
        }
        targets.iter().for_each(|target| self.rename(target));
        for (target, values) in targets.iter().zip(&mut values) {
            self.sort_rows(&target.ids);
            self.fill(target, values, &blank, &moved);
        }
        self.fill_slots(&saved.slots);
        self.restore_attached(saved);
        self.restore_next_ids(&saved.next_ids);

        self.bridge.pending = Default::default();
        self.bridge.muted = false;
        self.switch(&observers, true);
    }

    /// What an observer did in answer to a restore would make the world differ from the snapshot.
    fn active_observers(&self, inventory: &Inventory) -> Vec<u64> {
        // SAFETY: these are constants.
        let (observer, disabled) = unsafe { (sys::EcsObserver, sys::EcsDisabled) };
        let active = |&id: &u64| {
            self.type_of(id).contains(&observer) && !self.type_of(id).contains(&disabled)
        };
        inventory
            .definitions
            .iter()
            .copied()
            .filter(active)
            .collect()
    }

    fn switch(&mut self, ids: &[u64], on: bool) {
        for &id in ids.iter().filter(|&&id| self.is_alive(id)) {
            // SAFETY: the entity is alive.
            unsafe { sys::ecs_enable(self.raw, id, on) };
        }
    }

    /// Takes off what the entities have gained. This frees them from new parents, whose deletion
    /// would take them along, and frees their names for whoever had them.
    fn strip(&mut self, group: &Group) {
        let identifiers = identifier_pairs();
        for (row, &id) in group.ids.iter().enumerate() {
            let now = self.type_of(id);
            if now == group.type_ids && group.identifiers.is_empty() {
                continue;
            }
            let (names, rest): (Vec<u64>, Vec<u64>) =
                now.iter().partition(|id| identifiers.contains(id));
            let same_name = |pair: u64| {
                let saved = group.identifiers.iter().find(|(saved, _)| *saved == pair);
                saved.is_some_and(|(_, texts)| texts[row].as_deref() == self.identifier(id, pair))
            };
            // A name could clash in a scope that the entity passes through on its way.
            let stale = names
                .into_iter()
                .filter(|&pair| rest != group.type_ids || !same_name(pair));
            let is_gained =
                |&one: &u64| !group.type_ids.contains(&one) && !self.is_settled(id, one);
            let gained = rest.iter().copied().filter(is_gained);
            for component in stale.chain(gained).collect::<Vec<_>>() {
                // SAFETY: the entity is alive, and the component's hooks free its value.
                unsafe { sys::ecs_remove_id(self.raw, id, component) };
            }
        }
    }

    fn delete_all_but(&mut self, wanted: &HashSet<u64>, inventory: Inventory) {
        let present = inventory
            .tables
            .into_iter()
            .flat_map(|(_, ids)| ids.into_iter().rev());
        for id in present.filter(|id| !wanted.contains(id)) {
            // SAFETY: no handle leads to it, and flecs ignores one that has died with its parent.
            unsafe { sys::ecs_delete(self.raw, id) };
        }
    }

    fn revive_ids(&mut self, saved: &SavedFlecs) -> Moved {
        let mut displaced = Vec::new();
        for &id in saved.groups.iter().flat_map(|group| &group.ids) {
            match self.living_version(id) {
                // SAFETY: no entity has that index.
                None => unsafe { sys::ecs_make_alive(self.raw, id) },
                Some(living) if living != id => displaced.push((id, living)),
                Some(_) => {}
            }
        }
        let stand_in = |(id, living): (u64, u64)| {
            // SAFETY: the world is alive.
            let new = unsafe { sys::ecs_new(self.raw) };
            let taker = self.flecs_name(living);
            tracing::warn!(
                "entity #{} comes back as #{}, because `{taker}` has taken its id",
                id as u32,
                new as u32
            );
            (id & INDEX, new)
        };
        displaced.into_iter().map(stand_in).collect()
    }

    /// What a saved component id is now; `None` if it, or half of its pair, has been deleted.
    fn current_id(&self, component: u64, moved: &Moved) -> Option<u64> {
        if component & PAIR == 0 {
            return self
                .is_alive(component & sys::ECS_COMPONENT_MASK)
                .then_some(component);
        }
        let target = moved
            .get(&(component & INDEX))
            .map_or(component, |new| *new)
            & INDEX;
        let relation = (component & sys::ECS_COMPONENT_MASK) >> 32;
        self.living_version(relation)
            .and(self.living_version(target))?;
        Some(component & !INDEX | target)
    }

    /// flecs's queries walk tables in the order in which they were made.
    fn make_tables(&mut self, types: &[Vec<u64>], moved: &Moved) {
        for ids in types {
            if ids.iter().all(|&id| self.current_id(id, moved) == Some(id)) {
                // SAFETY: the ids are alive, sorted and distinct.
                unsafe { sys::ecs_table_find(self.raw, ids.as_ptr(), ids.len() as i32) };
            }
        }
    }

    fn target<'a>(&self, saved: &'a Group, moved: &Moved) -> Target<'a> {
        Target {
            saved,
            ids: saved
                .ids
                .iter()
                .map(|id| *moved.get(&(id & INDEX)).unwrap_or(id))
                .collect(),
            type_ids: saved
                .type_ids
                .iter()
                .filter_map(|&id| self.current_id(id, moved))
                .collect(),
        }
    }

    /// Adds what the entities lack, noting in `blank` the values that hold nothing yet. Returns
    /// whether one became an instance of a prefab.
    fn complete(&mut self, target: &Target, blank: &mut HashSet<(u64, u64)>) -> bool {
        let mut instanced = false;
        // SAFETY: it is a constant.
        let is_a = unsafe { sys::ecs_make_pair(sys::EcsIsA, 1) } >> 32;
        for &id in &target.ids {
            if self.type_of(id) == target.type_ids {
                continue;
            }
            for &component in &target.type_ids {
                if self.type_of(id).contains(&component) || self.is_settled(id, component) {
                    continue;
                }
                // SAFETY: both are alive, and the saved pairs formed no cycle. The value is
                // cleared only if flecs has no constructor for it.
                unsafe {
                    sys::ecs_add_id(self.raw, id, component);
                    if let Some(info) = self
                        .type_info(component)
                        .filter(|_| component & TOGGLE == 0)
                        && info.hooks.ctor.is_none()
                        && info.hooks.on_add.is_none()
                    {
                        ptr::write_bytes(
                            sys::ecs_get_mut_id(self.raw, id, component).cast::<u8>(),
                            0,
                            info.size as usize,
                        );
                    }
                }
                blank.insert((id, component));
                instanced |= component >> 32 == is_a;
            }
            if instanced {
                self.drop_inherited(id, &target.type_ids);
            }
        }
        instanced
    }

    /// Takes off what a prefab has given an instance that had been without it.
    fn drop_inherited(&mut self, id: u64, wanted: &[u64]) {
        let names = identifier_pairs();
        for component in self.type_of(id).to_vec() {
            if !wanted.contains(&component)
                && !names.contains(&component)
                && !self.is_settled(id, component)
            {
                // SAFETY: the entity is alive.
                unsafe { sys::ecs_remove_id(self.raw, id, component) };
            }
        }
    }

    fn rename(&mut self, target: &Target) {
        let [name, symbol, _] = identifier_pairs();
        for (pair, texts) in &target.saved.identifiers {
            for (&id, text) in target.ids.iter().zip(texts) {
                let Some(text) = text
                    .as_deref()
                    .filter(|_| self.identifier(id, *pair).is_none())
                else {
                    continue;
                };
                let (raw, text) = (self.raw, text.as_ptr());
                // SAFETY: the entity is alive, and the text is checked to be free.
                unsafe {
                    if *pair == name {
                        match sys::ecs_lookup_child(raw, self.flecs_parent(id).unwrap_or(0), text) {
                            0 => _ = sys::ecs_set_name(raw, id, text),
                            taker => tracing::warn!(
                                "entity #{} comes back without its name, because another is now `{}`",
                                id as u32,
                                self.flecs_name(taker)
                            ),
                        }
                    } else if *pair == symbol {
                        if sys::ecs_lookup_symbol(raw, text, false, false) == 0 {
                            sys::ecs_set_symbol(raw, id, text);
                        }
                    } else if sys::ecs_lookup(raw, text) == 0 {
                        sys::ecs_set_alias(raw, id, text);
                    }
                }
            }
        }
    }

    fn sort_rows(&mut self, ids: &[u64]) {
        let Some((table, _)) = self.place_of(ids[0]) else {
            return;
        };
        let mut next = 0;
        for &id in ids {
            if let Some((_, row)) = self.place_of(id).filter(|place| place.0 == table) {
                if row != next {
                    // SAFETY: both rows exist.
                    unsafe { sys::ecs_table_swap_rows(self.raw, table.0, next as i32, row as i32) };
                }
                next += 1;
            }
        }
    }

    fn fill(
        &mut self,
        target: &Target,
        values: &mut [Incoming],
        blank: &HashSet<(u64, u64)>,
        moved: &Moved,
    ) {
        let (raw, saved, ids) = (self.raw, target.saved, &target.ids);
        // SAFETY: every entity is alive, and holds each component that still exists.
        unsafe {
            for (&(index, _), values) in saved.rust.iter().zip(values) {
                let known = &self.registry.types[index];
                if known.size > 0 {
                    values.scatter(
                        |row| sys::ecs_get_mut_id(raw, ids[row], known.flecs_id).cast(),
                        |row| !blank.contains(&(ids[row], known.flecs_id)),
                    );
                }
            }
            for (component, values) in &saved.foreign {
                let Some(component) = self.current_id(*component, moved) else {
                    continue;
                };
                for (row, &id) in ids.iter().enumerate() {
                    // A relation that has become exclusive since a save keeps only one pair.
                    if self.type_of(id).contains(&component) {
                        values.assign(row, raw, id, component);
                    }
                }
            }
            for (component, states) in &saved.toggles {
                let Some(component) = self.current_id(*component, moved) else {
                    continue;
                };
                ids.iter()
                    .zip(states)
                    .for_each(|(&id, &on)| sys::ecs_enable_id(raw, id, component, on));
            }
            for (&id, &handle) in ids.iter().zip(&saved.handles) {
                sys::ecs_get_mut_id(raw, id, self.handle_id)
                    .cast::<Entity>()
                    .write(handle);
                // A clone that had not been given a handle of its own keeps none.
                if handle != Entity::NONE && !self.contains(handle) {
                    self.entities.bind(handle, sys::ecs_record_find(raw, id));
                }
            }
        }
    }

    fn restore_attached(&mut self, saved: &SavedFlecs) {
        // SAFETY: owners are checked to be alive, and a value goes into a component of its type.
        unsafe {
            for owner in self.inventory().definitions {
                let was_singleton = saved
                    .attached
                    .iter()
                    .any(|held| (held.owner, held.component) == (owner, owner));
                if !was_singleton && self.type_of(owner).contains(&owner) {
                    sys::ecs_remove_id(self.raw, owner, owner);
                }
            }
            for held in saved
                .attached
                .iter()
                .filter(|held| self.is_alive(held.owner))
            {
                sys::ecs_add_id(self.raw, held.owner, held.component);
                if let Some(value) = &held.value {
                    value.assign(0, self.raw, held.owner, held.component);
                }
            }
        }
        self.restore_exact_timers(&saved.timers);
    }
}
