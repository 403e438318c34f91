//! What stands in for matches in a build without the `online` feature.

use std::time::Duration;

use safi_core::Frame;

use super::Game;
use crate::{Error, Result, RunOptions};

pub(crate) struct Matches;

impl Matches {
    pub(super) fn new(options: &RunOptions) -> Result<Self> {
        match options.is_match() {
            true => Err(Error::MissingFeature {
                what: "a match",
                feature: "net",
            }),
            false => Ok(Self),
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        false
    }

    pub(crate) fn rest(&self) -> Option<Duration> {
        None
    }
}

impl Game {
    pub(super) fn take_match_requests(&mut self) -> Result<()> {
        Ok(())
    }

    pub(super) fn tick_match(&mut self, _: &mut Frame) -> Result<Option<safi_core::Result<()>>> {
        Ok(None)
    }

    pub(super) fn finish_match(&mut self) -> Result<()> {
        Ok(())
    }

    pub(super) fn has_quit(&self) -> bool {
        self.engine.quit_requested() && !self.timeline.is_looking_back()
    }
}
