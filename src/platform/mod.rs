//! Where a game runs. A platform owns the loop, and calls [`Game::frame`] from it.

#[cfg(feature = "window")]
mod desktop;
#[cfg(feature = "window")]
mod early_gpu;
mod headless;
#[cfg(feature = "window")]
mod picture;
#[cfg(target_family = "wasm")]
pub(crate) mod web;

use std::path::{Path, PathBuf};

use safi_assets::Image;
use safi_core::save::Thumbnail;
use safi_core::{Engine, Fault, Span};

#[cfg(all(feature = "editor", not(target_family = "wasm")))]
pub(crate) use self::desktop::game_window::{GameWindow, Steering, WindowState};
#[cfg(feature = "window")]
pub(crate) use self::early_gpu::EarlyGpu;
use self::headless::Headless;
use crate::app::Settings;
use crate::game::Game;
use crate::{Result, RunOptions};

pub(crate) trait Platform {
    /// Runs one frame, of this length or else the clock's, and waits until the next is due.
    fn run_once(&mut self, game: &mut Game, dt: Option<Span>) -> Result<()>;

    /// Runs frames until the game is over.
    fn run(&mut self, game: &mut Game) -> Result<()>;

    /// The last frame's picture.
    fn screenshot(&mut self, game: &mut Game) -> Result<Image>;

    /// The last frame's scene in small, if there is a window.
    fn thumbnail(&mut self, _: &mut Game) -> Option<Thumbnail> {
        None
    }

    /// Whether the run has begun. A build that fails to take over a live game must write no files.
    fn has_begun(&self) -> bool {
        true
    }

    /// Keeps any work that the user could not be asked about.
    fn finish(&mut self, _: &mut Engine) -> Result<()> {
        Ok(())
    }

    /// Whether a file is the editor's open one, and holds what the editor last read or wrote.
    fn knows(&self, _: &Path) -> bool {
        false
    }

    /// Opens a file in the editor, if there is one.
    #[cfg_attr(not(feature = "editor"), expect(dead_code))]
    fn request_open(&mut self, _: PathBuf) {}

    /// The GPU that draws the window.
    #[cfg(feature = "window")]
    fn gpu(&self) -> Option<&safi_render::Gpu> {
        None
    }
}

/// The user's side of one frame: what comes before and after its tick.
pub(crate) trait Frontend {
    /// Adds what the user did to the next frame.
    fn gather(&mut self, _: &mut Game) {}

    /// Shows the tick's result.
    fn show(&mut self, _: &mut Game) -> Result<()> {
        Ok(())
    }

    /// As [`Platform::thumbnail`].
    fn thumbnail(&mut self, _: &mut Game) -> Option<Thumbnail> {
        None
    }

    /// Whether a system's failure is shown to the user, so that the run can go on.
    fn show_fault(&mut self, _: &Fault) -> bool {
        false
    }
}

/// Opens the window, unless the run is headless.
pub(crate) fn open(
    engine: &Engine,
    settings: &mut Settings,
    options: &RunOptions,
) -> Result<Box<dyn Platform>> {
    if options.headless {
        return Ok(Box::new(Headless::new(settings)));
    }
    #[cfg(all(feature = "editor", not(target_family = "wasm")))]
    if let Some(link) = settings.link.take() {
        return Ok(Box::new(desktop::Guest::open(engine, settings, link)?));
    }
    #[cfg(feature = "window")]
    return Ok(Box::new(desktop::Desktop::open(engine, settings, options)?));
    #[cfg(not(feature = "window"))]
    {
        let _ = engine;
        Err(needs_window("a run without --headless"))
    }
}

#[cfg(not(feature = "window"))]
fn needs_window(what: &'static str) -> crate::Error {
    let feature = "window";
    crate::Error::MissingFeature { what, feature }
}
