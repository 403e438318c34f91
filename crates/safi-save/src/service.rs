//! Carrying out a game's requests, and telling it what came of them.

use std::path::Path;

use safi_core::save::{GameCapture, SaveEvent, SaveRequest, Thumbnail};
use safi_core::{Edit, Engine, Error, Result};

use crate::files::{cannot_write, unix_milliseconds};
use crate::worker::{Job, Outcome, Worker, write_capture};
use crate::{DataFolder, PlayerSettings, SaveSlots};

pub(crate) const EVENT_EDIT: &str = "safi/saves/event";

/// The saves and loads of one engine that are under way. It is an extension of the engine, which
/// the program around that drives.
#[derive(Default)]
pub struct SaveService {
    worker: Option<Worker>,
    /// Those of the last frame, which wait for its picture.
    held: Vec<Job>,
    /// What did not need the worker.
    outcomes: Vec<Outcome>,
    wants_report: bool,
}

fn capture(engine: &Engine, label: String) -> Result<GameCapture> {
    let mut capture = engine.capture_game()?;
    (capture.info.label, capture.info.unix_milliseconds) = (label, unix_milliseconds());
    Ok(capture)
}

impl SaveService {
    pub(crate) fn request(engine: &mut Engine, request: SaveRequest) {
        let job = match request {
            SaveRequest::Save { slot, label } => match capture(engine, label) {
                Ok(capture) => Job::Save(slot, Box::new(capture)),
                Err(error) => {
                    return engine
                        .extension_mut::<Self>()
                        .outcomes
                        .push(Outcome::Failed(slot, error));
                }
            },
            SaveRequest::Load(slot) => Job::Load(slot),
            SaveRequest::Delete(slot) => Job::Delete(slot),
            _ => return engine.extension_mut::<Self>().wants_report = true,
        };
        engine.extension_mut::<Self>().held.push(job);
        engine.world_mut().init_singleton::<SaveSlots>().is_busy = true;
    }

    /// Whether the last frame has asked for a save, which could use its picture.
    pub fn wants_thumbnail(engine: &Engine) -> bool {
        let held = engine
            .extension::<Self>()
            .into_iter()
            .flat_map(|service| &service.held);
        held.into_iter().any(|job| matches!(job, Job::Save(..)))
    }

    /// Starts what the last frame asked for. If nobody calls it, the next frame does, with no picture.
    pub fn start_jobs(engine: &mut Engine, thumbnail: Option<&Thumbnail>) {
        for mut job in std::mem::take(&mut engine.extension_mut::<Self>().held) {
            if let Job::Save(_, capture) = &mut job {
                capture.info.thumbnail = thumbnail.cloned();
            }
            Self::start(engine, job);
        }
    }

    pub(crate) fn start(engine: &mut Engine, job: Job) {
        let folder = engine.world_mut().init_singleton::<DataFolder>().clone();
        let service = engine.extension_mut::<Self>();
        match service.worker.take().map_or_else(Worker::start, Ok) {
            Ok(worker) => service.worker.insert(worker).add(folder, job),
            Err(cause) => {
                let error = cannot_write("the game", &cause);
                service.outcomes.push(Outcome::Failed(String::new(), error));
            }
        }
    }

    fn take_outcomes(&mut self, waits: bool) -> Vec<Outcome> {
        let done = std::iter::from_fn(|| self.worker.as_mut()?.next_outcome(waits));
        let done: Vec<_> = done.collect();
        self.outcomes.extend(done);
        std::mem::take(&mut self.outcomes)
    }

    /// Adds an edit for each job that is done.
    pub(crate) fn announce(engine: &mut Engine, waits: bool, edits: &mut Vec<Edit>) {
        Self::start_jobs(engine, None);
        let service = engine.extension_mut::<Self>();
        let outcomes = service.take_outcomes(waits);
        if outcomes.is_empty() {
            return;
        }
        let is_busy = service
            .worker
            .as_ref()
            .is_some_and(|worker| worker.open > 0);
        let folder = engine.world_mut().init_singleton::<DataFolder>().clone();
        let slots = engine.world_mut().init_singleton::<SaveSlots>();
        slots.is_busy = is_busy;
        for outcome in outcomes {
            let event = match outcome {
                Outcome::Nothing => continue,
                Outcome::Read(save) => {
                    edits.push(Edit::Load(save));
                    continue;
                }
                Outcome::Event(event) => event,
                Outcome::Failed(slot, error) => {
                    tracing::error!("{error}");
                    let message = error.to_string();
                    SaveEvent::Failed { slot, message }
                }
            };
            slots.look_again_in(folder.clone());
            edits.extend(serde_json::to_string(&event).map(|data| Edit::Custom {
                kind: EVENT_EDIT.to_owned(),
                data,
            }));
        }
    }

    /// Whether the game has [asked for a bug report](safi_core::save::Saves::report_bug) since the
    /// last call. Only the program has the frames to write one from.
    pub fn take_report_request(engine: &mut Engine) -> bool {
        std::mem::take(&mut engine.extension_mut::<Self>().wants_report)
    }

    /// Sends the game an event in its next live frame.
    pub fn tell(engine: &mut Engine, event: SaveEvent) {
        engine
            .extension_mut::<Self>()
            .outcomes
            .push(Outcome::Event(event));
    }

    /// Saves the game in a file now, on this thread, and makes its folder if need be.
    pub fn save_now(engine: &Engine, path: &Path, thumbnail: Option<Thumbnail>) -> Result<()> {
        let (name, mut capture) = (path.display().to_string(), capture(engine, String::new())?);
        capture.info.thumbnail = thumbnail;
        write_capture(path, &name, &capture)
    }

    /// Waits until every save and setting is on the disk. Gives the failures that the game has not
    /// been told of.
    pub fn finish(engine: &mut Engine) -> Vec<Error> {
        Self::start_jobs(engine, None);
        PlayerSettings::write_if_changed(engine);
        let outcomes = engine.extension_mut::<Self>().take_outcomes(true);
        let failure = |outcome| match outcome {
            Outcome::Failed(_, error) => Some(error),
            _ => None,
        };
        outcomes.into_iter().filter_map(failure).collect()
    }
}
