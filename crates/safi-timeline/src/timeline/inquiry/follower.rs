//! Watching a field by its name while frames run for the first time, with no history.

use std::cell::RefCell;
use std::rc::Rc;

use safi_core::Engine;
use safi_core::ecs::{Owner, World};

use super::sampler::{Sampler, writer};
use super::subject::{Change, Subject};
use crate::TimelineError;

/// Follows the field that a path names, also if its entity comes later, or comes again.
pub struct Follower(Rc<RefCell<State>>);

struct State {
    path: String,
    sampler: Option<(Subject, Sampler)>,
    changes: Vec<Change>,
    /// Why there has been no value so far.
    lack: Option<TimelineError>,
}

impl State {
    fn sample(&mut self, world: &World, system: &str) {
        if self.sampler.is_none() {
            match Subject::field(world, &self.path) {
                Ok(subject) => self.sampler = Some((subject.clone(), Sampler::unprimed(subject))),
                Err(error) => self.lack = self.lack.take().and(Some(error)),
            }
        }
        let Some((
            Subject::Field {
                owner, component, ..
            },
            sampler,
        )) = &mut self.sampler
        else {
            return;
        };
        sampler.sample(world, 0, system);
        self.changes.append(&mut sampler.changes);
        if self.lack.is_some() {
            let cause = match world.get_json(*owner, component) {
                Ok(whole) => format!("`{component}` has no such field; it is {whole}"),
                Err(error) if *owner == Owner::World => {
                    format!(
                        "{error}. For an entity's component, write NAME/{}",
                        self.path
                    )
                }
                Err(error) => error.to_string(),
            };
            let path = self.path.clone();
            self.lack = (sampler.value.is_none()).then_some(TimelineError::NoField { path, cause });
        }
        if matches!(*owner, Owner::Entity(entity) if !world.contains(entity)) {
            self.sampler = None;
        }
    }
}

impl Follower {
    /// Stands for the world as it was before the first frame.
    pub const START: &str = "(the start)";

    /// Adds a probe to the engine for good.
    pub fn new(engine: &mut Engine, path: &str) -> Self {
        let path = path.to_owned();
        let lack = TimelineError::NoField {
            path: path.clone(),
            cause: "no frame has run".into(),
        };
        let mut state = State {
            path,
            sampler: None,
            changes: Vec::new(),
            lack: Some(lack),
        };
        state.sample(engine.world(), Self::START);
        let state = Rc::new(RefCell::new(state));
        let inside = Rc::clone(&state);
        engine.add_probe(move |world, probe| {
            writer(probe).inspect(|system| inside.borrow_mut().sample(world, system));
        });
        Self(state)
    }

    /// The changes since the last call, which were all in this frame.
    pub fn take(&self, frame: u64) -> Vec<Change> {
        let mut changes = std::mem::take(&mut self.0.borrow_mut().changes);
        changes.iter_mut().for_each(|change| change.frame = frame);
        changes
    }

    /// Fails if the field has never been there.
    pub fn finish(&self) -> Result<(), TimelineError> {
        self.0.borrow_mut().lack.take().map_or(Ok(()), Err)
    }
}
