//! `cargo xtask package`: the crates as a registry would get them, and a copy of those that can be
//! installed or depended on without one.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, shell};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn run(arguments: &[std::ffi::OsString]) -> Result {
    let target = shell::root().join("target");
    let mut cargo = shell::cargo("package");
    cargo.args([
        "--workspace",
        "--exclude",
        "xtask",
        "--exclude",
        "patrol",
        "--exclude",
        "emberdeep",
        "--no-verify",
        "--target-dir",
    ]);
    shell::run(cargo.arg(&target).args(arguments))?;

    let unpacked = target.join("unpacked");
    if unpacked.exists() {
        fs::remove_dir_all(&unpacked)?;
    }
    fs::create_dir_all(&unpacked)?;
    for entry in fs::read_dir(target.join("package"))? {
        let archive = entry?.path();
        let name = archive.file_name().unwrap_or_default().to_string_lossy();
        if let Some(name) = name.strip_suffix(&format!("-{VERSION}.crate")) {
            shell::run(
                Command::new("tar")
                    .arg("-xzf")
                    .arg(&archive)
                    .arg("-C")
                    .arg(&unpacked),
            )?;
            link_neighbours(&unpacked.join(format!("{name}-{VERSION}")))?;
        }
    }
    // Without this, Cargo would take them for strays of the checkout's own workspace.
    let workspace = "[workspace]\nresolver = \"3\"\nmembers = [\"safi-*\"]\n";
    fs::write(unpacked.join("Cargo.toml"), workspace)?;
    fs::copy(
        shell::root().join("Cargo.lock"),
        unpacked.join("Cargo.lock"),
    )?;
    let safi = unpacked.join(format!("safi-{VERSION}"));
    println!(
        "Packaged. To install from the packages:\n  cargo install --path {}",
        safi.display()
    );
    Ok(())
}

/// Packaging makes Safi's crates ask a registry for one another; this points them next door.
fn link_neighbours(folder: &Path) -> Result {
    let path = folder.join("Cargo.toml");
    let mut manifest = String::new();
    for line in fs::read_to_string(&path)?.lines() {
        manifest += &format!("{line}\n");
        let table = line
            .strip_prefix('[')
            .and_then(|line| line.strip_suffix(']'));
        if let Some((_, name)) = table.and_then(|table| table.rsplit_once("dependencies."))
            && (name == "safi" || name.starts_with("safi-"))
        {
            manifest += &format!("path = \"../{name}-{VERSION}\"\n");
        }
    }
    Ok(fs::write(path, manifest)?)
}
