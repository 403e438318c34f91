//! Physics as a game uses it.

mod bad_values;
mod bodies;
mod characters;
mod colliders;
mod contacts;
mod determinism;
mod fast;
mod game;
mod joints;
mod mirrors;
mod overlaps;
mod queries;
mod room;
mod seams;
