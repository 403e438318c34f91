//! Snapshots along a run: close together near where the user is, and ever sparser away from there.

use std::ops::RangeInclusive;

use safi_core::Snapshot;
use safi_core::ecs::SnapshotMeter;

use super::Moment;
use super::devices::Devices;

/// The steps from one keyframe to the next: the most that a seek runs where nothing is thinned.
const SPACING: RangeInclusive<u64> = 28..=32;
/// Keyframes within this many steps of the user are the last to be thinned: 30 s at 60 Hz.
const NEAR_STEPS: u64 = 1800;
/// The others get one in this many keyframes.
const FAR_SHARE: usize = 6;
/// Keeps the search for one to drop short, however small they are.
const MAX_KEYFRAMES: usize = 2048;

/// About what a keyframe holds that the meter does not see: devices, systems' switches and `Local`s.
const BESIDE_THE_WORLD: usize = 1536;

/// The [`Moment::work`] between keyframes when `count` of them fit. Spacing them a little wider
/// is better than thinning the near ones, which doubles their gaps.
pub(super) fn spacing(count: usize) -> u64 {
    let near = (count - count / FAR_SHARE).saturating_sub(3).max(1);
    let steps = NEAR_STEPS.div_ceil(near as u64);
    steps.clamp(*SPACING.start(), *SPACING.end()) * Moment::STEP_WORK
}

pub(super) struct Keyframe {
    pub(super) at: Moment,
    pub(super) snapshot: Snapshot,
    pub(super) devices: Devices,
}

/// Counts snapshots with the past that they hold for gameplay's own rewinds.
#[derive(Default)]
pub(super) struct Meter(SnapshotMeter);

impl Meter {
    pub(super) fn add(&mut self, snapshot: &Snapshot) {
        snapshot.worlds().for_each(|world| self.0.add(world));
    }

    pub(super) fn remove(&mut self, snapshot: &Snapshot) {
        snapshot.worlds().for_each(|world| self.0.remove(world));
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// In order of time. The first is never dropped, so every later frame stays reachable.
pub(super) struct Keyframes {
    all: Vec<Keyframe>,
    /// Counts them, and the snapshot of the present.
    pub(super) meter: Meter,
    /// What the first one takes alone.
    pub(super) first_bytes: usize,
    /// What the latest one added to those before it.
    pub(super) latest_bytes: usize,
}

impl Keyframes {
    pub(super) fn new(first: Keyframe) -> Self {
        let mut meter = Meter::default();
        meter.add(&first.snapshot);
        Self {
            all: vec![first],
            first_bytes: meter.bytes(),
            latest_bytes: 0,
            meter,
        }
    }

    pub(super) fn all(&self) -> &[Keyframe] {
        &self.all
    }

    pub(super) fn bytes(&self) -> usize {
        self.meter.bytes() + self.all.len() * BESIDE_THE_WORLD
    }

    /// The last one at or before `frame`, or else the first.
    pub(super) fn up_to(&self, frame: u64) -> &Keyframe {
        &self.all[self.count_up_to(frame) - 1]
    }

    pub(super) fn truncate(&mut self, frame: u64) {
        for dropped in self.all.drain(self.count_up_to(frame)..) {
            self.meter.remove(&dropped.snapshot);
        }
    }

    fn count_up_to(&self, frame: u64) -> usize {
        self.all
            .partition_point(|keyframe| keyframe.at.frame <= frame)
            .max(1)
    }

    /// Adds one, and drops others until they fit `budget` with room for one more. The new one is
    /// the last to go. Returns whether it has stayed.
    pub(super) fn insert(&mut self, keyframe: Keyframe, budget: usize) -> bool {
        let (focus, before) = (keyframe.at, self.bytes());
        self.meter.add(&keyframe.snapshot);
        self.all.insert(self.count_up_to(focus.frame), keyframe);
        let added = self.bytes() - before;
        // One large keyframe, as after loading a level, says little about the next.
        let expected = std::mem::replace(&mut self.latest_bytes, added).min(added);
        let budget = budget.saturating_sub(expected);
        while self.all.len() > MAX_KEYFRAMES || (self.bytes() > budget && self.all.len() > 1) {
            let dropped = self.all.remove(self.least_useful(focus).unwrap_or(1));
            self.meter.remove(&dropped.snapshot);
        }
        self.up_to(focus.frame).at == focus
    }

    fn least_useful(&self, focus: Moment) -> Option<usize> {
        let at = |index: usize| self.all[index].at;
        let next = |index: usize| at((index + 1).min(self.all.len() - 1));
        let distance = |index: usize| at(index).steps.abs_diff(focus.steps);
        let candidates = (1..self.all.len()).filter(|&index| at(index) != focus);

        // Drop from pauses first, or a long one would crowd out the keyframes of play before it.
        let mid_pause = |&index: &usize| at(index - 1).steps == next(index).steps;
        if let Some(index) = candidates.clone().find(mid_pause) {
            return Some(index);
        }
        // The far ones have gaps in proportion to their distance. A seek to the oldest near step
        // starts from the keyframe before it, so that one is near too.
        let is_far = |&index: &usize| distance(index) > NEAR_STEPS + SPACING.end();
        let thin_far = candidates.clone().filter(is_far).count() * FAR_SHARE > self.all.len();
        let loss = |&index: &usize| {
            let gap = next(index).work() - at(index - 1).work();
            gap as f64 / (distance(index) + NEAR_STEPS / 8) as f64
        };
        (candidates.filter(|index| !thin_far || is_far(index)))
            .min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }
}
