//! Online play.

use std::ffi::{c_char, c_uint};
use std::ptr;

use safi::engine::online::Pass;
use safi::engine::{LocalPlayers, MAX_PLAYERS};
use safi::online::{MatchOptions, MatchState, Online, Roster};

use crate::error::{Result, or_zero, worked};
use crate::lent::lending;
use crate::players::{bits, number};
use crate::pointers::{In, Out, Text};
use crate::world::{WorldMut, WorldRef};

type SafiMatchState = c_uint;

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiMatchOptions {
    name: Text,
    seats: u32,
    input_delay: u32,
    spectate: bool,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiMatchStatus {
    state: SafiMatchState,
    invite: *const c_char,
    ended: *const c_char,
    recording: *const c_char,
    round_trip: f32,
    loss: f32,
    step: u32,
    rollback_depth: u32,
    rollbacks: u64,
    desyncs: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiChatLine {
    name: *const c_char,
    text: *const c_char,
}

/// A change to the world now would be this machine's alone, so it has to go as an edit.
pub(crate) fn is_between_steps(world: WorldMut) -> Result<bool> {
    Ok(Pass::of(world.unsynced()?).is_between_steps())
}

fn convert(options: &In<SafiMatchOptions>) -> Result<MatchOptions> {
    let Some(given) = options.optional() else {
        return Ok(MatchOptions::default());
    };
    let seats = if given.spectate {
        0
    } else {
        given.seats.clamp(1, u8::MAX.into()) as u8
    };
    let named = MatchOptions::named(given.name.optional("name")?.unwrap_or_default());
    Ok(named.with_seats(seats).with_input_delay(given.input_delay))
}

#[unsafe(no_mangle)]
extern "C" fn safi_match_host(
    world: WorldMut,
    address: Text,
    options: In<SafiMatchOptions>,
) -> bool {
    worked(|| {
        (world.singleton::<Online>()?).host(address.get("address")?, convert(&options)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_match_join(
    world: WorldMut,
    invite: Text,
    options: In<SafiMatchOptions>,
) -> bool {
    worked(|| {
        (world.singleton::<Online>()?).join(invite.get("invite")?, convert(&options)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_match_leave(world: WorldMut) -> bool {
    worked(|| world.singleton::<Online>().map(|online| online.leave()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_match_say(world: WorldMut, text: Text) -> bool {
    worked(|| {
        world.singleton::<Online>()?.say(text.get("text")?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_match_status(world: WorldRef, status: Out<SafiMatchStatus>) -> bool {
    worked(|| {
        let online = Online::of(world.unsynced()?);
        let (stats, recording) = (
            online.stats(),
            online.recording().map(|path| path.to_string_lossy()),
        );
        let links = stats.connections.iter();
        status.set(lending(|lent| {
            let mut lend = |text: Option<&str>| text.map_or(ptr::null(), |text| lent.text(text));
            SafiMatchStatus {
                state: match online.state() {
                    MatchState::Connecting => 1,
                    MatchState::Hosting => 2,
                    MatchState::Joined => 3,
                    MatchState::Reconnecting => 4,
                    _ => 0,
                },
                invite: lend(online.invite()),
                ended: lend(online.ended()),
                recording: lend(recording.as_deref()),
                round_trip: links
                    .clone()
                    .map(|link| link.round_trip.as_secs_f32())
                    .fold(0.0, f32::max),
                loss: links.clone().map(|link| link.loss).fold(0.0, f32::max),
                step: stats.step,
                rollback_depth: stats.rollback_depth,
                rollbacks: stats.rollbacks,
                desyncs: online.desyncs().len(),
            }
        }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_local_players(world: WorldRef) -> u32 {
    or_zero(|| {
        let here = LocalPlayers::of(world.unsynced()?);
        Ok(bits(
            (0..MAX_PLAYERS).filter(|&player| here.contains(player)),
        ))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_player_name(world: WorldRef, player: u32) -> *const c_char {
    or_zero(|| {
        let (roster, player) = (world.unsynced()?.singleton::<Roster>(), number(player)?);
        let name = roster.and_then(|roster| roster.name(player));
        Ok(name.map_or(ptr::null(), |name| lending(|lent| lent.text(name))))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_match_chat(world: WorldRef, lines: Out<SafiChatLine>, capacity: usize) -> usize {
    or_zero(|| {
        let roster = world.unsynced()?.singleton::<Roster>();
        let all = roster.into_iter().flat_map(|roster| roster.chat().rev());
        Ok(lending(|lent| {
            let convert = |(name, text)| SafiChatLine {
                name: lent.text(name),
                text: lent.text(text),
            };
            lines.fill(capacity, all.map(convert))
        }))
    })
}
