//! The thread that encodes and writes, so that the game's does not wait for the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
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
    jobs: Option<Sender<(DataFolder, Job)>>,
    outcomes: Receiver<Outcome>,
    thread: Option<JoinHandle<()>>,
    /// The jobs whose outcomes have not been taken.
    pub(crate) open: usize,
}

impl Worker {
    pub(crate) fn start() -> io::Result<Self> {
        let ((jobs, queue), (report, outcomes)) = (channel(), channel());
        let work = move || {
            // While the last capture lives, the next one copies only what has changed.
            let mut last = None;
            for (folder, job) in queue {
                _ = report.send(run(&folder, job, &mut last));
            }
        };
        Ok(Self {
            jobs: Some(jobs),
            outcomes,
            thread: Some(
                std::thread::Builder::new()
                    .name("safi saves".into())
                    .spawn(work)?,
            ),
            open: 0,
        })
    }

    pub(crate) fn add(&mut self, folder: DataFolder, job: Job) {
        let sent = self
            .jobs
            .as_ref()
            .is_some_and(|jobs| jobs.send((folder, job)).is_ok());
        self.open += usize::from(sent);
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
        self.jobs = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn make_folder_of(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all)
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
            let result = match folder.slot_path(&slot).and_then(std::fs::remove_file) {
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
