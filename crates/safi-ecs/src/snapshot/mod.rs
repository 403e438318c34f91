//! Copying a whole simulation, and going back to the copy.

mod capture;
mod marks;
mod meter;
mod originals;
mod restore;
mod saved;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};

pub use self::meter::SnapshotMeter;
pub use self::originals::Originals;
pub(crate) use self::saved::{LIST_PAGE, ROWS, RowPage, Saved, SavedTable};
use crate::change_set::ChangeCursor;
use crate::column::Column;
use crate::{ComponentType, Error, World};

/// Everything in a world that decides its future: entities and the order of their rows, the next
/// handles, components, the hierarchy, singletons that are not transient, and systems' own state.
///
/// Cloning one is cheap. It shares with earlier snapshots whatever has not changed.
#[derive(Clone)]
pub struct Snapshot(Arc<Saved>);

impl Snapshot {
    pub(crate) fn of(saved: Saved) -> Self {
        Self(Arc::new(saved))
    }

    pub(crate) fn saved(&self) -> &Saved {
        &self.0
    }

    /// Roughly how many bytes it would take alone; a [`SnapshotMeter`] counts several. The heap of a
    /// `Local` is left out, and so is what a component neither serializes, nor holds in a
    /// standard container of its own, nor declares by `#[component(heap = …)]`.
    pub fn bytes(&self) -> usize {
        let mut total = 0;
        meter::visit(&self.0, &mut |_, bytes| {
            total += bytes();
            true
        });
        total
    }
}

/// The world's snapshots, each with the last moment at which the world was equal to it, in that order.
#[derive(Default)]
pub(crate) struct Bases(RefCell<Vec<(Weak<Saved>, ChangeCursor)>>);

impl Bases {
    fn note(&self, saved: &Arc<Saved>, now: ChangeCursor) {
        let mut bases = self.0.borrow_mut();
        bases.retain(|(base, _)| base.strong_count() > 0 && base.as_ptr() != Arc::as_ptr(saved));
        bases.push((Arc::downgrade(saved), now));
    }

    fn latest(&self) -> Option<(Arc<Saved>, ChangeCursor)> {
        let bases = self.0.borrow();
        let mut newest_first = bases.iter().rev();
        newest_first.find_map(|(base, since)| Some((base.upgrade()?, *since)))
    }

    fn equal_at(&self, saved: &Arc<Saved>) -> ChangeCursor {
        let bases = self.0.borrow();
        let found = (bases.iter()).rfind(|(base, _)| base.as_ptr() == Arc::as_ptr(saved));
        found.map(|(_, since)| *since).unwrap_or_default()
    }
}

impl World {
    /// Copies the simulation.
    ///
    /// A world's first two snapshots copy everything. From then on, one copies only what has changed
    /// since the latest that is still kept. In a world with C code, each copies everything.
    pub fn snapshot(&self) -> Snapshot {
        self.take_snapshot(false)
    }

    pub(crate) fn take_snapshot(&self, for_save: bool) -> Snapshot {
        // Every run takes one snapshot, for Stop. A game that takes no more pays for no logs.
        if !self.bases.0.borrow().is_empty() {
            self.log_everything();
        }
        let (base, since) = self.bases.latest().unzip();
        let saved = Arc::new(self.capture(base.as_deref(), since.unwrap_or_default(), for_save));
        self.bases.note(&saved, self.change_cursor());
        Snapshot(saved)
    }

    /// [`snapshot`](Self::snapshot), with an error by name if a component's `Clone` panics.
    pub fn try_snapshot(&self) -> Result<Snapshot, Error> {
        catch_unwind(AssertUnwindSafe(|| self.snapshot())).map_err(Error::from_panic)
    }

    pub(crate) fn copy_singleton(
        &self,
        known: &ComponentType,
    ) -> Result<Option<Arc<Column>>, Error> {
        // SAFETY: a singleton is one value of its type.
        let copy = || unsafe { known.ops.capture(self.singleton_address(known)?, 1) };
        catch_unwind(AssertUnwindSafe(copy)).map_err(Error::from_panic)
    }

    /// Puts the simulation back as it was, so that the same inputs give the same future. It rewrites
    /// only what has changed since. Derived components that it rewrites are left at their defaults
    /// until they are next worked out. If a `Clone` panics, that is the error, and nothing has changed.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let saved = &snapshot.0;
        if saved.world != self.id {
            return Err(Error::OtherWorld("snapshot"));
        }
        if self.is_deferred() {
            return Err(Error::Failed(
                "a snapshot cannot be restored from inside a C system".into(),
            ));
        }
        self.log_everything();
        let since = self.bases.equal_at(saved);
        catch_unwind(AssertUnwindSafe(|| self.put_back(saved, since)))
            .map_err(Error::from_panic)?;
        // A singleton that the snapshot lacks may have been reset, and not removed.
        let now = self.change_cursor();
        for known in &self.registry.types {
            if saved
                .singletons
                .get(known.index)
                .is_none_or(Option::is_none)
            {
                known.note_singleton_write(self.now());
            }
        }
        self.bases.note(saved, now);
        Ok(())
    }
}
