//! What can go wrong in a frame.

use std::fmt;

use safi_ecs as ecs;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused setting, system or edit, or a system that failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world refused.
    #[error(transparent)]
    Ecs(#[from] ecs::Error),
    /// A number is out of range.
    #[error("{name} cannot be {value}: it must be {expected}")]
    BadSetting {
        /// What was being set.
        name: &'static str,
        /// The refused value.
        value: f64,
        /// What would do.
        expected: &'static str,
    },
    /// A system's parameters do not fit each other or its phase.
    #[error("system `{system}` cannot be added: {cause}")]
    BadSystem {
        /// Its name.
        system: String,
        /// What does not fit.
        cause: String,
    },
    /// No order satisfies the systems' constraints.
    #[error("{0}")]
    Order(String),
    /// No system or set has this name.
    #[error("there is no system or set called `{0}`")]
    UnknownSystem(String),
    /// No key or button has this name.
    #[error("there is no key or button called `{0}`: try one like W, Space, F1 or MouseLeft")]
    UnknownButton(String),
    /// An edit could not be applied.
    #[error("the edit `{kind}` was refused: {cause}")]
    BadEdit {
        /// The kind of edit.
        kind: String,
        /// Why not.
        cause: String,
    },
    /// The game cannot be turned into a save, or the save cannot be written.
    #[error("cannot save {name}: {cause}")]
    CannotSave {
        /// The file or the slot.
        name: String,
        /// Why not.
        cause: String,
    },
    /// A save game is missing, damaged, foreign or too new, or does not fit this build.
    #[error("cannot load {name}: {cause}")]
    BadSave {
        /// The file or the slot.
        name: String,
        /// Why not.
        cause: String,
    },
    /// A system returned an error or panicked.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// A plugin's `build` failed.
    #[error("the plugin `{plugin}` cannot be added: {cause}")]
    Plugin {
        /// Its type.
        plugin: &'static str,
        /// Why not.
        cause: String,
    },
}

/// A system's failure, or that of a component's `Clone` or `Serialize`. The world is still usable afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The system's name. If a component failed, what the engine was doing, such as `snapshot`.
    pub system: String,
    /// The component's name, if one failed.
    pub component: Option<String>,
    /// Its error or panic message.
    pub message: String,
    /// The `frame_count` at the time.
    pub frame: u64,
}

impl Error {
    pub(crate) fn bad_save(name: &str, cause: String) -> Self {
        let name = name.to_owned();
        Self::BadSave { name, cause }
    }

    /// Makes a component's panic in the middle of `work` a [`Fault`].
    pub(crate) fn during(work: &str, frame: u64, error: ecs::Error) -> Self {
        let ecs::Error::ComponentPanicked {
            component,
            method,
            message,
        } = error
        else {
            return error.into();
        };
        Self::Fault(Fault {
            system: work.to_owned(),
            component: Some(component),
            message: format!("its `{method}` panicked: {message}"),
            frame,
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            system,
            message,
            frame,
            ..
        } = self;
        match &self.component {
            Some(name) => write!(
                f,
                "component `{name}` failed in a {system} in frame {frame}: {message}"
            ),
            None => write!(f, "system `{system}` failed in frame {frame}: {message}"),
        }
    }
}

impl std::error::Error for Fault {}
