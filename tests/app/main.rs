//! The `safi` crate and program, used from outside.
#![cfg(feature = "editor")]

#[cfg(target_os = "linux")]
mod desktop;
mod features;
mod program;
mod replay;
mod runner;
mod scenes;
mod support;
mod viewer;
#[cfg(target_os = "linux")]
mod window;
