//! Where a component's values lie in a flecs column.
//!
//! Each row has a *cell*. For nearly every type that is just the value. A `Transform`'s cell is padded,
//! because C needs its rotation at a multiple of 16 bytes, and Rust cannot pad between its fields.

use std::mem::{MaybeUninit, needs_drop};
use std::{ptr, slice};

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

pub(crate) const fn alignment<T: Component>() -> usize {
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

/// Gives `work` the values of these cells as a slice.
///
/// # Safety
/// The cells must hold values, which nothing writes meanwhile.
#[inline]
pub(crate) unsafe fn with_values<T: Component, R>(
    cells: *const u8,
    count: usize,
    work: impl FnOnce(&[T]) -> R,
) -> R {
    let first = typed::<T>(cells);
    // SAFETY: a padded type is plain data, so copies of its values may be made and forgotten.
    unsafe {
        match T::LEADING_PADDING == 0 || count == 1 {
            true => work(slice::from_raw_parts(first, count)),
            false => work(&gather(cells, count)),
        }
    }
}

/// Copies values bit by bit.
///
/// # Safety
/// The cells must hold values, and `T` must need no drop.
pub(crate) unsafe fn gather<T: Component>(cells: *const u8, count: usize) -> Vec<T> {
    let first = typed::<T>(cells);
    // SAFETY: the caller vouches for each row.
    (0..count)
        .map(|row| unsafe { nth(first, row).read() })
        .collect()
}

/// Gives `work` a cell that holds `value`, which is not dropped.
pub(crate) fn in_cell<T: Component, R>(value: T, work: impl FnOnce(*const u8) -> R) -> R {
    if T::LEADING_PADDING == 0 {
        return work(MaybeUninit::new(value).as_ptr().cast());
    }
    const { assert!(T::LEADING_PADDING == 0 || stride::<T>() <= 64) };
    let mut cell = [0_u128; 4];
    let cell = cell.as_mut_ptr().cast();
    // SAFETY: the buffer is as large and as aligned as a cell.
    unsafe { typed::<T>(cell).write(value) };
    work(cell)
}
