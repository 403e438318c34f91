//! When each entity was last written, kept so that any number of readers can ask what is newer
//! than their last look.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Entity;
use crate::change::{BLOCK, indices};

/// How many entity indices one page covers.
pub(crate) const PAGE: usize = BLOCK * BLOCK;
const OFF: u64 = u64::MAX;

/// Stamps from the world's clock. Threads that mark at once all store the same stamp.
struct Page {
    entities: [AtomicU64; PAGE],
    /// When each block was last marked as a whole, which leaves `entities` alone.
    whole_blocks: [AtomicU64; BLOCK],
    /// The latest stamp in each block.
    blocks: [AtomicU64; BLOCK],
    latest: AtomicU64,
}

impl Page {
    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            entities: [const { AtomicU64::new(0) }; PAGE],
            whole_blocks: [const { AtomicU64::new(0) }; BLOCK],
            blocks: [const { AtomicU64::new(0) }; BLOCK],
            latest: AtomicU64::new(0),
        })
    }

    fn newer_in(&self, block: usize, since: u64) -> u64 {
        if self.whole_blocks[block].load(Relaxed) > since {
            return u64::MAX;
        }
        let stamps = self.entities[block * BLOCK..][..BLOCK].iter().enumerate();
        stamps.fold(0, |bits, (nth, stamp)| {
            bits | u64::from(stamp.load(Relaxed) > since) << nth
        })
    }
}

/// A log is off until it has a reader, and costs nothing until then. It is outside the simulation:
/// a restore adds to it like any other write.
pub(crate) struct WriteLog {
    /// The earliest stamp from which it knows every write.
    complete_from: AtomicU64,
    latest: AtomicU64,
    pages: Vec<OnceLock<Box<Page>>>,
}

impl Default for WriteLog {
    fn default() -> Self {
        Self {
            complete_from: AtomicU64::new(OFF),
            latest: AtomicU64::new(0),
            pages: Vec::new(),
        }
    }
}

impl WriteLog {
    pub(crate) fn grow(&mut self, entities: usize) {
        let pages = entities.div_ceil(PAGE).max(self.pages.len());
        self.pages.resize_with(pages, OnceLock::new);
    }

    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        self.complete_from.load(Relaxed) != OFF
    }

    pub(crate) fn turn_on(&self, now: u64) {
        if !self.is_on() {
            self.complete_from.store(now, Relaxed);
        }
    }

    /// Makes every entity count as written now.
    pub(crate) fn mark_everything(&self, now: u64) {
        if self.is_on() {
            self.complete_from.store(now, Relaxed);
        }
    }

    /// Whether it knows every write after `since`.
    #[inline]
    pub(crate) fn covers(&self, since: u64) -> bool {
        since >= self.complete_from.load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn marker(&self, now: u64) -> Option<Marker<'_>> {
        self.is_on().then_some(Marker { log: self, now })
    }

    /// Calls `each` with every block that has entities written after `since`, and a bit for each.
    #[inline]
    pub(crate) fn read(&self, since: u64, mut each: impl FnMut(usize, u64)) {
        if self.latest.load(Relaxed) <= since {
            return;
        }
        for (nth, page) in self.pages.iter().enumerate() {
            let Some(page) = page.get().filter(|page| page.latest.load(Relaxed) > since) else {
                continue;
            };
            for block in (0..BLOCK).filter(|&block| page.blocks[block].load(Relaxed) > since) {
                each(nth * BLOCK + block, page.newer_in(block, since));
            }
        }
    }

    /// Marks again all that was written after `since`, as going back to that moment undoes it.
    pub(crate) fn renew(&self, since: u64, now: u64) {
        match self.marker(now).filter(|_| self.covers(since)) {
            Some(marker) => self.read(since, |block, bits| marker.mark_block(block, bits)),
            None => self.mark_everything(now),
        }
    }
}

/// Writes into a log that is on.
#[derive(Clone, Copy)]
pub(crate) struct Marker<'a> {
    log: &'a WriteLog,
    now: u64,
}

impl<'a> Marker<'a> {
    /// Brings the summaries over a block up to date, and gives its page.
    #[inline]
    fn enter(self, block: usize) -> &'a Page {
        let page = self.log.pages[block / BLOCK].get_or_init(Page::new);
        let summary = &page.blocks[block % BLOCK];
        if summary.load(Relaxed) != self.now {
            summary.store(self.now, Relaxed);
            // Every thread reads these cache lines, so they must not be written again.
            for latest in [&page.latest, &self.log.latest] {
                if latest.load(Relaxed) != self.now {
                    latest.store(self.now, Relaxed);
                }
            }
        }
        page
    }

    #[inline]
    pub(crate) fn mark(self, index: usize) {
        self.enter(index / BLOCK).entities[index % PAGE].store(self.now, Relaxed);
    }

    pub(crate) fn mark_block(self, block: usize, bits: u64) {
        let page = self.enter(block);
        if bits == u64::MAX {
            return page.whole_blocks[block % BLOCK].store(self.now, Relaxed);
        }
        for index in indices(block % BLOCK, bits) {
            page.entities[index].store(self.now, Relaxed);
        }
    }

    pub(crate) fn mark_all(self, mut entities: &[Entity]) {
        while let Some((first, rest)) = entities.split_first() {
            if is_whole_block(entities) {
                self.mark_block(first.index() / BLOCK, u64::MAX);
                entities = &entities[BLOCK..];
            } else {
                // A clone made by foreign code has no handle until the next sync.
                if *first != Entity::NONE {
                    self.mark(first.index());
                }
                entities = rest;
            }
        }
    }
}

/// Whether the list starts with all the entities of one block, as those spawned together do.
#[inline]
fn is_whole_block(entities: &[Entity]) -> bool {
    entities.first_chunk::<BLOCK>().is_some_and(|block| {
        let strays = (block[0].index..).zip(block);
        block[0].index().is_multiple_of(BLOCK)
            && strays.fold(0, |any, (index, entity)| any | (index ^ entity.index)) == 0
    })
}
