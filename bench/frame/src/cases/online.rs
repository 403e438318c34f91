//! A client's frame against the same game's offline.

use safi::prelude::*;
use safi_bench::party::{self, Hero, PLAYERS, Party};
use safi_bench::props;

use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[Case::new("online_frame", 5.0, frame)];

const FRAMES: u32 = 240;

/// Both sides make the draw list. Offline there is no history and no recording.
fn frame() -> Figures {
    let app = || party::with_heroes(props::app(2_000));
    let (mut party, mut sofa, mut frames) = (Party::new(app), app().headless().unwrap(), 0);
    (0..PLAYERS).for_each(|player| _ = sofa.send_as(player, PlayerInput::Joined));
    (party.games.iter_mut().chain([&mut sofa]))
        .for_each(|game| game.engine_mut().set_presenting(true));
    let online = || {
        let clients = (0..FRAMES).flat_map(|_| party.step().into_iter().skip(1));
        clients.sum::<f64>() / f64::from(FRAMES * u32::from(PLAYERS - 1))
    };
    let offline = || {
        timed(FRAMES, || {
            frames += 1;
            (0..PLAYERS).for_each(|player| party::play(&mut sofa, player, player, frames));
            sofa.step(1).unwrap();
        })
    };
    let figures = compare(11, online, offline);
    party.assert_in_sync();
    assert!(party.games[1].online().stats().rollbacks > 100);
    for game in [&party.games[1], &sofa] {
        assert_eq!(
            game.world().read::<&Hero>().iter().count(),
            usize::from(PLAYERS)
        );
    }
    figures
}
