//! The host's messages for one client, which leave only as fast as that client takes them.
//!
//! All of a relayed host's messages share one stream, so a snapshot that was sent whole would hold
//! up every other client's.

use std::collections::VecDeque;

use super::wire::{PIECE_BYTES, ToClient, encode};

/// The bytes that may be on their way.
const WINDOW: u32 = 512 << 10;

#[derive(Default)]
pub(super) struct Backlog {
    pieces: VecDeque<Vec<u8>>,
    pub(super) waiting_bytes: usize,
    /// Both count bytes, and wrap.
    sent: u32,
    pub(super) acknowledged: u32,
}

impl Backlog {
    pub(super) fn push(&mut self, message: &ToClient) {
        let bytes = encode(message);
        let mut pieces = bytes.chunks(PIECE_BYTES).peekable();
        while let Some(piece) = pieces.next() {
            let has_more = [u8::from(pieces.peek().is_some())];
            self.waiting_bytes += 1 + piece.len();
            self.pieces.push_back([&has_more, piece].concat());
        }
    }

    /// The next piece, if there is room for it.
    pub(super) fn pop(&mut self) -> Option<Vec<u8>> {
        let piece = self
            .pieces
            .pop_front_if(|_| self.sent.wrapping_sub(self.acknowledged) < WINDOW)?;
        self.sent = self.sent.wrapping_add(piece.len() as u32);
        self.waiting_bytes -= piece.len();
        Some(piece)
    }
}
