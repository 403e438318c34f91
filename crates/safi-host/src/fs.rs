//! The operating system's files.

use std::ffi::OsString;
pub use std::fs::{File, create_dir_all, read, remove_file, rename, write};
use std::io;
use std::path::Path;

/// Unlike the standard library's, it gives `C:\` on Windows and not `\\?\C:\`, which is equal to no
/// other path.
pub use dunce::canonicalize;

/// The length of a regular file. Ask before opening one, because opening a pipe or a device can block.
pub fn size(path: &Path) -> io::Result<u64> {
    let about = path.metadata()?;
    if about.is_file() {
        return Ok(about.len());
    }
    Err(match about.is_dir() {
        true => io::Error::new(io::ErrorKind::IsADirectory, "this is a folder, not a file"),
        false => io::Error::other("this is not a regular file"),
    })
}

/// Whether anything has this path.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// The names in a folder. The empty path is the working directory.
pub fn list(folder: &Path) -> io::Result<Vec<OsString>> {
    let entries = Path::new(".").join(folder).read_dir()?;
    Ok(entries.flatten().map(|entry| entry.file_name()).collect())
}

/// Makes an empty file, in place of any other, that can also be read.
pub fn create_readable(path: &Path) -> io::Result<File> {
    (File::options().read(true).write(true))
        .create(true)
        .truncate(true)
        .open(path)
}

/// Writes a file that only this user can read. It appears whole, for another program that waits for it.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(Path::new(".").join(path).with_file_name(""))?;
    io::Write::write_all(&mut file, bytes)?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
}
