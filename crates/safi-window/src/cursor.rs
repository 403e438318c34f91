//! Capturing the cursor, for mouse look.

use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

#[derive(Default)]
pub(crate) struct Cursor {
    captured: bool,
    position: Option<PhysicalPosition<f64>>,
    /// Where to put it back, on systems that let it wander while it is hidden.
    home: Option<PhysicalPosition<f64>>,
}

impl Cursor {
    pub(crate) fn is_captured(&self) -> bool {
        self.captured
    }

    pub(crate) fn moved(&mut self, position: PhysicalPosition<f64>) {
        self.position = Some(position);
    }

    pub(crate) fn set_captured(&mut self, window: &Window, captured: bool) {
        if captured == self.captured {
            return;
        }
        if !captured {
            // Either fails only where there was nothing to undo.
            let _ = window.set_cursor_grab(CursorGrabMode::None);
            if let Some(home) = self.home.take() {
                let _ = window.set_cursor_position(home);
            }
        } else if window.set_cursor_grab(CursorGrabMode::Locked).is_err() {
            // X11 can only confine. That too fails while another program holds the pointer, and
            // the next frame tries again.
            if window.set_cursor_grab(CursorGrabMode::Confined).is_err() {
                return;
            }
            self.home = self.position;
        }
        window.set_cursor_visible(!captured);
        self.captured = captured;
    }
}
