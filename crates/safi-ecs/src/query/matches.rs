//! The tables and rows that a query covers.

use std::ops::Range;

use super::{QueryData, QueryFilter};
use crate::World;
use crate::change_set::ChangeSet;
use crate::entities::Location;
use crate::raw_table::RawTable;
use crate::reader::Reader;
use crate::table::Table;

/// Some rows of one table.
#[derive(Clone, Copy)]
pub(crate) struct Match<Columns> {
    pub(super) table: RawTable,
    pub(super) columns: Columns,
    /// The table's place among the query's tables.
    pub(super) position: u32,
    start: u32,
    /// `u32::MAX` stands for the table's end, wherever that is.
    end: u32,
}

impl<Columns> Match<Columns> {
    /// # Safety
    /// The table must be alive.
    #[inline(always)]
    pub(super) unsafe fn rows(&self) -> Range<usize> {
        // SAFETY: the caller vouches for the table.
        self.start as usize..unsafe { self.table.len() }.min(self.end as usize)
    }
}

/// The tables that a query covers. It holds column numbers, never addresses, which move.
pub struct Matches<Columns> {
    epoch: u64,
    tables: Vec<Match<Columns>>,
    /// From [`RawTable::index`] to a position in `tables`.
    positions: Vec<u32>,
    selection: Option<Box<Selection<Columns>>>,
}

/// The rows that pass a filter with `Added` or `Changed` in it, for one run of its system.
struct Selection<Columns> {
    /// Each belongs to the world, and to this query alone.
    readers: Vec<*mut Reader>,
    news: ChangeSet,
    runs: Vec<Match<Columns>>,
}

impl<Columns: Copy> Matches<Columns> {
    pub(crate) fn new() -> Self {
        Self {
            epoch: u64::MAX,
            tables: Vec::new(),
            positions: Vec::new(),
            selection: None,
        }
    }

    /// The same for a system's parameter.
    pub(crate) fn with_readers<F: QueryFilter>(world: &mut World) -> Self {
        let mut readers = Vec::new();
        F::add_readers(world, &mut readers);
        let selection = Selection {
            readers,
            news: ChangeSet::default(),
            runs: Vec::new(),
        };
        Self {
            selection: F::BY_ROW.then(|| Box::new(selection)),
            ..Self::new()
        }
    }

    #[inline]
    pub(crate) fn is_stale(&self, world: &World) -> bool {
        self.epoch != world.tables.epoch
    }

    #[cold]
    pub(crate) fn refresh<D: QueryData<Columns = Columns>, F: QueryFilter>(
        &mut self,
        world: &World,
    ) {
        self.find_tables(world, |table| {
            F::accepts(table).then(|| D::columns(table))?
        });
    }

    // Queries with the same kinds of columns share this, even across crates.
    #[inline(never)]
    fn find_tables(&mut self, world: &World, columns_of: fn(&Table) -> Option<Columns>) {
        self.tables.clear();
        self.positions.clear();
        for table in world.tables.iter().filter(|table| !table.hidden) {
            let Some(columns) = columns_of(table) else {
                continue;
            };
            // SAFETY: the world lists only living tables.
            let index = unsafe { table.raw.index() };
            if self.positions.len() <= index {
                self.positions.resize(index + 1, u32::MAX);
            }
            self.positions[index] = self.tables.len() as u32;
            self.tables.push(Match {
                table: table.raw,
                columns,
                position: self.positions[index],
                start: 0,
                end: u32::MAX,
            });
        }
        self.epoch = world.tables.epoch;
    }

    /// The rows that pass `F`, in order, and none twice.
    #[inline(always)]
    pub(super) fn runs<F: QueryFilter>(&self) -> &[Match<Columns>] {
        match &self.selection {
            Some(selection) if F::BY_ROW => &selection.runs,
            _ => &self.tables,
        }
    }

    /// The match that holds a living entity's row.
    #[inline]
    pub(super) fn find<F: QueryFilter>(&self, at: Location) -> Option<&Match<Columns>> {
        let found = self.of_table(at.table)?;
        if !F::BY_ROW {
            return Some(found);
        }
        let (runs, row) = (self.runs::<F>(), at.row as u32);
        let next = runs.partition_point(|run| (run.position, run.end) <= (found.position, row));
        (runs.get(next)).filter(|run| run.position == found.position && run.start <= row)
    }

    #[inline]
    fn of_table(&self, table: RawTable) -> Option<&Match<Columns>> {
        // SAFETY: callers pass the table of a living entity.
        let position = *self.positions.get(unsafe { table.index() })?;
        self.tables.get(position as usize)
    }

    /// Has the filter's readers look at the world, so that what is there now is no longer news.
    ///
    /// # Safety
    /// The matches must be from this world, and nothing may be writing to it.
    pub(crate) unsafe fn look(&mut self, world: &World) {
        for &reader in self.selection.iter().flat_map(|all| &all.readers) {
            // SAFETY: the reader is this query's alone, and lives as long as the world.
            unsafe { (*reader).look(world) };
        }
    }

    /// Finds the rows that pass the filter now.
    ///
    /// # Safety
    /// As for [`look`](Self::look), and the matches must be fresh.
    pub(crate) unsafe fn select<F: QueryFilter>(&mut self, world: &World) {
        // SAFETY: the caller's promises are the same.
        unsafe { self.look(world) };
        let Some(mut selection) = self.selection.take() else {
            return;
        };
        let Selection {
            readers,
            news,
            runs,
        } = &mut *selection;
        // SAFETY: as in `look`.
        let each_news = || readers.iter().map(|&reader| unsafe { &(*reader).news });
        news.clear();
        each_news().for_each(|own| news.add_set(own));
        let all_pass = |table| F::passes(table, &mut || false);
        runs.clear();
        runs.extend((self.tables.iter()).filter(|one| all_pass(world.tables.of(one.table))));
        news.for_each_run(world, |table, rows| {
            let Some(&found) = self.of_table(table.raw).filter(|_| !all_pass(table)) else {
                return;
            };
            for (row, entity) in (rows.start as u32..).zip(&table.handles()[rows]) {
                let mut answers = each_news().map(|own| own.contains(entity.index()));
                if F::passes(table, &mut || answers.next() == Some(true)) {
                    match runs.last_mut() {
                        Some(last) if (last.table, last.end) == (table.raw, row) => last.end += 1,
                        _ => runs.push(Match {
                            start: row,
                            end: row + 1,
                            ..found
                        }),
                    }
                }
            }
        });
        runs.sort_unstable_by_key(|run| (run.position, run.start));
        self.selection = Some(selection);
    }
}
