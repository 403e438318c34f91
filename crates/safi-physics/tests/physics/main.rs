//! Physics as a game uses it.

mod bad_values;
mod bodies;
mod characters;
mod colliders;
mod contacts;
mod determinism;
mod game;
mod joints;
mod queries;
