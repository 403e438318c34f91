//! Safi's C API: C calls turned into Rust calls. Each function's contract is in its header, under
//! `include/`, and the tests check every signature and struct here against those headers.

#![allow(unsafe_code)]

mod actions;
mod animation;
mod app;
mod audio;
mod components;
mod draw;
mod editor;
mod error;
mod history;
mod inbox;
mod input;
mod lent;
mod levels;
mod looks;
mod mesh;
mod navigation;
mod online;
mod physics;
mod physics_queries;
mod players;
mod pointers;
mod saves;
mod setup;
mod time;
mod world;
