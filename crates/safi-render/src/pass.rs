//! The passes that plugins add to the picture.

use std::fmt;
use std::sync::Arc;

use safi_draw::{DrawList, View};

use crate::{Gpu, PassContext};

/// Why a pass could not be made or drawn. Any error converts to it with `?`.
pub type PassError = Box<dyn std::error::Error + Send + Sync>;

/// A step in making the picture, run once for each view.
///
/// A pass that returns an error, panics, or gives wgpu an invalid command is switched off with a
/// [`Problem`](crate::Problem) that names it. The frame is drawn without it.
pub trait RenderPass: Send + Sync + 'static {
    /// Whether there is anything to draw in this view. An inactive pass costs the GPU nothing.
    fn is_active(&self, _list: &DrawList, _view: &View) -> bool {
        true
    }

    /// Records the pass's commands in the context's encoder. They run at the pass's stage, and
    /// before the next view is recorded, so one uniform buffer can serve every view.
    fn draw(&mut self, context: &mut PassContext) -> Result<(), PassError>;
}

/// Where in the frame a [`RenderPass`] runs. Within a stage, passes run in the order added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PassStage {
    /// After the scene and before tone mapping, on exposed linear light that may exceed 1, in
    /// `Rgba16Float`. For fog and bloom.
    ///
    /// Alpha is the share of the pixel that will be tone-mapped: 1 for lit surfaces and the sky,
    /// and 0 for unlit colours, which stay exact. Keep it, unless you light the pixel.
    Hdr,
    /// After tone mapping, in `Rgba8UnormSrgb`, and under outlines, text and the HUD. For colour
    /// grading.
    Display,
    /// As `Display`, but over outlines and text. Only the HUD comes later.
    Overlay,
}

/// A list of passes for [`Renderer::set_passes`](crate::Renderer::set_passes).
///
/// It holds a function that makes each pass, because a pass's resources belong to one GPU, and a
/// program can have several renderers.
#[derive(Clone, Default)]
pub struct RenderPasses(pub(crate) Vec<Arc<PassFactory>>);

type MakePass = dyn Fn(&Gpu) -> Result<Box<dyn RenderPass>, PassError> + Send + Sync;

pub(crate) struct PassFactory {
    pub(crate) name: String,
    pub(crate) stage: PassStage,
    pub(crate) make: Box<MakePass>,
}

impl RenderPasses {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pass. Each renderer calls `make` before it first draws, and again after it has had to
    /// drop its resources. `name` appears in errors and in GPU debuggers.
    pub fn add<P: RenderPass>(
        &mut self,
        name: impl Into<String>,
        stage: PassStage,
        make: impl Fn(&Gpu) -> Result<P, PassError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.0.push(Arc::new(PassFactory {
            name: name.into(),
            stage,
            make: Box::new(move |gpu| Ok(Box::new(make(gpu)?))),
        }));
        self
    }
}

impl fmt::Debug for RenderPasses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passes = self.0.iter().map(|pass| (&pass.name, pass.stage));
        f.debug_map().entries(passes).finish()
    }
}
