//! Fingerprints of the simulation, taken after every step of a recorded or replayed frame.

use std::collections::BTreeMap;
use std::rc::Rc;

use safi_core::Clock;
use safi_core::ecs::{Checksum, Entity, Owner, RunningChecksum, World};

use super::chunk::RUNNING_CHECKSUMS;

/// The part that `Engine::checksum` adds to the world's.
const STEPS: &str = "(steps)";

/// One component's values as JSON, by entity. A singleton is under [`Entity::NONE`].
pub(crate) type Values = BTreeMap<Entity, String>;

/// One component's share of a [`Check`].
#[derive(Clone, Default)]
pub(super) struct Part {
    pub(super) name: String,
    /// Only says which component differs, once the whole checksum has shown that one does.
    pub(super) hash: u16,
    pub(super) values: Rc<Values>,
}

/// The simulation at one moment.
#[derive(Clone, Default)]
pub(crate) struct Check {
    pub(super) steps: u64,
    pub(super) sum: u64,
    pub(super) parts: Vec<Part>,
}

impl Check {
    pub(crate) fn sum(&self) -> u64 {
        self.sum
    }

    /// The names and low bits of the parts of the world's own checksum.
    pub(crate) fn world_parts(&self) -> impl Iterator<Item = (&str, u16)> {
        let parts = self.parts.iter().filter(|part| part.name != STEPS);
        parts.map(|part| (part.name.as_str(), part.hash))
    }

    pub(crate) fn without(&self, is_left_out: impl Fn(&str) -> bool) -> Self {
        let parts = self.parts.iter().filter(|part| !is_left_out(&part.name));
        Self {
            parts: parts.cloned().collect(),
            ..*self
        }
    }

    pub(super) fn has_parts_of(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|check| check.parts.iter().map(|part| (&part.name, part.hash)));
        own.eq(others)
    }

    pub(super) fn part(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.name == name)
    }
}

/// What a recording's checks are made of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CheckKind {
    /// Whether they hold the values too.
    has_state: bool,
    is_running: bool,
}

impl CheckKind {
    /// That of a new recording without state.
    pub(crate) const PLAIN: Self = Self {
        has_state: false,
        is_running: true,
    };

    pub(crate) const WITH_STATE: Self = Self {
        has_state: true,
        is_running: true,
    };

    pub(super) fn new(format: u32, has_state: bool) -> Self {
        let is_running = format >= RUNNING_CHECKSUMS;
        Self {
            has_state,
            is_running,
        }
    }
}

/// Takes [`Check`]s, and spares itself the JSON of components that have not changed.
#[derive(Default)]
pub(crate) struct Checker {
    running: RunningChecksum,
    known: BTreeMap<String, (Checksum, Rc<Values>)>,
}

impl Checker {
    pub(crate) fn check(&mut self, world: &World, kind: CheckKind) -> Check {
        let mut parts = match kind.is_running {
            true => self.running.parts(world),
            false => world.first_release_checksum_parts(),
        };
        parts.insert(0, (STEPS, Checksum(steps_of(world))));
        let none = Rc::default();
        let part = |&(name, sum): &(&str, Checksum)| Part {
            name: name.to_owned(),
            hash: sum.0 as u16,
            values: match kind.has_state {
                true => self.values(world, name, sum),
                false => Rc::clone(&none),
            },
        };
        Check {
            steps: steps_of(world),
            sum: Checksum::of_parts(parts.iter().copied()).0,
            parts: parts.iter().map(part).collect(),
        }
    }

    fn values(&mut self, world: &World, name: &str, sum: Checksum) -> Rc<Values> {
        if let Some((_, values)) = self.known.get(name).filter(|known| known.0 == sum) {
            return Rc::clone(values);
        }
        let values = Rc::new(match name {
            Checksum::ENTITIES => parents(world),
            STEPS => Values::from([(Entity::NONE, sum.0.to_string())]),
            _ => component_values(world, name),
        });
        self.known
            .insert(name.to_owned(), (sum, Rc::clone(&values)));
        values
    }
}

fn steps_of(world: &World) -> u64 {
    world.singleton().map_or(0, Clock::steps)
}

fn parents(world: &World) -> Values {
    let describe = |entity| serde_json::json!({ "parent": world.hierarchy().parent(entity) });
    (world
        .entities()
        .map(|entity| (entity, describe(entity).to_string())))
    .collect()
}

pub(crate) fn component_values(world: &World, name: &str) -> Values {
    let owners = world
        .entities()
        .map(|entity| (entity, Owner::Entity(entity)));
    owners
        .chain([(Entity::NONE, Owner::World)])
        .filter(|(_, owner)| {
            world
                .components_of(*owner)
                .iter()
                .any(|held| held.name() == name)
        })
        .map(|(key, owner)| {
            (
                key,
                world
                    .get_json(owner, name)
                    .unwrap_or_else(|_| "{}".to_owned()),
            )
        })
        .collect()
}
