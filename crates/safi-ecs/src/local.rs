//! A system's own state, kept in the world so that snapshots find it.

use std::any::Any;
use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};

/// A system parameter: a value that the system keeps from one run to the next. It starts as the
/// default, and rewinds with the world.
pub struct Local<'w, T>(pub(crate) &'w mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

pub(crate) trait LocalValue: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn LocalValue>;
    /// Takes the saved value, or the default if there is none.
    fn restore(&mut self, saved: Option<&dyn LocalValue>);
}

impl<T: Clone + Default + Send + Sync + 'static> LocalValue for T {
    fn duplicate(&self) -> Box<dyn LocalValue> {
        Box::new(self.clone())
    }

    fn restore(&mut self, saved: Option<&dyn LocalValue>) {
        *self = saved
            .and_then(|saved| (saved as &dyn Any).downcast_ref::<T>())
            .cloned()
            .unwrap_or_default();
    }
}

#[derive(Default)]
pub(crate) struct Locals(Vec<Box<UnsafeCell<dyn LocalValue>>>);

impl Locals {
    /// Adds a value, whose address holds as long as the world.
    pub(crate) fn add<T: LocalValue + Default>(&mut self) -> *mut T {
        self.0.push(Box::new(UnsafeCell::new(T::default())));
        self.0[self.0.len() - 1].get().cast()
    }

    pub(crate) fn save(&self) -> Vec<Box<dyn LocalValue>> {
        // SAFETY: a `Local` exists only while its system runs, and then no `&World` is in user hands.
        self.0
            .iter()
            .map(|value| unsafe { &*value.get() }.duplicate())
            .collect()
    }

    pub(crate) fn restore(&mut self, saved: &[Box<dyn LocalValue>]) {
        for (nth, value) in self.0.iter().enumerate() {
            // SAFETY: as in `save`.
            unsafe { &mut *value.get() }.restore(saved.get(nth).map(|saved| &**saved));
        }
    }
}
