//! Edit, Play and Paused, and the requests that systems can make of the frame.

use std::fmt;

use safi_ecs::Component;
use serde::{Deserialize, Serialize};

/// Whether the present pause is the player's own, and not the editor's.
#[doc(hidden)]
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::PlayerPaused")]
pub struct PlayerPaused(pub bool);

/// Whether the fixed and game pipelines run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// They do not. Inside a run, the editor calls this Frozen.
    #[default]
    Edit,
    /// They do.
    Play,
    /// They wait.
    Paused,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The singleton that holds the mode. Without it the game is not active.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(internal, path = "safi::EditorState")]
#[repr(C)]
pub struct EditorState {
    /// Not a `Mode`, because C may write any number here.
    mode: u32,
}

impl EditorState {
    /// The mode.
    pub fn mode(&self) -> Mode {
        match self.mode {
            1 => Mode::Play,
            2 => Mode::Paused,
            _ => Mode::Edit,
        }
    }

    /// Opens or shuts the gate. From a variable system that counts in this frame, and from a later
    /// one in the next.
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode as u32;
    }
}

/// A run condition: whether the mode is this one.
pub fn in_mode(mode: Mode) -> impl Fn(Option<&EditorState>) -> bool + Clone {
    move |state| state.map_or(Mode::Edit, EditorState::mode) == mode
}

/// The singleton through which systems step, stop or quit. Like a change of mode, a request from a
/// variable system is met in this frame, and one from a later system in the next.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(internal, path = "safi::Control")]
pub struct Control {
    pub(crate) step: bool,
    pub(crate) stop: bool,
    /// A game that saves as it quits must not quit when it is loaded.
    #[component(unsaved)]
    pub(crate) quit: bool,
}

impl Control {
    /// Plays one frame of exactly one fixed step, and then pauses.
    pub fn step(&mut self) {
        self.step = true;
    }

    /// Ends the run: goes to Edit, and puts the world back as it was before the run.
    pub fn stop(&mut self) {
        self.stop = true;
    }

    /// Ends the program after this frame.
    pub fn quit(&mut self) {
        self.quit = true;
    }
}

/// A singleton outside the simulation: whether anyone will see or hear this frame. It is off while
/// seeking, so that drawing and sound can skip their work. Gameplay must not depend on it.
#[derive(Component, Clone, Copy, Debug)]
#[component(transient, path = "safi::Presentation")]
#[non_exhaustive]
pub struct Presentation {
    /// Whether the frame is presented.
    pub on: bool,
    /// Whether a picture of the frame may be asked for afterwards, so that what systems draw is
    /// kept even if it is not presented.
    pub keeps_drawing: bool,
    /// Whether the frame runs on a copy, beside the game. What the game itself is playing goes on.
    pub is_rehearsal: bool,
}

impl Default for Presentation {
    fn default() -> Self {
        Self {
            on: true,
            keeps_drawing: false,
            is_rehearsal: false,
        }
    }
}
