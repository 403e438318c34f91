//! The world's write logs, and the marks that changes of structure leave in them.

use std::cell::Cell;

use crate::entities::Location;
use crate::registry::ComponentType;
use crate::write_log::{PAGE, WriteLog};
use crate::{Entity, World};

/// The logs that belong to no one component.
pub(crate) struct Logs {
    /// The stamp of what is written now. Taking a cursor moves it on.
    pub(crate) clock: Cell<u64>,
    /// The most entity indices that have ever been in use, rounded up.
    pub(crate) entities: usize,
    pub(crate) any_on: Cell<bool>,
    /// Whether components that are registered from now on are logged from the start.
    pub(crate) all_on: Cell<bool>,
    /// Entities that have come, gone, or moved to another row.
    pub(crate) rows: WriteLog,
    /// Entities that have another parent.
    pub(crate) parents: WriteLog,
    /// Entities whose links differ in any way, as those of a new child's siblings do.
    pub(crate) links: WriteLog,
}

impl Default for Logs {
    fn default() -> Self {
        Self {
            clock: Cell::new(1),
            entities: 0,
            any_on: Cell::new(false),
            all_on: Cell::new(false),
            rows: WriteLog::default(),
            parents: WriteLog::default(),
            links: WriteLog::default(),
        }
    }
}

impl World {
    #[inline(always)]
    pub(crate) fn now(&self) -> u64 {
        self.logs.clock.get()
    }

    pub(crate) fn write_logs(&self) -> impl Iterator<Item = &WriteLog> {
        let types = self.registry.types.iter();
        let own = [&self.logs.rows, &self.logs.parents, &self.logs.links];
        (types.flat_map(|known| [&known.writes, &known.presence])).chain(own)
    }

    pub(crate) fn grow_write_logs(&mut self, entities: usize) {
        let logs = &mut self.logs;
        if entities > logs.entities.next_multiple_of(PAGE) {
            let types = self.registry.types.iter_mut();
            let own = [&mut logs.rows, &mut logs.parents, &mut logs.links];
            let all = (types.flat_map(|known| [&mut known.writes, &mut known.presence])).chain(own);
            all.for_each(|log| log.grow(entities));
        }
        logs.entities = logs.entities.max(entities);
    }

    pub(crate) fn turn_on(&self, log: &WriteLog) {
        self.logs.any_on.set(true);
        log.turn_on(self.now());
    }

    /// A type that can change behind `&T` has no log, so all its values always count as written.
    pub(crate) fn turn_on_writes(&self, known: &ComponentType) {
        if !known.interior_mutable {
            self.turn_on(&known.writes);
        }
    }

    /// Turns on all that snapshots and checksums need.
    pub(crate) fn log_everything(&self) {
        if !self.logs.all_on.replace(true) {
            (self.registry.types.iter()).for_each(|known| self.turn_on_writes(known));
            for log in [&self.logs.rows, &self.logs.parents, &self.logs.links] {
                self.turn_on(log);
            }
        }
    }

    #[inline]
    pub(crate) fn mark(&self, log: &WriteLog, index: usize) {
        if let Some(marker) = log.marker(self.now()) {
            marker.mark(index);
        }
    }

    /// Notes that these entities have gained or lost these components, given by registry index.
    #[inline]
    pub(crate) fn mark_reshaped(
        &self,
        entities: &[Entity],
        components: impl IntoIterator<Item = usize>,
    ) {
        if !self.logs.any_on.get() {
            return;
        }
        let types = components.into_iter().map(|nth| &self.registry.types[nth]);
        let logs = types.flat_map(|known| [&known.writes, &known.presence]);
        for log in logs.chain([&self.logs.rows]) {
            if let Some(marker) = log.marker(self.now()) {
                marker.mark_all(entities);
            }
        }
    }

    /// Notes that an entity has come, or is about to go, with all its components.
    #[inline]
    pub(crate) fn mark_whole(&self, entity: Entity) {
        if self.logs.any_on.get()
            && let Some(Location { table, .. }) = self.entities.locate(entity)
        {
            let members = self.tables.find(table).map(|table| &table.members);
            let components = members.into_iter().flatten().map(|one| one.component);
            self.mark_reshaped(&[entity], components);
        }
    }

    /// Call before an entity leaves its table: flecs fills its row with the last one.
    #[inline]
    pub(crate) fn mark_leaving(&self, entity: Entity) {
        if let Some(marker) = self.logs.rows.marker(self.now())
            && let Some(Location { table, .. }) = self.entities.locate(entity)
        {
            let handles = self.tables.of(table).handles();
            marker.mark_all(&handles[handles.len() - 1..]);
        }
    }
}
