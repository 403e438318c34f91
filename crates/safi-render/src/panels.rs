//! The editor's panels, with the canvas as one of their textures.

use glam::UVec2;

use crate::ui_layer::UiLayer;
use crate::{Canvas, Gpu};

pub(crate) struct Panels {
    pub(crate) layer: UiLayer,
    pub(crate) picture: egui::TextureId,
    /// The size of the canvas when `picture` was last pointed at it.
    picture_size: UVec2,
}

impl Panels {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, canvas: &Canvas) -> Self {
        let mut layer = UiLayer::new(gpu, format);
        Self {
            picture: layer.add_texture(gpu, canvas.view()),
            picture_size: canvas.size(),
            layer,
        }
    }

    pub(crate) fn paint(&mut self, gpu: &Gpu, canvas: &Canvas, target: &wgpu::TextureView) {
        if std::mem::replace(&mut self.picture_size, canvas.size()) != canvas.size() {
            self.layer.replace_texture(gpu, self.picture, canvas.view());
        }
        let clear = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.layer.paint(gpu, &mut encoder, target, clear);
        gpu.queue.submit([encoder.finish()]);
    }
}
