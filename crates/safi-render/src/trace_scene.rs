//! The scene for rays: a large tree of the instances that rest, and a small one of those that do not.
//!
//! An instance is six `Words`: the three rows of its inverse transform, its colour, its glow with
//! whether it is unlit, and its mesh's root and place with whether it has two sides.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{Affine3A, Vec3A};
use rayon::prelude::*;
use safi_draw::model::{AlphaMode, MaterialData, Mesh};
use safi_draw::{Batch, BatchId, DrawList, Instance, PackedAffine};
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::bvh::{Builder, Item, NO_NODE, Words, words};
use crate::features::Features;
use crate::instances::{Instances, Resident};
use crate::trace_mesh::{self, TraceMesh};
use crate::{Error, Gpu};

const STRIDE: usize = 6;
/// An instance's words, and those of the node that it adds to a tree.
const WORDS_EACH: usize = STRIDE + 4;
/// Instances past these counts neither block nor bounce light.
const MAX_RESTING: usize = 500_000;
const MAX_MOVING: usize = 2048;
/// The large tree is made anew once this many instances have come to rest outside it, or have left it
/// in one frame.
const WORTH_REBUILDING: usize = 512;
/// The most bytes of meshes, which WebGPU allows on any GPU. That is about 1.5 million triangles.
const MAX_MESH_BYTES: usize = 128 << 20;
/// A mesh with more triangles than this is too slow to prepare in every frame. Soon after one such,
/// another is taken only once it has lasted a while.
const QUICK_TRIANGLES: usize = 1024;
const LASTING_FRAMES: u32 = 30;

/// The addresses of a mesh, and of its material if that matters.
type MeshKey = (usize, usize);

struct Stored {
    mesh: TraceMesh,
    /// Its place in the buffer, unless that is full.
    first: Option<u32>,
    /// These keep the key's addresses from being used again.
    source: (Weak<Mesh>, Option<Weak<MaterialData>>),
}

/// What the large tree holds of a batch.
struct Filed {
    id: BatchId,
    revision: u64,
    /// Each instance as it was, and its place. It is empty for a batch that has no part in the tree.
    placed: Vec<Option<(Instance, u32)>>,
    /// How many of those are `Some`.
    count: usize,
    /// Frames since the batch could first be traced.
    frames: u32,
}

pub(crate) struct TraceScene {
    pub(crate) mesh_buffer: Buffer,
    /// The small tree's room, and then the large tree.
    pub(crate) buffer: Buffer,
    pub(crate) roots: [u32; 2],
    /// Grows whenever a ray could find something else.
    pub(crate) revision: u64,
    meshes: HashMap<MeshKey, Stored>,
    mesh_end: usize,
    /// Frames until a large mesh is taken at once again.
    wary_for: u32,
    /// By [`BatchId::index`].
    filed: Vec<Option<Filed>>,
    moving: Vec<Words>,
}

/// A posed mesh would need a new tree in every frame.
fn traced<'a>(
    list: &'a DrawList,
    instances: &'a Instances,
) -> impl Iterator<Item = (&'a Resident, &'a Batch)> {
    let residents = instances.residents.iter().flatten();
    (residents.filter(|one| one.casts && !one.features.intersects(Features::POSED)))
        .filter_map(|one| Some((one, list.get(one.id)?)))
}

fn mesh_key(batch: &Batch) -> MeshKey {
    let matters = usize::from(trace_mesh::depends_on(batch.material()));
    (
        Arc::as_ptr(batch.mesh()).addr(),
        Arc::as_ptr(batch.material()).addr() * matters,
    )
}

impl TraceScene {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let buffer = || {
            Buffer::new(
                gpu,
                "the size of the traced scene in bytes",
                BufferUsages::STORAGE,
            )
        };
        Self {
            mesh_buffer: buffer(),
            buffer: buffer(),
            roots: [NO_NODE; 2],
            revision: 0,
            meshes: HashMap::new(),
            mesh_end: 0,
            wary_for: 0,
            filed: Vec::new(),
            moving: Vec::new(),
        }
    }

    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        instances: &Instances,
    ) -> Result<(), Error> {
        if !list.lighting.bounce {
            if self.revision > 0 {
                *self = Self::new(gpu);
            }
            return Ok(());
        }
        let have_meshes_moved = self.store_meshes(gpu, list, instances)?;
        let gone = self.follow(list, instances);
        let resting = traced(list, instances).filter_map(|(resident, batch)| {
            let filed = self.filed[batch.id().index()].as_ref()?;
            (resident.is_still() || filed.frames == 1).then(|| batch.len() - filed.count)
        });
        let room =
            MAX_RESTING.saturating_sub(self.filed.iter().flatten().map(|one| one.count).sum());
        let waiting = resting.sum::<usize>().min(room);
        if self.revision == 0 || have_meshes_moved || gone.len().max(waiting) > WORTH_REBUILDING {
            self.rebuild(gpu, list, instances)?;
        } else if !gone.is_empty() {
            (gone.iter()).for_each(|&at| self.buffer.write(gpu, at as usize + 5, &[[NO_NODE; 4]]));
            self.revision += 1;
        }

        let loose = traced(list, instances).flat_map(|(_, batch)| {
            let filed = self.filed[batch.id().index()].as_ref();
            let filed = filed.filter(|filed| filed.count < batch.len());
            let indices = filed.into_iter().flat_map(move |filed| {
                (0..batch.len()).filter(|&nth| filed.placed.get(nth).is_none_or(Option::is_none))
            });
            indices.map(move |nth| (batch, nth))
        });
        let (root, moving, _) = self.tree(0, &loose.take(MAX_MOVING).collect::<Vec<_>>());
        if moving != self.moving {
            self.buffer.write(gpu, 0, &moving);
            (self.roots[1], self.moving) = (root, moving);
            self.revision += 1;
        }
        Ok(())
    }

    /// Prepares and uploads the meshes that are new. Returns whether the others have new places.
    fn store_meshes(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        instances: &Instances,
    ) -> Result<bool, Error> {
        self.meshes.retain(
            |_,
             Stored {
                 source: (mesh, material),
                 ..
             }| {
                mesh.strong_count() > 0
                    && material.as_ref().is_none_or(|one| one.strong_count() > 0)
            },
        );
        let is_wary = self.wary_for > 0;
        self.wary_for = self.wary_for.saturating_sub(1);
        let mut new = Vec::new();
        for (resident, batch) in traced(list, instances) {
            let triangles = batch.mesh().triangles();
            if self.meshes.contains_key(&mesh_key(batch)) || triangles * 48 > MAX_MESH_BYTES {
                continue;
            }
            if triangles > QUICK_TRIANGLES && resident.frames == 1 {
                self.wary_for = LASTING_FRAMES;
            }
            if triangles <= QUICK_TRIANGLES || !is_wary || resident.frames >= LASTING_FRAMES {
                new.push(batch);
            }
        }
        new.sort_by_key(|batch| mesh_key(batch));
        new.dedup_by_key(|batch| mesh_key(batch));
        new.sort_by_key(|batch| batch.id().index());
        let prepare = |batch: &&Batch| TraceMesh::new(batch.mesh(), batch.material());
        let made: Vec<_> = new.par_iter().map(prepare).collect();
        let needed = self.mesh_end + made.iter().map(|mesh| mesh.words.len()).sum::<usize>();
        let mut keys: Vec<_> = new.iter().map(|batch| mesh_key(batch)).collect();
        for (batch, mesh) in new.into_iter().zip(made) {
            let key = mesh_key(batch);
            let material = (key.1 != 0).then(|| Arc::downgrade(batch.material()));
            let source = (Arc::downgrade(batch.mesh()), material);
            self.meshes.insert(
                key,
                Stored {
                    mesh,
                    first: None,
                    source,
                },
            );
        }

        let must_pack =
            !keys.is_empty() && needed * size_of::<Words>() > self.mesh_buffer.raw.size() as usize;
        if must_pack {
            keys = self.meshes.keys().copied().collect();
            keys.sort_by_key(|key| self.meshes[key].mesh.words.len());
            let bytes: usize = self
                .meshes
                .values()
                .map(|one| size_of_val(&*one.mesh.words))
                .sum();
            let bytes = (bytes + bytes / 2).min(MAX_MESH_BYTES) as u64;
            self.mesh_buffer
                .fit(gpu, bytes.min(gpu.max_storage_bytes()))?;
            self.mesh_end = 0;
        }
        let room = self.mesh_buffer.raw.size() as usize / size_of::<Words>();
        for key in keys {
            if let Some(stored) = self.meshes.get_mut(&key) {
                let end = self.mesh_end + stored.mesh.words.len();
                stored.first = (end <= room).then_some(self.mesh_end as u32);
                if end <= room {
                    self.mesh_buffer
                        .write(gpu, self.mesh_end, &stored.mesh.words);
                    self.mesh_end = end;
                }
            }
        }
        Ok(must_pack)
    }

    /// Takes what has changed or gone out of the large tree, and gives its places.
    fn follow(&mut self, list: &DrawList, instances: &Instances) -> Vec<u32> {
        let mut gone = Vec::new();
        self.filed.resize_with(instances.residents.len(), || None);
        for (filed, resident) in self.filed.iter_mut().zip(&instances.residents) {
            let id = resident.as_ref().map(|one| one.id);
            if let Some(filed) = filed.take_if(|filed| Some(filed.id) != id) {
                gone.extend(filed.placed.iter().flatten().map(|one| one.1));
            }
        }
        for (_, batch) in traced(list, instances) {
            if !self.meshes.contains_key(&mesh_key(batch)) {
                continue;
            }
            let filed = self.filed[batch.id().index()].get_or_insert_with(|| Filed {
                id: batch.id(),
                revision: 0,
                placed: Vec::new(),
                count: 0,
                frames: 0,
            });
            filed.frames = filed.frames.saturating_add(1);
            let since = std::mem::replace(&mut filed.revision, batch.revision());
            if since == filed.revision || filed.count == 0 {
                continue;
            }
            let before = gone.len();
            let past_end = filed.placed.drain(batch.len().min(filed.placed.len())..);
            gone.extend(past_end.flatten().map(|one| one.1));
            for nth in batch.changed_since(since).flatten() {
                let differs = |one: &mut (Instance, u32)| one.0 != batch.instances()[nth];
                let left = filed
                    .placed
                    .get_mut(nth)
                    .and_then(|one| one.take_if(differs));
                gone.extend(left.map(|one| one.1));
            }
            filed.count -= gone.len() - before;
        }
        gone.retain(|&at| at != NO_NODE);
        gone
    }

    fn rebuild(&mut self, gpu: &Gpu, list: &DrawList, instances: &Instances) -> Result<(), Error> {
        let mut members = Vec::new();
        for (resident, batch) in traced(list, instances) {
            if let Some(filed) = &mut self.filed[batch.id().index()] {
                let rests = resident.is_still() || filed.frames == 1;
                let was_placed = |nth: &usize| filed.placed.get(*nth).is_some_and(Option::is_some);
                let indices = (0..batch.len()).filter(|nth| rests || was_placed(nth));
                members.extend(indices.map(|nth| (batch, nth)));
                (filed.placed, filed.count) = (Vec::new(), 0);
            }
        }
        members.truncate(MAX_RESTING);
        let first = MAX_MOVING * WORDS_EACH;
        let (root, words, order) = self.tree(first, &members);
        self.buffer
            .fit(gpu, ((first + words.len()) * size_of::<Words>()) as u64)?;
        self.buffer.write(gpu, first, &words);
        // Those that no ray can meet are filed with no place, or they would wait for ever.
        let mut places = vec![NO_NODE; members.len()];
        for (at, item) in (first as u32..).step_by(STRIDE).zip(order) {
            places[item.1 as usize] = at;
        }
        for ((batch, nth), at) in members.into_iter().zip(places) {
            if let Some(filed) = &mut self.filed[batch.id().index()] {
                filed.placed.resize(batch.len(), None);
                filed.placed[nth] = Some((batch.instances()[nth], at));
                filed.count += 1;
            }
        }
        (self.roots, self.moving) = ([root, NO_NODE], Vec::new());
        self.revision += 1;
        Ok(())
    }

    /// A tree that starts at `first`: its root, its words, and its members in their order.
    fn tree(&self, first: usize, members: &[(&Batch, usize)]) -> (u32, Vec<Words>, Vec<Item>) {
        let (mut all, mut items) = (Vec::with_capacity(members.len()), Vec::new());
        for run in members.chunk_by(|a, b| a.0.id() == b.0.id()) {
            let (batch, material) = (run[0].0, run[0].0.material());
            let stored = &self.meshes[&mesh_key(batch)];
            for &(_, nth) in run {
                let instance = &batch.instances()[nth];
                let own = stored
                    .first
                    .and_then(|at| placement(instance, material, &stored.mesh, at));
                if own.is_some() {
                    let aabb = stored
                        .mesh
                        .bounds
                        .transformed(instance.world_from_local.into());
                    items.push((aabb, all.len() as u32));
                }
                all.push(own.unwrap_or_default());
            }
        }
        let builder = Builder {
            first: first as u32,
            stride: STRIDE as u32,
            leaf_size: 1,
        };
        let (root, nodes) = builder.build(&mut items);
        let sorted = items.iter().flat_map(|item| all[item.1 as usize]);
        (root, sorted.chain(nodes).collect(), items)
    }
}

/// `None` for an instance that no ray can meet.
fn placement(
    instance: &Instance,
    material: &MaterialData,
    mesh: &TraceMesh,
    at: u32,
) -> Option<[Words; STRIDE]> {
    let pose = Affine3A::from(instance.world_from_local);
    let inverse = pose.inverse();
    let is_faded = material.alpha != AlphaMode::Opaque && instance.tint.w < 0.5;
    let is_near = mesh.bounds.sphere(pose).1 + pose.translation.length() < 1e15;
    if mesh.root == NO_NODE || is_faded || !is_near || !inverse.is_finite() {
        return None;
    }
    let [x, y, z] = bytemuck::cast(PackedAffine::from(inverse));
    let sane =
        |color: Vec3A, most| color.map(|channel| crate::camera::sane(channel, 0.0, most, 0.0));
    let color = sane(Vec3A::from_vec4(material.base_color * instance.tint), 1.0);
    let glow = words(
        sane(material.emissive.into(), 1e9),
        f32::from(material.unlit).to_bits(),
    );
    Some([
        x,
        y,
        z,
        words(color, 0),
        glow,
        [mesh.root, at, material.double_sided.into(), 0],
    ])
}
