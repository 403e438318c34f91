//! Finding which values of a `tracked` component changed between two moments.

use std::sync::atomic::Ordering::Relaxed;

use crate::change::{BLOCK, CUT, ChangeLog, DIRTY, KEPT, Logged, indices};
use crate::{Component, Entity, World};

impl World {
    /// Makes the logs cover every entity index.
    #[inline]
    pub(crate) fn grow_logs(&mut self) {
        if self.entities.capacity() > self.log_capacity {
            self.log_capacity = self.entities.capacity().next_multiple_of(BLOCK);
            for &index in &self.registry.logged {
                if let Some(log) = &mut self.registry.types[index].log {
                    log.grow(self.log_capacity);
                }
            }
        }
    }

    pub(crate) fn log_mut<T: Component>(&mut self) -> Option<&mut ChangeLog> {
        let index = self.index_of::<T>();
        self.registry.types[index].log.as_deref_mut()
    }

    /// Starts to keep each entity's `T` as it is before its next write, for
    /// [`end_diff`](Self::end_diff). A type has one diff at a time, and the engine uses that of
    /// `Transform` in fixed steps.
    pub fn begin_diff<T: Component<Tracking = Logged> + Copy>(&mut self) {
        if self.foreign {
            // The copies that foreign writes are compared with become their old values.
            self.find_foreign_writes();
        }
        if let Some(log) = self.log_mut::<T>() {
            log.wanted = DIRTY | KEPT;
            log.grow(0);
        }
    }

    /// Ends the diff, and calls `each` with the old and the present value of every entity whose `T`
    /// was written in it. Entities that are new, or have a new parent, are left out.
    pub fn end_diff<T: Component<Tracking = Logged> + Copy>(
        &mut self,
        mut each: impl FnMut(Entity, &T, &T),
    ) {
        let Some(log) = self
            .registry
            .of::<T>()
            .and_then(|known| known.log.as_deref())
        else {
            return;
        };
        for index in (0..log.blocks.len()).flat_map(|block| indices(block, log.bits(block, KEPT))) {
            if log.flags[index].load(Relaxed) & CUT == 0
                && let Some(entity) = self.entities.at(index as u32)
                && let Some(now) = self.get::<T>(entity)
            {
                // SAFETY: `KEPT` without `CUT` is set only after the value was stored.
                each(entity, unsafe { &*log.kept::<T>(index) }, now);
            }
        }
        if let Some(log) = self.log_mut::<T>() {
            log.wanted = DIRTY;
            log.lower(KEPT | CUT);
        }
    }
}
