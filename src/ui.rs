//! HUDs and menus for games, in egui, with or without the editor.
//!
//! A UI function can read the world but not write it. What the player does in it becomes edits in
//! the next frame, like any other input, so a recording replays with no UI running at all. Add one
//! with [`App::add_ui`](crate::App::add_ui), or from a plugin with [`add_ui`].

pub use safi_ui::{Hud, Message, UiError, UiPlugin, add_ui, egui};
