//! A save and a settings file of format 1, which every later build must open.

use std::path::Path;

use safi::prelude::*;
use safi::save::read_save;

use super::game::{Tally, game};
use super::{all, app, loaded, one};
use crate::support::Sandbox;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/app/saves/stored");

#[test]
fn a_save_of_format_1_opens_whole_and_goes_on() {
    let save = read_save(&Path::new(FOLDER).join("1.save"), "1.save").unwrap();
    let (mut game, mut dropped) = loaded(game(0), &save);
    dropped.retain(|what| !what.contains("caches of physics"));
    assert_eq!(dropped, [""; 0]);
    let (tally, bodies) = (one::<Tally>(&game), all::<Body>(&game).len());
    let state = (
        game.engine().clock().steps(),
        tally.mixed,
        tally.contacts,
        bodies,
    );
    assert_eq!(state, (90, 10_011_003_151_244_505_493, 18, 14));
    game.step(60).unwrap();
    assert!(one::<Tally>(&game).contacts > tally.contacts);
}

#[test]
fn a_settings_file_of_format_1_applies() {
    let sandbox = Sandbox::new();
    std::fs::copy(
        Path::new(FOLDER).join("settings.json"),
        sandbox.path("settings.json"),
    )
    .unwrap();
    let app = app().data_folder(sandbox.path("")).keep_settings();
    let game = app.bind("walk", Key::W).headless().unwrap();
    assert_eq!(one::<Bindings>(&game).of("walk"), [Key::K.into()]);
    assert_eq!(one::<Mixer>(&game).master.volume, 0.3);
    assert!(one::<WindowOptions>(&game).fullscreen);
}
