//! Faults found while reading, before they are given their file.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub(crate) use safi_store::{LoadError, LoadErrorKind, excerpt, one_line};

/// A [`LoadError`] that does not know its file yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    kind: LoadErrorKind,
    cause: String,
    advice: &'static str,
    /// Whether the file itself does not exist, and not one that it refers to.
    is_missing: bool,
    /// The index of the model's image that has the fault.
    pub(crate) image: Option<usize>,
}

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

impl Problem {
    pub(crate) fn new(kind: LoadErrorKind, cause: impl Display) -> Self {
        let advice = match kind {
            LoadErrorKind::Unreadable => "check the path",
            LoadErrorKind::Malformed => "export or download the file again",
            LoadErrorKind::Unsupported => "export the file again without it",
            LoadErrorKind::TooLarge => "make it smaller or split it",
            _ => "load it again to open it",
        };
        Self {
            kind,
            cause: cause.to_string(),
            advice,
            is_missing: false,
            image: None,
        }
    }

    pub(crate) fn malformed(cause: impl Display) -> Self {
        Self::new(LoadErrorKind::Malformed, cause)
    }

    pub(crate) fn unsupported(cause: impl Display) -> Self {
        Self::new(LoadErrorKind::Unsupported, cause)
    }

    pub(crate) fn too_large(cause: impl Display) -> Self {
        Self::new(LoadErrorKind::TooLarge, cause)
    }

    pub(crate) fn unreadable(error: &io::Error) -> Self {
        let error = LoadError::unreadable("", error);
        Self {
            is_missing: error.is_missing(),
            ..Self::new(error.kind(), error.cause()).advise(error.advice())
        }
    }

    /// Puts a place in front of the cause.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        (self.cause, self.is_missing) = (format!("{place}: {}", self.cause), false);
        self
    }

    pub(crate) fn in_image(mut self, index: usize) -> Self {
        self.image = Some(index);
        self
    }

    pub(crate) fn advise(mut self, advice: &'static str) -> Self {
        self.advice = advice;
        self
    }

    pub(crate) fn kind(&self) -> LoadErrorKind {
        self.kind
    }

    /// Whether the load must stop even if the faulty part could be left out.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(
            self.kind,
            LoadErrorKind::TooLarge | LoadErrorKind::Cancelled
        )
    }

    pub(crate) fn in_file(self, path: &Path) -> LoadError {
        let error = match self.is_missing {
            true => LoadError::unreadable(path, &io::ErrorKind::NotFound.into()),
            false => LoadError::new(path, self.kind, self.cause),
        };
        error.with_advice(self.advice)
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

/// Runs another crate's decoder, turning a panic on damaged data into an error.
pub(crate) fn guard_decoder<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Problem::malformed("the compressed data is damaged")))
}
