//! How a document's requests enter a frame. Each holds all that it needs, random numbers included,
//! so a replay repeats it exactly.

use safi_core::ecs::{BoxError, World};
use safi_core::{AssetPath, Edit, Engine, IntoSystems, Phase};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::history::{self, History, LatestRun, Step};
use super::op::{Editor, Op};
use crate::error::Result;
use crate::{Scene, SceneEdit};

const KIND: &str = "safi/scene";
/// Recordings store messages, so each starts with the version of their form.
const VERSION: &str = "1 ";

#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    /// All the edits or none. `seed` is random, and `step` is the same throughout a drag.
    Edit {
        step: u64,
        seed: u64,
        label: String,
        edits: Vec<SceneEdit>,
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
    },
    New {
        origin: u64,
    },
}

impl From<Message> for Edit {
    fn from(message: Message) -> Self {
        let json = serde_json::to_string(&message).expect("a message is plain data");
        let data = format!("{VERSION}{json}");
        Self::Custom {
            kind: KIND.to_owned(),
            data,
        }
    }
}

pub(crate) fn install(engine: &mut Engine) -> safi_core::Result<()> {
    engine.world_mut().init_singleton::<History>();
    engine.on_edit(
        KIND,
        |world: &mut World, data: &str| -> Result<(), BoxError> {
            let json = data
                .strip_prefix(VERSION)
                .ok_or("it is from another version of Safi")?;
            let result = handle(world, serde_json::from_str(json)?);
            let history = world.init_singleton::<History>();
            if history.in_run {
                let latest = LatestRun(history.clone());
                world.set_singleton(latest);
            }
            Ok(result?)
        },
    );
    // Stop takes this back with the rest of the run.
    let enter_run = |history: &mut History| history.in_run = true;
    engine.add_system(
        Phase::RunStart,
        enter_run.named("scene: mark the run").first(),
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
        } => {
            let mut editor = Editor::new(world);
            for (nth, edit) in (0u64..).zip(edits) {
                if let Err(error) =
                    editor.request(edit, xxh3_64_with_seed(&nth.to_le_bytes(), seed))
                {
                    editor.roll_back();
                    return Err(error);
                }
            }
            finish(editor, step, seed, label, Vec::new());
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
            let mut editor = Editor::new(world);
            let errors = editor.apply_leniently(&ops);
            finish(editor, state, state, LABEL.to_owned(), settles);
            history::in_part("done", LABEL, errors)
        }
        Message::Open {
            origin,
            path,
            folder,
            text,
        } => {
            Scene::parse(text, path)?.open_from(world, &folder)?;
            begin(world, origin);
            Ok(())
        }
        Message::New { origin } => {
            crate::file::close(world);
            begin(world, origin);
            Ok(())
        }
    }
}

fn begin(world: &mut World, origin: u64) {
    let history = world.init_singleton::<History>();
    *history = History {
        origin,
        in_run: history.in_run,
        ..History::default()
    };
}

/// An edit that changed nothing leaves no step.
fn finish(editor: Editor<'_>, id: u64, state: u64, label: String, settles: Vec<u64>) {
    let Editor {
        world,
        forward,
        backward,
        ..
    } = editor;
    if !forward.is_empty() {
        let step = Step {
            id,
            state,
            label,
            in_run: false,
            forward,
            backward,
            settles,
        };
        world.init_singleton::<History>().push(step);
    }
}
