//! What a document hands to its successor in a live reload. The undo history goes with the world.

use std::collections::HashMap;
use std::sync::Arc;

use safi_core::{AssetPath, Engine};
use serde::{Deserialize, Serialize};

use super::Document;
use super::autosave::Copy;
use super::files::FileState;
use crate::edit::{Op, Step, UndoHistory};

/// The part of a [`Document`] that is not in the world.
#[derive(Serialize, Deserialize)]
pub struct DocumentMemory {
    files: HashMap<u64, FileState>,
    tabs: Vec<u64>,
    parked_runs: HashMap<u64, Vec<Arc<Step>>>,
    on_disk: Vec<super::disk::DiskStep>,
    run_steps: Vec<Arc<Step>>,
    unwritten: Vec<(AssetPath, Vec<Op>)>,
    /// The autosave's owner and its latest copy.
    autosave: Option<(String, Option<Copy>, HashMap<u64, Copy>)>,
}

impl DocumentMemory {
    /// Copies it.
    pub fn of(document: &Document) -> Self {
        Self {
            files: document.files.clone(),
            tabs: document.tabs.clone(),
            parked_runs: (document.parked_runs.iter())
                .map(|(&tab, run)| (tab, run.steps.clone()))
                .collect(),
            on_disk: document.on_disk.clone(),
            run_steps: document.run.steps.clone(),
            unwritten: document.unwritten.clone(),
            autosave: (document.autosave.as_ref())
                .map(|own| (own.owner.clone(), own.written.clone(), own.parked.clone())),
        }
    }

    /// Gives it to a new document, whose engine has taken the old one's world.
    pub fn give_to(self, document: &mut Document, engine: &mut Engine) {
        (document.files, document.unwritten) = (self.files, self.unwritten);
        (document.tabs, document.on_disk) = (self.tabs, self.on_disk);
        for (tab, steps) in self.parked_runs {
            document.parked_runs.entry(tab).or_default().steps = steps;
        }
        if let Some((own, old)) = document.autosave.as_mut().zip(self.autosave) {
            (own.owner, own.written, own.parked) = old;
        }
        document.history = UndoHistory::of(engine.world_mut()).clone();
        document.run.steps = self.run_steps;
        document.run.follow(&document.history);
        document.run.summarise(engine.world(), &document.history);
    }
}
