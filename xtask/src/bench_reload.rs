//! `cargo xtask bench --reload`: the starter game from saving a file to the new picture, by `--live`
//! and by a rebuild and a restart.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::{Result, shell};

const RUNS: usize = 5;
/// The game's own profile in the template of release 0.1.0 was Cargo's default.
const RELEASED_PROFILE: &str = "\n[profile.dev]\nopt-level = 0\ndebug = true\n";
/// Ten seconds of walking and jumping, and then a pause.
const RECORD: &str = "--headless --play --frames 600 --key W@30..60 --key Space@400 --key D@380..440 --key F7@600 --record run.rec";
/// Ends what the terminal gets from `--resume`. The picture follows it, so the restart is flattered.
const RESUMED: &str = "the run is live from here on";

/// Each case's name and target, and its change to the source for a number.
type Case = (&'static str, f64, fn(&str, usize) -> String);

const CASES: [Case; 2] = [
    ("constant", 0.4, |source, nth| {
        source.replace(
            "(player.jump_speed)",
            &format!("(player.jump_speed * 1.{})", nth + 1),
        )
    }),
    ("field", 0.5, |source, nth| {
        let fields: String = (0..=nth)
            .map(|nth| format!("pub(crate) new_{nth}: f32, "))
            .collect();
        source.replace("pub(crate) home:", &format!("{fields}pub(crate) home:"))
    }),
];

pub(crate) fn run() -> Result {
    if std::env::var_os("DISPLAY").is_none() && cfg!(target_os = "linux") {
        return Err("this opens windows: give it a display, or run it under `xvfb-run`".into());
    }
    let (live, restarted) = (
        Game::new("live", None)?,
        Game::new("restarted", Some(RELEASED_PROFILE))?,
    );
    for (name, target, change) in CASES {
        let mut running = live.start("--live")?;
        running.wait_for(RESUMED)?;
        let reload = median(|nth| {
            // Let the comparison that a reload starts come to its end.
            std::thread::sleep(Duration::from_secs(3));
            let saved = live.save(&change(&live.source, nth))?;
            running.wait_for("reloaded in").map(|()| saved.elapsed())
        })?;
        drop(running);
        restarted.build(&restarted.source)?;
        let restart = median(|nth| {
            let saved = Instant::now();
            restarted.build(&change(&restarted.source, nth))?;
            let mut running = restarted.resume("")?;
            running.wait_for(RESUMED).map(|()| saved.elapsed())
        })?;
        let ratio = reload / restart;
        let verdict = if ratio > target { "  MISSED" } else { "" };
        println!(
            "reload_{name:<9} live {reload:>5.2} s   restart {restart:>5.2} s   ratio {ratio:>5.2}   target {target:.2}{verdict}"
        );
    }
    Ok(())
}

/// In seconds.
fn median(measure: impl FnMut(usize) -> Result<Duration>) -> Result<f64> {
    let mut times = (0..RUNS).map(measure).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[RUNS / 2].as_secs_f64())
}

/// A copy of the starter game. The two share a target folder, and so the engine's build.
struct Game {
    name: &'static str,
    folder: PathBuf,
    source: String,
}

impl Game {
    fn new(name: &'static str, own_profile: Option<&str>) -> Result<Self> {
        let (template, folder) = (
            shell::root().join("template"),
            shell::target_folder().join("reload").join(name),
        );
        for part in ["src", "assets"] {
            fs::create_dir_all(folder.join(part))?;
            for file in fs::read_dir(template.join(part))? {
                let file = file?;
                fs::copy(file.path(), folder.join(part).join(file.file_name()))?;
            }
        }
        let origin = format!("path = {:?}", shell::root());
        let mut manifest = fs::read_to_string(template.join("Cargo.toml.in"))?
            .replace("{name}", name)
            .replace("{origin}", &origin);
        if let Some(profile) = own_profile {
            manifest = manifest
                .split("\n\n")
                .filter(|table| !table.contains("[profile.dev]"))
                .collect::<Vec<_>>()
                .join("\n\n")
                + profile;
        }
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(shell::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        let game = Self {
            name,
            source: fs::read_to_string(template.join("src/game.rs"))?,
            folder,
        };
        game.build(&game.source)?;
        shell::run(game.command(&game.program()).args(RECORD.split(' ')))?;
        Ok(game)
    }

    fn program(&self) -> PathBuf {
        self.folder.join("../target/debug").join(self.name)
    }

    /// As from a user's shell in the game's folder, with a home of its own for the editor's files.
    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        shell::forget_own_package(&mut command);
        for (name, _) in std::env::vars()
            .filter(|own| own.0.starts_with("CARGO_PROFILE_") || own.0 == "CARGO_INCREMENTAL")
        {
            command.env_remove(name);
        }
        command
            .current_dir(&self.folder)
            .env("CARGO_MANIFEST_DIR", &self.folder)
            .env("CARGO_TARGET_DIR", self.folder.with_file_name("target"));
        for name in ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"] {
            command.env(name, self.folder.join(".home"));
        }
        command
    }

    fn save(&self, source: &str) -> Result<Instant> {
        let saved = Instant::now();
        fs::write(self.folder.join("src/game.rs"), source)?;
        Ok(saved)
    }

    fn build(&self, source: &str) -> Result {
        self.save(source)?;
        shell::run(
            self.command(Path::new(env!("CARGO")))
                .args(["build", "--quiet"]),
        )
    }

    fn start(&self, option: &str) -> Result<Running> {
        self.build(&self.source)?;
        self.resume(option)
    }

    fn resume(&self, option: &str) -> Result<Running> {
        let mut command = self.command(&self.program());
        command
            .args(["--replay", "run.rec", "--resume"])
            .args(option.split_terminator(' '));
        let mut child = command.stderr(Stdio::piped()).spawn()?;
        let (output, (sender, lines)) = (
            child.stderr.take().ok_or("it has no output")?,
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(|line| line.ok())
                .try_for_each(|line| sender.send(line))
        });
        Ok(Running { child, lines })
    }
}

struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    fn wait_for(&mut self, text: &str) -> Result {
        let mut said = String::new();
        while !said.contains(text) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            said += &(line
                .map_err(|_| format!("the game never said \"{text}\", only:\n{said}"))?
                + "\n");
        }
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // A polite signal lets a live game take its other process along.
        let _ = Command::new("kill")
            .arg(self.child.id().to_string())
            .status()
            .or_else(|_| self.child.kill().and_then(|()| self.child.wait()));
        let _ = self.child.wait();
    }
}
