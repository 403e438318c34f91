//! Rows of MessagePack values.

use std::any::type_name;
use std::collections::BTreeSet;
use std::mem::needs_drop;
use std::sync::{Mutex, PoisonError};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::quick::Quick;
use crate::BoxError;
use crate::hasher::Hasher;
use crate::loading::while_loading;

/// How many levels a value may have.
pub(crate) const MAX_NESTING: usize = 256;
const NIL: u8 = 0xc0;

/// Rows of values on their way out.
#[derive(Default)]
pub struct RowsOut {
    pub(super) bytes: Vec<u8>,
    /// Whether each value is read back at once, as those of a column's first row are.
    pub(super) verifies: bool,
}

impl RowsOut {
    /// Starts the row of an enum.
    pub fn variant(&mut self, number: u32) -> Result<(), BoxError> {
        self.put(&number)
    }

    pub(super) fn put<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), BoxError> {
        let start = self.bytes.len();
        value.serialize(&mut rmp_serde::Serializer::new(&mut self.bytes).with_struct_map())?;
        let written = &self.bytes[start..];
        if written.len() > MAX_NESTING {
            RowsIn::new(written).skip()?;
        }
        if written.len() <= MAX_NESTING * 16 && !written.contains(&NIL) {
            return Ok(());
        }
        match Hasher::finds_empty_some(value) {
            true => {
                Err("it holds a `Some(None)` or a `Some(())`, which would load as `None`".into())
            }
            false => Ok(()),
        }
    }

    /// Writes a value, and in the first row sees that it can be read.
    pub(super) fn put_checked<T>(&mut self, value: &T) -> Result<(), BoxError>
    where
        T: Serialize + Deserialize<'static>,
    {
        let start = self.bytes.len();
        self.put(value)?;
        if self.verifies {
            let read = while_loading(|| RowsIn::new(&self.bytes[start..]).take::<T>());
            read.map_err(|cause| format!("it does not read what it writes: {cause}"))?;
        }
        Ok(())
    }
}

/// Rows of values on their way in.
pub struct RowsIn<'a>(&'a [u8]);

impl<'a> RowsIn<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.0
    }

    fn read<T: Deserialize<'static>>(&mut self) -> Result<T, rmp_serde::decode::Error> {
        let mut reader = rmp_serde::Deserializer::new(self.0);
        reader.set_max_depth(MAX_NESTING);
        let value = T::deserialize(&mut reader)?;
        self.0 = reader.into_inner();
        Ok(value)
    }

    /// Which variant the row of an enum holds.
    pub fn variant(&mut self) -> Result<u32, BoxError> {
        self.take()
    }

    /// Passes over a value, and gives its bytes.
    pub(super) fn skip(&mut self) -> Result<&'a [u8], BoxError> {
        let before = self.rest();
        self.read::<IgnoredAny>()?;
        Ok(&before[..before.len() - self.rest().len()])
    }

    #[inline(always)]
    pub(crate) fn take<T: Deserialize<'static>>(&mut self) -> Result<T, BoxError> {
        if const { size_of::<T>() <= 16 && !needs_drop::<T>() } {
            let mut quick = Quick(self.0);
            if let Ok(value) = T::deserialize(&mut quick) {
                self.0 = quick.0;
                return Ok(value);
            }
        }
        self.take_any()
    }

    #[inline(never)]
    fn take_any<T: Deserialize<'static>>(&mut self) -> Result<T, BoxError> {
        if needs_drop::<T>() {
            // It may be an enum that holds itself, whose depth rmp-serde counts only when skipping.
            Self(self.0).skip()?;
        }
        match self.read() {
            Ok(value) => Ok(value),
            Err(_) if type_name::<T>().contains('&') => {
                Ok(rmp_serde::from_slice(intern(self.skip()?))?)
            }
            Err(cause) => Err(cause.into()),
        }
    }
}

/// Bytes that last for ever, for a `&'static str` to point into. Equal ones are kept once.
fn intern(bytes: &[u8]) -> &'static [u8] {
    static KEPT: Mutex<BTreeSet<&[u8]>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(bytes).copied().unwrap_or_else(|| {
        let new: &[u8] = Box::leak(bytes.into());
        kept.insert(new);
        new
    })
}

/// Names the field in an error.
#[cold]
pub fn in_field(name: &str, cause: BoxError) -> BoxError {
    format!("its field `{name}`: {cause}").into()
}

/// The error for a variant's number that the type lacks.
pub fn no_variant(number: u32) -> BoxError {
    format!("it has no variant {number}").into()
}
