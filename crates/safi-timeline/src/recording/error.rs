//! Why a recording could not be written or read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A recording that could not be written or read. It prints as the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct RecordingError {
    path: PathBuf,
    kind: RecordingErrorKind,
    cause: String,
}

/// The kinds of [`RecordingError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordingErrorKind {
    /// The file could not be opened, read or written.
    Io,
    /// The file is something else than a recording.
    Foreign,
    /// The file is in a version of the format that this Safi does not read.
    Version,
    /// The file is damaged so early that nothing in it can be played.
    Damaged,
    /// The run was already under way: recordings begin with the first frame.
    AlreadyRunning,
}

impl RecordingError {
    pub(crate) fn new(path: &Path, kind: RecordingErrorKind, cause: impl Display) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            cause: cause.to_string(),
        }
    }

    pub(crate) fn io(path: &Path, verb: &str, cause: impl Display) -> Self {
        let cause = format_args!("cannot {verb} the recording: {cause}");
        Self::new(path, RecordingErrorKind::Io, cause)
    }

    pub(crate) fn already_running(path: &Path) -> Self {
        let cause = "a recording begins with the first frame, and this run is past it";
        Self::new(path, RecordingErrorKind::AlreadyRunning, cause)
    }

    /// The recording's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> RecordingErrorKind {
        self.kind
    }
}
