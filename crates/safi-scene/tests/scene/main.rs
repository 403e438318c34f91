//! Scene files, edits, the timeline and recordings, through the public API.

mod bad_input;
mod files;
mod keep;
mod levels;
mod links;
mod merging;
mod overrides;
mod prefabs;
mod rig;
mod saving;
mod singletons;
mod time;
mod undo;
