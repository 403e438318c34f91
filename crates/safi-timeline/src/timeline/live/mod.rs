//! Carrying a run from one process to the next, for live reload.
//!
//! The game's process sends [`Note`]s of all that it does to the one that holds the window, which
//! keeps them in an [`Archive`]. A new build resumes from that. Since the notes are sent
//! as it goes, a crash loses nothing but the frame in which it came.

mod archive;
mod mirror;
mod resume;

pub use archive::{Archive, Note};
pub(super) use mirror::Mirror;
pub use mirror::{Sink, freeze};
pub use resume::{Resumed, Resumption, resume, start};
