//! A small, sound Rust face of flecs.
