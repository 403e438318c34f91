//! Scene files: entity ids, links between entities, prefabs, and reading and writing the text.
//!
//! Games use this crate through `safi::scene`. The items that `safi::scene` does not re-export
//! serve Safi's other crates, and may change in any release.

mod error;
mod file;
mod id;
mod install;
mod levels;
mod links;
mod marks;
mod prefab;
mod record;
mod singletons;
mod tree;

pub use error::{SceneError, cause_of};
pub use file::{
    JustOpened, SCENE_SCHEMA, Scene, Shelved, Source, authored_text, check_scene, close_scene,
    copy_entities, folder_of, format_json, open_scene_in, read_file, reads_back,
    records_with_new_ids, save_scene, scene_text, state_json, warn_of_comments, write_atomically,
};
pub use id::{EntityId, Identity, describe, id_from_seed};
pub use install::install;
pub use levels::{
    CarryOver, LevelEvent, Levels, home_of, id_prefix, open_level, open_level_hash, times_opened,
};
pub use links::{Linker, Relabel, referrers};
pub use marks::{HiddenInEditor, ListOrder, Locked};
pub use prefab::{
    AddedTo, OVERRIDES, Overrides, Prefab, locate as locate_part, note_parent, own_parts,
    part_name, refuse_cycles, update_instances,
};
pub use record::{EntityRecord, NAME, is_saved, spawn_authored};
pub use singletons::{store_singleton, stores_singleton};
pub use tree::{authored_id, living_id, pose_below, roots, saved_trees, space_of, topmost};
