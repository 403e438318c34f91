//! The rates at which a client may send.

use std::time::Duration;

use super::Signal;
use crate::limits::{BYTES_A_SECOND, MESSAGE_BYTES, MESSAGES_A_SECOND, PACKETS_A_SECOND, SILENCE};

/// For each rate, the time up to which the client has used it.
pub(crate) struct Allowance([Duration; 3]);

impl Allowance {
    pub(crate) fn new(now: Duration) -> Self {
        Self([now; 3])
    }

    /// Counts a signal, and says which limit it goes past.
    pub(crate) fn spend(&mut self, now: Duration, signal: &Signal) -> Result<(), String> {
        if signal.len() > MESSAGE_BYTES {
            return Err(format!("it sent a message of over {MESSAGE_BYTES} bytes"));
        }
        let costs = [
            ("bytes", signal.len() as u32, BYTES_A_SECOND),
            ("packets", 1, PACKETS_A_SECOND),
            (
                "messages",
                matches!(signal, Signal::Message(_)).into(),
                MESSAGES_A_SECOND,
            ),
        ];
        for ((what, count, rate), used) in costs.into_iter().zip(&mut self.0) {
            *used = now.max(*used) + Duration::from_secs(count.into()) / rate;
            // What piles up while this machine stalls comes all at once.
            if *used > now + SILENCE {
                return Err(format!("it sent over {rate} {what} a second"));
            }
        }
        Ok(())
    }
}
