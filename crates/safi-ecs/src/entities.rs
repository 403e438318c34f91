//! The handle allocator, and the way from a handle to its row in flecs.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::ptr;
use std::sync::Arc;

use flecs_ecs_sys as sys;

use crate::raw_table::RawTable;
use crate::{Entity, MAX_ENTITIES};

/// flecs keeps flags in the top bits of a record's row.
pub(crate) const ROW_MASK: u32 = 0x0FFF_FFFF;

#[derive(Clone, Copy)]
struct Slot {
    /// Null unless the entity is alive. flecs never moves a living entity's record.
    record: *mut sys::ecs_record_t,
    generation: NonZeroU32,
    /// Handed out, and waiting for its components.
    promised: bool,
}

const EMPTY: Slot = Slot {
    record: ptr::null_mut(),
    generation: NonZeroU32::MIN,
    promised: false,
};

/// Where an entity's components are.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub(crate) table: RawTable,
    pub(crate) row: usize,
}

#[derive(Default)]
pub(crate) struct Entities {
    slots: Vec<Slot>,
    /// The next handles to hand out, last first.
    free: Vec<Entity>,
    /// Handles that commands took while the slots were shared with queries.
    reserved: Cell<usize>,
    /// How many queues of commands are being applied, whose handles may still be promised.
    pub(crate) queues_running: usize,
}

impl Entities {
    /// One more than the highest index in use.
    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn free_list(&self) -> &[Entity] {
        &self.free
    }

    fn fresh(index: usize) -> Entity {
        assert!(
            index < MAX_ENTITIES,
            "a world holds {MAX_ENTITIES} entities at most"
        );
        Entity {
            index: index as u32,
            generation: NonZeroU32::MIN,
        }
    }

    /// Takes the next handle. It is promised until [`bind`](Self::bind) gives it a row.
    #[inline]
    pub(crate) fn allocate(&mut self) -> Entity {
        let entity = self.free.pop().unwrap_or_else(|| {
            let entity = Self::fresh(self.slots.len());
            self.slots.push(EMPTY);
            entity
        });
        self.slots[entity.index()] = Slot {
            record: ptr::null_mut(),
            generation: entity.generation,
            promised: true,
        };
        entity
    }

    /// Panics now if handing out that many would.
    pub(crate) fn make_room(&mut self, entities: usize) {
        let new = entities.saturating_sub(self.free.len());
        Self::fresh((self.slots.len() + new).saturating_sub(1));
        self.slots.reserve(new);
    }

    /// Takes one particular handle, if its index is free.
    pub(crate) fn allocate_exactly(&mut self, entity: Entity) -> bool {
        let Some(position) = self
            .free
            .iter()
            .rposition(|free| free.index == entity.index)
        else {
            return false;
        };
        self.free.remove(position);
        self.free.push(entity);
        self.allocate();
        true
    }

    /// The handle that a later [`allocate`](Self::allocate) will give.
    pub(crate) fn reserve(&self) -> Entity {
        let nth = self.reserved.replace(self.reserved.get() + 1);
        match self.free.len().checked_sub(nth + 1) {
            Some(position) => self.free[position],
            None => Self::fresh(self.slots.len() + nth - self.free.len()),
        }
    }

    pub(crate) fn allocate_reserved(&mut self) {
        for _ in 0..self.reserved.take() {
            self.allocate();
        }
    }

    pub(crate) fn is_promised(&self, entity: Entity) -> bool {
        self.slots
            .get(entity.index())
            .is_some_and(|s| s.promised && s.generation == entity.generation)
    }

    /// # Safety
    /// `record` must stay the record of a living flecs entity until `unbind` or `release`.
    #[inline]
    pub(crate) unsafe fn bind(&mut self, entity: Entity, record: *mut sys::ecs_record_t) {
        self.slots[entity.index()] = Slot {
            record,
            generation: entity.generation,
            promised: false,
        };
    }

    pub(crate) fn unbind(&mut self, entity: Entity) {
        self.slots[entity.index()] = EMPTY;
    }

    pub(crate) fn unbind_all(&mut self) {
        self.slots.fill(EMPTY);
    }

    pub(crate) fn release(&mut self, entity: Entity) {
        self.unbind(entity);
        // An index whose generations are used up retires, so no stale handle ever comes back to life.
        if let Some(generation) = entity.generation.checked_add(1) {
            self.free.push(Entity {
                index: entity.index,
                generation,
            });
        }
    }

    /// The living entity with this index.
    #[inline]
    pub(crate) fn at(&self, index: u32) -> Option<Entity> {
        let slot = self.slots.get(index as usize)?;
        (!slot.record.is_null()).then_some(Entity {
            index,
            generation: slot.generation,
        })
    }

    #[inline]
    pub(crate) fn locate_index(&self, index: u32) -> Option<Location> {
        // SAFETY: by `bind`'s contract a non-null record belongs to a living entity.
        let record = unsafe { self.slots.get(index as usize)?.record.as_ref() }?;
        Some(Location {
            table: RawTable(record.table),
            row: (record.row & ROW_MASK) as usize,
        })
    }

    #[inline]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        if self.slots.get(entity.index())?.generation != entity.generation {
            return None;
        }
        self.locate_index(entity.index)
    }

    pub(crate) fn flecs_id(&self, entity: Entity) -> Option<u64> {
        let Location { table, row } = self.locate(entity)?;
        // SAFETY: the table holds a living entity at that row.
        Some(unsafe { table.flecs_ids()[row] })
    }

    /// Entities that the saved state lacks must have been unbound.
    pub(crate) fn restore(&mut self, slots: usize, free: &[Arc<[Entity]>]) {
        self.slots.resize(slots, EMPTY);
        if self.queues_running > 0 {
            self.slots.iter_mut().for_each(|slot| slot.promised = false);
        }
        self.free.clear();
        free.iter()
            .for_each(|page| self.free.extend_from_slice(page));
    }
}
