//! `--live` on Windows, which locks a running executable and has no process groups.

use std::fs::{self, File};

use super::Bench;
use super::screen::{Running, Screen, wait_for};
use crate::targets::WINDOWS;
use crate::{Result, shell};

/// The viewer stands for a game, and its build is a copy with the source at its end.
pub(super) fn under_wine(bench: &Bench) -> Result {
    super::build_for_windows()?;
    let (folder, built) = (
        bench.fresh("windows-live")?,
        shell::target_folder().join(WINDOWS).join("debug/safi.exe"),
    );
    for name in ["base.exe", "game.exe"] {
        fs::copy(&built, folder.join(name))?;
    }
    bench.wine.shut_down();
    let (screen, mut command) = (
        Screen::open(&folder)?,
        bench.wine.command(&folder.join("game.exe")),
    );
    command.args([
        "--play",
        "--live",
        "--live-build",
        "copy /y /b base.exe + game.c game.exe",
    ]);
    command
        .current_dir(&folder)
        .stderr(File::create(folder.join("log"))?);
    let mut running = Running(
        command
            .env("DISPLAY", &screen.display)
            .env("WGPU_BACKEND", "vulkan")
            .spawn()?,
    );
    wait_for("the first picture", || {
        Ok((screen.picture("before")?.colours() > 1000).then_some(()))
    })?;
    for count in 1..=2 {
        fs::write(folder.join("game.c"), count.to_string())?;
        wait_for("a reload", || {
            let log = fs::read_to_string(folder.join("log"))?;
            match log.contains("error:") {
                true => Err(log.into()),
                false => Ok((log.matches("reloaded in").count() >= count).then_some(())),
            }
        })?;
    }
    screen.picture("after")?;
    // A click on an empty part of the menu bar gives the window the keyboard.
    screen.xdotool("mousemove 380 44 click 1 sleep 2 key alt+F4")?;
    let status = wait_for("the game to end", || Ok(running.0.try_wait()?))?;
    let left = shell::output(&mut bench.wine.command("tasklist".as_ref()))?;
    bench.wine.shut_down();
    match status.success() && !left.contains("safi-live") {
        true => Ok(()),
        false => Err(format!("the game ended with {status}, and these still run:\n{left}").into()),
    }
}
