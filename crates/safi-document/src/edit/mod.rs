//! Changes to a scene as values, and the undo history that they build inside the world.

pub(crate) mod copies;
mod history;
mod message;
mod op;
mod request;
mod restructure;
mod transaction;

pub use history::later_level;
pub(crate) use history::{LatestRun, Step, UndoHistory};
pub(crate) use message::Message;
pub use message::{ScenePlugin, install};
pub(crate) use op::{Op, owner_of, world_id};
pub use request::SceneEdit;
pub(crate) use restructure::moved;
pub(crate) use transaction::apply_leniently;
