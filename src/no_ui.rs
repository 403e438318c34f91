//! What stands for the game's UI in a build without the `ui` feature.

use safi_core::{Engine, Frame};

use crate::Result;

pub(crate) struct GameUi;

impl GameUi {
    pub(crate) fn new(_forgiving: bool) -> Self {
        Self
    }

    pub(crate) fn take_input(&mut self, _: &mut Frame) {}

    pub(crate) fn run(&mut self, _: &Engine, _: &mut Frame) -> Result<()> {
        Ok(())
    }
}

#[cfg(feature = "window")]
impl GameUi {
    pub(crate) fn follow_window(&mut self, _typed: &str, _pixels_per_point: f32) {}

    pub(crate) fn wants_cursor(&self) -> bool {
        false
    }

    pub(crate) fn paint(&mut self, _: &mut safi_render::Canvas) {}

    pub(crate) fn paint_once(&self, _: &mut safi_render::Canvas) {}
}
