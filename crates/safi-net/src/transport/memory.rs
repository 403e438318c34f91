//! A perfect network inside one thread.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};
use std::time::Duration;

use safi_core::Rng;

use super::{Transport, cannot_listen};
use crate::MatchError;
use crate::invite::{Endpoint, Secret};
use crate::protocol::{Peer, Signal};

/// One end of some connections. Each has the same number at both of its ends.
#[derive(Default)]
struct Socket {
    inbox: VecDeque<(Peer, Signal)>,
    others: BTreeMap<Peer, Weak<RefCell<Socket>>>,
}

#[derive(Default)]
struct Shared {
    /// By address, with their fingerprints.
    listeners: BTreeMap<String, (Weak<RefCell<Socket>>, [u8; 32])>,
    connections: Peer,
    rng: Rng,
}

#[derive(Clone, Default)]
pub(super) struct Wires(Rc<RefCell<Shared>>);

impl Wires {
    pub(super) fn secret(&self) -> Secret {
        let rng = &mut self.0.borrow_mut().rng;
        Secret(std::array::from_fn(|_| rng.u64() as u8))
    }

    pub(super) fn listen(&self, given: &str) -> Result<(Box<dyn Transport>, Endpoint), MatchError> {
        let shared = &mut *self.0.borrow_mut();
        let address = match given.parse::<u16>() {
            Ok(0) => format!("memory-{}:1", shared.listeners.len()),
            Ok(port) => format!("memory:{port}"),
            Err(_) => given.to_owned(),
        };
        if (shared.listeners.get(&address)).is_some_and(|known| known.0.strong_count() > 0) {
            return Err(cannot_listen(given, "the address is in use"));
        }
        let (socket, fingerprint) = (
            Rc::default(),
            std::array::from_fn(|_| shared.rng.u64() as u8),
        );
        shared
            .listeners
            .insert(address.clone(), (Rc::downgrade(&socket), fingerprint));
        Ok((
            Box::new(Plug(socket, None)),
            Endpoint {
                address,
                fingerprint,
            },
        ))
    }

    pub(super) fn connect(&self, endpoint: &Endpoint) -> Box<dyn Transport> {
        let (shared, socket) = (&mut *self.0.borrow_mut(), Rc::<RefCell<Socket>>::default());
        shared.connections += 1;
        let (peer, known) = (shared.connections, shared.listeners.get(&endpoint.address));
        match known
            .filter(|known| known.1 == endpoint.fingerprint)
            .and_then(|known| known.0.upgrade())
        {
            Some(listener) => {
                for (own, other) in [(&socket, &listener), (&listener, &socket)] {
                    own.borrow_mut().others.insert(peer, Rc::downgrade(other));
                    own.borrow_mut().inbox.push_back((peer, Signal::Open));
                }
            }
            None => socket
                .borrow_mut()
                .inbox
                .push_back((peer, Signal::Lost("nothing answers".into()))),
        }
        Box::new(Plug(socket, Some(peer)))
    }
}

/// A socket, and if it is a client's, the number of its only connection.
struct Plug(Rc<RefCell<Socket>>, Option<Peer>);

impl Transport for Plug {
    fn send(&mut self, _: Duration, peer: Peer, signal: Signal) {
        let (own, peer) = (&mut *self.0.borrow_mut(), self.1.unwrap_or(peer));
        if let Some(other) = own.others.get(&peer).and_then(Weak::upgrade) {
            if signal.is_end() {
                own.others.remove(&peer);
                other.borrow_mut().others.remove(&peer);
            }
            other.borrow_mut().inbox.push_back((peer, signal));
        }
    }

    fn receive(&mut self, _: Duration) -> Option<(Peer, Signal)> {
        self.0.borrow_mut().inbox.pop_front()
    }
}

impl Drop for Plug {
    fn drop(&mut self) {
        let peers: Vec<_> = self.0.borrow().others.keys().copied().collect();
        for peer in peers {
            self.send(
                Duration::ZERO,
                peer,
                Signal::Lost("the connection has ended".into()),
            );
        }
    }
}
