//! A run with no window, whose frames follow one another at once, or in a match at its pace.

use safi_assets::Image;
use safi_core::Span;

use super::{Frontend, Platform};
use crate::Result;
use crate::app::Settings;
use crate::game::Game;

pub(super) struct Headless {
    /// Only a screenshot uses it.
    #[cfg(feature = "window")]
    gpu: super::EarlyGpu,
}

impl Headless {
    pub(super) fn new(_settings: &mut Settings) -> Self {
        Self {
            #[cfg(feature = "window")]
            gpu: std::mem::take(&mut _settings.gpu),
        }
    }
}

impl Frontend for Headless {}

impl Platform for Headless {
    fn run_once(&mut self, game: &mut Game, dt: Option<Span>) -> Result<()> {
        game.frame(self, dt)?;
        if let Some(rest) = game
            .matches
            .rest()
            .filter(|_| dt.is_none() && !safi_host::IS_WEB)
        {
            std::thread::sleep(rest);
        }
        Ok(())
    }

    fn run(&mut self, game: &mut Game) -> Result<()> {
        while !game.is_over() {
            self.run_once(game, None)?;
        }
        Ok(())
    }

    fn screenshot(&mut self, _game: &mut Game) -> Result<Image> {
        #[cfg(feature = "window")]
        return super::picture::offscreen(&self.gpu.take()?, _game);
        #[cfg(not(feature = "window"))]
        Err(super::needs_window("a screenshot"))
    }
}
