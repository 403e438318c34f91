//! A side table that follows some of the world's entities.

use safi_core::ecs::Entity;

#[derive(Clone)]
struct Entry<T> {
    entity: Entity,
    pass: u64,
    value: T,
}

/// A value for each entity that the latest pass over the world met, in the order of first meeting.
#[derive(Clone)]
pub(crate) struct Mirror<T> {
    /// By entity index. What one points at may belong to another entity by now.
    positions: Vec<u32>,
    entries: Vec<Entry<T>>,
    pass: u64,
    met: usize,
}

impl<T> Default for Mirror<T> {
    fn default() -> Self {
        Self {
            positions: Vec::new(),
            entries: Vec::new(),
            pass: 0,
            met: 0,
        }
    }
}

impl<T> Mirror<T> {
    #[inline]
    fn position(&self, entity: Entity) -> Option<usize> {
        let position = *self.positions.get(entity.index())? as usize;
        (self.entries.get(position)?.entity == entity).then_some(position)
    }

    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<&T> {
        Some(&self.entries[self.position(entity)?].value)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        let position = self.position(entity)?;
        Some(&mut self.entries[position].value)
    }

    /// The value of whichever entity has that index.
    pub(crate) fn at_index(&self, index: u32) -> Option<(Entity, &T)> {
        let entry = self
            .entries
            .get(*self.positions.get(index as usize)? as usize)?;
        (entry.entity.index() == index as usize).then_some((entry.entity, &entry.value))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (Entity, &mut T)> {
        self.entries
            .iter_mut()
            .map(|entry| (entry.entity, &mut entry.value))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(self.positions.as_slice()) + size_of_val(self.entries.as_slice())
    }

    pub(crate) fn begin_pass(&mut self) {
        self.pass += 1;
        self.met = 0;
    }

    /// Keeps the entity's value through this pass. Call it once a pass at most.
    #[inline]
    pub(crate) fn meet(&mut self, entity: Entity) -> Option<&mut T> {
        let position = self.position(entity)?;
        let entry = &mut self.entries[position];
        entry.pass = self.pass;
        self.met += 1;
        Some(&mut entry.value)
    }

    /// For an entity of which [`meet`](Self::meet) knew nothing.
    pub(crate) fn insert(&mut self, entity: Entity, value: T) {
        if self.positions.len() <= entity.index() {
            self.positions.resize(entity.index() + 1, u32::MAX);
        }
        self.positions[entity.index()] = self.entries.len() as u32;
        self.entries.push(Entry {
            entity,
            pass: self.pass,
            value,
        });
        self.met += 1;
    }

    /// Takes out the values of the entities that this pass did not meet.
    pub(crate) fn end_pass(&mut self) -> Vec<(Entity, T)> {
        if self.met == self.entries.len() {
            return Vec::new();
        }
        let pass = self.pass;
        let gone = self.entries.extract_if(.., |entry| entry.pass != pass);
        let gone = gone.map(|entry| (entry.entity, entry.value)).collect();
        for (position, entry) in self.entries.iter().enumerate() {
            self.positions[entry.entity.index()] = position as u32;
        }
        gone
    }
}
