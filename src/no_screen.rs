//! What stands for the screen in a build without the `window` feature.

use safi_assets::Image;
use safi_core::glam::UVec2;
use safi_core::{Engine, Fault};

use crate::app::Settings;
use crate::game_ui::GameUi;
use crate::runner::Game;
use crate::{Error, Result, RunOptions};

pub(crate) enum Screen {}

#[derive(Default)]
pub(crate) struct EarlyGpu {}

impl EarlyGpu {
    pub(crate) fn start(&mut self) {}
}

fn missing<T>(what: &'static str) -> Result<T> {
    let feature = "window";
    Err(Error::MissingFeature { what, feature })
}

impl Screen {
    pub(crate) fn open(_: &Engine, _: &Settings, _: &RunOptions, _: &mut EarlyGpu) -> Result<Self> {
        missing("a run without --headless")
    }

    pub(crate) fn offscreen(
        _: &mut Engine,
        _: UVec2,
        _: &mut EarlyGpu,
        _: &GameUi,
    ) -> Result<Image> {
        missing("a screenshot")
    }

    pub(crate) fn gather(&mut self, _: &mut Game) -> Result<()> {
        match *self {}
    }

    pub(crate) fn show(&mut self, _: &mut Game) -> Result<()> {
        match *self {}
    }

    pub(crate) fn pace(&mut self, _: &Game, _: &RunOptions, _: bool) -> Result<()> {
        match *self {}
    }

    pub(crate) fn show_fault(&mut self, _: &Fault) -> bool {
        match *self {}
    }

    pub(crate) fn is_closed(&self) -> bool {
        match *self {}
    }

    pub(crate) fn finish(&mut self, _: &mut Engine) -> Result<()> {
        match *self {}
    }

    pub(crate) fn screenshot(&mut self, _: &mut Game) -> Result<Image> {
        match *self {}
    }
}
