//! Writing and reading many values of one type.

use std::any::type_name;

use super::context::{SaveReader, SaveWriter};
use super::data::{SavedValues, Schema};
use super::layout::Layout;
use super::rows::Present;
use super::types::layout_of;
use super::wire::{FieldError, RowsIn, RowsOut};
use crate::BoxError;
use crate::error::contained;
use crate::limits::ROWS;
use crate::loading::{is_reloading, while_loading};

/// A list with no more than this many values in it may take no bytes at all.
const MAX_EMPTY_VALUES: usize = 1 << 20;

pub(crate) fn encode<'a, T: 'a>(
    layout: &Layout<T>,
    values: impl IntoIterator<Item = &'a T>,
    writer: &mut SaveWriter,
) -> Result<Vec<u8>, BoxError> {
    let mut out = RowsOut {
        bytes: Vec::new(),
        verifies: true,
    };
    contained::<T, _>("Serialize", || {
        values.into_iter().try_for_each(|value| {
            let written = (layout.write)(value, &mut out, writer);
            out.verifies = false;
            written
        })
    })??;
    Ok(out.bytes)
}

/// Gives the values in pages of [`ROWS`], as a snapshot holds them.
pub(crate) fn decode<T>(
    layout: &Layout<T>,
    saved: &Schema,
    rows: &[u8],
    count: usize,
    reader: &mut SaveReader,
) -> Result<Vec<Vec<T>>, BoxError> {
    let present = Present {
        name: type_name::<T>(),
        variants: layout.variants.as_deref(),
        write_default: &|out| match (layout.default)() {
            Some(value) => (layout.write)(&value, out, &mut SaveWriter::default()),
            None => Ok(()),
        },
    };
    let mut pages: Vec<Vec<T>> = Vec::new();
    let mut read_page = |first: usize, from: &mut RowsIn, reader: &mut SaveReader| {
        let len = ROWS.min(count - first);
        let mut page = Vec::with_capacity(len);
        for _ in 0..len {
            page.push((layout.read)(from, reader)?);
        }
        pages.truncate(first / ROWS);
        pages.push(page);
        Ok(())
    };
    let read = || read_pages(&present, saved, (rows, count), reader, &mut read_page);
    contained::<T, _>("Deserialize", read)??;
    Ok(pages)
}

/// Reads the page that starts at a row.
type ReadPage<'a> = dyn FnMut(usize, &mut RowsIn, &mut SaveReader) -> Result<(), BoxError> + 'a;

/// In a reload, it starts again without each field that no longer fits.
#[inline(never)]
fn read_pages(
    present: &Present,
    saved: &Schema,
    (rows, count): (&[u8], usize),
    reader: &mut SaveReader,
    read_page: &mut ReadPage,
) -> Result<(), BoxError> {
    let mut unfit = Vec::new();
    loop {
        let outcome = while_loading(|| {
            let rows = present.adapt(saved, (rows, count), &unfit, reader)?;
            let mut from = RowsIn::new(&rows);
            for first in (0..count).step_by(ROWS) {
                read_page(first, &mut from, reader)?;
            }
            match from.rest() {
                [] => Ok(()),
                _ => Err(BoxError::from("it has more bytes than values")),
            }
        });
        let field = outcome
            .as_ref()
            .err()
            .and_then(|cause| cause.downcast_ref::<FieldError>());
        match field.filter(|field| is_reloading() && !unfit.contains(&field.name)) {
            Some(field) => unfit.push(field.name.clone()),
            None => return outcome,
        }
    }
}

impl SaveWriter {
    /// Saves values of a type that has no bounds to say how, if it [is saveable](super::is_saveable).
    pub fn values<'a, T: 'static>(
        &mut self,
        values: impl IntoIterator<Item = &'a T>,
    ) -> Result<SavedValues, BoxError> {
        let (layout, mut count) = (layout_of::<T>()?, 0);
        let values = values.into_iter().inspect(|_| count += 1);
        let rows = encode(&layout, values, self)?.into();
        Ok(SavedValues {
            schema: layout.schema(),
            count,
            rows,
        })
    }
}

impl SaveReader<'_> {
    /// The reverse of [`SaveWriter::values`].
    pub fn values<T: 'static>(&mut self, saved: &SavedValues) -> Result<Vec<T>, BoxError> {
        if saved.count > saved.rows.len().max(MAX_EMPTY_VALUES) {
            return Err("it has more values than bytes".into());
        }
        let layout = layout_of::<T>()?;
        let pages = decode(&layout, &saved.schema, &saved.rows, saved.count, self)?;
        Ok(pages.into_iter().flatten().collect())
    }
}
