//! A real X server for each test that opens a window.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use safi::Runner;

use crate::support::{Sandbox, succeeded};

const INSIDE: &str = "SAFI_TEST_DESKTOP";
/// Far more frames than any event takes to arrive.
const PATIENCE: u32 = 600;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Not `kill()`: only a polite signal has it remove its lock file.
        let _ = Command::new("sh")
            .arg("-c")
            .arg(format!("kill {}", self.0.id()))
            .status();
        let _ = self.0.wait();
    }
}

/// Runs the calling test again in a process of its own on a new desktop, and there runs `test`.
/// A process can only ever connect to one.
pub(crate) fn on_a_desktop(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut server = Command::new("Xvfb");
    server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24".split(' '));
    let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut server = Server(server.expect("Xvfb is missing: run `cargo xtask setup`"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap())
        .read_line(&mut number)
        .unwrap();

    let sandbox = Sandbox::new();
    let mut again = sandbox.command(std::env::current_exe().unwrap());
    again.args([
        "--include-ignored",
        "--exact",
        std::thread::current().name().unwrap(),
    ]);
    again
        .env(INSIDE, "1")
        .env("DISPLAY", format!(":{}", number.trim()));
    assert!(succeeded(again.output().unwrap()).contains("1 passed"));
}

/// Acts as a user on the desktop's one window, which `WINDOW` stands for.
pub(crate) fn xdotool(words: &str) -> String {
    let run = |words: &str| {
        let output = Command::new("xdotool").args(words.split(' ')).output();
        succeeded(output.expect("xdotool is missing: run `cargo xtask setup`"))
    };
    match words.contains("WINDOW") {
        true => run(&words.replace("WINDOW", run("search --name Safi").trim())),
        false => run(words),
    }
}

/// Ticks until something is so.
#[track_caller]
pub(crate) fn tick_until(runner: &mut Runner, mut is_so: impl FnMut(&mut Runner) -> bool) {
    for _ in 0..PATIENCE {
        runner.tick().unwrap();
        if is_so(runner) {
            return;
        }
    }
    panic!("it was still not so after {PATIENCE} frames");
}
