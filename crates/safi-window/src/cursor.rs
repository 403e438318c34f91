//! Capturing the cursor, for mouse look.

use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

#[derive(Default)]
pub(crate) struct Cursor {
    captured: bool,
    position: Option<PhysicalPosition<f64>>,
    /// Where to put it back, on systems that let it wander while it is hidden.
    home: Option<PhysicalPosition<f64>>,
    /// X11 reports each motion twice to a window that confines the cursor.
    echoes: bool,
    awaited_echo: Option<(f64, f64)>,
}

impl Cursor {
    pub(crate) fn is_captured(&self) -> bool {
        self.captured
    }

    pub(crate) fn moved(&mut self, position: PhysicalPosition<f64>) {
        self.position = Some(position);
    }

    /// Whether this motion has been counted already.
    pub(crate) fn is_echo(&mut self, motion: (f64, f64)) -> bool {
        let is_echo = self.awaited_echo == Some(motion);
        self.awaited_echo = (self.echoes && !is_echo).then_some(motion);
        is_echo
    }

    pub(crate) fn set_captured(&mut self, window: &Window, captured: bool) {
        if captured == self.captured {
            return;
        }
        self.echoes = false;
        if safi_host::IS_WEB {
            #[cfg(target_family = "wasm")]
            safi_host::page::want_pointer_lock(captured);
            // The browser hides it, for just as long as the lock holds.
            self.captured = captured;
            return;
        } else if !captured {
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
            self.echoes = cfg!(target_os = "linux");
        }
        window.set_cursor_visible(!captured);
        self.captured = captured;
    }
}
