//! Keeps the GPU's copy of every batch current, uploading only what changed.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{Affine3A, Vec3A, Vec4};
use rayon::prelude::*;
use safi_draw::model::Mesh;
use safi_draw::{Batch, BatchId, DrawList, Instance};
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::cache::Cache;
use crate::custom::{CustomShaders, Program, Purpose};
use crate::features::Features;
use crate::layouts::Layouts;
use crate::meshes::GpuMesh;
use crate::pipelines::Key;
use crate::poses::{Poses, posed_bounds};
use crate::volume::Aabb;
use crate::{Error, Gpu, Problem, detail, layers};

/// Bounds work, in transforms, that is worth one task on another thread.
const TASK_SIZE: usize = 16_384;

/// A batch stands still once this many frames have left it unchanged.
const STILL_AFTER: u32 = 30;

/// As in lighting.wgsl.
const ROUGHEST_MIRROR: f32 = 0.35;

/// Where some instances are, and which windings they have.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) aabb: Aabb,
    /// Whether any is plain, and whether any is mirrored.
    pub(crate) windings: [bool; 2],
    /// The largest radius of one, and the square of the largest scale along any axis.
    pub(crate) radius: f32,
    pub(crate) scale_squared: f32,
    /// The square of the largest ratio of such a scale to that instance's radius.
    pub(crate) stretch_squared: f32,
}

impl Extent {
    const EMPTY: Self = Self {
        aabb: Aabb::EMPTY,
        windings: [false; 2],
        radius: 0.0,
        scale_squared: 0.0,
        stretch_squared: 0.0,
    };

    fn union(self, other: &Self) -> Self {
        let windings = [0, 1].map(|index| self.windings[index] | other.windings[index]);
        Self {
            aabb: self.aabb.union(other.aabb),
            windings,
            radius: self.radius.max(other.radius),
            scale_squared: self.scale_squared.max(other.scale_squared),
            stretch_squared: self.stretch_squared.max(other.stretch_squared),
        }
    }
}

/// What the renderer holds for one batch.
pub(crate) struct Resident {
    pub(crate) id: BatchId,
    pub(crate) mesh: Arc<GpuMesh>,
    pub(crate) features: Features,
    pub(crate) program: Option<Arc<Program>>,
    /// Whether it blocks light.
    pub(crate) casts: bool,
    pub(crate) receives: bool,
    pub(crate) layer: u8,
    /// Whether any of it can be smooth enough to mirror the scene.
    pub(crate) may_mirror: bool,
    /// The batch's place in the shared buffers.
    pub(crate) first: u32,
    capacity: u32,
    /// The batch's revision when it was last uploaded; 0 uploads all of it.
    revision: u64,
    /// Frames since it came.
    pub(crate) frames: u32,
    /// Frames since it last changed, up to [`STILL_AFTER`].
    age: u32,
    /// For each instance a centre and a radius, negative if mirrored and 0 if not to be drawn.
    pub(crate) spheres: Vec<Vec4>,
    /// A small batch's go to the GPU only if it is culled there.
    spheres_are_uploaded: AtomicBool,
    chunks: Vec<Extent>,
    pub(crate) extent: Extent,
    pub(crate) poses: Option<Poses>,
}

pub(crate) struct Instances {
    meshes: Cache<Mesh, Result<Option<Arc<GpuMesh>>, Problem>>,
    /// By [`BatchId::index`].
    pub(crate) residents: Vec<Option<Resident>>,
    pub(crate) buffer: Buffer,
    pub(crate) spheres: Buffer,
    /// The first place in the buffers that no batch has had.
    end: u64,
    /// Grows whenever anything is added, moved or removed.
    pub(crate) revision: u64,
    /// Grows whenever a batch comes to stand still, or stops doing so.
    pub(crate) still_revision: u64,
    pub(crate) bounds: Aabb,
    /// Instances sent by the last [`update`](Self::update).
    pub(crate) uploaded: usize,
}

impl Instances {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            meshes: Cache::default(),
            residents: Vec::new(),
            buffer: Buffer::new(
                gpu,
                "the size of all instances in bytes",
                BufferUsages::STORAGE,
            ),
            spheres: Buffer::new(
                gpu,
                "the size of all bounds in bytes",
                BufferUsages::STORAGE,
            ),
            end: 0,
            revision: 0,
            still_revision: 0,
            bounds: Aabb::EMPTY,
            uploaded: 0,
        }
    }

    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        list: &DrawList,
        shaders: &mut CustomShaders,
    ) -> Result<(), Error> {
        for slot in &mut self.residents {
            if let Some(gone) =
                slot.take_if(|resident| list.get(resident.id).is_none_or(Batch::is_empty))
            {
                self.revision += 1;
                self.still_revision += u64::from(gone.is_still());
            }
        }
        self.meshes.sweep();
        for batch in list.batches().filter(|batch| !batch.is_empty()) {
            self.admit(gpu, batch, shaders);
        }
        self.make_room(gpu, list)?;

        (self.bounds, self.uploaded) = (Aabb::EMPTY, 0);
        for resident in self.residents.iter_mut().flatten() {
            let Some(batch) = list.get(resident.id) else {
                continue;
            };
            let (was_still, has_changed) =
                (resident.is_still(), resident.revision != batch.revision());
            resident.frames = resident.frames.saturating_add(1);
            resident.age = match has_changed || resident.has_animated_holes() {
                true => 0,
                false => STILL_AFTER.min(resident.age + 1),
            };
            self.still_revision += u64::from(was_still != resident.is_still());
            if has_changed {
                self.revision += 1;
                resident.upload_poses(gpu, layouts, batch)?;
                resident.spheres.resize(batch.len(), Vec4::ZERO);
                resident
                    .chunks
                    .resize(batch.len().div_ceil(Batch::CHUNK), Extent::EMPTY);
                let is_large = batch.len() > crate::plan::MAX_CPU_CULLED;
                resident.spheres_are_uploaded.store(is_large, Relaxed);
                for range in changes(batch, resident.revision) {
                    resident.measure(batch, range.clone());
                    let first = resident.first as usize + range.start;
                    self.buffer
                        .write(gpu, first, &batch.instances()[range.clone()]);
                    if is_large {
                        self.spheres
                            .write(gpu, first, &resident.spheres[range.clone()]);
                    }
                    self.uploaded += range.len();
                }
                resident.extent = resident.chunks.iter().fold(Extent::EMPTY, Extent::union);
                resident.revision = batch.revision();
            }
            self.bounds = self.bounds.union(resident.extent.aabb);
        }
        self.make_levels(gpu, list);
        Ok(())
    }

    fn make_levels(&self, gpu: &Gpu, list: &DrawList) {
        let lacking = self
            .residents
            .iter()
            .flatten()
            .filter(|one| detail::lacks_levels(one));
        let mut meshes: Vec<_> = lacking
            .filter_map(|one| Some((list.get(one.id)?.mesh(), &one.mesh)))
            .collect();
        meshes.sort_unstable_by_key(|(mesh, _)| Arc::as_ptr(mesh));
        meshes.dedup_by_key(|(mesh, _)| Arc::as_ptr(mesh));
        (meshes.par_iter()).for_each(|(mesh, own)| detail::make_levels(gpu, mesh, own));
    }

    fn admit(&mut self, gpu: &Gpu, batch: &Batch, shaders: &mut CustomShaders) {
        let index = batch.id().index();
        if index >= self.residents.len() {
            self.residents.resize_with(index + 1, || None);
        }
        if self.residents[index].is_some() {
            return;
        }
        let upload = || GpuMesh::new(gpu, batch.mesh()).map(|mesh| mesh.map(Arc::new));
        let Ok(Some(mesh)) = self.meshes.get_or_make(batch.mesh(), upload) else {
            return;
        };
        let custom = batch.material().custom.as_ref();
        let program = custom.and_then(|custom| shaders.program(&custom.shader, Purpose::Material));
        let (material, features) = (batch.material(), Features::of(batch, program.as_deref()));
        self.residents[index] = Some(Resident {
            id: batch.id(),
            mesh: mesh.clone(),
            features,
            program,
            casts: material.casts_shadows
                && !features.intersects(Features::LINES | Features::POINTS | Features::BILLBOARD)
                && !layers::is_clear(material),
            receives: material.receives_shadows,
            layer: material.render_layer,
            may_mirror: material.roughness < ROUGHEST_MIRROR
                || features.intersects(
                    Features::METALLIC_ROUGHNESS_MAP | Features::CLEARCOAT | Features::CUSTOM,
                ),
            first: 0,
            capacity: 0,
            revision: 0,
            frames: 0,
            age: 0,
            spheres: Vec::new(),
            spheres_are_uploaded: AtomicBool::new(false),
            chunks: Vec::new(),
            extent: Extent::EMPTY,
            poses: None,
        });
    }

    /// Moves a batch that has outgrown its place to the end, and packs them all again when the
    /// buffers are full or mostly unused.
    fn make_room(&mut self, gpu: &Gpu, list: &DrawList) -> Result<(), Error> {
        const STRIDE: u64 = size_of::<Instance>() as u64;
        let len = |resident: &Resident| list.get(resident.id).map_or(0, Batch::len) as u64;
        let total: u64 = self.residents.iter().flatten().map(len).sum();
        // The second limit is that of one dispatch of the culling shader, with room to spare.
        let limit = (gpu.max_storage_bytes() / STRIDE).min(1 << 23);
        Error::check_limit("the number of instances", total, limit)?;
        let slack = u64::from(total + total / 4 <= limit);
        let place = |resident: &mut Resident, end: &mut u64| {
            let capacity = len(resident) + len(resident) / 4 * slack;
            (resident.first, resident.capacity, resident.revision) =
                (*end as u32, capacity as u32, 0);
            *end += capacity;
        };

        for resident in self.residents.iter_mut().flatten() {
            if len(resident) > resident.capacity.into() {
                place(resident, &mut self.end);
            }
        }
        let room = self.buffer.raw.size() / STRIDE;
        if self.end > room || room > 65_536 && total < room / 16 {
            self.end = 0;
            for resident in self.residents.iter_mut().flatten() {
                place(resident, &mut self.end);
            }
            // Spare room at the end keeps batches that come and go from repacking the rest.
            self.buffer
                .fit(gpu, (self.end + self.end / 8 + 256).min(limit) * STRIDE)?;
            self.spheres.fit(
                gpu,
                self.buffer.raw.size() / STRIDE * size_of::<Vec4>() as u64,
            )?;
        }
        Ok(())
    }

    /// Makes sure that the GPU can cull a batch, however small.
    pub(crate) fn upload_spheres(&self, gpu: &Gpu, resident: &Resident) {
        if !resident.spheres_are_uploaded.swap(true, Relaxed) {
            (self.spheres).write(gpu, resident.first as usize, &resident.spheres);
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.meshes.values().filter_map(|mesh| mesh.as_ref().err())
    }

    pub(crate) fn mesh_bytes(&self) -> u64 {
        self.meshes
            .values()
            .flatten()
            .flatten()
            .map(|mesh| mesh.bytes())
            .sum()
    }
}

/// The changed ranges, with small gaps bridged: each upload has a cost of its own.
fn changes(batch: &Batch, revision: u64) -> impl Iterator<Item = Range<usize>> {
    let mut ranges = batch.changed_since(revision).peekable();
    std::iter::from_fn(move || {
        let mut range = ranges.next()?;
        while let Some(next) = ranges.next_if(|next| next.start - range.end <= 2 * Batch::CHUNK) {
            range.end = next.end;
        }
        Some(range)
    })
}

impl Resident {
    pub(crate) fn is_still(&self) -> bool {
        self.age == STILL_AFTER
    }

    /// Whether a custom shader decides its shadow's shape, which can then change at any time.
    pub(crate) fn has_animated_holes(&self) -> bool {
        (self.features.silhouette(Features::SHADOW_PASS)).contains(Features::CUSTOM)
    }

    /// The index and the sphere of each instance that reaches into a sphere.
    pub(crate) fn within(&self, centre: Vec3A, radius: f32) -> impl Iterator<Item = (usize, Vec4)> {
        let reaches = move |extent: &Extent| {
            let nearest = centre.max(extent.aabb.min).min(extent.aabb.max);
            nearest.distance_squared(centre) < radius * radius
        };
        let chunks = &self.chunks[..self.chunks.len() * usize::from(reaches(&self.extent))];
        let near = (chunks
            .iter()
            .zip(self.spheres.chunks(Batch::CHUNK))
            .enumerate())
        .filter(move |(_, (extent, _))| reaches(extent))
        .flat_map(|(nth, (_, spheres))| (nth * Batch::CHUNK..).zip(spheres.iter().copied()));
        near.filter(move |(_, sphere)| {
            let apart = Vec3A::from_vec4(*sphere).distance_squared(centre);
            sphere.w != 0.0 && apart < (radius + sphere.w.abs()).powi(2)
        })
    }

    pub(crate) fn triangles(&self) -> usize {
        self.spheres.len() * (self.mesh.index_count as usize / 3)
    }

    /// The pipeline that draws this batch with `features`, and the program that it needs.
    pub(crate) fn pipeline(&self, features: Features) -> (Key, Option<&Arc<Program>>) {
        let program = self
            .program
            .as_ref()
            .filter(|_| features.contains(Features::CUSTOM));
        (
            Key::Mesh(features, program.map_or(0, |program| program.id)),
            program,
        )
    }

    /// Works out the spheres and extents of `range`, which starts on a chunk.
    fn measure(&mut self, batch: &Batch, range: Range<usize>) {
        let (mesh, features) = (&*self.mesh, self.features);
        let reach = crate::camera::sane(batch.material().custom_reach, 0.0, 1e9, 0.0);
        let measure_chunk = |(chunk, (spheres, extent)): (usize, (&mut [Vec4], &mut Extent))| {
            let mut found = Extent::EMPTY;
            for (index, sphere) in (range.start + chunk * Batch::CHUNK..).zip(spheres) {
                let world_from_local = Affine3A::from(batch.instances()[index].world_from_local);
                let (local, flipped) = if features.intersects(Features::POSED) {
                    posed_bounds(mesh, features, batch, index)
                } else {
                    (mesh.bounds, false)
                };
                let (local, world_from_local) = match features.contains(Features::BILLBOARD) {
                    true => local.grown(reach).turned_any_way(world_from_local),
                    false => (local.grown(reach), world_from_local),
                };
                let (centre, radius) = local.sphere(world_from_local);
                // False for a NaN too. Squares of anything larger would overflow.
                if radius > 0.0 && (centre.abs() + radius).cmplt(Vec3A::splat(1e18)).all() {
                    let mirrored = (world_from_local.matrix3.determinant() < 0.0) != flipped;
                    *sphere = centre.extend(if mirrored { -radius } else { radius });
                    found.aabb = found.aabb.union(local.transformed(world_from_local));
                    found.windings[usize::from(mirrored)] = true;
                    let axes = world_from_local.matrix3.transpose();
                    let squares = [axes.x_axis, axes.y_axis, axes.z_axis].map(|row| row * row);
                    let mut scale = (squares[0] + squares[1] + squares[2]).max_element();
                    if features.contains(Features::SKIN) {
                        // Joints can scale it too.
                        scale = scale.max((radius / mesh.radius()).powi(2));
                    }
                    found.stretch_squared = found.stretch_squared.max(scale / (radius * radius));
                    found.radius = found.radius.max(radius);
                    found.scale_squared = found.scale_squared.max(scale);
                } else {
                    *sphere = Vec4::ZERO;
                }
            }
            *extent = found;
        };
        let spheres = &mut self.spheres[range.clone()];
        let extents =
            &mut self.chunks[range.start / Batch::CHUNK..range.end.div_ceil(Batch::CHUNK)];
        let chunks_per_task = (TASK_SIZE / Batch::CHUNK / (1 + batch.joint_count())).max(1);
        if extents.len() > 4 * chunks_per_task {
            let chunks = spheres
                .par_chunks_mut(Batch::CHUNK)
                .zip(extents)
                .enumerate();
            chunks.with_min_len(chunks_per_task).for_each(measure_chunk);
        } else {
            spheres
                .chunks_mut(Batch::CHUNK)
                .zip(extents)
                .enumerate()
                .for_each(measure_chunk);
        }
    }

    fn upload_poses(&mut self, gpu: &Gpu, layouts: &Layouts, batch: &Batch) -> Result<(), Error> {
        if !self.features.intersects(Features::POSED) {
            return Ok(());
        }
        let poses = self.poses.get_or_insert_with(|| Poses::new(gpu));
        if poses.fit(gpu, &self.mesh, batch)? {
            self.revision = 0;
        }
        if self.revision == 0 {
            poses.bind(gpu, layouts, &self.mesh, batch, self.first);
        }
        changes(batch, self.revision).for_each(|range| poses.write(gpu, &self.mesh, batch, range));
        Ok(())
    }
}
