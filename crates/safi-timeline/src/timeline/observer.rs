//! Watching a frame from inside, for recordings and the determinism check.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use safi_core::ecs::World;
use safi_core::{Engine, Frame, Probe};

use super::twin::Trace;
use crate::recording::{Check, CheckKind, Checker};

/// One frame's checks for one recording.
#[derive(Default)]
pub(super) struct Checks {
    /// `None` if none are wanted.
    pub(super) kind: Option<CheckKind>,
    /// One for each step. The last step's is taken at the end of the frame, so a frame with one
    /// step needs only one check.
    pub(super) taken: Vec<Check>,
    checker: Checker,
}

impl Checks {
    fn take(&mut self, world: &World) {
        (self.taken).extend(self.kind.map(|kind| self.checker.check(world, kind)));
    }
}

/// What to note of one frame, and then the notes.
#[derive(Default)]
pub(super) struct Observer {
    /// The two differ when an older recording is played into a new one.
    pub(super) for_recorder: Checks,
    pub(super) for_replay: Checks,
    pub(super) for_recent: Checks,
    pub(super) trace: Option<Trace>,
    stepped: bool,
}

impl Observer {
    fn check(&mut self, world: &World) {
        self.for_recorder.take(world);
        self.for_replay.take(world);
        self.for_recent.take(world);
    }

    pub(super) fn tick(&mut self, engine: &mut Engine, frame: &Frame) -> safi_core::Result<()> {
        self.for_recorder.taken.clear();
        self.for_replay.taken.clear();
        self.stepped = false;
        let kinds =
            [&self.for_recorder, &self.for_replay, &self.for_recent].map(|checks| checks.kind);
        if kinds.iter().all(Option::is_none) && self.trace.is_none() {
            return engine.tick(frame);
        }
        let shared = Rc::new(RefCell::new(mem::take(self)));
        let inside = Rc::clone(&shared);
        let id = engine.add_probe(move |world, probe| {
            let this = &mut *inside.borrow_mut();
            match (probe, &mut this.trace) {
                (Probe::BeforeStep, _) if mem::replace(&mut this.stepped, true) => {
                    this.check(world)
                }
                (Probe::AfterSystem(name), Some(trace)) => trace.note(world, Some(name)),
                _ => {}
            }
        });
        let outcome = engine.tick(frame);
        engine.remove_probe(id);
        *self = shared.take();
        self.check(engine.world());
        if let Some(trace) = &mut self.trace {
            trace.note(engine.world(), None);
        }
        outcome
    }
}
