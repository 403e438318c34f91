//! A zip for Linux or Windows: one folder, with the program and its assets.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use safi::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::assets::Asset;
use super::cargo::{Missing, build_command, executable_of};
use super::{Options, Platform, cannot_write, failure, read, write};

const MINGW: &str = "x86_64-pc-windows-gnu";

pub(super) fn build(options: &Options, assets: &[Asset], out: &Path) -> Result<PathBuf> {
    let (platform, mut command) = match options.platform {
        Platform::Windows => ("windows", for_windows(options)?),
        _ if cfg!(target_os = "linux") => ("linux", for_linux(options)?),
        _ => return Err(failure("a game for Linux can be built only on Linux")),
    };
    let program = executable_of(&mut command)?;
    let [game, file_name] = [program.file_stem(), program.file_name()]
        .map(|name| name.unwrap_or_default().to_string_lossy());
    let path = out.join(format!("{game}-{platform}.zip"));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let files = assets
        .iter()
        .map(|asset| (&*asset.name, &asset.file, 0o644));
    for (name, file, mode) in [(&*file_name, &program, 0o755)].into_iter().chain(files) {
        let bytes = read(file)?;
        let how = SimpleFileOptions::default().unix_permissions(mode);
        let how = how.large_file(bytes.len() >= u32::MAX as usize);
        let started = zip
            .start_file(format!("{game}/{name}"), how)
            .map_err(io::Error::from);
        (started.and_then(|()| zip.write_all(&bytes))).map_err(cannot_write(&path))?;
    }
    let zip = zip
        .finish()
        .map_err(|cause| cannot_write(&path)(cause.into()))?;
    write(&path, zip.into_inner()).map(|()| path)
}

fn for_linux(options: &Options) -> Result<std::process::Command> {
    let mut missing = Missing::default();
    missing.check_program("cc", "build-essential");
    missing.check_program("pkg-config", "pkg-config libasound2-dev libudev-dev");
    missing.refuse()?;
    Ok(build_command(options, None, "release"))
}

/// The game is marked as a program with a window, so that no console opens beside it.
fn for_windows(options: &Options) -> Result<std::process::Command> {
    if !cfg!(windows) {
        let mut missing = Missing::default();
        missing.check_target(MINGW)?;
        missing.check_program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32");
        missing.refuse()?;
    }
    let mut command = build_command(options, (!cfg!(windows)).then_some(MINGW), "release");
    command.arg("--").arg(match cfg!(target_env = "msvc") {
        true => "-Clink-args=/SUBSYSTEM:WINDOWS /ENTRY:mainCRTStartup",
        false => "-Clink-arg=-Wl,--subsystem,windows",
    });
    Ok(command)
}
