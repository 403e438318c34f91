//! What can go wrong in a game's UI.

/// A failure of a UI function, or of a test that looks for a widget.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UiError {
    /// A UI function panicked, or sent a value that cannot be recorded.
    #[error("the UI function `{function}` failed: {message}")]
    Failed {
        /// Its name.
        function: String,
        /// The cause.
        message: String,
    },
    /// No enabled widget has the label.
    #[error("nothing labelled {label:?} can be clicked; the screen shows {shown:?}")]
    NoSuchWidget {
        /// What was looked for.
        label: String,
        /// The text that is there.
        shown: Vec<String>,
    },
}
