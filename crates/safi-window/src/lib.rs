//! Safi's window, input devices and frame pacing.
//!
//! The caller keeps the loop: each frame it [polls](Window::poll) the window for input, and a
//! [`Pacer`] sleeps until the next. Nothing here sees the world or the GPU.

mod cursor;
mod desktop;
mod error;
#[cfg(feature = "gamepad")]
mod gamepads;
mod pacer;
mod routing;
mod translate;
mod window;

pub use error::Error;
pub use pacer::Pacer;
pub use routing::{Router, View};
pub use window::{Events, Window};
