//! Where a frame's length comes from.

use safi_core::{Frame, Span};
use safi_host::time::Instant;

pub(crate) enum TimeSource {
    /// Every frame is this long.
    Even(Span),
    Wall {
        last: Option<Instant>,
    },
    Supplied {
        clock: Box<dyn FnMut() -> Span>,
        last: Option<Span>,
    },
}

impl TimeSource {
    pub(crate) fn at_fps(rate: f64) -> Self {
        Self::Even(match rate.fract() == 0.0 {
            true => Span::per_second(rate as u32),
            false => Span::from(rate.recip()),
        })
    }

    pub(crate) fn wall() -> Self {
        Self::Wall { last: None }
    }

    pub(crate) fn supplied(clock: Box<dyn FnMut() -> Span>) -> Self {
        Self::Supplied { clock, last: None }
    }

    /// Leaves out of the next frame all the time up to now.
    pub(crate) fn restart(&mut self) {
        match self {
            Self::Even(_) => {}
            Self::Wall { last } => *last = Some(Instant::now()),
            Self::Supplied { clock, last } => *last = Some(clock()),
        }
    }

    /// As [`restart`](Self::restart) for the wall clock, which alone runs while we load.
    pub(crate) fn forget_loading(&mut self) {
        if let Self::Wall { .. } = self {
            self.restart();
        }
    }

    pub(crate) fn measure(&mut self, frame: &mut Frame) {
        frame.measured = matches!(self, Self::Wall { .. });
        frame.dt = match self {
            Self::Even(dt) => *dt,
            Self::Wall { last } => {
                let now = Instant::now();
                (now - last.replace(now).unwrap_or(now)).into()
            }
            Self::Supplied { clock, last } => {
                let now = clock();
                let before = last.replace(now).unwrap_or(now);
                // A clock that is set back gives one empty frame.
                now - before.min(now)
            }
        };
    }
}
