//! Finding foreign writes to a `tracked` component, by comparing with a copy.
//!
//! flecs's own change detection knows only whole tables, misses `ecs_get_mut`, and cannot give the
//! old value that a diff needs.

use std::any::TypeId;
use std::mem;

use crate::cells::{nth, typed};
use crate::change::Logged;
use crate::{Component, World};

pub(super) trait Watch {
    fn find_writes(&mut self, world: &World);
}

struct Copies<T, Same> {
    /// By entity index. What a new entity inherits here is harmless: it is logged as new anyway.
    values: Vec<T>,
    same: Same,
}

impl<T: Component + Copy + Default, Same: Fn(&T, &T) -> bool> Watch for Copies<T, Same> {
    fn find_writes(&mut self, world: &World) {
        let Some((known, log)) = world
            .registry
            .of::<T>()
            .and_then(|known| Some((known, known.log.as_deref()?)))
        else {
            return;
        };
        self.values.resize(world.entities.capacity(), T::default());
        for table in world.tables.iter() {
            let Some(member) = table.member(TypeId::of::<T>()) else {
                continue;
            };
            let first = typed::<T>(table.column(member.column));
            for (row, entity) in table.handles().iter().enumerate() {
                // SAFETY: the column holds a `T` for each row.
                let value = unsafe { &*nth(first, row) };
                if let Some(copy) = self.values.get_mut(entity.index())
                    && !(self.same)(copy, value)
                {
                    // SAFETY: it is the log of `T`, and the caller borrows the world exclusively.
                    unsafe { log.note_write(entity.index(), copy) };
                    *copy = *value;
                    known.touch();
                }
            }
        }
    }
}

impl World {
    /// Has each [`sync_foreign`](Self::sync_foreign) log the values of `T` that differ from what
    /// it saw last. `same` should compare bits, so that a NaN equals itself.
    #[doc(hidden)]
    pub fn watch_foreign_writes<T: Component<Tracking = Logged> + Copy + Default>(
        &mut self,
        same: impl Fn(&T, &T) -> bool + 'static,
    ) {
        self.raw();
        let id = self.register::<T>().flecs_id;
        self.observe_shape(id);
        self.bridge.watches.push(Box::new(Copies {
            values: Vec::<T>::new(),
            same,
        }));
    }

    pub(crate) fn find_foreign_writes(&mut self) {
        let mut watches = mem::take(&mut self.bridge.watches);
        watches.iter_mut().for_each(|watch| watch.find_writes(self));
        self.bridge.watches = watches;
    }
}
