//! What can be watched, and what is seen of it.

use std::fmt;
use std::sync::Arc;

use safi_core::ecs::json::pointer_to;
use safi_core::ecs::{Entity, Owner, World};
use safi_core::{Name, display_name};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::TimelineError;

const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// Something that changes in the course of a run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Subject {
    /// A part of a component that has `Serialize`.
    Field {
        /// What holds it.
        owner: Owner,
        /// Its name.
        component: String,
        /// A JSON pointer, such as `/position/1`, or nothing for the whole. `x`, `y`, `z` and `w`
        /// also stand for a list's first four items.
        pointer: String,
    },
    /// Whether an entity exists. Its value is `true` while it does.
    Lifetime(Entity),
    /// Where in the world an entity is at the end of each frame.
    Place(Entity),
    /// Input, edits, events, spawns and despawns, which a watch gives as [marks](super::Watch::marks).
    Marks,
}

impl Subject {
    /// The field that a path names: `NAME/Component.field` for the first entity with that `Name`, or
    /// `Component.field` for a singleton. More `.field`s may follow, or none.
    pub fn field(world: &World, path: &str) -> Result<Self, TimelineError> {
        let fail = |cause: String| TimelineError::NoField {
            path: path.to_owned(),
            cause,
        };
        let (name, rest) = path
            .rsplit_once('/')
            .map_or((None, path), |(name, rest)| (Some(name), rest));
        // The names of some components have dots too.
        let ends = rest
            .match_indices('.')
            .map(|(at, _)| at)
            .chain([rest.len()]);
        let known = ends
            .rev()
            .find_map(|end| Some((world.component_type(&rest[..end])?, &rest[end..])));
        let first = rest.split('.').next().unwrap_or_default();
        let (known, keys) =
            known.ok_or_else(|| fail(format!("no component is named `{first}`")))?;
        let owner = match name {
            None => Owner::World,
            Some(name) => {
                let mut all = world.read::<(Entity, &Name)>().into_iter();
                let found = all.find(|own| own.1.as_str() == name);
                found
                    .ok_or_else(|| fail(format!("no entity is named `{name}`")))?
                    .0
                    .into()
            }
        };
        let keys = keys.split(['.', '[', ']']).filter(|key| !key.is_empty());
        Ok(Self::Field {
            owner,
            component: known.name().to_owned(),
            pointer: keys.fold(String::new(), |pointer, key| pointer_to(&pointer, key)),
        })
    }

    /// What to call it, such as `Player/Transform.position`.
    pub fn label(&self, world: &World) -> String {
        let name =
            |entity| display_name(world, entity).unwrap_or_else(|| format!("entity {entity}"));
        match self {
            Self::Field {
                owner,
                component,
                pointer,
            } => {
                let field = format!("{component}{}", pointer.replace('/', "."));
                match *owner {
                    Owner::Entity(entity) => format!("{}/{field}", name(entity)),
                    Owner::World => field,
                }
            }
            Self::Lifetime(entity) | Self::Place(entity) => name(*entity),
            Self::Marks => "marks".to_owned(),
        }
    }
}

/// The part of a value at a pointer.
pub(super) fn part_at<'a>(value: &'a Value, pointer: &str) -> Option<&'a Value> {
    pointer.split('/').skip(1).try_fold(value, |value, key| {
        match AXES
            .iter()
            .position(|axis| *axis == key)
            .filter(|_| value.is_array())
        {
            Some(nth) => value.get(nth),
            None => value.pointer(&format!("/{key}")),
        }
    })
}

/// A subject's value at one moment. It prints as its JSON. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Reading(Arc<(String, Vec<f64>, bool)>);

impl Reading {
    /// If the component `is_finite`, a null in it is a `None`.
    pub(super) fn new(value: &Value, is_finite: bool) -> Self {
        let number = |value: &Value| match value {
            Value::Null if !is_finite => Some(f64::NAN),
            Value::Bool(on) => Some(f64::from(u8::from(*on))),
            _ => value.as_f64(),
        };
        let numbers = match value {
            Value::Array(items) if items.len() <= AXES.len() => items.iter().map(number).collect(),
            _ => number(value).map(|only| vec![only]),
        };
        Self(Arc::new((
            value.to_string(),
            numbers.unwrap_or_default(),
            !is_finite && has_null(value),
        )))
    }

    /// The value as JSON, in which a float that is not finite is `null`.
    pub fn json(&self) -> &str {
        &self.0.0
    }

    /// A number, a `bool` as 0 or 1, or a vector's parts. Any other value has none. A float that is
    /// not finite is NaN here.
    pub fn numbers(&self) -> &[f64] {
        &self.0.1
    }

    /// Whether it holds a float that is NaN or infinite.
    pub fn has_nan(&self) -> bool {
        self.0.2
    }
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        _ => value.is_null(),
    }
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json()
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.has_nan() && !self.numbers().is_empty() {
            true => f.pad(&self.json().replace("null", "NaN")),
            false => f.pad(self.json()),
        }
    }
}

/// One write that gave a subject another value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The frame, counted as [`Seek::Frame`](crate::Seek::Frame) is.
    pub frame: u64,
    /// How many fixed steps had begun.
    pub step: u64,
    /// The system that wrote it, or [`EDIT`](Self::EDIT) or [`ENGINE`](Self::ENGINE). C systems that
    /// follow one another all go by the name of the first.
    pub system: Arc<str>,
    /// The value before. `None` if the entity, the component or the field was not there.
    pub before: Option<Reading>,
    /// The value after, likewise.
    pub after: Option<Reading>,
}

impl Change {
    /// Stands for the frame's edits and input.
    pub const EDIT: &str = "(an edit)";
    /// Stands for what the engine does between systems, such as advancing the clock.
    pub const ENGINE: &str = "(the engine)";
}
