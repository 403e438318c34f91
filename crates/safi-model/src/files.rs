//! Where the readers get their bytes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::error::{LoadError, Problem, Result};
use crate::load::Budget;

/// The files that a model or an image is read from: the [`Disk`], an archive, or memory.
///
/// A model's files are read from several threads at once, each file once.
pub trait FileSource: Sync {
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

/// The operating system's files. Pipes and devices are refused unopened, because opening one can
/// block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSource for Disk {
    fn size(&self, path: &Path) -> io::Result<u64> {
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            return Ok(metadata.len());
        }
        Err(io::Error::other(match metadata.is_dir() {
            true => "this is a folder, not a file",
            false => "this is not a regular file",
        }))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let size = self.size(path)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(size).unwrap_or(usize::MAX))?;
        File::open(path)?.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let entries = Path::new(".").join(folder).read_dir()?;
        Ok(entries.flatten().map(|entry| entry.file_name()).collect())
    }
}

/// A file that an asset was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// The model's own path, or a URI resolved against it.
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
        let bytes = read_file(&Disk, &path, &Budget::default());
        let hash = xxh3_64(&bytes.map_err(|why| why.in_file(&path))?);
        Ok(Self { path, hash })
    }
}

/// Reads a file, if the budget has room for it.
pub(crate) fn read_file(files: &dyn FileSource, path: &Path, budget: &Budget) -> Result<Vec<u8>> {
    let unreadable = |error| Problem::unreadable(&error);
    let size = files.size(path).map_err(unreadable)?;
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    budget.charge(size, 1)?;
    let bytes = files.read(path).map_err(unreadable)?;
    // The file may have grown since it was measured.
    budget.charge(bytes.len().saturating_sub(size), 1)?;
    Ok(bytes)
}
