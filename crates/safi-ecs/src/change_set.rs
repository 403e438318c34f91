//! Asking which entities have changed, for caches and tools that follow a world.

use std::ops::Range;

use crate::change::{BLOCK, indices};
use crate::links::NONE;
use crate::registry::ComponentType;
use crate::table::Table;
use crate::write_log::WriteLog;
use crate::{Component, Entity, World};

/// A moment in a world's change logs, from [`World::change_cursor`]. The default is before
/// everything.
///
/// It is never rewound: a restore counts as a change like any other. So one that is kept inside a
/// snapshot still finds all that has changed since it was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChangeCursor {
    world: u64,
    stamp: u64,
}

impl ChangeCursor {
    /// Zero is older than every log.
    pub(crate) fn stamp_in(self, world: &World) -> u64 {
        if self.world == world.id {
            self.stamp
        } else {
            0
        }
    }
}

/// A set of [entity indices](Entity::index), filled from a world's change logs. Its time follows the
/// number of changes, and it keeps its memory when it is cleared.
///
/// It is for caches, such as a plugin's own spatial index. It may hold entities that are as they
/// were, and which those are depends on seeks, so compare before acting. Gameplay should use
/// [`Changed`](crate::Changed), which is exact.
///
/// ```
/// use safi_ecs::{ChangeCursor, ChangeSet, Component, World};
///
/// #[derive(Component, Clone)]
/// struct Door(bool);
///
/// let mut world = World::new();
/// let doors = world.spawn_batch([Door(false), Door(false)]);
/// let mut changed = ChangeSet::default();
/// changed.add::<Door>(&world, ChangeCursor::default());
/// let seen = world.change_cursor();
///
/// world.get_mut::<Door>(doors[1]).unwrap().0 = true;
/// changed.clear();
/// changed.add::<Door>(&world, seen);
/// assert!(changed.entities(&world).eq([doors[1]]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChangeSet {
    blocks: Vec<u64>,
    /// A bit for each block that is not empty.
    summary: Vec<u64>,
    len: usize,
}

impl ChangeSet {
    /// Adds the entities whose `T` may have been written, added or removed after `since`, despawned
    /// ones too. The first call for a type starts its log, and adds every index.
    #[inline]
    pub fn add<T: Component>(&mut self, world: &World, since: ChangeCursor) {
        if let Some(known) = world.registry.of::<T>() {
            self.add_writes(world, known, since);
        }
    }

    #[inline]
    pub(crate) fn add_writes(&mut self, world: &World, known: &ComponentType, since: ChangeCursor) {
        world.turn_on_writes(known);
        world.take_in_tracked_writes(known);
        self.read(world, &known.writes, since);
    }

    /// Adds every entity that has the component now.
    pub(crate) fn add_holders(&mut self, world: &World, known: &ComponentType) {
        let tables = world.tables.iter();
        let tables = tables.filter(|table| table.member(known.type_id).is_some());
        let holders = tables.flat_map(Table::handles);
        // A clone made by foreign code has no handle until the next sync.
        (holders.filter(|&&one| one != Entity::NONE)).for_each(|one| self.insert(one.index()));
    }

    /// Adds the entities that have gained or lost a parent after `since`, or have another one.
    #[inline]
    pub fn add_reparented(&mut self, world: &World, since: ChangeCursor) {
        world.turn_on(&world.logs.parents);
        self.read(world, &world.logs.parents, since);
    }

    #[inline]
    pub(crate) fn read(&mut self, world: &World, log: &WriteLog, since: ChangeCursor) {
        let since = since.stamp_in(world);
        if log.covers(since) {
            log.read(since, |block, bits| self.insert_block(block, bits));
        } else {
            (0..world.logs.entities / BLOCK).for_each(|block| self.insert_block(block, u64::MAX));
        }
    }

    /// Adds what `roots` holds, and everything below that.
    pub fn add_families(&mut self, world: &World, roots: &Self) {
        let hierarchy = world.hierarchy();
        let linked = roots
            .indices()
            .take_while(|&index| index < world.links.len());
        let parents = linked.filter(|&index| world.links[index].first_child != NONE);
        for parent in parents.filter_map(|index| world.entity_at(index)) {
            // One with an ancestor among the roots is reached from there.
            let mut above = hierarchy.ancestors(parent);
            if !above.any(|above| roots.contains(above.index())) {
                let below = hierarchy.descendants(parent);
                below.for_each(|below| self.insert(below.index()));
            }
        }
        self.add_set(roots);
    }

    /// Adds what another set holds.
    pub fn add_set(&mut self, other: &Self) {
        (other.blocks()).for_each(|(block, bits)| self.insert_block(block, bits));
    }

    /// Adds one index.
    #[inline]
    pub fn insert(&mut self, index: usize) {
        self.insert_block(index / BLOCK, 1 << (index % BLOCK));
    }

    #[inline]
    pub(crate) fn insert_block(&mut self, block: usize, bits: u64) {
        if self.blocks.len() <= block {
            self.summary.resize(block / BLOCK + 1, 0);
            self.blocks.resize(self.summary.len() * BLOCK, 0);
        }
        self.len += (bits & !self.blocks[block]).count_ones() as usize;
        self.blocks[block] |= bits;
        self.summary[block / BLOCK] |= 1 << (block % BLOCK);
    }

    /// Whether it holds an index.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        (self.blocks.get(index / BLOCK)).is_some_and(|bits| bits >> (index % BLOCK) & 1 == 1)
    }

    /// How many indices it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Empties it.
    #[inline]
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.len) > 0 {
            for (nth, used) in self.summary.iter_mut().enumerate() {
                indices(nth, std::mem::take(used)).for_each(|block| self.blocks[block] = 0);
            }
        }
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = (usize, u64)> {
        let summary = if self.is_empty() {
            &[][..]
        } else {
            &self.summary
        };
        let used = summary.iter().enumerate();
        (used.flat_map(|(nth, &used)| indices(nth, used))).map(|block| (block, self.blocks[block]))
    }

    /// Its indices, rising. [`World::entity_at`] tells whose each one is now.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.blocks().flat_map(|(block, bits)| indices(block, bits))
    }

    /// The living entities that have those indices.
    pub fn entities(&self, world: &World) -> impl Iterator<Item = Entity> {
        self.indices().filter_map(|index| world.entity_at(index))
    }

    /// Calls `each` with the rows of its living entities, neighbours together.
    pub(crate) fn for_each_run<'w>(
        &self,
        world: &'w World,
        mut each: impl FnMut(&'w Table, Range<usize>),
    ) {
        let mut indices = self.indices().peekable();
        while let Some(index) = indices.next() {
            let Some(location) = world.entities.locate_index(index as u32) else {
                continue;
            };
            let (table, mut end) = (world.tables.of(location.table), location.row + 1);
            for next in &table.handles()[end..] {
                match indices.next_if_eq(&next.index()) {
                    Some(_) => end += 1,
                    None => break,
                }
            }
            each(table, location.row..end);
        }
    }
}

impl World {
    /// The present moment, from which a [`ChangeSet`] can later collect changes.
    #[inline]
    pub fn change_cursor(&self) -> ChangeCursor {
        for &tracked in &self.registry.logged {
            self.take_in_tracked_writes(&self.registry.types[tracked]);
        }
        ChangeCursor {
            world: self.id,
            stamp: self.logs.clock.replace(self.now() + 1),
        }
    }

    /// The living entity that has this [index](Entity::index).
    #[inline]
    pub fn entity_at(&self, index: usize) -> Option<Entity> {
        self.entities.at(u32::try_from(index).ok()?)
    }

    /// A `tracked` type's writes raise a flag that they raise anyway, and get their stamps here.
    #[inline]
    fn take_in_tracked_writes(&self, known: &ComponentType) {
        if let Some((log, marker)) = known.log.as_deref().zip(known.writes.marker(self.now())) {
            log.take_unstamped(|block, bits| marker.mark_block(block, bits));
        }
    }
}
