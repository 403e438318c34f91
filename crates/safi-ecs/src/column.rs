//! Copies of one component's values outside the world, with their type erased.

use std::any::Any;
use std::sync::{Arc, OnceLock};
use std::{mem, slice};

use crate::cells::{nth, stride, typed};
use crate::describe::Capture;
use crate::error::cloning;
use crate::{Component, Entity, World};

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
pub(crate) trait Column: Any + Send + Sync {
    /// A copy to move into the world. This is where user code can panic, before anything changes.
    fn duplicate(&self) -> Box<dyn Values>;
    fn duplicate_rows(&self, rows: RowMask) -> Box<dyn Values>;
    fn bytes(&self) -> usize;
}

/// Values on their way into the world.
pub(crate) trait Values {
    /// Moves the values into a column, and takes its first `initialised` in exchange.
    unsafe fn exchange(&mut self, column: *mut u8, initialised: usize);
    /// The same for just some rows, one for each value.
    unsafe fn exchange_rows(&mut self, column: *mut u8, rows: RowMask, initialised: usize);
    /// Moves each value to its own place, and takes in exchange those that are initialised.
    unsafe fn scatter(
        &mut self,
        place: &mut dyn FnMut(usize) -> *mut u8,
        initialised: &dyn Fn(usize) -> bool,
    );
    fn into_singleton(self: Box<Self>, world: &mut World);
    fn into_entity(self: Box<Self>, world: &mut World, entity: Entity);
}

/// Values of one component that have been read from a save.
pub(crate) trait Decoded: Any {
    /// Takes in more of the same type.
    fn append(&mut self, more: Box<dyn Decoded>);
    fn into_pages(self: Box<Self>, rows: usize) -> Vec<Arc<dyn Column>>;
}

pub(crate) struct Cloned<T> {
    pub(crate) values: Vec<T>,
    clone: fn(&[T]) -> Vec<T>,
    /// Counting may serialize every value.
    bytes: OnceLock<usize>,
}

impl<T> Cloned<T> {
    pub(crate) fn new(values: Vec<T>, clone: fn(&[T]) -> Vec<T>) -> Self {
        Self {
            values,
            clone,
            bytes: OnceLock::new(),
        }
    }
}

impl<T: Component> Column for Cloned<T> {
    fn duplicate(&self) -> Box<dyn Values> {
        Box::new(cloning::<T, _>(|| (self.clone)(&self.values)))
    }

    fn duplicate_rows(&self, rows: RowMask) -> Box<dyn Values> {
        // Iterator adapters would be compiled anew for each of a game's components.
        Box::new(cloning::<T, _>(|| {
            let mut copies = Vec::with_capacity(rows.count_ones() as usize);
            for row in rows_in(rows) {
                copies.append(&mut (self.clone)(slice::from_ref(&self.values[row])));
            }
            copies
        }))
    }

    fn bytes(&self) -> usize {
        let values = self.values.as_slice();
        *(self.bytes).get_or_init(|| size_of_val(values) + T::describe().heap_bytes(values))
    }
}

/// The place of derived values, which are not saved.
pub(crate) struct Blank<T> {
    pub(crate) count: usize,
    pub(crate) fill: fn(usize) -> Vec<T>,
}

impl<T: Component> Column for Blank<T> {
    fn duplicate(&self) -> Box<dyn Values> {
        Box::new((self.fill)(self.count))
    }

    fn duplicate_rows(&self, rows: RowMask) -> Box<dyn Values> {
        Box::new((self.fill)(rows.count_ones() as usize))
    }

    fn bytes(&self) -> usize {
        0
    }
}

impl<T: Component> Values for Vec<T> {
    unsafe fn exchange(&mut self, column: *mut u8, initialised: usize) {
        let column = typed::<T>(column);
        if T::LEADING_PADDING > 0 {
            // SAFETY: the column has a row for each value, and the old ones need no drop.
            return (self.drain(..).enumerate())
                .for_each(|(row, one)| unsafe { nth(column, row).write(one) });
        }
        let swapped = if mem::needs_drop::<T>() {
            initialised
        } else {
            0
        };
        // SAFETY: the column has a row for each value. Those swapped out are dropped with the
        // vector; the rest now belong to the column.
        unsafe {
            std::ptr::swap_nonoverlapping(column, self.as_mut_ptr(), swapped);
            column
                .add(swapped)
                .copy_from_nonoverlapping(self.as_ptr().add(swapped), self.len() - swapped);
            self.set_len(swapped);
        }
    }

    unsafe fn exchange_rows(&mut self, column: *mut u8, rows: RowMask, initialised: usize) {
        let mut rest = rows_in(rows);
        let old = rows_in(rows).take_while(|&row| row < initialised).count();
        let mut place = |_| column.wrapping_add(rest.next().unwrap_or(0) * stride::<T>());
        // SAFETY: the column has each of those rows, and the initialised ones come first.
        unsafe { self.scatter(&mut place, &|nth| nth < old) };
    }

    unsafe fn scatter(
        &mut self,
        place: &mut dyn FnMut(usize) -> *mut u8,
        initialised: &dyn Fn(usize) -> bool,
    ) {
        for (row, value) in mem::take(self).into_iter().enumerate() {
            let place = typed::<T>(place(row));
            // SAFETY: the caller gives a place for a `T`, and knows whether it holds one.
            unsafe {
                if mem::needs_drop::<T>() && initialised(row) {
                    self.push(place.replace(value));
                } else {
                    place.write(value);
                }
            }
        }
    }

    fn into_entity(mut self: Box<Self>, world: &mut World, entity: Entity) {
        if let Some(value) = self.pop() {
            world.put(entity, value);
        }
    }

    fn into_singleton(mut self: Box<Self>, world: &mut World) {
        if let Some(value) = self.pop() {
            world.set_singleton(value);
        }
    }
}

impl<T: Component> Decoded for Vec<Vec<T>> {
    fn append(&mut self, more: Box<dyn Decoded>) {
        if let Ok(more) = (more as Box<dyn Any>).downcast::<Self>() {
            self.extend(*more);
        }
    }

    fn into_pages(self: Box<Self>, rows: usize) -> Vec<Arc<dyn Column>> {
        let Capture::Cloned(clone) = T::describe().capture else {
            panic!("only components that are cloned have values in a save")
        };
        let mut pages = *self;
        let is_cut = pages.split_last().is_none_or(|(last, full)| {
            (1..=rows).contains(&last.len()) && full.iter().all(|page| page.len() == rows)
        });
        if !is_cut {
            let mut all = Vec::new();
            for page in &mut pages {
                all.append(page);
            }
            pages.clear();
            while !all.is_empty() {
                pages.push(all.split_off((all.len() - 1) / rows * rows));
            }
            pages.reverse();
            if let Some(first) = pages.first_mut() {
                first.shrink_to_fit();
            }
        }
        let mut columns: Vec<Arc<dyn Column>> = Vec::with_capacity(pages.len());
        for values in pages {
            columns.push(Arc::new(Cloned::new(values, clone)));
        }
        columns
    }
}

impl<T: Component> Decoded for Blank<T> {
    fn append(&mut self, more: Box<dyn Decoded>) {
        if let Ok(more) = (more as Box<dyn Any>).downcast::<Self>() {
            self.count += more.count;
        }
    }

    fn into_pages(self: Box<Self>, rows: usize) -> Vec<Arc<dyn Column>> {
        let mut columns: Vec<Arc<dyn Column>> = Vec::new();
        for first in (0..self.count).step_by(rows) {
            let count = rows.min(self.count - first);
            columns.push(Arc::new(Self { count, ..*self }));
        }
        columns
    }
}
