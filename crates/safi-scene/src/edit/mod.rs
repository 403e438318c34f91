//! Changes to a scene as values, and the undo history that they build inside the world.

mod history;
mod message;
mod op;
mod request;

pub(crate) use history::{History, LatestRun, Step, note_opened};
pub(crate) use message::{Message, install};
pub(crate) use op::{Op, apply_leniently, pose_below};
pub use request::SceneEdit;
pub(crate) use request::topmost;
