//! An entity's triangles, for crates that know nothing of models.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use safi_ecs::save::{SaveAs, SaveReader, SaveWriter};
use safi_ecs::{BoxError, Component};
use serde::{Deserialize, Serialize};

/// Bare triangles, wound counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Triangles {
    /// The corners.
    pub positions: Vec<Vec3>,
    /// Three indices into `positions` for each triangle.
    pub indices: Vec<[u32; 3]>,
}

/// Something that can give its surface as triangles.
pub trait GeometrySource: Send + Sync + 'static {
    /// The surface, the same on every call.
    fn triangles(&self) -> Triangles;
}

impl GeometrySource for Triangles {
    fn triangles(&self) -> Triangles {
        self.clone()
    }
}

/// The surface of an entity's model or mesh, from which physics makes a collider. The engine adds
/// it once the model has loaded.
#[derive(Component, Clone)]
#[component(internal, path = "safi::Geometry")]
pub struct Geometry(Arc<dyn GeometrySource>);

impl Geometry {
    /// Shares `source`. Nothing is copied until [`triangles`](Self::triangles) is called.
    pub fn new(source: Arc<impl GeometrySource>) -> Self {
        Self(source)
    }

    /// The surface at rest, in the entity's space. Each call copies it.
    pub fn triangles(&self) -> Triangles {
        self.0.triangles()
    }

    /// A number that tells its source from every other one that is alive.
    pub fn source_id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Whether both come from the very same source.
    pub fn same_as(&self, other: &Self) -> bool {
        std::ptr::addr_eq(Arc::as_ptr(&self.0), Arc::as_ptr(&other.0))
    }
}

/// A number for each source that a save has met. Its snapshot keeps them alive.
#[derive(Default)]
struct Numbers(HashMap<usize, u32>);

/// The sources by those numbers, and whether each is as it was when it was saved.
#[derive(Default)]
struct Sources(HashMap<u32, (Geometry, bool)>);

impl Geometry {
    /// For a [`SaveAs`] type that holds the source, and is saved earlier: its number in this save,
    /// and whether that is new. Geometries with that source are then saved as the number alone.
    pub fn number_in(&self, writer: &mut SaveWriter) -> (u32, bool) {
        let numbers = &mut writer.shared::<Numbers>().0;
        let next = numbers.len() as u32;
        let number = *numbers.entry(self.source_id()).or_insert(next);
        (number, number == next)
    }

    /// When such a type is loaded: makes this the geometry with that number. `is_same` says whether
    /// it has the triangles that it had then.
    pub fn load_as(self, number: u32, is_same: bool, reader: &mut SaveReader) {
        reader.shared::<Sources>().0.insert(number, (self, is_same));
    }

    /// The geometry that was saved as `data`, and whether it has the triangles that it had then.
    pub fn load_and_compare(
        (number, triangles): <Self as SaveAs>::Data,
        reader: &mut SaveReader,
    ) -> (Self, bool) {
        let known = reader
            .shared::<Sources>()
            .0
            .entry(number)
            .or_insert_with(|| {
                // With no triangles, a migration has removed its source.
                let is_same = triangles.is_some();
                (Self::new(Arc::new(triangles.unwrap_or_default())), is_same)
            });
        known.clone()
    }
}

impl SaveAs for Geometry {
    type Data = (u32, Option<Triangles>);
    const ORDER: u8 = 64;

    fn save(&self, writer: &mut SaveWriter) -> Result<Self::Data, BoxError> {
        let (number, is_new) = self.number_in(writer);
        Ok((number, is_new.then(|| self.triangles())))
    }

    fn load(data: Self::Data, reader: &mut SaveReader) -> Result<Self, BoxError> {
        Ok(Self::load_and_compare(data, reader).0)
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry").finish_non_exhaustive()
    }
}
