//! Rust's libraries for other platforms, and `cargo xtask check-targets`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, packages, shell};

pub(crate) const WINDOWS: &str = "x86_64-pc-windows-gnu";
pub(crate) const WEB: &str = "wasm32-unknown-unknown";
pub(crate) const ARM: &str = "aarch64-unknown-linux-gnu";
/// These cannot be linked on Linux.
pub(crate) const CHECKED_ONLY: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

/// What the `ring` crate links, which is C.
const RING: &str = "ring_core_0_17_14_";

/// Type-checks Windows and the web, and the page's scripts.
pub(crate) fn check_targets(ask: bool) -> Result {
    packages::ensure(&[packages::MINGW, packages::node()], ask)?;
    ensure(&[WINDOWS, WEB], ask)?;
    check(WINDOWS)?;
    check(WEB)?;
    let web = shell::root().join("web");
    shell::run(
        Command::new("npm")
            .args(["ci", "--no-audit", "--no-fund"])
            .current_dir(&web),
    )?;
    shell::run(Command::new("npm").args(["run", "check"]).current_dir(&web))
}

/// Runs clippy on the engine and the `safi` program. flecs's C is left out, so no C compiler is needed.
pub(crate) fn check(target: &str) -> Result {
    let mut clippy = shell::cargo("clippy");
    clippy.current_dir(shell::root());
    clippy.args([
        "--locked",
        "--target",
        target,
        "--package=safi",
        "--package=safi-ecs",
    ]);
    clippy.args((target != WEB).then_some("--package=safi-c"));
    if CHECKED_ONLY.contains(&target) {
        // A setting under the name that a library links keeps its build script from running.
        clippy.args([
            "--config",
            &format!("target.{target}.{RING}.rustc-link-lib=[]"),
        ]);
    }
    shell::run(clippy.args([
        "--features=flecs_ecs_sys/disable_build_c,safi/net",
        "--",
        "-Dwarnings",
    ]))
}

fn rustc(arguments: &[&str]) -> Result<String> {
    Ok(shell::output(Command::new("rustc").args(arguments))?
        .trim()
        .to_owned())
}

fn library_folder(target: &str) -> Result<PathBuf> {
    rustc(&["--print", "target-libdir", "--target", target]).map(PathBuf::from)
}

/// Installs those that are missing: with rustup, or where that can fetch nothing, from their source.
pub(crate) fn ensure(targets: &[&str], ask: bool) -> Result {
    for &target in targets {
        let folder = library_folder(target)?;
        if folder.is_dir() {
            continue;
        }
        eprintln!(
            "Safi needs Rust's library for {target}, in {}",
            folder.display()
        );
        packages::confirm(
            "Install it?",
            &format!("run `rustup target add {target}`"),
            ask,
        )?;
        if shell::run(Command::new("rustup").args(["target", "add", target])).is_err() {
            build_library(target, &folder)?;
        }
    }
    Ok(())
}

fn build_library(target: &str, folder: &Path) -> Result {
    let work = shell::target_folder().join("rust-libraries");
    fs::create_dir_all(work.join("src"))?;
    fs::write(work.join("src/lib.rs"), "")?;
    fs::write(
        work.join("Cargo.toml"),
        "[package]\nname = \"empty\"\nedition = \"2024\"\n[workspace]\n",
    )?;

    let source = Path::new(&rustc(&["--print", "sysroot"])?).join("lib/rustlib/src");
    let is_lent = !source.exists();
    if is_lent {
        let fetched = fetch_source(&work)?;
        shell::run(Command::new("ln").arg("-s").arg(fetched).arg(&source))?;
    }
    let mut cargo = Command::new("cargo");
    cargo.args([
        "build",
        "--release",
        "--target-dir=target",
        "--target",
        target,
    ]);
    cargo
        .arg("-Zbuild-std=std,panic_abort,test")
        .current_dir(&work);
    // Link-time optimisation needs the bitcode.
    let built = shell::run(cargo.envs([
        ("RUSTC_BOOTSTRAP", "1"),
        ("RUSTFLAGS", "-Cembed-bitcode=yes"),
    ]));
    if is_lent {
        fs::remove_file(&source)?;
    }
    built?;

    // The folder appears whole or not at all, since its being there is taken to mean installed.
    let staged = folder.with_extension("partial");
    fs::create_dir_all(&staged)?;
    for entry in fs::read_dir(work.join("target").join(target).join("release/deps"))? {
        let (entry, is_part) = (entry?, |name: &str| {
            name.starts_with("lib") && !name.starts_with("libempty-")
        });
        if entry.file_name().to_str().is_some_and(is_part) {
            fs::copy(entry.path(), staged.join(entry.file_name()))?;
        }
    }
    Ok(fs::rename(staged, folder)?)
}

/// conda-forge has the source of each release.
fn fetch_source(work: &Path) -> Result<PathBuf> {
    let (prefix, version) = (work.join("source"), rustc(&["--version"])?);
    let package = format!("rust-src={}", version.split(' ').nth(1).unwrap_or_default());
    let mut micromamba = Command::new("micromamba");
    micromamba.args([
        "create",
        "--yes",
        "--quiet",
        "--no-deps",
        "--channel",
        "conda-forge",
        &package,
    ]);
    shell::run(micromamba.arg("--prefix").arg(&prefix)).map_err(|error| {
        format!("neither rustup nor micromamba could fetch Rust's library: {error}")
    })?;
    Ok(prefix.join("lib/rustlib/src"))
}
