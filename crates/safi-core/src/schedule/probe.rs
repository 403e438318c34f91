//! Callbacks between systems, for tools that watch a simulation as it runs.

use safi_ecs::World;

use super::Scheduler;

/// A point in the frame at which [`Engine::add_probe`](crate::Engine::add_probe)'s function is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Probe<'a> {
    /// A fixed step is about to begin.
    BeforeStep,
    /// This system has run and its commands are applied. Consecutive C systems are all reported
    /// after the last of them.
    AfterSystem(&'a str),
    /// A fixed step has ended.
    AfterStep,
    /// The frame's edits and input have been applied.
    AfterEdits,
    /// A pipeline's first system is about to run. The clock and world transforms are up to date.
    BeforePipeline,
}

/// A probe that has been added, for [`Engine::remove_probe`](crate::Engine::remove_probe).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProbeId(u64);

type Callback = Box<dyn FnMut(&World, Probe)>;

#[derive(Default)]
pub(super) struct Probes {
    callbacks: Vec<(ProbeId, Callback)>,
    added: u64,
}

impl Scheduler {
    pub(crate) fn add_probe(&self, callback: Callback) -> ProbeId {
        let mut probes = self.probes.borrow_mut();
        let id = ProbeId(probes.added);
        probes.added += 1;
        probes.callbacks.push((id, callback));
        self.watched.set(true);
        id
    }

    pub(crate) fn remove_probe(&self, id: ProbeId) {
        let is_other = |(other, _): &(ProbeId, Callback)| *other != id;
        self.probes.borrow_mut().callbacks.retain(is_other);
        self.update_watched();
    }

    pub(super) fn update_watched(&self) {
        let probed = !self.probes.borrow().callbacks.is_empty();
        self.watched.set(probed || self.profile.borrow().is_some());
    }

    #[inline]
    pub(crate) fn probe(&self, world: &World, point: Probe) {
        if self.watched.get() {
            for (_, callback) in &mut self.probes.borrow_mut().callbacks {
                callback(world, point);
            }
        }
    }
}
