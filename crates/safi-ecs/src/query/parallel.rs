//! Running a query on several threads, with the same result as on one.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::{Query, QueryData, QueryFilter};
use crate::{Commands, ParallelCommands};

/// Light work on fewer entities than this ends before another thread has woken.
pub(super) const SMALLEST_BATCH: usize = 2048;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Sets the fewest entities worth a thread, 2,048 by default. Lower it if each takes long.
    pub fn in_batches_of(&mut self, entities: usize) -> &mut Self {
        self.smallest_batch = entities;
        self
    }

    /// Calls `each` for every match, on the world's threads. A small query stays on this one.
    pub fn par_each<'a>(&'a mut self, each: impl Fn(D::Item<'a>) + Sync) {
        let query = &*self;
        query
            .world
            .threads
            .split(query.len(), query.smallest_batch, |_, range| {
                // SAFETY: the query is borrowed exclusively, and the ranges are disjoint.
                unsafe { query.each_in(range, &each) }
            });
    }

    /// [`par_each`](Self::par_each) with commands. They apply in the order of the query, as if one
    /// thread had queued them.
    pub fn par_each_with<'a>(
        &'a mut self,
        commands: &mut Commands<'_>,
        each: impl Fn(&mut ParallelCommands, D::Item<'a>) + Sync,
    ) {
        let query = &*self;
        let queued = Mutex::new(Vec::new());
        query
            .world
            .threads
            .split(query.len(), query.smallest_batch, |part, range| {
                let mut own = ParallelCommands::new();
                // SAFETY: the query is borrowed exclusively, and the ranges are disjoint.
                unsafe { query.each_in(range, |item| each(&mut own, item)) };
                if !own.is_empty() {
                    queued
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push((part, own));
                }
            });
        let mut queued = queued.into_inner().unwrap_or_else(PoisonError::into_inner);
        queued.sort_unstable_by_key(|(part, _)| *part);
        queued.into_iter().for_each(|(_, own)| commands.append(own));
    }

    /// # Safety
    /// The caller must have the right to `D`'s access to this range of matches for `'a`.
    #[inline]
    unsafe fn each_in<'a>(&'a self, range: Range<usize>, mut each: impl FnMut(D::Item<'a>)) {
        let mut first = 0;
        for found in self.matches.runs::<F>() {
            // SAFETY: fresh matches hold living tables and their own columns; the rows exist.
            unsafe {
                let (start, len) = (found.rows().start, found.rows().len());
                let rows = start + range.start.saturating_sub(first)
                    ..start + len.min(range.end.saturating_sub(first));
                if !rows.is_empty() {
                    D::lend(self.world, found.table, found.columns, rows.clone());
                    let cursor = D::open(self.world, found.table, found.columns);
                    rows.for_each(|row| each(D::item(cursor, row)));
                }
                first += len;
            }
        }
    }
}
