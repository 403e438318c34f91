//! A run in a window: on the desktop, or in a web page's canvas.

#[cfg(feature = "editor")]
mod editing;
pub(super) mod game_window;
#[cfg(all(feature = "editor", not(target_family = "wasm")))]
mod guest;
#[cfg(feature = "editor")]
mod opening;
mod pacing;
mod screen;
mod shell;

use std::path::{Path, PathBuf};

use safi_assets::Image;
use safi_core::save::Thumbnail;
use safi_core::{Engine, Span};
use safi_render::{Display, Gpu};
use safi_window::{EventLoop, Events, LoopBody, Rest, Window};

#[cfg(all(feature = "editor", not(target_family = "wasm")))]
pub(super) use self::guest::Guest;
use self::screen::Screen;
use super::Platform;
use crate::app::Settings;
use crate::game::Game;
use crate::{Error, Result, RunOptions};

pub(super) struct Desktop {
    // Before the window, which its surface borrows.
    screen: Screen,
    event_loop: EventLoop,
}

impl Desktop {
    pub(super) fn open(
        engine: &Engine,
        settings: &mut Settings,
        options: &RunOptions,
    ) -> Result<Self> {
        let mut window = Window::open(
            &settings.title,
            options.size,
            settings.size,
            settings.editor,
        )?;
        let mut display = Display::open(window.handle(), settings.gpu.take()?)?;
        display.set_vsync(settings.vsync);
        let gpu = display.gpu().name();
        tracing::debug!("drawing on {gpu}");
        Ok(Self {
            screen: Screen::new(engine, settings, display, &mut window),
            event_loop: EventLoop::new(window),
        })
    }
}

/// The game and its screen, as the event loop calls them.
struct Body<'a> {
    game: &'a mut Game,
    screen: &'a mut Screen,
    dt: Option<Span>,
}

impl LoopBody for Body<'_> {
    type Error = Error;

    fn frame(&mut self, window: &mut Window, events: Events) -> Result<Rest> {
        self.screen.frame(self.game, window, events, self.dt)
    }

    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    fn exit_now(&mut self) {
        let engine = &mut self.game.engine;
        let kept = self.screen.shell.finish(engine);
        let unsaved = safi_save::SaveService::finish(engine)
            .into_iter()
            .map(Error::from);
        let errors = unsaved
            .chain(kept.err())
            .chain(self.game.finish_recording().err());
        errors.for_each(|error| tracing::error!("{error}"));
    }
}

impl Platform for Desktop {
    fn run_once(&mut self, game: &mut Game, dt: Option<Span>) -> Result<()> {
        let screen = &mut self.screen;
        self.event_loop.run_once(&mut Body { game, screen, dt })
    }

    fn run(&mut self, game: &mut Game) -> Result<()> {
        let (screen, dt) = (&mut self.screen, None);
        self.event_loop.run(&mut Body { game, screen, dt })
    }

    fn screenshot(&mut self, game: &mut Game) -> Result<Image> {
        self.screen
            .screenshot(game, self.event_loop.window().size())
    }

    fn thumbnail(&mut self, game: &mut Game) -> Option<Thumbnail> {
        self.screen.thumbnail(game)
    }

    fn finish(&mut self, engine: &mut Engine) -> Result<()> {
        self.screen.shell.finish(engine)
    }

    fn knows(&self, file: &Path) -> bool {
        self.screen.shell.knows(file)
    }

    fn request_open(&mut self, path: PathBuf) {
        self.screen.shell.request_open(path);
    }

    fn gpu(&self) -> Option<&Gpu> {
        Some(self.screen.display.gpu())
    }
}
