//! Why a file could not be loaded.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// A file that could not be loaded. It prints as one line: file, place, cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    path: PathBuf,
    problem: Problem,
}

/// The broad cause of a [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The file, or one that it refers to, is missing or may not be read.
    Unreadable,
    /// The contents are damaged, or are not of the expected format.
    Malformed,
    /// The file needs something that this build lacks, such as an extension.
    Unsupported,
    /// The contents pass one of the documented limits.
    TooLarge,
    /// [`LoadProgress::cancel`](crate::LoadProgress::cancel) was called.
    Cancelled,
}

impl LoadError {
    /// An error in the file at `path`, with the usual advice for its kind.
    pub fn new(path: impl AsRef<Path>, kind: LoadErrorKind, cause: impl Display) -> Self {
        Problem::new(kind, cause).in_file(path.as_ref())
    }

    /// The error for a file that could not be opened or read.
    pub fn unreadable(path: impl AsRef<Path>, error: &io::Error) -> Self {
        Problem::unreadable(error).in_file(path.as_ref())
    }

    /// Replaces the end of the message, which says what to do.
    #[must_use]
    pub fn with_advice(mut self, advice: &'static str) -> Self {
        self.problem.advice = advice;
        self
    }

    /// The file that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The broad cause.
    pub fn kind(&self) -> LoadErrorKind {
        self.problem.kind
    }
}

impl Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, problem } = self;
        let line = format!("{}: {problem}; {}", path.display(), problem.advice);
        f.write_str(&one_line(&line))
    }
}

impl std::error::Error for LoadError {}

/// A [`LoadError`] that does not know its file yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    kind: LoadErrorKind,
    cause: String,
    advice: &'static str,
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
            LoadErrorKind::Cancelled => "load it again to open it",
        };
        Self {
            kind,
            cause: cause.to_string(),
            advice,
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
        let problem = |cause: &dyn Display| Self::new(LoadErrorKind::Unreadable, cause);
        match error.kind() {
            io::ErrorKind::NotFound => problem(&"no such file"),
            io::ErrorKind::PermissionDenied => {
                problem(&"permission denied").advise("make the file readable")
            }
            _ => problem(error),
        }
    }

    /// Puts a place in front of the cause.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        self.cause = format!("{place}: {}", self.cause);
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
        LoadError {
            path: path.to_owned(),
            problem: self,
        }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

/// Escapes control characters, so that a name in a file cannot break a line or steer a terminal.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// Text from a file, cut to a length that suits a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Runs another crate's decoder, turning a panic on damaged data into an error.
pub(crate) fn guard_decoder<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Problem::malformed("the compressed data is damaged")))
}
