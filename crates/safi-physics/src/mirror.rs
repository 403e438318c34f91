//! A side table that follows some of the world's entities.

#[cfg(feature = "saves")]
mod saving;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use safi_core::ecs::Entity;

/// A value for some entities, and for at most one of those that share an index. Its memory follows
/// their number, since snapshots copy it. Nothing may depend on the order of its map.
#[derive(Clone)]
pub(crate) struct Mirror<T> {
    /// Its values lie side by side, so a step walks them without missing the cache.
    entries: IndexMap<u32, Entry<T>, FxBuildHasher>,
    inserted: u64,
}

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Entry<T> {
    pub(crate) entity: Entity,
    /// Rises in the order of inserting.
    pub(crate) serial: u64,
    pub(crate) value: T,
}

impl<T> Default for Mirror<T> {
    fn default() -> Self {
        Self {
            entries: IndexMap::default(),
            inserted: 0,
        }
    }
}

impl<T> Mirror<T> {
    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<&T> {
        let entry = self.at_index(entity.index())?;
        (entry.entity == entity).then_some(&entry.value)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        let entry = self.entries.get_mut(&(entity.index() as u32))?;
        (entry.entity == entity).then_some(&mut entry.value)
    }

    /// The entry of whichever entity has, or had, that index.
    #[inline]
    pub(crate) fn at_index(&self, index: usize) -> Option<&Entry<T>> {
        self.entries.get(&(index as u32))
    }

    #[inline]
    pub(crate) fn at_index_mut(&mut self, index: usize) -> Option<(Entity, &mut T)> {
        let entry = self.entries.get_mut(&(index as u32))?;
        Some((entry.entity, &mut entry.value))
    }

    /// In no set order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.entries.values()
    }

    /// In the same order as `iter`.
    #[cfg(feature = "saves")]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Entry<T>> {
        self.entries.values_mut()
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        const HASH_AND_SLOT: usize = 20;
        self.entries.capacity() * (size_of::<(u32, Entry<T>)>() + HASH_AND_SLOT)
    }

    /// Adds or replaces the entity's value. An earlier entity with its index must have been removed.
    pub(crate) fn set(&mut self, entity: Entity, value: T) {
        if let Some(known) = self.get_mut(entity) {
            *known = value;
            return;
        }
        self.inserted += 1;
        let entry = Entry {
            entity,
            serial: self.inserted,
            value,
        };
        self.entries.insert(entity.index() as u32, entry);
    }

    pub(crate) fn remove(&mut self, index: usize) -> Option<Entry<T>> {
        let entry = self.entries.swap_remove(&(index as u32))?;
        if self.entries.len() < self.entries.capacity() / 8 {
            self.entries.shrink_to(2 * self.entries.len());
        }
        Some(entry)
    }

    /// Takes out the entry at an index, unless it is that of `holder`.
    #[inline]
    pub(crate) fn remove_unless(
        &mut self,
        index: usize,
        holder: Option<Entity>,
    ) -> Option<Entry<T>> {
        let is_stale = Some(self.at_index(index)?.entity) != holder;
        is_stale.then(|| self.remove(index))?
    }
}

/// Empties a list of removed entries, oldest first.
pub(crate) fn oldest_first<T>(gone: &mut Vec<Entry<T>>) -> Vec<Entry<T>> {
    gone.sort_unstable_by_key(|entry| entry.serial);
    std::mem::take(gone)
}
