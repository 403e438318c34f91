//! Safi's window, input devices and frame pacing.
//!
//! An [`EventLoop`] calls the program's [`LoopBody`] with each frame's input, and sleeps until the
//! next. Nothing here sees the world or the GPU.

mod cursor;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod desktop;
mod error;
mod event_loop;
#[cfg(feature = "gamepad")]
mod gamepads;
mod pacer;
mod queues;
mod routing;
mod touch;
mod translate;
mod window;

pub use error::Error;
pub use event_loop::{EventLoop, LoopBody, Rest};
pub use pacer::Pacer;
pub use routing::{Router, View};
pub use window::{Events, Window};
