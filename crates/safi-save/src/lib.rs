//! What a player keeps on the disk: save slots and settings.
//!
//! The simulation touches no file. It [asks](safi_core::save::Saves), a thread of this crate does
//! the work, and the result enters a later frame as an edit.

mod files;
mod folder;
mod plugin;
mod service;
mod settings;
mod slots;
mod worker;

pub use files::{read_save, write_save};
pub use folder::DataFolder;
pub use plugin::SavePlugin;
pub use service::SaveService;
pub use settings::PlayerSettings;
pub use slots::{SaveSlots, Slot};
