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
