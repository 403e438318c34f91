//! A checksum that is kept up to date from the change logs.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Checksum;
use crate::change_set::{ChangeCursor, ChangeSet};
use crate::hasher::Hasher;
use crate::links::{NONE, links_of};
use crate::registry::ComponentType;
use crate::{Entity, World};

const PAGE: usize = 1024;
/// The handles further down the free list count once they come this near to being used.
const NEXT_HANDLES: usize = 16;

/// A sum of one hash for each entity, in which any one can be replaced.
#[derive(Default)]
struct Sum {
    /// By entity index. Zero stands for none.
    pages: Vec<Option<Box<[u64; PAGE]>>>,
    total: u64,
    count: usize,
}

impl Sum {
    #[inline]
    fn set(&mut self, index: usize, hash: Option<u64>) {
        let new = hash.map_or(0, |hash| hash | 1);
        let page = match self.pages.get_mut(index / PAGE) {
            Some(Some(page)) => page,
            _ if hash.is_none() => return,
            _ => {
                let len = self.pages.len().max(index / PAGE + 1);
                self.pages.resize_with(len, || None);
                self.pages[index / PAGE].insert(Box::new([0; PAGE]))
            }
        };
        let old = std::mem::replace(&mut page[index % PAGE], new);
        self.total = self.total.wrapping_sub(old).wrapping_add(new);
        self.count = self.count + usize::from(new != 0) - usize::from(old != 0);
    }
}

#[derive(Default)]
struct Part {
    entities: Sum,
    singleton: Option<u64>,
}

/// A fingerprint of a world that costs what has changed since it was last taken.
///
/// It covers what [`World::checksum`] does, but gives other numbers. They depend only on the world
/// as it is, so a new `RunningChecksum` gives the same. In a world with C code, every call hashes
/// everything.
#[derive(Default)]
pub struct RunningChecksum {
    since: ChangeCursor,
    /// By registry index.
    parts: Vec<Part>,
    rows: Sum,
    links: Sum,
    changed: ChangeSet,
    hasher: Hasher,
}

impl RunningChecksum {
    /// The fingerprint component by component, sorted by name. [`Checksum::of_parts`] combines them.
    pub fn parts<'w>(&mut self, world: &'w World) -> Vec<(&'w str, Checksum)> {
        world.log_everything();
        if world.foreign || self.since.stamp_in(world) == 0 {
            *self = Self {
                hasher: Hasher::marking_skips(),
                ..Self::default()
            };
            self.hasher.leaves_out_frame_timed = true;
        }
        let types = &world.registry.types;
        self.parts.resize_with(types.len(), Part::default);
        let mut parts = vec![(Checksum::ENTITIES, self.structure(world))];
        for known in types.iter().filter(|one| !one.transient && !one.derived) {
            let sum = self.component(world, known);
            parts.extend(sum.map(|sum| (known.lasting_name.as_str(), sum)));
        }
        world.add_foreign_parts(&mut parts, &mut self.hasher);
        self.since = world.change_cursor();
        world.finish_parts(&mut parts, &mut self.hasher);
        parts
    }

    fn structure(&mut self, world: &World) -> Checksum {
        let hash = |entity: Entity, numbers: [u32; 2]| {
            xxh3_64_with_seed(
                numbers.map(u32::to_le_bytes).as_flattened(),
                entity.to_bits(),
            )
        };
        self.changed.clear();
        self.changed.read(world, &world.logs.rows, self.since);
        for index in self.changed.indices() {
            let row = |entity| Some(hash(entity, [world.entities.locate(entity)?.row as u32, 0]));
            self.rows.set(index, world.entity_at(index).and_then(row));
        }
        self.changed.clear();
        self.changed.read(world, &world.logs.links, self.since);
        for index in self.changed.indices() {
            let links = links_of(&world.links, index as u32);
            let child = world.entity_at(index).filter(|_| links.parent != NONE);
            let place = child.map(|child| hash(child, [links.parent, links.previous]));
            self.links.set(index, place);
        }
        let free = world.entities.free_list();
        (self.hasher).add(&(self.rows.total, self.links.total, free.len() as u64));
        (self.hasher).add_entities(free.iter().rev().take(NEXT_HANDLES).copied());
        Checksum(self.hasher.finish(0))
    }

    fn component(&mut self, world: &World, known: &ComponentType) -> Option<Checksum> {
        let (part, hasher) = (&mut self.parts[known.index], &mut self.hasher);
        let mut hash = |value, seed| {
            // SAFETY: callers pass a value of this type.
            unsafe { known.ops.hash(value, 1, hasher) };
            hasher.finish(seed)
        };
        self.changed.clear();
        if known.interior_mutable || world.foreign {
            part.entities = Sum::default();
            self.changed.add_holders(world, known);
        } else {
            self.changed.add_writes(world, known, self.since);
        }
        let mut found = 0;
        self.changed.for_each_run(world, |table, rows| {
            let column = (table.member(known.type_id)).map(|one| table.column(one.column));
            found += rows.len();
            for (row, entity) in rows.clone().zip(&table.handles()[rows]) {
                let value = column.map(|column| column.wrapping_add(row * known.size));
                let own = value.map(|value| hash(value.cast_const(), entity.to_bits()));
                part.entities.set(entity.index(), own);
            }
        });
        if found < self.changed.len() {
            let dead = (self.changed.indices()).filter(|&index| world.entity_at(index).is_none());
            dead.for_each(|index| part.entities.set(index, None));
        }
        if known.is_serializable() && known.singleton_is_newer(self.since.stamp_in(world)) {
            part.singleton = (world.singleton_address(known)).map(|value| hash(value, 0));
        }
        let sum = (part.entities.total).wrapping_add(part.singleton.unwrap_or(0));
        // The low bits name the part in a recording, and each entity's hash has the lowest set.
        (part.entities.count > 0 || part.singleton.is_some()).then(|| Checksum(sum.rotate_right(1)))
    }
}
