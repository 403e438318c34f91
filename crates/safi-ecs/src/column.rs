//! Copies of one component's values outside the world, with their type erased.

use std::mem;

use crate::raw_table::typed;
use crate::{Component, Entity, World};

/// Saved values of one component.
pub(crate) trait Column: Send + Sync {
    /// A copy to move into the world. This is where user code can panic, before anything changes.
    fn duplicate(&self) -> Box<dyn Values>;
    fn bytes(&self) -> usize;
}

/// Values on their way into the world.
pub(crate) trait Values {
    /// Moves the values into a column, and takes its first `initialised` in exchange.
    unsafe fn exchange(&mut self, column: *mut u8, initialised: usize);
    /// Moves each value to its own place, and takes in exchange those that are initialised.
    unsafe fn scatter(
        &mut self,
        place: &mut dyn FnMut(usize) -> *mut u8,
        initialised: &dyn Fn(usize) -> bool,
    );
    fn into_singleton(self: Box<Self>, world: &mut World);
    fn into_entity(self: Box<Self>, world: &mut World, entity: Entity);
}

/// The values, and how to clone them.
impl<T: Component> Column for (Vec<T>, fn(&[T]) -> Vec<T>) {
    fn duplicate(&self) -> Box<dyn Values> {
        Box::new(self.1(&self.0))
    }

    fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice()) + T::describe().heap_bytes(&self.0)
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

    fn bytes(&self) -> usize {
        0
    }
}

impl<T: Component> Values for Vec<T> {
    unsafe fn exchange(&mut self, column: *mut u8, initialised: usize) {
        let column = typed::<T>(column);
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

    unsafe fn scatter(
        &mut self,
        place: &mut dyn FnMut(usize) -> *mut u8,
        initialised: &dyn Fn(usize) -> bool,
    ) {
        for (row, value) in mem::take(self).into_iter().enumerate() {
            let place = place(row).cast::<T>();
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
