//! The undo history. It is a singleton, so whatever rewinds the world rewinds it too, and an undo
//! is never applied to a world from before its edit.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use safi_core::AssetPath;
use safi_core::ecs::{Component, World};
use safi_level::{EntityId, JustOpened, SceneError, Shelved, Source, times_opened};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::op::Op;
use super::transaction::{Transaction, apply_leniently};
use crate::Result;

/// What one undo takes back.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The same for all the frames of a drag.
    pub(crate) id: u64,
    /// A number that identifies the scene as this step leaves it.
    pub(crate) state: u64,
    pub(crate) label: String,
    pub(crate) in_run: bool,
    /// [`times_opened`] when it was made.
    pub(crate) opened: u64,
    pub(crate) forward: Vec<Op>,
    /// To be applied last first.
    pub(crate) backward: Vec<Op>,
    /// The steps of a run that this one has dealt with.
    pub(crate) settles: Vec<u64>,
    /// The entities that are not of the run's first level: each one's file, unless the game spawned it.
    pub(crate) homes: HashMap<EntityId, Option<AssetPath>>,
    /// What those were called.
    pub(crate) names: HashMap<EntityId, String>,
}

#[derive(Component, Clone, Default)]
#[component(internal, unsaved, path = "safi::History")]
pub(crate) struct UndoHistory {
    /// A number that identifies the scene as it was opened.
    pub(crate) origin: u64,
    /// The file, if code opened it and so no document knows of it.
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) done: Arc<Vec<Arc<Step>>>,
    pub(crate) undone: Arc<Vec<Arc<Step>>>,
    pub(crate) in_run: bool,
    /// The file that was open when the run began.
    pub(crate) first_level: AssetPath,
    /// [`times_opened`] at that time.
    pub(crate) first_opened: u64,
    /// The scenes of the other tabs.
    pub(crate) parked: Arc<Vec<Parked>>,
}

/// The level that a run has gone on to, if that is not the one that it began in.
pub fn later_level(world: &World) -> Option<&AssetPath> {
    let history = world.singleton::<UndoHistory>()?;
    safi_level::open_level(world).filter(|&level| history.in_run && *level != history.first_level)
}

/// A scene that is open in a tab behind the world's, with its part of the history.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Parked {
    pub(crate) origin: u64,
    pub(crate) done: Arc<Vec<Arc<Step>>>,
    undone: Arc<Vec<Arc<Step>>>,
    scene: Arc<Shelved>,
}

impl Parked {
    /// Copies the world's.
    pub(super) fn of(world: &mut World) -> Result<Self> {
        let scene = Arc::new(Shelved::of(world)?);
        let UndoHistory {
            origin,
            done,
            undone,
            ..
        } = UndoHistory::of(world).clone();
        Ok(Self {
            origin,
            done,
            undone,
            scene,
        })
    }
}

/// Brings a parked scene into the world. Unless it `closes`, the one that was there is parked.
pub(super) fn switch(world: &mut World, origin: u64, closes: bool) -> Result<()> {
    let mut parked = Vec::clone(&UndoHistory::of(world).parked);
    let wanted = parked.extract_if(.., |one| one.origin == origin).next();
    let wanted =
        wanted.ok_or_else(|| SceneError::Refused("that scene is no longer open".into()))?;
    let left = Parked::of(world)?;
    wanted
        .scene
        .open(world)
        .inspect_err(|_| _ = left.scene.open(world))?;
    parked.extend((!closes).then_some(left));
    let Parked { done, undone, .. } = wanted;
    *UndoHistory::of(world) = UndoHistory {
        origin,
        done,
        undone,
        parked: Arc::new(parked),
        ..UndoHistory::default()
    };
    Ok(())
}

/// The history after the last edit in a run, for when a Stop follows in the same frame.
#[derive(Component)]
#[component(transient, path = "safi::LatestRun")]
pub(crate) struct LatestRun(pub(crate) UndoHistory);

impl UndoHistory {
    /// The world's history. It starts again if code has opened a scene since the last call.
    pub(crate) fn of(world: &mut World) -> &mut Self {
        let opened = world.singleton::<JustOpened>().cloned();
        if opened.is_some() {
            world.remove_singleton::<JustOpened>();
        }
        let history = world.init_singleton::<Self>();
        // A level that the game loads during a run is gone again at Stop, and is not the document.
        if let Some(JustOpened(source)) = opened.filter(|_| !history.in_run) {
            *history = Self {
                origin: xxh3_64_with_seed(source.path.as_os_str().as_encoded_bytes(), source.hash),
                source: Some(source),
                parked: history.parked.clone(),
                ..Self::default()
            };
        }
        history
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.origin, self.in_run) == (other.origin, other.in_run)
            && Arc::ptr_eq(&self.done, &other.done)
            && Arc::ptr_eq(&self.undone, &other.undone)
            && Arc::ptr_eq(&self.parked, &other.parked)
    }

    /// A number that identifies the scene without the run's edits.
    pub(crate) fn authored_state(&self) -> u64 {
        self.done
            .iter()
            .rfind(|step| !step.in_run)
            .map_or(self.origin, |step| step.state)
    }

    /// Stop would bring back a step from before the run, so undo ends at the run's start.
    pub(crate) fn next_undo(&self) -> Option<&Arc<Step>> {
        self.done.last().filter(|step| step.in_run == self.in_run)
    }

    /// Joins the last step if that has the same id.
    pub(super) fn push(&mut self, mut step: Step) {
        step.in_run = self.in_run;
        self.undone = Arc::default();
        let done = Arc::make_mut(&mut self.done);
        match done
            .last_mut()
            .filter(|last| (last.id, last.in_run) == (step.id, step.in_run))
        {
            Some(last) => Arc::make_mut(last).absorb(step),
            None => done.push(Arc::new(step)),
        }
    }
}

/// The same ids may mean other entities after a change of level.
fn refuse_other_level(world: &World, step: &Step) -> Result<()> {
    match step.in_run && step.opened != times_opened(world) {
        true => Err(SceneError::Refused(format!(
            "the level has changed since \"{}\"; Stop offers the run's changes one by one",
            step.label
        ))),
        false => Ok(()),
    }
}

pub(super) fn undo(world: &mut World) -> Result<()> {
    let Some(step) = UndoHistory::of(world).next_undo().cloned() else {
        return Ok(());
    };
    refuse_other_level(world, &step)?;
    let history = UndoHistory::of(world);
    Arc::make_mut(&mut history.done).pop();
    Arc::make_mut(&mut history.undone).push(step.clone());
    in_part(
        "undone",
        &step.label,
        apply_leniently(world, step.backward.iter().rev()),
    )
}

pub(super) fn redo(world: &mut World) -> Result<()> {
    let Some(step) = UndoHistory::of(world).undone.last().cloned() else {
        return Ok(());
    };
    let (history, mut step) = (UndoHistory::of(world), Step::clone(&step));
    if !step.in_run {
        // A step from before the run is of its first level.
        step.opened = history.first_opened;
    }
    step.in_run = history.in_run;
    refuse_other_level(world, &step)?;
    Arc::make_mut(&mut UndoHistory::of(world).undone).pop();
    let mut transaction = Transaction::new(world);
    let result = in_part(
        "redone",
        &step.label,
        transaction.apply_leniently(&step.forward),
    );
    let backward = transaction.backward;
    let step = Arc::new(Step { backward, ..step });
    Arc::make_mut(&mut UndoHistory::of(world).done).push(step);
    result
}

/// The simulation may have removed what a step changed. The rest of the step still applies.
pub(super) fn in_part(verb: &str, label: &str, errors: Vec<SceneError>) -> Result<()> {
    match errors.first() {
        Some(error) => Err(SceneError::Refused(format!(
            "not all of \"{label}\" could be {verb}: {error}"
        ))),
        None => Ok(()),
    }
}

impl Step {
    /// The step with just the operations on one level's entities. `None` is the run's first level.
    pub(crate) fn in_level(&self, level: Option<&AssetPath>) -> Self {
        let is_in = |id: &EntityId| match self.homes.get(id) {
            Some(home) => home.is_some() && home.as_ref() == level,
            None => level.is_none(),
        };
        // One deletion or paste can have entities of several levels.
        let part_of = |op: &Op| match op {
            Op::Remove(ids) => {
                let ids: Vec<_> = ids.iter().filter(|id| is_in(id)).cloned().collect();
                (!ids.is_empty()).then_some(Op::Remove(ids))
            }
            Op::Insert(records) => {
                let (mut seen, mut own) = (HashMap::new(), Vec::new());
                for record in records.iter() {
                    let of_parent = (record.parent.as_ref()).and_then(|id| seen.get(id).copied());
                    let is_own = of_parent.unwrap_or_else(|| is_in(&record.id));
                    seen.insert(&record.id, is_own);
                    own.extend(is_own.then(|| record.clone()));
                }
                (!own.is_empty()).then(|| Op::Insert(Arc::new(own)))
            }
            _ => (op
                .subjects()
                .first()
                .map_or(level.is_none(), |id| is_in(id)))
            .then(|| op.clone()),
        };
        Self {
            forward: self.forward.iter().filter_map(part_of).collect(),
            backward: self.backward.iter().filter_map(part_of).collect(),
            label: self.label.clone(),
            settles: Vec::new(),
            homes: HashMap::new(),
            names: self.names.clone(),
            ..*self
        }
    }

    /// Keeps only the oldest and newest value of each field, so a long drag stays small.
    fn absorb(&mut self, later: Self) {
        self.state = later.state;
        self.homes.extend(later.homes);
        self.names.extend(later.names);
        let mut all = self.forward.iter().chain(&later.forward);
        if all.all(|op| fields_of(op).is_some()) {
            let set_again: HashSet<_> = later.forward.iter().map(fields_of).collect();
            self.forward
                .retain(|op| !set_again.contains(&fields_of(op)));
            let known: HashSet<_> = self.backward.iter().map(fields_of).collect();
            let new: Vec<_> = later
                .backward
                .into_iter()
                .filter(|op| !known.contains(&fields_of(op)))
                .collect();
            self.backward.extend(new);
        } else {
            self.backward.extend(later.backward);
        }
        self.forward.extend(later.forward);
    }
}

fn fields_of(op: &Op) -> Option<(&EntityId, &str, Vec<&str>)> {
    let Op::Fields {
        id,
        component,
        fields,
    } = op
    else {
        return None;
    };
    Some((
        id,
        component,
        fields.iter().map(|(pointer, _)| pointer.as_str()).collect(),
    ))
}
