//! A system's own state, kept in the world so that snapshots find it.

use std::any::{Any, type_name};
use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::codec::{SaveReader, SaveWriter, SavedValues, StateKey};
use crate::error::cloning;
use crate::{BoxError, World, short_name};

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
    /// Takes the value, or the default if there is none.
    fn replace(&mut self, new: Option<Box<dyn LocalValue>>);
    /// Moves the value out, and leaves a clone in its place.
    fn lend(&mut self) -> Box<dyn LocalValue>;
    fn fresh(&self) -> Box<dyn LocalValue>;
    fn save(&self, writer: &mut SaveWriter) -> Result<SavedValues, BoxError>;
    fn load(&mut self, saved: &SavedValues, reader: &mut SaveReader) -> Result<(), BoxError>;
}

impl<T: Clone + Default + Send + Sync + 'static> LocalValue for T {
    fn duplicate(&self) -> Box<dyn LocalValue> {
        Box::new(cloning(type_name::<T>, || self.clone()))
    }

    fn replace(&mut self, new: Option<Box<dyn LocalValue>>) {
        let new = new.and_then(|new| (new as Box<dyn Any>).downcast().ok());
        *self = new.map_or_else(T::default, |new| *new);
    }

    fn lend(&mut self) -> Box<dyn LocalValue> {
        let copy = cloning(type_name::<T>, || self.clone());
        Box::new(std::mem::replace(self, copy))
    }

    fn fresh(&self) -> Box<dyn LocalValue> {
        Box::new(T::default())
    }

    fn save(&self, writer: &mut SaveWriter) -> Result<SavedValues, BoxError> {
        writer.values([self])
    }

    fn load(&mut self, saved: &SavedValues, reader: &mut SaveReader) -> Result<(), BoxError> {
        *self = reader.values(saved)?.pop().ok_or("it has no value")?;
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Locals {
    values: Vec<Box<UnsafeCell<dyn LocalValue>>>,
    pub(crate) keys: Arc<Vec<StateKey>>,
}

impl Locals {
    /// Adds a value, whose address holds as long as the world.
    pub(crate) fn add<T: LocalValue + Default>(&mut self, system: &str) -> *mut T {
        let param = format!("Local<{}>", short_name(type_name::<T>()));
        StateKey::push(&mut self.keys, system, param);
        self.values.push(Box::new(UnsafeCell::new(T::default())));
        self.values[self.values.len() - 1].get().cast()
    }

    pub(crate) fn save(&self) -> Vec<Box<dyn LocalValue>> {
        // SAFETY: a `Local` exists only while its system runs, and then no `&World` is in user hands.
        self.values
            .iter()
            .map(|value| unsafe { &*value.get() }.duplicate())
            .collect()
    }

    pub(crate) fn defaults(&self) -> Vec<Box<dyn LocalValue>> {
        // SAFETY: as in `save`.
        let fresh = |value: &UnsafeCell<dyn LocalValue>| unsafe { &*value.get() }.fresh();
        self.values.iter().map(|value| fresh(value)).collect()
    }

    pub(crate) fn restore(&mut self, values: Vec<Box<dyn LocalValue>>) {
        let mut values = values.into_iter();
        for value in &self.values {
            // SAFETY: as in `save`.
            unsafe { &mut *value.get() }.replace(values.next());
        }
    }

    pub(crate) fn lend(&mut self) -> Vec<Box<dyn LocalValue>> {
        // SAFETY: as in `save`.
        let lend = |value: &UnsafeCell<dyn LocalValue>| unsafe { &mut *value.get() }.lend();
        self.values.iter().map(|value| lend(value)).collect()
    }
}

#[doc(hidden)]
impl World {
    /// How many `Local`s its systems have. They are numbered in the order of adding.
    pub fn local_count(&self) -> usize {
        self.locals.values.len()
    }

    /// Copies these `Local`s, and gives what puts the copies back, as after a restore.
    pub fn hold_locals(&self, numbers: impl Iterator<Item = usize>) -> Box<dyn FnOnce(&mut Self)> {
        // SAFETY: as in `Locals::save`.
        let copy = |nth: usize| (nth, unsafe { &*self.locals.values[nth].get() }.duplicate());
        let held: Vec<_> = numbers.map(copy).collect();
        Box::new(|world| {
            for (nth, value) in held {
                world.locals.values[nth].get_mut().replace(Some(value));
            }
        })
    }
}
