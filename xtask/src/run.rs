//! `cargo xtask run [FILE]`.

use std::ffi::OsString;

use crate::{Result, packages, shell};

pub(crate) fn run(arguments: &[OsString], ask: bool) -> Result {
    packages::ensure(&[packages::BUILD, packages::RUN], ask)?;
    let mut viewer = shell::cargo("run");
    viewer.args(["--bin", "safi", "--", "view"]).args(arguments);
    let given = |option: &str| {
        let mut words = arguments.iter().map(|word| word.to_string_lossy());
        words.any(|word| word.split('=').next() == Some(option))
    };
    if has_display()
        || ["--headless", "--schedule", "--help"]
            .into_iter()
            .any(given)
    {
        return shell::run(&mut viewer);
    }

    eprintln!("There is no display, so the demo plays headless.");
    viewer.args(["--headless", "--play"]);
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Mesa prints errors while it looks there for a desktop, though it needs none.
        viewer.env("XDG_RUNTIME_DIR", shell::root());
    }
    if !given("--frames") {
        viewer.args(["--frames", "120"]);
    }
    if given("--screenshot") {
        return shell::run(&mut viewer);
    }
    let folder = shell::root().join("target");
    std::fs::create_dir_all(&folder)?;
    let picture = folder.join("demo.png");
    shell::run(viewer.arg("--screenshot").arg(&picture))?;
    println!("Saved a picture of its last frame: {}", picture.display());
    Ok(())
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
