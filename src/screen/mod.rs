//! The window and its picture: what comes before and after each tick.

mod early_gpu;
#[cfg(feature = "editor")]
mod editing;
#[cfg(feature = "editor")]
mod opening;
mod rate;

use safi_assets::{DrawList, Image};
use safi_core::glam::UVec2;
use safi_core::{Engine, Fault, Mode, WindowOptions};
use safi_render::{Canvas, Display};
use safi_window::{Events, Pacer, Router, View, Window};

pub(crate) use self::early_gpu::EarlyGpu;
use self::rate::{Conditions, Rest};
use crate::app::Settings;
use crate::game_ui::GameUi;
use crate::runner::Game;
use crate::{Result, RunOptions};

pub(crate) struct Screen {
    #[cfg(feature = "editor")]
    editing: Option<editing::Editing>,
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
    #[cfg_attr(not(feature = "editor"), expect(unused_variables, unused_mut))]
    pub(crate) fn open(
        engine: &Engine,
        settings: &Settings,
        options: &RunOptions,
        gpu: &mut EarlyGpu,
    ) -> Result<Self> {
        let mut window = Window::open(
            &settings.title,
            options.size,
            settings.size,
            settings.editor,
        )?;
        let mut display = Display::open(window.handle(), gpu.take()?)?;
        display.set_vsync(settings.vsync);
        let gpu = display.gpu().name();
        tracing::debug!("drawing on {gpu}");
        Ok(Self {
            #[cfg(feature = "editor")]
            editing: (settings.editor)
                .then(|| editing::Editing::new(engine, settings, &mut window, &display)),
            view_size: window.size(),
            waits_for_monitor: settings.vsync,
            display,
            window,
            router: Router::default(),
            pacer: Pacer::default(),
            seen: false,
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
        ui.paint_once(&mut canvas);
        safi_assets::redraw(engine.world_mut());
        draw(&mut canvas, engine, size)?;
        Ok(canvas.read()?)
    }

    /// Adds what the user did to the next frame.
    pub(crate) fn gather(&mut self, game: &mut Game) -> Result<()> {
        let mut events = self.window.poll()?;
        self.seen = self.window.is_visible();
        let (view, pixels_per_point) = self.share_window(game, &mut events);
        let window_scale = self.window.scale();
        self.closed |= events.close_requested || events.destroyed;
        self.view_size = (view.size * pixels_per_point).round().as_uvec2();

        // The editor's zoom makes its points larger than the window's.
        let zoom = pixels_per_point / window_scale;
        let view = View {
            origin: view.origin * zoom,
            size: view.size * zoom,
            ..view
        };
        self.router.route(&events.input, view, &mut game.next.input);
        let typed = if view.keyboard { &events.text } else { "" };
        game.ui.follow_window(typed, window_scale);
        game.engine
            .world_mut()
            .init_singleton::<DrawList>()
            .pixels_per_point = window_scale;
        Ok(())
    }

    /// Lets the editor take what is its own, and gives the game's view with its pixels to a point.
    #[cfg_attr(not(feature = "editor"), expect(unused_variables))]
    fn share_window(&mut self, game: &mut Game, events: &mut Events) -> (View, f32) {
        #[cfg(feature = "editor")]
        if let Some(editing) = &mut self.editing {
            editing.gather(game, events, &mut self.window, &mut self.display);
            events.close_requested = editing.quit;
            return (editing.view, editing.pixels_per_point);
        }
        let scale = self.window.scale();
        (View::whole(self.window.size().as_vec2() / scale), scale)
    }

    /// Puts the tick's picture on the window.
    pub(crate) fn show(&mut self, game: &mut Game) -> Result<()> {
        self.follow_options(game);
        if !self.seen {
            return Ok(());
        }
        self.draw(game)?;
        self.seen = self
            .display
            .present(self.window.size(), || self.window.before_present())?;
        if self.seen {
            self.window.after_present();
        }
        Ok(())
    }

    fn follow_options(&mut self, game: &Game) {
        let options = game
            .engine
            .world()
            .singleton::<WindowOptions>()
            .copied()
            .unwrap_or_default();
        let playing = game.timeline.is_live() && game.engine.mode() == Mode::Play;
        let capture = options.capture_cursor && playing && !game.ui.wants_cursor();
        #[cfg(feature = "editor")]
        let capture = capture || self.editing.as_ref().is_some_and(|editing| editing.flying);
        self.window.set_cursor_captured(capture);
        self.window.set_fullscreen(options.fullscreen);
    }

    fn draw(&mut self, game: &mut Game) -> Result<()> {
        #[cfg(feature = "editor")]
        if let Some(editing) = &mut self.editing {
            editing.decorate(game.engine);
        }
        game.ui.paint(self.display.canvas());
        draw(self.display.canvas(), game.engine, self.view_size)
    }

    /// Sleeps until the next frame is due.
    pub(crate) fn pace(
        &mut self,
        game: &Game,
        options: &RunOptions,
        is_scripted: bool,
    ) -> Result<()> {
        let conditions = Conditions {
            seen: self.seen,
            unattended: !is_scripted && self.is_unattended(game),
            software_vsync: self.waits_for_monitor && self.display.gpu().is_software(),
            step: game.engine.clock().step_length().into(),
        };
        match conditions.rest(options) {
            Rest::None => {}
            Rest::Paced(period) => self.pacer.wait(period),
            Rest::UntilInput(longest) => self.window.idle(longest)?,
        }
        Ok(())
    }

    #[cfg_attr(not(feature = "editor"), expect(unused_variables))]
    fn is_unattended(&self, game: &Game) -> bool {
        #[cfg(feature = "editor")]
        if let Some(editing) = &self.editing {
            let moving = match game.timeline.is_looking_back() {
                true => game.timeline.seeking().is_some(),
                false => game.engine.mode() == Mode::Play || !game.timeline.is_live(),
            };
            return !(self.window.is_focused() || moving || editing.is_busy());
        }
        false
    }

    /// Whether there is an editor, which now shows the fault.
    #[cfg_attr(not(feature = "editor"), expect(unused_variables))]
    pub(crate) fn show_fault(&mut self, fault: &Fault) -> bool {
        #[cfg(feature = "editor")]
        if let Some(editing) = &mut self.editing {
            editing.show_fault(fault);
            return true;
        }
        false
    }

    #[cfg(feature = "editor")]
    pub(crate) fn request_open(&mut self, path: std::path::PathBuf) {
        if let Some(editing) = &mut self.editing {
            editing.request_open(path);
        }
    }

    pub(crate) fn gpu(&self) -> &safi_render::Gpu {
        self.display.gpu()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    pub(crate) fn screenshot(&mut self, game: &mut Game) -> Result<Image> {
        if !self.seen {
            self.draw(game)?;
        }
        Ok(self.display.screenshot(self.window.size())?)
    }

    /// Keeps any work that the editor could not ask about.
    #[cfg_attr(not(feature = "editor"), expect(unused_variables))]
    pub(crate) fn finish(&mut self, engine: &mut Engine) -> Result<()> {
        #[cfg(feature = "editor")]
        if let Some(editing) = &mut self.editing {
            return editing.finish(engine);
        }
        Ok(())
    }
}

fn draw(canvas: &mut Canvas, engine: &mut Engine, size: UVec2) -> Result<()> {
    canvas.set_passes(engine.extension_mut());
    Ok(canvas.draw(engine.world_mut().init_singleton::<DrawList>(), size)?)
}
