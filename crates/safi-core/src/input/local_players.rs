//! Which players sit at this machine.

use safi_ecs::source::{Read, Source};
use safi_ecs::{self as ecs, SystemParam, World};

use super::MAX_PLAYERS;
use crate::online::Pass;

/// A system parameter for `Late` and later phases: the players who sit at this machine. Offline,
/// and for a spectator, that is all of them.
///
/// It differs from machine to machine, so a system that takes it may not write the simulation.
#[derive(Clone, Copy, Debug)]
pub struct LocalPlayers {
    remote: u16,
}

impl LocalPlayers {
    /// The same for a HUD. A system that can write the simulation is told that all are here.
    pub fn of(world: &World) -> Self {
        let remote = Pass::of(world).remote_players;
        Self { remote }
    }

    /// Whether a player is here.
    pub fn contains(self, player: u8) -> bool {
        player < MAX_PLAYERS && self.remote & 1 << player == 0
    }

    /// The lowest number among them: the player whom a single camera should follow.
    pub fn first(self) -> u8 {
        self.remote.trailing_ones() as u8
    }
}

impl SystemParam for LocalPlayers {
    type Source = Read<Pass>;
    type Setup = ();
    type Item<'w> = Self;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        crate::transform::for_the_picture(world, "LocalPlayers")
    }

    fn build<'w>(pass: <Self::Source as Source>::Item<'w>, (): &'w ()) -> Self {
        let remote = pass.remote_players;
        Self { remote }
    }
}
