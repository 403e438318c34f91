//! The list of save slots, for menus.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::sync::OnceLock;

use safi_core::ecs::Component;
use safi_core::save::{SaveEvent, SaveInfo, SavedGame};

use crate::DataFolder;
use crate::files::{cannot_read, open_regular};
use crate::folder::{SAVES, SLOT_PREFIX, SLOT_SUFFIX, unescape};

/// One save on the disk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// The name that it was saved under.
    pub name: String,
    /// Its time, label and thumbnail, or why they cannot be read.
    pub info: Result<SaveInfo, String>,
}

/// A singleton for menus: the saves on the disk, and how saving is going. It is outside the
/// simulation, so systems must not act on it; they get a [`SaveEvent`].
#[derive(Component, Debug, Default)]
#[component(transient, path = "safi::SaveSlots")]
pub struct SaveSlots {
    folder: DataFolder,
    listing: OnceLock<Vec<Slot>>,
    pub(crate) is_busy: bool,
    pub(crate) latest: Option<SaveEvent>,
}

impl SaveSlots {
    /// Every slot, newest first. The disk is read at the first call, and after each save or deletion.
    pub fn list(&self) -> &[Slot] {
        self.listing.get_or_init(|| list(&self.folder))
    }

    /// The slot with this name.
    pub fn get(&self, name: &str) -> Option<&Slot> {
        self.list().iter().find(|slot| slot.name == name)
    }

    /// Whether a save or a load is under way.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// What came of the latest request.
    pub fn latest(&self) -> Option<&SaveEvent> {
        self.latest.as_ref()
    }

    pub(crate) fn look_again_in(&mut self, folder: DataFolder) {
        (self.folder, self.listing) = (folder, OnceLock::new());
    }
}

fn list(folder: &DataFolder) -> Vec<Slot> {
    let Ok(folder) = folder.path().map(|path| path.join(SAVES)) else {
        return Vec::new();
    };
    let read = |file_name: OsString| {
        let name = file_name
            .to_str()?
            .strip_prefix(SLOT_PREFIX)?
            .strip_suffix(SLOT_SUFFIX);
        let name = unescape(name?);
        let file = open_regular(&folder.join(&file_name), SavedGame::MAX_BYTES);
        let info = (file.map_err(|cause| cannot_read(&name, &cause)))
            .and_then(|file| SavedGame::read_info(&name, file));
        let info = info.map_err(|error| error.to_string());
        Some(Slot { name, info })
    };
    let names = safi_host::fs::list(&folder).unwrap_or_default();
    let mut slots: Vec<_> = names.into_iter().filter_map(read).collect();
    slots.sort_by_cached_key(|slot| {
        let time = slot.info.as_ref().map_or(0, |info| info.unix_milliseconds);
        (Reverse(time), slot.name.clone())
    });
    slots
}
