//! The host's side. Its steps are the match, so it never rolls back.

use std::collections::VecDeque;
use std::time::Duration;

use safi_core::online::BindingTable;
use safi_core::{Bindings, Edit, Engine, Mode, PlayerPaused};
use safi_timeline::rollback::{Asset, Checks};

use super::stepper::{low_bits, named_parts};
use super::{Ending, Machine};
use crate::identity::is_shared;
use crate::invite::{Invite, MATCH, RELAY};
use crate::protocol::{Hello, Host, Snapshot};
use crate::relay::RelayedHost;
use crate::transport::Transport;
use crate::{MatchError, MatchState, Network, Online, limits};

/// How clients tell that the host has chosen to end.
pub(super) const FAREWELL: &str = "the host has ended the match";
/// A longer frame loses the rest of its time.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
/// The steps whose checksums are kept, to tell a client which components differed first.
const KEPT_CHECKS: usize = 300;
/// Also those that are closing, or have yet to say a word.
const CONNECTIONS: usize = 2 * (limits::MACHINES + limits::STRANGERS);

pub(super) struct Hosting {
    host: Host,
    transport: Box<dyn Transport>,
    invite: Invite,
    is_relayed: bool,
    checks: VecDeque<Checks>,
    files_revision: u64,
}

impl Hosting {
    pub(super) fn open(
        machine: &mut Machine,
        engine: &mut Engine,
        hello: Hello,
        address: &str,
        network: &Network,
    ) -> Result<Self, MatchError> {
        // A game that cannot be saved could never be joined, so that is found out first.
        let save = engine.save_game("the game for other players")?;
        let is_relayed = address.trim().starts_with(RELAY);
        let (transport, endpoint) = match is_relayed {
            true => {
                let relay = Invite::parse(address, RELAY)?;
                let transport = RelayedHost::new(network.connect(&relay.endpoint)?, relay.secret);
                (Box::new(transport) as _, relay.endpoint)
            }
            false => network.listen(address.trim(), CONNECTIONS)?,
        };
        machine.go_online(engine)?;
        machine.recording.start_from(save, None);
        let (own, mut bindings) = (engine.world().singleton::<Bindings>(), BindingTable::new());
        for (action, more) in (0..limits::PLAYERS)
            .filter_map(|seat| Some(own?.of_seat(seat).0))
            .flatten()
        {
            bindings.entry(action).or_default().extend(more);
        }
        let (secret, room) = (hello.secret, None);
        let mut host = Host::new(hello, bindings);
        host.edit(Edit::SetMode(Mode::Play));
        // If a pause menu has begun the match, that stays open as its lobby.
        let is_paused = engine
            .world()
            .singleton()
            .is_some_and(|own: &PlayerPaused| own.0);
        Online::of(engine.world()).set_menu_open(is_paused);
        Ok(Self {
            host,
            transport,
            invite: Invite {
                endpoint,
                secret,
                room,
            },
            is_relayed,
            checks: VecDeque::new(),
            files_revision: 0,
        })
    }

    pub(super) fn say(&mut self, text: &str) {
        self.host.say(None, text);
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.host.edit(edit);
    }

    pub(super) fn advance(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        dt: Duration,
    ) -> Result<safi_core::Result<()>, Ending> {
        for (seat, table) in machine.seat_requests(engine) {
            machine
                .seating
                .assign(seat, self.host.sit(None, seat, table));
        }
        while let Some((peer, signal)) = machine.receive(&mut *self.transport) {
            self.host.receive(machine.now, peer, signal);
        }
        self.invite.room = self
            .transport
            .room()
            .map_err(Ending::failure)?
            .map(str::to_owned);
        for (name, step) in std::mem::take(&mut self.host.desyncs) {
            let report = format!(
                "{name} is out of sync since step {step} of the match, and gets a snapshot. That machine's log has the details"
            );
            machine.recording.report(engine, report);
        }

        // Frames of a step's length must not miss it by a rounding.
        machine.fraction +=
            dt.min(LONGEST_FRAME).as_secs_f64() / machine.stepper.length.as_secs_f64();
        let due = (machine.fraction + 1e-4) as u32;
        machine.fraction = (machine.fraction - f64::from(due)).max(0.0);
        let ran = machine.in_match(engine, |machine, engine| {
            let ran = (1..=due).try_for_each(|nth| self.step(machine, engine, nth == due));
            let read = Asset::loaded_since(engine.world(), &mut self.files_revision);
            self.host
                .add_assets(read.into_iter().filter(is_shared).collect());
            self.send_snapshots(machine.now, machine.stepper.length, engine);
            ran
        });

        self.host.flush(machine.now);
        self.send(machine);
        (machine.stats.step, machine.stats.confirmed) = (self.host.newest(), self.host.newest());
        machine.stats.connections = self.host.connections();
        Ok(ran)
    }

    fn step(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        is_shown: bool,
    ) -> safi_core::Result<()> {
        let mut step = self
            .host
            .order(machine.seating.sample(true), machine.options.input_delay);
        let (checks, ran) =
            machine
                .stepper
                .run(engine, self.host.newest() + 1, &step, is_shown, true);
        machine
            .recording
            .add(engine, step.to_frame(machine.stepper.length), &checks);
        step.check = low_bits(&checks, engine);
        self.host.publish(step);
        self.checks.push_back(checks);
        self.checks
            .drain(..self.checks.len().saturating_sub(KEPT_CHECKS));
        ran
    }

    fn send_snapshots(&mut self, now: Duration, step_length: safi_core::Span, engine: &Engine) {
        let waiting = self.host.awaiting_snapshot(now);
        if waiting.is_empty() {
            return;
        }
        let save = engine
            .save_game("the host's snapshot")
            .map_err(|error| error.to_string());
        let save = save.and_then(|save| match save.bytes().len() <= limits::SNAPSHOT_BYTES {
            true => Ok(save),
            false => Err(format!(
                "the world takes over {} MiB",
                limits::SNAPSHOT_BYTES >> 20
            )),
        });
        let step = self.host.newest();
        for (peer, desync) in waiting {
            let checks = desync.and_then(|since| {
                self.checks
                    .iter()
                    .nth_back(step.checked_sub(since)? as usize)
            });
            let snapshot = save.clone().map(|save| Snapshot {
                step,
                step_length,
                save,
                roster: engine.world().singleton().cloned().unwrap_or_default(),
                parts: checks
                    .map(|checks| named_parts(checks, engine))
                    .unwrap_or_default(),
            });
            self.host.send_snapshot(peer, snapshot);
        }
    }

    fn send(&mut self, machine: &mut Machine) {
        for (peer, signal) in self.host.outbox.drain(..) {
            machine.send(&mut *self.transport, peer, signal);
        }
    }

    pub(super) fn report(&self, online: &mut Online) {
        online.state = MatchState::Hosting;
        if online.invite.is_none() && self.is_relayed == self.invite.room.is_some() {
            online.invite = Some(self.invite.text(MATCH));
        }
    }

    pub(super) fn end(mut self, machine: &mut Machine) {
        self.host.end(FAREWELL);
        self.send(machine);
    }
}
