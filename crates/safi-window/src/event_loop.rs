//! The desktop's loop. It calls the program's frame and does all the waiting, so that a platform
//! that cannot block, such as a browser, can call the same frame.

use std::time::Duration;

use crate::{Error, Events, Pacer, Window};

/// When a frame wants the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Rest {
    /// At once: the monitor sets the pace, or nothing does.
    None,
    /// At this interval from the last.
    Paced(Duration),
    /// When the user does something, or after this long.
    UntilInput(Duration),
}

/// What the loop calls.
pub trait LoopBody {
    /// Why a frame can fail.
    type Error: From<Error>;

    /// Runs one frame with what has happened since the last.
    fn frame(&mut self, window: &mut Window, events: Events) -> Result<Rest, Self::Error>;

    /// Whether no more frames are wanted.
    fn is_over(&self) -> bool;

    /// Keeps what must not be lost: the system is about to end the process, between two frames.
    fn exit_now(&mut self) {}
}

/// A window, and the loop that runs frames in it.
#[derive(Debug)]
pub struct EventLoop {
    window: Window,
    pacer: Pacer,
}

impl EventLoop {
    /// A loop for this window.
    pub fn new(window: Window) -> Self {
        let pacer = Pacer::default();
        Self { window, pacer }
    }

    /// The window.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// Runs frames until the body is over or fails.
    pub fn run<B: LoopBody>(&mut self, body: &mut B) -> Result<(), B::Error> {
        while !body.is_over() {
            self.run_once(body)?;
        }
        Ok(())
    }

    /// Runs one frame, and rests for as long as it asks.
    pub fn run_once<B: LoopBody>(&mut self, body: &mut B) -> Result<(), B::Error> {
        let events = self.window.poll(&mut || body.exit_now())?;
        match body.frame(&mut self.window, events)? {
            // A browser sets the pace itself, and nothing may wait there.
            _ if safi_host::IS_WEB => {}
            Rest::None => {}
            Rest::Paced(period) => self.pacer.wait(period),
            Rest::UntilInput(longest) => self.window.idle(longest, &mut || body.exit_now())?,
        }
        Ok(())
    }
}
