//! The `safi` crate and program, used from outside.
#![cfg(feature = "editor")]

mod features;
mod program;
mod replay;
mod runner;
mod scenes;
mod support;
mod viewer;
