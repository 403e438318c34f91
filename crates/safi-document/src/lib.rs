//! Editing a scene: edits that can be undone, saving, autosave and merging.
//!
//! Games use this crate through `safi::scene`.

mod document;
mod edit;
mod merge;

pub use document::{Document, DocumentMemory, Recovery, RunChange, SaveOptions, SceneTab};
pub use edit::{SceneEdit, ScenePlugin, install, later_level};
pub use merge::{Merged, merge_scenes};

type Result<T, E = safi_level::SceneError> = std::result::Result<T, E>;
