//! What a plugin's pass is given to draw with.

use std::fmt;

use glam::{Mat4, UVec2};
use safi_draw::{DrawList, View};
use wgpu::{CommandEncoder, TextureFormat, TextureView};

use crate::Gpu;
use crate::attachments::{Attachments, color_format};
use crate::camera::Camera;
use crate::commands::{begin, loaded};
use crate::view::ViewJob;

/// One view of one frame, as a [`RenderPass`](crate::RenderPass) sees it.
///
/// Every texture is single-sampled and has the view's [`size`](Self::size). They may be other
/// textures in the next call, so make bind groups for them each time. The renderer prepares
/// [`source`](Self::source) and [`depth`](Self::depth) only in frames in which a pass asks for them.
pub struct PassContext<'a> {
    pub(crate) inputs: PassInputs<'a>,
    pub(crate) name: &'a str,
    pub(crate) hdr: bool,
    pub(crate) encoder: CommandEncoder,
    pub(crate) reads_source: bool,
    pub(crate) reads_depth: bool,
}

/// What all the passes of one view share.
#[derive(Clone, Copy)]
pub(crate) struct PassInputs<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) job: ViewJob<'a>,
    pub(crate) camera: &'a Camera,
    pub(crate) attachments: &'a Attachments,
}

/// The transforms that a view is drawn with.
///
/// In view space the camera looks down -Z. Clip space has +Y up, and its depth is reversed: 1 at
/// the near plane, and 0 at infinity or at an orthographic camera's far plane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewMatrices {
    /// From the world to clip space.
    pub clip_from_world: Mat4,
    /// The projection.
    pub clip_from_view: Mat4,
    /// Its inverse, which turns a pixel and its depth into a position.
    pub view_from_clip: Mat4,
    /// The camera's pose, without scale.
    pub world_from_view: Mat4,
    /// Its inverse.
    pub view_from_world: Mat4,
}

impl<'a> PassContext<'a> {
    /// The device and the queue. Write buffers through the queue, but do not submit to it.
    pub fn gpu(&self) -> &'a Gpu {
        self.inputs.gpu
    }

    /// The scene. Its [`pass_data`](DrawList::pass_data) holds what systems sent to passes.
    pub fn list(&self) -> &'a DrawList {
        self.inputs.job.list
    }

    /// The view that is being drawn.
    pub fn view(&self) -> &'a View {
        self.inputs.job.view
    }

    /// The view's place among this frame's views, for a pass that keeps something for each.
    pub fn view_index(&self) -> usize {
        self.inputs.job.index
    }

    /// The view's size in pixels.
    pub fn size(&self) -> UVec2 {
        self.inputs.attachments.size
    }

    /// The camera's transforms.
    pub fn matrices(&self) -> ViewMatrices {
        let camera = self.inputs.camera;
        ViewMatrices {
            clip_from_world: camera.clip_from_world,
            clip_from_view: camera.clip_from_view,
            view_from_clip: camera.clip_from_view.inverse(),
            world_from_view: camera.world_from_view.into(),
            view_from_world: camera.view_from_world.into(),
        }
    }

    /// The format of [`target`](Self::target), which depends on the stage alone.
    pub fn format(&self) -> TextureFormat {
        color_format(self.hdr)
    }

    /// The picture so far, to draw on. It can also be sampled and copied, and after tone mapping
    /// it can be viewed as `Rgba8Unorm`, to blend in gamma space.
    pub fn target(&self) -> &'a TextureView {
        self.inputs.attachments.picture(self.hdr)
    }

    /// A copy of the picture from just before this pass, to read while drawing on the target.
    pub fn source(&mut self) -> &'a TextureView {
        self.reads_source = true;
        self.inputs.attachments.picture_copy(self.hdr)
    }

    /// The `Depth32Float` depth of the opaque scene, reversed as [`ViewMatrices`] describes. At an
    /// edge it is that of the nearer surface. Bind it as a `texture_depth_2d`, or attach it and
    /// test with `GreaterEqual`.
    pub fn depth(&mut self) -> &'a TextureView {
        self.reads_depth = true;
        self.inputs.attachments.depth()
    }

    /// The pass's own encoder, which the renderer submits.
    pub fn encoder(&mut self) -> &mut CommandEncoder {
        &mut self.encoder
    }

    /// Begins a wgpu render pass that draws over the target, with no depth attachment.
    pub fn begin_render_pass(&mut self) -> wgpu::RenderPass<'_> {
        let color = loaded(self.target());
        begin(&mut self.encoder, self.name, Some(color), None)
    }
}

impl fmt::Debug for PassContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PassContext")
            .field("name", &self.name)
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}
