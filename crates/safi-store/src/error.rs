//! Why a file could not be loaded.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// Any error, as a loader returns it.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A file that could not be loaded. It prints as one line: file, place, cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    path: PathBuf,
    line: Option<usize>,
    kind: LoadErrorKind,
    cause: String,
    advice: &'static str,
    is_missing: bool,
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
    /// An error in the file at `path`.
    pub fn new(path: impl AsRef<Path>, kind: LoadErrorKind, cause: impl Display) -> Self {
        Self {
            path: path.as_ref().to_owned(),
            line: None,
            kind,
            cause: cause.to_string(),
            advice: "",
            is_missing: false,
        }
    }

    /// The error for a file that could not be opened or read.
    pub fn unreadable(path: impl AsRef<Path>, error: &io::Error) -> Self {
        let (cause, advice) = match error.kind() {
            io::ErrorKind::NotFound => ("no such file".into(), "check the path"),
            io::ErrorKind::PermissionDenied => {
                ("permission denied".into(), "make the file readable")
            }
            _ => (error.to_string(), "check the path"),
        };
        Self {
            is_missing: error.kind() == io::ErrorKind::NotFound,
            ..Self::new(path, LoadErrorKind::Unreadable, cause).with_advice(advice)
        }
    }

    /// The error for a `safi:` name under which nothing has been added.
    pub(crate) fn unknown_name(name: &str) -> Self {
        let error = Self::new(name, LoadErrorKind::Unreadable, "no asset has this name");
        Self {
            is_missing: true,
            ..error.with_advice("add it to `Assets` first, or give it to a `RenderTexture`")
        }
    }

    /// Sets the end of the message, which says what to do.
    #[must_use]
    pub fn with_advice(mut self, advice: &'static str) -> Self {
        self.advice = advice;
        self
    }

    /// Sets the line of a text file on which the fault is, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// The file that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line on which the fault is, if that is known.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The broad cause.
    pub fn kind(&self) -> LoadErrorKind {
        self.kind
    }

    /// What is wrong, without the file, the line or the advice.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it, which may be empty.
    pub fn advice(&self) -> &'static str {
        self.advice
    }

    /// Whether the file does not exist.
    pub fn is_missing(&self) -> bool {
        self.is_missing
    }
}

impl Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        let separator = if self.advice.is_empty() { "" } else { "; " };
        let (path, cause, advice) = (self.path.display(), &self.cause, self.advice);
        let text = format!("{path}{line}: {cause}{separator}{advice}");
        f.write_str(&one_line(&text))
    }
}

impl std::error::Error for LoadError {}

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
