//! The host's and the client's side of the protocol. They do no I/O and read no clock: they are
//! given signals and the time, and leave signals to send.

mod allowance;
mod backlog;
mod client;
mod clock;
mod guest;
mod history;
mod host;
mod seats;
#[cfg(test)]
mod tests;
pub(crate) mod trial;
mod wire;

pub(crate) use allowance::Allowance;
pub(crate) use client::{Client, News};
pub(crate) use host::Host;
pub(crate) use wire::{Hello, Snapshot, Step, ToHost, decode, encode, is_hud_message};

use serde::{Deserialize, Serialize};

/// A connection's number. A client has only one.
pub(crate) type Peer = u64;

/// What passes over a connection, in either direction.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Signal {
    /// It is there.
    Open,
    /// It may be lost, doubled or overtaken.
    Datagram(#[serde(with = "serde_bytes")] Vec<u8>),
    /// It arrives once, in order.
    Message(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The sender ends it for good, after its messages, and says why.
    Close(String),
    /// It has broken, and another try may work.
    Lost(String),
}

impl Signal {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Datagram(bytes) | Self::Message(bytes) => bytes.len(),
            _ => 0,
        }
    }

    pub(crate) fn is_end(&self) -> bool {
        matches!(self, Self::Close(_) | Self::Lost(_))
    }
}

/// Estimates the share of numbered packets that are lost.
#[derive(Default)]
struct LossMeter {
    newest: Option<u16>,
    share: f32,
}

impl LossMeter {
    /// Says whether the packet is the newest so far.
    fn count(&mut self, number: u16) -> bool {
        const KEPT: f32 = 0.995;
        let gap = self
            .newest
            .map_or(1, |newest| number.wrapping_sub(newest) as i16);
        if gap > 0 {
            self.share = (1.0 - (1.0 - self.share) * KEPT.powi(i32::from(gap) - 1)) * KEPT;
            self.newest = Some(number);
        } else if gap < 0 {
            // It was only late.
            self.share = (self.share - (1.0 - KEPT)).max(0.0);
        }
        gap > 0
    }
}
