//! What the editor is told about live reload.

use egui::RichText;
use serde::{Deserialize, Serialize};

use crate::theme;

/// What is being done about the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    /// It is being watched.
    #[default]
    Watching,
    /// It is being compiled, or the result started.
    Building,
    /// The last change reached the picture in this many seconds.
    Reloaded(f32),
}

/// One thing that went wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// The file, line and column, if it has them.
    pub place: Option<String>,
    /// All that the tool said.
    pub text: String,
}

/// Why the latest code is not running.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// In a few words.
    pub title: String,
    /// What happens now.
    pub advice: String,
    /// The details.
    pub diagnostics: Vec<Diagnostic>,
}

/// The state of live reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LiveStatus {
    /// What is going on.
    pub activity: Activity,
    /// Why the latest code is not running, if it is not.
    pub problem: Option<Problem>,
    /// What the last reload could not carry over, as phrases.
    pub reset: Vec<String>,
    /// Whether the startup systems have come to spawn other entities.
    pub spawns_differ: bool,
}

impl LiveStatus {
    /// For the status bar.
    pub(crate) fn summary(&self) -> RichText {
        let (text, color) = match self.activity {
            Activity::Building => ("Live: building…".to_owned(), theme::AMBER),
            _ if self.problem.is_some() => ("Live: needs a fix".to_owned(), theme::RED),
            Activity::Watching => ("Live".to_owned(), theme::GREEN),
            Activity::Reloaded(seconds) => {
                (format!("Live: reloaded in {seconds:.1} s"), theme::GREEN)
            }
        };
        RichText::new(text).color(color)
    }
}
