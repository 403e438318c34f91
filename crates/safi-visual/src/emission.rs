//! What the simulation remembers of particle emitters: when they were on, and where they have been.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use safi_core::ecs::{Component, Entity, World};
use safi_core::{Clock, GlobalTransform, Transform};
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
}

/// A singleton, since adding a component to emitters in some frame would make the order of queries
/// depend on the frame rate. Its times do depend on that, so it has no part in checksums.
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::Emissions")]
pub(crate) struct Emissions {
    pub(crate) all: BTreeMap<Entity, Emission>,
}

/// The step in which each emitter that is to be despawned had sent its last particle.
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::SpentEmitters")]
pub(crate) struct Spent {
    since: BTreeMap<Entity, u64>,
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

/// Notes the emitters that have come, gone, been switched or moved.
pub(crate) fn follow(world: &mut World) {
    let known = world.singleton::<Emissions>().map(|own| &own.all);
    let emitters = world.read::<(Entity, &Particles)>();
    let is_current = |(entity, particles): (Entity, &Particles)| {
        known.and_then(|all| all.get(&entity)).is_some_and(|own| {
            own.is_on() == particles.emitting
                && pose_of(world, entity, particles).is_none_or(|pose| !own.has_moved(pose))
        })
    };
    // While it is not borrowed mutably, snapshots share it.
    if known.map_or(0, BTreeMap::len) == emitters.iter().count() && emitters.iter().all(is_current)
    {
        return;
    }
    let Some(clock) = world.singleton::<Clock>() else {
        return;
    };
    let (now, step) = (
        clock.game_elapsed().as_secs_f64(),
        clock.step_length().as_secs_f64(),
    );
    let dt = clock.delta().as_secs_f64() * clock.scale();
    let times = Times {
        start: (now - dt).max(0.0),
        arrival: now + step - clock.overshoot().as_secs_f64(),
        stride: step.max(dt),
    };
    let mut all = std::mem::take(&mut world.init_singleton::<Emissions>().all);
    all.retain(|&entity, _| world.has::<Particles>(entity));
    for (entity, particles) in world.read::<(Entity, &Particles)>() {
        let own = all.entry(entity).or_default();
        if own.is_on() != particles.emitting {
            own.switch(particles, times.start);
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
    let none_waits = (world.singleton::<Spent>()).is_none_or(|spent| spent.since.is_empty());
    if none_waits && !world.read::<&Particles>().iter().any(is_spent) {
        return;
    }
    let Some(clock) = world.singleton::<Clock>() else {
        return;
    };
    let (now, step) = (clock.steps(), clock.step_length().as_secs_f64());
    let mut since = std::mem::take(&mut world.init_singleton::<Spent>().since);
    for (entity, particles) in world.read::<(Entity, &Particles)>() {
        if is_spent(particles) {
            since.entry(entity).or_insert(now);
        }
    }
    since.retain(|&entity, first| {
        let Some(particles) = world.get::<Particles>(entity).filter(|own| is_spent(own)) else {
            return false;
        };
        let is_over = now.saturating_sub(*first) as f64 * step > particles.life();
        !(is_over && world.despawn(entity))
    });
    world.init_singleton::<Spent>().since = since;
}
