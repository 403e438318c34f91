//! `--live` in a real window.
//!
//! The game is this test program. Its build appends the words of `game.c` to a copy of it, so a new
//! build is another file that behaves otherwise, in much less time than a compiler takes. The story at
//! the end uses Cargo.

use std::io::{Read, Seek as _, SeekFrom};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use safi::prelude::*;
use serde_json::{Value, json};

use crate::desktop::{on_a_desktop, xdotool};
use crate::support::Sandbox;

const AS_GAME: &str = "SAFI_TEST_LIVE_GAME";
const BUILD: &str = r#"
    grep -q broken game.c && { echo "game.c:3:1: error: it is broken"; exit 1; }
    grep -q slow game.c && { sleep 600 & echo $! >> sleepers; wait; }
    cp "$BASE" next && printf '%100s' "$(cat game.c)" >> next && mv next game"#;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Count(u32);

/// Counts steps by its build's first word, and goes wrong on X as its second says.
fn be_the_game() {
    let (mut file, mut words) = (
        std::fs::File::open(std::env::current_exe().unwrap()).unwrap(),
        String::new(),
    );
    file.seek(SeekFrom::End(-100)).unwrap();
    file.read_to_string(&mut words).unwrap();
    let (stride, fault) = words.trim().split_once(' ').unwrap();
    let (stride, fault): (u32, _) = (stride.parse().unwrap(), fault.to_owned());
    assert_ne!(fault, "refuses", "it will not start");
    std::fs::remove_file("no-start").expect_err("it will not start this once");
    let count = move |input: Input, count: &mut Count| {
        count.0 += stride;
        match &*fault {
            _ if !input.pressed(Key::X) => {}
            "crashes" => std::process::abort(),
            "hangs" => std::thread::sleep(Duration::MAX),
            "panics" => panic!("it panics"),
            _ => {}
        }
    };
    let app = App::new()
        .quality(Quality::Low)
        .singleton(Count(0))
        .add_system(Phase::FixedUpdate, count);
    let options =
        RunOptions::from_args(["game", "--size", "640x400", "--live", "--live-build", BUILD]);
    let mut game = app.start(options.unwrap()).unwrap();
    while game.tick().unwrap() {
        let (engine, world) = (game.engine(), game.world());
        let seen = json!({
            "process": std::process::id(),
            "stride": stride,
            "count": world.singleton::<Count>().unwrap().0,
            "steps": engine.clock().steps(),
            "plays": engine.mode() == Mode::Play && game.timeline().is_live(),
            "history": game.timeline().step_range().is_some(),
        });
        safi::scene::write_atomically("seen.json", seen.to_string()).unwrap();
    }
}

#[track_caller]
fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(240);
    loop {
        match look() {
            Some(found) => return found,
            None => assert!(Instant::now() < deadline, "still no {what}"),
        }
        std::thread::sleep(Duration::from_millis(30));
    }
}

fn is_running(process: u64) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"));
    stat.is_ok_and(|stat| !stat.contains(") Z "))
}

/// A program under `--live`, with its terminal in the file `log`.
struct Live {
    host: Child,
    sandbox: Sandbox,
}

impl Live {
    fn start(sandbox: Sandbox, mut command: Command) -> Self {
        command.env("DISPLAY", std::env::var("DISPLAY").unwrap());
        let log = std::fs::File::create(sandbox.path("log")).unwrap();
        let host = command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self { host, sandbox }
    }

    fn with(words: &str) -> Self {
        let (sandbox, base) = (Sandbox::new(), std::env::current_exe().unwrap());
        sandbox.write("game.c", words);
        assert!(
            sandbox
                .command("sh")
                .args(["-c", BUILD])
                .env("BASE", &base)
                .status()
                .unwrap()
                .success()
        );
        let mut command = sandbox.command(sandbox.path("game"));
        command.args([
            "--exact",
            "--nocapture",
            std::thread::current().name().unwrap(),
        ]);
        command.env(AS_GAME, "1").env("BASE", base);
        let live = Self::start(sandbox, command);
        live.until(|_| true);
        xdotool("windowfocus --sync WINDOW");
        live
    }

    #[track_caller]
    fn until(&self, is_so: impl Fn(&Value) -> bool) -> Value {
        let seen =
            || serde_json::from_slice(&std::fs::read(self.sandbox.path("seen.json")).ok()?).ok();
        wait_for("such frame", || seen().filter(&is_so))
    }

    fn log(&self) -> String {
        std::fs::read_to_string(self.sandbox.path("log")).unwrap()
    }

    #[track_caller]
    fn says(&self, text: &str, times: usize) {
        wait_for(text, || {
            (self.log().matches(text).count() >= times).then_some(())
        });
    }

    /// Plays on for some steps, and gives the frame that it saw last.
    fn play(&self, key: &str) -> Value {
        let steps = self.until(|_| true)["steps"].as_u64().unwrap();
        xdotool(&format!("key {key}"));
        self.until(|seen| seen["steps"].as_u64().unwrap() > steps + 20)
    }

    fn pause(&self) -> Value {
        xdotool("key F7");
        self.until(|seen| seen["plays"] == false)
    }

    fn end(&mut self) -> bool {
        let _ = Command::new("kill")
            .arg(self.host.id().to_string())
            .status();
        wait_for("end", || self.host.try_wait().unwrap()).success()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        if self.host.try_wait().unwrap().is_none() {
            eprintln!("{}", self.log());
            self.end();
        }
    }
}

fn as_user_or_game(test: impl FnOnce()) {
    match std::env::var_os(AS_GAME) {
        Some(_) => be_the_game(),
        None => on_a_desktop(test),
    }
}

#[test]
fn new_code_takes_over_in_the_same_window_and_bad_code_leaves_the_old_running() {
    as_user_or_game(|| {
        let mut live = Live::with("1 works");
        let window = xdotool("getwindowfocus");
        live.play("F1");
        let old = live.pause();
        live.sandbox.write("game.c", "broken");
        live.says("the code does not compile: game.c:3:1", 1);
        live.sandbox.write("game.c", "2 refuses");
        live.says("the new code failed to start", 1);
        assert!(is_running(old["process"].as_u64().unwrap()));

        live.sandbox.write("game.c", "100 works");
        let new = live.until(|seen| seen["stride"] == 100);
        assert_eq!(
            (&new["count"], &new["history"], &new["plays"]),
            (&old["count"], &true.into(), &false.into())
        );
        live.says("reloaded in", 1);
        let [before, after] = [&old, &live.play("F7")]
            .map(|seen| [&seen["count"], &seen["steps"]].map(|own| own.as_u64().unwrap()));
        assert_eq!(after[0] - before[0], 100 * (after[1] - before[1]));
        assert_eq!(xdotool("getwindowfocus"), window);

        // A restart that fails goes back to the run, and one that works forgets it.
        let held = live.pause();
        live.sandbox.write("no-start", "");
        xdotool("key ctrl+r");
        live.says("the restart failed", 1);
        let back = live.until(|seen| seen["process"] != held["process"]);
        assert_eq!(back["count"], held["count"]);
        xdotool("key ctrl+r");
        live.until(|seen| seen["count"] == 0 && seen["history"] == false);

        // Saves in a row, and closing in the middle of a build.
        let sleepers =
            || std::fs::read_to_string(live.sandbox.path("sleepers")).unwrap_or_default();
        for count in 1..=3 {
            live.sandbox.write("game.c", format!("slow {count}"));
            wait_for("build", || {
                (sleepers().lines().count() >= count).then_some(())
            });
        }
        let mut processes: Vec<u64> = sleepers()
            .lines()
            .map(|line| line.parse().unwrap())
            .collect();
        processes.extend([&old, &new].map(|seen| seen["process"].as_u64().unwrap()));
        assert!(live.end(), "{}", live.log());
        wait_for("end of every process", || {
            (!processes.iter().copied().any(is_running)).then_some(())
        });
        let files = live.sandbox.path("").read_dir().unwrap().flatten();
        assert_eq!(
            files
                .filter(|file| file.file_name().to_string_lossy().starts_with(".safi-live"))
                .count(),
            0
        );
    });
}

#[test]
fn the_run_survives_a_crash_a_hang_and_a_panic_and_goes_on_from_before_each() {
    as_user_or_game(|| {
        let live = Live::with("1 crashes");
        let is_whole = |seen: &Value| {
            seen["count"] == seen["steps"] && seen["history"] == true && seen["plays"] == false
        };
        let mut last = live.play("F1");
        for (nth, next) in ["", "1 hangs", "1 panics"].into_iter().enumerate() {
            if !next.is_empty() {
                live.sandbox.write("game.c", next);
                live.says("reloaded in", 2 * nth - 1);
                last = live.play("F7");
            }
            xdotool("key x");
            match next {
                "" => live.says("the game crashed", 1),
                "1 hangs" => std::thread::sleep(Duration::from_secs(1)),
                _ => live.says("it panics", 1),
            }
            if !next.is_empty() {
                live.sandbox.write("game.c", "1 works");
                live.says("reloaded in", 2 * nth);
            }
            let back = live.until(|seen| seen["process"] != last["process"]);
            assert!(
                is_whole(&back) && back["steps"].as_u64() >= last["steps"].as_u64(),
                "{back} after {last}"
            );
            assert!(!is_running(last["process"].as_u64().unwrap()));
        }
    });
}

/// The player misses the jump to the island. The jump is made higher in the source, and the same input
/// then lands on it.
#[test]
#[ignore = "it needs the starter game that .ci/starter builds, which then runs it"]
fn the_story_of_a_missed_jump() {
    on_a_desktop(|| {
        let (sandbox, folder) = (Sandbox::new(), std::env::var("SAFI_TEST_STARTER").unwrap());
        let [recording, state] = ["run.rec", "state.json"].map(|name| sandbox.path(name));
        let cargo_run = |words: &str| {
            let mut command = sandbox.command(env!("CARGO"));
            command
                .current_dir(&folder)
                .args(["run", "--"])
                .args(words.split(' '));
            command.arg(&recording).arg("--state").arg(&state);
            command
        };
        let player = |sandbox: &Sandbox| {
            let state = sandbox.json("state.json");
            let place =
                &crate::support::entity(&state, "Player").unwrap()["components"]["Transform"];
            serde_json::from_value::<Vec3>(place["position"].clone()).unwrap()
        };
        let keys = "--key W@10..35 --key D@40..162 --key Space@93 --key F7@175";
        crate::support::succeeded(
            cargo_run(&format!("--headless --play --frames 175 {keys} --record"))
                .output()
                .unwrap(),
        );
        assert!(player(&sandbox).y < -1.0);

        let command = cargo_run("--live --size 800x500 --resume --replay");
        let mut live = Live::start(sandbox, command);
        live.says("the run is live from here on", 1);
        let file = std::path::Path::new(&folder).join("src/game.rs");
        let source = std::fs::read_to_string(&file).unwrap();
        let line = source
            .lines()
            .position(|line| line.contains("(player.jump_speed)"))
            .unwrap()
            + 1;
        std::fs::write(
            &file,
            source.replace("(player.jump_speed)", "(player.jump_sped)"),
        )
        .unwrap();
        live.says(
            &format!("the code does not compile: src/game.rs:{line}:"),
            1,
        );
        std::fs::write(
            &file,
            source.replace("(player.jump_speed)", "(player.jump_speed * 1.4)"),
        )
        .unwrap();
        live.says("reloaded in", 1);
        xdotool("search --name starter windowfocus --sync");
        xdotool("key F6");
        live.says("the new future is adopted", 1);
        assert!(live.end());
        let place = player(&live.sandbox);
        assert!(place.x > 11.0 && place.y > 0.5, "{place}");
    });
}
