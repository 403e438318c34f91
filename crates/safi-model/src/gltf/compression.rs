//! Draco and meshopt geometry.

use std::borrow::Cow;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};
use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};

use super::accessor::{Accessor, Component};
use super::document::Document;
use super::json::Json;
use crate::error::{Problem, Result, guard_decoder};

/// The best that meshopt can do is a few control bits for each block of 256 bytes.
const MESHOPT_BEST_RATIO: usize = 1024;

pub(super) fn meshopt_extension<'a>(view: &Json<'a>) -> Option<Json<'a>> {
    view.extension("EXT_meshopt_compression")
        .or_else(|| view.extension("KHR_meshopt_compression"))
}

pub(super) fn unpack_meshopt(document: &Document, json: &Json) -> Result<Vec<u8>> {
    let source = document.buffer_range(json)?;
    let (count, stride) = (
        json.required_whole("count")?,
        json.required_whole("byteStride")?,
    );
    let unpack = || {
        if count.saturating_mul(stride) / MESHOPT_BEST_RATIO > source.len() {
            return Err(Problem::malformed(format!(
                "too little data for {count} elements"
            )));
        }
        document.budget.charge(count, stride)?;
        let mut bytes = vec![0; count * stride];
        let mode = MeshoptMode::from_name(json.text("mode").unwrap_or_default());
        let filter = MeshoptFilter::from_name(json.text("filter").unwrap_or("NONE"));
        mode.and_then(|mode| decode_buffer_view(&mut bytes, source, mode, filter?, count, stride))
            .map_err(Problem::malformed)?;
        Ok(bytes)
    };
    guard_decoder(unpack).map_err(|problem| problem.at(json.place()))
}

/// A decoded Draco primitive.
pub(super) struct Draco<'a> {
    ids: Json<'a>,
    mesh: draco_core::Mesh,
}

impl<'a> Draco<'a> {
    pub(super) fn decode(document: &Document, primitive: &Json<'a>) -> Result<Option<Self>> {
        let Some(json) = primitive.extension("KHR_draco_mesh_compression") else {
            return Ok(None);
        };
        let (source, _) = document.view(&json)?;
        let left = document.budget.left();
        // The decoder's tables take about this much for each face and point.
        let limits = DecodeLimits::default()
            .with_max_faces(left / 128)
            .with_max_points(left / 64)
            .with_max_decoded_bytes(left);
        let decode = || {
            let mut mesh = draco_core::Mesh::new();
            let mut buffer = DecoderBuffer::new(source).with_limits(limits);
            match MeshDecoder::new().decode(&mut buffer, &mut mesh) {
                Ok(()) => Ok(mesh),
                Err(e) if e.kind() == ErrorKind::LimitExceeded => Err(document.budget.exceeded()),
                Err(e) => Err(Problem::malformed(format!(
                    "the Draco data is damaged ({e})"
                ))),
            }
        };
        let mesh = guard_decoder(decode).map_err(|problem| problem.at(json.place()))?;
        Ok(Some(Self {
            ids: json.require("attributes")?,
            mesh,
        }))
    }

    pub(super) fn counts(&self) -> (usize, usize) {
        (self.mesh.num_points(), self.mesh.num_faces() * 3)
    }

    pub(super) fn indices(&self) -> Vec<u32> {
        self.mesh
            .faces()
            .iter()
            .flatten()
            .map(|point| point.0)
            .collect()
    }

    /// The attribute `name`, if the stream holds it. Its accessor says how to scale integers.
    pub(super) fn attribute(
        &self,
        document: &'a Document,
        attributes: &Json,
        name: &str,
    ) -> Result<Option<Accessor<'a>>> {
        let Some(id) = self.ids.whole(name)? else {
            return Ok(None);
        };
        let attribute = u32::try_from(id)
            .ok()
            .and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute
            .filter(|attribute| (1..=4).contains(&attribute.num_components()))
            .ok_or_else(|| self.ids.problem(format!("the Draco data lacks {name}")))?;
        let index = attributes.required_link(name, &document.root, "accessors")?;
        let json = document.root.item("accessors", index)?;
        let (count, width) = (
            self.mesh.num_points(),
            usize::from(attribute.num_components()),
        );
        let mut values = guard_decoder(|| Ok(attribute.read_f32s(count, width)))?;
        values.resize(count * width, 0.0);
        let integers = !matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        if integers && (json.flag("normalized") || name == "COLOR_0") {
            let unit = Component::of(&json)?.unit();
            values
                .iter_mut()
                .for_each(|value| *value = (*value / unit).max(-1.0));
        }
        Ok(Some(Accessor {
            json,
            bytes: Cow::Owned(
                values
                    .iter()
                    .flat_map(|value| value.to_le_bytes())
                    .collect(),
            ),
            stride: width * 4,
            component: Component::F32,
            width,
            count,
            normalized: false,
        }))
    }
}
