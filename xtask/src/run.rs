//! `cargo xtask run [FILE]` and `cargo xtask play`.

use std::ffi::OsString;

use crate::{Result, packages, shell};

pub(crate) fn run(arguments: &[OsString], ask: bool) -> Result {
    start(&["--bin=safi", "--", "view"], arguments, ask)
}

pub(crate) fn play(arguments: &[OsString], ask: bool) -> Result {
    start(
        &[
            "--package=emberdeep",
            "--release",
            "--no-default-features",
            "--",
        ],
        arguments,
        ask,
    )
}

fn start(program: &[&str], arguments: &[OsString], ask: bool) -> Result {
    packages::ensure(&[packages::BUILD, packages::RUN], ask)?;
    let mut cargo = shell::cargo("run");
    cargo.args(program).args(arguments);
    let given = |option: &str| {
        let mut words = arguments.iter().map(|word| word.to_string_lossy());
        words.any(|word| word.split('=').next() == Some(option))
    };
    if has_display()
        || ["--headless", "--schedule", "--help"]
            .into_iter()
            .any(given)
    {
        return shell::run(&mut cargo);
    }

    eprintln!("There is no display, so the demo plays headless.");
    cargo.args(["--headless", "--play"]);
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Mesa prints errors while it looks there for a desktop, though it needs none.
        cargo.env("XDG_RUNTIME_DIR", shell::root());
    }
    if !given("--frames") {
        cargo.args(["--frames", "120"]);
    }
    if given("--screenshot") {
        return shell::run(&mut cargo);
    }
    let folder = shell::root().join("target");
    std::fs::create_dir_all(&folder)?;
    let picture = folder.join("demo.png");
    shell::run(cargo.arg("--screenshot").arg(&picture))?;
    println!("Saved a picture of its last frame: {}", picture.display());
    Ok(())
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
