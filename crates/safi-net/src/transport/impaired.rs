//! A bad network, on purpose.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use safi_core::{Rng, Span};

use super::Transport;
use crate::protocol::{Peer, Signal};

/// What a link does to packets, in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The time that it adds there and back.
    pub round_trip: Span,
    /// The share of packets that it loses, from 0 to 1. A message that must arrive takes another
    /// round trip instead. At 1 the link is cut, and such messages wait.
    pub loss: f32,
    /// The most by which it holds a packet up at random, so that others overtake it.
    pub jitter: Span,
    /// The share of packets that it delivers twice.
    pub duplicates: f32,
}

impl Conditions {
    /// A link that nothing crosses.
    pub const CUT: Self = Self {
        round_trip: Span::ZERO,
        loss: 1.0,
        jitter: Span::ZERO,
        duplicates: 0.0,
    };

    /// One with this round trip, in seconds, and this share of loss.
    pub fn new(round_trip: impl Into<Span>, loss: f32) -> Self {
        Self {
            round_trip: round_trip.into(),
            loss,
            ..Self::default()
        }
    }
}

/// The signals on their way in one direction, by their times of arrival.
#[derive(Default)]
struct Line {
    signals: VecDeque<(Duration, Peer, Signal)>,
    /// When the last that keeps its order arrives.
    ordered_until: Duration,
}

impl Line {
    fn add(
        &mut self,
        now: Duration,
        peer: Peer,
        signal: Signal,
        conditions: Conditions,
        rng: &mut Rng,
    ) {
        let (round_trip, is_lost) = (
            Duration::from(conditions.round_trip),
            rng.chance(conditions.loss),
        );
        let is_datagram = matches!(signal, Signal::Datagram(_));
        let copies = match is_datagram {
            true if is_lost => 0,
            true => 1 + usize::from(rng.chance(conditions.duplicates)),
            false => 1,
        };
        for signal in std::iter::repeat_n(signal, copies) {
            let mut due =
                now + round_trip / 2 + Duration::from(conditions.jitter).mul_f32(rng.f32());
            if !is_datagram {
                due = (due + round_trip * u32::from(is_lost)).max(self.ordered_until);
                self.ordered_until = due;
            }
            let place = self.signals.partition_point(|other| other.0 <= due);
            self.signals.insert(place, (due, peer, signal));
        }
    }

    fn take(&mut self, now: Duration, conditions: Conditions) -> Option<(Peer, Signal)> {
        let due = self
            .signals
            .pop_front_if(|first| first.0 <= now && conditions.loss < 1.0);
        due.map(|(_, peer, signal)| (peer, signal))
    }
}

pub(super) struct Impaired {
    inner: Box<dyn Transport>,
    conditions: Rc<Cell<Option<Conditions>>>,
    rng: Rng,
    outward: Line,
    inward: Line,
}

impl Impaired {
    pub(super) fn new(
        inner: Box<dyn Transport>,
        conditions: Rc<Cell<Option<Conditions>>>,
        seed: u64,
    ) -> Self {
        let (rng, outward, inward) = (Rng::new(seed), Line::default(), Line::default());
        Self {
            inner,
            conditions,
            rng,
            outward,
            inward,
        }
    }

    fn pass_on(&mut self, now: Duration, conditions: Conditions) {
        while let Some((peer, signal)) = self.outward.take(now, conditions) {
            self.inner.send(now, peer, signal);
        }
    }
}

impl Transport for Impaired {
    fn send(&mut self, now: Duration, peer: Peer, signal: Signal) {
        let Some(conditions) = self.conditions.get() else {
            return self.inner.send(now, peer, signal);
        };
        self.outward
            .add(now, peer, signal, conditions, &mut self.rng);
        self.pass_on(now, conditions);
    }

    fn receive(&mut self, now: Duration) -> Option<(Peer, Signal)> {
        let Some(conditions) = self.conditions.get() else {
            return self.inner.receive(now);
        };
        self.pass_on(now, conditions);
        while let Some((peer, signal)) = self.inner.receive(now) {
            self.inward
                .add(now, peer, signal, conditions, &mut self.rng);
        }
        self.inward.take(now, conditions)
    }
}

impl Drop for Impaired {
    fn drop(&mut self) {
        self.pass_on(Duration::MAX, self.conditions.get().unwrap_or_default());
    }
}
