//! Watching a frame from inside, for recordings and the determinism check.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use safi_core::{Engine, Frame, Probe};

use super::twin::Trace;
use crate::recording::{Check, Checker};

/// What to note of one frame, and then the notes.
#[derive(Default)]
pub(super) struct Observer {
    /// If set, whether the checks also hold the values.
    pub(super) wants_checks: Option<bool>,
    /// One for each step. The last step's is taken at the end of the frame, so a frame with one
    /// step needs only one check.
    pub(super) checks: Vec<Check>,
    pub(super) trace: Option<Trace>,
    checker: Checker,
    stepped: bool,
}

impl Observer {
    pub(super) fn tick(&mut self, engine: &mut Engine, frame: &Frame) -> safi_core::Result<()> {
        self.checks.clear();
        self.stepped = false;
        if self.wants_checks.is_none() && self.trace.is_none() {
            return engine.tick(frame);
        }
        let shared = Rc::new(RefCell::new(mem::take(self)));
        let inside = Rc::clone(&shared);
        let id = engine.add_probe(move |world, probe| {
            let this = &mut *inside.borrow_mut();
            match (probe, this.wants_checks, &mut this.trace) {
                (Probe::BeforeStep, Some(values), _) if mem::replace(&mut this.stepped, true) => {
                    this.checks.push(this.checker.check(world, values));
                }
                (Probe::AfterSystem(name), _, Some(trace)) => trace.note(world, Some(name)),
                _ => {}
            }
        });
        let outcome = engine.tick(frame);
        engine.remove_probe(id);
        *self = shared.take();
        if let Some(values) = self.wants_checks {
            self.checks.push(self.checker.check(engine.world(), values));
        }
        if let Some(trace) = &mut self.trace {
            trace.note(engine.world(), None);
        }
        outcome
    }
}
