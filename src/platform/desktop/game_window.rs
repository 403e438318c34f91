//! The window as a frame uses it, whether this process holds it or another.

use safi_core::glam::UVec2;
use safi_render::Display;
use safi_window::Window;
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct WindowState {
    /// In pixels.
    pub(crate) size: UVec2,
    pub(crate) scale: f32,
    pub(crate) is_visible: bool,
    pub(crate) is_focused: bool,
    pub(crate) is_cursor_captured: bool,
}

/// What a frame asks of the window and the gamepads.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Steering {
    pub(crate) captures_cursor: bool,
    pub(crate) fullscreen: bool,
    pub(crate) first_player: u8,
    /// Each player, strength and length.
    pub(crate) rumble: Vec<(u8, f32, f32)>,
}

/// The methods for the editor are those of [`Window`].
pub(crate) trait GameWindow {
    fn state(&self) -> WindowState;

    fn steer(&mut self, steering: Steering);

    /// Shows the display's frame. Gives false if the window can take none just now.
    fn present(&mut self, display: &mut Display) -> Result<bool>;

    #[cfg(feature = "editor")]
    fn set_title(&mut self, title: &str);

    #[cfg(feature = "editor")]
    fn attach_ui(&mut self, context: &egui::Context, max_texture_side: usize);

    #[cfg(feature = "editor")]
    fn take_ui_input(&mut self) -> egui::RawInput;

    #[cfg(feature = "editor")]
    fn apply_ui_output(&mut self, output: egui::PlatformOutput);
}

impl GameWindow for Window {
    fn state(&self) -> WindowState {
        WindowState {
            size: self.size(),
            scale: self.scale(),
            is_visible: self.is_visible(),
            is_focused: self.is_focused(),
            is_cursor_captured: self.is_cursor_captured(),
        }
    }

    fn steer(&mut self, steering: Steering) {
        self.set_cursor_captured(steering.captures_cursor);
        self.set_fullscreen(steering.fullscreen);
        self.steer_gamepads(steering.first_player, steering.rumble.into_iter());
    }

    fn present(&mut self, display: &mut Display) -> Result<bool> {
        let is_seen = display.present(self.size(), || self.before_present())?;
        if is_seen {
            self.after_present();
        }
        Ok(is_seen)
    }

    #[cfg(feature = "editor")]
    fn set_title(&mut self, title: &str) {
        Self::set_title(self, title);
    }

    #[cfg(feature = "editor")]
    fn attach_ui(&mut self, context: &egui::Context, max_texture_side: usize) {
        Self::attach_ui(self, context, max_texture_side);
    }

    #[cfg(feature = "editor")]
    fn take_ui_input(&mut self) -> egui::RawInput {
        Self::take_ui_input(self)
    }

    #[cfg(feature = "editor")]
    fn apply_ui_output(&mut self, output: egui::PlatformOutput) {
        Self::apply_ui_output(self, output);
    }
}
