//! The torture scene on each platform: its checksum, and each one's recording and save on the others.

use std::path::Path;
use std::process::Command;

use super::Bench;
use crate::targets::{ARM, WINDOWS};
use crate::{Result, shell};

const PLATFORMS: [&str; 4] = ["linux", "windows", "arm", "web"];

fn build(bench: &Bench, folder: &Path) -> Result {
    let torture = ["--features=animation,navigation,saves", "--example=torture"];
    super::build_for_windows()?;
    let mut arm = shell::cargo("build");
    super::build_for_arm(
        arm.args(["--package=safi", "--no-default-features"])
            .args(torture),
    )?;
    let mut web = bench.safi();
    web.args(["build", "--for=web", "--debug"]).args(torture);
    shell::run(web.arg("--out").arg(folder).current_dir(shell::root()))
}

fn torture(bench: &Bench, platform: &str) -> Command {
    let built = shell::target_folder();
    match platform {
        "linux" => Command::new(built.join("debug/examples/torture")),
        "windows" => bench
            .wine
            .command(&built.join(WINDOWS).join("debug/examples/torture.exe")),
        "arm" => super::emulate_arm(&built.join(ARM).join("release/examples/torture")),
        _ => super::run_web_build(),
    }
}

pub(super) fn check(bench: &Bench) -> Result {
    let folder = bench.fresh("same-bits")?;
    build(bench, &folder)?;
    let pinned = std::fs::read_to_string(shell::root().join("tests/platforms/pinned.txt"))?;
    let (frames, checksum) = pinned
        .trim()
        .split_once(' ')
        .ok_or("pinned.txt has no checksum")?;
    let (frames, pinned) = (frames.parse::<u32>()?, format!("checksum {checksum}"));
    let before_save = frames * 3 / 4;

    let run = |platform: &str, words: String, expected: &[&str]| -> Result {
        eprintln!("{platform}: {words}");
        let mut command = torture(bench, platform);
        let output = command
            .arg("--headless")
            .args(words.split(' '))
            .current_dir(&folder)
            .output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        match output.status.success()
            && !said.contains("warning")
            && expected.iter().all(|part| said.contains(part))
        {
            true => Ok(()),
            false => Err(format!(
                "{platform} with {words} should have said {expected:?}, and said:\n{said}"
            )
            .into()),
        }
    };
    for own in PLATFORMS {
        run(
            own,
            format!("--frames {frames} --record {own}.rec"),
            &[&pinned],
        )?;
        run(
            own,
            format!("--frames {before_save} --save-game {own}.save"),
            &[],
        )?;
    }
    for own in PLATFORMS {
        for other in PLATFORMS.into_iter().filter(|other| *other != own) {
            run(
                own,
                format!("--replay {other}.rec"),
                &[&pinned, "frames match"],
            )?;
            run(
                own,
                format!("--load-game {other}.save --frames {}", frames - before_save),
                &[&pinned],
            )?;
        }
    }
    Ok(())
}
