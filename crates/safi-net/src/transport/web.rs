//! A browser's WebTransport, through the page's script.

use std::time::Duration;

use safi_host::page;

use super::{Transport, cannot_listen};
use crate::MatchError;
use crate::invite::{Endpoint, Secret};
use crate::protocol::{Peer, Signal};

pub(super) fn secret() -> Result<Secret, MatchError> {
    let mut bytes = [0; _];
    page::fill_with_random(&mut bytes);
    Ok(Secret(bytes))
}

pub(super) fn listen(
    address: &str,
    _: usize,
) -> Result<(Box<dyn Transport>, Endpoint), MatchError> {
    Err(cannot_listen(address, "a browser can host only on a relay"))
}

pub(super) fn connect(endpoint: &Endpoint) -> Result<Box<dyn Transport>, MatchError> {
    let url = format!("https://{}/", endpoint.address);
    Ok(Box::new(Web(page::connect(&url, &endpoint.fingerprint))))
}

struct Web(page::Link);

/// The script takes and gives a signal as its bytes, led by its place in the enum.
impl Transport for Web {
    fn send(&mut self, _: Duration, _: Peer, signal: Signal) {
        match signal {
            Signal::Open => {}
            Signal::Datagram(bytes) => self.0.send(1, &bytes),
            Signal::Message(bytes) => self.0.send(2, &bytes),
            Signal::Close(reason) => self.0.send(3, reason.as_bytes()),
            Signal::Lost(_) => self.0.send(4, &[]),
        }
    }

    fn receive(&mut self, _: Duration) -> Option<(Peer, Signal)> {
        let bytes = self.0.receive()?;
        let signal = match bytes.split_first()? {
            (0, _) => Signal::Open,
            (1, bytes) => Signal::Datagram(bytes.to_vec()),
            (2, bytes) => Signal::Message(bytes.to_vec()),
            (3, text) => Signal::Close(String::from_utf8_lossy(text).into()),
            (_, text) => Signal::Lost(String::from_utf8_lossy(text).into()),
        };
        Some((0, signal))
    }
}

impl Drop for Web {
    fn drop(&mut self) {
        self.0.send(4, &[]);
    }
}
