//! What the host gives the editor each frame, and what it gets back.

use std::path::PathBuf;

use egui::{Rect, TextureId};
use safi_core::{Edit, Engine};
use safi_document::Document;
use safi_timeline::Timeline;

/// What the editor works on.
///
/// The editor changes nothing in the engine that the simulation can see: its edits come back in
/// [`EditorOutput::edits`].
pub struct Workspace<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) document: &'a mut Document,
    pub(crate) timeline: Option<&'a mut Timeline>,
    pub(crate) picture: Option<TextureId>,
}

impl<'a> Workspace<'a> {
    /// An engine and the scene that is open in it.
    pub fn new(engine: &'a mut Engine, document: &'a mut Document) -> Self {
        Self {
            engine,
            document,
            timeline: None,
            picture: None,
        }
    }

    /// The texture that the viewport shows.
    #[must_use]
    pub fn picture(mut self, texture: TextureId) -> Self {
        self.picture = Some(texture);
        self
    }

    /// The history that the scrub bar moves through.
    #[must_use]
    pub fn timeline(mut self, timeline: &'a mut Timeline) -> Self {
        self.timeline = Some(timeline);
        self
    }
}

/// What one pass of the editor asks of its host.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct EditorOutput {
    /// For the next frame. If egui runs several passes, add up those of each.
    pub edits: Vec<Edit>,
    /// Where the picture shows, in points and on whole pixels. `None` while it is hidden.
    pub viewport: Option<Rect>,
    /// Whether key presses are the game's. Releases and the mode keys always are.
    pub game_keyboard: bool,
    /// Whether mouse presses, motion and the wheel are the game's.
    pub game_pointer: bool,
    /// The camera is flying: hold and hide the cursor, and send `egui::Event::MouseMoved`.
    pub capture_cursor: bool,
    /// The open scene's name, marked if it has unsaved changes.
    pub title: String,
    /// What only the host can do.
    pub requests: Vec<Request>,
}

/// Something for the host to do. The user has already been asked about unsaved work.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Replace the scene with this scene file or model.
    Open(PathBuf),
    /// End the program.
    Quit,
    /// Start the latest build afresh. It comes only under `--live`.
    Restart,
}
