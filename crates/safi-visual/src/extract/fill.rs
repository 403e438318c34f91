//! Writes each instance's pose, and marks only those that differ.

use std::sync::{Mutex, PoisonError};

use glam::{Affine3A, Vec3A};
use safi_core::DrawnPoses;
use safi_core::ecs::{Entity, Hierarchy, Threads, World};

use super::groups::{ChunkMask, Groups, Place, Slot, matrices_each};
use super::rigs::Rigs;
use crate::{Batch, BatchChunk, DrawList, PackedAffine};

/// Writing fewer matrices than this ends before another thread has woken.
const MATRICES_PER_THREAD: usize = 16_384;

/// Where entities are drawn.
pub(crate) struct Poses<'w> {
    drawn: DrawnPoses<'w>,
    hierarchy: Hierarchy<'w>,
}

impl<'w> Poses<'w> {
    pub(crate) fn new(world: &'w World, drawn: DrawnPoses<'w>) -> Self {
        let hierarchy = world.hierarchy();
        Self { drawn, hierarchy }
    }

    /// An entity with no transform is where its parent is, or at the origin.
    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Affine3A {
        self.drawn
            .get(entity)
            .unwrap_or_else(|| self.inherited(entity))
    }

    #[cold]
    fn inherited(&self, entity: Entity) -> Affine3A {
        let mut above = self.hierarchy.ancestors(entity);
        (above.find_map(|ancestor| self.drawn.get(ancestor))).unwrap_or(Affine3A::IDENTITY)
    }
}

/// Which instances to write.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    All,
    Stale,
}

pub(super) fn fill(
    threads: &Threads,
    list: &mut DrawList,
    groups: &Groups,
    rigs: &Rigs,
    poses: &Poses,
    extent: Extent,
) {
    let all = |batch: &Batch| batch.len() * matrices_each(batch);
    let matrices = match extent {
        Extent::All => list.batches().map(all).sum(),
        Extent::Stale => groups.stale_matrices,
    };
    let runs = list.batches_mut().flat_map(|batch| {
        let (slots, stale) = groups.slots(batch.id()).unwrap_or_default();
        let masks = (0..).map_while(move |chunk| match extent {
            Extent::All => Some(None),
            Extent::Stale => stale.get(chunk).map(Some),
        });
        let chunks = masks.zip(batch.chunks_mut().zip(slots.chunks(Batch::CHUNK)));
        chunks.filter(|(mask, _)| *mask != Some(&ChunkMask::default()))
    });
    let runs = Mutex::new(runs);
    let next = || runs.lock().unwrap_or_else(PoisonError::into_inner).next();
    threads.split(matrices, MATRICES_PER_THREAD, |_, _| {
        while let Some((mask, (run, slots))) = next() {
            let all = 0..slots.len().min(run.instances.len());
            match mask {
                None => fill_run(run, slots, all, rigs, poses),
                Some(mask) => {
                    let stale = all.filter(|at| mask[at / 64] >> (at % 64) & 1 == 1);
                    fill_run(run, slots, stale, rigs, poses);
                }
            }
        }
    });
}

fn fill_run(
    run: BatchChunk,
    slots: &[Slot],
    which: impl Iterator<Item = usize>,
    rigs: &Rigs,
    poses: &Poses,
) {
    let joints_each = run.joints.len() / run.instances.len();
    let weights_each = run.morph_weights.len() / run.instances.len();
    let mut changed = false;
    for at in which {
        let (instance, slot) = (&mut run.instances[at], &slots[at]);
        let mut pose = poses.get(slot.entity);
        match slot.place {
            Place::Scaled(scale) => {
                pose.x_axis *= Vec3A::splat(scale.x);
                pose.y_axis *= Vec3A::splat(scale.y);
                pose.z_axis *= Vec3A::splat(scale.z);
            }
            Place::Node { rig, node, copy } => {
                let (rig, index) = (rigs.get(rig), node as usize);
                let (node, posed) = (&rig.model.nodes[index], &rig.posed);
                match node.skin.filter(|_| joints_each > 0) {
                    Some(skin) => {
                        let wanted = &rig.skins[skin][..joints_each.min(rig.skins[skin].len())];
                        let joints = &mut run.joints[at * joints_each..][..wanted.len()];
                        changed = changed || joints != wanted;
                        joints.copy_from_slice(wanted);
                    }
                    None => pose *= posed.nodes[index],
                }
                if let Some(&copy) = node.instances.get(copy as usize) {
                    pose *= copy;
                }
                if !posed.shown[index] {
                    pose = Affine3A::ZERO;
                }
                let weights = &mut run.morph_weights[at * weights_each..][..weights_each];
                for (weight, &wanted) in weights.iter_mut().zip(&posed.pose.morph_weights[index]) {
                    changed |= std::mem::replace(weight, wanted) != wanted;
                }
            }
        }
        changed |= write(&mut instance.world_from_local, pose);
    }
    if changed {
        run.mark_changed();
    }
}

#[inline]
fn write(place: &mut PackedAffine, wanted: Affine3A) -> bool {
    let wanted = PackedAffine::from(wanted);
    std::mem::replace(place, wanted) != wanted
}
