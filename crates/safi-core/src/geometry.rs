//! An entity's triangles, for crates that know nothing of models.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use safi_ecs::Component;

/// Bare triangles, wound counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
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

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry").finish_non_exhaustive()
    }
}
