//! The game's picture: the scene with the HUD over it.

use glam::UVec2;
use safi_draw::DrawList;
use safi_draw::model::Image;
use wgpu::{TextureFormat, TextureUsages};

use crate::targets::COLOR_FORMAT;
use crate::textures::descriptor;
#[cfg(feature = "egui")]
use crate::ui_layer::UiLayer;
use crate::{Error, Gpu, Renderer, Target};

/// The same bytes as [`COLOR_FORMAT`], as egui and the window read and write them.
const GAMMA_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// A texture that holds the scene with the HUD over it, and the renderer that draws it.
#[doc(hidden)]
pub struct Canvas {
    renderer: Renderer,
    views: Views,
    /// Made by the first HUD, since most frames of most programs have none.
    #[cfg(feature = "egui")]
    hud: Option<UiLayer>,
}

struct Views {
    scene: wgpu::TextureView,
    gamma: wgpu::TextureView,
}

impl Views {
    fn new(gpu: &Gpu, size: UVec2) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            view_formats: &[GAMMA_FORMAT],
            ..descriptor(size, COLOR_FORMAT, usage)
        });
        Self {
            scene: texture.create_view(&Default::default()),
            gamma: texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(GAMMA_FORMAT),
                ..Default::default()
            }),
        }
    }
}

impl Canvas {
    /// A canvas of one pixel, until something is drawn.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            renderer: Renderer::new(gpu),
            views: Views::new(gpu, UVec2::ONE),
            #[cfg(feature = "egui")]
            hud: None,
        }
    }

    /// The renderer, for its figures and problems.
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// Paints this over the scene from now on.
    #[cfg(feature = "egui")]
    pub fn set_hud(
        &mut self,
        primitives: Vec<egui::ClippedPrimitive>,
        textures: egui::TexturesDelta,
        pixels_per_point: f32,
    ) {
        if self.hud.is_none() && primitives.is_empty() && textures.is_empty() {
            return;
        }
        let gpu = self.renderer.gpu();
        let hud = self
            .hud
            .get_or_insert_with(|| UiLayer::new(gpu, GAMMA_FORMAT));
        hud.set(gpu, primitives, textures, pixels_per_point);
    }

    /// Draws `list` and the HUD at `size` pixels. A size of zero draws nothing.
    pub fn draw(&mut self, list: &DrawList, size: UVec2) -> Result<(), Error> {
        if size.min_element() == 0 {
            return Ok(());
        }
        if size != self.size() {
            let gpu = self.renderer.gpu();
            let limit = gpu.device.limits().max_texture_dimension_2d;
            let side = size.max_element();
            Error::check_limit("the picture's longer side", side.into(), limit.into())?;
            let views = Views::new(gpu, size);
            gpu.check()?;
            self.views = views;
        }
        self.renderer.draw(list, Target::new(&self.views.scene))?;
        #[cfg(feature = "egui")]
        if let Some(hud) = self.hud.as_mut().filter(|hud| !hud.is_empty()) {
            hud.paint(self.renderer.gpu(), &self.views.gamma, wgpu::LoadOp::Load);
        }
        self.renderer.gpu().check()
    }

    /// The last picture drawn.
    pub fn read(&self) -> Result<Image, Error> {
        self.renderer.gpu().read_texture(self.views.scene.texture())
    }

    pub(crate) fn size(&self) -> UVec2 {
        Target::new(&self.views.scene).size()
    }

    pub(crate) fn linear_view(&self) -> &wgpu::TextureView {
        &self.views.scene
    }

    pub(crate) fn view(&self) -> &wgpu::TextureView {
        &self.views.gamma
    }
}

impl std::fmt::Debug for Canvas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Canvas");
        fields.field("size", &self.size()).finish_non_exhaustive()
    }
}
