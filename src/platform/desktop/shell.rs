//! What surrounds the game's view in the window: nothing, or the editor.

use std::path::{Path, PathBuf};

use safi_core::{Engine, Fault};
use safi_render::Display;
use safi_window::{Events, View};

use super::game_window::GameWindow;
use crate::Result;
use crate::game::Game;

/// How the window is shared in one frame.
pub(super) struct Layout {
    /// The game's part of the window, in the shell's points.
    pub(super) view: View,
    pub(super) pixels_per_point: f32,
    /// The shell itself wants the cursor captured.
    pub(super) captures_cursor: bool,
    pub(super) quits: bool,
}

pub(super) trait Shell {
    /// Runs once, when the window has opened.
    fn attach(&mut self, _: &mut dyn GameWindow, _: &Display) {}

    /// Takes what is its own of the events, and adds its edits to the next frame.
    fn lay_out(
        &mut self,
        game: &mut Game,
        events: &Events,
        window: &mut dyn GameWindow,
        display: &mut Display,
    ) -> Layout;

    /// Adds to the draw list, just before it is drawn.
    fn decorate(&mut self, _: &mut Engine) {}

    /// Whether frames may be rare while the window is in the background.
    fn can_idle(&self, _: &Game) -> bool {
        false
    }

    /// Whether it shows a system's failure, so that the run can go on.
    fn show_fault(&mut self, _: &Fault) -> bool {
        false
    }

    fn knows(&self, _: &Path) -> bool {
        false
    }

    fn request_open(&mut self, _: PathBuf) {}

    #[cfg(all(feature = "editor", not(target_family = "wasm")))]
    fn as_editor(&mut self) -> Option<&mut super::editing::Editing> {
        None
    }

    /// Keeps any work that the user could not be asked about.
    fn finish(&mut self, _: &mut Engine) -> Result<()> {
        Ok(())
    }
}

/// The game has the whole window.
pub(super) struct GameOnly;

impl Shell for GameOnly {
    fn lay_out(
        &mut self,
        _: &mut Game,
        events: &Events,
        window: &mut dyn GameWindow,
        _: &mut Display,
    ) -> Layout {
        let state = window.state();
        Layout {
            view: View::whole(state.size.as_vec2() / state.scale),
            pixels_per_point: state.scale,
            captures_cursor: false,
            quits: events.close_requested,
        }
    }
}
