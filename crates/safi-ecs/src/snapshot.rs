//! Copying a whole simulation, and going back to the copy.

use std::mem;
use std::sync::Arc;

use flecs_ecs_sys as sys;

use crate::column::{Column, Values};
use crate::entities::Allocation;
use crate::foreign::SavedFlecs;
use crate::links::Links;
use crate::local::LocalValue;
use crate::raw_table::RawTable;
use crate::table::Table;
use crate::{Entity, Error, World};

struct SavedTable {
    /// flecs ids, from which the table is found again.
    type_ids: Vec<u64>,
    handles: Vec<Entity>,
    /// In the order of the table's members.
    columns: Vec<Box<dyn Column>>,
}

struct Saved {
    world: u64,
    tables: Vec<SavedTable>,
    /// Takes the place of `tables` once there is foreign code.
    flecs: Option<SavedFlecs>,
    allocation: Allocation,
    links: Vec<Links>,
    /// By registry index.
    singletons: Vec<Option<Box<dyn Column>>>,
    locals: Vec<Box<dyn LocalValue>>,
}

/// Everything in a world that decides its future: entities and the order of their rows, the next
/// handles, components, the hierarchy, singletons that are not transient, and systems' `Local`s.
///
/// Cloning one is cheap.
#[derive(Clone)]
pub struct Snapshot(Arc<Saved>);

impl Snapshot {
    /// Roughly how many bytes it takes, counting anew at each call. The heap of a `Local` is left
    /// out, and that of a component with neither `Serialize` nor `#[component(heap = …)]`.
    pub fn bytes(&self) -> usize {
        let saved = &*self.0;
        let columns = saved
            .tables
            .iter()
            .flat_map(|table| &table.columns)
            .chain(saved.singletons.iter().flatten());
        let handles = saved
            .tables
            .iter()
            .map(|table| table.handles.len())
            .sum::<usize>()
            + saved.allocation.free.len();
        columns.map(|column| column.bytes()).sum::<usize>()
            + handles * size_of::<Entity>()
            + saved.flecs.as_ref().map_or(0, SavedFlecs::bytes)
            + size_of_val(saved.links.as_slice())
    }
}

impl World {
    /// Copies the simulation.
    pub fn snapshot(&self) -> Snapshot {
        let types = &self.registry.types;
        let singletons = types.iter().map(|known| {
            // SAFETY: a singleton is one value of its type.
            unsafe { known.ops.capture(self.singleton_address(known)?, 1) }
        });
        Snapshot(Arc::new(Saved {
            world: self.id,
            tables: self
                .tables
                .iter()
                .filter(|table| !self.foreign && table.len() > 0)
                .map(|table| self.save_table(table))
                .collect(),
            flecs: self.foreign.then(|| self.save_flecs()),
            allocation: self.entities.save(),
            links: self.links.clone(),
            singletons: singletons.collect(),
            locals: self.locals.save(),
        }))
    }

    fn save_table(&self, table: &Table) -> SavedTable {
        let columns = table.members.iter().map(|member| {
            let known = &self.registry.types[member.component];
            // SAFETY: the column holds a value of that type for each row.
            let column = unsafe { known.ops.capture(table.column(member.column), table.len()) };
            column.unwrap_or_else(|| panic!("{}", Error::SingletonOnly(known.name().to_owned())))
        });
        SavedTable {
            // SAFETY: the world lists only living tables.
            type_ids: unsafe { table.raw.type_ids() }.to_vec(),
            handles: table.handles().to_vec(),
            columns: columns.collect(),
        }
    }

    /// Puts the simulation back as it was, so that the same inputs give the same future. Derived
    /// components are left at their defaults until they are next worked out.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let saved = &*snapshot.0;
        if saved.world != self.id {
            return Err(Error::OtherWorld("snapshot"));
        }
        if self.is_deferred() {
            return Err(Error::Failed(
                "a snapshot cannot be restored from inside a C system".into(),
            ));
        }
        let duplicate = |table: &SavedTable| {
            table
                .columns
                .iter()
                .map(|column| column.duplicate())
                .collect()
        };
        let mut values: Vec<Vec<Box<dyn Values>>> = saved.tables.iter().map(duplicate).collect();
        match &saved.flecs {
            Some(flecs) => self.restore_flecs(flecs, |world| world.restore_handles(saved)),
            None => self.restore_entities(saved, &mut values),
        }
        drop(values);

        for index in 0..self.registry.types.len() {
            let known = &self.registry.types[index];
            match (
                saved.singletons.get(index).and_then(Option::as_ref),
                known.reset_singleton,
            ) {
                _ if known.transient => {}
                (Some(value), _) => value.duplicate().into_singleton(self),
                (None, Some(reset)) => reset(self),
                (None, _) => _ = self.remove_singleton_at(index),
            }
        }
        self.locals.restore(&saved.locals);
        Ok(())
    }

    /// Rows are reused whatever entity they held: only handles tell entities apart.
    fn restore_entities(&mut self, saved: &Saved, values: &mut [Vec<Box<dyn Values>>]) {
        let targets: Vec<RawTable> = saved
            .tables
            .iter()
            .map(|table| self.find_table(table.type_ids.clone()))
            .collect();

        // Both lists are in query order, so one walk pairs them up.
        let mut wanted = targets.iter().zip(&saved.tables).peekable();
        let mut surplus = Vec::new();
        for table in self.tables.iter() {
            let kept = wanted
                .next_if(|(raw, _)| **raw == table.raw)
                .map_or(&[][..], |(_, saved)| &saved.handles);
            for (row, &handle) in table.handles().iter().enumerate() {
                if kept.get(row) != Some(&handle) {
                    self.entities.unbind(handle);
                }
            }
            // SAFETY: the world lists only living tables.
            surplus.extend(
                unsafe { table.raw.flecs_ids() }
                    .iter()
                    .skip(kept.len())
                    .rev(),
            );
        }
        let was_muted = mem::replace(&mut self.bridge.muted, true);
        for id in surplus {
            // SAFETY: each is the last row of its table, and no handle leads to it.
            unsafe { sys::ecs_delete(self.raw, id) };
        }
        self.bridge.muted = was_muted;

        self.restore_handles(saved);
        for ((&raw, table), values) in targets.iter().zip(&saved.tables).zip(values) {
            // SAFETY: the table has the saved one's type, and now no more rows than it.
            self.with_observers_deferred(|world| unsafe {
                world.refill(raw, &table.handles, values)
            });
        }
    }

    fn restore_handles(&mut self, saved: &Saved) {
        self.entities.restore(&saved.allocation);
        self.links.clone_from(&saved.links);
        self.grow_logs();
        self.structure_revision += 1;
    }

    unsafe fn refill(&mut self, raw: RawTable, handles: &[Entity], values: &mut [Box<dyn Values>]) {
        // SAFETY: the table is alive, and each column gets one value of its type for every row.
        unsafe {
            let initialised = raw.len();
            if initialised < handles.len() {
                self.add_rows(raw, handles.len() - initialised);
            }
            let table = self.tables.of(raw);
            for (member, values) in table.members.iter().zip(values) {
                values.exchange(table.column(member.column), initialised);
                if let Some(log) = &self.registry.types[member.component].log {
                    handles
                        .iter()
                        .for_each(|handle| log.note_new(handle.index()));
                }
            }
            let column = table.column(table.handle_column).cast::<Entity>();
            for (row, (&handle, &id)) in handles.iter().zip(raw.flecs_ids()).enumerate() {
                if row >= initialised || *column.add(row) != handle {
                    column.add(row).write(handle);
                    self.entities
                        .bind(handle, sys::ecs_record_find(self.raw, id));
                }
            }
        }
    }
}
