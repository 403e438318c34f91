//! The pointers that C passes. Only C makes one, and by the headers' contracts it is null or valid,
//! so using it is safe.

use std::ffi::{CStr, c_char};

use safi::glam::Vec3;

use crate::error::Result;

/// `const T *`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub(crate) fn optional(&self) -> Option<T> {
        // SAFETY: see the module's comment.
        (!self.0.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }

    /// The values of an array that has a count beside it; none if it is null.
    pub(crate) fn array(&self, count: usize) -> Vec<T> {
        let count = if self.0.is_null() { 0 } else { count };
        (0..count)
            .filter_map(|nth| In(self.0.wrapping_add(nth)).optional())
            .collect()
    }

    pub(crate) fn get(&self, name: &str) -> Result<T> {
        Ok(self.optional().ok_or_else(|| format!("`{name}` is null"))?)
    }
}

impl In<[f32; 3]> {
    pub(crate) fn vector(&self, name: &str) -> Result<Vec3> {
        let vector = Vec3::from(self.get(name)?);
        match vector.is_finite() {
            true => Ok(vector),
            false => Err(format!("`{name}` is {vector}, which is not finite").into()),
        }
    }
}

/// `T *`: room for a result, or for as many as a count beside it says.
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    /// Does nothing if the caller has no use for the result.
    pub(crate) fn set(&self, value: T) {
        self.fill(1, [value]);
    }

    /// Stores the values that fit, and counts them all.
    pub(crate) fn fill(&self, capacity: usize, values: impl IntoIterator<Item = T>) -> usize {
        let room = if self.0.is_null() { 0 } else { capacity };
        values.into_iter().fold(0, |nth, value| {
            if nth < room {
                // SAFETY: C has given room for `capacity` values.
                unsafe { self.0.add(nth).write_unaligned(value) };
            }
            nth + 1
        })
    }

    /// What is there now, for a struct that C has initialised.
    pub(crate) fn get(&self, name: &str) -> Result<T> {
        In(self.0).get(name)
    }

    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }
}

/// `const char *`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: see the module's comment.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&str>> {
        let text = self.bytes().map(str::from_utf8).transpose();
        Ok(text.map_err(|_| format!("`{name}` is not UTF-8"))?)
    }

    pub(crate) fn get(&self, name: &str) -> Result<&str> {
        Ok(self
            .optional(name)?
            .ok_or_else(|| format!("`{name}` is null"))?)
    }
}

/// `char **`, with a count beside it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Words(*const Text);

impl Words {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    pub(crate) fn get(self, count: usize) -> Result<Vec<String>> {
        let word = |nth| {
            Ok(In(self.0.wrapping_add(nth))
                .get("argv")?
                .get("a word of argv")?
                .to_owned())
        };
        (0..count).map(word).collect()
    }
}
