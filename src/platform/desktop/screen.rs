//! The window's side of a frame: its input before the tick, and its picture after.

use safi_assets::{DrawList, Image};
use safi_core::glam::UVec2;
use safi_core::save::Thumbnail;
use safi_core::{Bindings, Engine, Fault, KeyLabels, Mode, Rumble, Span, WindowOptions};
use safi_render::Display;
use safi_window::{Events, Rest, Router, View};

use super::game_window::{GameWindow, Steering};
use super::pacing::Conditions;
use super::shell::{GameOnly, Shell};
use crate::Result;
use crate::app::Settings;
use crate::game::Game;
use crate::platform::{Frontend, picture};

pub(super) struct Screen {
    pub(super) shell: Box<dyn Shell>,
    pub(super) display: Display,
    pub(super) router: Router,
    /// The game's part of the window, in pixels.
    view_size: UVec2,
    /// Whether this frame's picture can be, or was, seen.
    seen: bool,
    shell_captures_cursor: bool,
    waits_for_monitor: bool,
}

impl Screen {
    pub(super) fn new(
        _engine: &Engine,
        settings: &Settings,
        display: Display,
        window: &mut dyn GameWindow,
    ) -> Self {
        let mut shell: Box<dyn Shell> = match settings.editor {
            #[cfg(feature = "editor")]
            true => Box::new(super::editing::Editing::new(_engine, settings)),
            _ => Box::new(GameOnly),
        };
        shell.attach(window, &display);
        Self {
            shell,
            display,
            router: Router::default(),
            view_size: window.state().size,
            seen: false,
            shell_captures_cursor: false,
            waits_for_monitor: settings.vsync,
        }
    }

    fn draw(&mut self, game: &mut Game) -> Result<()> {
        self.shell.decorate(&mut game.engine);
        picture::draw(self.display.canvas(), &mut game.engine, self.view_size)
    }

    /// Runs one frame, and says how long until the next is due.
    pub(super) fn frame(
        &mut self,
        game: &mut Game,
        window: &mut dyn GameWindow,
        events: Events,
        dt: Option<Span>,
    ) -> Result<Rest> {
        if events.stalled {
            game.forget_stall();
        }
        let gpu = self.display.gpu().clone();
        let mut frontend = ScreenFrame {
            screen: self,
            window,
            events,
        };
        gpu.catch_loss(|| game.frame(&mut frontend, dt))??;
        let conditions = Conditions {
            seen: self.seen,
            unattended: !game.is_scripted()
                && !window.state().is_focused
                && self.shell.can_idle(game),
            software_vsync: self.waits_for_monitor && self.display.gpu().is_software(),
            step: game.engine.clock().step_length().into(),
        };
        Ok(conditions.rest(&game.options))
    }

    pub(super) fn thumbnail(&mut self, game: &mut Game) -> Option<Thumbnail> {
        // A browser cannot wait for the pixels.
        let gpu = (!safi_host::IS_WEB).then(|| self.display.gpu().clone())?;
        let draw = || picture::thumbnail(self.display.canvas(), &mut game.engine, self.view_size);
        gpu.catch_loss(draw).ok()?
    }

    /// Of a window of this size.
    pub(super) fn screenshot(&mut self, game: &mut Game, size: UVec2) -> Result<Image> {
        let gpu = self.display.gpu().clone();
        gpu.catch_loss(|| {
            self.finish_drawing(game)?;
            Ok(self.display.screenshot(size)?)
        })?
    }

    /// Draws the frame again if any of it was left out.
    fn finish_drawing(&mut self, game: &mut Game) -> Result<()> {
        let renderer = self.display.canvas().renderer_mut();
        if !self.seen || renderer.stats().waiting_for_shaders > 0 {
            renderer.set_background_compiling(false);
            let drawn = self.draw(game);
            (self.display.canvas().renderer_mut()).set_background_compiling(true);
            drawn?;
        }
        Ok(())
    }
}

/// The screen during one frame.
struct ScreenFrame<'a> {
    screen: &'a mut Screen,
    window: &'a mut dyn GameWindow,
    events: Events,
}

impl Frontend for ScreenFrame<'_> {
    fn gather(&mut self, game: &mut Game) {
        let (screen, events) = (&mut *self.screen, &self.events);
        screen.seen = self.window.state().is_visible;
        let layout = (screen.shell).lay_out(game, events, self.window, &mut screen.display);
        game.closed |= layout.quits || events.destroyed;
        screen.shell_captures_cursor = layout.captures_cursor;
        screen.view_size = (layout.view.size * layout.pixels_per_point)
            .round()
            .as_uvec2();

        // The editor's zoom makes its points larger than the window's.
        let window_scale = self.window.state().scale;
        let zoom = layout.pixels_per_point / window_scale;
        let view = View {
            origin: layout.view.origin * zoom,
            size: layout.view.size * zoom,
            ..layout.view
        };
        screen
            .router
            .route(&events.input, view, &mut game.next.input);
        for &(key, typed) in &events.markings {
            game.engine
                .world_mut()
                .init_singleton::<KeyLabels>()
                .learn(key, typed);
        }
        let typed = if view.keyboard { &events.text } else { "" };
        typed.clone_into(&mut game.host.typed);
        game.host.pixels_per_point = window_scale;
        let list = game.engine.world_mut().init_singleton::<DrawList>();
        list.pixels_per_point = window_scale;
    }

    fn show(&mut self, game: &mut Game) -> Result<()> {
        let (screen, window) = (&mut *self.screen, &mut *self.window);
        let options = game.engine.world().singleton::<WindowOptions>();
        let options = options.copied().unwrap_or_default();
        let playing = game.timeline.is_live() && game.engine.mode() == Mode::Play;
        let game_captures = options.capture_cursor && playing && !game.wants_cursor;
        let world = game.engine.world_mut();
        let is_apart = world
            .singleton()
            .is_some_and(|own: &Bindings| own.keyboard_apart);
        let rumble = world.init_singleton::<Rumble>().take();
        window.steer(Steering {
            captures_cursor: game_captures || screen.shell_captures_cursor,
            fullscreen: options.fullscreen,
            first_player: is_apart.into(),
            rumble: rumble.filter(|_| playing).collect(),
        });
        if !screen.seen {
            return Ok(());
        }
        screen.draw(game)?;
        game.lap("drawing");
        screen.seen = window.present(&mut screen.display)?;
        game.lap("presenting");
        Ok(())
    }

    fn thumbnail(&mut self, game: &mut Game) -> Option<Thumbnail> {
        self.screen.thumbnail(game)
    }

    fn show_fault(&mut self, fault: &Fault) -> bool {
        self.screen.shell.show_fault(fault)
    }
}
