//! What can go wrong on a timeline.

use super::{InexactSeek, Nondeterminism};
use crate::recording::{Divergence, RecordingError};

/// Why a tick or a seek did not go as it should. The timeline can be used afterwards.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TimelineError {
    /// What [`Engine::tick`](safi_core::Engine::tick) returned. The frame is part of history.
    #[error(transparent)]
    Engine(#[from] safi_core::Error),
    /// The recording or the replay has ended here.
    #[error(transparent)]
    Recording(#[from] RecordingError),
    /// The replay differs from its recording, and has ended.
    #[error("{0}")]
    Diverged(Box<Divergence>),
    /// The determinism check has found a system at fault, and has ended.
    #[error("{0}")]
    Nondeterministic(Box<Nondeterminism>),
    /// The [sync test](super::Timeline::sync_test) has found a difference, and has ended.
    #[error(
        "players would get out of sync: step {step} has another result after a save and a load\n  {}\n  \
         note: look for a field that is `unsaved`, a static, the wall clock, or gameplay that reads a \
         transient singleton",
        differences.join("\n  ")
    )]
    #[non_exhaustive]
    OutOfSync {
        /// How many fixed steps had run.
        step: u64,
        /// A line for each of the first fields that differ.
        differences: Vec<String>,
    },
    /// With the determinism check on, a seek has arrived, but not at what the run first gave.
    #[error("{0}")]
    Inexact(Box<InexactSeek>),
    /// [`Seek::Future`](super::Seek::Future) names none of the run's futures.
    #[error("the run has no future number {0}")]
    NoFuture(usize),
    /// There is nothing to seek in.
    #[error("there is no history: it is switched off, or no run has begun")]
    NoHistory,
    /// The text names no field of the world.
    #[error("cannot watch `{path}`: {cause}")]
    NoField {
        /// As given.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The part of the log that is on disk is lost.
    #[error("cannot read history back from its temporary file: {0}")]
    Spill(#[from] std::io::Error),
}
