//! The game's picture: the scene with the HUD over it.

use glam::UVec2;
use safi_draw::DrawList;
use safi_draw::model::Image;

use crate::attachments::{gamma_view, picture};
#[cfg(feature = "egui")]
use crate::hud::HudPass;
use crate::{Error, Gpu, RenderPasses, Renderer, Target};

/// A texture that holds the scene with the HUD over it, and the renderer that draws it.
pub struct Canvas {
    renderer: Renderer,
    views: Views,
    plugin_passes: RenderPasses,
    /// The HUD's pass, once there is one.
    own_passes: RenderPasses,
    /// Both lists end to end, kept for its memory.
    all_passes: RenderPasses,
    /// Made by the first HUD, since most frames of most programs have none.
    #[cfg(feature = "egui")]
    hud: Option<HudPass>,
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
            plugin_passes: RenderPasses::new(),
            own_passes: RenderPasses::new(),
            all_passes: RenderPasses::new(),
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

    /// Runs these passes from now on, before the HUD's. This can be called every frame.
    pub fn set_passes(&mut self, passes: &RenderPasses) {
        self.plugin_passes.0.clone_from(&passes.0);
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
        let hud = self.hud.get_or_insert_with(|| {
            let hud = HudPass::new(gpu);
            let pass = hud.clone();
            (self.own_passes).add("HUD", crate::PassStage::Overlay, move |_| Ok(pass.clone()));
            hud
        });
        hud.layer().set(gpu, primitives, textures, pixels_per_point);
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
        let passes = self.plugin_passes.0.iter().chain(&self.own_passes.0);
        self.all_passes.0.clear();
        self.all_passes.0.extend(passes.cloned());
        self.renderer.set_passes(&self.all_passes);
        // A plugin's pass may leave any alpha, which only the copy to the target sets back to 1.
        let passes_on_target = self.plugin_passes.0.is_empty();
        let views = [(list.view(), Target::new(&self.views.scene))];
        self.renderer
            .submit(list, &views, passes_on_target)
            .map(drop)
    }

    /// A picture of `list` without the HUD, such as a thumbnail. The last picture stays as it is.
    pub fn picture_without_hud(&mut self, list: &DrawList, size: UVec2) -> Result<Image, Error> {
        let views = Views::new(self.renderer.gpu(), size);
        self.renderer.set_passes(&self.plugin_passes);
        let targets = [(list.view(), Target::new(&views.scene))];
        self.renderer
            .submit(list, &targets, self.plugin_passes.0.is_empty())?;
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
