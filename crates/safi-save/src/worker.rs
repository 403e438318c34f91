//! The thread that encodes and writes, so that the game's does not wait for the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;

use safi_core::save::{GameCapture, SaveEvent, SavedGame};
use safi_core::{Error, Result};

use crate::files::{cannot_read, cannot_write};
use crate::{DataFolder, read_save, write_save};

pub(crate) enum Job {
    Save(String, Box<GameCapture>),
    Load(String),
    Delete(String),
    Settings(PathBuf, String),
}

pub(crate) enum Outcome {
    Event(SaveEvent),
    Read(SavedGame),
    Failed(String, Error),
    Nothing,
}

/// Does its jobs in order. Dropping it waits for them.
pub(crate) struct Worker {
    /// Hands a job to the thread. A browser has none, so there it does the job.
    hand_over: Box<dyn FnMut(DataFolder, Job) -> bool>,
    outcomes: Receiver<Outcome>,
    thread: Option<JoinHandle<()>>,
    /// The jobs whose outcomes have not been taken.
    pub(crate) open: usize,
}

impl Worker {
    pub(crate) fn start() -> io::Result<Self> {
        // While the last capture lives, the next one copies only what has changed.
        let ((report, outcomes), mut last) = (channel(), None);
        let mut work = move |folder, job| report.send(run(&folder, job, &mut last)).is_ok();
        let (hand_over, thread): (Box<dyn FnMut(_, _) -> _>, _) = if safi_host::IS_WEB {
            (Box::new(work), None)
        } else {
            let (jobs, queue) = channel();
            let serve = move || {
                queue
                    .into_iter()
                    .for_each(|(folder, job)| _ = work(folder, job))
            };
            let thread = std::thread::Builder::new().name("safi saves".into());
            (
                Box::new(move |folder, job| jobs.send((folder, job)).is_ok()),
                Some(thread.spawn(serve)?),
            )
        };
        Ok(Self {
            hand_over,
            outcomes,
            thread,
            open: 0,
        })
    }

    pub(crate) fn add(&mut self, folder: DataFolder, job: Job) {
        self.open += usize::from((self.hand_over)(folder, job));
    }

    pub(crate) fn next_outcome(&mut self, waits: bool) -> Option<Outcome> {
        let outcome = match waits && self.open > 0 {
            true => self.outcomes.recv().ok(),
            false => self.outcomes.try_recv().ok(),
        };
        outcome.inspect(|_| self.open -= 1)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // This closes the queue.
        self.hand_over = Box::new(|_, _| false);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn make_folder_of(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), safi_host::fs::create_dir_all)
}

fn run(folder: &DataFolder, job: Job, last: &mut Option<Box<GameCapture>>) -> Outcome {
    let (slot, result) = match job {
        Job::Save(slot, capture) => {
            let result = save(folder, &slot, last.insert(capture));
            (
                slot.clone(),
                result.map(|()| Outcome::Event(SaveEvent::Saved(slot))),
            )
        }
        Job::Load(slot) => {
            let path = folder
                .slot_path(&slot)
                .map_err(|cause| cannot_read(&slot, &cause));
            let result = path.and_then(|path| read_save(&path, &slot));
            (slot, result.map(Outcome::Read))
        }
        Job::Delete(slot) => {
            let result = match folder.slot_path(&slot).and_then(safi_host::fs::remove_file) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    Err(cannot_write(&slot, &cause))
                }
                _ => Ok(Outcome::Event(SaveEvent::Deleted(slot.clone()))),
            };
            (slot, result)
        }
        Job::Settings(path, text) => {
            let written = make_folder_of(&path)
                .and_then(|()| safi_store::replace_file(&path, text.as_bytes()));
            if let Err(cause) = written {
                tracing::error!("cannot write {}: {cause}", path.display());
            }
            return Outcome::Nothing;
        }
    };
    result.unwrap_or_else(|error| Outcome::Failed(slot, error))
}

fn save(folder: &DataFolder, slot: &str, capture: &GameCapture) -> Result<()> {
    let path = folder
        .slot_path(slot)
        .map_err(|cause| cannot_write(slot, &cause))?;
    write_capture(&path, slot, capture)
}

/// Encodes a game and writes it, in a folder that may be new. `name` is for messages.
pub(crate) fn write_capture(path: &Path, name: &str, capture: &GameCapture) -> Result<()> {
    let saved = capture.to_saved(name)?;
    make_folder_of(path).map_err(|cause| cannot_write(name, &cause))?;
    write_save(path, &saved)
}
