//! The user's preferences, and the file that remembers them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use egui_dock::DockState;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::dock::{self, Tab};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tool {
    Select,
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
    pub(crate) local_axes: bool,
    pub(crate) snap: bool,
    pub(crate) snap_metres: f32,
    pub(crate) snap_degrees: f32,
    pub(crate) snap_scale: f32,
    pub(crate) grid: bool,
    pub(crate) all_colliders: bool,
    pub(crate) markers: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            local_axes: false,
            snap: false,
            snap_metres: 0.5,
            snap_degrees: 15.0,
            snap_scale: 0.1,
            grid: true,
            all_colliders: false,
            markers: true,
        }
    }
}

/// The file that holds the layout and the settings.
pub(crate) struct Memory {
    path: PathBuf,
    written: Value,
    /// The file is a later Safi's, which must find it as it left it.
    is_newer: bool,
}

impl Memory {
    pub(crate) fn default_path(program: &str) -> Option<PathBuf> {
        let folder = etcetera::choose_base_strategy().ok()?.config_dir();
        let name = program.replace(|letter: char| !letter.is_alphanumeric(), "-");
        Some(folder.join("safi").join(format!("{name}.layout.json")))
    }

    pub(crate) fn new(path: PathBuf) -> Self {
        let written = Value::Null;
        Self {
            path,
            written,
            is_newer: false,
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Gives `None` if there is no file yet.
    pub(crate) fn read(&mut self) -> Result<Option<(Settings, DockState<Tab>)>, String> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        #[derive(Deserialize)]
        struct File {
            settings: Settings,
            layout: dock::Layout,
        }
        let text = match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| error.to_string())?,
        };
        let text = text.trim_start_matches('\u{feff}');
        let Head { version } = serde_json::from_str(text).map_err(|error| error.to_string())?;
        self.is_newer = version > VERSION;
        if version != VERSION {
            return Err(format!("its version is {version}, not {VERSION}"));
        }
        let file: File = serde_json::from_str(text).map_err(|error| error.to_string())?;
        Ok(Some((file.settings, file.layout.build())))
    }

    /// Writes the file if what it would hold has changed since the first call.
    pub(crate) fn write(
        &mut self,
        settings: &Settings,
        dock: &DockState<Tab>,
    ) -> Result<(), String> {
        let now =
            json!({"version": VERSION, "settings": settings, "layout": dock::Layout::of(dock)});
        let before = std::mem::replace(&mut self.written, now);
        if self.is_newer || before.is_null() || before == self.written {
            return Ok(());
        }
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder).map_err(|error| error.to_string())?;
        }
        let text = format!("{:#}\n", self.written);
        safi_scene::write_atomically(&self.path, text.as_bytes()).map_err(|error| error.to_string())
    }
}
