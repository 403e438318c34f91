//! A host's and a client's connection to a relay, made to look like direct ones.

use std::time::Duration;

use super::{Greeting, wrap};
use crate::invite::{Secret, is_room_code};
use crate::protocol::{Peer, Signal, decode};
use crate::text::{REASON_CHARS, plain};
use crate::transport::Transport;

pub(crate) struct RelayedHost {
    relay: Box<dyn Transport>,
    secret: Secret,
    room: Result<Option<String>, String>,
}

impl RelayedHost {
    pub(crate) fn new(relay: Box<dyn Transport>, secret: Secret) -> Self {
        let room = Ok(None);
        Self {
            relay,
            secret,
            room,
        }
    }
}

impl Transport for RelayedHost {
    fn send(&mut self, now: Duration, peer: Peer, signal: Signal) {
        self.relay.send(now, 0, wrap(peer, signal));
    }

    fn receive(&mut self, now: Duration) -> Option<(Peer, Signal)> {
        loop {
            match self.relay.receive(now)?.1 {
                Signal::Open => self
                    .relay
                    .send(now, 0, Greeting::Host(self.secret).to_signal()),
                Signal::Message(code) if self.room == Ok(None) => {
                    let code = String::from_utf8(code)
                        .ok()
                        .filter(|code| is_room_code(code));
                    self.room = code
                        .map(Some)
                        .ok_or_else(|| "that is not a relay".to_owned());
                }
                Signal::Datagram(bytes) | Signal::Message(bytes) => {
                    if let Some(passed) = decode(&bytes) {
                        return Some(passed);
                    }
                }
                Signal::Close(reason) => self.room = Err(plain(&reason, REASON_CHARS)),
                Signal::Lost(cause) => {
                    self.room = Err(format!(
                        "there is no connection to the relay: {}",
                        plain(&cause, REASON_CHARS)
                    ))
                }
            }
        }
    }

    fn room(&self) -> Result<Option<&str>, &str> {
        self.room
            .as_ref()
            .map(Option::as_deref)
            .map_err(String::as_str)
    }
}

impl Drop for RelayedHost {
    fn drop(&mut self) {
        // The relay closes in answer, which shows that it has read all before this.
        self.relay
            .send(Duration::ZERO, 0, Signal::Close(String::new()));
    }
}

pub(crate) struct RelayedClient {
    pub(crate) relay: Box<dyn Transport>,
    pub(crate) room: String,
}

impl Transport for RelayedClient {
    fn send(&mut self, now: Duration, peer: Peer, signal: Signal) {
        self.relay.send(now, peer, signal);
    }

    fn receive(&mut self, now: Duration) -> Option<(Peer, Signal)> {
        let (peer, signal) = self.relay.receive(now)?;
        if matches!(signal, Signal::Open) {
            self.relay
                .send(now, peer, Greeting::Join(self.room.clone()).to_signal());
        }
        Some((peer, signal))
    }
}
