//! `safi merge`, which follows git's conventions for a merge driver.

use std::path::Path;

use safi::scene::{Scene, merge_scenes, write_atomically};

/// The result is written even if there are conflicts, which are then the error.
pub(crate) fn merge(base: &Path, ours: &Path, theirs: &Path) -> safi::Result<()> {
    // Git passes an empty base when both sides added the file.
    let base = match base.metadata() {
        Ok(about) if about.len() == 0 => Scene::parse(r#"{"version": 1, "entities": []}"#, base)?,
        _ => Scene::read(base)?,
    };
    let merged = merge_scenes(&base, &Scene::read(ours)?, &Scene::read(theirs)?)?;
    write_atomically(ours, &merged.text)?;
    let mut losses = merged.conflicts;
    losses.extend(
        merged
            .dropped_comments
            .then(|| "the comments were dropped".to_owned()),
    );
    if losses.is_empty() {
        return Ok(());
    }
    let message = format!(
        "the scene is merged, but check this:\n  {}",
        losses.join("\n  ")
    );
    Err(safi::Error::Other(message.into()))
}
