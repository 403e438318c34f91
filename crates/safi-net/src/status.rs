//! What a machine knows of its match, and what its menus ask for.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use safi_core::ecs::{Component, World};

use crate::MatchOptions;

/// Where a machine stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchState {
    /// In no match.
    #[default]
    Offline,
    /// On its way into one. Until then it plays on by itself.
    Connecting,
    /// The host of one.
    Hosting,
    /// In another machine's.
    Joined,
    /// In another machine's, of which it hears nothing at the moment.
    Reconnecting,
}

/// The link to another machine.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Connection {
    /// That machine's name, or its players'.
    pub name: String,
    /// The time there and back, with the waits for a frame at both ends.
    pub round_trip: Duration,
    /// The share of its packets that do not arrive, from 0 to 1.
    pub loss: f32,
}

/// Figures of a match, on this machine.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NetStats {
    /// On a host, one for each client. On a client, the one to the host.
    pub connections: Vec<Connection>,
    /// The step that is shown, counted from the match's start.
    pub step: u32,
    /// The last step that the host is known to have run.
    pub confirmed: u32,
    /// How many rollbacks there have been.
    pub rollbacks: u64,
    /// How many steps the latest one ran again.
    pub rollback_depth: u32,
    /// Bytes sent, without the transport's own.
    pub sent: u64,
    /// Bytes received, likewise.
    pub received: u64,
    /// How many packets those were in, both ways.
    pub packets: u64,
}

/// What a menu has asked for.
#[derive(Clone)]
pub enum Request {
    /// At an address, or on a relay.
    Host(String, MatchOptions),
    /// By an invite.
    Join(String, MatchOptions),
    /// The match that is under way.
    Leave,
    /// A line of chat.
    Say(String),
}

/// The singleton through which a menu hosts, joins and leaves, and sees how that goes. Its requests
/// are carried out after the frame.
///
/// It is outside the simulation, and differs from machine to machine. Gameplay must not act on it,
/// and what a match's own steps ask of it is ignored.
#[derive(Component, Default)]
#[component(transient, path = "safi::Online")]
pub struct Online {
    pub(crate) state: MatchState,
    pub(crate) invite: Option<String>,
    pub(crate) ended: Option<String>,
    pub(crate) endings: u64,
    pub(crate) stats: NetStats,
    pub(crate) recording: Option<PathBuf>,
    pub(crate) desyncs: Vec<String>,
    requests: Mutex<Vec<Request>>,
    is_menu_open: AtomicBool,
}

impl Online {
    /// That of a world.
    pub fn of(world: &World) -> &Self {
        static NONE: LazyLock<Online> = LazyLock::new(Online::default);
        world.singleton().unwrap_or_else(|| &*NONE)
    }

    /// Makes the running game a match that others can join. `address` is a port on loopback, an
    /// address with a port, or what `safi relay` has printed.
    pub fn host(&self, address: &str, options: MatchOptions) {
        self.request(Request::Host(address.to_owned(), options));
    }

    /// Joins a match. When that ends, this machine's game goes on where it was.
    pub fn join(&self, invite: &str, options: MatchOptions) {
        self.request(Request::Join(invite.to_owned(), options));
    }

    /// Leaves the match. If this is its host, that ends it for all.
    pub fn leave(&self) {
        self.request(Request::Leave);
    }

    /// Sends a line of chat, which comes to the [`Roster`](crate::Roster) on every machine.
    pub fn say(&self, text: &str) {
        self.request(Request::Say(text.to_owned()));
    }

    /// Where this machine stands.
    pub fn state(&self) -> MatchState {
        self.state
    }

    /// Whether the world is a match's.
    pub fn is_in_match(&self) -> bool {
        !matches!(self.state, MatchState::Offline | MatchState::Connecting)
    }

    /// The text that others join with. A host on a relay has it once the relay has answered.
    pub fn invite(&self) -> Option<&str> {
        self.invite.as_deref()
    }

    /// Why the last match ended, or did not begin, unless this machine has left it.
    pub fn ended(&self) -> Option<&str> {
        self.ended.as_deref()
    }

    /// Figures of the match under way, or of the last one.
    pub fn stats(&self) -> &NetStats {
        &self.stats
    }

    /// The file that holds its recording.
    pub fn recording(&self) -> Option<&Path> {
        self.recording.as_deref()
    }

    /// A report for each of the first times that a machine has got out of sync in it.
    pub fn desyncs(&self) -> &[String] {
        &self.desyncs
    }
}

#[doc(hidden)]
impl Online {
    /// Asks for something.
    pub fn request(&self, request: Request) {
        self.requests
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(request);
    }

    /// What has been asked for since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether this machine's pause menu is open. The match goes on behind it.
    pub fn is_menu_open(&self) -> bool {
        self.is_menu_open.load(Relaxed)
    }

    /// Opens or shuts it.
    pub fn set_menu_open(&self, on: bool) {
        self.is_menu_open.store(on, Relaxed);
    }

    /// How often [`ended`](Self::ended) has been set.
    pub fn endings(&self) -> u64 {
        self.endings
    }

    /// Notes that there is no match, and why.
    pub fn end(&mut self, reason: Option<String>) {
        (self.state, self.invite) = (MatchState::Offline, None);
        self.endings += u64::from(reason.is_some());
        self.ended = reason;
        self.set_menu_open(false);
    }
}

impl std::fmt::Debug for Online {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Online")
            .field("state", &self.state)
            .finish_non_exhaustive()
    }
}
