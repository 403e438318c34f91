//! Tests of safi-assets through its public API.

mod animation;
mod bad_input;
mod builder;
mod extraction;
mod files;
mod game;
mod geometry;
mod images;
mod loading;
mod materials;
mod meshes;
mod mutation;
mod picking;
mod playing;
mod samples;
mod scenes;
mod stage;
