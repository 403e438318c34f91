//! Scene files, edits, the timeline and recordings, through the public API.

mod bad_input;
mod files;
mod keep;
mod levels;
mod links;
mod merging;
mod moving;
mod overrides;
mod prefabs;
mod restructuring;
mod rig;
mod saving;
mod singletons;
mod tabs;
mod time;
mod undo;
