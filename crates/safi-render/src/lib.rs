//! Safi's renderer: a [`DrawList`](safi_draw::DrawList) into pixels.
//!
//! Open a [`Gpu`], make a [`Renderer`] on it, and give that a list each frame, to draw into a
//! [`Target`] of yours or offscreen.

mod buffer;
mod cache;
mod canvas;
mod custom;
mod daylight;
mod display;
mod error;
mod features;
mod frame;
mod gpu;
mod gpu_cull;
mod instances;
mod layouts;
mod lights;
mod materials;
mod meshes;
mod overlay;
#[cfg(feature = "egui")]
mod panels;
mod passes;
mod pipelines;
mod plan;
mod renderer;
mod shadows;
mod sky;
mod targets;
mod text;
mod textures;
#[cfg(feature = "egui")]
mod ui_layer;
mod view;
mod volume;

pub use canvas::Canvas;
pub use display::Display;
pub use error::{Error, Problem};
pub use gpu::Gpu;
pub use renderer::{Renderer, Stats};
pub use targets::Target;
/// The version of wgpu whose types this crate's API uses.
pub use wgpu;
