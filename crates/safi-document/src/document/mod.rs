//! The scene that is being edited, with no user interface.

mod assets;
mod autosave;
mod changes;
mod disk;
mod files;
mod groups;
mod levels;
mod memory;
mod merging;
mod prefabs;
mod tabs;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use autosave::Autosave;
pub use autosave::Recovery;
pub use changes::RunChange;
use changes::RunEdits;
use files::FileState;
pub use files::SaveOptions;
pub use memory::DocumentMemory;
use safi_core::ecs::Entity;
use safi_core::{AssetPath, AssetRoot, Edit, Engine};
use safi_host::time::Instant;
use safi_level::EntityRecord;
pub use tabs::SceneTab;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::SceneEdit;
use crate::edit::{LatestRun, Message, Op, UndoHistory};

/// The scene as an editor sees it: its file, what can be undone, and what has not been saved.
///
/// It changes the world only through frames. Put [`take_edits`](Self::take_edits) into each frame,
/// and call [`update`](Self::update) after the tick; the getters tell how things stood then.
///
/// ```
/// use std::time::Instant;
/// use safi_core::{Engine, Frame};
/// use safi_document::{Document, SceneEdit};
///
/// let (mut engine, mut document) = (Engine::new(), Document::new());
/// safi_document::install(&mut engine)?;
/// let create = SceneEdit::Create { name: "Crate".into(), parent: None, components: Vec::new() };
/// document.edit("Create a crate", [create]);
///
/// let mut frame = Frame::at_fps(60);
/// frame.edits.extend(document.take_edits());
/// engine.tick(&frame)?;
/// document.update(&mut engine, Instant::now());
/// assert_eq!(document.undo_label(), Some("Create a crate"));
/// assert!(document.is_dirty());
/// # Ok::<(), safi_core::Error>(())
/// ```
#[derive(Default)]
pub struct Document {
    /// A copy of the world's.
    history: UndoHistory,
    /// By origin: a seek can go back to a scene that was open earlier.
    files: HashMap<u64, FileState>,
    run: RunEdits,
    /// The origins of the open scenes, in the order of their tabs.
    tabs: Vec<u64>,
    /// The run's changes that other tabs have yet to offer.
    parked_runs: HashMap<u64, RunEdits>,
    /// What steps of undo have done on the disk.
    on_disk: Vec<disk::DiskStep>,
    outbox: Vec<Edit>,
    /// The seeds of edits whose outcome has not been seen yet, queued and in a frame.
    queued: Vec<u64>,
    sent: Vec<u64>,
    /// The kept changes to other levels, which the next update writes to their files.
    for_levels: Vec<(AssetPath, Vec<Op>)>,
    /// Those that it could not write.
    unwritten: Vec<(AssetPath, Vec<Op>)>,
    drag: Option<u64>,
    created: Vec<Entity>,
    autosave: Option<Autosave>,
    /// A copy of the world's asset root.
    root: PathBuf,
}

/// The standard library seeds each `RandomState` from the operating system.
fn random() -> u64 {
    RandomState::new().hash_one(())
}

impl Document {
    /// A document for whatever the world holds, or has opened, at the first update.
    pub fn new() -> Self {
        Self::default()
    }

    /// The edits for the next frame.
    pub fn take_edits(&mut self) -> Vec<Edit> {
        self.sent.append(&mut self.queued);
        std::mem::take(&mut self.outbox)
    }

    /// Catches up with the world after a tick or a seek, looks at the file once a second, and
    /// autosaves when that is due. The simulation is left exactly as it was.
    pub fn update(&mut self, engine: &mut Engine, now: Instant) {
        let parked = self.history.parked.clone();
        self.follow(engine);
        if parked.iter().any(|one| one.origin == self.history.origin) {
            self.freshen(engine);
        }
        self.write_kept_levels(engine);
        self.watch_file(now);
        self.update_autosave(engine, now);
    }

    fn follow(&mut self, engine: &mut Engine) {
        let world = engine.world_mut();
        AssetRoot::of(world).clone_into(&mut self.root);
        let sent = std::mem::take(&mut self.sent);
        let history = UndoHistory::of(world).clone();
        let mut changed = !history.is_same(&self.history);
        if let Some(LatestRun(latest)) = world.singleton() {
            // If this document sent no edits, a seek left it while passing through an earlier run.
            if !sent.is_empty() && !history.in_run {
                self.run.follow(latest);
                changed = true;
            }
            world.remove_singleton::<LatestRun>();
        }
        let file = self.files.entry(history.origin);
        let file = file.or_insert_with(|| FileState::found(&history));
        if !history.in_run {
            file.note_version(safi_level::open_level_hash(world));
        }
        if changed || !sent.is_empty() {
            self.follow_on_disk(world, &history, &sent);
        }
        if !changed {
            return;
        }
        self.follow_tabs(&history);
        if history.in_run != self.history.in_run {
            self.drag = None;
        }
        self.run.follow(&history);
        self.run.summarise(world, &history);
        let own = history
            .done
            .iter()
            .rev()
            .take_while(|step| sent.contains(&step.state));
        for op in own.flat_map(|step| &step.forward) {
            if let Op::Insert(records) = op {
                self.created
                    .extend(EntityRecord::tops(records).filter_map(|top| top.id.find(world)));
            }
        }
        self.history = history;
    }

    fn send(&mut self, message: Message, seed: u64) {
        self.queued.push(seed);
        self.outbox.push(message.into());
    }

    /// Makes these edits in the next frame, as one step of undo. If one is refused none is made,
    /// and `Engine::take_refused_edits` says why.
    pub fn edit(&mut self, label: impl Into<String>, edits: impl IntoIterator<Item = SceneEdit>) {
        self.end_drag();
        self.drag(label, edits);
        self.end_drag();
    }

    /// Like [`edit`](Self::edit), but all calls until [`end_drag`](Self::end_drag) make one step.
    pub fn drag(&mut self, label: impl Into<String>, edits: impl IntoIterator<Item = SceneEdit>) {
        let step = *self.drag.get_or_insert_with(random);
        self.send_edits(
            [step, random()],
            label.into(),
            edits.into_iter().collect(),
            false,
        );
    }

    fn send_edits(
        &mut self,
        [step, seed]: [u64; 2],
        label: String,
        edits: Vec<SceneEdit>,
        has_files: bool,
    ) {
        self.send(
            Message::Edit {
                step,
                seed,
                label,
                edits,
                file: self.path().map(|path| AssetPath::between(&self.root, path)),
                has_files,
            },
            seed,
        );
    }

    /// Ends the step that [`drag`](Self::drag) is adding to, if there is one.
    pub fn end_drag(&mut self) {
        self.drag = None;
    }

    /// Takes back the last step. During a run, only the run's own steps can be undone.
    pub fn undo(&mut self) {
        self.end_drag();
        if self.can_retrace(self.history.next_undo(), false) {
            self.send(Message::Undo, 0);
        }
    }

    /// Makes the last undone step again.
    pub fn redo(&mut self) {
        self.end_drag();
        if self.can_retrace(self.history.undone.last(), true) {
            self.send(Message::Redo, 0);
        }
    }

    /// The label of the step that [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.history.next_undo().map(|step| step.label.as_str())
    }

    /// The label of the step that [`redo`](Self::redo) would make.
    pub fn redo_label(&self) -> Option<&str> {
        self.history.undone.last().map(|step| step.label.as_str())
    }

    /// The entities that this document's edits have created since the last call, without their
    /// descendants. An editor selects them.
    pub fn take_created(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.created)
    }

    /// What the user has changed during this run, and in earlier ones whose offer is still open.
    /// Changes that a rewind took out of the world are still here.
    pub fn run_changes(&self) -> &[RunChange] {
        &self.run.changes
    }

    /// Whether an edit of the live run has touched this entity, or with `Some` the component of
    /// that name. Stop will take such a change back and [`offer`](Self::offer) it.
    pub fn is_changed_in_run(&self, entity: Entity, component: Option<&str>) -> bool {
        self.run.is_marked(entity, component)
    }

    /// The changes that a Stop has taken back. They count as unsaved work until they are kept or
    /// discarded. During a run there are none.
    pub fn offer(&self) -> &[RunChange] {
        if self.history.in_run {
            &[]
        } else {
            self.run_changes()
        }
    }

    /// Makes the chosen changes of the [`offer`](Self::offer) again, by their positions in it, as
    /// one step of undo. The others are discarded. Those of [another level](RunChange::level) are
    /// written to its file by the next [`update`](Self::update), and cannot be undone.
    pub fn keep(&mut self, chosen: impl FnMut(usize) -> bool) {
        if self.history.in_run {
            return;
        }
        let chosen: Vec<bool> = (0..self.offer().len()).map(chosen).collect();
        for level in self.run.levels(|nth| chosen[nth]) {
            self.for_levels
                .push((level.clone(), self.run.ops(Some(level), |nth| chosen[nth])));
        }
        let is_own = |(change, chosen): (&RunChange, &bool)| *chosen && change.level.is_none();
        if self.offer().iter().zip(&chosen).any(is_own) {
            // If all of it has been saved already, the document stays clean.
            let state = if chosen.contains(&false) {
                random()
            } else {
                self.state()
            };
            let settles = self.run.steps.iter().map(|step| step.id).collect();
            let ops = self.run.ops(None, |nth| chosen[nth]);
            self.send(
                Message::Keep {
                    state,
                    settles,
                    ops,
                },
                0,
            );
        }
        self.discard_offer();
    }

    /// Forgets the changes on [`offer`](Self::offer).
    pub fn discard_offer(&mut self) {
        if !self.history.in_run {
            self.run = RunEdits::default();
        }
    }

    /// A hash that identifies the authored scene together with the run's changes.
    fn state(&self) -> u64 {
        let steps = self
            .run
            .steps
            .iter()
            .filter(|_| !self.run.changes.is_empty());
        steps.fold(self.history.authored_state(), |state, step| {
            xxh3_64_with_seed(&step.state.to_le_bytes(), state)
        })
    }
}
