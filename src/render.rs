//! The renderer: a [`DrawList`](crate::assets::DrawList) into pixels.
//!
//! An [`App`](crate::App) draws by itself, and [`RenderPassExt`] adds a [`RenderPass`] of yours to
//! its picture. To draw without an app, open a [`Gpu`], make a [`Renderer`] on it, and give that a
//! list in each frame, to draw from one or more [`View`]s into a [`Target`] or offscreen.

pub use safi_render::{
    Error, FrameTimes, FullScreenShader, Gpu, PassContext, PassError, PassStage, Problem,
    RenderPass, RenderPasses, Renderer, Stats, Target, View, ViewMatrices, wgpu,
};

pub use crate::render_passes::RenderPassExt;
