//! A parsed file, and its buffers, which are read when first needed.

use std::sync::{Arc, OnceLock};

use super::json::Json;
use super::uri::Files;
use super::warnings::Warnings;
use crate::LoadProgress;
use crate::error::Result;
use crate::load::Budget;

/// One slot for each item of a top-level array, filled by the first thread that needs it.
pub(super) struct Lazy<T>(Vec<OnceLock<Result<T>>>);

impl<T> Lazy<T> {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count).map(|_| OnceLock::new()).collect())
    }

    pub(super) fn get(&self, index: usize, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        self.0[index]
            .get_or_init(make)
            .as_ref()
            .map_err(Clone::clone)
    }

    pub(super) fn into_filled(self) -> impl Iterator<Item = (usize, T)> {
        self.0
            .into_iter()
            .enumerate()
            .filter_map(|(i, slot)| Some((i, slot.into_inner()?.ok()?)))
    }
}

/// Everything that the parts of a load share. Indices passed in come from [`Json::link`].
pub(super) struct Document<'a> {
    pub(super) root: Json<'a>,
    pub(super) binary: Option<&'a [u8]>,
    pub(super) files: Files<'a>,
    pub(super) budget: &'a Budget,
    pub(super) warnings: &'a Warnings,
    pub(super) progress: &'a LoadProgress,
    pub(super) buffers: Lazy<Arc<Vec<u8>>>,
    #[cfg(feature = "compression")]
    pub(super) unpacked_views: Lazy<Vec<u8>>,
    pub(super) dense_accessors: Lazy<Vec<u8>>,
}

impl Document<'_> {
    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let json = self.root.item("buffers", index)?;
        let Some(uri) = json.text("uri").filter(|uri| !uri.is_empty()) else {
            let binary = self.binary.filter(|_| index == 0);
            return binary.ok_or_else(|| json.problem("there is no `uri` and no GLB binary chunk"));
        };
        let read = || {
            self.files
                .read(uri, self.budget)
                .map_err(|p| p.at(json.place()))
        };
        Ok(self.buffers.get(index, read)?)
    }

    /// The bytes that an object's `buffer`, `byteOffset` and `byteLength` pick out.
    pub(super) fn buffer_range(&self, json: &Json) -> Result<&[u8]> {
        let index = json.required_link("buffer", &self.root, "buffers")?;
        let buffer = self.buffer(index)?;
        let start = json.whole("byteOffset")?.unwrap_or(0);
        let end = start.saturating_add(json.required_whole("byteLength")?);
        buffer.get(start..end).ok_or_else(|| {
            let uri = self
                .root
                .item("buffers", index)
                .ok()
                .and_then(|buffer| buffer.text("uri"));
            let file = uri.filter(|uri| uri.len() < 200 && !uri.starts_with("data:"));
            json.problem(format!(
                "it ends at byte {end}, but buffers[{index}]{} is cut short at {}",
                file.map(|file| format!(" (\"{file}\")"))
                    .unwrap_or_default(),
                buffer.len()
            ))
        })
    }

    /// The bytes of the buffer view that `json` links to, and its stride if it has one.
    pub(super) fn view(&self, json: &Json) -> Result<(&[u8], Option<usize>)> {
        let index = json.required_link("bufferView", &self.root, "bufferViews")?;
        let view = self.root.item("bufferViews", index)?;
        let stride = view.whole("byteStride")?.filter(|&stride| stride > 0);
        #[cfg(feature = "compression")]
        if let Some(packed) = super::compression::meshopt_extension(&view) {
            let unpack = || super::compression::unpack_meshopt(self, &packed);
            return Ok((self.unpacked_views.get(index, unpack)?, stride));
        }
        Ok((self.buffer_range(&view)?, stride))
    }
}
