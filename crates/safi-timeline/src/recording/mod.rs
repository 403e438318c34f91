//! Recordings: a run written down frame by frame, and played back against its checksums.

mod check;
mod chunk;
mod divergence;
mod error;
mod record;
mod recorder;
mod replay;
mod simulation;
mod start;

pub(crate) use check::{Check, CheckKind, Checker, Values, component_values};
pub use divergence::{Difference, Divergence};
pub use error::{RecordingError, RecordingErrorKind};
pub use recorder::Recorder;
pub use replay::Replay;
pub use simulation::SIMULATION_VERSION;
pub use start::{Asset, RecordingStart};
