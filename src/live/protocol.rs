//! What the host and a game's process say to one another: each message as its length, and then as postcard.

use std::io::{self, Read, Write};

use safi_editor::live::LiveStatus;
use safi_timeline::live::{Archive, Note};
use safi_window::{Events, Rest};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::platform::{Steering, WindowState};

/// A game's first message is this and its secret. Builds with another Safi cannot be swapped in.
pub(crate) const VERSION: &str = concat!("Safi ", env!("CARGO_PKG_VERSION"));

#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub(crate) window: WindowState,
    /// Whether it is to take over a running game.
    pub(crate) is_successor: bool,
    /// The text of the scene that the first build started from.
    pub(crate) scene: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Handover<A = Archive> {
    pub(crate) archive: A,
    /// The editor's and the document's, as JSON.
    pub(crate) memory: Option<String>,
    pub(crate) after_crash: bool,
    /// Whether the game that it replaces was brought back from a crash.
    pub(crate) was_recovered: bool,
}

/// The host lends its archive, and a game reads its own.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToGame<A = Archive> {
    Begin(Option<Box<Handover<A>>>),
    Status(LiveStatus),
    /// Answered by [`FromGame::Shown`].
    Frame {
        window: WindowState,
        events: Events,
        ui_input: Box<egui::RawInput>,
        zoom: f32,
    },
    /// Answered by [`FromGame::Frozen`]. A later frame lets the game go on.
    Freeze,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Picture {
    pub(crate) size: [usize; 2],
    #[serde(with = "serde_bytes")]
    pub(crate) rgba: Vec<u8>,
}

/// What a frame has for the window.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Shown {
    pub(crate) picture: Option<Picture>,
    pub(crate) title: Option<String>,
    pub(crate) steering: Steering,
    pub(crate) ui_output: egui::PlatformOutput,
    pub(crate) zoom: Option<f32>,
    pub(crate) rest: Option<Rest>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum FromGame {
    /// Its startup systems have run.
    Ready {
        scene: Option<String>,
    },
    Resumed {
        reset: Vec<String>,
        spawns_differ: bool,
    },
    Shown(Box<Shown>),
    Note(Note),
    Memory(String),
    Frozen(Result<(), String>),
    /// The user wants the latest build to start afresh.
    Restart,
    /// An error or a panic, which may be about to end the process.
    Failed(String),
    /// The run has ended as it should.
    Over,
}

pub(crate) fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(message, vec![0; 8]).map_err(io::Error::other)?;
    let length = bytes.len() as u64 - 8;
    bytes[..8].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

pub(crate) fn write(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    to.write_all(&encode(message)?)
}

/// Refuses a message of more than `most` bytes. `buffer` is memory to reuse.
pub(crate) fn read<T: DeserializeOwned>(
    mut from: impl Read,
    most: u64,
    buffer: &mut Vec<u8>,
) -> io::Result<T> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let length = Some(u64::from_le_bytes(length)).filter(|&length| length <= most);
    let length = length.ok_or(io::ErrorKind::InvalidData)? as usize;
    buffer.resize(buffer.len().max(length), 0);
    from.read_exact(&mut buffer[..length])?;
    postcard::from_bytes(&buffer[..length])
        .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))
}

/// The most that a game and its host send in one message.
pub(crate) const LARGEST: u64 = 4 << 30;
