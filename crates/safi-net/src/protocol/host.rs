//! The host: it lets machines in, puts their input in order, and tells them each step.
//!
//! It waits for nobody. Clients run ahead of it by enough for their input to arrive in time.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use safi_core::Edit;
use safi_core::online::{BindingTable, SeatEdit};
use safi_timeline::rollback::Asset;

use super::guest::{Guest, Member};
use super::seats::{Seats, fair};
use super::wire::{self, Hello, Snapshot, Step, ToClient, ToHost, decode, encode};
use super::{Peer, Signal};
use crate::controls::{Change, PlayerChange};
use crate::roster::RosterEdit;
use crate::text::plain;
use crate::{Connection, limits};

/// The steps that are kept for clients that have missed them.
const HISTORY: usize = 3600;
/// Each step is in this many datagrams.
const COPIES: usize = 3;
/// Between datagrams, unless something sudden happens.
const STEPS_A_DATAGRAM: u32 = 2;
/// A snapshot holds the host up, so one is made no more often than this.
const BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(250);
/// The same for one client that is out of sync again and again.
const BETWEEN_RECOVERIES: Duration = Duration::from_secs(2);
const UNREADABLE: &str = "it sent something that cannot be read";

pub(crate) struct Host {
    /// What a client's must agree with. Its token and its name are the host's own.
    hello: Hello,
    bindings: BindingTable,
    own: Member,
    guests: BTreeMap<Peer, Guest>,
    /// Connections that have yet to show the invite, with their times, oldest first.
    strangers: VecDeque<(Peer, Duration)>,
    seats: Seats,
    /// What the next step holds so far.
    next: Step,
    /// With their lengths as bytes. The last is number `newest`.
    history: VecDeque<(Step, usize)>,
    newest: u32,
    /// The newest step of each of the last datagrams, oldest first.
    sent: [u32; COPIES],
    snapshot_at: Option<Duration>,
    assets: BTreeSet<Asset>,
    /// To be sent.
    pub(crate) outbox: Vec<(Peer, Signal)>,
    /// The name of each machine that has said that it is out of sync, and the step.
    pub(crate) desyncs: Vec<(String, u32)>,
}

impl Host {
    pub(crate) fn new(hello: Hello, bindings: BindingTable) -> Self {
        let edits = vec![
            SeatEdit::Begin.to_edit(),
            RosterEdit::Whole(Default::default()).to_edit(),
        ];
        let next = Step {
            edits,
            ..Step::default()
        };
        Self {
            own: Member::new(hello.token, hello.name.clone()),
            hello,
            bindings,
            guests: BTreeMap::new(),
            strangers: VecDeque::new(),
            seats: Seats::default(),
            next,
            history: VecDeque::new(),
            newest: 0,
            sent: [0; COPIES],
            snapshot_at: None,
            assets: BTreeSet::new(),
            outbox: Vec::new(),
            desyncs: Vec::new(),
        }
    }

    pub(crate) fn newest(&self) -> u32 {
        self.newest
    }

    pub(crate) fn receive(&mut self, now: Duration, peer: Peer, signal: Signal) {
        let stranger = self.strangers.iter().position(|known| known.0 == peer);
        match (signal, stranger) {
            (Signal::Open, None) if !self.guests.contains_key(&peer) => {
                self.strangers.push_back((peer, now));
                self.turn_away(|count, _| count > limits::STRANGERS);
            }
            // It may have overtaken the greeting.
            (Signal::Datagram(_), Some(_)) => {}
            (signal, Some(nth)) => {
                self.strangers.remove(nth);
                if let Signal::Message(bytes) = signal
                    && let Err(reason) = self.admit(now, peer, &bytes)
                {
                    self.outbox.push((peer, Signal::Close(reason)));
                }
            }
            (Signal::Close(_), None) => self.remove(peer, false),
            (Signal::Lost(_), None) => self.remove(peer, true),
            (signal, None) => {
                if let Err(offence) = self.hear(now, peer, signal) {
                    self.expel(peer, &offence);
                }
            }
        }
    }

    fn turn_away(&mut self, is_due: impl Fn(usize, Duration) -> bool) {
        while let Some(&(peer, _)) = self
            .strangers
            .front()
            .filter(|one| is_due(self.strangers.len(), one.1))
        {
            self.strangers.pop_front();
            self.outbox
                .push((peer, Signal::Lost("no invite was shown".into())));
        }
    }

    fn admit(&mut self, now: Duration, peer: Peer, bytes: &[u8]) -> Result<(), String> {
        let (version, bytes) = postcard::take_from_bytes::<u32>(bytes).map_err(|_| UNREADABLE)?;
        if version != wire::VERSION {
            return Err(format!(
                "the host has another version of Safi: its protocol is {}, and this is {version}",
                wire::VERSION
            ));
        }
        let hello = decode::<Hello>(bytes)
            .filter(|hello| hello.secret == self.hello.secret && hello.token != self.own.token);
        let hello = hello.ok_or("the invite is not this match's")?;
        if let Some(reason) = self.hello.identity.refusal(&hello.identity) {
            tracing::warn!("a machine was refused, and told that {reason}");
            return Err(reason);
        }
        if let Some((&earlier, _)) = self
            .guests
            .iter()
            .find(|(_, guest)| guest.member.token == hello.token)
        {
            self.outbox
                .push((earlier, Signal::Lost("it has connected again".into())));
            self.remove(earlier, true);
        }
        if self.guests.len() >= limits::MACHINES {
            return Err(format!(
                "the match is full: it has {} machines",
                limits::MACHINES
            ));
        }
        let member = Member::new(hello.token, plain(&hello.name, limits::NAME_CHARS));
        self.guests.insert(peer, Guest::new(member, now));
        self.tell(
            peer,
            &ToClient::Assets(self.assets.iter().cloned().collect()),
        );
        Ok(())
    }

    fn hear(&mut self, now: Duration, peer: Peer, signal: Signal) -> Result<(), String> {
        let Some(guest) = self.guests.get_mut(&peer) else {
            return Ok(());
        };
        guest.heard_at = now;
        guest.allowance.spend(now, &signal)?;
        let players = self.seats.players_of(guest.member.token);
        let message = match signal {
            Signal::Datagram(bytes) => {
                return guest.take_inputs(
                    now,
                    decode(&bytes).ok_or(UNREADABLE)?,
                    &players,
                    self.newest,
                );
            }
            Signal::Message(bytes) => decode(&bytes).ok_or(UNREADABLE)?,
            _ => return Ok(()),
        };
        match message {
            ToHost::Sit(limits::PLAYERS.., _) => return Err(UNREADABLE.into()),
            ToHost::Sit(seat, table) => {
                let player = self.sit(Some(peer), seat, fair(table, &self.bindings));
                self.tell(
                    peer,
                    &ToClient::Seated {
                        seat,
                        player,
                        after: self.newest,
                    },
                );
            }
            ToHost::Say(text) if text.chars().count() > limits::CHAT_CHARS => {
                return Err(format!(
                    "it said over {} characters at once",
                    limits::CHAT_CHARS
                ));
            }
            ToHost::Say(text) => self.say(Some(peer), &text),
            ToHost::Send { kind, .. } if !wire::is_hud_message(&kind) => {
                return Err("it sent an edit".into());
            }
            ToHost::Send { data, .. } if data.len() > limits::HUD_MESSAGE_BYTES => {
                return Err(format!(
                    "its HUD sent over {} bytes at once",
                    limits::HUD_MESSAGE_BYTES
                ));
            }
            // A spectator only watches.
            ToHost::Send { .. } if players.is_empty() => {}
            ToHost::Send { kind, data } => guest.member.messages.push(Edit::Custom { kind, data }),
            ToHost::Desync(step) if guest.wants.is_none() => {
                guest.wants = Some(Some(step));
                self.desyncs.push((self.name_of(Some(peer)), step));
            }
            ToHost::Desync(_) => {}
        }
        Ok(())
    }

    /// With no peer, the host's own.
    fn member(&self, peer: Option<Peer>) -> &Member {
        peer.and_then(|peer| self.guests.get(&peer))
            .map_or(&self.own, |guest| &guest.member)
    }

    fn name_of(&self, peer: Option<Peer>) -> String {
        let member = self.member(peer);
        match self.seats.players_of(member.token).first() {
            _ if !member.name.is_empty() => member.name.clone(),
            Some(&player) => self.seats.name(player),
            None if peer.is_some() => "Spectator".to_owned(),
            None => "Host".to_owned(),
        }
    }

    /// Gives a seat of a client, or with no peer of the host, a player with these bindings.
    pub(crate) fn sit(&mut self, peer: Option<Peer>, seat: u8, table: BindingTable) -> Option<u8> {
        let member = self.member(peer);
        let (token, name) = (member.token, member.name.clone());
        let (player, is_new) = self.seats.take(token, &name, seat)?;
        if is_new {
            let name = self.seats.name(player);
            tracing::info!("{name} has joined");
            self.next
                .edits
                .push(RosterEdit::Joined(player, name).to_edit());
        }
        self.next
            .edits
            .push(SeatEdit::Bindings(player, table).to_edit());
        Some(player)
    }

    pub(crate) fn say(&mut self, peer: Option<Peer>, text: &str) {
        let text = plain(text, limits::CHAT_CHARS);
        if !text.is_empty() {
            self.next
                .edits
                .push(RosterEdit::Said(self.name_of(peer), text).to_edit());
        }
    }

    fn expel(&mut self, peer: Peer, offence: &str) {
        tracing::warn!("{} is dropped: {offence}", self.name_of(Some(peer)));
        self.outbox.push((
            peer,
            Signal::Close(format!("the host has dropped this machine: {offence}")),
        ));
        self.remove(peer, false);
    }

    fn remove(&mut self, peer: Peer, may_return: bool) {
        let Some(guest) = self.guests.remove(&peer) else {
            return;
        };
        for player in self.seats.players_of(guest.member.token) {
            let what = if may_return {
                "lost the connection"
            } else {
                "left"
            };
            tracing::info!("{} has {what}", self.seats.name(player));
            self.seats.vacate(player, may_return);
            self.next.changes.push((player, Change::Dropped));
            self.next.edits.push(RosterEdit::Left(player).to_edit());
        }
    }

    fn tell(&mut self, peer: Peer, message: &ToClient) {
        let bytes = encode(message);
        let mut pieces = bytes.chunks(wire::PIECE_BYTES).peekable();
        while let Some(piece) = pieces.next() {
            let has_more = [u8::from(pieces.peek().is_some())];
            self.outbox
                .push((peer, Signal::Message([&has_more, piece].concat())));
        }
    }

    /// Adds an edit of the host's own to the next step.
    pub(crate) fn edit(&mut self, edit: Edit) {
        match &edit {
            Edit::Custom { kind, .. } if wire::is_hud_message(kind) => self.own.messages.push(edit),
            // A load that has finished is announced in every frame until a step has taken it in.
            Edit::Custom { kind, .. }
                if kind == "safi/assets" && self.next.edits.contains(&edit) => {}
            _ => self.next.edits.push(edit),
        }
    }

    /// Decides the next step. The host's own `changes` are for the step `delay` after it.
    pub(crate) fn order(&mut self, changes: Vec<PlayerChange>, delay: u32) -> Step {
        let (mut step, number) = (std::mem::take(&mut self.next), self.newest + 1);
        self.own
            .changes
            .extend(changes.into_iter().map(|change| (number + delay, change)));
        let guests = self.guests.values_mut().map(|guest| &mut guest.member);
        let mut members: Vec<_> = [&mut self.own].into_iter().chain(guests).collect();
        for member in &mut members {
            step.changes.extend(member.take_due(number));
        }
        // One machine's messages a step, so that gameplay can tell whose they are. They take turns.
        let first = number as usize % members.len();
        members.rotate_left(first);
        if let Some(sender) = members
            .into_iter()
            .find(|member| !member.messages.is_empty())
        {
            step.edits
                .push(RosterEdit::Senders(self.seats.players_of(sender.token)).to_edit());
            step.edits.append(&mut sender.messages);
        }
        step
    }

    /// Takes the step back that [`order`](Self::order) gave, once it has run.
    pub(crate) fn publish(&mut self, step: Step) {
        let length = encode(&step).len();
        self.history.push_back((step, length));
        self.history
            .drain(..self.history.len().saturating_sub(HISTORY));
        self.newest += 1;
    }

    fn steps_after(&self, number: u32) -> Option<impl DoubleEndedIterator<Item = &(Step, usize)>> {
        let first = self
            .history
            .len()
            .checked_sub((self.newest - number) as usize)?;
        Some(self.history.range(first..))
    }

    /// Tells the clients of files that the host has read.
    pub(crate) fn add_assets(&mut self, assets: Vec<Asset>) {
        let new: Vec<_> = assets
            .into_iter()
            .filter(|asset| !self.assets.contains(asset))
            .collect();
        for asset in &new {
            self.assets.retain(|old| old.path != asset.path);
        }
        self.assets.extend(new.iter().cloned());
        if !new.is_empty() {
            let message = ToClient::Assets(new);
            self.peers(|_| true)
                .into_iter()
                .for_each(|peer| self.tell(peer, &message));
        }
    }

    fn peers(&self, wanted: impl Fn(&Guest) -> bool) -> Vec<Peer> {
        self.guests
            .iter()
            .filter(|(_, guest)| wanted(guest))
            .map(|(&peer, _)| peer)
            .collect()
    }

    /// The clients that are to get a snapshot now, each with the step of its desync.
    pub(crate) fn awaiting_snapshot(&mut self, now: Duration) -> Vec<(Peer, Option<u32>)> {
        let has_waited =
            |since: Option<Duration>, least| since.is_none_or(|since| now >= since + least);
        if self.newest == 0 || !has_waited(self.snapshot_at, BETWEEN_SNAPSHOTS) {
            return Vec::new();
        }
        let mut due = Vec::new();
        for (&peer, guest) in &mut self.guests {
            if let Some(desync) = guest
                .wants
                .take_if(|_| has_waited(guest.snapshot_at, BETWEEN_RECOVERIES))
            {
                guest.has_until = if desync.is_none() {
                    self.newest
                } else {
                    guest.has_until
                };
                (guest.snapshot_at, self.snapshot_at) = (Some(now), Some(now));
                due.push((peer, desync));
            }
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
        let last_sent = self.sent[COPIES - 1];
        let is_sudden = self
            .steps_after(last_sent)
            .is_none_or(|mut new| new.any(|(step, _)| step.is_sudden()));
        if !is_sudden && self.newest < last_sent + STEPS_A_DATAGRAM {
            return;
        }
        let mut room = wire::DATAGRAM_BYTES;
        let fitting = (self.steps_after(self.sent[0]).into_iter().flatten().rev()).map_while(
            |(step, length)| {
                room = room.checked_sub(*length)?;
                Some(step.clone())
            },
        );
        let mut steps: Vec<_> = fitting.collect();
        steps.reverse();
        let misses_some = steps.len() < (self.newest - last_sent) as usize;
        for peer in
            self.peers(|guest| guest.snapshot_at.is_some() && (guest.has_gap || misses_some))
        {
            self.catch_up(peer);
        }
        for (&peer, guest) in &mut self.guests {
            let datagram = guest.datagram(now, self.newest, steps.clone());
            self.outbox
                .push((peer, Signal::Datagram(encode(&datagram))));
        }
        self.sent.rotate_left(1);
        self.sent[COPIES - 1] = self.newest;
    }

    /// Sends a client every step that it may lack, in a message.
    fn catch_up(&mut self, peer: Peer) {
        let Some(guest) = self.guests.get_mut(&peer) else {
            return;
        };
        guest.has_gap = false;
        let after = std::mem::replace(&mut guest.has_until, self.newest);
        let steps = self
            .steps_after(after)
            .map(|steps| steps.map(|(step, _)| step.clone()).collect());
        match steps {
            Some(steps) => self.tell(peer, &ToClient::Steps(after, steps)),
            None => self.lose(peer, "it has fallen too far behind"),
        }
    }

    fn lose(&mut self, peer: Peer, cause: &str) {
        self.outbox.push((peer, Signal::Lost(cause.to_owned())));
        self.remove(peer, true);
    }

    /// Ends the match. Every client gets its last steps first.
    pub(crate) fn end(&mut self, reason: &str) {
        self.peers(|guest| guest.snapshot_at.is_some())
            .into_iter()
            .for_each(|peer| self.catch_up(peer));
        let peers = self
            .guests
            .keys()
            .copied()
            .chain(self.strangers.iter().map(|one| one.0));
        self.outbox
            .extend(peers.map(|peer| (peer, Signal::Close(reason.to_owned()))));
    }

    pub(crate) fn connections(&self) -> Vec<Connection> {
        let connection = |(&peer, guest): (&Peer, &Guest)| Connection {
            name: self.name_of(Some(peer)),
            round_trip: guest.round_trip,
            loss: guest.loss.share,
        };
        self.guests.iter().map(connection).collect()
    }
}
