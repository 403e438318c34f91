//! What can go wrong in the ECS.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::{Entity, MAX_DEPTH, short_name};

/// Any error, as a system may return it.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A refused operation, or a system that failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entity was despawned.
    #[error("entity {0} does not exist")]
    NoEntity(Entity),
    /// No component is registered under this name.
    #[error("there is no component called `{0}`")]
    UnknownComponent(String),
    /// The entity lacks this component.
    #[error("entity {0} has no `{1}`")]
    MissingComponent(Entity, String),
    /// The world lacks this singleton.
    #[error("the singleton `{0}` is missing: add it with `App::singleton` or `set_singleton`")]
    MissingSingleton(String),
    /// The component cannot be read or written as data.
    #[error("`{0}` does not derive both Serialize and Deserialize")]
    NotSerializable(String),
    /// The component is outside the simulation, so entities cannot hold it.
    #[error("`{0}` is transient, so it can only be a singleton")]
    SingletonOnly(String),
    /// The data does not fit the component.
    #[error("bad value for `{component}`: {cause}")]
    BadValue {
        /// The component's name.
        component: String,
        /// What did not fit, and where.
        cause: serde_json::Error,
    },
    /// The new parent is the child itself or one of its descendants.
    #[error("entity {parent} cannot be the parent of {child}: that would form a cycle")]
    ParentCycle {
        /// The entity being moved.
        child: Entity,
        /// The refused parent.
        parent: Entity,
    },
    /// The hierarchy would pass [`MAX_DEPTH`].
    #[error("entity {0} would make the hierarchy more than {MAX_DEPTH} deep")]
    TooDeep(Entity),
    /// Two parameters of a system could reach the same value, and one of them writes it.
    #[error(
        "two of its parameters use `{0}` and one writes it: merge them, or separate the queries with `Without`"
    )]
    Conflict(String),
    /// A snapshot or system was used with another world than its own.
    #[error("this {0} belongs to another world")]
    OtherWorld(&'static str),
    /// A pipeline was started from inside a system.
    #[error("a pipeline cannot be run from inside a system")]
    NestedPipeline,
    /// A system panicked, with this message.
    #[error("panicked: {0}")]
    Panicked(String),
    /// A method of a component, or of a `Local`, panicked when the engine called it.
    #[error("the `{method}` of `{component}` panicked: {message}")]
    ComponentPanicked {
        /// The type's name.
        component: String,
        /// The trait, such as `Clone`.
        method: &'static str,
        /// The panic's message.
        message: String,
    },
    /// The component's values would take 2 GiB.
    #[error("at most {most} entities can hold a `{component}`: make it smaller, as with a `Box`")]
    TooMany {
        /// The component's name.
        component: String,
        /// How many can.
        most: usize,
    },
    /// The world holds something that has no form as bytes. Each phrase names one such thing.
    #[error("these cannot be saved:\n  {}", .0.join("\n  "))]
    Unsaveable(Vec<String>),
    /// Bytes are not those of a world, or do not fit this program's components.
    #[error("{0}")]
    BadSave(String),
    /// A system returned this error, or a parameter refused to be set up.
    #[error("{0}")]
    Failed(BoxError),
}

impl Error {
    /// The [`Panicked`](Self::Panicked) error for what `catch_unwind` caught.
    #[cold]
    pub fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let payload = match payload.downcast::<Self>() {
            Ok(named) => return *named,
            Err(payload) => payload,
        };
        Self::Panicked(match payload.downcast::<String>() {
            Ok(text) => *text,
            Err(other) => match other.downcast::<&str>() {
                Ok(text) => (*text).to_owned(),
                Err(unknown) => {
                    // Its destructor could panic in turn.
                    std::mem::forget(unknown);
                    "no message".to_owned()
                }
            },
        })
    }
}

/// Calls a `method` of the user's type, and makes a panic in it an error that names both.
#[inline]
pub(crate) fn contained_as<R>(
    name: fn() -> &'static str,
    method: &'static str,
    call: impl FnOnce() -> R,
) -> Result<R, Error> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|payload| name_panic(name(), method, payload))
}

#[cold]
fn name_panic(path: &str, method: &'static str, payload: Box<dyn Any + Send>) -> Error {
    match Error::from_panic(payload) {
        Error::Panicked(message) => Error::ComponentPanicked {
            component: short_name(path),
            method,
            message,
        },
        named => named,
    }
}

/// Clones values of the named type. A panic goes on, with that name for [`Error::from_panic`] to find.
#[inline]
pub(crate) fn cloning<R>(name: fn() -> &'static str, clone: impl FnOnce() -> R) -> R {
    contained_as(name, "Clone", clone).unwrap_or_else(|error| resume_unwind(Box::new(error)))
}
