//! What a recording says about the program, the scene and the files that it began with.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use safi_core::ecs::World;
use safi_host::fs::{self, File};
use safi_store::{AssetRoot, AssetStore, FileSource, driver};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// What a program needs, besides its own code, to set up the world that a recording began with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordingStart {
    /// The text of the starting scene, if the program loaded one.
    pub scene: Option<String>,
    /// The save that the program loaded after its startup systems, by `Engine::load_game`.
    pub save: Option<safi_core::save::SavedGame>,
    /// Whatever else shaped the start, under names of the program's choosing. At most 1,024.
    pub settings: BTreeMap<String, String>,
}

/// The program that made a recording.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Build {
    pub(super) program: String,
    engine: String,
    platform: String,
    fingerprint: u64,
}

impl Build {
    pub(super) fn current() -> &'static Self {
        static CURRENT: LazyLock<Build> = LazyLock::new(|| {
            let path = safi_host::program();
            // Linkers put a digest or a time stamp of the whole program in its first pages.
            let head = hash_file(&path, 64 << 10).unwrap_or(0);
            let program = path.file_stem().unwrap_or_default();
            Build {
                program: program.to_string_lossy().into_owned(),
                engine: env!("CARGO_PKG_VERSION").to_owned(),
                platform: match safi_host::IS_WEB {
                    true => "the web".to_owned(),
                    false => format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
                },
                fingerprint: head ^ fs::size(&path).unwrap_or(0),
            }
        });
        &CURRENT
    }

    /// How this differs from the running program, as a sentence.
    pub(super) fn mismatch(&self) -> Option<String> {
        let current = Self::current();
        let describe = |build: &Self| {
            let (program, engine) = (build.program.escape_debug(), build.engine.escape_debug());
            format!(
                "`{program}` (Safi {engine}, {})",
                build.platform.escape_debug()
            )
        };
        let (then, now) = (describe(self), describe(current));
        // Another platform's program is always another file, which says nothing of its source.
        let is_ported = self.platform != current.platform && self.engine == current.engine;
        if self.fingerprint == current.fingerprint || is_ported {
            None
        } else if then == now {
            Some(format!("it was recorded by another build of {now}"))
        } else {
            Some(format!(
                "it was recorded by another build: {then}, and this is {now}"
            ))
        }
    }
}

const LARGEST_ASSET: u64 = 4 << 30;

/// A file that the run read, and the XXH3 hash that its contents had.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Asset {
    /// From the asset root, if it is below that.
    pub path: String,
    /// Of its contents.
    pub hash: u64,
}

impl Asset {
    pub(super) fn new(path: &Path, hash: u64) -> Self {
        // A path from Windows must find the file elsewhere too.
        let path = (path.to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/");
        Self { path, hash }
    }

    /// Every file that a world's store has read, unless its files are still at `revision`.
    pub fn loaded_since(world: &World, revision: &mut u64) -> Vec<Self> {
        let is_newer = |store: &&AssetStore| {
            let now = driver::files_revision(store);
            std::mem::replace(revision, now) != now
        };
        let Some(store) = world.singleton().filter(is_newer) else {
            return Vec::new();
        };
        let root = AssetRoot::of(world);
        let root = root.strip_prefix(".").unwrap_or(root);
        let files = store.files().into_iter();
        (files.map(|file| {
            Self::new(
                file.path.strip_prefix(root).unwrap_or(&file.path),
                file.hash,
            )
        }))
        .collect()
    }

    /// The hash that the file has now.
    pub fn read_hash(&self, files: &dyn FileSource, root: &Path) -> io::Result<u64> {
        let path = root.join(&self.path);
        match files.size(&path)? {
            ..=LARGEST_ASSET => Ok(xxh3_64(&files.read(&path)?)),
            _ => Err(io::Error::other("it is larger than any asset can be")),
        }
    }

    /// How the file differs now, as a sentence.
    pub(super) fn mismatch(&self, files: &dyn FileSource, root: &Path) -> Option<String> {
        let path = root.join(&self.path);
        match self.read_hash(files, root) {
            Ok(hash) if hash == self.hash => None,
            Ok(_) => Some(format!(
                "the asset {path:?} has changed since it was recorded"
            )),
            Err(cause) => Some(format!("the asset {path:?} cannot be read: {cause}")),
        }
    }
}

/// Opens a regular file and gives its length. Opening a pipe or a device could block.
pub(super) fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let length = fs::size(path)?;
    Ok((File::open(path)?, length))
}

fn hash_file(path: &Path, at_most: u64) -> io::Result<u64> {
    let (file, length) = open_regular(path)?;
    let mut file = file.take(length.min(at_most));
    let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; 64 << 10]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest()),
            count => hasher.update(&buffer[..count]),
        }
    }
}
