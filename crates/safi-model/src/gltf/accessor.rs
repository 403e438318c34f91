//! Typed arrays over a buffer's bytes.

use std::borrow::Cow;

use byteorder::{ByteOrder, LittleEndian};

use super::document::Document;
use super::json::Json;
use crate::error::{Problem, Result};

/// An accessor without a buffer view is all zeros, so a few bytes could ask for any amount.
const MOST_UNBACKED: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub(super) fn of(json: &Json) -> Result<Self> {
        Ok(match json.required_whole("componentType")? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // 5124, a signed 32-bit integer, is not glTF, but some exporters write indices in it.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(json.problem(format!("componentType {other} is unknown"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The integer that stands for 1 in normalized data.
    pub(super) fn unit(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            Self::U32 => u32::MAX as f32,
            Self::F32 => 1.0,
        }
    }

    fn float(self, b: &[u8]) -> f32 {
        match self {
            Self::I8 => f32::from(b[0].cast_signed()),
            Self::I16 => f32::from(i16::from_le_bytes([b[0], b[1]])),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]),
            Self::U8 | Self::U16 | Self::U32 => self.unsigned(b) as f32,
        }
    }

    fn unsigned(self, b: &[u8]) -> u32 {
        match self {
            Self::I8 | Self::U8 => u32::from(b[0]),
            Self::I16 | Self::U16 => u32::from(b[0]) | u32::from(b[1]) << 8,
            Self::U32 | Self::F32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]),
        }
    }
}

/// `count` elements of `width` components each, all known to lie within `bytes`.
pub(super) struct Accessor<'a> {
    pub(super) json: Json<'a>,
    pub(super) bytes: Cow<'a, [u8]>,
    pub(super) stride: usize,
    pub(super) component: Component,
    pub(super) width: usize,
    pub(super) count: usize,
    pub(super) normalized: bool,
}

impl<'a> Accessor<'a> {
    /// The accessor that `owner[key]` links to. `expected` is the count that the caller needs,
    /// if it knows one; any elements past it are left out.
    pub(super) fn linked(
        document: &'a Document,
        owner: &Json,
        key: &str,
        expected: Option<usize>,
    ) -> Result<Self> {
        let index = owner.required_link(key, &document.root, "accessors")?;
        let json = document.root.item("accessors", index)?;
        let (component, width) = (Component::of(&json)?, width_of(&json)?);
        let (size, count) = (component.size() * width, json.required_whole("count")?);
        if let Some(expected) = expected.filter(|&expected| count < expected) {
            return Err(owner.problem(format!("{key} has {count} elements, not {expected}")));
        }
        let stored = json
            .has("bufferView")
            .then(|| elements(document, &json, size, count));
        let (bytes, stride) = match (stored.transpose()?, json.get("sparse")) {
            (Some(stored), None) => stored,
            (stored, sparse) => {
                let listed = sparse
                    .as_ref()
                    .map_or(Ok(0), |s| s.required_whole("count"))?;
                if stored.is_none() && count > MOST_UNBACKED.max(listed).max(expected.unwrap_or(0))
                {
                    return Err(json.problem(format!("it has {count} elements but no data")));
                }
                let make = || densify(document, &json, stored, size, count);
                (document.dense_accessors.get(index, make)?.as_slice(), size)
            }
        };
        Ok(Self {
            normalized: json.flag("normalized"),
            bytes: Cow::Borrowed(bytes),
            count: expected.unwrap_or(count),
            json,
            stride,
            component,
            width,
        })
    }

    /// Reads integers as fractions, for data where nothing else makes sense.
    pub(super) fn normalized(self) -> Self {
        Self {
            normalized: true,
            ..self
        }
    }

    /// The elements that `picked` lists, or all, as `N` finite floats each. A fourth component
    /// that the file leaves out is 1.
    pub(super) fn floats<const N: usize>(
        &self,
        document: &Document,
        picked: Option<&[u32]>,
    ) -> Result<Vec<[f32; N]>> {
        if self.width < N && (self.width, N) != (3, 4) {
            let width = self.width;
            return Err(self
                .json
                .problem(format!("elements have {width} components, not {N}")));
        }
        let width = self.width.min(N);
        let mut values = vec![[1.0; N]; picked.map_or(self.count, <[u32]>::len)];
        let flat = values.as_flattened_mut();
        let plain = self.component == Component::F32;
        if plain && picked.is_none() && width == N && self.stride == N * 4 {
            LittleEndian::read_f32_into(&self.bytes[..flat.len() * 4], flat);
        } else {
            self.convert(flat, N, picked);
        }
        if zero_non_finite(flat) {
            let place = self.json.place();
            document
                .warnings
                .add(format!("{place}: NaN or infinite values are read as 0"));
        }
        Ok(values)
    }

    fn convert(&self, flat: &mut [f32], out_width: usize, picked: Option<&[u32]>) {
        let scaled = self.normalized && self.component != Component::F32;
        let (size, unit) = (self.component.size(), self.component.unit());
        for (i, out) in flat.chunks_exact_mut(out_width).enumerate() {
            let start = picked.map_or(i, |picked| picked[i] as usize) * self.stride;
            for (c, out) in out.iter_mut().take(self.width).enumerate() {
                let value = self.component.float(&self.bytes[start + c * size..]);
                *out = if scaled {
                    (value / unit).max(-1.0)
                } else {
                    value
                };
            }
        }
    }

    pub(super) fn indices(&self) -> Result<Vec<u32>> {
        if self.component == Component::F32 || self.width != 1 {
            return Err(self
                .json
                .problem("indices must be single unsigned integers"));
        }
        let read = |i: usize| self.component.unsigned(&self.bytes[i * self.stride..]);
        Ok((0..self.count).map(read).collect())
    }
}

fn zero_non_finite(values: &mut [f32]) -> bool {
    let mut found = false;
    for value in values {
        if !value.is_finite() {
            (*value, found) = (0.0, true);
        }
    }
    found
}

fn width_of(json: &Json) -> Result<usize> {
    match json.text("type") {
        Some("SCALAR") => Ok(1),
        Some("VEC2") => Ok(2),
        Some("VEC3") => Ok(3),
        Some("VEC4") => Ok(4),
        Some("MAT4") => Ok(16),
        _ => Err(json.problem("`type` must be SCALAR, VEC2, VEC3, VEC4 or MAT4 here")),
    }
}

/// The bytes and stride of `count` elements at an object's `bufferView` and `byteOffset`.
fn elements<'a>(
    document: &'a Document,
    json: &Json,
    size: usize,
    count: usize,
) -> Result<(&'a [u8], usize)> {
    let (view, stride) = document.view(json)?;
    let stride = stride.unwrap_or(size);
    if stride < size {
        let cause = format!("its view's byteStride of {stride} is less than an element's {size}");
        return Err(json.problem(cause));
    }
    let Some(last) = count.checked_sub(1) else {
        return Ok((&[], size));
    };
    let start = json.whole("byteOffset")?.unwrap_or(0);
    let end = last
        .saturating_mul(stride)
        .saturating_add(size)
        .saturating_add(start);
    let bytes = view.get(start..end).ok_or_else(|| {
        json.problem(format!(
            "it ends at byte {end}, past the {} of its buffer view",
            view.len()
        ))
    })?;
    Ok((bytes, stride))
}

/// Packs the stored elements, or zeros, and writes the sparse ones over them.
fn densify(
    document: &Document,
    json: &Json,
    stored: Option<(&[u8], usize)>,
    size: usize,
    count: usize,
) -> Result<Vec<u8>> {
    let mut patch = None;
    if let Some(sparse) = json.get("sparse") {
        let listed = sparse.required_whole("count")?;
        let indices = sparse.require("indices")?;
        let component = Component::of(&indices)?;
        let indices = elements(document, &indices, component.size(), listed)?;
        let values = elements(document, &sparse.require("values")?, size, listed)?;
        if listed > count {
            return Err(sparse.problem(format!("it replaces {listed} of {count} elements")));
        }
        patch = Some((component, indices, values));
    }
    document
        .budget
        .charge(count, size)
        .map_err(|p: Problem| p.at(json.place()))?;
    let mut dense = vec![0; count * size];
    if let Some((bytes, stride)) = stored {
        for (out, element) in dense.chunks_exact_mut(size).zip(bytes.chunks(stride)) {
            out.copy_from_slice(&element[..size]);
        }
    }
    if let Some((component, (indices, index_stride), (values, value_stride))) = patch {
        for (index, value) in indices
            .chunks(index_stride)
            .zip(values.chunks(value_stride))
        {
            let index = component.unsigned(index) as usize;
            if index >= count {
                return Err(json.problem(format!("sparse index {index} is not below {count}")));
            }
            dense[index * size..][..size].copy_from_slice(&value[..size]);
        }
    }
    Ok(dense)
}
