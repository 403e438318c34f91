//! What can go wrong with a scene.

use std::io;
use std::path::{Path, PathBuf};

use safi_core::ecs;

/// A scene that could not be read or saved, or an edit that was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file could not be written. Whatever it held before is still there.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The text is not a valid scene.
    #[error("{}:{line}: {cause}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A value would not load again if it were saved.
    #[error("cannot save `{component}` of {entity}: {cause}")]
    Unsavable {
        /// The entity's name and id.
        entity: String,
        /// The component's name.
        component: String,
        /// What is wrong with the value.
        cause: String,
    },
    /// The document has never been saved, and no path was given.
    #[error("the scene has no file yet: choose where to save it")]
    NoPath,
    /// Saving would overwrite something that this document has not seen.
    #[error("{} was changed by another program", .0.display())]
    ChangedOnDisk(PathBuf),
    /// An edit that cannot be made, and why.
    #[error("{0}")]
    Refused(String),
}

impl SceneError {
    /// An error at a byte offset of `text`.
    pub(crate) fn at(path: &Path, text: &[u8], offset: usize, cause: impl Into<String>) -> Self {
        let before = &text[..offset.min(text.len())];
        Self::Invalid {
            path: path.to_owned(),
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            cause: cause.into(),
        }
    }
}

impl From<ecs::Error> for SceneError {
    fn from(error: ecs::Error) -> Self {
        Self::Refused(component_cause(&error))
    }
}

/// The message without serde's position, which counts within a text that the user never saw.
pub fn cause_of(error: &serde_json::Error) -> String {
    without_position(error.to_string(), error)
}

/// The same for an error about a component.
pub(crate) fn component_cause(error: &ecs::Error) -> String {
    match error {
        ecs::Error::BadValue { cause, .. } => without_position(error.to_string(), cause),
        _ => error.to_string(),
    }
}

/// serde_json gives no message without the position.
fn without_position(message: String, error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    message.replacen(&position, "", 1)
}

pub(crate) type Result<T, E = SceneError> = std::result::Result<T, E>;
