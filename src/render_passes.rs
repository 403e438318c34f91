//! How a plugin's render passes reach the program's renderers.

use safi_core::Engine;
use safi_render::{Gpu, PassError, PassStage, RenderPass, RenderPasses};

mod sealed {
    pub trait Sealed {}

    impl Sealed for safi_core::Engine {}
}

/// Adds render passes to an [`Engine`].
pub trait RenderPassExt: sealed::Sealed {
    /// Adds a pass to the window's picture and to screenshots. `make` is called by each renderer
    /// when it first draws, so a run that draws nothing never calls it.
    ///
    /// The passes are kept in the engine's [`RenderPasses`] extension, which a program can hand to
    /// a renderer of its own.
    fn add_render_pass<P: RenderPass>(
        &mut self,
        name: impl Into<String>,
        stage: PassStage,
        make: impl Fn(&Gpu) -> Result<P, PassError> + Send + Sync + 'static,
    );
}

impl RenderPassExt for Engine {
    fn add_render_pass<P: RenderPass>(
        &mut self,
        name: impl Into<String>,
        stage: PassStage,
        make: impl Fn(&Gpu) -> Result<P, PassError> + Send + Sync + 'static,
    ) {
        self.extension_mut::<RenderPasses>().add(name, stage, make);
    }
}
