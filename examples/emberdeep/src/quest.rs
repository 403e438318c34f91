//! The game as a whole: from the camp down to the Warden, or back to the last fire.

use safi::prelude::*;

use crate::combat::Health;
use crate::hero::Hero;

pub(crate) const CAMP: &str = "camp.scene.json";
const FIRST_LEVEL: &str = "crypt.scene.json";
/// The one save slot.
pub(crate) const CHECKPOINT: &str = "checkpoint";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    Camp,
    Delving,
    Fallen,
    Won,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Quest {
    pub(crate) stage: Stage,
    /// Seconds in this stage, whatever the time scale.
    pub(crate) waited: f32,
    pub(crate) level: String,
    pub(crate) seconds: f32,
    pub(crate) slain: u32,
    pub(crate) notice: String,
    /// The `seconds` at which the notice was given.
    pub(crate) noticed: f32,
}

impl Quest {
    pub(crate) fn turn_to(&mut self, stage: Stage) {
        (self.stage, self.waited) = (stage, 0.0);
    }

    pub(crate) fn announce(&mut self, notice: &str) {
        (self.notice, self.noticed) = (notice.to_owned(), self.seconds);
    }
}

/// Where the knights enter a level, with that level's name. The camp has none.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Start(String);

/// What a menu can ask of the game.
#[derive(Component, Clone, Serialize, Deserialize)]
pub(crate) enum Order {
    Descend,
    /// From the last checkpoint.
    Continue,
    ReturnToCamp,
}

/// The player who says where the party goes. Offline anyone may.
pub(crate) fn leader(roster: &Roster) -> Option<u8> {
    roster.players().map(|(player, _)| player).min()
}

/// Online an order may come late, so each counts only in its own stage.
pub(crate) fn obey(
    mut orders: EventReader<Order>,
    (quest, roster): (&mut Quest, Option<&Roster>),
    mut levels: Levels,
    mut saves: Saves,
) {
    let leads = roster
        .is_none_or(|roster| leader(roster).is_some_and(|one| roster.senders().contains(&one)));
    let Some(order) = orders
        .read()
        .last()
        .filter(|_| leads && levels.loading().is_none())
    else {
        return;
    };
    match (order, quest.stage) {
        (Order::Descend, Stage::Camp) => levels.change_to(FIRST_LEVEL),
        (Order::Continue, Stage::Camp | Stage::Fallen) => saves.load(CHECKPOINT),
        (Order::ReturnToCamp, _) => levels.change_to(CAMP),
        _ => return,
    }
    quest.waited = 0.0;
}

/// Without a checkpoint, the fallen start the level again.
pub(crate) fn do_without_saves(
    mut events: EventReader<SaveEvent>,
    quest: &mut Quest,
    mut levels: Levels,
) {
    if events
        .read()
        .any(|event| matches!(event, SaveEvent::Failed { .. }))
    {
        match levels
            .current()
            .cloned()
            .filter(|_| quest.stage == Stage::Fallen)
        {
            Some(level) => levels.change_to(level),
            None => quest.announce("The game could not be saved"),
        }
    }
}

pub(crate) fn enter(
    starts: Query<&Start, Added<Start>>,
    (quest, rewind): (&mut Quest, &mut Rewind),
    mut saves: Saves,
) {
    for Start(name) in &starts {
        rewind.forget();
        if name.is_empty() {
            *quest = Quest::default();
            continue;
        }
        quest.turn_to(Stage::Delving);
        quest.announce(name);
        quest.level.clone_from(name);
        saves.save_with_label(CHECKPOINT, name);
    }
}

pub(crate) fn keep_score(dt: Dt, heroes: Query<&Health, With<Hero>>, quest: &mut Quest) {
    let are_all_down = !heroes.is_empty() && heroes.iter().all(|health| health.points == 0);
    match quest.stage {
        Stage::Delving if are_all_down => quest.turn_to(Stage::Fallen),
        Stage::Delving => quest.seconds += dt.seconds(),
        // Someone has joined.
        Stage::Fallen if !are_all_down => quest.turn_to(Stage::Delving),
        _ => {}
    }
}

pub(crate) fn count_the_wait(time: &Time, quest: &mut Quest) {
    quest.waited += time.delta;
}
