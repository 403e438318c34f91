//! What each instance of each batch shows, and the way from an entity to its instances.

use glam::Vec3;
use safi_core::ecs::Entity;

use crate::{Batch, BatchId, Color, DrawList, Instance};

/// What one instance of a batch shows.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) entity: Entity,
    pub(super) place: Place,
}

/// Where an instance is in its entity's space.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Scaled(Vec3),
    /// `copy` counts among the node's own instances.
    Node {
        rig: u32,
        node: u32,
        copy: u32,
    },
}

/// An instance, as its entity's components describe it.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) batch: BatchId,
    pub(super) slot: Slot,
    pub(super) color: Color,
}

/// An instance, by its batch's index and its own.
#[derive(Clone, Copy, PartialEq)]
struct Spot {
    group: u32,
    at: u32,
}

const NOWHERE: Spot = Spot {
    group: u32::MAX,
    at: 0,
};

/// The same entity's instances before and after one.
#[derive(Clone, Copy)]
struct Neighbours {
    previous: Spot,
    next: Spot,
}

/// A bit for each instance of a chunk.
pub(super) type ChunkMask = [u64; Batch::CHUNK / 64];

#[derive(Default)]
struct Group {
    id: Option<BatchId>,
    slots: Vec<Slot>,
    /// What the instances' tints were made from, since that is slow to repeat.
    colors: Vec<Color>,
    neighbours: Vec<Neighbours>,
    /// The instances whose poses are to be written. Empty if there are none.
    stale: Vec<ChunkMask>,
}

impl Group {
    #[inline]
    fn tint(&mut self, list: &mut DrawList, id: BatchId, at: usize, color: Color) {
        if self.colors.get(at) != Some(&color)
            && let Some(batch) = list.get_mut(id)
        {
            if at >= batch.len() {
                batch.push(Instance::IDENTITY);
            }
            batch.instance_mut(at).tint = color.linear();
            self.colors.resize(self.colors.len().max(at + 1), color);
            self.colors[at] = color;
        }
    }
}

/// The slots of each batch, by [`BatchId::index`].
#[derive(Default)]
pub(crate) struct Groups {
    groups: Vec<Group>,
    /// By entity index: its last instance. Kept, like the neighbours, only while `is_linked`.
    lasts: Vec<Spot>,
    is_linked: bool,
    /// The poses to write, each counted with its joints.
    pub(super) stale_matrices: usize,
}

impl Groups {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (BatchId, &[Slot])> {
        (self.groups.iter()).filter_map(|group| Some((group.id?, group.slots.as_slice())))
    }

    /// A batch's slots, and which of them are stale.
    pub(super) fn slots(&self, id: BatchId) -> Option<(&[Slot], &[ChunkMask])> {
        let group = self.groups.get(id.index())?;
        (group.id == Some(id)).then_some((&group.slots, &group.stale))
    }

    pub(super) fn instance_count(&self) -> usize {
        self.groups.iter().map(|group| group.slots.len()).sum()
    }

    /// Whether the list still has its batches as they were left. Other code can change them.
    pub(super) fn agree_with(&self, list: &DrawList) -> bool {
        (self.iter()).all(|(id, slots)| list.get(id).is_some_and(|one| one.len() == slots.len()))
    }

    /// Forgets every slot, before all are [pushed](Self::push) again and [trimmed](Self::trim).
    pub(super) fn clear(&mut self, list: &DrawList) {
        self.is_linked = false;
        for group in &mut self.groups {
            group.slots.clear();
            let batch = group.id.and_then(|id| list.get(id));
            group.colors.truncate(batch.map_or(0, Batch::len));
        }
    }

    #[inline]
    pub(super) fn push(&mut self, list: &mut DrawList, wanted: Wanted) {
        let id = wanted.batch;
        if self.groups.len() <= id.index() {
            self.groups.resize_with(id.index() + 1, Group::default);
        }
        let group = &mut self.groups[id.index()];
        if group.id.replace(id) != Some(id) {
            group.colors.clear();
        }
        group.slots.push(wanted.slot);
        group.tint(list, id, group.slots.len() - 1, wanted.color);
    }

    /// Cuts the batches to their slots. Returns whether any is left empty.
    pub(super) fn trim(&mut self, list: &mut DrawList) -> bool {
        let mut emptied = false;
        for group in self.groups.iter_mut().filter(|group| group.id.is_some()) {
            if let Some(batch) = group.id.and_then(|id| list.get_mut(id)) {
                batch.resize(group.slots.len());
            }
            group.colors.truncate(group.slots.len());
            if group.slots.is_empty() {
                (*group, emptied) = (Group::default(), true);
            }
        }
        emptied
    }

    /// Makes the way from entities to instances, which a world that all changes never needs.
    pub(super) fn link(&mut self) {
        if std::mem::replace(&mut self.is_linked, true) {
            return;
        }
        self.lasts.clear();
        for group in 0..self.groups.len() {
            self.groups[group].neighbours.clear();
            (0..self.groups[group].slots.len()).for_each(|_| self.link_next(group));
        }
    }

    /// Makes the group's first slot that has no neighbours the last of its entity's.
    fn link_next(&mut self, group: usize) {
        let at = self.groups[group].neighbours.len();
        let index = self.groups[group].slots[at].entity.index();
        self.lasts.resize(self.lasts.len().max(index + 1), NOWHERE);
        let spot = Spot {
            group: group as u32,
            at: at as u32,
        };
        let previous = std::mem::replace(&mut self.lasts[index], spot);
        let next = NOWHERE;
        (self.groups[group].neighbours).push(Neighbours { previous, next });
        if previous != NOWHERE {
            self.neighbours_mut(previous).next = spot;
        }
    }

    fn neighbours_mut(&mut self, spot: Spot) -> &mut Neighbours {
        &mut self.groups[spot.group as usize].neighbours[spot.at as usize]
    }

    fn last_of(&self, index: usize) -> Option<Spot> {
        (self.lasts.get(index).copied()).filter(|&spot| spot != NOWHERE)
    }

    fn before(&self, spot: Spot) -> Option<Spot> {
        let previous = self.groups[spot.group as usize].neighbours[spot.at as usize].previous;
        (previous != NOWHERE).then_some(previous)
    }

    /// The instances of the entity with this index, last first.
    pub(super) fn instances_of(&self, index: usize) -> impl Iterator<Item = (BatchId, u32)> {
        let spots = std::iter::successors(self.last_of(index), |&spot| self.before(spot));
        spots.filter_map(|spot| Some((self.groups[spot.group as usize].id?, spot.at)))
    }

    /// Gives the entity with this index these instances and no others.
    pub(super) fn replace(&mut self, list: &mut DrawList, index: usize, wanted: &[Wanted]) {
        let batches = self.instances_of(index).map(|(id, _)| id);
        if batches.eq(wanted.iter().rev().map(|one| one.batch)) {
            let (mut next, mut wanted) = (self.last_of(index), wanted.iter().rev());
            while let Some((spot, wanted)) = next.zip(wanted.next()) {
                let group = &mut self.groups[spot.group as usize];
                group.slots[spot.at as usize] = wanted.slot;
                group.tint(list, wanted.batch, spot.at as usize, wanted.color);
                next = self.before(spot);
            }
            return;
        }
        while let Some(last) = self.last_of(index) {
            self.lasts[index] = self.neighbours_mut(last).previous;
            if let Some(previous) = self.last_of(index) {
                self.neighbours_mut(previous).next = NOWHERE;
            }
            self.swap_remove(list, last);
        }
        for &one in wanted {
            self.push(list, one);
            self.link_next(one.batch.index());
        }
    }

    /// Removes an instance that nothing leads to, and moves the batch's last one into its place.
    fn swap_remove(&mut self, list: &mut DrawList, spot: Spot) {
        let (group, at) = (&mut self.groups[spot.group as usize], spot.at as usize);
        if let Some(batch) = group.id.and_then(|id| list.get_mut(id)) {
            batch.swap_remove(at);
        }
        group.slots.swap_remove(at);
        group.colors.swap_remove(at);
        group.neighbours.swap_remove(at);
        let Some(&Neighbours { previous, next }) = group.neighbours.get(at) else {
            return;
        };
        match next {
            NOWHERE => self.lasts[group.slots[at].entity.index()] = spot,
            next => self.neighbours_mut(next).previous = spot,
        }
        if previous != NOWHERE {
            self.neighbours_mut(previous).next = spot;
        }
    }

    /// Has the next fill write the poses of the entity with this index.
    pub(super) fn mark_stale(&mut self, list: &DrawList, index: usize) {
        let mut next = self.last_of(index);
        while let Some(spot) = next {
            let (group, at) = (&mut self.groups[spot.group as usize], spot.at as usize);
            let chunks = group.slots.len().div_ceil(Batch::CHUNK);
            group.stale.resize(chunks, ChunkMask::default());
            group.stale[at / Batch::CHUNK][at % Batch::CHUNK / 64] |= 1 << (at % 64);
            let batch = group.id.and_then(|id| list.get(id));
            self.stale_matrices += batch.map_or(1, matrices_each);
            next = self.before(spot);
        }
    }

    pub(super) fn forget_stale(&mut self) {
        self.groups.iter_mut().for_each(|group| group.stale.clear());
        self.stale_matrices = 0;
    }
}

/// The work for one instance. Joints are only copied, at about eight for the price of one matrix.
pub(super) fn matrices_each(batch: &Batch) -> usize {
    1 + batch.joint_count() / 8
}
