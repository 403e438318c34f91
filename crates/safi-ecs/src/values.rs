//! A vector whose item type is known only at run time.
//!
//! Code that is generic over a component is compiled again for each of a game's hundreds. With this,
//! a type brings only its own functions, such as `Clone` and `Drop`, and the rest is compiled once.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::any::type_name;
use std::convert::Infallible;
use std::mem::{ManuallyDrop, needs_drop};
use std::ptr;

/// What it takes to hold values of a type.
pub(crate) struct ValueType {
    pub(crate) name: fn() -> &'static str,
    pub(crate) size: usize,
    pub(crate) align: usize,
    /// Drops this many values.
    pub(crate) drop: Option<unsafe fn(*mut u8, usize)>,
}

impl ValueType {
    pub(crate) const fn of<T>() -> &'static Self {
        unsafe fn drop_values<T>(first: *mut u8, count: usize) {
            // SAFETY: the caller gives up that many values of `T`.
            unsafe { ptr::slice_from_raw_parts_mut(first.cast::<T>(), count).drop_in_place() }
        }
        &const {
            Self {
                name: type_name::<T>,
                size: size_of::<T>(),
                align: align_of::<T>(),
                drop: match needs_drop::<T>() {
                    true => Some(drop_values::<T>),
                    false => None,
                },
            }
        }
    }

    /// # Safety
    /// There must be that many values of this type, which nothing uses again.
    pub(crate) unsafe fn drop_values(&self, first: *mut u8, count: usize) {
        // SAFETY: the caller's promise is the same.
        self.drop.inspect(|drop| unsafe { drop(first, count) });
    }
}

/// Memory that is freed even if a value's `Drop` panics.
struct Buffer {
    of: &'static ValueType,
    first: *mut u8,
    capacity: usize,
}

impl Buffer {
    fn layout(of: &ValueType, capacity: usize) -> Layout {
        Layout::from_size_align(of.size.saturating_mul(capacity), of.align)
            .expect("the values fit in memory")
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let layout = Self::layout(self.of, self.capacity);
        if layout.size() > 0 {
            // SAFETY: it was allocated with this layout.
            unsafe { dealloc(self.first, layout) };
        }
    }
}

/// Values of one type, side by side, in room that does not grow.
pub(crate) struct Values {
    buffer: Buffer,
    len: usize,
}

impl Values {
    pub(crate) fn with_capacity(of: &'static ValueType, capacity: usize) -> Self {
        let layout = Buffer::layout(of, capacity);
        let first = match layout.size() {
            0 => ptr::without_provenance_mut(of.align),
            // SAFETY: the size is not zero.
            _ => unsafe { alloc(layout) },
        };
        if first.is_null() {
            handle_alloc_error(layout);
        }
        let buffer = Buffer {
            of,
            first,
            capacity,
        };
        Self { buffer, len: 0 }
    }

    pub(crate) fn value_type(&self) -> &'static ValueType {
        self.buffer.of
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The address of a row.
    #[inline]
    pub(crate) fn at(&self, row: usize) -> *mut u8 {
        self.buffer.first.wrapping_add(row * self.buffer.of.size)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = *const u8> {
        (0..self.len).map(|row| self.at(row).cast_const())
    }

    /// # Safety
    /// `write` must put `count` values of the type at the address, or else fail and leave none.
    #[inline]
    pub(crate) unsafe fn try_extend<E>(
        &mut self,
        count: usize,
        write: impl FnOnce(*mut u8) -> Result<(), E>,
    ) -> Result<(), E> {
        assert!(count <= self.buffer.capacity - self.len);
        write(self.at(self.len))?;
        self.len += count;
        Ok(())
    }

    /// # Safety
    /// As for [`try_extend`](Self::try_extend).
    #[inline]
    pub(crate) unsafe fn extend(&mut self, count: usize, write: impl FnOnce(*mut u8)) {
        let write = |to| {
            write(to);
            Ok::<_, Infallible>(())
        };
        // SAFETY: the caller's promise is the same.
        let Ok(()) = unsafe { self.try_extend(count, write) };
    }

    /// Says how many rows hold values, after some have been moved in or out.
    ///
    /// # Safety
    /// The first `len` rows must hold values.
    pub(crate) unsafe fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    /// The same values in pages of `rows` each, but for the last.
    ///
    /// # Safety
    /// All the pages must be of one type.
    pub(crate) unsafe fn cut(pages: Vec<Self>, rows: usize) -> Vec<Self> {
        let is_cut = pages.split_last().is_none_or(|(last, full)| {
            (1..=rows).contains(&last.len) && full.iter().all(|page| page.len == rows)
        });
        if is_cut {
            return pages;
        }
        let mut left: usize = pages.iter().map(Self::len).sum();
        let mut cut: Vec<Self> = Vec::new();
        for mut page in pages {
            let (of, len, mut row) = (page.value_type(), std::mem::take(&mut page.len), 0);
            while row < len {
                if cut.last().is_none_or(|last| last.len == rows) {
                    cut.push(Self::with_capacity(of, rows.min(left)));
                }
                let last = cut.last_mut().expect("one was just added");
                let count = (len - row).min(rows - last.len);
                let bytes = count * of.size;
                // SAFETY: the page has given up its values, and each is moved once.
                unsafe {
                    last.extend(count, |to| to.copy_from_nonoverlapping(page.at(row), bytes))
                };
                (row, left) = (row + count, left - count);
            }
        }
        cut
    }

    /// # Safety
    /// The values must be of `T`.
    pub(crate) unsafe fn into_vec<T>(self) -> Vec<T> {
        let this = ManuallyDrop::new(self);
        // SAFETY: the buffer has the layout of that many `T`s, from the global allocator.
        unsafe { Vec::from_raw_parts(this.buffer.first.cast(), this.len, this.buffer.capacity) }
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        // SAFETY: these rows hold values, which are this vector's own.
        unsafe { self.buffer.of.drop_values(self.buffer.first, self.len) };
    }
}
