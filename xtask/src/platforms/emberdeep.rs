//! Emberdeep as players get it: its play-through verifies on each platform, and its title screen shows.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Bench;
use super::screen::{Running, Screen, wait_for};
use super::starter::{chromium, served_address};
use crate::{Result, shell};

fn game() -> PathBuf {
    shell::root().join("examples/emberdeep")
}

fn build(bench: &Bench, platform: &str, folder: &Path) -> Command {
    let mut command = bench.safi();
    command
        .args(["build", "--for", platform, "--out"])
        .arg(folder)
        .current_dir(game());
    command
}

/// The same source with no window or sound, since those would need ARM's own system libraries.
fn build_for_arm(folder: &Path) -> Result<PathBuf> {
    let (root, [lib, main]) = (
        shell::root(),
        ["src/lib.rs", "src/main.rs"].map(|file| game().join(file)),
    );
    let manifest = format!(
        "package = {{ name = 'emberdeep', version = '0.1.0', edition = '2024' }}\n\
         lib = {{ path = {lib:?} }}\n\
         bin = [{{ name = 'emberdeep', path = {main:?} }}]\n\
         workspace = {{}}\n\
         [dependencies]\n\
         safi = {{ path = {root:?}, default-features = false, features = ['ui', 'navigation', 'animation', 'gltf'] }}\n\
         serde = {{ version = '1', features = ['derive'] }}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let mut cargo = Command::new("cargo");
    cargo
        .arg("build")
        .env("CARGO_TARGET_DIR", shell::target_folder())
        .current_dir(folder);
    Ok(super::build_for_arm(&mut cargo)?.join("emberdeep"))
}

fn verify(platform: &str, command: &mut Command) -> Result {
    eprintln!("{platform}: the play-through");
    let output = command
        .args(["--headless", "--replay", "play-through.rec"])
        .output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    match output.status.success() && said.contains("frames match") {
        true => Ok(()),
        false => Err(format!("it does not verify on {platform}:\n{said}").into()),
    }
}

/// Leaves a picture of the title screen to look at.
fn show(platform: &str, screen: &Screen, command: &mut Command) -> Result {
    let _running = Running(command.env("DISPLAY", &screen.display).spawn()?);
    wait_for(&format!("the title screen on {platform}"), || {
        Ok((screen.picture(platform)?.colours() > 20_000).then_some(()))
    })?;
    // The first frames have no knight or menu yet.
    screen.xdotool("sleep 15")?;
    screen.picture(platform).map(drop)
}

pub(super) fn check(bench: &Bench) -> Result {
    let folder = bench.fresh("emberdeep")?;
    fs::copy(
        game().join("play-through.rec"),
        folder.join("play-through.rec"),
    )?;
    let here = |mut command: Command| {
        shell::forget_own_package(&mut command);
        command.current_dir(&folder).env("XDG_DATA_HOME", &folder);
        command
    };
    for platform in ["linux", "windows"] {
        shell::run(&mut build(bench, platform, &folder))?;
        let zip = format!("emberdeep-{platform}.zip");
        shell::run(here(Command::new("unzip")).args(["-q", &zip, "-d", platform]))?;
    }
    let on_linux = || here(Command::new(folder.join("linux/emberdeep/emberdeep")));
    let on_windows = || {
        here(
            bench
                .wine
                .command(&folder.join("windows/emberdeep/emberdeep.exe")),
        )
    };
    verify("linux", &mut on_linux())?;
    verify("windows", &mut on_windows())?;
    let mut on_arm = super::emulate_arm(&build_for_arm(&folder)?);
    verify("arm", on_arm.current_dir(game()))?;

    let mut serve = build(bench, "web", &folder);
    let mut server = Running(
        serve
            .args(["--serve", "0"])
            .stdout(Stdio::piped())
            .spawn()?,
    );
    let address = served_address(&mut server)?;
    verify("web", &mut here(super::run_web_build()))?;

    bench.wine.shut_down();
    show("linux", &Screen::open(&folder)?, &mut on_linux())?;
    let shown = show(
        "windows",
        &Screen::open(&folder)?,
        on_windows().env("WGPU_BACKEND", "vulkan"),
    );
    bench.wine.shut_down();
    shown?;
    show(
        "web",
        &Screen::open(&folder)?,
        chromium(&folder).arg(format!("--app={address}")),
    )
}
