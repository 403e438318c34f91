//! A window's surface, on which a [`Canvas`] is shown alone or inside the editor's panels.

use std::sync::Arc;

use glam::UVec2;
use safi_draw::model::Image;
use wgpu::util::TextureBlitter;
use wgpu::{CurrentSurfaceTexture, TextureFormat, TextureUsages};

use crate::canvas::Canvas;
use crate::error::one_line;
#[cfg(feature = "egui")]
use crate::panels::Panels;
use crate::textures::descriptor;
use crate::{Error, Gpu};

/// A window's surface. It follows the window's size, and is made again if it is lost.
pub struct Display {
    gpu: Gpu,
    window: Option<Arc<dyn wgpu::DisplayAndWindowHandle>>,
    /// `None` between a loss and the next frame.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    canvas: Canvas,
    /// Shows the bare canvas, when there are no panels.
    copier: Option<TextureBlitter>,
    #[cfg(feature = "egui")]
    panels: Option<Panels>,
}

impl Display {
    /// Draws to `window` with `gpu`, or if that cannot, with the fastest one that can.
    pub fn open(
        window: Arc<dyn wgpu::DisplayAndWindowHandle>,
        mut gpu: Gpu,
    ) -> Result<Self, Error> {
        let no_driver = || Error::NoGpu("no driver can draw to this window".into());
        let surface = gpu.instance.create_surface(window.clone());
        let surface = surface.map_err(|_| no_driver())?;
        if !gpu.adapter.is_surface_supported(&surface) {
            gpu = Gpu::open(gpu.instance, Some(&surface))?;
        }
        let configuration = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut configuration = configuration.ok_or_else(no_driver)?;
        // egui blends in gamma space, which takes a format that does not convert.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        if let Some(format) = formats.into_iter().find(|format| plain.contains(format)) {
            configuration.format = format;
        }
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        Ok(Self {
            window: Some(window),
            surface: Some(surface),
            configuration,
            ..Self::without_window(gpu)
        })
    }

    /// One whose frames can only be had by [`screenshot`](Self::screenshot).
    pub fn without_window(gpu: Gpu) -> Self {
        let mut canvas = Canvas::new(&gpu);
        canvas.renderer_mut().set_background_compiling(true);
        Self {
            canvas,
            gpu,
            window: None,
            surface: None,
            configuration: wgpu::SurfaceConfiguration {
                usage: TextureUsages::RENDER_ATTACHMENT,
                format: TextureFormat::Rgba8Unorm,
                color_space: Default::default(),
                width: 1,
                height: 1,
                present_mode: Default::default(),
                desired_maximum_frame_latency: 2,
                alpha_mode: Default::default(),
                view_formats: Vec::new(),
            },
            configured: false,
            copier: None,
            #[cfg(feature = "egui")]
            panels: None,
        }
    }

    /// The GPU that this draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The scene's picture.
    pub fn canvas(&mut self) -> &mut Canvas {
        &mut self.canvas
    }

    /// The name by which panels draw the canvas. It outlasts resizing.
    #[cfg(feature = "egui")]
    pub fn picture(&mut self) -> egui::TextureId {
        self.panels().1.picture
    }

    /// Whether [`present`](Self::present) waits for the monitor. It does at first.
    pub fn set_vsync(&mut self, on: bool) {
        let mode = match on {
            true => wgpu::PresentMode::AutoVsync,
            false => wgpu::PresentMode::AutoNoVsync,
        };
        self.configured &= self.configuration.present_mode == mode;
        self.configuration.present_mode = mode;
    }

    /// Shows these panels from now on, in place of the bare canvas.
    #[cfg(feature = "egui")]
    pub fn set_panels(
        &mut self,
        primitives: Vec<egui::ClippedPrimitive>,
        textures: egui::TexturesDelta,
        pixels_per_point: f32,
    ) {
        let (gpu, panels) = self.panels();
        (panels.layer).set(gpu, primitives, textures, pixels_per_point);
    }

    #[cfg(feature = "egui")]
    fn panels(&mut self) -> (&Gpu, &mut Panels) {
        let new = || Panels::new(&self.gpu, self.configuration.format, &self.canvas);
        (&self.gpu, self.panels.get_or_insert_with(new))
    }

    /// Puts a frame on the window, which is `size` pixels. Gives false if the window can take none
    /// just now; try again with the next frame. `notify` is called just before the frame goes out.
    pub fn present(&mut self, size: UVec2, notify: impl FnOnce()) -> Result<bool, Error> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = size.min(UVec2::splat(limit));
        if size.min_element() == 0 {
            return Ok(false);
        }
        let Some(frame) = self.acquire(size)? else {
            return Ok(false);
        };
        self.paint(&frame.texture);
        self.gpu.check()?;
        notify();
        self.gpu.queue.present(frame);
        self.gpu.check().map(|()| true)
    }

    /// What a window of `size` pixels would show now.
    pub fn screenshot(&mut self, size: UVec2) -> Result<Image, Error> {
        if size.min_element() == 0 {
            return Err(Error::NoPicture);
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = descriptor(size, self.configuration.format, usage);
        let texture = self.gpu.device.create_texture(&texture);
        self.paint(&texture);
        self.gpu.read_texture(&texture)
    }

    fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => {
                self.configured = false;
                let Some(window) = self.window.clone() else {
                    return Ok(None);
                };
                let surface = self.gpu.instance.create_surface(window);
                surface.map_err(|error| Error::Refused(one_line(error)))?
            }
        };
        let configuration = &mut self.configuration;
        if !self.configured || size != UVec2::new(configuration.width, configuration.height) {
            (configuration.width, configuration.height) = size.into();
            surface.configure(&self.gpu.device, configuration);
            self.configured = true;
            match self.gpu.check() {
                Ok(()) => {}
                // The window changed under us; its next size gets a new surface.
                Err(Error::Refused(why)) => {
                    tracing::debug!("the window's surface was refused: {why}");
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        }
        let frame = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => Some(frame),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = false;
                Some(frame)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Outdated => {
                self.configured = false;
                None
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return self.gpu.check().map(|()| None);
            }
        };
        self.surface = Some(surface);
        Ok(frame)
    }

    fn paint(&mut self, target: &wgpu::Texture) {
        let view = target.create_view(&Default::default());
        #[cfg(feature = "egui")]
        if let Some(panels) = &mut self.panels {
            return panels.paint(&self.gpu, &self.canvas, &view);
        }
        // A surface that converts to sRGB must be given linear values.
        let source = match target.format().is_srgb() {
            true => self.canvas.linear_view(),
            false => self.canvas.view(),
        };
        let device = &self.gpu.device;
        let copier =
            (self.copier).get_or_insert_with(|| TextureBlitter::new(device, target.format()));
        let mut encoder = device.create_command_encoder(&Default::default());
        copier.copy(device, &mut encoder, source, &view);
        self.gpu.queue.submit([encoder.finish()]);
    }
}

impl std::fmt::Debug for Display {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Display");
        fields
            .field("gpu", &self.gpu.name())
            .finish_non_exhaustive()
    }
}
