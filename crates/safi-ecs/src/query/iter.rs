//! Walking a query's rows.

use std::mem::MaybeUninit;
use std::slice;

use super::QueryData;
use super::matches::Match;
use crate::World;

/// An iterator over a [`Query`](super::Query).
pub struct QueryIter<'a, D: QueryData> {
    world: &'a World,
    tables: slice::Iter<'a, Match<D::Columns>>,
    /// Initialised whenever `row < len`.
    cursor: MaybeUninit<D::Cursor>,
    row: usize,
    len: usize,
}

impl<'a, D: QueryData> QueryIter<'a, D> {
    /// # Safety
    /// The matches must be fresh, and the caller must have the right to `D`'s access for `'a`.
    #[inline]
    pub(super) unsafe fn new(world: &'a World, tables: &'a [Match<D::Columns>]) -> Self {
        Self {
            world,
            tables: tables.iter(),
            cursor: MaybeUninit::uninit(),
            row: 0,
            len: 0,
        }
    }

    /// Moves to the next table that has rows.
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        loop {
            let found = self.tables.next()?;
            // SAFETY: fresh matches hold living tables and their own columns.
            unsafe {
                let rows = found.rows();
                (self.row, self.len) = (rows.start, rows.end);
                if !rows.is_empty() {
                    D::lend(self.world, found.table, found.columns, rows);
                    self.cursor
                        .write(D::open(self.world, found.table, found.columns));
                    return Some(());
                }
            }
        }
    }
}

impl<'a, D: QueryData> Iterator for QueryIter<'a, D> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.row == self.len {
            self.advance()?;
        }
        self.row += 1;
        // SAFETY: the row exists, and is given out only once.
        Some(unsafe { D::item(self.cursor.assume_init(), self.row - 1) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        // SAFETY: fresh matches hold living tables.
        let later: usize = self
            .tables
            .clone()
            .map(|found| unsafe { found.rows() }.len())
            .sum();
        let left = self.len - self.row + later;
        (left, Some(left))
    }

    /// A plain inner loop for each table, which the compiler can vectorise.
    #[inline]
    fn fold<B, G: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut each: G) -> B {
        loop {
            for row in self.row..self.len {
                // SAFETY: the row exists, and is given out only once.
                total = each(total, unsafe { D::item(self.cursor.assume_init(), row) });
            }
            if self.advance().is_none() {
                return total;
            }
        }
    }
}

impl<D: QueryData> ExactSizeIterator for QueryIter<'_, D> {}
