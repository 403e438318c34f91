//! Online play: a match of up to eight players, with prediction and rollback.
//!
//! A game needs none of this to be played online, since `--host` and `--join` do it all. Menus use
//! [`Online`], gameplay may read the [`Roster`], and tests use [`Network::in_memory`].

mod controls;
mod error;
mod identity;
mod invite;
pub mod limits;
mod options;
mod protocol;
mod relay;
mod roster;
mod session;
mod status;
mod text;
mod transport;

pub use error::MatchError;
pub use options::MatchOptions;
#[doc(hidden)]
pub use protocol::trial::read_packets;
pub use relay::Relay;
pub use roster::{MatchEvent, Roster};
#[doc(hidden)]
pub use session::{Ending, Match, Setup};
#[doc(hidden)]
pub use status::Request;
pub use status::{Connection, MatchState, NetStats, Online};
pub use transport::{Conditions, Network};

use safi_core::ecs::BoxError;
use safi_core::{Engine, Plugin};

/// Adds the [`Online`] singleton, and lets the engine run a match's frames, live or recorded.
#[derive(Clone, Copy, Debug, Default)]
pub struct NetPlugin;

impl Plugin for NetPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        engine.world_mut().init_singleton::<Online>();
        safi_core::save::saveable::<MatchEvent>();
        engine.on_edit(roster::RosterEdit::KIND, roster::RosterEdit::apply);
        Ok(())
    }
}
