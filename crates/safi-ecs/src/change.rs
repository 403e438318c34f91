//! Flags on the values of a `tracked` component, which each write raises as it happens.

use std::cell::UnsafeCell;
use std::fmt;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut, Range};
use std::slice;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::Entity;

/// Written since the last propagation.
pub(crate) const DIRTY: u8 = 1;
/// The value from before the first write of this diff has been kept.
pub(crate) const KEPT: u8 = 2;
/// New in this diff, or under a new parent, so the kept value means nothing.
pub(crate) const CUT: u8 = 4;
/// Written, and yet to be marked in the type's [`WriteLog`](crate::write_log::WriteLog).
const UNSTAMPED: u8 = 8;
/// What every write raises.
pub(crate) const WRITTEN: u8 = DIRTY | UNSTAMPED;
/// How many entities one summary byte covers.
pub(crate) const BLOCK: usize = 64;

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Plain {}
    impl Sealed for super::Logged {}
}

/// Whether writes to a component are logged.
pub trait Tracking<T: 'static>: sealed::Sealed {
    /// Whether the type has a log.
    const LOGGED: bool;
    /// A mutable borrow of the component.
    type Mut<'a>: DerefMut<Target = T>;

    /// # Safety
    /// `value` must be the entity's, and `log` the log of `T` in that entity's world.
    unsafe fn wrap<'a>(
        value: &'a mut T,
        entity: &Entity,
        log: Option<&'a ChangeLog>,
    ) -> Self::Mut<'a>;
}

/// Writes are not logged.
pub struct Plain;

impl<T: 'static> Tracking<T> for Plain {
    const LOGGED: bool = false;
    type Mut<'a> = &'a mut T;

    #[inline(always)]
    unsafe fn wrap<'a>(value: &'a mut T, _: &Entity, _: Option<&'a ChangeLog>) -> &'a mut T {
        value
    }
}

/// The [`Component::Tracking`](crate::Component::Tracking) of a `#[component(tracked)]` type, whose
/// writes are logged.
pub struct Logged;

impl<T: Copy + 'static> Tracking<T> for Logged {
    const LOGGED: bool = true;
    type Mut<'a> = Tracked<'a, T>;

    #[inline(always)]
    unsafe fn wrap<'a>(
        value: &'a mut T,
        entity: &Entity,
        log: Option<&'a ChangeLog>,
    ) -> Tracked<'a, T> {
        Tracked {
            value,
            index: entity.index(),
            // SAFETY: a logged type has a log.
            log: unsafe { log.unwrap_unchecked() },
        }
    }
}

/// A mutable borrow that notes when it is written through. Bind it with `mut`.
pub struct Tracked<'a, T> {
    value: &'a mut T,
    index: usize,
    log: &'a ChangeLog,
}

impl<T: Copy> Tracked<'_, T> {
    /// Makes the present value count as the old one in the current
    /// [diff](crate::World::begin_diff). A `Transform` is then not interpolated from where it was.
    pub fn restart_diff(this: &mut Self) {
        // SAFETY: this borrow is the only one of the entity's value.
        unsafe {
            this.log.note_write(this.index, this.value);
            if this.log.wanted & KEPT != 0 {
                this.log.kept::<T>(this.index).write(*this.value);
            }
        }
    }
}

impl<T> Deref for Tracked<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: Copy> DerefMut for Tracked<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: this borrow is the only one of the entity's value.
        unsafe { self.log.note_write(self.index, self.value) };
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Tracked<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// One component's writes. It uses a byte an entity, not a bit, so that threads need no atomic
/// read-modify-write.
pub struct ChangeLog {
    pub(crate) flags: Vec<AtomicU8>,
    /// The union of each block's flags.
    pub(crate) blocks: Vec<AtomicU8>,
    /// The union of all the flags.
    all: AtomicU8,
    /// The flags that a write sets.
    pub(crate) wanted: u8,
    /// Room for one value an entity, from the first diff on.
    kept: Vec<UnsafeCell<MaybeUninit<u128>>>,
    value_size: usize,
}

// SAFETY: an entity's part of `kept` is touched only through the one mutable borrow of its value.
unsafe impl Sync for ChangeLog {}

impl ChangeLog {
    pub(crate) fn new(value_size: usize) -> Self {
        Self {
            flags: Vec::new(),
            blocks: Vec::new(),
            all: AtomicU8::new(0),
            wanted: WRITTEN,
            kept: Vec::new(),
            value_size,
        }
    }

    pub(crate) fn grow(&mut self, entities: usize) {
        if self.flags.len() < entities {
            self.flags.resize_with(entities, AtomicU8::default);
            self.blocks.resize_with(entities / BLOCK, AtomicU8::default);
        }
        if self.wanted & KEPT != 0 {
            let words = (self.flags.len() * self.value_size).div_ceil(size_of::<u128>());
            self.kept
                .resize_with(words, || UnsafeCell::new(MaybeUninit::uninit()));
        }
    }

    #[inline(always)]
    pub(crate) fn kept<T>(&self, index: usize) -> *mut T {
        UnsafeCell::raw_get(self.kept.as_ptr())
            .cast::<T>()
            .wrapping_add(index)
    }

    #[inline(always)]
    fn raise(&self, index: usize, old: u8, flags: u8) {
        let (own, block) = (&self.flags[index], &self.blocks[index / BLOCK]);
        own.store(old | flags, Relaxed);
        // Threads that race here all add the same flags.
        let summary = block.load(Relaxed);
        if summary & flags != flags {
            block.store(summary | flags, Relaxed);
            // Every thread reads this cache line for every entity, so it must not be written again.
            let all = self.all.load(Relaxed);
            if all & flags != flags {
                self.all.store(all | flags, Relaxed);
            }
        }
    }

    /// Call before changing `value`.
    ///
    /// # Safety
    /// This must be the log of `T`, and the caller the only borrower of that entity's value.
    #[inline(always)]
    pub(crate) unsafe fn note_write<T: Copy>(&self, index: usize, value: &T) {
        let old = self.flags[index].load(Relaxed);
        let missing = self.wanted & !old;
        if missing != 0 {
            if missing & KEPT != 0 {
                // SAFETY: during a diff `kept` has room for every index that `flags` has.
                unsafe { self.kept::<T>(index).write(*value) };
            }
            self.raise(index, old, self.wanted);
        }
    }

    /// The same for a type that is known only at run time.
    ///
    /// # Safety
    /// As for [`note_write`](Self::note_write).
    pub(crate) unsafe fn note_write_at(&self, index: usize, value: *const u8) {
        let old = self.flags[index].load(Relaxed);
        if self.wanted & !old & KEPT != 0 {
            let kept = self.kept::<u8>(index * self.value_size);
            // SAFETY: during a diff `kept` has room for every index that `flags` has.
            unsafe { kept.copy_from_nonoverlapping(value, self.value_size) };
        }
        if self.wanted & !old != 0 {
            self.raise(index, old, self.wanted);
        }
    }

    /// Notes a value that has no meaningful predecessor.
    #[inline]
    pub(crate) fn note_new(&self, index: usize) {
        let cut = if self.wanted & KEPT != 0 {
            KEPT | CUT
        } else {
            0
        };
        self.raise(index, self.flags[index].load(Relaxed), WRITTEN | cut);
    }

    /// Has these entities propagated again. Nothing else may be using the log.
    pub(crate) fn make_dirty(&self, block: usize, bits: u64) {
        for index in indices(block, bits & !self.bits(block, DIRTY)) {
            self.raise(index, self.flags[index].load(Relaxed), DIRTY);
        }
    }

    /// One bit for each entity of a block that has `flag`. Nothing may be writing to the log.
    #[inline]
    pub(crate) fn bits(&self, block: usize, flag: u8) -> u64 {
        if self.blocks[block].load(Relaxed) & flag == 0 {
            return 0;
        }
        let flags = &self.flags[block * BLOCK..][..BLOCK];
        // SAFETY: the block is 64 bytes long, and it is read only while the world is borrowed
        // exclusively by code that sets no flags.
        let words = unsafe { flags.as_ptr().cast::<[u64; 8]>().read_unaligned() };
        words.iter().enumerate().fold(0, |bits, (nth, word)| {
            let lows = u64::from_le(*word) >> flag.trailing_zeros() & 0x0101_0101_0101_0101;
            // The product gathers the eight low bits in its top byte.
            bits | (lows.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * nth)
        })
    }

    /// Whether any entity has one of these flags.
    #[inline]
    pub(crate) fn has_any(&self, flags: u8) -> bool {
        self.all.load(Relaxed) & flags != 0
    }

    /// The blocks in which some entity has `flag`. Nothing may be writing to the log.
    #[inline]
    pub(crate) fn blocks_with(
        &self,
        flag: u8,
        blocks: Range<usize>,
    ) -> impl Iterator<Item = usize> {
        let has_flag = move |block: &usize| self.blocks[*block].load(Relaxed) & flag != 0;
        let groups = self.blocks[blocks.clone()].chunks(BLOCK);
        let groups = blocks.step_by(BLOCK).zip(groups).filter(move |(_, group)| {
            // SAFETY: an `AtomicU8` is a byte, and as in `bits`, nothing sets flags meanwhile.
            let bytes = unsafe { slice::from_raw_parts(group.as_ptr().cast::<u8>(), group.len()) };
            bytes.iter().fold(0, |all, byte| all | byte) & flag != 0
        });
        groups.flat_map(move |(first, group)| (first..first + group.len()).filter(has_flag))
    }

    /// Takes these flags off every entity. Nothing else may be using the log.
    pub(crate) fn lower(&self, flags: u8) {
        self.blocks_with(flags, 0..self.blocks.len())
            .for_each(|block| {
                let summary = &self.blocks[block];
                summary.store(summary.load(Relaxed) & !flags, Relaxed);
                let bytes = self.flags[block * BLOCK..][..BLOCK].as_ptr();
                // SAFETY: the block is 64 bytes that may be written through `&`, by this thread alone.
                let bytes = unsafe { &mut *bytes.cast::<[u8; BLOCK]>().cast_mut() };
                bytes.iter_mut().for_each(|byte| *byte &= !flags);
            });
        self.all.store(self.all.load(Relaxed) & !flags, Relaxed);
    }

    /// Calls `each` with every block that has been written since the last call, and a bit for each
    /// entity. Nothing else may be using the log.
    #[inline]
    pub(crate) fn take_unstamped(&self, mut each: impl FnMut(usize, u64)) {
        if self.has_any(UNSTAMPED) {
            for block in self.blocks_with(UNSTAMPED, 0..self.blocks.len()) {
                each(block, self.bits(block, UNSTAMPED));
            }
            self.lower(UNSTAMPED);
        }
    }
}

/// The entity indices that one block's bits stand for.
#[inline]
pub(crate) fn indices(block: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let next = (bits != 0).then(|| block * BLOCK + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        next
    })
}
