//! Columns from the world's cells and from JSON, and to and from saves.

use std::sync::Arc;

use super::{Column, Decoded, Incoming};
use crate::BoxError;
use crate::cells::swap;
use crate::codec::{SaveReader, SaveWriter, Schema};
use crate::describe::Capture;
use crate::erased::Ops;
use crate::values::Values;

impl Ops {
    unsafe fn copies(&self, cells: *const u8, count: usize) -> Values {
        let (mut copies, first) = (
            Values::with_capacity(self.value_type, count),
            self.cells.value(cells),
        );
        // SAFETY: a padded type is plain data, and only one that is `Copy` can be derived.
        unsafe {
            match self.cells.gather() {
                Some(gather) => copies.extend(count, |to| gather(cells, to, count)),
                None if self.is_derived() => copies.extend(count, |to| {
                    to.copy_from_nonoverlapping(first, count * self.cells.stride);
                }),
                None => self.clone_into(first, count, &mut copies),
            }
        }
        copies
    }

    /// `None` for a transient component.
    pub(crate) unsafe fn capture(
        &'static self,
        cells: *const u8,
        count: usize,
    ) -> Option<Arc<Column>> {
        match self.abilities.capture {
            // SAFETY: the caller vouches for the cells.
            Capture::Cloned(_) => Some(unsafe { Column::cloned(self, self.copies(cells, count)) }),
            Capture::Derived => Some(Column::blank(self, count)),
            Capture::Never => None,
        }
    }

    /// Moves the values out, and leaves copies in their place. `None` for a transient component.
    pub(crate) unsafe fn lend(&'static self, cells: *mut u8, count: usize) -> Option<Incoming> {
        // SAFETY: the caller vouches for the cells, which nothing else is using.
        (!self.is_transient()).then(|| unsafe {
            let values = self.copies(cells, count);
            if self.cells.gather().is_none() {
                swap(
                    self.cells.value(cells),
                    values.at(0),
                    count * self.cells.stride,
                );
            }
            Incoming::new(self, values)
        })
    }

    pub(crate) fn parse_json(&'static self, json: &str) -> Option<serde_json::Result<Incoming>> {
        let value = self.read_json(self.abilities.codec.as_ref()?, json);
        // SAFETY: it is a value of the type.
        Some(value.map(|value| unsafe { Incoming::new(self, value) }))
    }

    /// `None` for a singleton that is blank.
    pub(crate) fn save(
        &self,
        pages: &[&Column],
        is_singleton: bool,
        writer: &mut SaveWriter,
    ) -> Result<Option<(Schema, Vec<u8>)>, BoxError> {
        let layout = self.layout()?;
        let own = pages
            .iter()
            .filter(|page| page.ops().type_id == self.type_id);
        let mut values = own
            .filter_map(|page| page.values())
            .flat_map(Values::iter)
            .peekable();
        // SAFETY: the values are of the type.
        unsafe {
            if is_singleton && values.peek().is_some_and(|&value| layout.is_blank(value)) {
                return Ok(None);
            }
            Ok(Some((layout.schema(), layout.encode(&mut values, writer)?)))
        }
    }

    pub(crate) fn load(
        &'static self,
        schema: &Schema,
        rows: &[u8],
        count: usize,
        reader: &mut SaveReader,
    ) -> Result<Decoded, BoxError> {
        let pages = match self.is_derived() {
            true => Vec::new(),
            false => self.layout()?.decode(schema, rows, count, reader)?,
        };
        // SAFETY: its own layout has read them.
        Ok(unsafe { Decoded::new(self, count, pages) })
    }

    pub(crate) fn defaults(&'static self, count: usize) -> Option<Decoded> {
        let pages = match self.is_derived() {
            true => Vec::new(),
            false => vec![self.default_values(count)?],
        };
        // SAFETY: they are values of the type.
        Some(unsafe { Decoded::new(self, count, pages) })
    }
}
