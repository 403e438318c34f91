//! What is sent, in postcard's encoding. A change here raises [`VERSION`].

use safi_core::online::BindingTable;
use safi_core::save::SavedGame;
use safi_core::{Edit, Frame, Span};
use safi_timeline::rollback::Asset;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Roster;
use crate::controls::PlayerChange;
use crate::identity::Identity;
use crate::invite::Secret;

/// It leads a client's first message, and the secret follows, in every version.
pub(super) const VERSION: u32 = 1;
/// What fits in a datagram on any path, with room for a relay's header.
pub(super) const DATAGRAM_BYTES: usize = 1000;
/// A host's messages are sent in pieces of this length, each led by a byte: 1 if more follow.
pub(super) const PIECE_BYTES: usize = 16 << 10;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always fits a Vec")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(value)
}

/// Whether an edit of this kind is what `Hud::send` makes, the only kind that a client may send.
pub(crate) fn is_hud_message(kind: &str) -> bool {
    kind.starts_with("safi/ui/send/") && kind == crate::text::plain(kind, 200)
}

/// One frame of a match.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Step {
    pub(crate) changes: Vec<PlayerChange>,
    pub(crate) edits: Vec<Edit>,
    /// The low bits of the host's checksum after it.
    pub(crate) check: [u8; 2],
}

impl Step {
    pub(crate) fn is_sudden(&self) -> bool {
        !self.edits.is_empty() || self.changes.iter().any(|(_, change)| change.is_sudden())
    }

    pub(crate) fn to_frame(&self, length: Span) -> Frame {
        let mut frame = Frame::new(length);
        frame.edits.clone_from(&self.edits);
        for &(player, change) in &self.changes {
            change.add_events(player, &mut frame.input);
        }
        frame
    }
}

/// A client's first message, after the version.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) secret: Secret,
    /// The client's own, by which it gets its players back after a lost connection.
    pub(crate) token: Secret,
    pub(crate) name: String,
    pub(crate) identity: Identity,
}

/// A client's later messages.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToHost {
    /// Asks for a player for this seat, or gives the one that it has other bindings.
    Sit(u8, BindingTable),
    Say(String),
    Send {
        kind: String,
        data: String,
    },
    /// Its checksum differs after this step.
    Desync(u32),
}

/// A client's datagram.
#[derive(Serialize, Deserialize)]
pub(super) struct Inputs {
    pub(super) number: u16,
    /// The client's clock, in milliseconds.
    pub(super) sent_at: u16,
    pub(super) round_trip: u16,
    /// It has all steps up to this one.
    pub(super) confirmed: u32,
    /// It has a later step too, so the one between is lost.
    pub(super) has_gap: bool,
    /// How many bytes of messages it has had.
    pub(super) read: u32,
    /// How many of its changes come before these, which are all that the host has not acknowledged.
    pub(super) before: u32,
    /// The step that the first is meant for.
    pub(super) step: u32,
    /// Each with the steps from the one before it.
    pub(super) changes: Vec<(u8, PlayerChange)>,
}

/// The host's datagram.
#[derive(Serialize, Deserialize)]
pub(super) struct Steps {
    pub(super) number: u16,
    /// The `sent_at` of the client's newest datagram, plus the time since that arrived.
    pub(super) echo: Option<u16>,
    /// How many of the client's changes the host has.
    pub(super) received: u32,
    /// The host's newest step, which is also the last of `steps`.
    pub(super) newest: u32,
    pub(super) steps: Vec<Step>,
}

/// The match as it is after a step.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) step: u32,
    pub(crate) step_length: Span,
    pub(crate) save: SavedGame,
    pub(crate) roster: Roster,
    /// After a desync, the parts of the host's checksum in the step where that began.
    pub(crate) parts: Vec<(String, u16)>,
}

/// The host's messages.
#[derive(Serialize, Deserialize)]
pub(super) enum ToClient {
    /// The files that the host has read since it last said.
    Assets(Vec<Asset>),
    Snapshot(Snapshot),
    /// The player that a seat has after this step, or none if the match is full.
    Seated {
        seat: u8,
        player: Option<u8>,
        after: u32,
    },
    /// Steps that datagrams have not brought, after the one with this number.
    Steps(u32, Vec<Step>),
}
