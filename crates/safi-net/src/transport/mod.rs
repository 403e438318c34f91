//! What carries a match's signals: QUIC, a browser's WebTransport, or memory.

mod impaired;
mod memory;
#[cfg_attr(not(feature = "transport"), path = "missing.rs")]
#[cfg_attr(all(feature = "transport", target_family = "wasm"), path = "web.rs")]
#[cfg_attr(
    all(feature = "transport", not(target_family = "wasm")),
    path = "quic/mod.rs"
)]
mod real;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

pub use self::impaired::Conditions;
use self::impaired::Impaired;
use self::memory::Wires;
use crate::MatchError;
use crate::invite::{Endpoint, Secret};
use crate::protocol::{Peer, Signal};

/// Some connections. Neither method waits. Dropping it ends them, after what has been sent.
pub(crate) trait Transport {
    fn send(&mut self, now: Duration, peer: Peer, signal: Signal);

    fn receive(&mut self, now: Duration) -> Option<(Peer, Signal)>;

    /// For a host on a relay: its room's code, once it has one, or why it is cut off.
    fn room(&self) -> Result<Option<&str>, &str> {
        Ok(None)
    }
}

/// A machine's way to others. The default is the real network. A clone is the same machine.
///
/// ```
/// # use safi_net::{Conditions, Network};
/// let hosts = Network::in_memory();
/// let clients = hosts.another_machine();
/// clients.set_conditions(Conditions::new(0.150, 0.05));
/// ```
#[derive(Clone, Default)]
pub struct Network {
    wires: Option<Wires>,
    conditions: Rc<Cell<Option<Conditions>>>,
}

impl Network {
    /// A network of its own, for tests. It opens no socket and needs no feature. Its time is that of
    /// the games' frames, so step them in turn, and the same steps always give the same match.
    pub fn in_memory() -> Self {
        Self {
            wires: Some(Wires::default()),
            ..Self::default()
        }
    }

    /// One more machine on the same network, with conditions of its own.
    #[must_use]
    pub fn another_machine(&self) -> Self {
        Self {
            wires: self.wires.clone(),
            ..Self::default()
        }
    }

    /// Makes this machine's link worse, from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.conditions.set(Some(conditions));
    }

    pub(crate) fn is_real(&self) -> bool {
        self.wires.is_none()
    }

    pub(crate) fn secret(&self) -> Result<Secret, MatchError> {
        self.wires
            .as_ref()
            .map_or_else(real::secret, |wires| Ok(wires.secret()))
    }

    /// Takes up to `most` connections at once.
    pub(crate) fn listen(
        &self,
        address: &str,
        most: usize,
    ) -> Result<(Box<dyn Transport>, Endpoint), MatchError> {
        let (transport, endpoint) = match &self.wires {
            Some(wires) => wires.listen(address)?,
            None => real::listen(address, most)?,
        };
        Ok((self.impair(transport)?, endpoint))
    }

    /// The transport has one connection, which starts with [`Signal::Open`] or [`Signal::Lost`].
    pub(crate) fn connect(&self, endpoint: &Endpoint) -> Result<Box<dyn Transport>, MatchError> {
        self.impair(match &self.wires {
            Some(wires) => wires.connect(endpoint),
            None => real::connect(endpoint)?,
        })
    }

    fn impair(&self, transport: Box<dyn Transport>) -> Result<Box<dyn Transport>, MatchError> {
        let seed = u128::from_le_bytes(self.secret()?.0) as u64;
        Ok(Box::new(Impaired::new(
            transport,
            self.conditions.clone(),
            seed,
        )))
    }
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Network")
            .field("is_real", &self.is_real())
            .finish_non_exhaustive()
    }
}

fn cannot_listen(address: &str, cause: impl ToString) -> MatchError {
    MatchError::Listen {
        address: address.to_owned(),
        cause: cause.to_string(),
    }
}
