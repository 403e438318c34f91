//! A program that uses every public path, signature, field, variant and trait of release 0.1.0, as
//! its rustdoc listed them. It only has to compile. If it stops, so do games: mend the engine, and
//! leave these files as they are.
#![allow(unused, clippy::all)]

use safi::{assets, audio, clap, ecs, engine, glam, physics, render, scene, serde_json, ui};

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
}

mod in_assets;
mod in_assets_more;
mod in_audio;
mod in_ecs;
mod in_editor;
mod in_engine;
mod in_engine_more;
mod in_physics;
mod in_render;
mod in_root;
mod in_scene;
mod in_ui;
