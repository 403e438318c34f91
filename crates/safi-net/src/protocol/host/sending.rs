//! What the host sends, and when: steps, snapshots, and what waits for a slow link.

use std::time::Duration;

use super::Host;
use crate::limits;
use crate::protocol::guest::Guest;
use crate::protocol::history;
use crate::protocol::wire::{Snapshot, ToClient, encode};
use crate::protocol::{Peer, Signal};

/// A snapshot holds the host up, so one is made no more often than this.
const BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(250);
/// The same for one client that is out of sync again and again, and on average for the match.
const BETWEEN_RECOVERIES: Duration = Duration::from_secs(2);

impl Host {
    /// The clients that are to get a snapshot now, each with the step of its desync.
    pub(crate) fn awaiting_snapshot(&mut self, now: Duration) -> Vec<(Peer, Option<u32>)> {
        let has_waited =
            |since: Option<Duration>, least| since.is_none_or(|since| now >= since + least);
        // Every machine may join at once, but none by joining again and again.
        let is_spent = self.snapshots_until > now + BETWEEN_RECOVERIES * limits::MACHINES as u32;
        if self.history.newest == 0 || is_spent || !has_waited(self.snapshot_at, BETWEEN_SNAPSHOTS)
        {
            return Vec::new();
        }
        let mut due = Vec::new();
        for (&peer, guest) in &mut self.guests {
            if let Some(desync) = guest
                .wants
                .take_if(|_| has_waited(guest.snapshot_at, BETWEEN_RECOVERIES))
            {
                guest.has_until = if desync.is_none() {
                    self.history.newest
                } else {
                    guest.has_until
                };
                (guest.snapshot_at, self.snapshot_at) = (Some(now), Some(now));
                due.push((peer, desync));
            }
        }
        if !due.is_empty() {
            self.snapshots_until = self.snapshots_until.max(now) + BETWEEN_RECOVERIES;
        }
        due
    }

    pub(crate) fn send_snapshot(&mut self, peer: Peer, snapshot: Result<Snapshot, String>) {
        match snapshot {
            Ok(snapshot) => self.tell(peer, &ToClient::Snapshot(snapshot)),
            Err(cause) => self.expel(peer, &cause),
        }
    }

    /// Sends the steps that are due, and gives up on those who are silent.
    pub(crate) fn flush(&mut self, now: Duration) {
        self.turn_away(|_, since| now > since + limits::GREETING);
        for peer in self.peers(|guest| now > guest.heard_at + limits::SILENCE) {
            self.lose(peer, "it has been silent for too long");
        }
        for peer in self.peers(|guest| guest.backlog.waiting_bytes > limits::UNREAD_BYTES) {
            self.lose(peer, "it has left too much unread");
        }
        if let Some((steps, misses_some)) = self.history.take_due() {
            // One that still waits for its snapshot cannot tell which steps it lacks.
            let newest = self.history.newest;
            let may_lack = |guest: &Guest| {
                guest.has_gap || misses_some || newest > guest.has_until + history::KEPT / 2
            };
            for peer in self.peers(|guest| guest.snapshot_at.is_some() && may_lack(guest)) {
                self.catch_up(peer);
            }
            for (&peer, guest) in &mut self.guests {
                let datagram = guest.datagram(now, newest, steps.clone());
                self.outbox
                    .push((peer, Signal::Datagram(encode(&datagram))));
            }
        }
        self.send_backlogs();
    }

    pub(super) fn send_backlogs(&mut self) {
        for (&peer, guest) in &mut self.guests {
            let pieces = std::iter::from_fn(|| guest.backlog.pop());
            self.outbox
                .extend(pieces.map(|piece| (peer, Signal::Message(piece))));
        }
    }

    /// Sends a client every step that it may lack, in a message.
    pub(super) fn catch_up(&mut self, peer: Peer) {
        let Some(guest) = self.guests.get_mut(&peer) else {
            return;
        };
        guest.has_gap = false;
        let after = std::mem::replace(&mut guest.has_until, self.history.newest);
        match self.history.after(after) {
            Some(steps) => self.tell(peer, &ToClient::Steps(after, steps)),
            None => self.lose(peer, "it has fallen too far behind"),
        }
    }
}
