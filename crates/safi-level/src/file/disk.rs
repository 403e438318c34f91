//! Reading and replacing whole files.

use std::io;
use std::path::Path;

use safi_core::store::{Disk, FileSource};

use super::MAX_BYTES;
use crate::SceneError;
use crate::error::Result;

/// A scene file's bytes. Anything but a regular file within the size limit is refused.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_file_in(&Disk, path)
}

pub(crate) fn read_file_in(files: &dyn FileSource, path: &Path) -> Result<Vec<u8>> {
    let read = || match files.size(path) {
        Ok(..=MAX_BYTES) => files.read(path),
        Ok(_) => Err(io::Error::other("a scene file may take 1 GiB at most")),
        Err(error) if error.kind() == io::ErrorKind::IsADirectory => {
            Err(io::Error::other("it is not a regular file"))
        }
        Err(error) => Err(error),
    };
    safi_store::journal::read(path, read).map_err(|cause| SceneError::Read {
        path: path.to_owned(),
        cause,
    })
}

/// Replaces a file in one step: if the disk fills or the process dies, the old file is whole.
///
/// The file keeps its permissions, and a symbolic link to it stays a link.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), SceneError> {
    let path = path.as_ref();
    safi_store::replace_file(path, bytes.as_ref()).map_err(|cause| SceneError::Write {
        path: path.to_owned(),
        cause,
    })
}
