//! Save games as files.

use std::io::{self, Read, Seek};
use std::path::Path;

use safi_core::save::SavedGame;
use safi_core::{Error, Result};
use safi_host::fs::{self, File};
use safi_host::time::SystemTime;

/// Opening a pipe or a device could wait for ever.
pub(crate) fn open_regular(path: &Path, most_bytes: u64) -> io::Result<File> {
    if fs::size(path)? > most_bytes {
        let limit = most_bytes >> 20;
        return Err(io::Error::other(format!(
            "it is over the limit of {limit} MiB"
        )));
    }
    File::open(path)
}

pub(crate) fn cannot_read(name: &str, cause: &io::Error) -> Error {
    Error::BadSave {
        name: name.to_owned(),
        cause: match cause.kind() {
            io::ErrorKind::NotFound => "there is no such save".to_owned(),
            _ => cause.to_string(),
        },
    }
}

/// Reads a save game's file, and checks that it is one. Messages call it `name`.
pub fn read_save(path: &Path, name: &str) -> Result<SavedGame> {
    let unreadable = |cause| cannot_read(name, &cause);
    let mut file = open_regular(path, SavedGame::MAX_BYTES).map_err(unreadable)?;
    // A large file of another kind is refused before it is read.
    SavedGame::read_info(name, &mut file)?;
    let mut bytes = Vec::new();
    (file.rewind().and_then(|()| file.read_to_end(&mut bytes))).map_err(unreadable)?;
    Ok(SavedGame::new(name, bytes))
}

/// Replaces a file in one step: if the disk fills or the process dies, the old save is whole.
pub fn write_save(path: &Path, save: &SavedGame) -> Result<()> {
    safi_store::replace_file(path, save.bytes()).map_err(|cause| cannot_write(save.name(), &cause))
}

pub(crate) fn cannot_write(name: &str, cause: &io::Error) -> Error {
    Error::CannotSave {
        name: name.to_owned(),
        cause: cause.to_string(),
    }
}

pub(crate) fn unix_milliseconds() -> u64 {
    let since = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH);
    since.map_or(0, |since| since.as_millis() as u64)
}
