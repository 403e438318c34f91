//! Taking in what foreign code has done to entities.
//!
//! Observers only take notes, because flecs calls them in the middle of a change.

use std::mem;

use flecs_ecs_sys as sys;

use crate::raw_table::{RawTable, slice_or_empty};
use crate::{Entity, World};

/// Notes since the last sync. Numbers are flecs ids.
#[derive(Default)]
pub(super) struct Pending {
    /// They have the handle column but no handle of their own, as a clone does.
    clones: Vec<u64>,
    reparented: Vec<u64>,
    /// They got a handle or a name.
    introduced: Vec<u64>,
    /// They gained or lost a watched component.
    reshaped: Vec<(u64, u64)>,
    /// Their parent was deleted.
    to_despawn: Vec<Entity>,
}

impl Pending {
    fn is_empty(&self) -> bool {
        let lists = [&self.clones, &self.reparented, &self.introduced];
        lists.iter().all(|list| list.is_empty())
            && self.reshaped.is_empty()
            && self.to_despawn.is_empty()
    }
}

impl World {
    pub(super) fn observe_foreign_code(&mut self) {
        // SAFETY: these are constants.
        unsafe {
            let changes = [sys::EcsOnAdd, sys::EcsOnRemove];
            self.observe(self.handle_id, &changes, on_handle);
            self.observe(
                sys::ecs_make_pair(sys::EcsChildOf, sys::EcsWildcard),
                &changes,
                on_parent,
            );
            self.observe(sys::EcsDisabled, &changes, on_hidden);
            let name = sys::ecs_make_pair(sys::FLECS_IDEcsIdentifierID_, sys::EcsName);
            self.observe(name, &[sys::EcsOnSet], on_name);
            self.observe(sys::FLECS_IDEcsTypeID_, &[sys::EcsOnSet], on_description);
        }
        (0..self.registry.types.len()).for_each(|index| self.observe_tables_of(index));
    }

    pub(crate) fn observe_tables_of(&mut self, component: usize) {
        let known = &self.registry.types[component];
        if self.foreign && !known.transient {
            // SAFETY: these are constants.
            let events = unsafe { [sys::EcsOnTableCreate, sys::EcsOnTableDelete] };
            self.observe(known.flecs_id, &events, on_table);
        }
    }

    pub(super) fn observe_shape(&mut self, component: u64) {
        // SAFETY: these are constants.
        self.observe(
            component,
            &unsafe { [sys::EcsOnAdd, sys::EcsOnRemove] },
            on_shape,
        );
    }

    /// Takes in what foreign code has done since the last call: entities that have gained a Rust
    /// component get a handle, `ChildOf` pairs become parents, and writes are logged. It does
    /// nothing while the world [is deferred](Self::is_deferred).
    #[inline]
    #[doc(hidden)]
    pub fn sync_foreign(&mut self) {
        if self.foreign {
            self.find_stale_descriptions();
            self.sync();
            if !self.is_deferred() {
                self.find_foreign_writes();
            }
        }
    }

    /// [`sync_foreign`](Self::sync_foreign) without the search for writes, whose time grows with
    /// the world.
    #[inline]
    #[doc(hidden)]
    pub fn sync_foreign_entities(&mut self) {
        if self.foreign {
            self.sync();
        }
    }

    fn sync(&mut self) {
        while self.has_pending()
            && !self.is_deferred()
            && !mem::replace(&mut self.bridge.syncing, true)
        {
            let mut introduced = Vec::new();
            self.take_descriptions();
            self.take_pending(&mut introduced);
            self.call_hooks(&introduced);
            self.bridge.syncing = false;
            for work in mem::take(&mut self.bridge.waiting) {
                work(self);
            }
        }
    }

    fn has_pending(&self) -> bool {
        let bridge = &self.bridge;
        !bridge.pending.is_empty()
            || !bridge.waiting.is_empty()
            || !bridge.to_describe.is_empty()
            || self.without_handles().next().is_some()
    }

    /// The entities that have a Rust component, and are yet to get a handle.
    fn without_handles(&self) -> impl Iterator<Item = u64> {
        // SAFETY: a table is struck off the list when it is deleted.
        let rows = self
            .bridge
            .tables_without_handles
            .iter()
            .flat_map(|table| unsafe { table.flecs_ids() });
        rows.copied().filter(|&id| self.can_have_handle(id))
    }

    fn call_hooks(&mut self, introduced: &[Entity]) {
        for nth in 0..self.bridge.hooks.len() {
            self.bridge.hooks[nth].clone()(self, introduced);
        }
    }

    fn take_pending(&mut self, introduced: &mut Vec<Entity>) {
        loop {
            let mut without_handles: Vec<u64> = self.without_handles().collect();
            // The order of the tables depends on history that a restore does not undo.
            without_handles.sort_unstable();
            without_handles
                .into_iter()
                .for_each(|id| _ = self.adopt(id));
            if self.bridge.pending.is_empty() {
                return;
            }
            let pending = mem::take(&mut self.bridge.pending);
            pending.clones.iter().for_each(|&id| _ = self.adopt(id));
            self.mirror_parents(&pending.reparented);
            pending
                .to_despawn
                .iter()
                .for_each(|&entity| _ = self.despawn(entity));
            for (id, component) in pending.reshaped {
                self.note_reshaped(id, component);
            }
            introduced.extend(
                pending
                    .introduced
                    .iter()
                    .filter_map(|&id| self.handle_of(id)),
            );
        }
    }

    /// The handle of a flecs entity, which gets one now if it has none. `None` if it is dead, a
    /// prefab, a component, a system or the like, or if the world is deferred.
    #[doc(hidden)]
    pub fn adopt(&mut self, flecs_id: u64) -> Option<Entity> {
        if let Some(handle) = self.handle_of(flecs_id) {
            return Some(handle);
        }
        if !self.is_alive(flecs_id) || self.is_deferred() || !self.can_have_handle(flecs_id) {
            return None;
        }
        let entity = self.entities.allocate();
        self.grow_logs();
        self.structure_revision += 1;
        self.registry
            .logs()
            .for_each(|log| log.note_new(entity.index()));
        let was_muted = mem::replace(&mut self.bridge.muted, true);
        // SAFETY: the entity is alive; when it dies, the handle's observer unbinds it.
        unsafe {
            self.entities
                .bind(entity, sys::ecs_record_find(self.raw, flecs_id));
            let handle = (&raw const entity).cast();
            sys::ecs_set_id(
                self.raw,
                flecs_id,
                self.handle_id,
                size_of::<Entity>(),
                handle,
            );
        }
        self.bridge.muted = was_muted;
        self.mark_whole(entity);
        // Instances of a prefab are put together without regard to companions.
        for component in self.type_of(flecs_id).to_vec() {
            self.note_reshaped(flecs_id, component);
        }
        self.bridge.pending.reparented.push(flecs_id);
        self.bridge.pending.introduced.push(flecs_id);
        Some(entity)
    }

    fn can_have_handle(&self, id: u64) -> bool {
        // SAFETY: it is a constant.
        let prefab = unsafe { sys::EcsPrefab };
        let ids = self.type_of(id);
        !ids.contains(&prefab) && !self.is_definition(id)
    }

    /// Keeps a component's log and companion in step with its coming or going.
    fn note_reshaped(&mut self, id: u64, component: u64) {
        let (Some(entity), Some(known)) =
            (self.handle_of(id), self.registry.with_flecs_id(component))
        else {
            return;
        };
        self.structure_revision += 1;
        if let Some(log) = &known.log {
            log.note_new(entity.index());
        }
        if let Some(index) = known.companion {
            let companion = self.registry.types[index].flecs_id;
            let [has, has_companion] =
                [component, companion].map(|one| self.type_of(id).contains(&one));
            if has != has_companion {
                self.mark_reshaped(&[entity], [index]);
            }
            let change = match has {
                true => sys::ecs_add_id,
                false => sys::ecs_remove_id,
            };
            // SAFETY: the entity is alive, and flecs knows how to construct a companion.
            unsafe { change(self.raw, id, companion) };
        }
    }

    fn mirror_parents(&mut self, ids: &[u64]) {
        let mut moves = Vec::new();
        for &id in ids {
            let Some(child) = self.handle_of(id) else {
                continue;
            };
            let parent = self.flecs_parent(id).and_then(|parent| self.adopt(parent));
            if self.hierarchy().parent(child) != parent {
                // All let go first, or a parent and child that swap places would form a cycle.
                _ = self.relink(child, None);
                moves.extend(parent.map(|parent| (child, parent)));
            }
        }
        for (child, parent) in moves {
            if let Err(error) = self.relink(child, Some(parent)) {
                tracing::warn!("a ChildOf pair has no effect on transforms: {error}");
            }
        }
    }

    /// Moves a `ChildOf` pair along with a change of parent made from Rust. Left behind, it would
    /// have the child deleted with its former parent.
    pub(crate) fn move_child_of(&mut self, child: Entity, parent: Option<Entity>) {
        let Some(id) = self.flecs_id(child) else {
            return;
        };
        let Some(old) = self.flecs_parent(id) else {
            return;
        };
        let new = parent.and_then(|parent| self.flecs_id(parent)).unwrap_or(0);
        if old == new {
            return;
        }
        let was_muted = mem::replace(&mut self.bridge.muted, true);
        // SAFETY: all are alive, and `ChildOf` pairs follow parents, which form no cycle. flecs
        // aborts if siblings share a name, so a name that is taken is given up.
        unsafe {
            let name = sys::ecs_get_name(self.raw, id);
            if !name.is_null() && sys::ecs_lookup_child(self.raw, new, name) != 0 {
                sys::ecs_set_name(self.raw, id, std::ptr::null());
            }
            match new {
                0 => sys::ecs_remove_id(self.raw, id, sys::ecs_make_pair(sys::EcsChildOf, old)),
                _ => sys::ecs_add_id(self.raw, id, sys::ecs_make_pair(sys::EcsChildOf, new)),
            }
        }
        self.bridge.muted = was_muted;
    }

    /// Lets go of the handle of an entity that foreign code is deleting.
    fn forget(&mut self, entity: Entity) {
        let children: Vec<Entity> = self.hierarchy().children(entity).collect();
        children.iter().for_each(|child| self.unlink(child.index));
        self.bridge.pending.to_despawn.extend(children);
        self.unlink(entity.index);
        self.mark_whole(entity);
        self.entities.release(entity);
        self.structure_revision += 1;
    }
}

/// Defines an observer's callback that does nothing while the world is muted or being destroyed.
macro_rules! observer {
    ($name:ident, |$world:ident, $iter:ident, $ids:ident| $body:expr) => {
        unsafe extern "C-unwind" fn $name(iter: *mut sys::ecs_iter_t) {
            // SAFETY: flecs passes a valid iterator, and whoever made the change waits for it.
            let ($iter, $ids, world) = unsafe {
                let iter = &*iter;
                let ids = slice_or_empty(iter.entities, iter.count as usize);
                (iter, ids, World::from_raw(iter.real_world.cast()))
            };
            if let Some($world) = world.filter(|world| !world.bridge.muted) {
                $body
            }
        }
    };
}

observer!(on_parent, |world, _iter, ids| world
    .bridge
    .pending
    .reparented
    .extend(ids));
observer!(on_name, |world, _iter, ids| world
    .bridge
    .pending
    .introduced
    .extend(ids));
observer!(on_description, |world, _iter, ids| world
    .bridge
    .to_describe
    .extend(ids));
observer!(on_hidden, |world, _iter, ids| {
    world.structure_revision += 1;
    // To a query, the entity comes or goes.
    for entity in ids.iter().filter_map(|&id| world.handle_of(id)) {
        world.mark_whole(entity);
    }
});
observer!(on_shape, |world, iter, ids| {
    // Not at the next sync, or a system that looks before then would see the change twice.
    if let Some(known) = world.registry.with_flecs_id(iter.event_id) {
        for entity in ids.iter().filter_map(|&id| world.handle_of(id)) {
            world.mark_reshaped(&[entity], [known.index]);
        }
    }
    world
        .bridge
        .pending
        .reshaped
        .extend(ids.iter().map(|&id| (id, iter.event_id)));
});
observer!(on_handle, |world, iter, ids| {
    // SAFETY: it is a constant.
    if iter.event == unsafe { sys::EcsOnRemove } {
        for &id in ids {
            world.handle_of(id).inspect(|&entity| world.forget(entity));
        }
        return;
    }
    for &id in ids {
        // SAFETY: the entity has just been given room for a handle.
        unsafe {
            sys::ecs_get_mut_id(world.raw, id, world.handle_id)
                .cast::<Entity>()
                .write(Entity::NONE)
        };
    }
    world.bridge.pending.clones.extend(ids);
});

unsafe extern "C-unwind" fn on_table(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes a valid iterator, whose table is alive during the call.
    unsafe {
        let Some(world) = World::from_raw((*iter).real_world.cast()) else {
            return;
        };
        let table = RawTable((*iter).table);
        let exempt = [world.handle_id, world.bridge.outside_id, sys::EcsPrefab];
        if table.type_ids().iter().any(|id| exempt.contains(id)) {
            return;
        }
        let tables_without_handles = &mut world.bridge.tables_without_handles;
        tables_without_handles.retain(|&other| other != table);
        if (*iter).event == sys::EcsOnTableCreate {
            tables_without_handles.push(table);
        }
    }
}
