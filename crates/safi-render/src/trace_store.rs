//! The meshes that rays can meet, side by side in one buffer.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use rayon::prelude::*;
use safi_draw::model::{MaterialData, Mesh};
use safi_draw::{Batch, DrawList};

use crate::buffer::Buffer;
use crate::bvh::Words;
use crate::features::Features;
use crate::instances::{Instances, Resident};
use crate::trace_mesh::{self, TraceMesh};
use crate::{Error, Gpu};

/// The most bytes of meshes, which WebGPU allows on any GPU. That is about 1.5 million triangles.
const MAX_MESH_BYTES: usize = 128 << 20;
/// Room for the meshes to come, since making more moves all the others.
const SPARE_BYTES: usize = 16 << 20;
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

/// A posed mesh would need a new tree in every frame.
pub(crate) fn traced<'a>(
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

pub(crate) struct TraceStore {
    pub(crate) buffer: Buffer,
    /// Whether a mesh is left for a later frame.
    pub(crate) has_deferred: bool,
    all: HashMap<MeshKey, Stored>,
    end: usize,
    /// Frames until a large mesh is taken at once again.
    wary_for: u32,
}

impl TraceStore {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let label = "the size of the traced meshes in bytes";
        Self {
            buffer: Buffer::new(gpu, label, wgpu::BufferUsages::STORAGE),
            has_deferred: false,
            all: HashMap::new(),
            end: 0,
            wary_for: 0,
        }
    }

    /// A batch's mesh and its place, if it is in the buffer.
    pub(crate) fn get(&self, batch: &Batch) -> Option<(&TraceMesh, u32)> {
        let stored = self.all.get(&mesh_key(batch))?;
        Some((&stored.mesh, stored.first?))
    }

    /// Prepares and uploads the meshes that are new. Returns whether the others have new places.
    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        instances: &Instances,
    ) -> Result<bool, Error> {
        self.all.retain(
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
        self.has_deferred = false;
        let mut new = Vec::new();
        for (resident, batch) in traced(list, instances) {
            let triangles = batch.mesh().triangles();
            if self.all.contains_key(&mesh_key(batch)) || triangles * 48 > MAX_MESH_BYTES {
                continue;
            }
            if triangles > QUICK_TRIANGLES && resident.frames == 1 {
                self.wary_for = LASTING_FRAMES;
            }
            if triangles <= QUICK_TRIANGLES || !is_wary || resident.frames >= LASTING_FRAMES {
                new.push(batch);
            } else {
                self.has_deferred = true;
            }
        }
        new.sort_by_key(|batch| mesh_key(batch));
        new.dedup_by_key(|batch| mesh_key(batch));
        new.sort_by_key(|batch| batch.id().index());
        let prepare = |batch: &&Batch| TraceMesh::new(batch.mesh(), batch.material());
        let made: Vec<_> = new.par_iter().map(prepare).collect();
        let needed = self.end + made.iter().map(|mesh| mesh.words.len()).sum::<usize>();
        let mut keys: Vec<_> = new.iter().map(|batch| mesh_key(batch)).collect();
        for (batch, mesh) in new.into_iter().zip(made) {
            let key = mesh_key(batch);
            let material = (key.1 != 0).then(|| Arc::downgrade(batch.material()));
            let source = (Arc::downgrade(batch.mesh()), material);
            self.all.insert(
                key,
                Stored {
                    mesh,
                    first: None,
                    source,
                },
            );
        }

        let must_pack =
            !keys.is_empty() && needed * size_of::<Words>() > self.buffer.raw.size() as usize;
        if must_pack {
            keys = self.all.keys().copied().collect();
            keys.sort_by_key(|key| self.all[key].mesh.words.len());
            let bytes: usize = self
                .all
                .values()
                .map(|one| size_of_val(&*one.mesh.words))
                .sum();
            let bytes = (bytes + SPARE_BYTES).min(MAX_MESH_BYTES) as u64;
            self.buffer.fit(gpu, bytes.min(gpu.max_storage_bytes()))?;
            self.end = 0;
        }
        let room = self.buffer.raw.size() as usize / size_of::<Words>();
        for key in keys {
            if let Some(stored) = self.all.get_mut(&key) {
                let end = self.end + stored.mesh.words.len();
                stored.first = (end <= room).then_some(self.end as u32);
                if end <= room {
                    self.buffer.write(gpu, self.end, &stored.mesh.words);
                    self.end = end;
                }
            }
        }
        Ok(must_pack)
    }
}
