//! Assets: the store that loads files, and the way in which they enter the simulation.
//!
//! When a load ends depends on the machine, so the simulation never asks the [`AssetStore`]. It
//! reads [`Loaded`] assets. Either a frame waits for one, or its arrival is an edit of some frame.
//! Which of the two holds is itself set by an edit, so a replay needs to be told nothing.

mod arrival;
mod holdings;
mod install;
mod loaded;
mod saving;

pub use arrival::{count_arrived, poll_loads, poll_reloads};
pub use loaded::Loaded;
pub use safi_store::{
    Asset, AssetKind, AssetLoader, AssetStore, Disk, FileSource, LoadContext, LoadError,
    LoadErrorKind, LoadProgress, MemoryFiles, SourceFile,
};
pub use saving::saved_asset;
