//! The game's HUD, as a render pass.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use safi_draw::{DrawList, View};

use crate::attachments::gamma_view;
use crate::targets::GAMMA_FORMAT;
use crate::ui_layer::UiLayer;
use crate::{Gpu, PassContext, PassError, RenderPass};

/// Clones share one layer: the canvas fills it, and the renderer paints it. It outlives the
/// renderer's resources, since egui sends each texture only once.
#[derive(Clone)]
pub(crate) struct HudPass(Arc<Mutex<UiLayer>>);

impl HudPass {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self(Arc::new(Mutex::new(UiLayer::new(gpu, GAMMA_FORMAT))))
    }

    pub(crate) fn layer(&self) -> MutexGuard<'_, UiLayer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RenderPass for HudPass {
    fn is_active(&self, _: &DrawList, _: &View) -> bool {
        !self.layer().is_empty()
    }

    fn draw(&mut self, context: &mut PassContext) -> Result<(), PassError> {
        // egui blends in gamma space.
        let (gpu, target) = (context.gpu(), gamma_view(context.target()));
        self.layer()
            .paint(gpu, context.encoder(), &target, wgpu::LoadOp::Load);
        Ok(())
    }
}
