//! Scene files: from bytes to records, and from a world to text.

mod check;
mod disk;
mod fit;
mod json;
mod loader;
mod parse;
mod scene;
mod shelf;
mod text;
mod write;

pub use check::records_with_new_ids;
pub(crate) use check::{Checked, Ids};
pub(crate) use disk::read_file_in;
pub use disk::{read_file, write_atomically};
pub(crate) use fit::with_defaults;
pub use json::format_json;
pub(crate) use loader::SceneLoader;
pub(crate) use scene::OpenFile;
pub use scene::{
    JustOpened, SCENE_SCHEMA, Scene, Source, check_scene, close_scene, folder_of, open_scene_in,
};
pub use shelf::Shelved;
pub use write::{
    authored_text, copy_entities, reads_back, save_scene, scene_text, state_json, warn_of_comments,
};

/// The newest format that this build reads. It writes the lowest that can hold the scene: 2 has
/// singletons and overrides.
const VERSION: u64 = 2;
const SINGLETONS: &str = "singletons";
const MAX_BYTES: u64 = 1 << 30;
const MAX_NESTING: usize = 128;
