//! Tests that play the game with no window, GPU or sound.

use safi::prelude::*;

use super::app;
use super::game::{Coin, Player, Score};

fn coins_left(game: &Runner) -> usize {
    game.world().singleton::<Score>().unwrap().coins_left
}

#[test]
fn walking_forward_collects_a_coin() -> safi::Result<()> {
    let mut game = app().headless()?;
    game.step(30)?;
    let at_first = coins_left(&game);
    game.press(Key::W).step(30)?;
    assert_eq!(coins_left(&game), at_first - 1);
    Ok(())
}

#[test]
fn the_last_coin_wins_and_the_menu_starts_again() -> safi::Result<()> {
    let mut game = app().headless()?;
    game.step(1)?;
    let world = game.world();
    let player = world
        .read_filtered::<Entity, With<Player>>()
        .single()
        .unwrap();
    let coins = world.read_filtered::<&GlobalTransform, With<Coin>>();
    let places: Vec<_> = coins.iter().map(GlobalTransform::position).collect();

    for &place in &places {
        game.world_mut()
            .insert(player, Transform::from_position(place))?;
        game.step(5)?;
    }
    assert_eq!(coins_left(&game), 0);
    game.click("Play again")?.step(5)?;
    assert_eq!(coins_left(&game), places.len());
    Ok(())
}
