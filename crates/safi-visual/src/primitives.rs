//! The meshes that draw [`Shape`]s. Each fits a unit cube, so all sizes of a shape share a batch.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use glam::{Vec2, Vec3};
use safi_core::Shape;

use crate::Mesh;

static CUBE: LazyLock<Arc<Mesh>> = LazyLock::new(|| Mesh::cuboid(Vec3::ONE).into());
static SPHERE: LazyLock<Arc<Mesh>> = LazyLock::new(|| Mesh::sphere(0.5).into());
static CYLINDER: LazyLock<Arc<Mesh>> = LazyLock::new(|| Mesh::cylinder(0.5, 1.0).into());
static CONE: LazyLock<Arc<Mesh>> = LazyLock::new(|| Mesh::cone(0.5, 1.0).into());
static SQUARE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let mut square = Mesh::plane(Vec2::ONE);
    for vector in square.positions.iter_mut().chain(&mut square.normals) {
        *vector = [vector[0], -vector[2], vector[1]];
    }
    square.into()
});

/// Capsules whose length in diameters rounds to the same one of these steps share a mesh.
const CAPSULE_STEPS: f32 = 32.0;

/// Names a mesh without touching it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Primitive {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Capsule {
        steps: u16,
    },
    /// It faces +Z.
    Square,
}

impl Primitive {
    /// The mesh for a shape, and the scale that gives it the shape's size.
    #[inline]
    pub(crate) fn of(shape: &Shape) -> (Self, Vec3) {
        let size = shape.size();
        match *shape {
            Shape::Sphere { .. } => (Self::Sphere, size),
            Shape::Cylinder { .. } => (Self::Cylinder, size),
            Shape::Cone { .. } => (Self::Cone, size),
            Shape::Capsule { radius, length } => {
                let steps = (length / (2.0 * radius) * CAPSULE_STEPS).round() as u16;
                let height = 1.0 + f32::from(steps) / CAPSULE_STEPS;
                (Self::Capsule { steps }, size.with_y(size.y / height))
            }
            _ => (Self::Cube, size),
        }
    }

    pub(crate) fn mesh(self) -> Arc<Mesh> {
        match self {
            Self::Cube => CUBE.clone(),
            Self::Sphere => SPHERE.clone(),
            Self::Cylinder => CYLINDER.clone(),
            Self::Cone => CONE.clone(),
            Self::Square => SQUARE.clone(),
            Self::Capsule { steps } => capsule(steps),
        }
    }
}

/// Stretching would flatten a capsule's ends, so each proportion has a mesh of its own.
fn capsule(steps: u16) -> Arc<Mesh> {
    static IN_USE: Mutex<BTreeMap<u16, Weak<Mesh>>> = Mutex::new(BTreeMap::new());
    let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    let known = in_use.entry(steps).or_default();
    known.upgrade().unwrap_or_else(|| {
        let mesh = Arc::new(Mesh::capsule(0.5, f32::from(steps) / CAPSULE_STEPS));
        *known = Arc::downgrade(&mesh);
        mesh
    })
}
