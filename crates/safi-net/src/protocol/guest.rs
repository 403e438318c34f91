//! What the host keeps for each machine.

use std::collections::VecDeque;
use std::time::Duration;

use safi_core::Edit;

use super::backlog::Backlog;
use super::wire::{Inputs, Step, Steps};
use super::{Allowance, LossMeter};
use crate::controls::{Change, PlayerChange};
use crate::invite::Secret;
use crate::limits::WAITING_CHANGES;

/// The most changes of one machine in a step. More wait for the next.
const CHANGES_A_STEP: usize = 64;
/// Input for a step that is further off than this is taken sooner.
const STEPS_AHEAD: u32 = 240;

/// A machine in the match, the host's own too.
pub(super) struct Member {
    pub(super) token: Secret,
    pub(super) name: String,
    /// Each with the step that it is meant for.
    pub(super) changes: VecDeque<(u32, PlayerChange)>,
    /// From its HUD.
    pub(super) messages: Vec<Edit>,
}

impl Member {
    pub(super) fn new(token: Secret, name: String) -> Self {
        let (changes, messages) = Default::default();
        Self {
            token,
            name,
            changes,
            messages,
        }
    }

    /// Takes the changes that are due. Late ones come now, so that no press is lost, and a second
    /// press of a button waits, so that gameplay sees both.
    pub(super) fn take_due(&mut self, step: u32) -> Vec<PlayerChange> {
        let mut due = Vec::new();
        while let Some((_, change)) = self.changes.pop_front_if(|(meant, change)| {
            let is_second_press = matches!(change.1, Change::Down(_)) && due.contains(change);
            *meant <= step && due.len() < CHANGES_A_STEP && !is_second_press
        }) {
            due.push(change);
        }
        due
    }
}

/// A member at the other end of a connection.
pub(super) struct Guest {
    pub(super) member: Member,
    pub(super) allowance: Allowance,
    pub(super) backlog: Backlog,
    pub(super) heard_at: Duration,
    /// It has these steps, or they are on their way in a message.
    pub(super) has_until: u32,
    pub(super) has_gap: bool,
    /// It waits for a snapshot: its first, or one for the desync in this step.
    pub(super) wants: Option<Option<u32>>,
    pub(super) snapshot_at: Option<Duration>,
    pub(super) round_trip: Duration,
    pub(super) loss: LossMeter,
    received: u32,
    /// The `sent_at` of its newest datagram, and when that came.
    echo: Option<(u16, Duration)>,
    datagrams: u16,
}

impl Guest {
    pub(super) fn new(member: Member, now: Duration) -> Self {
        Self {
            member,
            allowance: Allowance::new(now),
            backlog: Backlog::default(),
            heard_at: now,
            has_until: 0,
            has_gap: false,
            wants: Some(None),
            snapshot_at: None,
            round_trip: Duration::ZERO,
            loss: LossMeter::default(),
            received: 0,
            echo: None,
            datagrams: 0,
        }
    }

    /// `players` are its own, and `newest` is the host's last step.
    pub(super) fn take_inputs(
        &mut self,
        now: Duration,
        inputs: Inputs,
        players: &[u8],
        newest: u32,
    ) -> Result<(), String> {
        let is_own = |&(_, (player, change)): &(u8, PlayerChange)| {
            players.contains(&player) && change != Change::Dropped
        };
        if !inputs.changes.iter().all(is_own) {
            return Err("it sent input for another machine's player".into());
        }
        if self.loss.count(inputs.number) {
            self.backlog.acknowledged = inputs.read;
            self.echo = Some((inputs.sent_at, now));
            self.round_trip = Duration::from_millis(inputs.round_trip.into());
            self.has_gap = inputs.has_gap && inputs.confirmed >= self.has_until;
            self.has_until = self.has_until.max(inputs.confirmed.min(newest));
        }
        let known = self.received.wrapping_sub(inputs.before) as usize;
        let mut step = inputs.step;
        for (nth, (gap, change)) in inputs.changes.into_iter().enumerate() {
            step = step.saturating_add(gap.into());
            if nth >= known {
                (self.member.changes)
                    .push_back((step.min(newest.saturating_add(STEPS_AHEAD)), change));
                self.received = self.received.wrapping_add(1);
            }
        }
        match self.member.changes.len() <= WAITING_CHANGES {
            true => Ok(()),
            false => Err(format!(
                "over {WAITING_CHANGES} changes of its input were waiting"
            )),
        }
    }

    pub(super) fn datagram(&mut self, now: Duration, newest: u32, steps: Vec<Step>) -> Steps {
        self.datagrams = self.datagrams.wrapping_add(1);
        Steps {
            number: self.datagrams,
            echo: (self.echo)
                .map(|(sent_at, came)| sent_at.wrapping_add((now - came).as_millis() as u16)),
            received: self.received,
            newest,
            steps,
        }
    }
}
