//! Tests of safi-assets through its public API.

mod animation;
mod bad_input;
mod builder;
mod files;
mod geometry;
mod images;
mod materials;
mod meshes;
mod mutation;
mod samples;
mod scenes;
