//! The game's picture: the scene with the HUD over it.

use glam::UVec2;
use safi_draw::DrawList;
use safi_draw::model::Image;

use crate::attachments::{gamma_view, picture};
#[cfg(feature = "egui")]
use crate::ui_layer::UiLayer;
use crate::view::Access;
use crate::{Error, Gpu, RenderPasses, Renderer, Target};

/// A texture that holds the scene with the HUD over it, and the renderer that draws it.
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
        let scene = picture(gpu, size, false);
        let gamma = gamma_view(&scene);
        Self { scene, gamma }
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

    /// The renderer, for its switches.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Runs these passes from now on, before the HUD is painted. This can be called every frame.
    pub fn set_passes(&mut self, passes: &RenderPasses) {
        self.renderer.set_passes(passes);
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
        let hud = (self.hud).get_or_insert_with(|| UiLayer::new(gpu, crate::targets::GAMMA_FORMAT));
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
        (self.renderer).submit_list(list, Target::new(&self.views.scene), Access::DrawAndCopy)?;
        #[cfg(feature = "egui")]
        if let Some(hud) = self.hud.as_mut().filter(|hud| !hud.is_empty()) {
            let gpu = self.renderer.gpu();
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            // egui blends in gamma space.
            hud.paint(gpu, &mut encoder, &self.views.gamma, wgpu::LoadOp::Load);
            gpu.queue.submit([encoder.finish()]);
        }
        self.renderer.gpu().check()
    }

    /// A picture of `list` without the HUD, such as a thumbnail. The last picture stays as it is.
    pub fn picture_without_hud(&mut self, list: &DrawList, size: UVec2) -> Result<Image, Error> {
        let views = Views::new(self.renderer.gpu(), size);
        let target = Target::new(&views.scene);
        (self.renderer)
            .waiting_for_shaders(|own| own.submit_list(list, target, Access::DrawAndCopy))?;
        self.renderer.gpu().read_texture(views.scene.texture())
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
