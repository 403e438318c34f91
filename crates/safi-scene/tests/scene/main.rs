//! Scene files, edits, the timeline and recordings, through the public API.

mod bad_input;
mod files;
mod keep;
mod links;
mod merging;
mod prefabs;
mod rig;
mod saving;
mod time;
mod undo;
