//! Why a run could not start, or ended badly.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use safi_core::ecs::BoxError;

/// A result whose error is Safi's unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run could not start, or ended badly.
///
/// `Debug` gives the same plain message as `Display`, since that is what Rust prints when `main`
/// returns an error.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine refused something, or a system failed.
    #[error(transparent)]
    Engine(#[from] safi_core::Error),
    /// The world refused something.
    #[error(transparent)]
    World(#[from] safi_core::ecs::Error),
    /// A model or an image cannot be loaded.
    #[error(transparent)]
    Load(#[from] safi_assets::LoadError),
    /// A scene cannot be read or written.
    #[error(transparent)]
    Scene(#[from] safi_scene::SceneError),
    /// A recording cannot be read or written.
    #[error(transparent)]
    Recording(#[from] safi_scene::RecordingError),
    /// A replay differs, a system is not deterministic, or a seek is not possible.
    #[error(transparent)]
    Timeline(safi_scene::TimelineError),
    /// There is no window.
    #[cfg(feature = "window")]
    #[error(transparent)]
    Window(#[from] safi_window::Error),
    /// There is no picture.
    #[cfg(feature = "window")]
    #[error(transparent)]
    Render(#[from] safi_render::Error),
    /// A sound cannot be loaded.
    #[error(transparent)]
    Sound(#[from] safi_audio::SoundError),
    /// The game's UI failed, or lacks what a test looked for.
    #[cfg(feature = "ui")]
    #[error(transparent)]
    Ui(#[from] safi_ui::UiError),
    /// A match cannot begin, or has ended badly.
    #[cfg(feature = "online")]
    #[error(transparent)]
    Match(#[from] safi_net::MatchError),
    /// A file cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: std::io::Error,
    },
    /// This was built without a Cargo feature that is needed.
    #[error("{what} needs Safi's `{feature}` feature, which this build lacks")]
    MissingFeature {
        /// What was asked for.
        what: &'static str,
        /// The feature.
        feature: &'static str,
    },
    /// The command line is wrong.
    #[error("{0}")]
    Usage(String),
    /// The command line asks for this help text, not for a run.
    #[error("{0}")]
    Help(String),
    /// An error of the game's own.
    #[error(transparent)]
    Other(#[from] BoxError),
}

impl Error {
    /// What a program that ends with this error exits with: 2 for a wrong command line, 0 for
    /// help, and otherwise 1.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Help(_) => 0,
            Self::Usage(_) => 2,
            _ => 1,
        }
    }

    /// Prints the error, in colour on a terminal, and gives the code for `main` to return.
    pub fn report(&self) -> ExitCode {
        match self {
            Self::Help(text) => drop(crate::terminal::print(text)),
            _ => crate::terminal::say(tracing::Level::ERROR, self),
        }
        self.show_on_page();
        self.exit_code().into()
    }

    /// What `main` returns is printed nowhere in a browser.
    pub(crate) fn show_on_page(&self) {
        if safi_host::IS_WEB {
            safi_host::console::alert(self);
        }
    }

    /// The UI is a hook too, and its errors have a variant of their own.
    pub(crate) fn from_hook(error: safi_core::HookError) -> Self {
        #[cfg(feature = "ui")]
        if error.cause.is::<safi_ui::UiError>() {
            return (error.cause.downcast()).map_or_else(Self::Other, |failure| Self::Ui(*failure));
        }
        Self::Other(error.into())
    }

    pub(crate) fn write(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Write {
            path: path.into(),
            cause,
        }
    }
}

impl From<safi_scene::TimelineError> for Error {
    fn from(error: safi_scene::TimelineError) -> Self {
        match error {
            safi_scene::TimelineError::Engine(error) => error.into(),
            safi_scene::TimelineError::Recording(error) => error.into(),
            other => Self::Timeline(other),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.into())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
