//! Copies of one component's values outside the world.

mod making;

use std::sync::{Arc, OnceLock};

use crate::cells::swap;
use crate::erased::Ops;
use crate::values::Values;

/// A bit for each row of a snapshot's page.
pub(crate) type RowMask = u128;

pub(crate) fn rows_in(mut mask: RowMask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let next = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        next
    })
}

/// Saved values of one component.
pub(crate) struct Column {
    ops: &'static Ops,
    held: Held,
}

enum Held {
    /// With their bytes, since counting may serialize every value.
    Cloned(Values, OnceLock<usize>),
    /// The place of this many derived values, which are not saved.
    Blank(usize),
}

// SAFETY: it holds components, which are `Send`.
unsafe impl Send for Column {}
// SAFETY: it holds components, which are `Sync`, and only ever reads them.
unsafe impl Sync for Column {}

impl Column {
    /// # Safety
    /// The values must be of that component.
    unsafe fn cloned(ops: &'static Ops, values: Values) -> Arc<Self> {
        let held = Held::Cloned(values, OnceLock::new());
        Arc::new(Self { ops, held })
    }

    fn blank(ops: &'static Ops, count: usize) -> Arc<Self> {
        let held = Held::Blank(count);
        Arc::new(Self { ops, held })
    }

    pub(crate) fn ops(&self) -> &'static Ops {
        self.ops
    }

    /// `None` for derived values.
    fn values(&self) -> Option<&Values> {
        match &self.held {
            Held::Cloned(values, _) => Some(values),
            Held::Blank(_) => None,
        }
    }

    /// A copy to move into the world. This is where user code can panic, before anything changes.
    pub(crate) fn duplicate(&self) -> Incoming {
        match &self.held {
            Held::Cloned(values, _) => self.copies(values, values.len(), [(0, values.len())]),
            Held::Blank(count) => self.blanks(*count),
        }
    }

    pub(crate) fn duplicate_rows(&self, rows: RowMask) -> Incoming {
        let count = rows.count_ones() as usize;
        match &self.held {
            Held::Cloned(values, _) => {
                self.copies(values, count, rows_in(rows).map(|row| (row, 1)))
            }
            Held::Blank(_) => self.blanks(count),
        }
    }

    /// Each run is a first row and a length.
    fn copies(
        &self,
        of: &Values,
        total: usize,
        runs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Incoming {
        let (ops, mut values) = (self.ops, Values::with_capacity(self.ops.value_type, total));
        for (first, count) in runs {
            assert!(first + count <= of.len());
            // SAFETY: those rows hold values of the component.
            unsafe { ops.clone_into(of.at(first), count, &mut values) };
        }
        Incoming { ops, values }
    }

    fn blanks(&self, count: usize) -> Incoming {
        let (ops, values) = (self.ops, self.ops.default_values(count));
        let values = values.expect("a derived component has a default");
        Incoming { ops, values }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Held::Cloned(values, bytes) = &self.held else {
            return 0;
        };
        // SAFETY: the values are of that component.
        let heap = || unsafe { self.ops.heap_bytes(values) };
        *bytes.get_or_init(|| values.len() * self.ops.value_type.size + heap())
    }
}

/// Values on their way into the world. Those that they replace are dropped with this.
pub(crate) struct Incoming {
    ops: &'static Ops,
    values: Values,
}

impl Incoming {
    /// # Safety
    /// The values must be of that component.
    unsafe fn new(ops: &'static Ops, values: Values) -> Self {
        Self { ops, values }
    }

    /// Moves the values into a column, and takes its first `initialised` in exchange.
    ///
    /// # Safety
    /// The column must be this component's, with a row for each value.
    pub(crate) unsafe fn exchange(&mut self, column: *mut u8, initialised: usize) {
        let (cells, values) = (&self.ops.cells, &mut self.values);
        let swapped = self.ops.value_type.drop.map_or(0, |_| initialised);
        // SAFETY: those swapped out are dropped with the vector; the rest now belong to the column.
        unsafe {
            if let Some(spread) = cells.spread() {
                spread(values.at(0), column, values.len());
            } else {
                let (first, old) = (cells.value(column), swapped * cells.stride);
                swap(first, values.at(0), old);
                let rest = (values.len() - swapped) * cells.stride;
                (first.add(old)).copy_from_nonoverlapping(values.at(swapped), rest);
            }
            values.set_len(swapped);
        }
    }

    /// The same for just some rows, one for each value.
    ///
    /// # Safety
    /// The column must be this component's, and have those rows.
    pub(crate) unsafe fn exchange_rows(
        &mut self,
        column: *mut u8,
        rows: RowMask,
        initialised: usize,
    ) {
        let (mut rest, stride) = (rows_in(rows), self.ops.cells.stride);
        let old = rows_in(rows).take_while(|&row| row < initialised).count();
        let place = |_| column.wrapping_add(rest.next().unwrap_or(0) * stride);
        // SAFETY: the column has each of those rows, and the initialised ones come first.
        unsafe { self.scatter(place, |nth| nth < old) };
    }

    /// Moves each value to its own cell, and takes in exchange those that are initialised.
    ///
    /// # Safety
    /// Each cell must be one of this component's, and `initialised` say whether it holds a value.
    pub(crate) unsafe fn scatter(
        &mut self,
        mut cell: impl FnMut(usize) -> *mut u8,
        initialised: impl Fn(usize) -> bool,
    ) {
        let (of, values) = (self.ops.value_type, &mut self.values);
        let (len, mut old) = (values.len(), 0);
        // SAFETY: each value is moved once, and the old ones gather in the rows that are left behind.
        unsafe {
            values.set_len(0);
            for row in 0..len {
                let place = self.ops.cells.value(cell(row));
                if of.drop.is_some() && initialised(row) {
                    swap(place, values.at(row), of.size);
                    values.at(old).copy_from(values.at(row), of.size);
                    old += 1;
                } else {
                    place.copy_from_nonoverlapping(values.at(row), of.size);
                }
            }
            values.set_len(old);
        }
    }

    /// Gives `take` the address of the only value, which is then its to move or drop.
    pub(crate) fn give(mut self, take: impl FnOnce(&'static Ops, *mut u8)) {
        assert_eq!(self.values.len(), 1);
        // SAFETY: no row is said to hold a value.
        unsafe { self.values.set_len(0) };
        take(self.ops, self.values.at(0));
    }
}

/// Values of one component that have been read from a save.
pub(crate) struct Decoded {
    ops: &'static Ops,
    count: usize,
    /// Empty for derived values.
    pages: Vec<Values>,
}

impl Decoded {
    /// # Safety
    /// The values must be of that component.
    unsafe fn new(ops: &'static Ops, count: usize, pages: Vec<Values>) -> Self {
        Self { ops, count, pages }
    }

    /// Takes in more of the same type.
    pub(crate) fn append(&mut self, more: Self) {
        assert_eq!(self.ops.type_id, more.ops.type_id);
        self.count += more.count;
        self.pages.extend(more.pages);
    }

    pub(crate) fn into_pages(self, rows: usize) -> Vec<Arc<Column>> {
        let Self { ops, count, pages } = self;
        if ops.is_derived() {
            let blank = |first| Column::blank(ops, rows.min(count - first));
            return (0..count).step_by(rows).map(blank).collect();
        }
        // SAFETY: all the values are of that component.
        unsafe {
            let pages = Values::cut(pages, rows).into_iter();
            pages.map(|page| Column::cloned(ops, page)).collect()
        }
    }
}
