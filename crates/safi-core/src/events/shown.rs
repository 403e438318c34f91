//! Events for the systems that make an online game's picture. A step may run many times, and they
//! must get each of its events once.

use std::collections::BTreeMap;

use crate::online::Pass;

/// No rollback goes further back than this many steps with events.
const REMEMBERED_STEPS: usize = 512;

/// An event is known by its step, and by how many of its type came before it in that step.
pub(super) struct Shown<T> {
    events: Vec<T>,
    /// The picture that they are for.
    picture: u64,
    /// The run of a step that sent the last event, and how many it has sent.
    run: (u64, u32),
    /// The most that any run of each step has sent, in the match with this number.
    counts: (u32, BTreeMap<u32, u32>),
}

impl<T> Default for Shown<T> {
    fn default() -> Self {
        Self {
            events: Vec::new(),
            picture: 0,
            run: (0, 0),
            counts: Default::default(),
        }
    }
}

impl<T: Clone> Shown<T> {
    pub(super) fn hear(&mut self, pass: &Pass, event: &T) {
        let Some(step) = pass.step else { return };
        if std::mem::replace(&mut self.picture, pass.picture) != pass.picture {
            self.events.clear();
        }
        if self.counts.0 != pass.matches {
            (self.counts, self.run) = ((pass.matches, BTreeMap::new()), (0, 0));
        }
        let sent = if self.run.0 == pass.runs {
            self.run.1 + 1
        } else {
            1
        };
        self.run = (pass.runs, sent);
        let counts = &mut self.counts.1;
        let most = counts.entry(step).or_default();
        if sent > *most {
            *most = sent;
            self.events.push(event.clone());
        }
        if counts.len() > REMEMBERED_STEPS {
            counts.pop_first();
        }
    }

    pub(super) fn of_picture(&self, pass: &Pass) -> &[T] {
        if self.picture == pass.picture {
            &self.events
        } else {
            &[]
        }
    }
}
