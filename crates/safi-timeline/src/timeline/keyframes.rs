//! Snapshots along a run: close together near where the user is, and ever sparser away from there.

use std::ops::RangeInclusive;

use safi_core::Snapshot;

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
    pub(super) bytes: usize,
}

/// In order of time. The first is never dropped, so every later frame stays reachable.
pub(super) struct Keyframes(Vec<Keyframe>);

impl Keyframes {
    pub(super) fn new(first: Keyframe) -> Self {
        Self(vec![first])
    }

    pub(super) fn all(&self) -> &[Keyframe] {
        &self.0
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|keyframe| keyframe.bytes).sum()
    }

    /// The last one at or before `frame`, or else the first.
    pub(super) fn up_to(&self, frame: u64) -> &Keyframe {
        &self.0[self.count_up_to(frame) - 1]
    }

    pub(super) fn truncate(&mut self, frame: u64) {
        self.0.truncate(self.count_up_to(frame));
    }

    fn count_up_to(&self, frame: u64) -> usize {
        self.0
            .partition_point(|keyframe| keyframe.at.frame <= frame)
            .max(1)
    }

    /// Adds one, and drops others until they fit `budget`. The new one is the last to go.
    pub(super) fn insert(&mut self, keyframe: Keyframe, budget: usize) {
        let focus = keyframe.at;
        self.0.insert(self.count_up_to(focus.frame), keyframe);
        let mut bytes = self.bytes();
        while self.0.len() > MAX_KEYFRAMES || (bytes > budget && self.0.len() > 1) {
            let index = self.least_useful(focus).unwrap_or(1);
            bytes -= self.0.remove(index).bytes;
        }
    }

    fn least_useful(&self, focus: Moment) -> Option<usize> {
        let at = |index: usize| self.0[index].at;
        let next = |index: usize| at((index + 1).min(self.0.len() - 1));
        let distance = |index: usize| at(index).steps.abs_diff(focus.steps);
        let candidates = (1..self.0.len()).filter(|&index| at(index) != focus);

        // Drop from pauses first, or a long one would crowd out the keyframes of play before it.
        let mid_pause = |&index: &usize| at(index - 1).steps == next(index).steps;
        if let Some(index) = candidates.clone().find(mid_pause) {
            return Some(index);
        }
        // The far ones have gaps in proportion to their distance.
        let far = candidates
            .clone()
            .filter(|&index| distance(index) > NEAR_STEPS);
        let thin_far = far.count() * FAR_SHARE > self.0.len();
        let loss = |&index: &usize| {
            let gap = next(index).work() - at(index - 1).work();
            gap as f64 / (distance(index) + NEAR_STEPS / 8) as f64
        };
        (candidates.filter(|&index| !thin_far || distance(index) > NEAR_STEPS))
            .min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }
}
