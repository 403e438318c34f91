//! Listing the files that go with a game.

use std::path::{Path, PathBuf};

use safi::Result;

use super::failure;

/// Deeper folders than this are taken for a loop of links.
const MAX_DEPTH: usize = 32;

pub(super) struct Asset {
    /// From the game's own folder, with slashes, such as `assets/level.scene.json`.
    pub(super) name: String,
    pub(super) file: PathBuf,
}

/// Every file in a folder and below, in order, but for those whose names start with a dot.
pub(super) fn list(folder: &Path) -> Result<Vec<Asset>> {
    let mut all = Vec::new();
    add(folder, "assets", &mut all)?;
    Ok(all)
}

fn add(folder: &Path, name: &str, all: &mut Vec<Asset>) -> Result<()> {
    let unreadable = |path: &Path, cause: &dyn std::fmt::Display| {
        failure(format!("cannot read {}: {cause}", path.display()))
    };
    if name.matches('/').count() > MAX_DEPTH {
        return Err(unreadable(
            folder,
            &format_args!("it is over {MAX_DEPTH} folders deep"),
        ));
    }
    let mut names = safi_host::fs::list(folder).map_err(|cause| unreadable(folder, &cause))?;
    names.sort();
    for own in names
        .iter()
        .filter(|own| !own.as_encoded_bytes().starts_with(b"."))
    {
        let file = folder.join(own);
        let own = own
            .to_str()
            .ok_or_else(|| unreadable(&file, &"its name is not UTF-8"))?;
        let name = format!("{name}/{own}");
        if file.is_dir() {
            add(&file, &name, all)?;
        } else {
            safi_host::fs::size(&file).map_err(|cause| unreadable(&file, &cause))?;
            all.push(Asset { name, file });
        }
    }
    Ok(())
}
