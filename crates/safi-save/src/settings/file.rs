//! `settings.json`.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::differences::Differences;
use crate::files::open_regular;

const VERSION: u64 = 1;
const MAX_BYTES: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u64,
    /// Those that this build lacks are written back as they are.
    #[serde(default)]
    settings: BTreeMap<String, Differences>,
}

pub(super) struct SettingsFile {
    pub(super) path: PathBuf,
    pub(super) settings: BTreeMap<String, Differences>,
}

enum Flaw {
    Damaged(String),
    /// It must not be replaced.
    Untouchable(String),
}

impl SettingsFile {
    /// `None` if the file is there, and can neither be used nor put aside.
    pub(super) fn open(path: PathBuf) -> Option<Self> {
        let shown = path.display();
        let settings = match read(&path) {
            Ok(settings) => settings,
            Err(Flaw::Damaged(cause)) => {
                let aside = (1..).map(|nth| path.with_extension(format!("damaged-{nth}.json")));
                let aside = aside
                    .into_iter()
                    .find(|aside| !safi_host::fs::exists(aside))?;
                tracing::warn!(
                    "{shown}: {cause}. The defaults hold, and the file is now {}",
                    aside.display()
                );
                safi_host::fs::rename(&path, aside).ok()?;
                BTreeMap::new()
            }
            Err(Flaw::Untouchable(cause)) => {
                tracing::warn!("{shown}: {cause}. The defaults hold, and changes are not kept");
                return None;
            }
        };
        Some(Self { path, settings })
    }

    pub(super) fn text(&self) -> String {
        let contents = Contents {
            version: VERSION,
            settings: self.settings.clone(),
        };
        serde_json::to_string_pretty(&contents).expect("it is JSON already") + "\n"
    }
}

fn read(path: &Path) -> Result<BTreeMap<String, Differences>, Flaw> {
    #[derive(Deserialize)]
    struct Version {
        version: u64,
    }
    let mut bytes = Vec::new();
    match open_regular(path, MAX_BYTES).and_then(|mut file| file.read_to_end(&mut bytes)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
        other => other.map_err(|cause| Flaw::Untouchable(cause.to_string()))?,
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let damaged = |cause: serde_json::Error| Flaw::Damaged(cause.to_string());
    match serde_json::from_str::<Version>(&text)
        .map_err(damaged)?
        .version
    {
        ..=VERSION => Ok(serde_json::from_str::<Contents>(&text)
            .map_err(damaged)?
            .settings),
        newer => Err(Flaw::Untouchable(format!(
            "it is in format version {newer}, newer than the version {VERSION} that this Safi reads"
        ))),
    }
}
