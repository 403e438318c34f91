//! The file that remembers the layout and the settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use etcetera::BaseStrategy;
use safi_core::gizmo::GizmoScope;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::layout::{Layout, Tab};
use crate::settings::{COLLIDERS, MARKERS, Settings};

const VERSION: u32 = 1;
/// The dock's tree doubles in size with each level.
const MAX_DEPTH: usize = 16;

/// What the file holds.
pub(crate) struct Saved {
    pub(crate) settings: Settings,
    pub(crate) layout: Layout,
    pub(crate) known_panels: BTreeSet<Tab>,
}

/// The settings with two switches that Safi 0.1 has in place of `gizmos`. They are still written,
/// so that both can use one file.
#[derive(Serialize, Deserialize)]
struct StoredSettings {
    #[serde(flatten)]
    settings: Settings,
    all_colliders: Option<bool>,
    markers: Option<bool>,
}

impl From<Settings> for StoredSettings {
    fn from(settings: Settings) -> Self {
        let is = |id: &str, scope| settings.gizmos.get(id) == Some(&scope);
        Self {
            all_colliders: Some(is(COLLIDERS, GizmoScope::All)),
            markers: Some(!MARKERS.iter().all(|id| is(id, GizmoScope::Off))),
            settings,
        }
    }
}

impl From<StoredSettings> for Settings {
    fn from(stored: StoredSettings) -> Self {
        let mut settings = stored.settings;
        let mut choose = |id: &str, scope| _ = settings.gizmos.entry(id.into()).or_insert(scope);
        if stored.all_colliders == Some(true) {
            choose(COLLIDERS, GizmoScope::All);
        }
        if stored.markers == Some(false) {
            MARKERS.iter().for_each(|id| choose(id, GizmoScope::Off));
        }
        settings
    }
}

/// The panels of Safi 0.1, whose files do not list the ones that they know.
fn first_panels() -> BTreeSet<Tab> {
    let ids = "Viewport Hierarchy Inspector Assets Timeline Time Schedule Log Shortcuts";
    ids.split(' ').map(Tab::from).collect()
}

pub(crate) struct LayoutFile {
    path: PathBuf,
    written: Value,
    /// A later Safi wrote the file, so it must not be replaced.
    is_newer: bool,
}

impl LayoutFile {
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
    pub(crate) fn read(&mut self) -> Result<Option<Saved>, String> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        #[derive(Deserialize)]
        struct File {
            settings: StoredSettings,
            layout: Layout,
            #[serde(default = "first_panels")]
            known_panels: BTreeSet<Tab>,
        }
        let text = match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| error.to_string())?,
        };
        let text = text.trim_start_matches('\u{feff}');
        let Head { version } = serde_json::from_str(text).map_err(|error| error.to_string())?;
        self.is_newer = version > VERSION;
        if !(1..=VERSION).contains(&version) {
            return Err(format!(
                "its version is {version}, and this Safi reads up to {VERSION}"
            ));
        }
        let file: File = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if file.layout.depth() > MAX_DEPTH {
            return Err(format!("its splits are more than {MAX_DEPTH} deep"));
        }
        Ok(Some(Saved {
            settings: file.settings.into(),
            layout: file.layout,
            known_panels: file.known_panels,
        }))
    }

    /// Writes the file if what it would hold has changed since the first call.
    pub(crate) fn write(&mut self, saved: Saved) -> Result<(), String> {
        let now = json!({
            "version": VERSION,
            "settings": StoredSettings::from(saved.settings),
            "layout": saved.layout,
            "known_panels": saved.known_panels,
        });
        let before = std::mem::replace(&mut self.written, now);
        if self.is_newer || before.is_null() || before == self.written {
            return Ok(());
        }
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder).map_err(|error| error.to_string())?;
        }
        let text = format!("{:#}\n", self.written);
        safi_level::write_atomically(&self.path, text.as_bytes()).map_err(|error| error.to_string())
    }
}
