//! Painting one egui context's output.

use egui::epaint::ClippedPrimitive;
use egui::{TextureId, TexturesDelta};
use wgpu::FilterMode;

use crate::Gpu;

/// One egui context's textures and latest triangles, which can be painted any number of times.
pub(crate) struct UiLayer {
    painter: egui_wgpu::Renderer,
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    /// Textures that `primitives` are the last to use.
    expiring: Vec<TextureId>,
}

impl UiLayer {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions {
            // The scene's picture passes through here, and must come out as it went in.
            dithering: false,
            ..Default::default()
        };
        Self {
            painter: egui_wgpu::Renderer::new(&gpu.device, format, options),
            primitives: Vec::new(),
            pixels_per_point: 1.0,
            expiring: Vec::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.primitives.is_empty()
    }

    pub(crate) fn add_texture(&mut self, gpu: &Gpu, view: &wgpu::TextureView) -> TextureId {
        self.painter
            .register_native_texture(&gpu.device, view, FilterMode::Nearest)
    }

    pub(crate) fn replace_texture(&mut self, gpu: &Gpu, id: TextureId, view: &wgpu::TextureView) {
        self.painter.update_egui_texture_from_wgpu_texture(
            &gpu.device,
            view,
            FilterMode::Nearest,
            id,
        );
    }

    pub(crate) fn set(
        &mut self,
        gpu: &Gpu,
        primitives: Vec<ClippedPrimitive>,
        mut textures: TexturesDelta,
        pixels_per_point: f32,
    ) {
        if !self.expiring.is_empty() {
            // A frame that was never painted may have left writes to them waiting in the queue.
            gpu.queue.submit([]);
        }
        for id in self.expiring.drain(..) {
            self.painter.free_texture(&id);
        }
        for (id, changes) in textures.set.drain() {
            for change in &changes {
                self.painter
                    .update_texture(&gpu.device, &gpu.queue, id, change);
            }
        }
        self.expiring.extend(textures.free.drain());
        self.primitives = primitives;
        self.pixels_per_point = pixels_per_point;
    }

    pub(crate) fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) {
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [view.texture().width(), view.texture().height()],
            pixels_per_point: self.pixels_per_point,
        };
        let uploads = self.painter.update_buffers(
            &gpu.device,
            &gpu.queue,
            encoder,
            &self.primitives,
            &screen,
        );
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("egui"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load,
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        self.painter
            .render(&mut pass.forget_lifetime(), &self.primitives, &screen);
        // Only paint callbacks make these. They prepare what `encoder` draws, so they go first.
        if !uploads.is_empty() {
            gpu.queue.submit(uploads);
        }
    }
}
