//! Which rows of which pages have changed since the world was last equal to a snapshot.

use std::collections::BTreeMap;
use std::ops::Range;

use super::saved::ROWS;
use crate::World;
use crate::change_set::{ChangeCursor, ChangeSet};
use crate::column::RowMask;
use crate::table::Table;

/// The rows of one page that may differ.
pub(super) struct PageMarks {
    /// They hold another entity, so all their columns differ.
    pub(super) moved: RowMask,
    /// For each of the table's members.
    pub(super) written: Vec<RowMask>,
}

/// By the table's index, and then the page's.
pub(super) struct Marks(BTreeMap<(usize, usize), PageMarks>);

pub(super) fn mask(rows: Range<usize>) -> RowMask {
    match rows.len() {
        0 => 0,
        len => RowMask::MAX >> (ROWS - len) << rows.start,
    }
}

impl Marks {
    /// `None` if the logs cannot tell. They never can once foreign code may move rows.
    pub(super) fn since(world: &World, since: ChangeCursor) -> Option<Self> {
        if world.foreign || !world.logs.rows.covers(since.stamp_in(world)) {
            return None;
        }
        let (mut marks, mut changed) = (Self(BTreeMap::new()), ChangeSet::default());
        changed.read(world, &world.logs.rows, since);
        changed.for_each_run(world, |table, rows| marks.add(table, None, rows));
        for known in world.registry.types.iter().filter(|one| !one.transient) {
            if known.interior_mutable {
                for table in world.tables.iter() {
                    marks.add_column(table, known.index, 0..table.len());
                }
                continue;
            }
            changed.clear();
            changed.add_writes(world, known, since);
            changed.for_each_run(world, |table, rows| {
                marks.add_column(table, known.index, rows);
            });
        }
        Some(marks)
    }

    fn add_column(&mut self, table: &Table, component: usize, rows: Range<usize>) {
        let mut members = table.members.iter();
        if let Some(member) = members.position(|one| one.component == component) {
            self.add(table, Some(member), rows);
        }
    }

    fn add(&mut self, table: &Table, member: Option<usize>, rows: Range<usize>) {
        for page in rows.start / ROWS..rows.end.div_ceil(ROWS) {
            let marks = self.0.entry((table.index(), page));
            let marks = marks.or_insert_with(|| PageMarks {
                moved: 0,
                written: vec![0; table.members.len()],
            });
            let first = page * ROWS;
            *member.map_or(&mut marks.moved, |nth| &mut marks.written[nth]) |=
                mask(rows.start.saturating_sub(first)..(rows.end - first).min(ROWS));
        }
    }

    /// The pages of a table that have any marks, in order.
    pub(super) fn of(&self, table: &Table) -> impl Iterator<Item = (usize, &PageMarks)> {
        let pages = self.0.range((table.index(), 0)..(table.index() + 1, 0));
        pages.map(|(&(_, page), marks)| (page, marks))
    }
}
