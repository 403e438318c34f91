//! Scene files: from bytes to records, and from a world to text.

mod check;
mod disk;
mod fit;
mod json;
mod merge;
mod parse;
mod scene;
mod text;
mod write;

pub(crate) use check::{Checked, Ids};
pub(crate) use disk::read_file;
pub use disk::write_atomically;
pub use merge::{Merged, merge_scenes};
pub use scene::{SCENE_SCHEMA, Scene};
pub(crate) use scene::{Source, close, folder_of};
pub(crate) use write::{authored_text, reads_back, warn_of_comments};
pub use write::{copy_entities, save_scene, scene_text, state_json};

/// The newest format that this build reads, and the one that it writes.
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 30;
const MAX_NESTING: usize = 128;
