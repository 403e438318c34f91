//! Carrying a value down the hierarchy, for just the entities that changed.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::cells::{nth, stride, typed};
use crate::change::{BLOCK, ChangeLog, DIRTY, Logged, indices};
use crate::links::{NONE, links_of};
use crate::raw_table::RawTable;
use crate::write_log::Marker;
use crate::{Component, Entity, World};

/// Below these counts of changed entities, waking threads costs more than it saves. An entity in a
/// hierarchy may bring descendants with it.
const PARALLEL_FROM_FLAT: usize = 8192;
const PARALLEL_FROM_LINKED: usize = 512;
/// The count is estimated from one block in this many.
const SAMPLE_EVERY: usize = 4;

/// Remembers, for one pass, which clean entities have a changed ancestor.
#[derive(Default)]
pub(crate) struct Memo {
    /// `2 × pass`, plus 1 if an ancestor changed.
    marks: Vec<AtomicU32>,
    pass: u32,
}

impl World {
    /// Recomputes `Global` for each entity whose `Local` or parent has changed since the last call,
    /// and for its descendants. `combine` gets the nearest ancestor's `Global`, if there is one.
    /// Returns whether anything had changed.
    ///
    /// Each call clears the log of `Local`, so a type can feed only one `Global`.
    ///
    /// # Panics
    /// If the two types are the same.
    #[inline]
    pub fn propagate<Local, Global>(
        &mut self,
        combine: impl Fn(Option<&Global>, &Local) -> Global + Sync,
    ) -> bool
    where
        Local: Component<Tracking = Logged> + Copy,
        Global: Component + Copy,
    {
        let changed = self
            .registry
            .of::<Local>()
            .and_then(|known| known.log.as_deref());
        let changed = changed.is_some_and(|log| log.has_any(DIRTY));
        if changed {
            self.propagate_changes(&combine);
        }
        changed
    }

    fn propagate_changes<Local, Global>(
        &mut self,
        combine: &(impl Fn(Option<&Global>, &Local) -> Global + Sync),
    ) where
        Local: Component,
        Global: Component + Copy,
    {
        assert_ne!(
            TypeId::of::<Local>(),
            TypeId::of::<Global>(),
            "a component cannot propagate into itself"
        );
        self.register::<Global>().touch();
        self.memo.pass += 1;
        if self.memo.pass > u32::MAX / 2 {
            self.memo = Memo {
                marks: Vec::new(),
                pass: 1,
            };
        }
        self.memo
            .marks
            .resize_with(self.links.len(), AtomicU32::default);

        let Some(log) = self
            .registry
            .of::<Local>()
            .and_then(|known| known.log.as_deref())
        else {
            return;
        };
        let pass = Pass {
            world: self,
            log,
            written: (self.registry.of::<Global>())
                .and_then(|known| known.writes.marker(self.now())),
            combine,
            types: PhantomData,
        };
        let blocks = log.blocks.len();
        let enough = if self.links.is_empty() {
            PARALLEL_FROM_FLAT
        } else {
            PARALLEL_FROM_LINKED
        };
        let mut changed = 0;
        let mut sample = log.blocks_with(DIRTY, 0..blocks).step_by(SAMPLE_EVERY);
        let worth_threads = sample.any(|block| {
            changed += SAMPLE_EVERY * log.bits(block, DIRTY).count_ones() as usize;
            changed >= enough
        });
        if worth_threads {
            self.threads
                .split(blocks, PARALLEL_FROM_LINKED / BLOCK, |_, range| {
                    pass.run(range)
                });
        } else {
            pass.run(0..blocks);
        }

        log.lower(DIRTY);
    }
}

struct Pass<'a, Local, Global, Combine> {
    world: &'a World,
    log: &'a ChangeLog,
    /// The log of `Global`, if it is on.
    written: Option<Marker<'a>>,
    combine: &'a Combine,
    types: PhantomData<fn(Local) -> Global>,
}

// SAFETY: threads start only from changed entities with no changed ancestor. Their subtrees are
// disjoint, and the ancestors that they read are in nobody's subtree. The rest is read-only.
unsafe impl<Local, Global, Combine: Sync> Sync for Pass<'_, Local, Global, Combine> {}

/// The two columns of the table seen last, since neighbours usually share a table.
struct Columns<'a, Local, Global> {
    table: RawTable,
    handles: &'a [Entity],
    /// The row and the entity index after the last ones used.
    next_row: usize,
    next_index: u32,
    /// Null if the table lacks either component.
    locals: *const Local,
    globals: *mut Global,
}

impl<'a, Local, Global, Combine> Pass<'a, Local, Global, Combine>
where
    Local: Component,
    Global: Component + Copy,
    Combine: Fn(Option<&Global>, &Local) -> Global,
{
    fn run(&self, blocks: std::ops::Range<usize>) {
        let mut columns = Columns {
            table: RawTable::NULL,
            handles: &[],
            next_row: 0,
            next_index: 0,
            locals: ptr::null(),
            globals: ptr::null_mut(),
        };
        self.log.blocks_with(DIRTY, blocks).for_each(|block| {
            let changed = self.log.bits(block, DIRTY);
            if changed == u64::MAX && self.update_whole_block(block, &mut columns) {
                return;
            }
            for index in indices(block, changed) {
                let index = index as u32;
                let links = links_of(&self.world.links, index);
                if links.parent == NONE && links.first_child == NONE {
                    self.update(index, ptr::null(), &mut columns);
                } else if !self.changed_at_or_above(links.parent) {
                    self.update_subtree(index, &mut columns);
                }
            }
        });
    }

    /// The quick way through a crowd: all changed, none in a hierarchy, and in rows side by side.
    #[inline]
    fn update_whole_block(&self, block: usize, columns: &mut Columns<'a, Local, Global>) -> bool {
        let start = block * BLOCK;
        let mut links = self.world.links.iter().skip(start).take(BLOCK);
        if links.any(|links| links.parent != NONE || links.first_child != NONE) {
            return false;
        }
        let Some((locals, globals)) = self.values(start as u32, columns) else {
            return false;
        };
        let row = columns.next_row - 1;
        let Some(handles) = columns.handles.get(row..row + BLOCK) else {
            return false;
        };
        let strays = (start as u32..).zip(handles);
        if strays.fold(0, |any, (index, handle)| any | (index ^ handle.index)) != 0 {
            return false;
        }
        for row in 0..BLOCK {
            // SAFETY: the rows exist, and hold this block's entities, which no other thread touches.
            unsafe { nth(globals, row).write((self.combine)(None, &*nth(locals, row))) };
        }
        if let Some(written) = self.written {
            written.mark_block(block, u64::MAX);
        }
        (columns.next_row, columns.next_index) = (row + BLOCK, (start + BLOCK) as u32);
        true
    }

    #[inline]
    fn changed_at_or_above(&self, start: u32) -> bool {
        let (links, memo) = (&self.world.links, &self.world.memo);
        let mut index = start;
        let changed = loop {
            if index == NONE {
                break false;
            }
            if self.log.flags[index as usize].load(Relaxed) & DIRTY != 0 {
                break true;
            }
            let mark = memo.marks[index as usize].load(Relaxed);
            if mark / 2 == memo.pass {
                break mark % 2 == 1;
            }
            index = links[index as usize].parent;
        };
        // Without this, many changed leaves under one long chain would each walk all of it.
        let mut below = start;
        while below != index {
            memo.marks[below as usize].store(memo.pass * 2 + u32::from(changed), Relaxed);
            below = links[below as usize].parent;
        }
        changed
    }

    fn update_subtree(&self, top: u32, columns: &mut Columns<'a, Local, Global>) {
        let links = &self.world.links;
        let mut index = top;
        let mut above = self.nearest_global(links[top as usize].parent, columns);
        loop {
            let own = self.update(index, above, columns);
            let mut here = &links[index as usize];
            if here.first_child != NONE {
                (index, above) = (here.first_child, own);
                continue;
            }
            let parent = here.parent;
            while index != top && here.next == NONE {
                index = here.parent;
                here = &links[index as usize];
            }
            if index == top {
                return;
            }
            index = here.next;
            if here.parent != parent {
                above = self.nearest_global(here.parent, columns);
            }
        }
    }

    /// Returns what the entity's children inherit.
    #[inline(always)]
    fn update(
        &self,
        index: u32,
        above: *const Global,
        columns: &mut Columns<'a, Local, Global>,
    ) -> *const Global {
        let Some((local, global)) = self.values(index, columns) else {
            return above;
        };
        // SAFETY: all three point into live rows, and only this thread touches this entity.
        unsafe { global.write((self.combine)(above.as_ref(), &*local)) };
        if let Some(written) = self.written {
            written.mark(index as usize);
        }
        global
    }

    fn nearest_global(
        &self,
        mut index: u32,
        columns: &mut Columns<'a, Local, Global>,
    ) -> *const Global {
        while index != NONE {
            if let Some((_, global)) = self.values(index, columns) {
                return global;
            }
            index = self.world.links[index as usize].parent;
        }
        ptr::null()
    }

    #[inline(always)]
    fn values(
        &self,
        index: u32,
        columns: &mut Columns<'a, Local, Global>,
    ) -> Option<(*const Local, *mut Global)> {
        // Entities made together lie in a row, and a guess is cheaper than a lookup.
        let mut row = columns.next_row;
        let follows = columns.next_index == index;
        if !follows
            || columns
                .handles
                .get(row)
                .is_none_or(|next| next.index != index)
        {
            let location = self.world.entities.locate_index(index)?;
            if location.table != columns.table {
                *columns = self.columns(location.table);
            }
            row = location.row;
        }
        (columns.next_row, columns.next_index) = (row + 1, index + 1);
        (!columns.locals.is_null()).then(|| {
            (
                columns.locals.wrapping_byte_add(row * stride::<Local>()),
                columns.globals.wrapping_byte_add(row * stride::<Global>()),
            )
        })
    }

    #[inline(never)]
    fn columns(&self, raw: RawTable) -> Columns<'a, Local, Global> {
        let table = self.world.tables.of(raw);
        let members = [TypeId::of::<Local>(), TypeId::of::<Global>()].map(|id| table.member(id));
        let (locals, globals) = match members {
            [Some(local), Some(global)] => (
                typed::<Local>(table.column(local.column)).cast_const(),
                typed(table.column(global.column)),
            ),
            _ => (ptr::null(), ptr::null_mut()),
        };
        Columns {
            table: raw,
            handles: table.handles(),
            next_row: 0,
            next_index: 0,
            locals,
            globals,
        }
    }
}
