//! Values that cannot be simulated.

use std::fmt;

use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;

/// Beyond this, the solver's products overflow an `f32`.
const LARGEST: f32 = 1e12;
const SMALLEST: f32 = 1e-6;

/// A value that cannot be simulated. The step fails with it, which pauses the game until the value
/// is mended.
#[derive(Clone, Debug, PartialEq)]
pub struct PhysicsError {
    entity: Option<Entity>,
    name: Option<String>,
    problem: Problem,
}

impl PhysicsError {
    /// The entity at fault, unless it is the settings.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }
}

impl fmt::Display for PhysicsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.entity, &self.name) {
            (Some(entity), Some(name)) => write!(f, "\"{name}\" (entity {entity}): ")?,
            (Some(entity), None) => write!(f, "entity {entity}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.problem.0)
    }
}

impl std::error::Error for PhysicsError {}

/// What is wrong, without saying where.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem(String);

impl Problem {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub(crate) fn of(self, world: &World, entity: impl Into<Option<Entity>>) -> PhysicsError {
        let entity = entity.into();
        PhysicsError {
            entity,
            name: entity.and_then(|entity| safi_core::display_name(world, entity)),
            problem: self,
        }
    }
}

/// A number or a vector.
pub(crate) trait Amount: Copy + fmt::Display {
    fn all(self, test: impl Fn(f32) -> bool) -> bool;
}

impl Amount for f32 {
    fn all(self, test: impl Fn(f32) -> bool) -> bool {
        test(self)
    }
}

impl Amount for Vec3 {
    fn all(self, test: impl Fn(f32) -> bool) -> bool {
        self.to_array().into_iter().all(test)
    }
}

pub(crate) fn require(
    ok: bool,
    what: &str,
    value: impl fmt::Display,
    wanted: &str,
) -> Result<(), Problem> {
    if ok {
        Ok(())
    } else {
        Err(Problem(format!("{what} is {value}, but must be {wanted}")))
    }
}

pub(crate) fn require_finite(what: &str, value: impl Amount) -> Result<(), Problem> {
    require(
        value.all(|x| x.abs() <= LARGEST),
        what,
        value,
        "between -1e12 and 1e12",
    )
}

pub(crate) fn require_positive(what: &str, value: impl Amount) -> Result<(), Problem> {
    let ok = value.all(|x| (SMALLEST..=LARGEST).contains(&x));
    require(ok, what, value, "between 1e-6 and 1e12")
}

pub(crate) fn require_zero_or_more(what: &str, value: impl Amount) -> Result<(), Problem> {
    require(
        value.all(|x| (0.0..=LARGEST).contains(&x)),
        what,
        value,
        "between 0 and 1e12",
    )
}
