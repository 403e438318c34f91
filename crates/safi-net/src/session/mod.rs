//! A match on one machine: the protocol joined to a transport and an engine.
//!
//! While steps run, the world has the match's settings, which are the same everywhere. Between
//! them it has this person's own, for the picture, the sound and the HUD.

mod hosting;
mod joined;
mod prediction;
mod recording;
mod stepper;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use safi_core::online::Personal;
use safi_core::{Bindings, Edit, Engine, Frame, InputEvent, Span};
use safi_host::time::Instant;
use safi_timeline::RecordingStart;

use self::hosting::Hosting;
use self::joined::Joined;
use self::recording::Recording;
use self::stepper::Stepper;
use crate::controls::Seating;
use crate::identity::Identity;
use crate::protocol::{Hello, Peer, Signal, is_hud_message};
use crate::transport::Transport;
use crate::{MatchError, MatchOptions, NetStats, Network, Online, Roster};

/// What a match takes from the program.
pub struct Setup {
    /// Where it is played.
    pub network: Network,
    /// The game's own version.
    pub version: String,
    /// How the program began.
    pub start: RecordingStart,
    /// The file for its recording, if one has been named.
    pub record: Option<PathBuf>,
    /// Or else the folder that keeps the latest ones.
    pub folder: Option<PathBuf>,
}

/// Why a match is over.
pub struct Ending {
    /// In words for the player.
    pub reason: String,
    /// Whether it was not the host's choice to end it.
    pub is_failure: bool,
}

impl Ending {
    fn failure(reason: impl ToString) -> Self {
        let (reason, is_failure) = (reason.to_string(), true);
        Self { reason, is_failure }
    }
}

/// What hosts and clients have alike.
struct Machine {
    options: MatchOptions,
    seating: Seating,
    stepper: Stepper,
    recording: Recording,
    stats: NetStats,
    /// Since the match began here.
    now: Duration,
    /// How far the clock is past the last step, from 0 to 1.
    fraction: f64,
    /// The match's settings, while the world has the person's. `None` until the world is the match's.
    shared: Option<Personal>,
}

impl Machine {
    fn go_online(&mut self, engine: &mut Engine) -> safi_core::Result<()> {
        engine.set_online(true)?;
        self.shared = Some(engine.hold_personal());
        Ok(())
    }

    /// Lets `work` see the simulation as every machine has it.
    fn in_match<R>(
        &mut self,
        engine: &mut Engine,
        work: impl FnOnce(&mut Self, &mut Engine) -> R,
    ) -> R {
        let own = self
            .shared
            .take()
            .map(|shared| engine.swap_personal(shared));
        let asked = Online::of(engine.world()).take_requests();
        let outcome = work(self, engine);
        self.shared = own.map(|own| engine.swap_personal(own));
        let online = Online::of(engine.world());
        online.take_requests();
        asked
            .into_iter()
            .for_each(|request| online.request(request));
        outcome
    }

    fn seat_requests(&mut self, engine: &Engine) -> Vec<(u8, safi_core::online::BindingTable)> {
        let world = engine.world();
        let has_room = world.singleton().is_some_and(|all: &crate::Roster| {
            all.players().count() < crate::limits::PLAYERS.into()
        });
        (world.singleton::<Bindings>())
            .map_or_else(Vec::new, |own| self.seating.requests(own, has_room))
    }

    fn send(&mut self, transport: &mut dyn Transport, peer: Peer, signal: Signal) {
        self.stats.sent += signal.len() as u64;
        self.stats.packets += 1;
        transport.send(self.now, peer, signal);
    }

    fn receive(&mut self, transport: &mut dyn Transport) -> Option<(Peer, Signal)> {
        let (peer, signal) = transport.receive(self.now)?;
        self.stats.received += signal.len() as u64;
        self.stats.packets += 1;
        Some((peer, signal))
    }
}

enum Role {
    Host(Box<Hosting>),
    Client(Box<Joined>),
}

/// A match, as the program's loop holds it.
pub struct Match {
    machine: Machine,
    role: Role,
    /// On a real network the time must be real too. This is when it was last read.
    wall: Option<Instant>,
    /// The kinds of edits that a client has been warned of.
    refused: BTreeSet<String>,
}

impl Match {
    /// Hosts the game that the engine runs, at an address or on a relay.
    pub fn host(
        engine: &mut Engine,
        address: &str,
        options: MatchOptions,
        setup: Setup,
    ) -> Result<Self, MatchError> {
        Self::begin(engine, options, setup, |machine, engine, hello, network| {
            Ok(Role::Host(Box::new(Hosting::open(
                machine, engine, hello, address, &network,
            )?)))
        })
    }

    /// Starts to join. The engine's own game goes on until [`is_running`](Self::is_running).
    pub fn join(
        engine: &mut Engine,
        invite: &str,
        options: MatchOptions,
        setup: Setup,
    ) -> Result<Self, MatchError> {
        Self::begin(engine, options, setup, |_, _, hello, network| {
            Ok(Role::Client(Box::new(Joined::open(
                hello, invite, network,
            )?)))
        })
    }

    fn begin(
        engine: &mut Engine,
        options: MatchOptions,
        setup: Setup,
        open: impl FnOnce(&mut Machine, &mut Engine, Hello, Network) -> Result<Role, MatchError>,
    ) -> Result<Self, MatchError> {
        let (options, network) = (options.within_limits(), setup.network.clone());
        let hello = Hello {
            secret: network.secret()?,
            token: network.secret()?,
            name: options.name.clone(),
            identity: Identity::of(engine, &setup.version)?,
        };
        let mut machine = Machine {
            seating: Seating::new(engine, options.seats),
            options,
            stepper: Stepper::new(engine.clock().step_length()),
            recording: Recording::new(setup, network.secret()?),
            stats: NetStats::default(),
            now: Duration::ZERO,
            fraction: 0.0,
            shared: None,
        };
        let is_real = network.is_real();
        let role = open(&mut machine, engine, hello, network)?;
        let online = engine.world_mut().init_singleton::<Online>();
        (online.ended, online.recording) = (None, None);
        online.desyncs.clear();
        let (wall, refused) = (is_real.then(Instant::now), BTreeSet::new());
        let begun = Self {
            machine,
            role,
            wall,
            refused,
        };
        begun.report(engine);
        Ok(begun)
    }

    /// Whether the world is the match's.
    pub fn is_running(&self) -> bool {
        self.machine.shared.is_some()
    }

    /// Whether this machine is the host.
    pub fn is_host(&self) -> bool {
        matches!(self.role, Role::Host(_))
    }

    /// On a real network, the time until the next step is due.
    pub fn rest(&self) -> Option<Duration> {
        let step = Duration::from(self.machine.stepper.length);
        let left = step.mul_f64((1.0 - self.machine.fraction).max(0.25));
        self.wall
            .map(|read_at| left.saturating_sub(read_at.elapsed()))
    }

    /// Sends a line of chat.
    pub fn say(&mut self, text: &str) {
        match &mut self.role {
            Role::Host(host) => host.say(text),
            Role::Client(client) => client.say(text),
        }
    }

    /// Takes this machine's frame, hears the others, and runs the steps that are due. The inner
    /// error is a system's failure on the host.
    pub fn advance(
        &mut self,
        engine: &mut Engine,
        frame: &Frame,
    ) -> Result<safi_core::Result<()>, Ending> {
        let dt = match &mut self.wall {
            Some(read_at) => {
                let now = Instant::now();
                now - std::mem::replace(read_at, now)
            }
            None => frame.dt.into(),
        };
        self.machine.now += dt;
        self.machine.seating.follow(&frame.input);
        if self.is_running() {
            frame.edits.iter().for_each(|edit| self.edit(engine, edit));
        }
        let outcome = match &mut self.role {
            Role::Host(host) => host.advance(&mut self.machine, engine, dt),
            Role::Client(client) => client.advance(&mut self.machine, engine, dt).map(Ok),
        };
        engine.set_local_players(self.machine.seating.players().map(|(_, player)| player));
        self.machine.stepper.rumble(engine, &self.machine.seating);
        self.report(engine);
        outcome
    }

    fn edit(&mut self, engine: &mut Engine, edit: &Edit) {
        match engine.apply_personal(edit) {
            Ok(false) => {}
            Ok(true) => return,
            Err(error) => return tracing::warn!("{error}"),
        }
        match (&mut self.role, edit) {
            (Role::Host(host), _) => host.edit(edit.clone()),
            (Role::Client(client), Edit::Custom { kind, data }) if is_hud_message(kind) => {
                client.send(kind, data)
            }
            // The host says when loads and saves have ended.
            (_, Edit::Custom { kind, .. })
                if kind == "safi/assets" || kind == "safi/saves/event" => {}
            _ => {
                let what = match edit {
                    Edit::SetComponent { component, .. } | Edit::SetField { component, .. } => {
                        format!("change `{component}`")
                    }
                    Edit::SetMode(_) | Edit::Step | Edit::Stop | Edit::SetScale(_) => {
                        "pause, stop or slow it".to_owned()
                    }
                    Edit::Load(_) => "load a game".to_owned(),
                    _ => "edit the world".to_owned(),
                };
                if self.refused.insert(what.clone()) {
                    tracing::warn!("only the host of a match can {what}");
                }
            }
        }
    }

    /// Runs the systems that make the picture, `dt` after the last time.
    pub fn draw(&mut self, engine: &mut Engine, dt: Span) -> safi_core::Result<()> {
        let ahead = self.machine.stepper.length.as_secs_f64() * self.machine.fraction;
        engine.run_picture(
            dt,
            Duration::from_secs_f64(ahead).into(),
            &mut self.machine.seating.picture,
        )
    }

    fn report(&self, engine: &mut Engine) {
        let online = engine.world_mut().init_singleton::<Online>();
        online.stats.clone_from(&self.machine.stats);
        online.recording.clone_from(&self.machine.recording.path);
        match &self.role {
            Role::Host(host) => host.report(online),
            Role::Client(client) => client.report(&self.machine, online),
        }
    }

    /// Leaves the match, or ends it for all. If the program `goes_on`, a client's world goes back
    /// to where it was before it joined, and the events give the offline game its devices. If not,
    /// the world is left at the last confirmed step.
    pub fn end(mut self, engine: &mut Engine, goes_on: bool) -> safi_core::Result<Vec<InputEvent>> {
        let (was_running, machine) = (self.is_running(), &mut self.machine);
        let ended = match self.role {
            Role::Host(host) => {
                host.end(machine);
                if goes_on {
                    engine.world_mut().remove_singleton::<Roster>();
                }
                Ok(())
            }
            Role::Client(client) => client.end(machine, engine, goes_on),
        };
        machine.recording.finish();
        engine.set_online(false)?;
        engine.world_mut().init_singleton::<Online>().recording = machine.recording.path.take();
        ended.map(|()| {
            if was_running {
                machine.seating.hand_back()
            } else {
                Vec::new()
            }
        })
    }
}
