//! The scene for rays: a large tree of the instances that rest, and a small one of those that do not.
//!
//! An instance is six `Words`: the three rows of its inverse transform, its colour, its glow with
//! whether it is unlit, and its mesh's root and place with whether it has two sides.

use glam::{Affine3A, Vec3A};
use safi_draw::model::{AlphaMode, MaterialData};
use safi_draw::{Batch, BatchId, DrawList, Instance, PackedAffine};

use crate::buffer::Buffer;
use crate::bvh::{Builder, Item, NO_NODE, Words, words};
use crate::instances::Instances;
use crate::trace_mesh::TraceMesh;
use crate::trace_store::{TraceStore, traced};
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
/// An instance rests once this many frames have left it unchanged.
const RESTS_AFTER: u64 = 30;

/// What is known of one instance.
#[derive(Clone, Copy)]
struct Entry {
    instance: Instance,
    /// The frame from which it rests.
    rests_from: u64,
    /// In the large tree. It is `NO_NODE` for one that belongs there, but that no ray can meet.
    place: Option<u32>,
}

struct Filed {
    id: BatchId,
    revision: u64,
    entries: Vec<Entry>,
    /// How many of those have a place.
    placed: usize,
}

pub(crate) struct TraceScene {
    pub(crate) meshes: TraceStore,
    /// The small tree's room, and then the large tree.
    pub(crate) buffer: Buffer,
    pub(crate) roots: [u32; 2],
    /// Grows whenever a ray could find something else.
    pub(crate) revision: u64,
    frame: u64,
    /// By [`BatchId::index`].
    filed: Vec<Option<Filed>>,
    moving: Vec<Words>,
}

impl TraceScene {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let label = "the size of the traced scene in bytes";
        Self {
            meshes: TraceStore::new(gpu),
            buffer: Buffer::new(gpu, label, wgpu::BufferUsages::STORAGE),
            roots: [NO_NODE; 2],
            revision: 0,
            frame: 0,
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
        self.frame += 1;
        let have_meshes_moved = self.meshes.update(gpu, list, instances)?;
        let gone = self.follow(list, instances);
        let placed: usize = self.filed.iter().flatten().map(|one| one.placed).sum();
        let resting = self
            .loose(list)
            .filter(|one| one.2.rests_from <= self.frame);
        let waiting = resting.take(MAX_RESTING.saturating_sub(placed)).count();
        let is_crowded_out = waiting > 0
            && self.frame.is_multiple_of(RESTS_AFTER)
            && self.loose(list).nth(MAX_MOVING).is_some();
        let is_due = gone.len().max(waiting) > WORTH_REBUILDING || is_crowded_out;
        if self.revision == 0 || have_meshes_moved || is_due {
            self.rebuild(gpu, list)?;
        } else if !gone.is_empty() {
            (gone.iter()).for_each(|&at| self.buffer.write(gpu, at as usize + 5, &[[NO_NODE; 4]]));
            self.revision += 1;
        }

        let loose = self.loose(list).map(|(batch, nth, _)| (batch, nth));
        let (root, moving, _) = self.tree(0, &loose.take(MAX_MOVING).collect::<Vec<_>>());
        if moving != self.moving {
            self.buffer.write(gpu, 0, &moving);
            (self.roots[1], self.moving) = (root, moving);
            self.revision += 1;
        }
        Ok(())
    }

    /// The instances outside the large tree, each with its batch and its index there.
    fn loose<'a>(&self, list: &'a DrawList) -> impl Iterator<Item = (&'a Batch, usize, &Entry)> {
        let filed = self.filed.iter().flatten();
        let batches = (filed.filter(|one| one.placed < one.entries.len()))
            .filter_map(|one| Some((list.get(one.id)?, &one.entries)));
        batches.flat_map(|(batch, entries)| {
            let loose = entries
                .iter()
                .enumerate()
                .filter(|one| one.1.place.is_none());
            loose.map(move |(nth, entry)| (batch, nth, entry))
        })
    }

    /// Takes what has changed or gone out of the large tree, and gives its places.
    fn follow(&mut self, list: &DrawList, instances: &Instances) -> Vec<u32> {
        let mut gone = Vec::new();
        self.filed.resize_with(instances.residents.len(), || None);
        for (filed, resident) in self.filed.iter_mut().zip(&instances.residents) {
            let id = resident.as_ref().map(|one| one.id);
            if let Some(filed) = filed.take_if(|filed| Some(filed.id) != id) {
                gone.extend(filed.entries.iter().filter_map(|one| one.place));
            }
        }
        for (_, batch) in traced(list, instances).filter(|one| self.meshes.get(one.1).is_some()) {
            let filed = self.filed[batch.id().index()].get_or_insert_with(|| Filed {
                id: batch.id(),
                revision: 0,
                entries: Vec::new(),
                placed: 0,
            });
            let since = std::mem::replace(&mut filed.revision, batch.revision());
            if since == filed.revision {
                continue;
            }
            // A new batch is taken to be a part of the level.
            let rests_from = if since == 0 {
                0
            } else {
                self.frame + RESTS_AFTER
            };
            let (before, entries) = (gone.len(), &mut filed.entries);
            let past_end = entries.drain(batch.len().min(entries.len())..);
            gone.extend(past_end.filter_map(|one| one.place));
            for nth in batch.changed_since(since).flatten() {
                let instance = batch.instances()[nth];
                let new = Entry {
                    instance,
                    rests_from,
                    place: None,
                };
                match entries.get_mut(nth) {
                    Some(old) if old.instance == instance => {}
                    Some(old) => gone.extend(std::mem::replace(old, new).place),
                    None => entries.push(new),
                }
            }
            filed.placed -= gone.len() - before;
        }
        gone.retain(|&at| at != NO_NODE);
        gone
    }

    fn rebuild(&mut self, gpu: &Gpu, list: &DrawList) -> Result<(), Error> {
        for filed in self.filed.iter_mut().flatten() {
            filed.entries.iter_mut().for_each(|one| one.place = None);
            filed.placed = 0;
        }
        let resting = self
            .loose(list)
            .filter(|one| one.2.rests_from <= self.frame);
        let members: Vec<_> = resting
            .map(|one| (one.0, one.1))
            .take(MAX_RESTING)
            .collect();
        let first = MAX_MOVING * WORDS_EACH;
        let (root, words, order) = self.tree(first, &members);
        self.buffer
            .fit(gpu, ((first + words.len()) * size_of::<Words>()) as u64)?;
        self.buffer.write(gpu, first, &words);
        let mut places = vec![NO_NODE; members.len()];
        for (at, item) in (first as u32..).step_by(STRIDE).zip(order) {
            places[item.1 as usize] = at;
        }
        for ((batch, nth), at) in members.into_iter().zip(places) {
            if let Some(filed) = &mut self.filed[batch.id().index()] {
                filed.entries[nth].place = Some(at);
                filed.placed += 1;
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
            let stored = self.meshes.get(batch);
            for &(_, nth) in run {
                let instance = &batch.instances()[nth];
                let own = stored.and_then(|(mesh, at)| {
                    let words = placement(instance, material, mesh, at)?;
                    let aabb = mesh.bounds.transformed(instance.world_from_local.into());
                    items.push((aabb, all.len() as u32));
                    Some(words)
                });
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
