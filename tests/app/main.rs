//! The `safi` crate and program, used from outside.
#![cfg(feature = "editor")]

#[cfg(target_os = "linux")]
mod desktop;
mod features;
mod new_game;
#[cfg(target_os = "linux")]
mod level;
mod program;
mod replay;
mod runner;
mod scenes;
mod starter;
mod support;
mod viewer;
#[cfg(target_os = "linux")]
mod window;
