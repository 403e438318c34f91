//! Save games, the player's settings, and bug reports.
//!
//! A system saves and loads through [`Saves`], and a menu through its `Hud`.

pub use safi_core::save::*;
pub use safi_save::*;
