//! Where loaders get their bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use safi_host::fs::{self, File};
use xxhash_rust::xxh3::xxh3_64;

use crate::{AssetPath, LoadError, LoadErrorKind};

/// The files that assets are read from: the [`Disk`], [memory](MemoryFiles), or an archive of your
/// own. Several threads read at once.
pub trait FileSource: Send + Sync {
    /// The length of a file in bytes. The readers ask this first, to refuse a file that is too
    /// large, and to find which spelling of a model's URI names a file.
    fn size(&self, path: &Path) -> io::Result<u64>;

    /// The contents of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder, which find a file that a model names in the wrong case. The empty
    /// path is the folder from which relative paths count. By default there are none.
    fn list(&self, _folder: &Path) -> io::Result<Vec<OsString>> {
        Ok(Vec::new())
    }
}

/// The operating system's files, or in a browser those that the page has fetched. Pipes and devices are refused unopened, because opening one can
/// block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSource for Disk {
    fn size(&self, path: &Path) -> io::Result<u64> {
        fs::size(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let size = self.size(path)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(size).unwrap_or(usize::MAX))?;
        File::open(path)?.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::list(folder)
    }
}

/// Files in memory, for tests, for assets built into a program, and for a platform that fetches them
/// first. Clones share them. Paths are whole, with the asset root in front.
#[derive(Clone, Default)]
pub struct MemoryFiles(Arc<Mutex<BTreeMap<AssetPath, Vec<u8>>>>);

impl MemoryFiles {
    /// Adds or replaces a file.
    pub fn insert(&self, path: impl Into<AssetPath>, bytes: impl Into<Vec<u8>>) {
        self.lock().insert(path.into(), bytes.into());
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<AssetPath, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<R>(&self, path: &Path, read: impl FnOnce(&Vec<u8>) -> R) -> io::Result<R> {
        let found = self.lock().get(&path.into()).map(read);
        found.ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl FileSource for MemoryFiles {
    fn size(&self, path: &Path) -> io::Result<u64> {
        self.with(path, |bytes| bytes.len() as u64)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.with(path, Vec::clone)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let folder = AssetPath::from(folder);
        let name = |path: &AssetPath| {
            let below = Path::new(path.as_str()).strip_prefix(folder.as_str());
            Some(below.ok()?.iter().next()?.to_owned())
        };
        let names: BTreeSet<_> = self.lock().keys().filter_map(name).collect();
        Ok(names.into_iter().collect())
    }
}

/// A file that an asset was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// The asset's own file, or one that it refers to.
    pub path: PathBuf,
    /// The 64-bit XXH3 hash of the contents.
    pub hash: u64,
}

impl SourceFile {
    /// A file whose hash is known.
    pub fn new(path: impl Into<PathBuf>, hash: u64) -> Self {
        let path = path.into();
        Self { path, hash }
    }

    /// Hashes a file on the disk as it is now.
    pub fn read(path: impl Into<PathBuf>) -> Result<Self, LoadError> {
        let path = path.into();
        let hash = xxh3_64(&read_limited(&Disk, &path, 4 << 30)?);
        Ok(Self { path, hash })
    }
}

/// Reads a file of up to `limit` bytes. A larger one is refused unread.
pub(crate) fn read_limited(
    files: &dyn FileSource,
    path: &Path,
    limit: u64,
) -> Result<Vec<u8>, LoadError> {
    let unreadable = |error| LoadError::unreadable(path, &error);
    let size = files.size(path).map_err(unreadable)?;
    if size > limit {
        let cause = format!("its {size} bytes pass the limit of {limit} bytes");
        let error = LoadError::new(path, LoadErrorKind::TooLarge, cause);
        return Err(error.with_advice("make it smaller or split it"));
    }
    files.read(path).map_err(unreadable)
}
