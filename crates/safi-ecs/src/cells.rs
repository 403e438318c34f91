//! Where a component's values lie in a flecs column.
//!
//! Each row has a *cell*. For nearly every type that is just the value. A `Transform`'s cell is padded,
//! because C needs its rotation at a multiple of 16 bytes, and Rust cannot pad between its fields.

use std::mem::{MaybeUninit, needs_drop};
use std::ptr;

use crate::Component;

/// The bytes from one cell to the next.
#[inline(always)]
pub(crate) const fn stride<T: Component>() -> usize {
    const {
        let is_plain = !needs_drop::<T>() && T::LEADING_PADDING.is_multiple_of(align_of::<T>());
        assert!(
            T::LEADING_PADDING == 0 || is_plain,
            "only plain data can be padded"
        );
    }
    match T::LEADING_PADDING {
        0 => size_of::<T>(),
        padding => (padding + size_of::<T>()).next_multiple_of(16),
    }
}

const fn alignment<T: Component>() -> usize {
    match T::LEADING_PADDING {
        0 => align_of::<T>(),
        _ => 16,
    }
}

/// The value in a cell. flecs has no column for a type without data, and gives null for an empty one.
#[inline]
pub(crate) fn typed<T: Component>(cell: *const u8) -> *mut T {
    if size_of::<T>() == 0 || cell.is_null() {
        ptr::dangling_mut()
    } else {
        cell.wrapping_add(T::LEADING_PADDING).cast_mut().cast()
    }
}

/// The value that is `rows` further down the column than `first`.
///
/// # Safety
/// The column must have that row.
#[inline(always)]
pub(crate) unsafe fn nth<T: Component>(first: *const T, rows: usize) -> *mut T {
    // SAFETY: the caller vouches for the row.
    unsafe { first.byte_add(rows * stride::<T>()).cast_mut() }
}

/// Copies this many values bit by bit, from the first address to the second.
type Move = unsafe fn(*const u8, *mut u8, usize);

/// The cells of a type that is known only at run time.
pub(crate) struct Cells {
    pub(crate) stride: usize,
    pub(crate) align: usize,
    padding: usize,
    /// From padded cells to bare values, and back. With the size known these are plain moves.
    padded: Option<[Move; 2]>,
}

impl Cells {
    pub(crate) const fn of<T: Component>() -> Self {
        unsafe fn gather<T: Component>(cells: *const u8, to: *mut u8, count: usize) {
            let (first, to) = (typed::<T>(cells), to.cast::<T>());
            // SAFETY: the caller vouches for each row.
            (0..count).for_each(|row| unsafe { to.add(row).write(nth(first, row).read()) });
        }
        unsafe fn spread<T: Component>(from: *const u8, cells: *mut u8, count: usize) {
            let (first, from) = (typed::<T>(cells), from.cast::<T>());
            // SAFETY: the caller vouches for each row.
            (0..count).for_each(|row| unsafe { nth(first, row).write(from.add(row).read()) });
        }
        assert!(T::LEADING_PADDING == 0 || stride::<T>() <= size_of::<PaddedCell>());
        Self {
            stride: stride::<T>(),
            align: alignment::<T>(),
            padding: T::LEADING_PADDING,
            padded: match T::LEADING_PADDING {
                0 => None,
                _ => Some([gather::<T>, spread::<T>]),
            },
        }
    }

    /// As [`typed`] does.
    #[inline]
    pub(crate) fn value(&self, cell: *const u8) -> *mut u8 {
        match self.stride == 0 || cell.is_null() {
            true => ptr::without_provenance_mut(self.align),
            false => cell.wrapping_add(self.padding).cast_mut(),
        }
    }

    /// Copies the values of padded cells, which are plain data.
    pub(crate) fn gather(&self) -> Option<Move> {
        self.padded.map(|[gather, _]| gather)
    }

    /// Copies values into padded cells.
    pub(crate) fn spread(&self) -> Option<Move> {
        self.padded.map(|[_, spread]| spread)
    }
}

/// Room for the largest padded cell.
pub(crate) type PaddedCell = [u128; 4];

/// # Safety
/// Each address must have that many bytes, which do not overlap.
#[inline]
pub(crate) unsafe fn swap(one: *mut u8, other: *mut u8, bytes: usize) {
    // SAFETY: the caller vouches for both, and their padding may be uninitialised.
    unsafe { ptr::swap_nonoverlapping::<MaybeUninit<u8>>(one.cast(), other.cast(), bytes) }
}
