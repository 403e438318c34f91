//! Finding a game's `assets` folder, whatever the working directory.

use std::path::{Path, PathBuf};

const NAME: &str = "assets";

/// The first that exists of: `assets` beside the executable, as a game is shipped; in the package
/// that Cargo is running; in the package whose `target` holds the executable; in the working
/// directory. Failing all, the working directory itself.
pub(crate) fn find() -> PathBuf {
    if safi_host::IS_WEB {
        return NAME.into();
    }
    let running = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let here = std::env::current_dir().unwrap_or_default();
    choose(home().as_deref(), running.as_deref(), &here)
}

/// `safi build` ships any folder as `assets`, and the one that a game names stays with its author.
pub(crate) fn unless_shipped(named: PathBuf) -> PathBuf {
    if safi_host::IS_WEB {
        return NAME.into();
    }
    or_shipped(named, home)
}

fn or_shipped(named: PathBuf, home: impl FnOnce() -> Option<PathBuf>) -> PathBuf {
    if named.exists() {
        return named;
    }
    let shipped = home().map(|home| home.join(NAME));
    shipped.filter(|shipped| shipped.is_dir()).unwrap_or(named)
}

/// The executable's folder.
fn home() -> Option<PathBuf> {
    let executable = std::env::current_exe().and_then(safi_host::fs::canonicalize);
    Some(executable.ok()?.parent()?.to_owned())
}

fn choose(home: Option<&Path>, running: Option<&Path>, here: &Path) -> PathBuf {
    let mut above = home.into_iter().flat_map(Path::ancestors);
    let built = above.find(|folder| folder.join("Cargo.toml").is_file());
    let places = [home, running, built, Some(here)];
    let mut folders = places.into_iter().flatten().map(|place| place.join(NAME));
    folders
        .find(|folder| folder.is_dir())
        .unwrap_or_else(|| here.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shipped_folder_stands_in_only_for_one_that_is_missing() {
        let top = tempfile::tempdir().unwrap();
        let [named, shipped] = ["art", "assets"].map(|name| top.path().join(name));
        let chosen = || super::or_shipped(named.clone(), || Some(top.path().into()));
        assert_eq!(chosen(), named);
        for folder in [&shipped, &named] {
            std::fs::create_dir(folder).unwrap();
            assert_eq!(chosen(), *folder);
        }
    }

    #[test]
    fn each_place_outranks_those_after_it() {
        let top = tempfile::tempdir().unwrap();
        let [here, package, running, home] =
            ["here", "game", "running", "game/target/debug"].map(|name| top.path().join(name));
        std::fs::create_dir_all(&home).unwrap();
        std::fs::write(package.join("Cargo.toml"), "").unwrap();
        let chosen = || super::choose(Some(&home), Some(&running), &here);
        assert_eq!(chosen(), here);
        for place in [&here, &package, &running, &home] {
            std::fs::create_dir_all(place.join("assets")).unwrap();
            assert_eq!(chosen(), place.join("assets"));
        }
    }
}
