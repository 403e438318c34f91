//! Where a game's files go.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use etcetera::BaseStrategy;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use safi_core::ecs::Component;
use safi_host::IS_WEB;
use tempfile::TempDir;

/// What some file system forbids in a name, or gives a meaning.
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b'<')
    .add(b'>')
    .add(b':')
    .add(b'"')
    .add(b'/')
    .add(b'\\')
    .add(b'|')
    .add(b'?')
    .add(b'*')
    .add(b'.')
    .add(b'%');

/// Any text as part of a file's name. Letters of every script stay as they are.
pub(crate) fn escape(text: &str) -> String {
    let escape = |letter: char| match letter.is_ascii() {
        true => utf8_percent_encode(letter.encode_utf8(&mut [0]), UNSAFE).to_string(),
        false => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

pub(crate) fn unescape(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().into_owned()
}

/// The singleton that says where saves, settings and reports go. It is outside the simulation.
///
/// The default is a temporary folder that is deleted with the last clone, so that a test touches
/// nobody's files.
#[derive(Component, Clone, Debug, Default)]
#[component(transient, path = "safi::DataFolder")]
pub struct DataFolder(Place);

#[derive(Clone, Debug)]
enum Place {
    Chosen(PathBuf),
    OfGame(String),
    Temporary(Arc<OnceLock<TempDir>>),
}

impl Default for Place {
    fn default() -> Self {
        Self::Temporary(Arc::default())
    }
}

impl DataFolder {
    /// This folder. It is made when something is first written.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(Place::Chosen(path.into()))
    }

    /// The folder of this name where the platform keeps a user's data: in `$XDG_DATA_HOME` or
    /// `~/.local/share`, in `%APPDATA%`, or in `~/Library/Application Support`. On the web it is in
    /// the browser's storage.
    pub fn of_game(id: &str) -> Self {
        Self(Place::OfGame(id.to_owned()))
    }

    /// Where it is.
    pub fn path(&self) -> io::Result<PathBuf> {
        match &self.0 {
            Place::Chosen(path) => Ok(path.clone()),
            Place::OfGame(id) => {
                let mut name = escape(id.trim());
                // Only a dot at either end has a meaning.
                if id.trim() == id.trim().trim_matches('.') {
                    name = name.replace("%2E", ".");
                }
                if IS_WEB {
                    return Ok(Path::new("data").join(name));
                }
                let platform = etcetera::base_strategy::choose_native_strategy();
                Ok(platform.map_err(io::Error::other)?.data_dir().join(name))
            }
            Place::Temporary(_) if IS_WEB => Ok("temporary".into()),
            Place::Temporary(made) => {
                if made.get().is_none() {
                    _ = made.set(tempfile::tempdir()?);
                }
                made.get()
                    .map(|made| made.path().to_owned())
                    .ok_or(io::ErrorKind::NotFound.into())
            }
        }
    }

    /// The file of a save slot.
    pub fn slot_path(&self, slot: &str) -> io::Result<PathBuf> {
        let name = escape(slot);
        if !(1..=64).contains(&slot.chars().count()) || name.len() > 240 {
            return Err(io::Error::other(
                "a slot's name has 1 to 64 characters, and at most 240 bytes",
            ));
        }
        Ok(self
            .path()?
            .join(SAVES)
            .join(format!("{SLOT_PREFIX}{name}{SLOT_SUFFIX}")))
    }
}

pub(crate) const SAVES: &str = "saves";
/// With it, no slot is a device's name on Windows, such as `CON`.
pub(crate) const SLOT_PREFIX: &str = "slot-";
pub(crate) const SLOT_SUFFIX: &str = ".save";
