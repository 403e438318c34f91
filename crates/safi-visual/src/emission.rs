//! What the simulation remembers of particle emitters: when they were on, and where they have been.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use safi_core::ecs::{Component, Entity, World};
use safi_core::{Clock, Dt, GlobalTransform, Transform};
use serde::{Deserialize, Serialize};

use crate::Particles;

/// An emitter that moves has about this many poses over one lifetime.
const POSES_A_LIFE: usize = 48;
/// The most starts of one emitter whose particles are in flight.
const MOST_RUNS: usize = 16;

/// A stretch of game time in which an emitter was on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) start: f64,
    pub(crate) end: Option<f64>,
    /// How many came before it.
    pub(crate) number: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stop {
    /// The game time at which the emitter is drawn there.
    pub(crate) time: f64,
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Emission {
    /// Oldest first. The last is never forgotten, so that the next has another number.
    pub(crate) runs: Vec<Run>,
    /// Oldest first.
    pub(crate) path: Vec<Stop>,
    restarts: u32,
}

/// A singleton, since adding a component to emitters in some frame would make the order of queries
/// depend on the frame rate. Its times do depend on that, so it has no part in checksums.
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::Emissions")]
pub(crate) struct Emissions {
    pub(crate) all: BTreeMap<Entity, Emission>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Countdown {
    /// The step in which the emitter sent its last particle.
    since: u64,
    /// Its `emitting` and `restarts`, as the last step left them.
    state: (bool, u32),
}

/// The emitters that are to be despawned.
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::SpentEmitters")]
pub(crate) struct Spent {
    all: BTreeMap<Entity, Countdown>,
}

/// The game times that one frame notes.
#[derive(Clone, Copy)]
struct Times {
    /// The frame's start.
    start: f64,
    /// When what the steps have moved will be drawn where it now is.
    arrival: f64,
    /// The time that this frame's movement has taken.
    stride: f64,
}

impl Emission {
    fn is_on(&self) -> bool {
        self.runs.last().is_some_and(|run| run.end.is_none())
    }

    fn has_moved(&self, pose: Transform) -> bool {
        let last = self.path.last();
        last.is_none_or(|last| (last.position, last.rotation) != (pose.position, pose.rotation))
    }

    fn is_in_step_with(&self, particles: &Particles) -> bool {
        self.is_on() == particles.emitting && self.restarts == particles.restarts
    }

    fn note_switches(&mut self, particles: &Particles, now: f64, step: f64) {
        let is_restarted =
            std::mem::replace(&mut self.restarts, particles.restarts) != particles.restarts;
        if self.is_on() && (is_restarted || !particles.emitting) {
            // Steps that share a frame have one game time.
            let start = self.runs.last().map_or(now, |run| run.start);
            self.switch(particles, now.max(start + step));
        }
        if !self.is_on() && particles.emitting {
            self.switch(particles, now);
        }
    }

    fn switch(&mut self, particles: &Particles, now: f64) {
        let number = self.runs.last().map_or(0, |run| run.number.wrapping_add(1));
        match self.runs.last_mut() {
            Some(Run {
                end: end @ None, ..
            }) => *end = Some(now),
            _ => {
                let oldest = now - particles.life();
                (self.runs).retain(|run| run.end.is_some_and(|end| end > oldest));
                self.runs
                    .drain(..(self.runs.len() + 1).saturating_sub(MOST_RUNS));
                self.runs.push(Run {
                    start: now,
                    end: None,
                    number,
                });
            }
        }
    }

    fn arrive(&mut self, pose: Transform, life: f64, times: Times) {
        let left = times.arrival - times.stride;
        match self.path[..] {
            // It has been at rest until now.
            [.., last] if last.time < left - times.stride / 2.0 => {
                self.path.push(Stop { time: left, ..last });
            }
            [.., before, last]
                if last.time - before.time < life / POSES_A_LIFE as f64
                    || last.time >= times.arrival =>
            {
                self.path.pop();
            }
            _ => {}
        }
        self.path.push(Stop {
            time: times.arrival,
            position: pose.position,
            rotation: pose.rotation,
        });
        let dead = (self.path).partition_point(|stop| stop.time < times.start - life);
        let surplus = self.path.len().saturating_sub(2 * POSES_A_LIFE);
        self.path.drain(..dead.saturating_sub(1).max(surplus));
    }
}

/// An emitter's pose, if it has a use for one.
fn pose_of(world: &World, entity: Entity, particles: &Particles) -> Option<Transform> {
    let global = GlobalTransform::nearest(world, entity).filter(|_| !particles.attached)?;
    Some(global.to_transform())
        .filter(|pose| pose.position.is_finite() && pose.rotation.is_finite())
}

/// Notes what a step has switched, since the frame's next step may switch it back.
pub(crate) fn follow_step(world: &mut World) {
    let known = world.singleton::<Emissions>().map(|own| &own.all);
    let is_switched = |&(entity, particles): &(Entity, &Particles)| {
        (known.and_then(|all| all.get(&entity))).is_none_or(|own| !own.is_in_step_with(particles))
    };
    let Some(clock) = world.singleton::<Clock>() else {
        return;
    };
    if !world
        .read::<(Entity, &Particles)>()
        .iter()
        .any(|one| is_switched(&one))
    {
        return;
    }
    let (now, step) = (
        clock.game_elapsed().as_secs_f64(),
        clock.step_length().as_secs_f64(),
    );
    let mut all = std::mem::take(&mut world.init_singleton::<Emissions>().all);
    for (entity, particles) in world.read::<(Entity, &Particles)>() {
        all.entry(entity)
            .or_default()
            .note_switches(particles, now, step);
    }
    world.init_singleton::<Emissions>().all = all;
}

/// Notes the emitters that have come, gone, been switched or moved.
pub(crate) fn follow(world: &mut World) {
    let Some(clock) = world.singleton::<Clock>().copied() else {
        return;
    };
    let (now, step) = (
        clock.game_elapsed().as_secs_f64(),
        clock.step_length().as_secs_f64(),
    );
    let dt = Dt::of(world).span().as_secs_f64();
    // The part of a long frame that ran no steps.
    let hitch = dt - step * f64::from(clock.max_steps()) * clock.scale().max(1.0);
    let known = world.singleton::<Emissions>().map(|own| &own.all);
    let emitters = world.read::<(Entity, &Particles)>();
    let is_current = |(entity, particles): (Entity, &Particles)| {
        known.and_then(|all| all.get(&entity)).is_some_and(|own| {
            own.is_in_step_with(particles)
                && pose_of(world, entity, particles).is_none_or(|pose| !own.has_moved(pose))
        })
    };
    // While it is not borrowed mutably, snapshots share it.
    if hitch <= 0.0
        && known.map_or(0, BTreeMap::len) == emitters.iter().count()
        && emitters.iter().all(is_current)
    {
        return;
    }
    let times = Times {
        start: (now - dt).max(0.0),
        arrival: now + step - clock.overshoot().as_secs_f64(),
        stride: step.max(dt),
    };
    let mut all = std::mem::take(&mut world.init_singleton::<Emissions>().all);
    all.retain(|&entity, _| world.has::<Particles>(entity));
    for (entity, particles) in world.read::<(Entity, &Particles)>() {
        let own = all.entry(entity).or_default();
        own.note_switches(particles, times.start, step);
        // A burst would be over before it was drawn.
        for run in own
            .runs
            .iter_mut()
            .filter(|run| hitch > 0.0 && run.start > times.start - 1e-6)
        {
            run.start += hitch;
            run.end = run.end.map(|end| end + hitch);
        }
        if let Some(pose) = pose_of(world, entity, particles).filter(|&pose| own.has_moved(pose)) {
            own.arrive(pose, particles.life(), times);
        }
    }
    world.init_singleton::<Emissions>().all = all;
}

/// Despawns the emitters that are done. It counts steps, so it does so alike at any frame rate.
pub(crate) fn despawn_spent(world: &mut World) {
    let is_spent = |own: &Particles| own.despawn_when_done && !(own.emitting && own.repeats());
    let none_waits = (world.singleton::<Spent>()).is_none_or(|spent| spent.all.is_empty());
    if none_waits && !world.read::<&Particles>().iter().any(is_spent) {
        return;
    }
    let Some(clock) = world.singleton::<Clock>() else {
        return;
    };
    let (now, step) = (clock.steps(), clock.step_length().as_secs_f64());
    let mut all = std::mem::take(&mut world.init_singleton::<Spent>().all);
    for (entity, particles) in world.read::<(Entity, &Particles)>() {
        // A single burst that is off may be waiting for its moment.
        if is_spent(particles)
            && (particles.emitting || particles.repeats() || all.contains_key(&entity))
        {
            let state = (particles.emitting, particles.restarts);
            let own = all.entry(entity).or_insert(Countdown { since: now, state });
            if std::mem::replace(&mut own.state, state) != state && particles.emitting {
                own.since = now;
            }
        }
    }
    all.retain(|&entity, own| {
        let Some(particles) = world.get::<Particles>(entity).filter(|own| is_spent(own)) else {
            return false;
        };
        let is_over = now.saturating_sub(own.since) as f64 * step > particles.life();
        !(is_over && world.despawn(entity))
    });
    world.init_singleton::<Spent>().all = all;
}
