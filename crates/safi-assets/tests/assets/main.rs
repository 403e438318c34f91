//! Tests of safi-assets through its public API.

/// A struct literal with a base, for types that may gain fields and so allow none.
macro_rules! changed {
    ($base:expr, $($field:ident = $value:expr),* $(,)?) => {{
        let mut changed = $base;
        $(changed.$field = $value;)*
        changed
    }};
}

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
mod pointers;
mod samples;
mod scenes;
mod stage;
mod variants;
