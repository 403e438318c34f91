//! One connection of a client: it sends its players' input, and gathers the host's steps.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use safi_core::Span;
use safi_timeline::rollback::Asset;

use super::clock::StepClock;
use super::wire::{self, Hello, Inputs, Snapshot, Step, Steps, ToClient, ToHost, decode, encode};
use super::{LossMeter, Signal};
use crate::controls::{Change, PlayerChange};
use crate::text::{REASON_CHARS, plain};
use crate::{Connection, limits};

/// Between datagrams, unless something sudden happens. It is a little under two frames at 60 Hz.
const BETWEEN_DATAGRAMS: Duration = Duration::from_millis(30);
/// So many of the largest changes fit a datagram.
const CHANGES_A_DATAGRAM: usize = 96;
/// Steps wait while a snapshot is on its way. These are 18 minutes' worth.
const WAITING_STEPS: usize = 1 << 16;
/// Half of what the host allows, which leaves room for bursts.
const BETWEEN_MESSAGES: Duration = Duration::from_millis(2000 / limits::MESSAGES_A_SECOND as u64);
const MESSAGES_AT_ONCE: u32 = 20;
const WAITING_MESSAGES: usize = 256;
const UNREADABLE: &str = "the host has sent something that cannot be read";

/// What the game has to act on.
pub(crate) enum News {
    Assets(Vec<Asset>),
    Snapshot(Box<Snapshot>),
    Seated(u8, Option<u8>),
    /// The host has ended the match, or this machine's part in it.
    Closed(String),
    Lost(String),
}

pub(crate) struct Client {
    hello: Hello,
    pub(crate) is_open: bool,
    pub(crate) heard_at: Duration,
    /// The pieces so far of a message.
    partial: Vec<u8>,
    read: u32,
    steps: BTreeMap<u32, Step>,
    /// It has every step from its snapshot's to this one. `None` until it has that snapshot.
    confirmed: Option<u32>,
    /// This machine's players, each with the last step in which it may have been another's.
    players: BTreeMap<u8, u32>,
    /// Its changes that are in no confirmed step, each with the step that it is meant for.
    pending: VecDeque<(u32, PlayerChange)>,
    /// How many changes came before those, and how many the host has.
    ordered: u32,
    acknowledged: u32,
    is_urgent: bool,
    sent_at: Duration,
    datagrams: u16,
    /// For seats and snapshots. They go first.
    requests: VecDeque<ToHost>,
    /// Chat, and the HUD's.
    messages: VecDeque<ToHost>,
    /// The time up to which it has used its rate of messages.
    messages_until: Duration,
    clock: StepClock,
    loss: LossMeter,
    /// To be sent.
    pub(crate) outbox: Vec<Signal>,
}

impl Client {
    pub(crate) fn new(hello: Hello, now: Duration) -> Self {
        Self {
            hello,
            is_open: false,
            heard_at: now,
            partial: Vec::new(),
            read: 0,
            steps: BTreeMap::new(),
            confirmed: None,
            players: BTreeMap::new(),
            pending: VecDeque::new(),
            ordered: 0,
            acknowledged: 0,
            is_urgent: false,
            sent_at: now,
            datagrams: 0,
            requests: VecDeque::new(),
            messages: VecDeque::new(),
            messages_until: now,
            clock: StepClock::default(),
            loss: LossMeter::default(),
            outbox: Vec::new(),
        }
    }

    /// Starts afresh for another connection, with the messages that this one has not sent.
    pub(crate) fn reconnect(&mut self, now: Duration) {
        let messages = std::mem::take(&mut self.messages);
        *self = Self {
            messages,
            ..Self::new(self.hello.clone(), now)
        };
    }

    pub(crate) fn receive(&mut self, now: Duration, signal: Signal) -> Option<News> {
        self.heard_at = now;
        let heard = match signal {
            Signal::Open => {
                self.is_open = true;
                self.outbox
                    .push(Signal::Message(encode(&(wire::VERSION, &self.hello))));
                Ok(None)
            }
            Signal::Datagram(bytes) => decode(&bytes)
                .ok_or(UNREADABLE)
                .map(|steps| self.take_datagram(now, steps)),
            Signal::Message(piece) => self.take_piece(&piece),
            Signal::Close(reason) => Ok(Some(News::Closed(plain(&reason, REASON_CHARS)))),
            Signal::Lost(cause) => Ok(Some(News::Lost(plain(&cause, REASON_CHARS)))),
        };
        heard.unwrap_or_else(|offence| Some(News::Closed(offence.to_owned())))
    }

    fn take_datagram(&mut self, now: Duration, datagram: Steps) -> Option<News> {
        if self.loss.count(datagram.number) {
            self.acknowledged = datagram.received;
            if let Some(echo) = datagram.echo {
                // Rounding can make a very short trip look negative.
                let milliseconds = ((now.as_millis() as u16).wrapping_sub(echo) as i16).max(0);
                self.clock
                    .hear(datagram.newest, Duration::from_millis(milliseconds as u64));
            }
        }
        self.take_steps(
            datagram.newest.saturating_sub(datagram.steps.len() as u32),
            datagram.steps,
        )
    }

    fn take_piece(&mut self, piece: &[u8]) -> Result<Option<News>, &'static str> {
        self.read = self.read.wrapping_add(piece.len() as u32);
        let (&has_more, piece) = piece.split_first().ok_or(UNREADABLE)?;
        self.partial.extend(piece);
        if self.partial.len() > limits::SNAPSHOT_BYTES + (1 << 20) {
            return Err("the host has sent more at once than a snapshot can be");
        } else if has_more == 1 {
            return Ok(None);
        }
        Ok(
            match decode(&std::mem::take(&mut self.partial)).ok_or(UNREADABLE)? {
                ToClient::Assets(assets) => Some(News::Assets(assets)),
                ToClient::Steps(after, steps) => self.take_steps(after, steps),
                ToClient::Seated {
                    player: Some(limits::PLAYERS..),
                    ..
                } => return Err(UNREADABLE),
                ToClient::Seated {
                    seat,
                    player,
                    after,
                } => {
                    if let Some(player) = player {
                        self.players.entry(player).or_insert(after);
                    }
                    Some(News::Seated(seat, player))
                }
                ToClient::Snapshot(snapshot) => {
                    let is_sound = snapshot.step < 1 << 31
                        && (1e-4..=10.0).contains(&snapshot.step_length.as_secs_f64());
                    is_sound.then_some(()).ok_or(UNREADABLE)?;
                    if self.confirmed.is_none() {
                        (self.confirmed, self.clock.position) =
                            (Some(snapshot.step), snapshot.step.into());
                        self.forget_until(snapshot.step);
                        self.confirm();
                    }
                    Some(News::Snapshot(Box::new(snapshot)))
                }
            },
        )
    }

    fn take_steps(&mut self, after: u32, steps: Vec<Step>) -> Option<News> {
        let numbered = (after..u32::MAX).map(|before| before + 1).zip(steps);
        self.steps
            .extend(numbered.filter(|(number, _)| Some(*number) > self.confirmed));
        self.confirm();
        (self.steps.len() > WAITING_STEPS)
            .then(|| News::Lost("this machine has fallen too far behind".into()))
    }

    /// The host keeps the order of a machine's changes, so counting them tells which it has used.
    fn confirm(&mut self) {
        while let Some(number) = self.confirmed.map(|last| last + 1)
            && let Some(step) = self.steps.get(&number)
        {
            let is_own = |&&(player, change): &&PlayerChange| {
                self.players
                    .get(&player)
                    .is_some_and(|&after| number > after)
                    && change != Change::Dropped
            };
            let count = step
                .changes
                .iter()
                .filter(is_own)
                .count()
                .min(self.pending.len());
            let was_late = |&(meant, (_, change)): &(u32, PlayerChange)| {
                meant < number && change.is_sudden() && change != Change::Joined
            };
            if self.pending.drain(..count).any(|change| was_late(&change)) {
                self.clock.note_late_press();
            }
            self.ordered = self.ordered.wrapping_add(count as u32);
            self.confirmed = Some(number);
        }
    }

    pub(crate) fn confirmed(&self) -> u32 {
        self.confirmed.unwrap_or(0)
    }

    /// A step that is confirmed.
    pub(crate) fn step(&self, number: u32) -> Option<&Step> {
        self.steps
            .get(&number)
            .filter(|_| number <= self.confirmed())
    }

    /// A guess at one that is not: this machine's input, and no other change.
    pub(crate) fn predict(&self, number: u32) -> Step {
        let is_first = number == self.confirmed() + 1;
        let own = self
            .pending
            .iter()
            .filter(|(meant, _)| *meant == number || is_first && *meant < number);
        Step {
            changes: own.map(|(_, change)| *change).collect(),
            ..Step::default()
        }
    }

    pub(crate) fn forget_until(&mut self, number: u32) {
        while self
            .steps
            .first_key_value()
            .is_some_and(|(&first, _)| first <= number)
        {
            self.steps.pop_first();
        }
    }

    /// Moves the clock on, to at most `most_ahead` steps past the last confirmed one. Gives its
    /// position. A spectator has no `input_delay`.
    pub(crate) fn advance_clock(
        &mut self,
        now: Duration,
        dt: Duration,
        step: Span,
        input_delay: Option<u32>,
        most_ahead: u32,
    ) -> f64 {
        self.clock.advance(now, dt, step.as_secs_f64(), input_delay);
        self.clock.position =
            (self.clock.position).min(f64::from(self.confirmed() + most_ahead) + 0.999);
        self.clock.position
    }

    /// Whether there is room for the sticks and the mouse in this step. A datagram holds all that the
    /// host has not acknowledged, so many players on a slow link are sampled less often.
    pub(crate) fn has_room_in(&self, step: u32) -> bool {
        let unknown = self.pending.len().saturating_sub(self.known());
        step.is_multiple_of(1 + (2 * unknown / CHANGES_A_DATAGRAM).pow(2) as u32)
    }

    /// How many of the pending changes the host has.
    fn known(&self) -> usize {
        (self.acknowledged.wrapping_sub(self.ordered) as i32).max(0) as usize
    }

    pub(crate) fn add_input(&mut self, step: u32, changes: Vec<PlayerChange>) {
        self.is_urgent |= changes.iter().any(|(_, change)| change.is_sudden());
        let step = self.pending.back().map_or(step, |last| last.0.max(step));
        self.pending
            .extend(changes.into_iter().map(|change| (step, change)));
    }

    /// Queues a message. Says whether it is within the limits, since the host drops a machine that is not.
    pub(crate) fn tell(&mut self, message: ToHost) -> bool {
        let is_too_long =
            matches!(&message, ToHost::Send { data, .. } if data.len() > limits::HUD_MESSAGE_BYTES);
        let queue = match message {
            ToHost::Say(_) | ToHost::Send { .. } => &mut self.messages,
            ToHost::Desync(_) => &mut self.requests,
            ToHost::Sit(seat, _) => {
                self.requests
                    .retain(|old| !matches!(old, ToHost::Sit(same, _) if *same == seat));
                &mut self.requests
            }
        };
        let fits = !is_too_long
            && encode(&message).len() <= limits::MESSAGE_BYTES
            && queue.len() < WAITING_MESSAGES;
        queue.extend(fits.then_some(message));
        fits
    }

    /// Sends what is due. Messages wait until the machine `is_in` and has asked for its seats, since
    /// the host would take them for a spectator's.
    pub(crate) fn flush(&mut self, now: Duration, is_in: bool) {
        if !self.is_open {
            return;
        }
        while self.messages_until < now + BETWEEN_MESSAGES * MESSAGES_AT_ONCE
            && let Some(message) =
                (self.requests.pop_front()).or_else(|| self.messages.pop_front_if(|_| is_in))
        {
            let message = encode(&message);
            let for_bytes = Duration::from_secs(2 * message.len() as u64) / limits::BYTES_A_SECOND;
            self.messages_until = self.messages_until.max(now) + BETWEEN_MESSAGES.max(for_bytes);
            self.outbox.push(Signal::Message(message));
        }
        if !std::mem::take(&mut self.is_urgent) && now < self.sent_at + BETWEEN_DATAGRAMS {
            return;
        }
        (self.sent_at, self.datagrams) = (now, self.datagrams.wrapping_add(1));
        let known = self.known();
        let unknown = self.pending.iter().skip(known).take(CHANGES_A_DATAGRAM);
        let first = unknown.clone().next().map_or(0, |change| change.0);
        let gaps = unknown.scan(first, |last, &(step, change)| {
            Some((
                (step - std::mem::replace(last, step)).min(255) as u8,
                change,
            ))
        });
        let newest = self.steps.last_key_value().map(|(&number, _)| number);
        self.outbox.push(Signal::Datagram(encode(&Inputs {
            number: self.datagrams,
            sent_at: now.as_millis() as u16,
            round_trip: self.clock.round_trip().as_millis() as u16,
            confirmed: self.confirmed(),
            has_gap: self.confirmed.is_some() && newest > self.confirmed,
            read: self.read,
            before: self.ordered.wrapping_add(known as u32),
            step: first,
            changes: gaps.collect(),
        })));
    }

    pub(crate) fn connection(&self) -> Connection {
        Connection {
            name: "Host".to_owned(),
            round_trip: self.clock.round_trip(),
            loss: self.loss.share,
        }
    }
}
