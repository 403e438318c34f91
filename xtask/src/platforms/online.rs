//! One match over loopback, between Linux, Windows and a browser.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use super::Bench;
use super::screen::{Running, SIZE, Screen, wait_for};
use super::starter::{chromium, served_address};
use crate::targets::WINDOWS;
use crate::{Result, shell};

pub(super) fn check(bench: &Bench) -> Result {
    super::build_for_windows()?;
    let (folder, built) = (bench.fresh("online")?, shell::target_folder());
    let mut build = bench.safi();
    build.args([
        "build",
        "--for=web",
        "--debug",
        "--example=online",
        "--features=window,animation,navigation,ui,net",
        "--serve",
        "0",
        "--out",
    ]);
    let mut server = Running(
        build
            .arg(folder.join("web"))
            .current_dir(shell::root())
            .stdout(Stdio::piped())
            .spawn()?,
    );
    let address = served_address(&mut server)?;

    let on_linux = || Command::new(built.join("debug/examples/online"));
    let start = |mut command: Command, name: &str, words: &str| -> Result<Running> {
        command
            .arg("--headless")
            .args(words.split(' '))
            .current_dir(&folder);
        Ok(Running(
            command.stderr(File::create(folder.join(name))?).spawn()?,
        ))
    };
    let hear = |name: &str, words: &str| {
        wait_for(&format!("`{words}` in {name}"), || {
            let log = fs::read_to_string(folder.join(name))?;
            match log.to_lowercase().contains("error:") {
                true => Err(log.into()),
                false => Ok(log.contains(words).then_some(log)),
            }
        })
    };
    let host = start(
        on_linux(),
        "host.log",
        "--host 0 --invite invite --record host.rec",
    )?;
    hear("host.log", "hosting")?;
    let on_windows = bench
        .wine
        .command(&built.join(WINDOWS).join("debug/examples/online.exe"));
    let _windows = start(
        on_windows,
        "windows.log",
        "--join invite --name Windows --lag 150 --loss 5 --key W@120..160 --record windows.rec",
    )?;
    hear("host.log", "Windows has joined")?;

    let (screen, invite) = (
        Screen::open(&folder)?,
        fs::read_to_string(folder.join("invite"))?,
    );
    let mut browser = chromium(&folder);
    browser.arg(format!(
        "--app={address}#join={}&name=Web&lag=150&loss=5",
        invite.trim()
    ));
    let _browser = Running(browser.env("DISPLAY", &screen.display).spawn()?);
    hear("host.log", "Web has joined")?;
    screen
        .xdotool("sleep 5 mousemove 640 600 click 1 keydown w sleep 2 key space keyup w sleep 5")?;
    screen.picture("match")?;

    drop(host);
    hear("windows.log", "the host has ended the match")?;
    hear("host.log", "the match is recorded")?;
    let download = folder.join("Downloads/match.rec");
    wait_for("the browser's recording", || {
        screen.xdotool(&format!(
            "sleep 2 mousemove {} {} click 1",
            SIZE[0] - 60,
            SIZE[1] - 28
        ))?;
        Ok(download.exists().then_some(()))
    })?;

    // Each recording holds its own machine's checksums.
    let mut endings = Vec::new();
    for file in ["host.rec", "windows.rec", "Downloads/match.rec"] {
        let replay = start(
            on_linux(),
            "replay.log",
            &format!("--replay {file} --state state.json"),
        )?;
        hear("replay.log", "frames match")?;
        drop(replay);
        let state = fs::read_to_string(folder.join("state.json"))?;
        endings.extend(
            state
                .lines()
                .find(|line| line.contains("checksum"))
                .map(str::to_owned),
        );
    }
    match &endings[..] {
        [host, windows, web] if host == windows && host == web => Ok(()),
        _ => Err(format!("the three end otherwise: {endings:?}").into()),
    }
}
