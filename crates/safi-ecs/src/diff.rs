//! Finding which values of a `tracked` component changed between two moments.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::change::{BLOCK, CUT, ChangeLog, KEPT, Logged, WRITTEN, indices};
use crate::{Component, Entity, Hierarchy, World};

/// The blocks of entities in one part of a diff.
const PART: usize = 32;
/// Going through fewer blocks than this ends before another thread has woken.
const BLOCKS_PER_THREAD: usize = 256;

struct Diff<'w, T: Component> {
    log: &'w ChangeLog,
    world: &'w World,
    values: PhantomData<T>,
}

// SAFETY: a walk only reads the log, the entities and their tables, which nothing can change while the
// world is borrowed.
unsafe impl<T: Component> Sync for Diff<'_, T> {}

impl<T: Component> Diff<'_, T> {
    #[inline]
    fn walk(&self, blocks: Range<usize>, mut each: impl FnMut(Entity, &T, &T)) {
        let log = self.log;
        let blocks = log.blocks_with(KEPT, blocks);
        for index in blocks.flat_map(|block| indices(block, log.bits(block, KEPT))) {
            if log.flags[index].load(Relaxed) & CUT == 0
                && let Some(entity) = self.world.entities.at(index as u32)
                && let Some(now) = self.world.get::<T>(entity)
            {
                // SAFETY: `KEPT` without `CUT` is set only after the value was stored.
                each(entity, unsafe { &*log.kept::<T>(index) }, now);
            }
        }
    }
}

impl World {
    /// Makes the logs cover every entity index.
    #[inline]
    pub(crate) fn grow_logs(&mut self) {
        if self.entities.capacity() > self.log_capacity {
            self.log_capacity = self.entities.capacity().next_multiple_of(BLOCK);
            self.grow_write_logs(self.log_capacity);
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
            log.wanted = WRITTEN | KEPT;
            log.grow(0);
        }
    }

    /// Ends the diff, and calls `each` with the old and the present value of every entity whose `T`
    /// was written in it. Entities that are new, or have a new parent, are left out.
    pub fn end_diff<T: Component<Tracking = Logged> + Copy>(
        &mut self,
        each: impl FnMut(Entity, &T, &T),
    ) {
        if let Some(diff) = self.diff::<T>() {
            diff.walk(0..diff.log.blocks.len(), each);
        }
        self.close_diff::<T>();
    }

    /// Like [`end_diff`](Self::end_diff), on several threads if much was written. What `each` gives
    /// replaces the contents of `parts`, in the order of the entities' indices.
    pub fn end_diff_into<T: Component<Tracking = Logged> + Copy, Out: Send>(
        &mut self,
        parts: &mut Vec<Vec<Out>>,
        each: impl Fn(Hierarchy, Entity, &T, &T) -> Option<Out> + Sync,
    ) {
        parts.iter_mut().for_each(Vec::clear);
        if let Some(diff) = self.diff::<T>().filter(|diff| diff.log.has_any(KEPT)) {
            let (blocks, hierarchy) = (diff.log.blocks.len(), self.hierarchy());
            parts.resize_with(blocks.div_ceil(PART), Vec::new);
            let tasks = Mutex::new((0..blocks).step_by(PART).zip(parts));
            let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
            let written = diff.log.blocks_with(KEPT, 0..blocks).count();
            self.threads.split(written, BLOCKS_PER_THREAD, |_, _| {
                while let Some((first, part)) = next() {
                    diff.walk(first..blocks.min(first + PART), |entity, old, now| {
                        part.extend(each(hierarchy, entity, old, now));
                    });
                }
            });
        }
        self.close_diff::<T>();
    }

    fn diff<T: Component>(&self) -> Option<Diff<'_, T>> {
        let log = self.registry.of::<T>()?.log.as_deref()?;
        Some(Diff {
            log,
            world: self,
            values: PhantomData,
        })
    }

    fn close_diff<T: Component>(&mut self) {
        if let Some(log) = self.log_mut::<T>() {
            log.wanted = WRITTEN;
            log.lower(KEPT | CUT);
        }
    }
}
