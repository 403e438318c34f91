//! Skyroll: roll a marble across islands in the sky, pick up gems and beat the ghost.
//!
//! `cargo run --example marble` opens it in the editor; press F1 to play.

mod camera;
mod ghost;
mod hud;
mod machines;
mod marble;
mod rules;
mod sounds;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use safi::prelude::*;

fn assets() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/marble/assets")
}

fn game() -> App {
    App::new()
        .title("Skyroll")
        .assets(assets())
        .add_plugin(machines::install)
        .add_plugin(marble::install)
        .add_plugin(rules::install)
        .add_plugin(camera::install)
        .add_plugin(ghost::install)
        .add_plugin(sounds::install)
        .add_plugin(hud::install)
        .scene("level.scene.json")
}

fn main() -> safi::Result<()> {
    game().run()
}
