//! What a game asks of its window.

use safi_ecs::Component;
use serde::{Deserialize, Serialize};

/// The singleton through which a game asks for the cursor and the whole screen. The window follows
/// it from the next frame; without a window it is only data.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(path = "safi_core::window_options::WindowOptions")]
#[serde(default)]
#[non_exhaustive]
pub struct WindowOptions {
    /// Hides the cursor and keeps it in the window, for mouse look. It holds only in Play, while
    /// the window has the focus and no menu is open.
    pub capture_cursor: bool,
    /// Fills the monitor, without a border.
    pub fullscreen: bool,
}
