//! Replacing a whole file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// The name of a file that is being written, round some random letters.
const PREFIX: &str = ".safi-";
const SUFFIX: &str = ".tmp";

/// Replaces a file so that, if the disk fills or the process dies, the old one is whole. It keeps its
/// permissions, and a symbolic link to it stays a link.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if safi_host::IS_WEB {
        return safi_host::fs::write(path, bytes);
    }
    let old = fs::metadata(path).ok();
    match &old {
        // A device or a pipe, such as standard output, must not be renamed over.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        _ => {}
    }
    let target = safi_host::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    remove_litter(folder);
    let mut file = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // Tells other programs that it is no litter. Where there are no locks, none is ever removed.
    let _ = file.as_file().try_lock();
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    // Unlike `persist`, this works on Windows while the old file is open.
    fs::rename(file.path(), &target)?;
    file.disable_cleanup(true);
    // Makes the rename outlast a power cut, on the systems where a folder can be opened.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Removes what a program that was killed in the middle of a save has left.
fn remove_litter(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_ours =
            (name.to_str()).is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        // An empty one may be about to be locked.
        let is_written = || {
            entry
                .metadata()
                .is_ok_and(|about| about.is_file() && about.len() > 0)
        };
        let is_abandoned = || File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if is_ours && is_written() && is_abandoned() {
            let _ = fs::remove_file(entry.path());
        }
    }
}
