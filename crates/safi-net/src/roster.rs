//! Who is in a match, and what they have said, as part of the simulation.

use std::collections::{BTreeMap, VecDeque};

use safi_core::ecs::{BoxError, Component, World};
use safi_core::{Edit, WorldExt};
use serde::{Deserialize, Serialize};

use crate::limits::{CHAT_CHARS, NAME_CHARS};
use crate::text::plain;

const KEPT_LINES: usize = 50;

/// The singleton that names a match's players. It is the same on every machine, and missing
/// offline, so a system takes `Option<&Roster>`.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(internal, unsaved, path = "safi::Roster")]
pub struct Roster {
    players: BTreeMap<u8, String>,
    chat: VecDeque<(String, String)>,
    senders: Vec<u8>,
}

impl Roster {
    /// Each player's number and name, in order.
    pub fn players(&self) -> impl Iterator<Item = (u8, &str)> {
        self.players
            .iter()
            .map(|(&player, name)| (player, name.as_str()))
    }

    /// A player's name, if they are in the match.
    pub fn name(&self, player: u8) -> Option<&str> {
        self.players.get(&player).map(String::as_str)
    }

    /// The last 50 lines of chat, oldest first, as a name and a text.
    pub fn chat(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.chat
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// The players of the machine whose HUD sent the latest messages. All that arrive in one step
    /// are from one machine.
    pub fn senders(&self) -> &[u8] {
        &self.senders
    }
}

/// Something that has happened in a match, in the same step on every machine. Read it with
/// `EventReader<MatchEvent>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MatchEvent {
    /// The player with this number has come, or come back.
    Joined(u8),
    /// They have left, or their connection is lost.
    Left(u8),
    /// A line of chat.
    Said {
        /// Who said it.
        name: String,
        /// One line of plain text.
        text: String,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum RosterEdit {
    /// A save leaves the roster out, so a match's first frame on each machine brings it.
    Whole(Roster),
    Joined(u8, String),
    Left(u8),
    Said(String, String),
    Senders(Vec<u8>),
}

impl RosterEdit {
    pub(crate) const KIND: &str = "safi/match/roster";

    pub(crate) fn to_edit(&self) -> Edit {
        Edit::Custom {
            kind: Self::KIND.to_owned(),
            data: serde_json::to_string(self).expect("its keys are numbers"),
        }
    }

    pub(crate) fn apply(world: &mut World, data: &str) -> Result<(), BoxError> {
        // After `init_singleton`, a rewind to before the match would leave an empty one.
        if world.singleton::<Roster>().is_none() {
            world.set_singleton(Roster::default());
        }
        let roster = world
            .singleton_mut::<Roster>()
            .ok_or("there is no roster")?;
        let event = match serde_json::from_str(data)? {
            Self::Whole(whole) => {
                *roster = whole;
                roster
                    .players
                    .values_mut()
                    .for_each(|name| *name = plain(name, NAME_CHARS));
                for (name, text) in &mut roster.chat {
                    (*name, *text) = (plain(name, NAME_CHARS), plain(text, CHAT_CHARS));
                }
                return Ok(());
            }
            Self::Senders(players) => {
                roster.senders = players;
                return Ok(());
            }
            Self::Joined(player, name) => {
                roster.players.insert(player, plain(&name, NAME_CHARS));
                MatchEvent::Joined(player)
            }
            Self::Left(player) => {
                roster.players.remove(&player);
                MatchEvent::Left(player)
            }
            Self::Said(name, text) => {
                let (name, text) = (plain(&name, NAME_CHARS), plain(&text, CHAT_CHARS));
                roster.chat.push_back((name.clone(), text.clone()));
                roster
                    .chat
                    .drain(..roster.chat.len().saturating_sub(KEPT_LINES));
                MatchEvent::Said { name, text }
            }
        };
        world.send_event(event);
        Ok(())
    }
}
