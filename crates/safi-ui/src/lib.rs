//! HUDs and menus for games, in egui, with or without the editor.
//!
//! A UI function can read the world but not write it. What the player does in it becomes edits in
//! the next frame, like any other input, so a recording replays with no UI running at all.
//!
//! ```
//! use safi_core::{Engine, Key};
//! use safi_ui::{Hud, add_ui};
//!
//! fn pause_menu(hud: &Hud) {
//!     if hud.pressed(Key::Escape) {
//!         hud.toggle_pause();
//!     }
//!     if hud.player_paused() {
//!         hud.menu("Paused", |ui| {
//!             if ui.button("Resume").clicked() {
//!                 hud.toggle_pause();
//!             }
//!         });
//!     }
//! }
//!
//! add_ui(&mut Engine::new(), pause_menu).unwrap();
//! ```

mod clipboard;
mod devices;
mod error;
mod fonts;
mod hud;
mod interface;
mod labels;
mod online;
mod plugin;
mod registry;
mod saves;
mod theme;
mod widgets;

pub use egui;
pub use error::UiError;
pub use hud::Hud;
pub use interface::{Interface, Picture};
pub use plugin::UiPlugin;
pub use registry::{Message, add_ui};
