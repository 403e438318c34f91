//! A client's side: getting in, staying in, and recovering from a desync.

use std::time::Duration;

use safi_core::Engine;
use safi_core::save::Saves;
use safi_timeline::rollback::{Asset, Values};

use super::hosting::FAREWELL;
use super::prediction::{Desync, Prediction};
use super::{Ending, Machine};
use crate::identity::{asset_mismatch, unknown_assets};
use crate::invite::{Invite, MATCH};
use crate::protocol::{Client, Hello, News, Signal, Snapshot, ToHost};
use crate::relay::RelayedClient;
use crate::roster::RosterEdit;
use crate::text::plain;
use crate::transport::Transport;
use crate::{MatchError, MatchState, Network, Online, limits};

/// The game stands still rather than guess further than this.
const FURTHEST_GUESS: f64 = 0.75;
/// A machine that is behind catches up by at most this many steps in a frame.
const STEPS_A_FRAME: u32 = 120;
/// Reading every file in one frame could be a silence that the host does not wait out.
const FILES_A_FRAME: usize = 8;
/// After this much silence the player is told, and after the next the connection is made anew.
const QUIET: Duration = Duration::from_secs(1);
const SILENT: Duration = Duration::from_secs(5);
/// How long it then tries, and how often.
const RETRYING: Duration = Duration::from_secs(20);
const BETWEEN_TRIES: Duration = Duration::from_secs(1);

pub(super) struct Joined {
    network: Network,
    invite: Invite,
    /// `None` between tries.
    transport: Option<Box<dyn Transport>>,
    tried_at: Duration,
    client: Client,
    /// The host's files that have yet to be compared with this machine's.
    unchecked: Vec<Asset>,
    /// `None` until this connection has brought its snapshot.
    prediction: Option<Prediction>,
    /// One that waits for the steps up to its own.
    snapshot: Option<Box<Snapshot>>,
    has_reported_desync: bool,
    /// When the connection was lost, until there is another.
    lost_at: Option<Duration>,
    /// This machine's own game.
    before: Option<safi_core::Snapshot>,
}

impl Joined {
    pub(super) fn open(
        mut hello: Hello,
        invite: &str,
        network: Network,
    ) -> Result<Self, MatchError> {
        let invite = Invite::parse(invite, MATCH)?;
        hello.secret = invite.secret;
        Ok(Self {
            transport: Some(connect(&network, &invite)?),
            tried_at: Duration::ZERO,
            client: Client::new(hello, Duration::ZERO),
            network,
            invite,
            unchecked: Vec::new(),
            prediction: None,
            snapshot: None,
            has_reported_desync: false,
            lost_at: None,
            before: None,
        })
    }

    pub(super) fn say(&mut self, text: &str) {
        self.tell(ToHost::Say(plain(text, limits::CHAT_CHARS)));
    }

    pub(super) fn send(&mut self, kind: &str, data: &str) {
        let (kind, data) = (kind.to_owned(), data.to_owned());
        self.tell(ToHost::Send { kind, data });
    }

    fn tell(&mut self, message: ToHost) {
        if !self.client.tell(message) {
            tracing::warn!(
                "a message to the host is dropped: it is too long, or too many are waiting"
            );
        }
    }

    pub(super) fn advance(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        dt: Duration,
    ) -> Result<(), Ending> {
        self.listen(machine, engine)?;
        self.keep_connected(machine, engine)?;
        for asset in self
            .unchecked
            .drain(..self.unchecked.len().min(FILES_A_FRAME))
        {
            asset_mismatch(engine.world(), &asset)
                .map_or(Ok(()), |reason| Err(Ending::failure(reason)))?;
        }
        if let Some(snapshot) = self.snapshot.take_if(|snapshot| {
            self.unchecked.is_empty() && snapshot.step <= self.client.confirmed()
        }) {
            self.load(machine, engine, *snapshot)
                .map_err(Ending::failure)?;
        }
        if self.prediction.is_some() {
            for (seat, table) in machine.seat_requests(engine) {
                self.tell(ToHost::Sit(seat, table));
            }
        }
        self.play(machine, engine, dt).map_err(Ending::failure)?;
        self.flush(machine);
        machine.stats.connections = vec![self.client.connection()];
        Ok(())
    }

    fn flush(&mut self, machine: &mut Machine) {
        if let Some(transport) = &mut self.transport {
            self.client.flush(machine.now, self.prediction.is_some());
            (self.client.outbox.drain(..))
                .for_each(|signal| machine.send(&mut **transport, 0, signal));
        }
    }

    fn listen(&mut self, machine: &mut Machine, engine: &mut Engine) -> Result<(), Ending> {
        while let Some((_, signal)) = self
            .transport
            .as_mut()
            .and_then(|own| machine.receive(&mut **own))
        {
            match self.client.receive(machine.now, signal) {
                None => {}
                Some(News::Assets(assets)) => self
                    .unchecked
                    .extend(unknown_assets(engine.world(), assets)),
                Some(News::Snapshot(snapshot)) => self.snapshot = Some(snapshot),
                Some(News::Seated(_, None)) if machine.seating.players().next().is_none() => {
                    return Err(Ending::failure(format!(
                        "the match is full: it has {} players",
                        limits::PLAYERS
                    )));
                }
                Some(News::Seated(seat, player)) => machine.seating.assign(seat, player),
                Some(News::Closed(reason)) => {
                    let is_failure = reason != FAREWELL || self.before.is_none();
                    return Err(Ending { reason, is_failure });
                }
                Some(News::Lost(cause)) => self.lose(machine, engine, &cause)?,
            }
        }
        Ok(())
    }

    fn lose(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        cause: &str,
    ) -> Result<(), Ending> {
        // If the host has answered, this machine may only have been too slow to start.
        if self.before.is_none() && !self.client.is_open {
            return Err(Ending::failure(format!(
                "cannot join at {}: {cause}",
                self.invite.endpoint.address
            )));
        }
        if let Some(mut transport) = self.transport.take() {
            machine.send(&mut *transport, 0, Signal::Lost(String::new()));
        }
        if self.lost_at.is_none() {
            tracing::warn!(
                "the connection to the host is lost, so this machine tries again: {cause}"
            );
            self.lost_at = Some(machine.now);
        }
        self.settle(machine, engine).map_err(Ending::failure)?;
        machine.seating.unseat();
        Ok(())
    }

    /// Takes back what this connection has not confirmed.
    fn settle(&mut self, machine: &mut Machine, engine: &mut Engine) -> safi_core::Result<()> {
        (self.snapshot, self.has_reported_desync) = (None, false);
        let Some(mut prediction) = self.prediction.take() else {
            return Ok(());
        };
        let settled = machine.in_match(engine, |machine, engine| {
            prediction.finish(machine, engine, &self.client)
        });
        (machine.stats.step, machine.stats.confirmed) = (prediction.head(), prediction.head());
        Saves::take(engine.world_mut());
        settled
    }

    fn keep_connected(&mut self, machine: &mut Machine, engine: &mut Engine) -> Result<(), Ending> {
        let (now, patience) = (
            machine.now,
            if self.before.is_some() {
                SILENT
            } else {
                limits::SILENCE
            },
        );
        if self.transport.is_some() && now > self.client.heard_at + patience {
            self.lose(machine, engine, "nothing answers")?;
        }
        if self.transport.is_some() || now < self.tried_at + BETWEEN_TRIES {
            return Ok(());
        } else if self.lost_at.is_some_and(|lost_at| now > lost_at + RETRYING) {
            return Err(Ending::failure("the connection to the host is lost"));
        }
        self.transport = Some(connect(&self.network, &self.invite).map_err(Ending::failure)?);
        self.client.reconnect(now);
        self.tried_at = now;
        Ok(())
    }

    fn load(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        snapshot: Snapshot,
    ) -> safi_core::Result<()> {
        if self.before.is_none() {
            self.before = Some(engine.try_snapshot()?);
            machine.go_online(engine)?;
        }
        let desync = self.prediction.take().and_then(|old| old.desync);
        machine.stepper.length = snapshot.step_length;
        machine.in_match(engine, |machine, engine| {
            let own = desync
                .as_ref()
                .map(|own| own.values_at(machine, engine, &self.client, snapshot.step));
            let roster = RosterEdit::Whole(snapshot.roster.clone()).to_edit();
            engine.as_correction(
                machine.stepper.length * u64::from(STEPS_A_FRAME),
                |engine| engine.load_game(&snapshot.save),
            )?;
            engine.apply_now(&roster)?;
            if let Some((desync, own)) = desync.zip(own.transpose()?) {
                let report = describe(&desync, &snapshot, &own, &Values::of(engine.world()));
                machine.recording.report(engine, report);
            }
            machine
                .recording
                .start_from(snapshot.save.clone(), Some(roster));
            Ok::<_, safi_core::Error>(())
        })?;
        self.prediction = Some(Prediction::new(snapshot.step));
        (self.has_reported_desync, self.lost_at) = (false, None);
        Ok(())
    }

    fn play(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        dt: Duration,
    ) -> safi_core::Result<()> {
        let Some(prediction) = &mut self.prediction else {
            return Ok(());
        };
        let (length, plays) = (machine.stepper.length, machine.options.seats > 0);
        let most_ahead = if plays {
            (FURTHEST_GUESS / length.as_secs_f64()).ceil() as u32
        } else {
            0
        };
        let delay = plays.then_some(machine.options.input_delay);
        let position = self
            .client
            .advance_clock(machine.now, dt, length, delay, most_ahead);
        let target = (position as u32).min(prediction.head() + STEPS_A_FRAME);
        machine.fraction = position.fract();
        machine.in_match(engine, |machine, engine| {
            prediction.advance(machine, engine, &mut self.client, target)
        })?;
        // The host writes the saves that gameplay asks for.
        Saves::take(engine.world_mut());
        (machine.stats.step, machine.stats.confirmed) =
            (prediction.head(), self.client.confirmed());
        if let Some(desync) = prediction
            .desync
            .as_ref()
            .filter(|_| !self.has_reported_desync)
        {
            self.has_reported_desync = self.client.tell(ToHost::Desync(desync.step));
        }
        Ok(())
    }

    pub(super) fn report(&self, machine: &Machine, online: &mut Online) {
        online.invite.get_or_insert_with(|| self.invite.text(MATCH));
        online.state = match self.lost_at {
            _ if self.before.is_none() => MatchState::Connecting,
            None if machine.now < self.client.heard_at + QUIET => MatchState::Joined,
            _ => MatchState::Reconnecting,
        };
    }

    pub(super) fn end(
        mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        goes_on: bool,
    ) -> safi_core::Result<()> {
        self.flush(machine);
        if let Some(transport) = &mut self.transport {
            machine.send(&mut **transport, 0, Signal::Close(String::new()));
        }
        let settled = self.settle(machine, engine);
        if let Some(before) = self.before.filter(|_| goes_on) {
            machine.in_match(engine, |_, engine| engine.restore(&before))?;
        }
        settled
    }
}

fn connect(network: &Network, invite: &Invite) -> Result<Box<dyn Transport>, MatchError> {
    let relay = network.connect(&invite.endpoint)?;
    Ok(match invite.room.clone() {
        Some(room) => Box::new(RelayedClient { relay, room }),
        None => relay,
    })
}

fn describe(desync: &Desync, snapshot: &Snapshot, own: &Values, hosts: &Values) -> String {
    let (own_parts, parts) = (&desync.parts, &snapshot.parts);
    let differing = own_parts
        .iter()
        .chain(parts)
        .filter(|part| !parts.is_empty() && own_parts.contains(part) != parts.contains(part));
    let mut first: Vec<_> = differing.map(|(name, _)| plain(name, 100)).collect();
    first.sort_unstable();
    first.dedup();
    let mut report = format!(
        "out of sync with the host since step {} of the match",
        desync.step
    );
    if !first.is_empty() {
        report += &format!(", in {}", first.join(", "));
    }
    match &hosts.differences(own, &first, ["on the host", "here"])[..] {
        [] => {
            report += "\n  running those steps again gave the host's result, so something outside them has changed the world"
        }
        lines => report += &format!("; at step {}:\n  {}", snapshot.step, lines.join("\n  ")),
    }
    report
        + "\n  note: this machine goes on from the host's snapshot; --sync-test finds most such faults"
}
