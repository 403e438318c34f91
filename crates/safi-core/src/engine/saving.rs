//! Turning an engine into a save game, and a save game into its world.

use std::collections::BTreeMap;
use std::rc::Rc;

use safi_ecs::save::{Capture, OldSave};
use safi_ecs::{self as ecs, BoxError};
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::input::InputState;
use crate::save::{SaveEvent, SaveInfo, SavedGame, pack, pack_value};
use crate::{Error, InputEvent, Mode, Phase, Result};

type Migration = Rc<dyn Fn(&mut OldSave) -> Result<(), BoxError>>;

/// What the game has said about its saves.
#[derive(Default)]
pub(super) struct SaveRules {
    game: String,
    /// By rising version.
    migrations: Vec<(u32, Migration)>,
    exact_loads: u64,
}

impl SaveRules {
    fn version(&self) -> u32 {
        self.migrations.last().map_or(0, |(version, _)| *version)
    }

    fn admit(&self, info: &SaveInfo) -> Result<(), String> {
        let SaveInfo { game, version, .. } = info;
        if *game != self.game && !game.is_empty() && !self.game.is_empty() {
            return Err(format!(
                "it belongs to the game {game:?}, and this is {:?}",
                self.game
            ));
        }
        match *version <= self.version() {
            true => Ok(()),
            false => Err(format!(
                "a newer build of the game wrote it: its version is {version}, and this reads up to {}",
                self.version()
            )),
        }
    }
}

/// A save's second block.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct EnginePart {
    pub(super) in_run: bool,
    pub(super) announced: Mode,
    /// Whether each of these systems is switched off, and whether it has failed.
    pub(super) switches: BTreeMap<String, [bool; 2]>,
}

/// A game at one moment, which any thread can turn into a [`SavedGame`].
pub struct GameCapture {
    /// What the file is to say of itself. The time, the label and the thumbnail are yours to fill in.
    pub info: SaveInfo,
    pub(super) engine: EnginePart,
    pub(super) world: Capture,
}

impl GameCapture {
    /// Encodes and compresses it. The error names everything that cannot be saved.
    pub fn to_saved(&self, name: &str) -> Result<SavedGame> {
        let fail = |cause: String| Error::CannotSave {
            name: name.to_owned(),
            cause,
        };
        let world = self
            .world
            .to_bytes()
            .map_err(|error| fail(error.to_string()))?;
        let file = pack([&pack_value(&self.info), &pack_value(&self.engine), &world]);
        Ok(SavedGame::new(name, file.map_err(fail)?))
    }
}

/// What a load had to leave out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// A phrase for each thing that the save held and the game now lacks. They are logged too.
    pub dropped: Vec<String>,
}

impl Engine {
    /// Names the game in its saves, so that those of another are refused. Empty, as at first, it
    /// takes any.
    pub fn set_game_id(&mut self, id: &str) {
        id.clone_into(&mut self.save_rules.game);
    }

    /// The name that [`set_game_id`](Self::set_game_id) gave.
    pub fn game_id(&self) -> &str {
        &self.save_rules.game
    }

    /// Has `migrate` run on every save from before `version`, after those of lower versions. New
    /// saves carry the highest version given here, so start at 1, and keep every migration.
    pub fn add_migration(
        &mut self,
        version: u32,
        migrate: impl Fn(&mut OldSave) -> Result<(), BoxError> + 'static,
    ) {
        let all = &mut self.save_rules.migrations;
        all.insert(
            all.partition_point(|(known, _)| *known <= version),
            (version, Rc::new(migrate)),
        );
    }

    /// The events that would bring the devices from rest to how the simulation has them.
    pub fn held_input(&self) -> Vec<InputEvent> {
        (self.world.singleton::<InputState>()).map_or_else(Vec::new, InputState::held)
    }

    /// The quick half of saving, which is a snapshot. Call it between ticks.
    pub fn capture_game(&self) -> Result<GameCapture> {
        Ok(GameCapture {
            info: SaveInfo {
                game: self.save_rules.game.clone(),
                version: self.save_rules.version(),
                played: self.clock().fixed_elapsed(),
                ..SaveInfo::default()
            },
            engine: EnginePart {
                in_run: self.in_run(),
                announced: self.announced,
                switches: self.scheduler.switches_by_name(),
            },
            world: self.world.capture_for_save()?,
        })
    }

    /// The whole simulation as bytes. `name` is for messages.
    pub fn save_game(&self, name: &str) -> Result<SavedGame> {
        self.capture_game()?.to_saved(name)
    }

    /// Goes on exactly where a save left off: in its mode, with its keys held and its settings.
    /// Startup systems that have not run do so first. After an error nothing else has changed.
    ///
    /// Like any change between ticks, it is in no frame. In a game, use [`Edit::Load`](crate::Edit::Load).
    pub fn load_game(&mut self, save: &SavedGame) -> Result<LoadReport> {
        self.update_plan()?;
        self.run_hook(Phase::Startup, self.mode())?;
        self.scheduler.take_fault()?;
        self.save_rules.exact_loads += 1;
        self.load(save, true)
    }

    /// How often [`load_game`](Self::load_game) has been called.
    #[doc(hidden)]
    pub fn exact_loads(&self) -> u64 {
        self.save_rules.exact_loads
    }

    /// [`Edit::Load`](crate::Edit::Load).
    pub(super) fn load_for_player(&mut self, save: &SavedGame) -> Result<()> {
        let (loaded, slot) = (self.load(save, false), save.name().to_owned());
        self.note_mode_for_events();
        let event = match &loaded {
            Ok(_) => SaveEvent::Loaded(slot),
            Err(error) => SaveEvent::Failed {
                slot,
                message: error.to_string(),
            },
        };
        event.send(&mut self.world);
        loaded.map(drop)
    }

    fn load(&mut self, save: &SavedGame, exactly: bool) -> Result<LoadReport> {
        let fail = |cause: String| Error::bad_save(save.name(), cause);
        self.update_plan()?;
        let (info, part, bytes): (_, EnginePart, _) = save.unpack().map_err(fail)?;
        self.save_rules.admit(&info).map_err(fail)?;
        let mut due =
            (self.save_rules.migrations.iter()).filter(|(version, _)| *version > info.version);
        let read =
            (self.world).read_save(&bytes, |old| due.try_for_each(|(_, migrate)| migrate(old)));
        let read = read.map_err(|error| fail(error.to_string()))?;

        // Stop must have something to go back to, and hooks may set up what is outside the simulation.
        let starts_run = !self.in_run() && (part.in_run || !exactly);
        if starts_run {
            self.run_start = Some(self.try_snapshot()?);
            if part.in_run {
                self.run_hook(Phase::RunStart, Mode::Play)?;
            }
        }
        let (clock, settings) = (self.clock(), self.hold_settings());
        let input = self.world.init_singleton::<InputState>().clone();
        let start = self.run_start.as_ref().filter(|_| !starts_run);
        let start = start.map(super::Snapshot::world);
        let loaded = self.world.load(read, start);
        let mut dropped = loaded.map_err(|error: ecs::Error| fail(error.to_string()))?;
        self.change_clock(|loaded| loaded.keep_counts_of(&clock));
        let unknown = self
            .scheduler
            .set_switches_by_name(&mut self.world, &part.switches);
        dropped.extend(
            unknown.map(|name| format!("the switch of `{name}`, which is no system of this game")),
        );
        self.announced = part.announced;
        self.past.forget();
        self.forget_motion();
        if !exactly {
            self.world.set_singleton(input);
            settings(&mut self.world);
            self.set_mode(Mode::Play);
            if !part.in_run {
                self.run_hook(Phase::RunStart, Mode::Play)?;
            }
        }
        for what in &dropped {
            tracing::warn!("{}: left out {what}", save.name());
        }
        Ok(LoadReport { dropped })
    }
}
