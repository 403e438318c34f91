//! A world as bytes, which another process or a later build of the game can read.
//!
//! `#[derive(Component)]` works out how to save a type, field by field. What is here is for the
//! exceptions: [`saveable`] for the type of an event or a `Local`, [`SaveAs`] for a type that is
//! saved as something else, and [`OldSave`] for migrations.

mod assemble;
mod data;
#[doc(hidden)]
pub mod derived;
mod migrate;
mod read;
mod write;

pub use migrate::OldSave;
pub use read::ReadSave;
pub use write::Capture;

pub use crate::codec::{SaveAs, SaveReader, SaveWriter, SavedValues, is_saveable, saveable};
pub use crate::loading::{is_loading, is_reloading, while_reloading};
