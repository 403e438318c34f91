//! Several scenes that are open at once. One is in the world, and the others are parked in its history.

use std::path::{Path, PathBuf};

use safi_core::Engine;
use safi_level::{Scene, SceneError, Source};

use super::Document;
use super::files::Opening;
use crate::edit::{Message, UndoHistory};

/// A scene that a [`Document`] has open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneTab {
    /// It stays the same until another scene takes the tab, or its file is opened afresh.
    pub id: u64,
    /// Its file, unless it has never been saved.
    pub path: Option<PathBuf>,
    /// Whether it has unsaved work.
    pub is_dirty: bool,
    /// Whether it is the one in the world, which the rest of the document is about.
    pub is_current: bool,
}

impl Document {
    /// The open scenes, in the order in which they were opened.
    pub fn tabs(&self) -> Vec<SceneTab> {
        let tab = |&id: &u64| {
            let file = self.files.get(&id);
            let is_dirty = match self
                .history
                .parked
                .iter()
                .find(|parked| parked.origin == id)
            {
                Some(parked) => {
                    let state = parked.done.last().map_or(id, |step| step.state);
                    file.is_some_and(|file| file.saved != Some(state))
                        || self.parked_runs.contains_key(&id)
                }
                None => self.is_dirty(),
            };
            let path = file.and_then(|file| Some(file.source.as_ref()?.path.clone()));
            SceneTab {
                id,
                path,
                is_dirty,
                is_current: id == self.history.origin,
            }
        };
        self.tabs.iter().map(tab).collect()
    }

    /// The tab that has this file open.
    pub fn tab_of(&self, file: &Path) -> Option<SceneTab> {
        let wanted = safi_host::fs::canonicalize(file).ok()?;
        let is_it =
            |path: &PathBuf| safi_host::fs::canonicalize(path).is_ok_and(|own| own == wanted);
        self.tabs()
            .into_iter()
            .find(|tab| tab.path.as_ref().is_some_and(is_it))
    }

    /// As [`open`](Self::open), but in a tab of its own, or by going to the one that has it.
    pub fn open_tab(
        &mut self,
        engine: &mut Engine,
        path: impl AsRef<Path>,
    ) -> Result<(), SceneError> {
        if let Some(tab) = self.tab_of(path.as_ref()) {
            self.switch_to(engine, tab.id);
            return Ok(());
        }
        let scene = Scene::read(path)?;
        self.autosave_before_leaving(engine);
        self.replace(
            engine,
            &scene,
            Some(Source::of(&scene).clone()),
            Opening::Beside,
        )
    }

    /// Goes to another tab in the next frame, stopping any run. This one keeps its unsaved work and its undo.
    pub fn switch_to(&mut self, engine: &mut Engine, tab: u64) {
        if tab != self.history.origin {
            self.autosave_before_leaving(engine);
            self.send_outside_run(Message::Switch {
                origin: tab,
                closes: false,
            });
        }
    }

    /// Closes the current tab and goes to `next`. Unsaved work is dropped, so ask first.
    pub fn close_tab(&mut self, next: u64) {
        self.send_outside_run(Message::Switch {
            origin: next,
            closes: true,
        });
    }

    fn autosave_before_leaving(&mut self, engine: &mut Engine) {
        if let Some((autosave, path)) = self.autosave.as_ref().zip(self.path()) {
            autosave.note_path(path);
        }
        if let Err(error) = self.autosave_now(engine) {
            tracing::warn!("unsaved work is not being autosaved: {error}");
        }
    }

    /// Takes in the world's history, before that becomes this document's.
    pub(super) fn follow_tabs(&mut self, history: &UndoHistory) {
        let (left, entered) = (self.history.origin, history.origin);
        let is_open =
            |id: &u64| *id == entered || history.parked.iter().any(|parked| parked.origin == *id);
        if left != entered {
            let run = std::mem::replace(
                &mut self.run,
                self.parked_runs.remove(&entered).unwrap_or_default(),
            );
            self.parked_runs
                .extend((is_open(&left) && !run.changes.is_empty()).then_some((left, run)));
            self.autosave
                .iter_mut()
                .for_each(|own| own.switch(is_open(&left).then_some(left), entered));
        }
        if !self.tabs.contains(&entered) {
            let place = self.tabs.iter().position(|id| !is_open(id));
            self.tabs.insert(place.unwrap_or(self.tabs.len()), entered);
        }
        self.tabs.retain(is_open);
    }
}
