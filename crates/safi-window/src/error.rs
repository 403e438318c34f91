//! What can go wrong.

/// Why there is no window. Each message is one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open a window on.
    #[error("no display ({0}); run on a desktop, or add --headless to run without a window")]
    NoDisplay(String),
    /// The desktop would not make the window.
    #[error("cannot open a window ({0}); add --headless to run without one")]
    Refused(String),
    /// The connection to the desktop broke.
    #[error("the connection to the display was lost")]
    Disconnected,
}
