//! The starter game as a player gets it, driven by keys and checked by its pixels.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Bench;
use super::screen::{Running, SIZE, Screen, wait_for};
use crate::{Result, shell};

/// The most bytes of the page, its scripts and its module, after gzip. It is a little above their
/// present size, so that growth is noticed.
const WEB_LIMIT: usize = 7_200_000;

/// A new game, set to build with this workspace's profile so that their dependencies are shared.
fn new_game(bench: &Bench) -> Result<PathBuf> {
    let folder = bench.fresh("starter")?;
    shell::output(bench.safi().arg("new").arg(&folder))?;
    let manifest = fs::read_to_string(shell::root().join("Cargo.toml"))?;
    let profile = &manifest[manifest
        .find("[profile.dev]")
        .ok_or("there is no dev profile")?..];
    let any_package = "[profile.dev.package.\"*\"]\n";
    fs::create_dir(folder.join(".cargo"))?;
    fs::write(
        folder.join(".cargo/config.toml"),
        profile.replace(any_package, &format!("{any_package}opt-level = 0\n")),
    )?;
    Ok(folder)
}

/// The picture is nearly still until a key is held, and then the camera follows the player.
fn play(screen: &Screen) -> Result {
    let mut last = None;
    let before = wait_for("the level's picture", || {
        let now = screen.picture("before")?;
        let is_ready = now.colours() > 2000
            && last
                .as_ref()
                .is_some_and(|last| now.change_from(last) < 0.02);
        Ok(last.replace(now).filter(|_| is_ready))
    })?;
    screen.xdotool("mousemove 640 200 click 1 sleep 1")?;
    if screen.picture("before")?.change_from(&before) > 0.03 {
        return Err("the picture has changed with no key held".into());
    }
    screen.xdotool("key space keydown d")?;
    wait_for("the player to walk", || {
        Ok((screen.picture("after")?.change_from(&before) > 0.08).then_some(()))
    })?;
    screen.xdotool("keyup d sleep 1")
}

/// Replays on Linux what was played elsewhere.
fn verify(game: &Path, recording: &Path) -> Result {
    let mut cargo = Command::new("cargo");
    shell::forget_own_package(&mut cargo);
    cargo
        .args(["run", "--", "--headless", "--replay"])
        .arg(recording);
    let output = cargo
        .env("CARGO_TARGET_DIR", shell::target_folder())
        .current_dir(game)
        .output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    match output.status.success() && said.contains("frames match") {
        true => Ok(()),
        false => Err(format!("its recording does not verify on Linux:\n{said}").into()),
    }
}

pub(super) fn under_wine(bench: &Bench) -> Result {
    let (game, folder) = (new_game(bench)?, bench.fresh("windows-game")?);
    shell::run(
        bench
            .safi()
            .args(["build", "--for=windows", "--debug"])
            .current_dir(&game),
    )?;
    shell::run(
        Command::new("unzip")
            .arg("-q")
            .arg(game.join("dist/starter-windows.zip"))
            .current_dir(&folder),
    )?;

    bench.wine.shut_down();
    let screen = Screen::open(&folder)?;
    let mut command = bench.wine.command(&folder.join("starter/starter.exe"));
    command.args(["--record", "run.rec"]).current_dir(&folder);
    let mut running = Running(
        command
            .env("DISPLAY", &screen.display)
            .env("WGPU_BACKEND", "vulkan")
            .spawn()?,
    );
    play(&screen)?;
    screen.xdotool("key alt+F4")?;
    let status = wait_for("the game to end", || Ok(running.0.try_wait()?))?;
    bench.wine.shut_down();
    if !status.success() {
        return Err(format!("the game ended with {status}").into());
    }
    verify(&game, &folder.join("run.rec"))
}

pub(super) fn in_chromium(bench: &Bench) -> Result {
    let (game, folder) = (new_game(bench)?, bench.fresh("web-game")?);
    let mut build = bench.safi();
    build
        .args(["build", "--for=web", "--serve", "0"])
        .current_dir(&game);
    let mut server = Running(build.stdout(Stdio::piped()).spawn()?);
    let address = served_address(&mut server)?;

    let sizes = "for file in *.html *.js *.wasm; do gzip -9c $file; done | wc -c";
    let bytes = shell::output(
        Command::new("sh")
            .args(["-ec", sizes])
            .current_dir(game.join("dist/web")),
    )?;
    let bytes: usize = bytes.trim().parse()?;
    eprintln!("the starter game takes {bytes} bytes after gzip");

    let screen = Screen::open(&folder)?;
    let browser = Running(
        chromium(&folder)
            .arg(format!("--app={address}?record"))
            .env("DISPLAY", &screen.display)
            .spawn()?,
    );
    play(&screen)?;
    screen.xdotool(&format!(
        "mousemove {} {} click 1",
        SIZE[0] - 60,
        SIZE[1] - 28
    ))?;
    let recording = folder.join("Downloads/run.rec");
    wait_for("the download", || Ok(recording.exists().then_some(())))?;
    drop(browser);
    verify(&game, &recording)?;
    match bytes <= WEB_LIMIT {
        true => Ok(()),
        false => Err(format!("it takes {bytes} bytes, over the limit of {WEB_LIMIT}").into()),
    }
}

/// Waits until `safi build --serve` has built its game.
pub(super) fn served_address(server: &mut Running) -> Result<String> {
    let line = server.first_line("Serving")?;
    let address = line.split(' ').find(|word| word.starts_with("http"));
    Ok(address.ok_or("it gave no address")?.to_owned())
}

/// With WebGPU on the processor, and with `home` for all its files.
pub(super) fn chromium(home: &Path) -> Command {
    let flags = "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader \
        --no-first-run --test-type --disable-background-networking --disable-component-update --disable-sync \
        --window-position=0,0";
    let mut command = Command::new("chromium");
    command
        .args(flags.split_whitespace())
        .env("HOME", home)
        .stderr(Stdio::null());
    command.arg(format!("--window-size={},{}", SIZE[0], SIZE[1]));
    command.arg(format!(
        "--user-data-dir={}",
        home.join("profile").display()
    ));
    // It refuses to start as root otherwise.
    command.args(shell::is_root().then_some("--no-sandbox"));
    command
}
