//! How a document's requests enter a frame. Each holds all that it needs, random numbers included,
//! so a replay repeats it exactly.
//!
//! A message is JSON inside `Edit::Custom`, because that is the form that recordings store. An undo
//! is only the word `Undo`: its operations stay in the world's history, which the document reads in
//! place. `Keep` alone carries operations, since a Stop or a seek has taken them out of the world.

use std::sync::Arc;

use safi_core::ecs::{BoxError, World};
use safi_core::{AssetPath, Edit, Engine, IntoSystems, Phase};
use safi_level::{
    EntityId, Scene, Shelved, close_scene, describe, id_prefix, open_level, open_scene_in,
    refuse_cycles, times_opened,
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::history::{self, LatestRun, Parked, Step, UndoHistory};
use super::op::Op;
use super::transaction::{Transaction, WithoutOverrides};
use crate::{Result, SceneEdit};

const KIND: &str = "safi/scene";
/// Recordings store messages, so each starts with the version of its form and a space. This is the
/// newest that this build reads, and the one that it writes. The second has edits to singletons and
/// to the order of children, has tabs, and makes a change to a prefab's part an override.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    /// All the edits or none. `seed` is random, and `step` is the same throughout a drag.
    Edit {
        step: u64,
        seed: u64,
        label: String,
        edits: Vec<SceneEdit>,
        /// The scene's own file, which no prefab may lead back to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        file: Option<AssetPath>,
        /// It goes with a change to files, so it is a step of undo even if the scene stays as it is.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        has_files: bool,
    },
    Undo,
    Redo,
    /// Makes a run's changes again, after its Stop.
    Keep {
        state: u64,
        settles: Vec<u64>,
        ops: Vec<Op>,
    },
    Open {
        origin: u64,
        path: String,
        folder: AssetPath,
        text: String,
        /// The scene that is open stays so, in another tab.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        beside: bool,
    },
    New {
        origin: u64,
    },
    /// Goes to another tab.
    Switch {
        origin: u64,
        closes: bool,
    },
    /// Replaces the scene, as a step of undo.
    Merge {
        step: u64,
        path: String,
        folder: AssetPath,
        text: String,
    },
}

impl Message {
    fn parse(data: &str) -> Result<(Self, u32), BoxError> {
        let (version, json) = data.split_once(' ').unwrap_or_default();
        match version.parse() {
            Ok(version @ 1..=VERSION) => Ok((serde_json::from_str(json)?, version)),
            Ok(0) | Err(_) => Err("it does not start with a version".into()),
            Ok(newer) => Err(format!(
                "its version {newer} is from a newer Safi: this build reads up to version {VERSION}"
            )
            .into()),
        }
    }
}

impl From<Message> for Edit {
    fn from(message: Message) -> Self {
        let json = serde_json::to_string(&message).expect("a message is plain data");
        let data = format!("{VERSION} {json}");
        Self::Custom {
            kind: KIND.to_owned(),
            data,
        }
    }
}

/// Lets an engine load scenes, fill in prefabs and take a [`Document`](crate::Document)'s edits.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScenePlugin;

impl safi_core::Plugin for ScenePlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        Ok(add_to(engine)?)
    }
}

/// Adds the [`ScenePlugin`].
pub fn install(engine: &mut Engine) -> safi_core::Result<()> {
    engine.add_plugin(ScenePlugin)
}

fn add_to(engine: &mut Engine) -> safi_core::Result<()> {
    safi_level::install(engine)?;
    engine.world_mut().init_singleton::<UndoHistory>();
    engine.on_edit(
        KIND,
        |world: &mut World, data: &str| -> Result<(), BoxError> {
            let (message, version) = Message::parse(data)?;
            world.set_singleton(WithoutOverrides(version == 1));
            let result = handle(world, message);
            world.set_singleton(WithoutOverrides(false));
            let history = UndoHistory::of(world);
            if history.in_run {
                let latest = LatestRun(history.clone());
                world.set_singleton(latest);
            }
            Ok(result?)
        },
    );
    // Stop takes this back with the rest of the run.
    let enter_run = |world: &mut World| {
        let first_level = open_level(world).cloned().unwrap_or_default();
        let (opened, history) = (times_opened(world), UndoHistory::of(world));
        (history.in_run, history.first_level, history.first_opened) = (true, first_level, opened);
    };
    engine.add_system(
        Phase::RunStart,
        enter_run
            .named("scene: mark the run")
            .in_set(safi_core::ESSENTIAL)
            .first(),
    )?;
    Ok(())
}

fn handle(world: &mut World, message: Message) -> Result<()> {
    match message {
        Message::Edit {
            step,
            seed,
            label,
            edits,
            file,
            has_files,
        } => {
            let mut transaction = Transaction::new(world);
            let mut outcome = (0u64..).zip(edits).try_for_each(|(nth, edit)| {
                transaction.request(edit, xxh3_64_with_seed(&nth.to_le_bytes(), seed))
            });
            if let Some(file) = file
                .as_ref()
                .filter(|_| transaction.forward.iter().any(Op::sets_prefab))
            {
                outcome = outcome.and_then(|()| refuse_cycles(transaction.world, file));
            }
            if outcome.is_err() {
                transaction.roll_back();
                return outcome;
            }
            keep_other_homes(&mut transaction, file.as_ref());
            if has_files || !transaction.forward.is_empty() {
                finish(transaction, step, seed, label, Vec::new());
            }
            Ok(())
        }
        Message::Undo => history::undo(world),
        Message::Redo => history::redo(world),
        Message::Keep {
            state,
            settles,
            ops,
        } => {
            const LABEL: &str = "Keep the run's changes";
            let mut transaction = Transaction::new(world);
            let errors = transaction.apply_leniently(&ops);
            keep_other_homes(&mut transaction, None);
            if !transaction.forward.is_empty() {
                finish(transaction, state, state, LABEL.to_owned(), settles);
            }
            history::in_part("done", LABEL, errors)
        }
        Message::Open {
            origin,
            path,
            folder,
            text,
            beside,
        } => {
            let left = beside.then(|| Parked::of(world)).transpose()?;
            open_scene_in(&Scene::parse(text, path)?, world, &folder)?;
            begin(world, origin);
            Arc::make_mut(&mut UndoHistory::of(world).parked).extend(left);
            Ok(())
        }
        Message::Switch { origin, closes } => history::switch(world, origin, closes),
        Message::Merge {
            step,
            path,
            folder,
            text,
        } => {
            let before = Shelved::of(world)?;
            open_scene_in(&Scene::parse(text, path)?, world, &folder)?;
            let (after, mut transaction) = (Shelved::of(world)?, Transaction::new(world));
            transaction.backward.push(Op::Scene(Arc::new(before)));
            transaction.forward.push(Op::Scene(Arc::new(after)));
            finish(
                transaction,
                step,
                step,
                "Take in the file's changes".to_owned(),
                Vec::new(),
            );
            Ok(())
        }
        Message::New { origin } => {
            close_scene(world);
            begin(world, origin);
            Ok(())
        }
    }
}

fn begin(world: &mut World, origin: u64) {
    let history = UndoHistory::of(world);
    *history = UndoHistory {
        origin,
        in_run: history.in_run,
        parked: history.parked.clone(),
        ..UndoHistory::default()
    };
}

/// Leaves only the homes of entities that are not the document's, whose file is `own`.
fn keep_other_homes(transaction: &mut Transaction<'_>, own: Option<&AssetPath>) {
    let world = &mut *transaction.world;
    let (open, opened) = (open_level(world).cloned(), times_opened(world));
    let history = UndoHistory::of(world);
    let (first, own) = (&history.first_level, own.unwrap_or(&history.first_level));
    // After Save As the world knows the document by its old name, until it really opens that file.
    let is_reopened = opened != history.first_opened && open.as_ref() == Some(first);
    // What the game spawned in the run's first level is dropped later, if Stop removes it.
    transaction.homes.retain(|id, home| {
        let home = home.as_ref().or(open.as_ref()).unwrap_or(first);
        let is_own = home == own || (home == first && !is_reopened);
        history.in_run && (!is_own || id.to_string().starts_with(&id_prefix(home)))
    });
}

fn finish(transaction: Transaction<'_>, id: u64, state: u64, label: String, settles: Vec<u64>) {
    let Transaction {
        world,
        forward,
        backward,
        homes,
        ..
    } = transaction;
    let name = |id: &EntityId| Some((id.clone(), describe(world, id.find(world)?)));
    let step = Step {
        names: homes.keys().filter_map(name).collect(),
        id,
        state,
        label,
        in_run: false,
        opened: times_opened(world),
        forward,
        backward,
        settles,
        homes,
    };
    UndoHistory::of(world).push(step);
}
