//! Levels of detail: simpler triangles for what is small in the picture, and for shadows.

use std::sync::OnceLock;

use rayon::prelude::*;
use safi_draw::model::Mesh;
use wgpu::BufferUsages;

use crate::buffer::filled;
use crate::camera::Camera;
use crate::features::Features;
use crate::instances::Resident;
use crate::meshes::GpuMesh;
use crate::occlusion::SMALLEST_OCCLUDER;
use crate::{Gpu, simplify};

/// The mesh itself, and three simpler ones.
pub(crate) const LEVELS: usize = 4;
/// How far each of those may be off, as a share of the mesh's radius.
const ERRORS: [f32; LEVELS - 1] = [1.0 / 64.0, 1.0 / 24.0, 1.0 / 8.0];
/// A level is drawn once it is off by less than this many pixels, so that no change shows.
const PIXEL_ERROR: f32 = 1.0;
/// A batch with fewer triangles in all is drawn as it is.
const WORTHWHILE_TRIANGLES: usize = 16_384;
/// A mesh that is edited in every frame is new in each, and must not be simplified each time. One
/// counts as lasting after this many frames, or at once with this many instances.
const LASTING_FRAMES: u32 = 30;
const LASTING_COPIES: usize = 16;

/// Caster 0 has the mesh's exact shape. Each of the others may be twice as far off as the one before.
const CASTERS: usize = 9;
/// How far a caster may be off, in texels of the shadow map.
const TEXEL_ERROR: f32 = 0.5;

pub(crate) struct Indices {
    pub(crate) buffer: wgpu::Buffer,
    pub(crate) count: u32,
}

impl Indices {
    fn new(gpu: &Gpu, indices: &[u32]) -> Self {
        Self {
            buffer: filled(gpu, "simpler indices", BufferUsages::INDEX, indices),
            count: indices.len() as u32,
        }
    }
}

/// Which of a mesh's index lists a draw uses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Level(usize),
    Caster(usize),
}

impl Detail {
    pub(crate) const FULL: Self = Self::Level(0);
}

#[derive(Default)]
pub(crate) struct Details {
    /// Each with its error, coarsest last. A level that would save little is left out.
    levels: OnceLock<Vec<(f32, Indices)>>,
    /// These need only positions. Each is made when it is first drawn.
    casters: [OnceLock<Indices>; CASTERS],
}

impl Details {
    /// `None` stands for the mesh's own indices.
    pub(crate) fn get(&self, detail: Detail) -> Option<&Indices> {
        match detail {
            Detail::Level(level) => Some(&self.levels.get()?.get(level.checked_sub(1)?)?.1),
            Detail::Caster(nth) => self.casters[nth].get(),
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        let levels = self
            .levels
            .get()
            .into_iter()
            .flatten()
            .map(|level| &level.1);
        let all = levels.chain(self.casters.iter().filter_map(OnceLock::get));
        all.map(|indices| indices.buffer.size()).sum()
    }
}

fn is_worthwhile(resident: &Resident) -> bool {
    let is_lasting = resident.frames >= LASTING_FRAMES || resident.spheres.len() >= LASTING_COPIES;
    is_lasting && resident.triangles() >= WORTHWHILE_TRIANGLES
}

fn has_levels(resident: &Resident) -> bool {
    is_worthwhile(resident)
        && !resident
            .features
            .intersects(Features::MASK | Features::SORTED | Features::MOVED)
}

pub(crate) fn lacks_levels(resident: &Resident) -> bool {
    has_levels(resident) && resident.mesh.details.levels.get().is_none()
}

pub(crate) fn make_levels(gpu: &Gpu, mesh: &Mesh, own: &GpuMesh) {
    let errors = ERRORS.par_iter().filter(|_| simplify::can_simplify(mesh));
    let simpler = |&error: &f32| (error, simplify::surface(mesh, own, error * own.radius()));
    let (mut all, mut count): (Vec<_>, _) = (errors.map(simpler).collect(), mesh.indices.len());
    all.retain(|(_, indices)| {
        let saves = indices.len() < count * 4 / 5;
        count = if saves { indices.len() } else { count };
        saves
    });
    let upload = |(error, indices): &(f32, Vec<u32>)| (*error, Indices::new(gpu, indices));
    own.details
        .levels
        .get_or_init(|| all.iter().map(upload).collect());
}

/// An instance takes each simpler level once its radius is below this share of half the picture's
/// height. It is 0 for a level that the batch lacks.
pub(crate) fn level_sizes(resident: &Resident, view: &Camera) -> [f32; LEVELS - 1] {
    let levels = (resident.mesh.details.levels.get()).filter(|_| has_levels(resident));
    let pixel = 2.0 / view.size.y as f32;
    let stretch = resident.extent.stretch_squared.sqrt() * resident.mesh.radius();
    std::array::from_fn(|nth| {
        let error = levels.and_then(|levels| Some(levels.get(nth)?.0 * stretch));
        // An occluder's depth is drawn in full detail, and its colour must match that.
        error.map_or(0.0, |error| {
            (PIXEL_ERROR * pixel / error).min(0.99 * SMALLEST_OCCLUDER)
        })
    })
}

/// Makes the coarsest caster that a shadow map with texels of this width cannot tell from the mesh.
pub(crate) fn caster(gpu: &Gpu, resident: &Resident, mesh: &Mesh, texel: f32) -> Detail {
    let features = resident.features.silhouette(Features::SHADOW_PASS);
    let needs_vertices = features.intersects(Features::SURFACE | Features::MORPH);
    if needs_vertices || !is_worthwhile(resident) || mesh.triangles() >= simplify::TRIANGLES.end {
        return Detail::FULL;
    }
    let own = &*resident.mesh;
    let tolerance = TEXEL_ERROR * texel / resident.extent.scale_squared.sqrt();
    let error = |nth: usize| own.radius() * ERRORS[LEVELS - 2] / (1 << (CASTERS - 1 - nth)) as f32;
    let nth = (1..CASTERS).rfind(|&nth| simplify::can_simplify(mesh) && error(nth) <= tolerance);
    own.details.casters[nth.unwrap_or(0)].get_or_init(|| {
        let coarse = nth.map(|nth| simplify::shape(mesh, own, error(nth)));
        Indices::new(gpu, &coarse.unwrap_or_else(|| simplify::welded(mesh)))
    });
    Detail::Caster(nth.unwrap_or(0))
}
