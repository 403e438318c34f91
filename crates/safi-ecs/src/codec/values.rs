//! Writing and reading many values of one type.

use std::ptr;

use super::context::{SaveReader, SaveWriter};
use super::data::{SavedValues, Schema};
use super::layout::Layout;
use super::types::layout_of;
use super::wire::{FieldError, RowsIn, RowsOut};
use crate::BoxError;
use crate::error::contained_as;
use crate::limits::ROWS;
use crate::loading::{is_reloading, while_loading};
use crate::values::Values;

/// A list with no more than this many values in it may take no bytes at all.
const MAX_EMPTY_VALUES: usize = 1 << 20;

impl Layout {
    /// # Safety
    /// The values must be of its type.
    pub(crate) unsafe fn encode(
        &self,
        values: &mut dyn Iterator<Item = *const u8>,
        writer: &mut SaveWriter,
    ) -> Result<Vec<u8>, BoxError> {
        let mut out = RowsOut {
            bytes: Vec::new(),
            verifies: true,
        };
        contained_as(self.of.name, "Serialize", || {
            for value in values {
                // SAFETY: the caller vouches for the value.
                unsafe { (self.row.write)(value, &mut out, writer) }?;
                out.verifies = false;
            }
            Ok::<_, BoxError>(())
        })??;
        Ok(out.bytes)
    }

    /// Gives the values in pages of [`ROWS`], as a snapshot holds them. In a reload, it starts
    /// again without each field that no longer fits.
    pub(crate) fn decode(
        &self,
        saved: &Schema,
        rows: &[u8],
        count: usize,
        reader: &mut SaveReader,
    ) -> Result<Vec<Values>, BoxError> {
        let mut unfit = Vec::new();
        loop {
            let read = || {
                let rows = self.adapt(saved, (rows, count), &unfit, reader)?;
                self.read_pages(&rows, count, reader)
            };
            let outcome = contained_as(self.of.name, "Deserialize", || while_loading(read))?;
            let field =
                (outcome.as_ref().err()).and_then(|cause| cause.downcast_ref::<FieldError>());
            match field.filter(|field| is_reloading() && !unfit.contains(&field.name)) {
                Some(field) => unfit.push(field.name.clone()),
                None => return outcome,
            }
        }
    }

    fn read_pages(
        &self,
        rows: &[u8],
        count: usize,
        reader: &mut SaveReader,
    ) -> Result<Vec<Values>, BoxError> {
        let (mut from, mut pages) = (RowsIn::new(rows), Vec::new());
        for first in (0..count).step_by(ROWS) {
            let len = ROWS.min(count - first);
            let mut page = Values::with_capacity(self.of, len);
            for _ in 0..len {
                // SAFETY: `read` puts a value of the type there, or fails.
                unsafe {
                    page.try_extend(1, |to| (self.row.read)(&mut from, reader, to).map(drop))
                }?;
            }
            pages.push(page);
        }
        match from.rest() {
            [] => Ok(pages),
            _ => Err("it has more bytes than values".into()),
        }
    }

    /// # Safety
    /// The values must be of its type.
    unsafe fn save(
        &self,
        values: &mut dyn Iterator<Item = *const u8>,
        writer: &mut SaveWriter,
    ) -> Result<SavedValues, BoxError> {
        let mut count = 0;
        // SAFETY: the caller's promise is the same.
        let rows = unsafe { self.encode(&mut values.inspect(|_| count += 1), writer) }?;
        Ok(SavedValues {
            schema: self.schema(),
            count,
            rows: rows.into(),
        })
    }

    fn load(&self, saved: &SavedValues, reader: &mut SaveReader) -> Result<Values, BoxError> {
        if saved.count > saved.rows.len().max(MAX_EMPTY_VALUES) {
            return Err("it has more values than bytes".into());
        }
        let pages = self.decode(&saved.schema, &saved.rows, saved.count, reader)?;
        // SAFETY: one layout has read them all.
        let all = unsafe { Values::cut(pages, saved.count) }.pop();
        Ok(all.unwrap_or_else(|| Values::with_capacity(self.of, 0)))
    }
}

impl SaveWriter {
    /// Saves values of a type that has no bounds to say how, if it [is saveable](super::is_saveable).
    pub fn values<'a, T: 'static>(
        &mut self,
        values: impl IntoIterator<Item = &'a T>,
    ) -> Result<SavedValues, BoxError> {
        let mut values = values.into_iter().map(|one| ptr::from_ref(one).cast());
        // SAFETY: the layout is `T`'s.
        unsafe { layout_of::<T>()?.save(&mut values, self) }
    }
}

impl SaveReader<'_> {
    /// The reverse of [`SaveWriter::values`].
    pub fn values<T: 'static>(&mut self, saved: &SavedValues) -> Result<Vec<T>, BoxError> {
        // SAFETY: the layout is `T`'s.
        Ok(unsafe { layout_of::<T>()?.load(saved, self)?.into_vec() })
    }
}
