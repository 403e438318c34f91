//! What a type is handed while it is saved or loaded.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use crate::World;

#[derive(Default)]
struct Shared(HashMap<TypeId, Box<dyn Any>>);

impl Shared {
    fn get<T: Default + 'static>(&mut self) -> &mut T {
        let entry = self.0.entry(TypeId::of::<T>());
        let value = entry.or_insert_with(|| Box::<T>::default());
        value.downcast_mut().expect("it is filed by its type")
    }
}

/// One save that is being written. That may be on another thread, after the world has moved on.
#[derive(Default)]
pub struct SaveWriter {
    shared: Shared,
}

impl SaveWriter {
    /// The save's one `T`, at first its default. Values that share data note here what has been
    /// written already.
    pub fn shared<T: Default + 'static>(&mut self) -> &mut T {
        self.shared.get()
    }
}

/// One save that is being read. The world is still as it was, and may stay so.
pub struct SaveReader<'w> {
    pub(crate) world: &'w mut World,
    pub(crate) dropped: Vec<String>,
    shared: Shared,
}

impl<'w> SaveReader<'w> {
    pub(crate) fn new(world: &'w mut World) -> Self {
        Self {
            world,
            dropped: Vec::new(),
            shared: Shared::default(),
        }
    }

    /// The world that is to take the save, for its transient singletons.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The counterpart of [`SaveWriter::shared`]. Values are read in the order of their writing.
    pub fn shared<T: Default + 'static>(&mut self) -> &mut T {
        self.shared.get()
    }

    /// Tells the user that something in the save is not in the game that it gave, and why.
    pub fn report_dropped(&mut self, what: impl Into<String>) {
        let what = what.into();
        if !self.dropped.contains(&what) {
            self.dropped.push(what);
        }
    }
}
