//! One frame, system by system.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use safi_core::ecs::{self, Checksum, Entity, Owner, RunningChecksum, World};
use safi_core::{Engine, Frame, Snapshot, reload};
use serde_json::Value;

use super::sampler::writer;
use super::subject::{Change, Reading};
use crate::recording::{Values, component_values};
use crate::timeline::history::History;
use crate::timeline::replica::Replica;
use crate::timeline::{Seek, Timeline, TimelineError, steps_of};

/// A turn lists this many changes, and counts the rest.
const MAX_CHANGES: usize = 200;
/// It follows from the transforms, and would only repeat them.
const LEFT_OUT: &str = "GlobalTransform";

/// What each system did in one frame.
#[non_exhaustive]
pub struct Dissection {
    /// The frame, counted as [`Seek::Frame`] is.
    pub frame: u64,
    /// The step that was asked for, which ran in that frame.
    pub step: u64,
    /// The systems that ran, in order. Edits and the engine's own work are there if they changed
    /// something.
    pub turns: Vec<SystemTurn>,
}

/// One run of one system.
#[non_exhaustive]
pub struct SystemTurn {
    /// As in [`Change::system`].
    pub system: String,
    /// How many fixed steps had begun.
    pub step: u64,
    /// The first 200 values that it changed, in components that have `Serialize`.
    pub changes: Vec<FieldChange>,
    /// How many more there were.
    pub more: usize,
    /// The world after it, except in a game with C code.
    world: Option<ecs::Snapshot>,
}

/// One value that a system changed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldChange {
    /// What holds it.
    pub owner: Owner,
    /// The component.
    pub component: String,
    /// The way to the field, such as `.position`. Empty for the whole component.
    pub field: String,
    /// `None` if it was not there.
    pub before: Option<Reading>,
    /// `None` if it is gone.
    pub after: Option<Reading>,
}

impl SystemTurn {
    /// Vectors count as one value.
    fn compare(&mut self, at: &FieldChange, old: Option<&Value>, new: Option<&Value>) {
        if let (Some(Value::Object(old)), Some(Value::Object(new))) = (old, new) {
            for key in old
                .keys()
                .chain(new.keys().filter(|key| !old.contains_key(*key)))
            {
                let field = format!("{}.{key}", at.field);
                self.compare(
                    &FieldChange {
                        field,
                        ..at.clone()
                    },
                    old.get(key),
                    new.get(key),
                );
            }
        } else if old != new && self.changes.len() == MAX_CHANGES {
            self.more += 1;
        } else if old != new {
            // In a list of numbers, a null can only be NaN.
            let is_finite = |value: &Value| {
                !value
                    .as_array()
                    .is_some_and(|all| all.iter().any(Value::is_number))
            };
            let [before, after] =
                [old, new].map(|value| value.map(|value| Reading::new(value, is_finite(value))));
            self.changes.push(FieldChange {
                before,
                after,
                ..at.clone()
            });
        }
    }

    fn add(&mut self, component: &str, old: &Values, new: &Values) {
        for entity in old
            .keys()
            .chain(new.keys().filter(|key| !old.contains_key(key)))
        {
            if old.get(entity) != new.get(entity) {
                let [old, new] = [old, new].map(|all| serde_json::from_str(all.get(entity)?).ok());
                let at = FieldChange {
                    owner: if *entity == Entity::NONE {
                        Owner::World
                    } else {
                        (*entity).into()
                    },
                    component: component.to_owned(),
                    field: String::new(),
                    before: None,
                    after: None,
                };
                self.compare(&at, old.as_ref(), new.as_ref());
            }
        }
    }
}

/// Runs a frame with `look` called after each writer, and gives back its state.
fn probed<S: 'static>(
    engine: &mut Engine,
    frame: &Frame,
    state: S,
    look: fn(&mut S, &World, &str),
) -> S {
    let shared = Rc::new(RefCell::new(Some(state)));
    let inside = Rc::clone(&shared);
    let probe = engine.add_probe(move |world, probe| {
        if let Some((system, state)) = writer(probe).zip(inside.borrow_mut().as_mut()) {
            look(state, world, system);
        }
    });
    _ = engine.tick(frame);
    engine.remove_probe(probe);
    shared.take().expect("the probe only borrows it")
}

/// The first run of the frame finds which components each turn changes, so that the second need
/// write only those as JSON.
#[derive(Default)]
struct Survey {
    running: RunningChecksum,
    sums: BTreeMap<String, Checksum>,
    changed: Vec<Vec<String>>,
}

impl Survey {
    fn look(&mut self, world: &World, _: &str) {
        let parts = self.running.parts(world).into_iter();
        let parts = parts.filter(|part| part.0 != Checksum::ENTITIES && part.0 != LEFT_OUT);
        let sums: BTreeMap<_, _> = parts.map(|(name, sum)| (name.to_owned(), sum)).collect();
        let names: BTreeSet<_> = sums.keys().chain(self.sums.keys()).collect();
        let changed = names
            .into_iter()
            .filter(|name| sums.get(*name) != self.sums.get(*name));
        self.changed.push(changed.cloned().collect());
        self.sums = sums;
    }
}

struct Detail {
    changed: std::vec::IntoIter<Vec<String>>,
    values: BTreeMap<String, Values>,
    turns: Vec<SystemTurn>,
}

impl Detail {
    fn look(&mut self, world: &World, system: &str) {
        let mut turn = SystemTurn {
            system: system.to_owned(),
            step: steps_of(world),
            changes: Vec::new(),
            more: 0,
            world: None,
        };
        for name in self.changed.next().unwrap_or_default() {
            let (new, old) = (
                component_values(world, &name),
                self.values.entry(name.clone()).or_default(),
            );
            turn.add(&name, old, &new);
            *old = new;
        }
        if !turn.changes.is_empty() || ![Change::EDIT, Change::ENGINE].contains(&system) {
            turn.world = (!world.has_foreign_code())
                .then(|| world.try_snapshot().ok())
                .flatten();
            self.turns.push(turn);
        }
    }
}

#[derive(Default)]
pub(in crate::timeline) struct Dissector {
    wanted: Option<u64>,
    done: Option<Dissection>,
    /// The turn that the user wants to see.
    chosen: Option<usize>,
    /// The one that the engine shows, and the end of its frame.
    shown: Option<(usize, Snapshot)>,
}

impl Dissector {
    pub(in crate::timeline) fn show(&mut self, turn: Option<usize>) {
        self.chosen = turn;
    }

    pub(super) fn forget(&mut self) {
        (self.wanted, self.done, self.chosen) = (None, None, None);
    }

    pub(super) fn is_behind(&self) -> bool {
        self.wanted.is_some() && self.wanted != self.done.as_ref().map(|done| done.step)
    }

    /// Says whether there was nothing to do.
    pub(super) fn work(
        &mut self,
        history: &mut History,
        engine: &mut Engine,
    ) -> Result<bool, TimelineError> {
        let Some(step) = self.wanted.filter(|_| self.is_behind()) else {
            return Ok(true);
        };
        let before = history.log.last_moment(|at| at.steps < step)?;
        let mut done = Dissection {
            frame: before.frame + 1,
            step,
            turns: Vec::new(),
        };
        // History begins after the run's first frame.
        if before.steps < step && before != history.last() {
            let mut replica = Replica::start(history, engine, before.frame)?;
            while replica.at.frame < before.frame {
                let (frame, ..) = replica.next(history)?;
                replica.advance(history, engine, |engine| _ = engine.tick(&frame));
            }
            let ((frame, ..), start) = (replica.next(history)?, engine.try_snapshot()?);
            let mut survey = Survey::default();
            survey.look(engine.world(), "");
            survey.changed.clear();
            let mut changed = Vec::new();
            replica.advance(history, engine, |engine| {
                changed = probed(engine, &frame, survey, Survey::look).changed
            });
            engine.restore(&start)?;
            replica.at = before;
            let names: BTreeSet<_> = changed.iter().flatten().cloned().collect();
            let values = names
                .into_iter()
                .map(|name| (name.clone(), component_values(engine.world(), &name)));
            let detail = Detail {
                values: values.collect(),
                changed: changed.into_iter(),
                turns: Vec::new(),
            };
            replica.advance(history, engine, |engine| {
                done.turns = probed(engine, &frame, detail, Detail::look).turns
            });
        }
        self.done = Some(done);
        Ok(true)
    }
}

impl Timeline {
    /// Asks what each system did in the frame that ran this fixed step, or with `None` stops asking.
    pub fn dissect(&mut self, step: Option<u64>) {
        let own = &mut self.inquiries.dissection;
        if std::mem::replace(&mut own.wanted, step) != step {
            (own.done, own.chosen) = (None, None);
        }
    }

    /// The answer, from the next tick on.
    pub fn dissection(&self) -> Option<&Dissection> {
        self.inquiries.dissection.done.as_ref()
    }

    /// Goes to the dissected frame, and shows the world as one of its turns left it. Any seek, edit
    /// or play goes on from the end of the frame. In a game with C code, only that end is shown.
    pub fn show_turn(&mut self, turn: Option<usize>) {
        if let Some(done) = self.dissection() {
            let turn = turn.filter(|&turn| turn < done.turns.len());
            self.go_to(Seek::Frame(done.frame));
            self.inquiries.dissection.chosen = turn;
        }
    }

    /// The turn that is shown, or being sought.
    pub fn shown_turn(&self) -> Option<usize> {
        self.inquiries.dissection.chosen
    }

    /// Puts the end of the frame back, if the engine shows a turn of it.
    pub(in crate::timeline) fn leave_mid_frame(
        &mut self,
        engine: &mut Engine,
    ) -> Result<(), TimelineError> {
        if let Some((_, end)) = self.inquiries.dissection.shown.take() {
            engine.restore(&end)?;
            self.engine_frames = engine.clock().frames_played();
        }
        Ok(())
    }

    pub(super) fn follow_shown_turn(&mut self, engine: &mut Engine) -> Result<(), TimelineError> {
        let own = &self.inquiries.dissection;
        if own.chosen == own.shown.as_ref().map(|shown| shown.0) {
            return Ok(());
        }
        self.leave_mid_frame(engine)?;
        if self.inquiries.dissection.chosen.is_some() {
            self.travel(engine, None)?;
        }
        let own = &mut self.inquiries.dissection;
        let done = own
            .done
            .as_ref()
            .filter(|done| done.frame == self.cursor.at.frame);
        if let Some((done, nth)) = done.zip(own.chosen) {
            let end = engine.try_snapshot()?;
            if let Some(world) = done.turns[nth].world.clone() {
                engine.restore(&reload::with_world(&end, world))?;
            }
            (own.shown, self.still) = (Some((nth, end)), true);
            self.engine_frames = engine.clock().frames_played();
        }
        Ok(())
    }
}
