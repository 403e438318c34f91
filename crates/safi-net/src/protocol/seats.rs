//! Which machine has which player.

use safi_core::Binding;
use safi_core::glam::Vec2;
use safi_core::online::BindingTable;

use crate::invite::Secret;
use crate::limits::PLAYERS;

const BINDINGS_AN_ACTION: usize = 16;
/// The most that a pixel of the mouse's motion may be worth.
const MOUSE_SCALE: f32 = 1000.0;

struct Taken {
    token: Secret,
    name: String,
    seat: u8,
    is_connected: bool,
}

/// By player. One whose connection is lost is kept for its machine until no other is vacant.
#[derive(Default)]
pub(super) struct Seats([Option<Taken>; PLAYERS as usize]);

impl Seats {
    /// Gives a machine's seat a player, and says whether that is new to the match.
    pub(super) fn take(&mut self, token: Secret, name: &str, seat: u8) -> Option<(u8, bool)> {
        let rank = |taken: &Option<Taken>| match taken {
            Some(old) if old.token == token && old.seat == seat => Some(0),
            Some(old) if old.is_connected => None,
            // A program that has crashed comes back with another token.
            Some(old) if old.name == name && old.seat == seat && !name.is_empty() => Some(1),
            None => Some(2),
            Some(_) => Some(3),
        };
        let ranked = (0..)
            .zip(&self.0)
            .filter_map(|(player, taken)| Some((rank(taken)?, player)));
        let (_, player): (u8, u8) = ranked.min()?;
        let (name, is_connected) = (name.to_owned(), true);
        let old = self.0[usize::from(player)].replace(Taken {
            token,
            name,
            seat,
            is_connected,
        });
        Some((player, old.is_none_or(|old| !old.is_connected)))
    }

    pub(super) fn players_of(&self, token: Secret) -> Vec<u8> {
        let is_theirs = |taken: &Taken| taken.is_connected && taken.token == token;
        (0..)
            .zip(&self.0)
            .filter(|(_, taken)| taken.as_ref().is_some_and(is_theirs))
            .map(|one| one.0)
            .collect()
    }

    pub(super) fn vacate(&mut self, player: u8, may_return: bool) {
        let taken = &mut self.0[usize::from(player)];
        taken.take_if(|_| !may_return);
        taken.iter_mut().for_each(|kept| kept.is_connected = false);
    }

    /// What the roster calls a player.
    pub(super) fn name(&self, player: u8) -> String {
        match &self.0[usize::from(player)] {
            Some(own) if !own.name.is_empty() && own.seat == 0 => own.name.clone(),
            Some(own) if !own.name.is_empty() => format!("{} {}", own.name, own.seat + 1),
            _ => format!("Player {}", player + 1),
        }
    }
}

/// Keeps a player's bindings to the host's actions, and their sticks to the host's scales, since a
/// larger scale would be a faster hero.
pub(super) fn fair(mut table: BindingTable, hosts: &BindingTable) -> BindingTable {
    let stick_scale = |binding: &Binding| match *binding {
        Binding::Axis { scale, .. } => Vec2::splat(scale.abs()),
        Binding::Stick { scale, .. } => scale.abs(),
        _ => Vec2::ONE,
    };
    let within = |scale: Vec2, most: Vec2| match scale.is_finite() {
        true => scale.min(most).max(-most),
        false => Vec2::ZERO,
    };
    table.retain(|action, _| hosts.contains_key(action));
    for (action, bindings) in &mut table {
        let most = hosts[action]
            .iter()
            .map(stick_scale)
            .reduce(Vec2::max)
            .unwrap_or(Vec2::ONE);
        bindings.truncate(BINDINGS_AN_ACTION);
        for binding in bindings {
            match binding {
                Binding::Axis { scale, .. } => *scale = within(Vec2::splat(*scale), most).x,
                Binding::Stick { scale, .. } => *scale = within(*scale, most),
                Binding::Mouse { scale } | Binding::Wheel { scale } => {
                    *scale = within(*scale, Vec2::splat(MOUSE_SCALE))
                }
                _ => {}
            }
        }
    }
    table
}
