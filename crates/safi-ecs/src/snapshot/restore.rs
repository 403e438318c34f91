//! Going back to a snapshot, which rewrites only the rows that have changed since.

use std::collections::BTreeMap;
use std::mem;

use flecs_ecs_sys as sys;

use super::marks::{Marks, PageMarks, mask};
use super::saved::{LIST_PAGE, ROWS, RowPage, Saved, SavedTable};
use crate::World;
use crate::change_set::{ChangeCursor, ChangeSet};
use crate::column::{Incoming, RowMask, rows_in};
use crate::links::UNLINKED;
use crate::raw_table::RawTable;

/// The work on one table.
struct TablePlan<'a> {
    raw: RawTable,
    len: usize,
    pages: Vec<PagePlan<'a>>,
}

struct PagePlan<'a> {
    first_row: usize,
    saved: &'a RowPage,
    /// The rows that may hold another entity.
    moved: RowMask,
    /// The member, its rows and their values. Afterwards they are the values that were replaced.
    columns: Vec<(usize, RowMask, Incoming)>,
}

impl<'a> PagePlan<'a> {
    /// Rows from `rows_kept` on are rewritten whatever their marks.
    fn new(
        table: &'a SavedTable,
        page: usize,
        marks: Option<&PageMarks>,
        rows_kept: usize,
    ) -> Self {
        let (saved, first_row) = (&*table.pages[page], page * ROWS);
        let all = mask(0..saved.handles.len());
        let kept = mask(0..rows_kept.saturating_sub(first_row).min(ROWS));
        let moved = all & (!kept | marks.map_or(0, |marks| marks.moved));
        let columns = saved.columns.iter().enumerate();
        let columns = columns.filter_map(|(nth, column)| {
            let rows = moved | (all & marks.map_or(0, |marks| marks.written[nth]));
            (rows != 0).then(|| match rows == all {
                true => (nth, rows, column.duplicate()),
                false => (nth, rows, column.duplicate_rows(rows)),
            })
        });
        Self {
            first_row,
            saved,
            moved,
            columns: columns.collect(),
        }
    }
}

impl World {
    /// The world was equal to the snapshot at `since`.
    pub(super) fn put_back(&mut self, saved: &Saved, since: ChangeCursor) {
        let marks = Marks::since(self, since);
        let since = marks.as_ref().map_or_else(ChangeCursor::default, |_| since);
        // Users' `Clone`s all run before anything changes, so a panic in one leaves the world as it was.
        let singletons = self.singletons_to_restore(saved, since);
        let locals = saved
            .locals
            .iter()
            .map(|value| (**value).duplicate())
            .collect();
        match &saved.flecs {
            Some(flecs) => self.restore_flecs(flecs, |world| world.restore_handles(saved, since)),
            None => {
                let plan = |table| self.plan(table, marks.as_ref());
                let mut plans: Vec<_> = saved.tables.iter().map(plan).collect();
                self.remove_strangers(&plans);
                self.restore_handles(saved, since);
                for plan in &mut plans {
                    // SAFETY: the table has the saved one's type, and now no more rows than it.
                    self.with_observers_deferred(|world| unsafe { world.refill(plan) });
                }
            }
        }
        self.mark_restored(since);
        for &(index, block, bits) in &saved.unpropagated {
            let log = self.registry.types[index].log.as_deref();
            log.inspect(|log| log.make_dirty(block, bits));
        }
        self.restore_singletons(saved, singletons);
        self.locals.restore(locals);
        self.restore_readers(&saved.readers);
    }

    fn plan<'a>(&mut self, saved: &'a SavedTable, marks: Option<&Marks>) -> TablePlan<'a> {
        let raw = self.find_table(saved.type_ids.clone());
        let table = self.tables.of(raw);
        let rows_kept = marks.map_or(0, |_| table.len());
        let marked = marks.iter().flat_map(|marks| marks.of(table));
        let marked = marked.filter(|(page, _)| *page < saved.pages.len());
        let missing = (rows_kept / ROWS..saved.pages.len()).filter(|_| rows_kept < saved.len);
        let mut pages: BTreeMap<_, _> = missing.map(|page| (page, None)).collect();
        pages.extend(marked.map(|(page, marks)| (page, Some(marks))));
        let plan = |(page, marks)| PagePlan::new(saved, page, marks, rows_kept);
        TablePlan {
            raw,
            len: saved.len,
            pages: pages.into_iter().map(plan).collect(),
        }
    }

    /// Unbinds the entities that are not in their saved rows, and deletes the rows that are too many.
    /// The others are reused whatever entity they held: only handles tell entities apart.
    fn remove_strangers(&mut self, plans: &[TablePlan]) {
        // Both lists are in query order, so one walk pairs them up.
        let (mut plans, mut surplus) = (plans.iter().peekable(), Vec::new());
        for table in self.tables.iter() {
            let plan = plans.next_if(|plan| plan.raw == table.raw);
            for page in plan.iter().flat_map(|plan| &plan.pages) {
                for row in rows_in(page.moved) {
                    let now = table.handles().get(page.first_row + row);
                    if let Some(&now) = now.filter(|now| **now != page.saved.handles[row]) {
                        self.entities.unbind(now);
                    }
                }
            }
            let kept = plan.map_or(0, |plan| plan.len).min(table.len());
            (table.handles()[kept..].iter()).for_each(|&now| self.entities.unbind(now));
            // SAFETY: the world lists only living tables.
            surplus.extend(unsafe { table.raw.flecs_ids() }[kept..].iter().rev());
        }
        let was_muted = mem::replace(&mut self.bridge.muted, true);
        for id in surplus {
            // SAFETY: each is the last row of its table, and no handle leads to it.
            unsafe { sys::ecs_delete(self.raw, id) };
        }
        self.bridge.muted = was_muted;
    }

    fn restore_handles(&mut self, saved: &Saved, since: ChangeCursor) {
        self.entities.restore(saved.slots, &saved.free);
        let (changed, kept) = (self.changed_link_pages(since), self.links.len());
        let len = saved.links.iter().map(|page| page.len()).sum();
        self.links.resize(len, UNLINKED);
        for (nth, (now, then)) in self
            .links
            .chunks_mut(LIST_PAGE)
            .zip(&saved.links)
            .enumerate()
        {
            if changed.contains(nth) || nth * LIST_PAGE + now.len() > kept {
                now.copy_from_slice(then);
            }
        }
        self.grow_logs();
        self.structure_revision += 1;
    }

    unsafe fn refill(&mut self, plan: &mut TablePlan) {
        let raw = plan.raw;
        // SAFETY: the table is alive. Every new row is in a page's `moved`, so it gets a handle and
        // a value in each column.
        unsafe {
            let initialised = raw.len();
            if initialised < plan.len {
                self.add_rows(raw, plan.len - initialised);
            }
            let (table, ids) = (self.tables.of(raw), raw.flecs_ids());
            let handles = table.column(table.handle_column).cast::<crate::Entity>();
            for page in &mut plan.pages {
                let (first, len) = (page.first_row, page.saved.handles.len());
                let old_rows = initialised.saturating_sub(first).min(len);
                for (nth, rows, values) in &mut page.columns {
                    let member = table.members[*nth];
                    let size = self.registry.types[member.component].size;
                    let column = table.column(member.column).wrapping_add(first * size);
                    match *rows == mask(0..len) {
                        true => values.exchange(column, old_rows),
                        false => values.exchange_rows(column, *rows, old_rows),
                    }
                }
                for row in rows_in(page.moved) {
                    let (place, handle) = (handles.add(first + row), page.saved.handles[row]);
                    if row >= old_rows || *place != handle {
                        place.write(handle);
                        let record = sys::ecs_record_find(self.raw, ids[first + row]);
                        self.entities.bind(handle, record);
                    }
                }
            }
        }
    }

    /// Tells the logs' readers what has been undone, and has derived values worked out again.
    fn mark_restored(&mut self, since: ChangeCursor) {
        let mut stale = ChangeSet::default();
        stale.read(self, &self.logs.rows, since);
        // These have had their derived values reset, even if nothing else of theirs has changed.
        for known in self.registry.types.iter().filter(|known| known.derived) {
            if let Some(marker) = known.writes.marker(self.now()) {
                (stale.blocks()).for_each(|(block, bits)| marker.mark_block(block, bits));
            }
        }
        stale.read(self, &self.logs.parents, since);
        for known in self.registry.types.iter() {
            if known.derived || known.log.is_some() {
                stale.read(self, &known.writes, since);
            }
        }
        for log in self.registry.logs() {
            (stale.entities(self)).for_each(|entity| log.note_new(entity.index()));
        }
        let (since, now) = (since.stamp_in(self), self.now());
        self.write_logs().for_each(|log| log.renew(since, now));
    }

    /// Copies of the saved singletons that have changed since, with their registry indices.
    fn singletons_to_restore(&self, saved: &Saved, since: ChangeCursor) -> Vec<(usize, Incoming)> {
        let pairs = self.registry.types.iter().zip(&saved.singletons);
        let changed = pairs.filter(|(known, _)| known.singleton_is_newer(since.stamp_in(self)));
        let copies =
            changed.filter_map(|(known, value)| Some((known.index, value.as_ref()?.duplicate())));
        copies.collect()
    }

    fn restore_singletons(&mut self, saved: &Saved, copies: Vec<(usize, Incoming)>) {
        let mut copies = copies.into_iter().peekable();
        for index in 0..self.registry.types.len() {
            let known = &self.registry.types[index];
            match (
                saved.singletons.get(index).and_then(Option::as_ref),
                known.reset_singleton,
            ) {
                _ if known.transient => {}
                (Some(_), _) => {
                    if let Some((_, value)) = copies.next_if(|(of, _)| *of == index) {
                        self.put_incoming(crate::Owner::World, value);
                    }
                }
                (None, Some(reset)) => reset(self),
                (None, _) if self.singleton_address(known).is_none() => {}
                (None, _) => _ = self.remove_singleton_at(index),
            }
        }
    }
}
