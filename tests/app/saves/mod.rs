//! Save games, settings and bug reports.

mod bad_files;
mod builds;
mod exact;
mod game;
mod reports;
mod settings;
mod slots;
mod stored;
mod types;

use std::process::Command;

use safi::prelude::*;
use safi::save::SavedGame;

use crate::support::Sandbox;

const CHILD: &str = "SAFI_TEST_CHILD";

/// The test of this name in another process, where [`child_task`] gives it `task`.
fn child(sandbox: &Sandbox, test: &str, task: &str) -> Command {
    let mut command = sandbox.command(std::env::current_exe().unwrap());
    command.args([test, "--nocapture"]).env(CHILD, task);
    command
}

fn child_task() -> Option<String> {
    std::env::var(CHILD).ok()
}

/// An app that takes the saves of any other in these tests.
fn app() -> App {
    App::new().game_id("test")
}

fn save_of(game: &Runner) -> SavedGame {
    game.engine().save_game("test").unwrap()
}

/// A fresh run of `app` that has loaded `save`, and what was dropped.
fn loaded(app: App, save: &SavedGame) -> (Runner, Vec<String>) {
    let mut game = app.headless().unwrap();
    let report = game.engine_mut().load_game(save).unwrap();
    (game, report.dropped)
}

fn all<T: Component + Clone>(game: &Runner) -> Vec<T> {
    game.world().read::<&T>().into_iter().cloned().collect()
}

fn one<T: Component + Clone>(game: &Runner) -> T {
    game.world().singleton::<T>().unwrap().clone()
}

fn start(app: App, words: &str) -> safi::Result<Runner> {
    let words = ["game", "--headless", "--play"]
        .into_iter()
        .chain(words.split_whitespace());
    app.start(RunOptions::from_args(words)?)
}

#[track_caller]
fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}
