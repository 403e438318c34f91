//! The steps that the host has run, and which of them go in the next datagram.

use std::collections::VecDeque;

use super::wire::{self, Step, encode};

/// The steps that are kept for clients that have missed them.
pub(super) const KEPT: u32 = 3600;
/// Each step is in this many datagrams. If all are lost, it comes in a message.
const COPIES: usize = 2;
/// Between datagrams, unless something sudden happens.
const STEPS_A_DATAGRAM: u32 = 2;

#[derive(Default)]
pub(super) struct History {
    /// With their lengths as bytes. The last is number `newest`.
    steps: VecDeque<(Step, usize)>,
    pub(super) newest: u32,
    /// The newest step of each of the last datagrams, oldest first.
    sent: [u32; COPIES],
}

impl History {
    pub(super) fn push(&mut self, step: Step) {
        let length = encode(&step).len();
        self.steps.push_back((step, length));
        self.steps
            .drain(..self.steps.len().saturating_sub(KEPT as usize));
        self.newest += 1;
    }

    fn since(&self, number: u32) -> Option<impl DoubleEndedIterator<Item = &(Step, usize)>> {
        let first = self
            .steps
            .len()
            .checked_sub((self.newest - number) as usize)?;
        Some(self.steps.range(first..))
    }

    /// `None` if some are no longer kept.
    pub(super) fn after(&self, number: u32) -> Option<Vec<Step>> {
        Some(self.since(number)?.map(|(step, _)| step.clone()).collect())
    }

    /// If a datagram is due, gives its steps, and says whether a new one has not fitted.
    pub(super) fn take_due(&mut self) -> Option<(Vec<Step>, bool)> {
        let last_sent = self.sent[COPIES - 1];
        let is_sudden = self
            .since(last_sent)
            .is_none_or(|mut new| new.any(|(step, _)| step.is_sudden()));
        if !is_sudden && self.newest < last_sent + STEPS_A_DATAGRAM {
            return None;
        }
        let mut room = wire::DATAGRAM_BYTES;
        let fitting =
            (self.since(self.sent[0]).into_iter().flatten().rev()).map_while(|(step, length)| {
                room = room.checked_sub(*length)?;
                Some(step.clone())
            });
        let mut steps: Vec<_> = fitting.collect();
        steps.reverse();
        self.sent.rotate_left(1);
        self.sent[COPIES - 1] = self.newest;
        let misses_some = steps.len() < (self.newest - last_sent) as usize;
        Some((steps, misses_some))
    }
}
