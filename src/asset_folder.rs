//! Finding a game's `assets` folder, whatever the working directory.

use std::path::{Path, PathBuf};

const NAME: &str = "assets";

/// The first that exists of: `assets` beside the executable, as a game is shipped; in the package
/// that Cargo is running; in the package whose `target` holds the executable; in the working
/// directory. Failing all, the working directory itself.
pub(crate) fn find() -> PathBuf {
    let executable = std::env::current_exe().and_then(|path| path.canonicalize());
    let home = executable.as_deref().ok().and_then(Path::parent);
    let running = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let built = home
        .into_iter()
        .flat_map(Path::ancestors)
        .find(|folder| folder.join("Cargo.toml").is_file());
    let here = std::env::current_dir().unwrap_or_default();
    let places = [home, running.as_deref(), built, Some(&here)];
    let mut folders = places.into_iter().flatten().map(|place| place.join(NAME));
    folders
        .find(|folder| folder.is_dir())
        .unwrap_or(here.clone())
}
