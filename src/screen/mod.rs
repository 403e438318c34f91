//! The window and its picture: what comes before and after each tick.

mod early_gpu;
mod rate;

use safi_assets::{DrawList, Image};
use safi_core::glam::UVec2;
use safi_core::{Engine, Fault, Frame};
use safi_render::{Canvas, Display};
use safi_window::{Pacer, Router, View, Window};

pub(crate) use self::early_gpu::EarlyGpu;
use self::rate::{Conditions, Rest};
use crate::app::Settings;
use crate::game_ui::GameUi;
use crate::{Result, RunOptions};

pub(crate) struct Screen {
    display: Display,
    window: Window,
    router: Router,
    pacer: Pacer,
    /// The game's part of the window, in pixels.
    view_size: UVec2,
    /// Whether this frame's picture can be, or was, seen.
    seen: bool,
    waits_for_monitor: bool,
    closed: bool,
}

impl Screen {
    pub(crate) fn open(
        settings: &Settings,
        options: &RunOptions,
        gpu: &mut EarlyGpu,
    ) -> Result<Self> {
        let window = Window::open(&settings.title, options.size)?;
        let mut display = Display::open(window.handle(), gpu.take()?)?;
        display.set_vsync(settings.vsync);
        let gpu = display.gpu().name();
        tracing::debug!("drawing on {gpu}");
        Ok(Self {
            view_size: window.size(),
            waits_for_monitor: settings.vsync,
            display,
            window,
            router: Router::default(),
            pacer: Pacer::default(),
            seen: true,
            closed: false,
        })
    }

    /// The game's view with no window.
    pub(crate) fn offscreen(
        engine: &mut Engine,
        size: UVec2,
        gpu: &mut EarlyGpu,
        ui: &GameUi,
    ) -> Result<Image> {
        let mut canvas = Canvas::new(&gpu.take()?);
        set_hud(&mut canvas, ui.interface.paint_once());
        safi_assets::redraw(engine.world_mut());
        draw(&mut canvas, engine, size)?;
        Ok(canvas.read()?)
    }

    /// Adds what the user did to the next frame.
    pub(crate) fn gather(
        &mut self,
        engine: &mut Engine,
        frame: &mut Frame,
        ui: &mut GameUi,
    ) -> Result<()> {
        let events = self.window.poll()?;
        self.seen = self.window.is_visible();
        self.closed |= events.close_requested || events.destroyed;
        self.view_size = self.window.size();
        let view = View::whole(self.view_size.as_vec2() / self.window.scale());
        self.router.route(&events.input, view, &mut frame.input);
        engine
            .world_mut()
            .init_singleton::<DrawList>()
            .pixels_per_point = self.window.scale();
        ui.pixels_per_point = self.window.scale();
        ui.interface.type_text(&events.text);
        Ok(())
    }

    /// Puts the tick's picture on the window.
    pub(crate) fn show(&mut self, engine: &mut Engine, ui: &mut GameUi) -> Result<()> {
        if !self.seen {
            return Ok(());
        }
        set_hud(self.display.canvas(), ui.interface.paint());
        draw(self.display.canvas(), engine, self.view_size)?;
        self.seen = self
            .display
            .present(self.window.size(), || self.window.before_present())?;
        if self.seen {
            self.window.after_present();
        }
        Ok(())
    }

    /// Sleeps until the next frame is due.
    pub(crate) fn pace(&mut self, engine: &Engine, options: &RunOptions) -> Result<()> {
        let conditions = Conditions {
            seen: self.seen,
            unattended: false,
            software_vsync: self.waits_for_monitor && self.display.gpu().is_software(),
            step: engine.clock().step().into(),
        };
        match conditions.rest(options) {
            Rest::None => {}
            Rest::Paced(period) => self.pacer.wait(period),
            Rest::UntilInput(longest) => self.window.idle(longest)?,
        }
        Ok(())
    }

    /// Whether there is an editor, which now shows the fault.
    pub(crate) fn show_fault(&mut self, _fault: &Fault) -> bool {
        false
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    pub(crate) fn screenshot(&mut self, engine: &mut Engine) -> Result<Image> {
        draw(self.display.canvas(), engine, self.view_size)?;
        Ok(self.display.screenshot(self.window.size())?)
    }
}

fn set_hud(canvas: &mut Canvas, mut hud: safi_ui::Picture) {
    let (primitives, textures) = (
        std::mem::take(&mut hud.primitives),
        std::mem::take(&mut hud.textures),
    );
    canvas.set_hud(primitives, textures, hud.pixels_per_point);
}

fn draw(canvas: &mut Canvas, engine: &mut Engine, size: UVec2) -> Result<()> {
    Ok(canvas.draw(engine.world_mut().init_singleton::<DrawList>(), size)?)
}
