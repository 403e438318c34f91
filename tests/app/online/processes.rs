//! Real programs, over loopback.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::support::{Sandbox, assert_refused, text};

/// A program whose log is the file `name`. Dropping it kills it.
struct Running<'a>(Child, &'a Sandbox, &'a str);

impl<'a> Running<'a> {
    fn start(sandbox: &'a Sandbox, name: &'a str, words: &str) -> Self {
        let log = File::create(sandbox.path(name)).unwrap();
        Self(
            sandbox.safi(words).stderr(log).spawn().unwrap(),
            sandbox,
            name,
        )
    }

    fn log(&self) -> String {
        fs::read_to_string(self.1.path(self.2)).unwrap()
    }

    #[track_caller]
    fn wait_for(&self, words: &str) {
        let start = Instant::now();
        while !self.log().contains(words) {
            assert!(
                start.elapsed().as_secs() < 120,
                "no {words:?} in {}",
                self.log()
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn interrupt(&self) {
        Command::new("kill")
            .arg(self.0.id().to_string())
            .status()
            .unwrap();
    }

    #[track_caller]
    fn succeed(mut self) -> String {
        let (status, log) = (self.0.wait().unwrap(), self.log());
        assert!(
            status.success() && !log.contains("error"),
            "{status}: {log}"
        );
        log
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn play(sandbox: &Sandbox, address: &str) {
    let host = Running::start(
        sandbox,
        "host",
        &format!("--headless --host {address} --invite invite --record host.rec --state host.json"),
    );
    host.wait_for("hosting");
    let invite = fs::read_to_string(sandbox.path("invite")).unwrap();
    assert!(invite.starts_with("safi:127.0.0.1:") && !host.log().contains(invite.trim()));
    assert_eq!(
        sandbox
            .path("invite")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );

    let watcher = Running::start(
        sandbox,
        "watcher",
        "--headless --join invite --spectate --frames 90",
    );
    let words = "--headless --join invite --name Bo --lag 100 --loss 5 --key Space@60 --record client.rec --state client.json";
    let client = Running::start(sandbox, "client", words);
    host.wait_for("Bo has joined");
    watcher.succeed();

    let at = invite.match_indices('/').next().unwrap().0 + 5;
    let other = format!(
        "{}{}{}",
        &invite[..at],
        if &invite[at..=at] == "A" { "B" } else { "A" },
        &invite[at + 1..]
    );
    sandbox.write("other", other);
    assert_refused(
        &mut sandbox.safi("--headless --join other"),
        &["cannot join at 127.0.0.1:", "certificate"],
    );

    host.interrupt();
    host.succeed();
    assert!(client.succeed().contains("the host has ended the match"));
    assert_eq!(
        sandbox.json("host.json")["checksum"],
        sandbox.json("client.json")["checksum"]
    );
    for name in ["host", "client"] {
        let replayed = sandbox
            .safi(&format!("--headless --replay {name}.rec"))
            .output()
            .unwrap();
        assert!(
            text(&replayed.stderr).contains("frames match"),
            "{}",
            text(&replayed.stderr)
        );
    }
}

#[test]
fn a_dedicated_host_and_its_clients_end_in_the_same_state() {
    play(&Sandbox::new(), "0");
}

#[test]
fn the_same_through_a_relay() {
    let sandbox = &Sandbox::new();
    let relay = Running::start(sandbox, "relay.log", "relay 0 --invite relay");
    relay.wait_for("relaying");
    play(sandbox, "relay");
    relay.wait_for("matches: 0");
}

#[test]
fn a_wrong_command_line_says_what_is_wrong() {
    let sandbox = Sandbox::new();
    assert_refused(
        &mut sandbox.safi("--headless --host nowhere"),
        &["cannot listen at nowhere: give a port"],
    );
    assert_refused(
        &mut sandbox.safi("--headless --join safi:127.0.0.1:1/abc"),
        &["its key is cut off"],
    );
    for (words, expected) in [
        ("--join missing", "missing is no invite"),
        ("--spectate", "needs --host or --join"),
        ("--host 0 --sync-test", "does not work in a match"),
        ("--loss 101", "from 0 to 100"),
    ] {
        let output = sandbox
            .safi(&format!("--headless {words}"))
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(2) && text(&output.stderr).contains(expected),
            "{}",
            text(&output.stderr)
        );
    }
}
