//! Turning shapes, points and triangles into the solver's geometry.

use std::sync::{Arc, Mutex, PoisonError};

use rapier3d::parry::shape::{Ball, Capsule, Cone, Cuboid, Cylinder, SharedShape, TriMeshFlags};
use rustc_hash::FxHashMap;
use safi_core::ecs::{Component, World};
use safi_core::glam::Vec3;
use safi_core::{Geometry, Shape, Triangles};

use crate::error::{Amount, Problem, require, require_finite, require_zero_or_more};
use crate::stretch::Stretch;

/// How many sides stand for a circle when uneven scale makes it an ellipse.
const SIDES: u32 = 24;

#[derive(Clone)]
pub(crate) enum Source {
    Solid(Shape),
    Points(Arc<[Vec3]>),
    Hull(Geometry),
    Mesh(Geometry),
    Heights(Arc<crate::HeightField>),
}

impl PartialEq for Source {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Solid(a), Self::Solid(b)) => a == b,
            (Self::Points(a), Self::Points(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Heights(a), Self::Heights(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Hull(a), Self::Hull(b)) | (Self::Mesh(a), Self::Mesh(b)) => a.same_as(b),
            _ => false,
        }
    }
}

/// All that decides a collider's geometry. It is cheap to make and to compare.
#[derive(Clone, PartialEq)]
pub(crate) struct Form {
    pub(crate) source: Source,
    pub(crate) stretch: Stretch,
}

/// The geometry made from models, so that all copies of a model, the step and the queries share it.
#[derive(Component, Clone, Default)]
#[component(transient, path = "safi::ModelForms")]
pub(crate) struct ModelForms(Arc<Mutex<Built>>);

/// The source, whether it is a hull, and the stretch's bits.
type Key = (usize, bool, [[u32; 3]; 3]);

#[derive(Default)]
struct Built {
    /// The form keeps its source alive, so that no other can take its key.
    shapes: FxHashMap<Key, (Form, Result<SharedShape, Problem>)>,
    /// How many more can be added before those that are no longer used are dropped.
    until_sweep: usize,
}

impl ModelForms {
    pub(crate) fn build(&self, form: &Form) -> Result<SharedShape, Problem> {
        let address = match &form.source {
            Source::Hull(geometry) | Source::Mesh(geometry) => geometry.source_id(),
            Source::Heights(field) => Arc::as_ptr(field).addr(),
            _ => return form.build_anew(),
        };
        let is_hull = matches!(form.source, Source::Hull(_));
        let key = (address, is_hull, form.stretch.to_bits());
        let cache = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, built)) = cache.shapes.get(&key) {
            return built.clone();
        }
        cache.until_sweep = cache.until_sweep.checked_sub(1).unwrap_or_else(|| {
            let is_used = |shape: &SharedShape| Arc::strong_count(&shape.0) > 1;
            (cache.shapes).retain(|_, (_, built)| built.as_ref().is_ok_and(is_used));
            cache.shapes.len() / 16
        });
        let built = form.build_anew();
        cache.shapes.insert(key, (form.clone(), built.clone()));
        built
    }
}

impl Form {
    pub(crate) fn build(&self, world: &World) -> Result<SharedShape, Problem> {
        let forms = world.singleton::<ModelForms>();
        forms.map_or_else(|| self.build_anew(), |forms| forms.build(self))
    }

    fn build_anew(&self) -> Result<SharedShape, Problem> {
        match &self.source {
            Source::Solid(shape) => solid(*shape, self.stretch),
            Source::Points(points) => hull(points, self.stretch),
            Source::Hull(geometry) => hull(&geometry.triangles().positions, self.stretch),
            Source::Mesh(geometry) => mesh(geometry.triangles(), self.stretch),
            Source::Heights(field) => field
                .check()
                .and_then(|()| mesh(field.triangles(), self.stretch)),
        }
    }
}

fn require_size(size: Vec3) -> Result<(), Problem> {
    let ok = size.all(|side| (1e-4..=1e6).contains(&side));
    require(
        ok,
        "its collider's size",
        size,
        "between 0.0001 and 1e6 m each way",
    )
}

pub(crate) fn solid(shape: Shape, stretch: Stretch) -> Result<SharedShape, Problem> {
    let scale = stretch.scale.abs();
    let size = shape.size() * scale;
    require_size(size)?;
    let half = size / 2.0;
    let alike = |a: f32, b: f32| (a - b).abs() <= 1e-5 * a;
    let round = !stretch.is_sheared() && alike(scale.x, scale.z);
    let upside_down = stretch.scale.y < 0.0;
    let even = round && alike(scale.x, scale.y);
    let (corners, _) = match shape {
        Shape::Sphere { .. } if even => return Ok(SharedShape::ball(half.x)),
        Shape::Sphere { radius } => Ball::new(radius).to_trimesh(SIDES, SIDES / 2),
        Shape::Capsule { radius, length } => {
            require_zero_or_more("its capsule's length", length)?;
            if even {
                return Ok(SharedShape::capsule_y(length * scale.y / 2.0, half.x));
            }
            Capsule::new_y(length / 2.0, radius).to_trimesh(SIDES, SIDES / 2)
        }
        Shape::Cylinder { .. } if round => return Ok(SharedShape::cylinder(half.y, half.x)),
        Shape::Cylinder { radius, height } => Cylinder::new(height / 2.0, radius).to_trimesh(SIDES),
        Shape::Cone { .. } if round && !upside_down => {
            return Ok(SharedShape::cone(half.y, half.x));
        }
        Shape::Cone { radius, height } => Cone::new(height / 2.0, radius).to_trimesh(SIDES),
        _ if stretch.is_sheared() => Cuboid::new(shape.size() / 2.0).to_trimesh(),
        _ => return Ok(SharedShape::cuboid(half.x, half.y, half.z)),
    };
    hull(&corners, stretch)
}

fn scaled(points: &[Vec3], stretch: Stretch) -> Result<Vec<Vec3>, Problem> {
    let points = points.iter().map(|point| stretch.apply(*point));
    let checked = |point| require_finite("a corner of its collider", point).map(|()| point);
    points.map(checked).collect()
}

fn hull(points: &[Vec3], stretch: Stretch) -> Result<SharedShape, Problem> {
    let flat = || Problem::new("its convex collider needs four points that are not in one plane");
    let points = scaled(points, stretch)?;
    if !has_volume(&points) {
        return Err(flat());
    }
    let shape = SharedShape::convex_hull(&points).ok_or_else(flat)?;
    require_size(shape.compute_local_aabb().extents())?;
    Ok(shape)
}

/// Grows a tetrahedron from the points that are farthest apart, and sees if it has any thickness.
fn has_volume(points: &[Vec3]) -> bool {
    let Some(&first) = points.first() else {
        return false;
    };
    let farthest = |distance: &dyn Fn(Vec3) -> f32| {
        let offsets = points.iter().map(|point| *point - first);
        offsets
            .max_by(|a, b| distance(*a).total_cmp(&distance(*b)))
            .unwrap_or_default()
    };
    let span = farthest(&Vec3::length);
    let along = span.normalize_or_zero();
    let normal = along
        .cross(farthest(&|offset| along.cross(offset).length()))
        .normalize_or_zero();
    normal
        .dot(farthest(&|offset| normal.dot(offset).abs()))
        .abs()
        > 1e-5 * span.length()
}

fn mesh(triangles: Triangles, stretch: Stretch) -> Result<SharedShape, Problem> {
    let positions = scaled(&triangles.positions, stretch)?;
    let mut indices = triangles.indices;
    if let Some(index) = indices
        .iter()
        .flatten()
        .find(|index| **index as usize >= positions.len())
    {
        let count = positions.len();
        return Err(Problem::new(format!(
            "its mesh collider uses corner {index}, but has only {count}"
        )));
    }
    indices.retain(|triangle| {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        (b - a).cross(c - a).try_normalize().is_some()
    });
    // Without this flag, things that roll or slide bump on the seams between triangles.
    SharedShape::trimesh_with_flags(
        positions,
        indices,
        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
    )
    .map_err(|_| Problem::new("its mesh collider has no triangle with any area"))
}
