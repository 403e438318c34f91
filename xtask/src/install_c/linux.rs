//! The shared and the static library for Linux.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Build, about, is_exported, write};
use crate::{Result, shell};

/// Structs, flecs's among them, may grow with any release, so a game loads only the one that it was
/// compiled against.
const SONAME: &str = concat!("libsafi.so.", env!("CARGO_PKG_VERSION"));

/// What Rust's standard library links to.
pub(super) const SYSTEM_LIBRARIES: &[&str] = &["pthread", "m", "dl"];

/// Makes both libraries from one object that holds only what the exports reach. Rust's symbols are
/// local in it, so that a game can link other Rust libraries too.
pub(super) fn link(build: &Build, lib: &Path) -> Result {
    let work = lib.join(format!(".safi-{}", std::process::id()));
    let linked = link_in(build, &work).and_then(|()| {
        // Renaming leaves a running game with the library that it has loaded.
        ["libsafi.a", SONAME, "libsafi.so"]
            .into_iter()
            .try_for_each(|name| fs::rename(work.join(name), lib.join(name)).map_err(about(lib)))
    });
    fs::remove_dir_all(&work).map_err(about(&work))?;
    linked
}

fn link_in(build: &Build, work: &Path) -> Result {
    fs::create_dir_all(work).map_err(about(work))?;
    let tool = |variable, default: &str| {
        let mut command = Command::new(std::env::var_os(variable).unwrap_or(default.into()));
        command.current_dir(work);
        command
    };
    let exports = exports(&build.archive)?;
    write(&work.join("exports"), &exports.join("\n"))?;
    let roots = exports.iter().map(|name| format!("--undefined={name}"));
    let mut linker = fast_linker().unwrap_or_else(|| Command::new("ld"));
    linker
        .current_dir(work)
        .args(["--relocatable", "--gc-sections", "--force-group-allocation"]);
    linker
        .arg("--script")
        .arg(shell::root().join("crates/safi-c/package/merge.ld"));
    shell::run(
        linker
            .args(["--strip-debug", "-o", "safi.o"])
            .args(roots)
            .arg(&build.archive),
    )?;
    shell::run(tool("OBJCOPY", "objcopy").args(["--keep-global-symbols=exports", "safi.o"]))?;
    shell::run(tool("AR", "ar").args(["rcs", "libsafi.a", "safi.o"]))?;
    // Threads that the library starts may outlive a `dlclose`.
    let flags =
        format!("-Wl,-soname,{SONAME},--no-undefined,--as-needed,-z,nodelete,-z,noexecstack");
    let shared = ["-shared", "-o", SONAME, "safi.o", &flags];
    shell::run(tool("CC", "cc").args(shared).args(&build.libraries))?;
    shell::run(tool("LN", "ln").args(["-s", SONAME, "libsafi.so"]))
}

/// The linker that comes with Rust, which does this ten times as fast as GNU's.
fn fast_linker() -> Option<Command> {
    let printed = Command::new("rustc")
        .args(["--print", "target-libdir"])
        .output()
        .ok()?
        .stdout;
    let path = Path::new(str::from_utf8(&printed).ok()?.trim()).with_file_name("bin/rust-lld");
    let mut linker = Command::new(&path);
    linker.args(["-flavor", "gnu"]);
    path.exists().then_some(linker)
}

/// The names to export, from the index at the start of the archive.
fn exports(archive: &Path) -> Result<Vec<String>> {
    let output = Command::new("readelf")
        .arg("--archive-index")
        .arg(archive)
        .output();
    let listing = output
        .map_err(|error| format!("cannot start readelf: {error}"))?
        .stdout;
    let listing = String::from_utf8_lossy(&listing);
    let names = listing.lines().filter_map(|line| line.strip_prefix('\t'));
    let exported = names.filter(|name| is_exported(name));
    Ok(exported.map(str::to_owned).collect())
}
