//! Tests that play the game with no window, GPU or sound.

mod bot;

use bot::Bot;
use safi::online::{Conditions, Network};
use safi::prelude::*;

use crate::app;
use crate::combat::Health;
use crate::foes::Foe;
use crate::hero::Hero;
use crate::hourglass::Hourglass;
use crate::quest::{Quest, Stage};

const PLAY_THROUGH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/play-through.rec");

fn quest(game: &Runner) -> &Quest {
    game.world().singleton().unwrap()
}

/// Each knight's health, by player.
fn healths(game: &Runner) -> Vec<u32> {
    let mut all = Vec::from_iter(game.world().read::<(&Hero, &Health)>());
    all.sort_by_key(|(hero, _)| hero.player);
    all.iter().map(|(_, health)| health.points).collect()
}

/// Steps until `is_done`, for up to five minutes of the game. Without a bot, the knight stands still.
#[track_caller]
fn play(game: &mut Runner, mut bot: Option<&mut Bot>, is_done: impl Fn(&Runner) -> bool) {
    for _ in 0..5 * 60 * 60 {
        if is_done(game) {
            return;
        }
        bot.iter_mut().for_each(|bot| bot.think(game));
        game.step(1).unwrap();
    }
    panic!(
        "it is stuck, {:?} in {}",
        quest(game).stage,
        quest(game).level
    );
}

fn descend(game: &mut Runner) -> safi::Result<()> {
    game.step(30)?;
    game.click("Descend")?.step(5)
}

/// A game in which the knight has walked into the first room and been cut down.
fn fallen() -> safi::Result<Runner> {
    let (mut game, mut bot) = (app().headless()?, Bot::default());
    descend(&mut game)?;
    play(&mut game, Some(&mut bot), |game| {
        !game.world().read::<&Foe>().is_empty()
    });
    bot.hold(&mut game, Vec::new());
    play(&mut game, None, |game| quest(game).stage == Stage::Fallen);
    game.step(90)?;
    Ok(game)
}

#[test]
fn the_recorded_play_through_wins() -> safi::Result<()> {
    let game = app().replay(PLAY_THROUGH)?;
    assert_eq!(quest(&game).stage, Stage::Won);
    assert!(!game.timeline().replay_has_differed());
    assert_eq!(Assets::of(game.world()).problems().len(), 0);
    assert_eq!(
        game.world().singleton::<Clips>().unwrap().missing().count(),
        0
    );
    Ok(())
}

#[test]
#[ignore = "it writes the recording anew, as a change to the game needs"]
fn record_the_play_through() -> safi::Result<()> {
    let options = RunOptions::from_args(["emberdeep", "--headless", "--record", PLAY_THROUGH])?;
    let folder = tempfile::tempdir()?;
    let (mut game, mut bot) = (
        app()
            .data_folder(folder.path())
            .assets("assets")
            .start(options)?,
        Bot::default(),
    );
    descend(&mut game)?;
    play(&mut game, Some(&mut bot), |game| quest(game).slain == 10);
    for _ in 0..9 {
        if game.world().singleton::<Hourglass>().unwrap().spent < 3.0 {
            bot.hold(&mut game, vec![Key::R]);
            game.step(40)?;
        } else {
            game.step(90)?;
            game.click("Rise at the last fire")?.step(30)?;
        }
        play(&mut game, Some(&mut bot), |game| {
            quest(game).stage != Stage::Delving
        });
        if quest(&game).stage == Stage::Won {
            break;
        }
    }
    bot.hold(&mut game, Vec::new());
    game.step(200)?;
    assert_eq!(quest(&game).stage, Stage::Won);
    game.finish()
}

#[test]
fn the_hourglass_undoes_a_fall_and_stays_spent() -> safi::Result<()> {
    let mut game = fallen()?;
    let fell = quest(&game).seconds;
    game.press(Key::R).step(60)?;
    assert_eq!(quest(&game).stage, Stage::Delving);
    assert!(healths(&game)[0] > 0 && quest(&game).seconds < fell - 2.0);
    assert!(game.world().singleton::<Hourglass>().unwrap().spent > 2.5);
    Ok(())
}

#[test]
fn the_fallen_rise_at_the_last_fire() -> safi::Result<()> {
    let mut game = fallen()?;
    game.click("Rise at the last fire")?.step(60)?;
    assert_eq!(
        (quest(&game).stage, healths(&game)),
        (Stage::Delving, vec![10])
    );
    assert!(game.world().read::<&Foe>().is_empty());
    Ok(())
}

#[test]
fn a_checkpoint_and_settings_outlast_the_program() -> safi::Result<()> {
    let folder = tempfile::tempdir()?;
    let start = || app().data_folder(folder.path()).headless();
    let mut game = start()?;
    game.step(5)?;
    for label in ["Settings", "High", "Back"] {
        game.click(label)?.step(5)?;
    }
    descend(&mut game)?;
    play(&mut game, Some(&mut Bot::default()), |game| {
        quest(game).notice.contains("fire")
    });
    let slain = quest(&game).slain;
    game.finish()?;

    let mut game = start()?;
    game.step(5)?;
    game.click("Continue: The Crypt")?.step(5)?;
    assert_eq!((quest(&game).slain, healths(&game)), (slain, vec![10]));
    assert_eq!(
        game.world().singleton::<Graphics>().unwrap().quality,
        Quality::High
    );
    Ok(())
}

#[test]
fn a_gamepad_brings_a_knight_who_can_raise_the_fallen() -> safi::Result<()> {
    let mut game = fallen()?;
    game.send_as(1, PlayerInput::Joined);
    play(&mut game, None, |game| healths(game)[0] > 0);
    assert_eq!(
        (quest(&game).stage, healths(&game).len()),
        (Stage::Delving, 2)
    );
    assert!(!game.world().singleton::<Hourglass>().unwrap().is_usable);
    Ok(())
}

#[test]
fn two_machines_finish_the_crypt_over_a_bad_link() -> safi::Result<()> {
    let network = Network::in_memory();
    let bad_link = network.another_machine();
    bad_link.set_conditions(Conditions::new(0.150, 0.05));
    let mut games = [
        app().network(&network).headless()?,
        app().network(&bad_link).headless()?,
    ];
    games[0].host("0", MatchOptions::default())?;
    let invite = games[0].online().invite().unwrap().to_owned();
    games[1].join(&invite, MatchOptions::default())?;

    let mut bots = [Bot::default(), Bot::default()];
    for frame in 0..3 * 60 * 60 {
        if frame == 120 {
            games[0].click("Descend")?;
        }
        for (game, bot) in games.iter_mut().zip(&mut bots) {
            bot.think(game);
            game.step(1)?;
        }
        if games.iter().all(|game| quest(game).level == "The Forge") {
            break;
        }
    }
    for game in &games {
        assert_eq!(
            (quest(game).level.as_str(), healths(game).len()),
            ("The Forge", 2)
        );
        assert!(game.online().is_in_match() && game.online().desyncs().is_empty());
    }
    Ok(())
}
