//! Living with *foreign* code: C, C++ and flecs modules, which use flecs directly.
//!
//! Nothing here costs anything until [`World::raw`] is first called.

mod capture;
mod data;
mod described;
mod ids;
mod paths;
mod read;
mod renumber;
mod restore;
mod slots;
mod sync;
mod traits;
mod values;
mod watch;
mod write;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::ffi::{CStr, c_void};
use std::iter::successors;
use std::rc::Rc;

pub(crate) use capture::SavedFlecs;
pub(crate) use data::ForeignData;
use flecs_ecs_sys as sys;

use crate::entities::ROW_MASK;
use crate::raw_table::RawTable;
use crate::{Component, Entity, World};

type Work = Box<dyn FnOnce(&mut World)>;
type Hook = Rc<dyn Fn(&mut World, &[Entity])>;

/// What foreign code has changed, and what is waiting to take it in.
#[derive(Default)]
pub(crate) struct Bridge {
    /// The tag of entities that are outside the simulation.
    pub(crate) outside_id: u64,
    own_ids: std::ops::Range<u64>,
    /// Safi itself is changing rows, so its observers need take no notes.
    pub(crate) muted: bool,
    syncing: bool,
    /// Tables with a Rust component and no handles.
    tables_without_handles: Vec<RawTable>,
    pending: sync::Pending,
    waiting: Vec<Work>,
    hooks: Vec<Hook>,
    watches: Vec<Box<dyn watch::Watch>>,
    /// The components about which a snapshot has warned.
    warned: RefCell<HashSet<u64>>,
    /// The components that have a description, and those whose description is yet to be read.
    described: BTreeMap<u64, described::Traits>,
    to_describe: Vec<u64>,
    setup: OnceCell<BTreeMap<String, u64>>,
}

impl World {
    /// The `ecs_world_t*` underneath, for C code and flecs modules.
    ///
    /// From the first call on, Safi checks for changes made through it, which costs a little time
    /// in each frame, and snapshots cover foreign entities and components too.
    pub fn raw(&mut self) -> *mut c_void {
        if !self.foreign {
            self.foreign = true;
            self.observe_foreign_code();
        }
        self.raw.cast()
    }

    /// Whether the raw pointer has been handed out, so that foreign systems may exist.
    #[inline]
    #[doc(hidden)]
    pub fn has_foreign_code(&self) -> bool {
        self.foreign
    }

    /// Gives `T` a name in flecs, and returns its flecs id. If `T` is `tracked`, also call
    /// [`watch_foreign_writes`](Self::watch_foreign_writes).
    ///
    /// # Safety
    /// No other root entity may have that name. Foreign code must store only valid values of `T`.
    #[doc(hidden)]
    pub unsafe fn export<T: Component + Copy>(&mut self, name: &CStr) -> u64 {
        self.raw();
        let id = self.register::<T>().flecs_id;
        // SAFETY: the component is alive, and the caller vouches for the name.
        unsafe {
            sys::ecs_set_name(self.raw, id, name.as_ptr());
            sys::ecs_set_symbol(self.raw, id, name.as_ptr());
        }
        id
    }

    /// The flecs tag that puts something outside the simulation. Snapshots skip the values of a
    /// component that has it, and leave alone an entity that has it and no Rust component. An
    /// observer that has it also fires during a restore.
    #[doc(hidden)]
    pub fn transient_tag(&self) -> u64 {
        self.bridge.outside_id
    }

    /// The entity's id in flecs.
    pub fn flecs_id(&self, entity: Entity) -> Option<u64> {
        self.entities.flecs_id(entity)
    }

    /// The handle of a flecs entity, if it has been given one.
    pub fn handle_of(&self, flecs_id: u64) -> Option<Entity> {
        let (table, row) = self.place_of(flecs_id)?;
        let handle = *self.tables.find(table)?.handles().get(row)?;
        // A clone carries its original's handle until the next sync.
        (self.flecs_id(handle) == Some(flecs_id)).then_some(handle)
    }

    /// Whether flecs is holding changes back, as it does while a foreign system or observer runs.
    /// Until that ends, the world's structure must not be changed.
    #[inline]
    #[doc(hidden)]
    pub fn is_deferred(&self) -> bool {
        // SAFETY: the world is alive.
        self.foreign
            && unsafe { sys::ecs_is_deferred(self.raw) || sys::ecs_stage_is_readonly(self.raw) }
    }

    /// Runs `work` in the next [`sync_foreign`](Self::sync_foreign), after flecs's own commands.
    #[doc(hidden)]
    pub fn defer_to_sync(&mut self, work: impl FnOnce(&mut World) + 'static) {
        self.bridge.waiting.push(Box::new(work));
    }

    /// Has [`sync_foreign`](Self::sync_foreign) call `hook` with the entities that have got a
    /// handle or a flecs name.
    #[doc(hidden)]
    pub fn on_foreign_sync(&mut self, hook: impl Fn(&mut World, &[Entity]) + 'static) {
        self.bridge.hooks.push(Rc::new(hook));
    }

    fn is_alive(&self, id: u64) -> bool {
        // SAFETY: any id but zero may be asked about.
        id != 0 && unsafe { sys::ecs_is_alive(self.raw, id) }
    }

    fn record(&self, id: u64) -> Option<&sys::ecs_record_t> {
        // SAFETY: a living entity has a record.
        self.is_alive(id)
            .then(|| unsafe { &*sys::ecs_record_find(self.raw, id) })
    }

    fn place_of(&self, id: u64) -> Option<(RawTable, usize)> {
        let record = self.record(id).filter(|record| !record.table.is_null())?;
        Some((RawTable(record.table), (record.row & ROW_MASK) as usize))
    }

    /// The components, tags and pairs of an entity; none if it is dead.
    fn type_of(&self, id: u64) -> &[u64] {
        // SAFETY: a living entity's table is alive.
        self.place_of(id)
            .map_or(&[], |(table, _)| unsafe { table.type_ids() })
    }

    /// Whether it has the transient tag.
    fn is_outside(&self, id: u64) -> bool {
        self.type_of(id).contains(&self.bridge.outside_id)
    }

    /// The tables whose type has an id that matches, also the empty ones, oldest first.
    fn tables_with(&self, pattern: u64) -> impl Iterator<Item = RawTable> {
        // SAFETY: zero is a valid iterator, and tables come and go only through `&mut World`.
        unsafe {
            let mut tables = std::mem::zeroed();
            let record = sys::flecs_components_get(self.raw, pattern);
            let has_any = !record.is_null() && sys::flecs_component_iter(record, &mut tables);
            std::iter::from_fn(move || {
                let next = has_any.then(|| sys::flecs_component_next(&mut tables).as_ref())??;
                Some(RawTable(next.hdr.table))
            })
        }
    }

    fn flecs_parent(&self, id: u64) -> Option<u64> {
        // SAFETY: the entity is alive.
        let parent = self
            .is_alive(id)
            .then(|| unsafe { sys::ecs_get_parent(self.raw, id) })?;
        (parent != 0).then_some(parent)
    }

    /// Whether it is part of flecs itself.
    fn is_builtin(&self, id: u64) -> bool {
        // SAFETY: it is a constant.
        let root = unsafe { sys::EcsFlecs };
        successors(Some(id), |&below| self.flecs_parent(below)).any(|above| above == root)
    }

    /// Whether it describes the program, as components, tags, systems, queries, observers, phases
    /// and modules do, and is no part of the game's state.
    fn is_definition(&self, id: u64) -> bool {
        let used_as_id = self
            .record(id)
            .is_some_and(|record| record.row & sys::EcsEntityIsId != 0);
        !self.type_of(id).contains(&self.handle_id) && (used_as_id || self.has_definition_type(id))
    }

    /// The part of [`is_definition`](Self::is_definition) that is the same for a whole table.
    fn has_definition_type(&self, id: u64) -> bool {
        // SAFETY: these are constants.
        let marks = unsafe { [self.bridge.outside_id, sys::EcsModule, sys::EcsPhase] };
        let owners = definition_owners();
        let has = |entity, ids: &[u64]| self.type_of(entity).iter().any(|id| ids.contains(id));
        !has(id, &[self.handle_id])
            && (has(id, &marks)
                || successors(Some(id), |&below| self.flecs_parent(below))
                    .any(|above| has(above, &owners))
                || self.is_builtin(id))
    }
}

/// What marks a definition whose children are part of it.
fn definition_owners() -> [u64; 4] {
    // SAFETY: these are constants.
    unsafe {
        [
            sys::FLECS_IDEcsComponentID_,
            sys::EcsQuery,
            sys::EcsSystem,
            sys::EcsObserver,
        ]
    }
}
