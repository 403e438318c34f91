//! Time under control: history to seek in, recordings, replays and the determinism check.
//!
//! Games use this crate through `safi::scene`.

mod recording;
mod timeline;

pub use recording::{
    Difference, Divergence, Recorder, RecordingError, RecordingErrorKind, RecordingStart, Replay,
    SIMULATION_VERSION,
};
pub use timeline::inquiry;
pub use timeline::{InexactSeek, Nondeterminism, Seek, Timeline, TimelineError};
#[doc(hidden)]
pub use timeline::{live, rollback};
