//! Snapshots along a run: close together near where the user is, and ever sparser away from there.

use safi_core::Snapshot;

use super::Moment;
use super::devices::Devices;

/// The most that a seek has to run again where nothing is thinned, in [`Moment::work`].
pub(super) const SPACING: u64 = 24 * Moment::STEP_WORK;
/// Keyframes within this many steps of the user are the last to be thinned: 30 s at 60 Hz.
const NEAR_STEPS: u64 = 1800;
/// Keeps the search for one to drop short, however small they are.
const MAX_KEYFRAMES: usize = 2048;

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

        // Were a long pause thinned like play, it would push out the play before it.
        let mid_pause = |&index: &usize| at(index - 1).steps == next(index).steps;
        if let Some(index) = candidates.clone().find(mid_pause) {
            return Some(index);
        }
        // The far ones get a fifth of the room, with gaps in proportion to their distance.
        let far = candidates
            .clone()
            .filter(|&index| distance(index) > NEAR_STEPS);
        let thin_far = far.count() * 5 > self.0.len();
        let loss = |&index: &usize| {
            let gap = next(index).work() - at(index - 1).work();
            gap as f64 / (distance(index) + NEAR_STEPS / 8) as f64
        };
        (candidates.filter(|&index| !thin_far || distance(index) > NEAR_STEPS))
            .min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }
}
