//! Safi is a 3D game engine that puts time under your control: pause, step, rewind, and replay a
//! run bit for bit.
//!
//! A game is an [`App`] with systems, which are plain functions.
//!
//! ```no_run
//! use safi::prelude::*;
//!
//! fn setup(mut commands: Commands) {
//!     commands.spawn((Shape::cube(1.0), Color::ORANGE, Transform::at(0.0, 0.5, 0.0)));
//! }
//!
//! fn spin(dt: Dt, mut things: Query<&mut Transform>) {
//!     for mut transform in &mut things {
//!         transform.rotate_y(dt.seconds());
//!     }
//! }
//!
//! fn main() -> safi::Result<()> {
//!     App::new().add_system(Phase::Startup, setup).add_system(Phase::Game, spin).run()
//! }
//! ```
//!
//! A test builds the same app and steps it with no window or GPU: see [`Runner`].
//!
//! # Features
//!
//! | feature | gives |
//! |---|---|
//! | `window` | a window and the renderer; on Linux, through X11 |
//! | `wayland` | Wayland too; implies `window` |
//! | `gamepad` | gamepads; implies `window` |
//! | `ui` | HUDs and menus; implies `online` |
//! | `audio` | playing sounds; without it they are simulated in silence |
//! | `physics` | bodies, colliders and characters |
//! | `navigation` | paths and agents; implies `physics` |
//! | `animation` | animation graphs, inverse kinematics, and with `physics` ragdolls |
//! | `saves` | save games and bug reports; without it, saving and loading give an error |
//! | `online` | matches, on the in-memory network that tests use; implies `saves` |
//! | `images` | reading PNG, JPEG, WebP, HDR and EXR files |
//! | `gltf` | reading models; implies `images` |
//! | `compression` | Draco, meshopt and KTX2 in models; implies `gltf` |
//! | `game` | all of the above |
//! | `net` | the real network for online play, and `safi relay`; implies `online` |
//! | `editor` | the editor, reloading of assets and code, and the `safi` program; implies `window`, `ui`, `physics`, `animation` and `gltf` |
//!
//! The default is `game` and `editor`. With none, Safi is a headless simulation.

mod app;
mod asset_folder;
mod error;
mod game;
#[cfg(feature = "ui")]
mod game_ui;
mod install;
mod key_script;
#[cfg(all(feature = "editor", not(target_family = "wasm")))]
mod live;
mod log;
#[cfg(all(doctest, feature = "game", feature = "editor"))]
mod manual;
mod options;
mod outputs;
mod platform;
pub mod prelude;
#[cfg(feature = "window")]
pub mod render;
#[cfg(feature = "window")]
mod render_passes;
mod runner;
pub mod save;
#[cfg_attr(not(unix), path = "interrupts.rs")]
mod signals;
mod terminal;
mod time_source;
#[cfg(feature = "ui")]
pub mod ui;
#[cfg(feature = "editor")]
mod viewer;
mod watch_report;

pub use app::App;
pub use clap;
pub use error::{Error, Result};
pub use key_script::KeyPress;
#[doc(hidden)]
pub use log::start as start_logging;
pub use options::RunOptions;
pub use runner::Runner;
#[cfg(feature = "animation")]
pub use safi_animation as animation;
pub use safi_assets as assets;
pub use safi_audio as audio;
pub use safi_core as engine;
pub use safi_core::{ecs, glam, math, store};
#[cfg(feature = "editor")]
pub use safi_editor as editor;
#[cfg(feature = "navigation")]
pub use safi_nav as navigation;
#[cfg(feature = "online")]
pub use safi_net as online;
#[cfg(feature = "physics")]
pub use safi_physics as physics;
pub use safi_scene as scene;
pub use safi_timeline::inquiry;
#[cfg(feature = "window")]
pub use safi_window::Error as WindowError;
pub use serde_json;
#[cfg(feature = "editor")]
pub use viewer::Viewer;
