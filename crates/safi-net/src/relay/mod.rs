//! A relay passes signals between a host that cannot be reached and its clients.
//!
//! Each machine's first message is a [`Greeting`]. After that a client's signals pass as they are,
//! and the host's are wrapped with the number of the client that they are from or for.

mod ends;
mod rooms;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::ends::{RelayedClient, RelayedHost};
use self::rooms::Rooms;
use crate::invite::{Invite, RELAY, Secret};
use crate::protocol::{Peer, Signal, encode};
use crate::transport::Transport;
use crate::{MatchError, Network, limits};

/// It leads the greeting, in every version. A change to what the relay reads raises it.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
enum Greeting {
    /// The relay answers with the code of a new room.
    Host(Secret),
    Join(String),
}

impl Greeting {
    fn to_signal(&self) -> Signal {
        Signal::Message(encode(&(VERSION, self)))
    }
}

fn wrap(client: Peer, signal: Signal) -> Signal {
    let bytes = encode(&(client, &signal));
    match signal {
        Signal::Datagram(_) => Signal::Datagram(bytes),
        _ => Signal::Message(bytes),
    }
}

/// Carries the matches of hosts that cannot be reached, as `safi relay` does. It knows no game.
pub struct Relay {
    transport: Box<dyn Transport>,
    rooms: Rooms,
    address: String,
    now: Duration,
}

impl Relay {
    /// Listens at a port on loopback, or at an address with a port.
    pub fn open(network: &Network, address: &str) -> Result<Self, MatchError> {
        let (transport, endpoint) = network.listen(address, limits::RELAY_CONNECTIONS)?;
        let (secret, room, source) = (network.secret()?, None, network.clone());
        Ok(Self {
            transport,
            rooms: Rooms::new(secret, Box::new(move || source.secret().ok())),
            address: Invite {
                endpoint,
                secret,
                room,
            }
            .text(RELAY),
            now: Duration::ZERO,
        })
    }

    /// What hosts give to `--host`. Whoever has it can open rooms here.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// How many matches it carries.
    pub fn matches(&self) -> usize {
        self.rooms.count()
    }

    /// Passes on all that has come in the time `dt` since the last call.
    pub fn tick(&mut self, dt: Duration) {
        self.now += dt;
        while let Some((peer, signal)) = self.transport.receive(self.now) {
            self.rooms.receive(self.now, peer, signal);
        }
        self.rooms.turn_strangers_away(self.now);
        for (peer, signal) in self.rooms.outbox.drain(..) {
            self.transport.send(self.now, peer, signal);
        }
    }

    /// Gives what feeds signals to a relay that has a host, a client and two strangers.
    pub(crate) fn for_trial() -> impl FnMut(Duration, Peer, Signal) {
        let secret = Secret([0; 16]);
        let mut rooms = Rooms::new(secret, Box::new(move || Some(secret)));
        (0..4).for_each(|peer| rooms.receive(Duration::ZERO, peer, Signal::Open));
        rooms.receive(Duration::ZERO, 0, Greeting::Host(secret).to_signal());
        rooms.receive(
            Duration::ZERO,
            1,
            Greeting::Join(rooms::code(secret)).to_signal(),
        );
        move |now, peer, signal| rooms.receive(now, peer, signal)
    }
}

impl std::fmt::Debug for Relay {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Relay")
            .field("matches", &self.matches())
            .finish_non_exhaustive()
    }
}
