//! `safi new`: a starter game that depends on this very Safi.

use std::fmt::Write;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use safi::{Error, Result};

macro_rules! template {
    ($path:literal) => {
        template!($path, $path)
    };
    ($path:literal, $stored:literal) => {
        (
            $path,
            include_bytes!(concat!("../../../template/", $stored)),
        )
    };
}

/// Some are stored under other names, since Cargo and git would act on the real ones.
const FILES: &[(&str, &[u8])] = &[
    template!(".gitignore", "gitignore"),
    template!("clippy.toml", "clippy.toml.in"),
    template!("src/main.rs"),
    template!("src/game.rs"),
    template!("src/tests.rs"),
    template!("assets/level.scene.json"),
    template!("assets/coin.wav"),
    template!("assets/jump.wav"),
];
const MANIFEST: &str = include_str!("../../../template/Cargo.toml.in");
const README: &str = include_str!("../../../template/README.md.in");

/// Where this program's source was when it was built.
const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Makes the game, and gives the text that says what to do next.
pub(crate) fn create(folder: &Path) -> Result<String> {
    let refuse = |cause| Error::Write {
        path: folder.to_owned(),
        cause,
    };
    let is_new = !folder.exists();
    fs::create_dir_all(folder).map_err(refuse)?;
    // Only now does a path with `..` in it lead anywhere.
    if own_entries(folder).map_err(refuse)?.next().is_some() {
        return Err(refuse(io::Error::other(
            "it is not empty; name a new or empty folder",
        )));
    }
    fill(folder).inspect_err(|_| {
        // Half a game would make the folder refuse the next try.
        for path in own_entries(folder).into_iter().flatten() {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
        if is_new {
            let _ = fs::remove_dir(folder);
        }
    })
}

/// What is in a folder, a repository aside.
fn own_entries(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf>> {
    let entries = fs::read_dir(folder)?.flatten();
    Ok((entries.filter(|entry| entry.file_name() != ".git")).map(|entry| entry.path()))
}

fn fill(folder: &Path) -> Result<String> {
    let refuse = |cause| Error::Write {
        path: folder.to_owned(),
        cause,
    };
    let name = package_name(&safi_host::fs::canonicalize(folder).map_err(refuse)?);
    let origin = Origin::find();
    let manifest = MANIFEST
        .replace("{name}", &name)
        .replace("{origin}", &origin.dependency())
        + &origin.patches();
    let readme = README.replace("{name}", &name);
    // The versions that this Safi was tested with. Cargo drops those that the game does not need.
    let lock = fs::read(Path::new(SOURCE).join("Cargo.lock")).ok();

    let made = [
        ("Cargo.toml", manifest.as_bytes()),
        ("README.md", readme.as_bytes()),
    ];
    for (path, bytes) in made
        .iter()
        .chain(FILES)
        .copied()
        .chain(lock.as_deref().map(|lock| ("Cargo.lock", lock)))
    {
        let path = folder.join(path);
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes));
        written.map_err(|cause| Error::Write { path, cause })?;
    }
    Ok(format!(
        "Made the game `{name}` in {}. In that folder:\n\n  \
         cargo run     opens it in the editor, where F1 plays\n  \
         cargo test    plays it with no window\n",
        folder.display()
    ))
}

/// The folder's name, as near as Cargo allows.
fn package_name(folder: &Path) -> String {
    let name = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let taken = [
        "safi",
        "serde",
        "std",
        "core",
        "test",
        "build",
        "deps",
        "examples",
        "incremental",
    ];
    if name.is_empty() {
        "game".to_owned()
    } else if taken.contains(&name.as_str())
        || name.starts_with(|first: char| first.is_ascii_digit())
    {
        format!("game-{name}")
    } else {
        name
    }
}

enum Origin {
    Folder(PathBuf),
    Git { url: String, commit: String },
    Registry,
}

impl Origin {
    /// Cargo cleans its own copies of a repository or a package away in time, so those are named
    /// by where they came from.
    fn find() -> Self {
        let folder = Path::new(SOURCE);
        let installed = installed_from().unwrap_or_default();
        if let Some((url, commit)) = installed
            .strip_prefix("git+")
            .and_then(|git| git.rsplit_once('#'))
        {
            let url = url.split_once('?').map_or(url, |(url, _)| url);
            return Self::Git {
                url: url.to_owned(),
                commit: commit.to_owned(),
            };
        }
        let downloaded = installed.starts_with("registry+") || installed.starts_with("sparse+");
        if !downloaded && folder.join("Cargo.toml").is_file() {
            Self::Folder(folder.to_owned())
        } else {
            Self::Registry
        }
    }

    fn dependency(&self) -> String {
        match self {
            Self::Folder(folder) => format!("path = {}", quoted(&folder.to_string_lossy())),
            Self::Git { url, commit } => format!("git = {}, rev = {}", quoted(url), quoted(commit)),
            Self::Registry => format!("version = \"={VERSION}\""),
        }
    }

    /// An unpacked package names Safi's other crates by version alone. If they were unpacked beside
    /// it, they may be in no registry.
    fn patches(&self) -> String {
        let Self::Folder(folder) = self else {
            return String::new();
        };
        let suffix = format!("-{VERSION}");
        let beside = folder
            .parent()
            .filter(|_| folder.join("Cargo.toml.orig").is_file());
        let entries = beside
            .and_then(|parent| fs::read_dir(parent).ok())
            .into_iter()
            .flatten()
            .flatten();
        let mut siblings: Vec<_> = entries.map(|entry| entry.path()).collect();
        siblings.sort();
        let mut text = String::new();
        for path in siblings
            .iter()
            .filter(|path| path.join("Cargo.toml").is_file())
        {
            let name = path
                .file_name()
                .and_then(|name| name.to_str()?.strip_suffix(&suffix));
            // The C API depends on `safi`, not the other way round.
            if let Some(name) = name.filter(|name| name.starts_with("safi-") && *name != "safi-c") {
                let _ = writeln!(
                    text,
                    "{name} = {{ path = {} }}",
                    quoted(&path.to_string_lossy())
                );
            }
        }
        if text.is_empty() {
            text
        } else {
            format!("\n[patch.crates-io]\n{text}")
        }
    }
}

/// The source that `cargo install` noted for this program, such as `git+URL#COMMIT`.
fn installed_from() -> Option<String> {
    let program = safi_host::fs::canonicalize(safi_host::program()).ok()?;
    let notes = fs::read(program.parent()?.parent()?.join(".crates2.json")).ok()?;
    let notes: serde_json::Value = serde_json::from_slice(&notes).ok()?;
    let start = format!("safi {VERSION} (");
    let mut packages = notes.get("installs")?.as_object()?.keys();
    packages.find_map(|package| Some(package.strip_prefix(&start)?.strip_suffix(')')?.to_owned()))
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
