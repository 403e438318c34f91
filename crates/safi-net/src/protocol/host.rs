//! The host: it lets machines in, puts their input in order, and tells them each step.
//!
//! It waits for nobody. Clients run ahead of it by enough for their input to arrive in time.

mod sending;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use safi_core::Edit;
use safi_core::online::{BindingTable, SeatEdit};
use safi_timeline::rollback::Asset;

use super::guest::{Guest, Member};
use super::history::History;
use super::seats::{Seats, fair};
use super::wire::{self, Hello, Step, ToClient, ToHost, decode};
use super::{Peer, Signal};
use crate::controls::{Change, PlayerChange};
use crate::invite::Secret;
use crate::roster::RosterEdit;
use crate::text::plain;
use crate::{Connection, limits};

/// A table of bindings is long, and goes to everyone.
const STEPS_BETWEEN_REBINDS: u32 = 15;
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
    /// The last messages of machines that have gone, each with its players.
    farewells: VecDeque<(Vec<u8>, Vec<Edit>)>,
    /// New bindings of players who are in the match already.
    rebinds: VecDeque<(u8, BindingTable)>,
    history: History,
    snapshot_at: Option<Duration>,
    /// The time up to which the match has used its rate of snapshots.
    snapshots_until: Duration,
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
            farewells: VecDeque::new(),
            rebinds: VecDeque::new(),
            history: History::default(),
            snapshot_at: None,
            snapshots_until: Duration::ZERO,
            assets: BTreeSet::new(),
            outbox: Vec::new(),
            desyncs: Vec::new(),
        }
    }

    pub(crate) fn newest(&self) -> u32 {
        self.history.newest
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
        if postcard::take_from_bytes(bytes)
            .ok()
            .is_none_or(|(secret, _): (Secret, _)| secret != self.hello.secret)
        {
            return Err("the invite is not this match's".into());
        } else if version != wire::VERSION {
            return Err(format!(
                "the host has another version of Safi: its protocol is {}, and this is {version}",
                wire::VERSION
            ));
        }
        let hello = decode::<Hello>(bytes).filter(|hello| hello.token != self.own.token);
        let hello = hello.ok_or(UNREADABLE)?;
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
                    self.history.newest,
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
                        after: self.history.newest,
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
            self.next.edits.extend([
                RosterEdit::Joined(player, name).to_edit(),
                SeatEdit::Bindings(player, table).to_edit(),
            ]);
        } else {
            self.rebinds.retain(|waiting| waiting.0 != player);
            self.rebinds.push_back((player, table));
        }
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
        self.guests
            .entry(peer)
            .and_modify(|guest| guest.member.messages.clear());
        self.remove(peer, false);
    }

    fn remove(&mut self, peer: Peer, may_return: bool) {
        let Some(guest) = self.guests.remove(&peer) else {
            return;
        };
        let (players, messages) = (
            self.seats.players_of(guest.member.token),
            guest.member.messages,
        );
        self.farewells
            .extend((!messages.is_empty()).then(|| (players.clone(), messages)));
        for player in players {
            let what = if may_return {
                "lost the connection"
            } else {
                "left"
            };
            tracing::info!("{} has {what}", self.seats.name(player));
            self.seats.vacate(player, may_return);
            self.rebinds.retain(|waiting| waiting.0 != player);
            self.next.changes.push((player, Change::Dropped));
            self.next.edits.push(RosterEdit::Left(player).to_edit());
        }
    }

    fn tell(&mut self, peer: Peer, message: &ToClient) {
        if let Some(guest) = self.guests.get_mut(&peer) {
            guest.backlog.push(message);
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
        let (mut step, number) = (std::mem::take(&mut self.next), self.history.newest + 1);
        if let Some((player, table)) = self
            .rebinds
            .pop_front_if(|_| number.is_multiple_of(STEPS_BETWEEN_REBINDS))
        {
            step.edits.push(SeatEdit::Bindings(player, table).to_edit());
        }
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
        let waiting = || {
            let sender = members
                .into_iter()
                .find(|member| !member.messages.is_empty())?;
            Some((
                self.seats.players_of(sender.token),
                std::mem::take(&mut sender.messages),
            ))
        };
        if let Some((players, messages)) = self.farewells.pop_front().or_else(waiting) {
            step.edits.push(RosterEdit::Senders(players).to_edit());
            step.edits.extend(messages);
        }
        step
    }

    /// Takes the step back that [`order`](Self::order) gave, once it has run.
    pub(crate) fn publish(&mut self, step: Step) {
        self.history.push(step);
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

    fn lose(&mut self, peer: Peer, cause: &str) {
        self.outbox.push((peer, Signal::Lost(cause.to_owned())));
        self.remove(peer, true);
    }

    /// Ends the match. Every client gets its last steps first.
    pub(crate) fn end(&mut self, reason: &str) {
        self.peers(|guest| guest.snapshot_at.is_some())
            .into_iter()
            .for_each(|peer| self.catch_up(peer));
        self.send_backlogs();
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
