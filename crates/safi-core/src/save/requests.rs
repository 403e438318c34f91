//! How systems ask for saves and loads, and hear what came of them.

use safi_ecs::{self as ecs, Component, SystemParam, World, source};
use serde::{Deserialize, Serialize};

use crate::{Edit, WorldExt};

/// Something to do with a slot, once the frame is over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SaveRequest {
    /// Writes the game as the frame leaves it.
    Save {
        /// Any text of 1 to 64 characters.
        slot: String,
        /// For [`SaveInfo::label`](super::SaveInfo::label).
        label: String,
    },
    /// Reads this slot, and loads it in a later frame.
    Load(String),
    /// Deletes this slot.
    Delete(String),
    /// Writes the last minute as a recording, if the program keeps it.
    ReportBug,
}

impl SaveRequest {
    const EDIT_KIND: &str = "safi/saves/request";

    /// The request as an edit, for a menu. The program takes it out of the frame and carries it out.
    pub fn to_edit(&self) -> Edit {
        Edit::Custom {
            kind: Self::EDIT_KIND.to_owned(),
            data: serde_json::to_string(self).expect("text is always valid in JSON"),
        }
    }

    /// The reverse of [`to_edit`](Self::to_edit).
    pub fn from_edit(edit: &Edit) -> Option<Self> {
        match edit {
            Edit::Custom { kind, data } if kind == Self::EDIT_KIND => {
                serde_json::from_str(data).ok()
            }
            _ => None,
        }
    }
}

/// What came of a [`SaveRequest`]. Read it with `EventReader<SaveEvent>`. It is recorded, so a
/// replay has it in the same frame and touches no file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SaveEvent {
    /// This slot is on the disk, whole.
    Saved(String),
    /// The world is now what this slot held.
    Loaded(String),
    /// This slot is gone.
    Deleted(String),
    /// A bug report is in the file with this path.
    Reported(String),
    /// The game and the slot are as they were.
    Failed {
        /// The slot.
        slot: String,
        /// Why, in words for the player.
        message: String,
    },
}

impl SaveEvent {
    /// Sends it to systems, and notes it for menus.
    pub fn send(self, world: &mut World) {
        world.init_singleton::<SaveRequests>().1 = Some(self.clone());
        world.send_event(self);
    }
}

/// What the latest tick asked for, and the last event in it. Frames that are run again ask again, so
/// the program acts on them only after a live one.
#[derive(Component, Default)]
#[component(transient, path = "safi::SaveRequests")]
pub struct SaveRequests(pub(crate) Vec<SaveRequest>, pub(crate) Option<SaveEvent>);

/// A system parameter that saves and loads the game, by the names of slots. Each call is carried
/// out after the frame, in order, and answered by a [`SaveEvent`].
pub struct Saves<'w>(&'w mut SaveRequests);

impl<'w> Saves<'w> {
    /// The same for code that holds the world.
    pub fn of(world: &'w mut World) -> Self {
        Self(world.init_singleton())
    }

    /// Asks for any of what follows.
    pub fn request(&mut self, request: SaveRequest) {
        self.0.0.push(request);
    }

    /// Saves the game as it is at the end of this frame, in place of what the slot holds.
    pub fn save(&mut self, slot: &str) {
        self.save_with_label(slot, "");
    }

    /// The same, with some text for a menu to show.
    pub fn save_with_label(&mut self, slot: &str, label: &str) {
        let (slot, label) = (slot.to_owned(), label.to_owned());
        self.request(SaveRequest::Save { slot, label });
    }

    /// Goes on from what the slot holds.
    pub fn load(&mut self, slot: &str) {
        self.request(SaveRequest::Load(slot.to_owned()));
    }

    /// Deletes a slot.
    pub fn delete(&mut self, slot: &str) {
        self.request(SaveRequest::Delete(slot.to_owned()));
    }

    /// Writes the last minute as a bug report, if the program keeps it.
    pub fn report_bug(&mut self) {
        self.request(SaveRequest::ReportBug);
    }

    /// Takes what the last tick asked for, and the last event in it. The program does this after
    /// each live frame.
    pub fn take(world: &mut World) -> (Vec<SaveRequest>, Option<SaveEvent>) {
        let SaveRequests(requests, event) = std::mem::take(world.init_singleton());
        (requests, event)
    }
}

impl SystemParam for Saves<'_> {
    type Source = source::Write<SaveRequests>;
    type Setup = ();
    type Item<'w> = Saves<'w>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        world.init_singleton::<SaveRequests>();
        world.expect_saves();
        Ok(())
    }

    fn build<'w>(requests: <Self::Source as source::Source>::Item<'w>, (): &'w ()) -> Saves<'w> {
        Saves(requests)
    }
}
