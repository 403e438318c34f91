//! Taking a snapshot, which copies only the pages that differ from an earlier one.

use std::collections::HashMap;
use std::sync::Arc;

use super::marks::{Marks, PageMarks};
use super::saved::{LIST_PAGE, ROWS, RowPage, Saved, SavedTable};
use crate::change::DIRTY;
use crate::change_set::{ChangeCursor, ChangeSet};
use crate::column::Column;
use crate::links::Links;
use crate::registry::ComponentType;
use crate::table::Table;
use crate::{Error, World};

impl World {
    /// `base` is a snapshot that the world was equal to at `since`.
    pub(super) fn capture(
        &self,
        base: Option<&Saved>,
        since: ChangeCursor,
        for_save: bool,
    ) -> Saved {
        let marks = base.and_then(|_| Marks::since(self, since));
        let base = base.filter(|_| marks.is_some());
        let old_tables = base.iter().flat_map(|base| &base.tables);
        let old_tables: HashMap<_, _> = old_tables.map(|old| (&old.type_ids[..], old)).collect();
        let tables = (self.tables.iter()).filter(|table| !self.foreign && table.len() > 0);
        let save_table = |table: &Table| {
            let old = old_tables.get(table.type_ids()).copied();
            self.save_table(table, old.zip(marks.as_ref()))
        };
        let save_singleton = |known: &ComponentType| {
            let old = base.filter(|_| !known.singleton_is_newer(since.stamp_in(self)));
            let old = old.and_then(|base| base.singletons.get(known.index)?.clone());
            // SAFETY: a singleton is one value of its type.
            old.or_else(|| unsafe { known.ops.capture(self.singleton_address(known)?, 1) })
        };
        let free = self.entities.free_list().chunks(LIST_PAGE).enumerate();
        let free = free.map(|(nth, now)| {
            let old = base.and_then(|base| base.free.get(nth));
            (old.filter(|old| ***old == *now).cloned()).unwrap_or_else(|| now.into())
        });
        Saved {
            world: self.id,
            tables: tables.map(save_table).collect(),
            flecs: self.foreign.then(|| self.save_flecs(for_save)),
            slots: self.entities.capacity(),
            free: free.collect(),
            links: self.save_links(base, since),
            singletons: self.registry.types.iter().map(save_singleton).collect(),
            locals: self.locals.save(),
            readers: self.save_readers(),
            unpropagated: self.unpropagated(),
        }
    }

    pub(super) fn unpropagated(&self) -> Vec<(usize, usize, u64)> {
        let types = self.registry.types.iter();
        let logs = types.filter_map(|known| Some((known.index, known.log.as_deref()?)));
        let blocks = logs.flat_map(|(index, log)| {
            let blocks = log.blocks_with(DIRTY, 0..log.blocks.len());
            blocks.map(move |block| (index, block, log.bits(block, DIRTY)))
        });
        blocks.collect()
    }

    fn save_table(&self, table: &Table, base: Option<(&SavedTable, &Marks)>) -> SavedTable {
        let old_pages = base.map_or(&[][..], |(old, _)| &old.pages);
        let marks = base.iter().flat_map(|(_, marks)| marks.of(table));
        let mut marks = marks.peekable();
        let pages = (0..table.len().div_ceil(ROWS)).map(|page| {
            let rows = ROWS.min(table.len() - page * ROWS);
            let marks = marks.next_if(|(marked, _)| *marked == page);
            // Only the last page can be short, so the others need not be looked into.
            let is_full = base.is_some_and(|(old, _)| rows == ROWS && (page + 1) * ROWS <= old.len);
            let old = (old_pages.get(page)).filter(|old| is_full || old.handles.len() == rows);
            match (old, marks) {
                (Some(old), None) => old.clone(),
                (Some(old), Some((_, marks))) if marks.moved == 0 => {
                    self.save_page(table, page, rows, Some((old, marks)))
                }
                _ => self.save_page(table, page, rows, None),
            }
        });
        SavedTable {
            type_ids: table.type_ids().to_vec(),
            len: table.len(),
            pages: pages.collect(),
        }
    }

    fn save_page(
        &self,
        table: &Table,
        page: usize,
        rows: usize,
        base: Option<(&RowPage, &PageMarks)>,
    ) -> Arc<RowPage> {
        let save = |nth: usize| -> Arc<Column> {
            let member = table.members[nth];
            let known = &self.registry.types[member.component];
            if let Some((old, _)) = base.filter(|(_, marks)| marks.written[nth] == 0) {
                return old.columns[nth].clone();
            }
            let first = (table.column(member.column)).wrapping_add(page * ROWS * known.size);
            // SAFETY: the column holds a value of that type for each row.
            let column = unsafe { known.ops.capture(first, rows) };
            column.unwrap_or_else(|| panic!("{}", Error::SingletonOnly(known.name().to_owned())))
        };
        Arc::new(RowPage {
            handles: table.handles()[page * ROWS..][..rows].into(),
            columns: (0..table.members.len()).map(save).collect(),
        })
    }

    fn save_links(&self, base: Option<&Saved>, since: ChangeCursor) -> Vec<Arc<[Links]>> {
        let changed = self.changed_link_pages(since);
        let pages = self.links.chunks(LIST_PAGE).enumerate();
        let pages = pages.map(|(nth, now)| {
            let old = base.and_then(|base| base.links.get(nth));
            let old = old.filter(|old| old.len() == now.len() && !changed.contains(nth));
            old.cloned().unwrap_or_else(|| now.into())
        });
        pages.collect()
    }

    pub(super) fn changed_link_pages(&self, since: ChangeCursor) -> ChangeSet {
        let (mut entities, mut pages) = (ChangeSet::default(), ChangeSet::default());
        entities.read(self, &self.logs.links, since);
        for (block, _) in entities.blocks() {
            pages.insert(block * crate::change::BLOCK / LIST_PAGE);
        }
        pages
    }
}
