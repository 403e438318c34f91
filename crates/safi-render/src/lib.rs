//! Safi's renderer: a [`DrawList`](safi_draw::DrawList) into pixels.
//!
//! Open a [`Gpu`], make a [`Renderer`] on it, and give that a list each frame, to draw into a
//! [`Target`] of yours or offscreen. One list can be drawn from several [`View`]s, and a
//! [`RenderPass`] adds a step of your own to each.
//!
//! [`Canvas`] and [`Display`] put the picture in the `safi` crate's window. That crate does not
//! re-export them, and they may change in any release.

mod ambient_occlusion;
mod attachments;
mod backdrop;
mod background;
mod buffer;
mod bvh;
mod cache;
mod camera;
mod canvas;
mod cascade;
mod cells;
mod commands;
mod compressed;
mod custom;
mod daylight;
mod decals;
mod detail;
mod display;
mod effects;
mod error;
mod features;
mod frame;
mod full_screen;
mod gpu;
mod gpu_cull;
mod instances;
mod kernels;
mod lamp_casters;
mod lamp_shadows;
mod layers;
mod layouts;
mod lights;
mod materials;
mod mesh_draws;
mod meshes;
mod mipmaps;
mod names;
mod occlusion;
mod overlay;
#[cfg(feature = "egui")]
mod panels;
mod particles;
mod pass;
mod pass_context;
mod pass_runner;
mod payoff;
mod pipelines;
mod plan;
mod poses;
mod probe_grid;
mod probes;
mod recipes;
mod renderer;
mod route;
mod scene;
mod scene_passes;
mod shadows;
mod simplify;
mod skinning;
mod sky;
mod sky_sun;
mod targets;
mod text;
mod textures;
mod timer;
mod trace_mesh;
mod trace_scene;
mod trace_store;
#[cfg(feature = "egui")]
mod ui_layer;
mod view;
mod view_pipelines;
mod volume;

pub use canvas::Canvas;
pub use display::Display;
pub use error::{Error, Problem};
pub use full_screen::FullScreenShader;
pub use gpu::Gpu;
pub use pass::{PassError, PassStage, RenderPass, RenderPasses};
pub use pass_context::{PassContext, ViewMatrices};
pub use renderer::{Renderer, Stats};
pub use safi_draw::View;
pub use targets::Target;
pub use timer::FrameTimes;
/// The version of wgpu whose types this crate's API uses.
pub use wgpu;
