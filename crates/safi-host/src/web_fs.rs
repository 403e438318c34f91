//! The files that the page holds in memory. It keeps those under `data` in the browser's storage, and
//! offers others that are written as downloads. There are no folders, only paths with slashes.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};

use crate::page;

fn key(path: impl AsRef<Path>) -> String {
    let mut names = Vec::new();
    for part in path.as_ref().components() {
        match part {
            Component::Normal(name) => names.push(name.to_string_lossy()),
            Component::ParentDir => _ = names.pop(),
            _ => {}
        }
    }
    names.join("/")
}

/// An open file.
#[derive(Debug)]
pub struct File {
    key: String,
    position: usize,
}

impl File {
    /// Opens one that exists.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let (key, position) = (key(&path), 0);
        size(path.as_ref()).map(|_| Self { key, position })
    }

    /// Makes an empty one, in place of any other.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        page::resize_file(&key(&path), 0);
        Self::open(path)
    }

    /// Cuts or extends it.
    pub fn set_len(&self, length: u64) -> io::Result<()> {
        page::resize_file(&self.key, length.try_into().map_err(io::Error::other)?);
        Ok(())
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = page::read_file(&self.key, self.position, buffer);
        self.position += count;
        Ok(count)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        page::write_file(&self.key, self.position, bytes);
        self.position += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(by) => (self.position as u64).checked_add_signed(by),
            SeekFrom::End(by) => size(Path::new(&self.key))?.checked_add_signed(by),
        };
        let position = position.and_then(|position| position.try_into().ok());
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position as u64)
    }
}

/// The length of a file.
pub fn size(path: &Path) -> io::Result<u64> {
    Ok(page::file_size(&key(path)).ok_or(ErrorKind::NotFound)? as u64)
}

/// Whether a file has this path.
pub fn exists(path: &Path) -> bool {
    size(path).is_ok()
}

/// The names in a folder.
pub fn list(folder: &Path) -> io::Result<Vec<OsString>> {
    let folder = key(folder);
    let name = |path: String| {
        Some(
            Path::new(&path)
                .strip_prefix(&folder)
                .ok()?
                .iter()
                .next()?
                .to_owned(),
        )
    };
    Ok(Vec::from_iter(BTreeSet::from_iter(
        page::file_paths().into_iter().filter_map(name),
    )))
}

/// A file's contents.
pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size(path.as_ref())? as usize];
    page::read_file(&key(path), 0, &mut bytes);
    Ok(bytes)
}

/// Replaces a file. The page stores it only once the frame is over, so it is never half written.
pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    File::create(path)?.write_all(bytes.as_ref())
}

/// Deletes a file.
pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    size(path.as_ref()).map(|_| page::remove_file(&key(path)))
}

/// Moves a file.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    write(to, read(&from)?)?;
    remove_file(from)
}

/// Succeeds, since a file needs no folder.
pub fn create_dir_all(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

/// A file's one spelling.
pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    size(path.as_ref()).map(|_| Path::new(".").join(key(path)))
}

/// Makes an empty file, in place of any other.
pub fn create_readable(path: &Path) -> io::Result<File> {
    File::create(path)
}

/// As [`write`], since a page's files are its own.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write(path, bytes)
}
