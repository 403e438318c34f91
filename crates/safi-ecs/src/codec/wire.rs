//! Rows of MessagePack values.

use std::any::type_name;

use serde::{Deserialize, Serialize};

use super::reader::Reader;
use super::tokens::{MAX_NESTING, Mismatch, Tokens};
use crate::BoxError;
use crate::hasher::Hasher;
use crate::loading::while_loading;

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
        self.check(start, &|hasher| hasher.add(value))
    }

    /// Refuses a value that would not load as it is.
    #[inline(never)]
    fn check(&self, start: usize, hash: &dyn Fn(&mut Hasher)) -> Result<(), BoxError> {
        let written = &self.bytes[start..];
        if written.len() > MAX_NESTING {
            RowsIn::new(written).skip()?;
        }
        if written.len() <= MAX_NESTING * 16 && !written.contains(&NIL) {
            return Ok(());
        }
        match Hasher::finds_empty_some(hash) {
            true => {
                Err("it holds a `Some(None)` or a `Some(())`, which would load as `None`".into())
            }
            false => Ok(()),
        }
    }

    /// Writes a value, and in the first row sees that it can be read.
    // Never inlining it lets a crate use the copy in one that it depends on.
    #[inline(never)]
    pub(super) fn put_checked<T>(&mut self, value: &T) -> Result<(), BoxError>
    where
        T: Serialize + Deserialize<'static>,
    {
        let start = self.bytes.len();
        self.put(value)?;
        match self.verifies {
            true => self.read_back(start, |from| from.take::<T>().map(drop)),
            false => Ok(()),
        }
    }

    #[cold]
    fn read_back(
        &self,
        start: usize,
        read: fn(&mut RowsIn) -> Result<(), BoxError>,
    ) -> Result<(), BoxError> {
        let read = while_loading(|| read(&mut RowsIn::new(&self.bytes[start..])));
        Ok(read.map_err(|cause| format!("it does not read what it writes: {cause}"))?)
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

    /// Which variant the row of an enum holds.
    pub fn variant(&mut self) -> Result<u32, BoxError> {
        self.take()
    }

    /// Passes over a value, and gives its bytes.
    pub(super) fn skip(&mut self) -> Result<&'a [u8], BoxError> {
        let (before, mut tokens) = (self.0, Tokens(self.0));
        tokens.skip(MAX_NESTING)?;
        self.0 = tokens.0;
        Ok(&before[..before.len() - self.0.len()])
    }

    #[inline]
    pub(crate) fn take<T: Deserialize<'static>>(&mut self) -> Result<T, BoxError> {
        let mut reader = Reader::new(self.0);
        loop {
            match T::deserialize(&mut reader) {
                Ok(value) => {
                    self.0 = reader.tokens.0;
                    return Ok(value);
                }
                Err(cause) => self.try_again(&mut reader, type_name::<T>(), cause)?,
            }
        }
    }

    /// Only a type that borrows is given text that lasts for ever.
    #[cold]
    fn try_again(
        &self,
        reader: &mut Reader<'a>,
        of: &str,
        cause: Mismatch,
    ) -> Result<(), BoxError> {
        let borrows = of.contains('&') || cause.to_string().contains("expected a borrowed");
        if reader.interns || !borrows {
            return Err(cause.into());
        }
        *reader = Reader::new(self.0);
        reader.interns = true;
        Ok(())
    }
}

/// Reads one value of MessagePack.
pub fn from_message_pack<T: Deserialize<'static>>(bytes: &[u8]) -> Result<T, BoxError> {
    RowsIn::new(bytes).take()
}

/// An error in one field of a value.
#[derive(Debug, thiserror::Error)]
#[error("its field `{name}`: {cause}")]
pub(super) struct FieldError {
    pub(super) name: String,
    cause: BoxError,
}

/// Names the field in an error.
#[cold]
pub fn in_field(name: &str, cause: BoxError) -> BoxError {
    let name = name.to_owned();
    Box::new(FieldError { name, cause })
}

/// The error for a variant's number that the type lacks.
pub fn no_variant(number: u32) -> BoxError {
    format!("it has no variant {number}").into()
}
