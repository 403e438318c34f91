//! Time, counted in integers.

mod clock;
mod smoothing;
mod span;
mod timer;

pub use clock::{Clock, Time};
pub use span::Span;
pub use timer::Timer;
