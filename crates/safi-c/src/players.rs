//! Input for one of several players.

use safi::engine::{Actions, Bindings, Input, MAX_PLAYERS, PlayerInput, Rumble};

use crate::app::{SafiApp, between_ticks};
use crate::error::{Result, or_zero, worked};
use crate::input::{SafiAxis, SafiButton, axis, button};
use crate::pointers::{Out, Text};
use crate::world::{WorldMut, WorldRef};

pub(crate) fn number(player: u32) -> Result<u8> {
    let known = u8::try_from(player)
        .ok()
        .filter(|&player| player < MAX_PLAYERS);
    Ok(known.ok_or_else(|| {
        format!("there is no player {player}: they are numbered below {MAX_PLAYERS}")
    })?)
}

fn actions<'a>(world: WorldRef, player: u32) -> Result<Actions<'a>> {
    Ok(Actions::of(world.unsynced()?).player(number(player)?))
}

pub(crate) fn bits(players: impl Iterator<Item = u8>) -> u32 {
    players.fold(0, |bits, player| bits | 1 << player)
}

#[unsafe(no_mangle)]
extern "C" fn safi_players(world: WorldRef, joined: Out<u32>, left: Out<u32>) -> u32 {
    let [present, came, gone] = or_zero(|| {
        let input = Input::of(world.unsynced()?);
        Ok([
            bits(input.players()),
            bits(input.joined()),
            bits(input.left()),
        ])
    });
    joined.set(came);
    left.set(gone);
    present
}

#[unsafe(no_mangle)]
extern "C" fn safi_seats(world: WorldRef) -> u32 {
    or_zero(|| Ok(bits(Actions::of(world.unsynced()?).seats())))
}

#[unsafe(no_mangle)]
extern "C" fn safi_player_held(world: WorldRef, player: u32, action: Text) -> bool {
    or_zero(|| Ok(actions(world, player)?.held(action.get("action")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_player_pressed(world: WorldRef, player: u32, action: Text) -> bool {
    or_zero(|| Ok(actions(world, player)?.pressed(action.get("action")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_player_released(world: WorldRef, player: u32, action: Text) -> bool {
    or_zero(|| Ok(actions(world, player)?.released(action.get("action")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_player_vector(
    world: WorldRef,
    player: u32,
    action: Text,
    vector: Out<[f32; 2]>,
) {
    vector.set(or_zero(|| {
        Ok(actions(world, player)?.vector(action.get("action")?).into())
    }));
}

#[unsafe(no_mangle)]
extern "C" fn safi_player_rebind(
    world: WorldMut,
    player: u32,
    action: Text,
    code: SafiButton,
) -> bool {
    worked(|| {
        let (player, action, button) = (
            number(player)?,
            action.get("action")?.to_owned(),
            button(code)?,
        );
        world.change(move |world| {
            world
                .init_singleton::<Bindings>()
                .rebind_for(player, &action, button);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_player_rumble(
    world: WorldMut,
    player: u32,
    strength: f32,
    seconds: f32,
) -> bool {
    worked(|| {
        world
            .singleton::<Rumble>()?
            .play(number(player)?, strength, seconds);
        Ok(())
    })
}

fn send(app: &Out<SafiApp>, player: u32, input: PlayerInput) -> Result {
    let player = number(player)?;
    between_ticks(app, |runner| {
        runner.send_as(player, input);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_player_connect(app: Out<SafiApp>, player: u32, connected: bool) -> bool {
    worked(|| {
        send(
            &app,
            player,
            if connected {
                PlayerInput::Joined
            } else {
                PlayerInput::Left
            },
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_player_button(
    app: Out<SafiApp>,
    player: u32,
    code: SafiButton,
    down: bool,
) -> bool {
    worked(|| {
        send(
            &app,
            player,
            if down {
                PlayerInput::Down
            } else {
                PlayerInput::Up
            }(button(code)?),
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_player_axis(
    app: Out<SafiApp>,
    player: u32,
    code: SafiAxis,
    value: f32,
) -> bool {
    worked(|| send(&app, player, PlayerInput::Axis(axis(code)?, value)))
}
