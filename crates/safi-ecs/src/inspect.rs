//! The types inside a component's JSON, learnt by listening to its `Deserialize`.
//!
//! JSON alone cannot tell an enum from a string or a rotation from a list of four, and says nothing
//! of the variants that a value is not. The type does, as it asks for each part.

mod reader;

use std::cell::RefCell;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed};
use serde_json::Value;

use self::reader::Reader;
use crate::values::{ValueType, Values};

/// Stands for a part still to be made up, in JSON given to [`inspect`](crate::ComponentType::inspect).
///
/// A struct gets its serde defaults where it has them. Otherwise numbers are 1, which is a usable
/// size, scale or colour; rotations are the identity; and text, lists and options are empty.
/// An object with this key stands for one that is not empty: `Some`, `true`, or a list of one.
pub const FRESH: &str = "\0fresh";

/// Ends the making up of a type whose first variant holds itself.
const MAX_DEPTH: usize = 128;

/// The type of one part of a component's value, as [`inspect`](crate::ComponentType::inspect) finds
/// it. The editor's Inspector chooses its widgets by this.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Field {
    /// The type did not say: only the JSON can tell.
    #[default]
    Any,
    /// Nothing to show.
    Unit,
    /// True or false.
    Bool,
    /// A whole number from the first bound to the second.
    Integer(i64, u64),
    /// A float.
    Float,
    /// A string, with the name of the newtype around it if there is one.
    Text(&'static str),
    /// An [`Entity`](crate::Entity).
    Link,
    /// An option and its content's type, which for `None` is known only if it is a link.
    Option(Box<Field>),
    /// A list that can grow, with each item's type.
    List(Vec<Field>),
    /// An array or a tuple, with its type's name if it has one, such as `Vec3`.
    Tuple(&'static str, Vec<Field>),
    /// A struct's fields in order. `None` marks one that the JSON leaves out.
    Struct(Vec<(&'static str, Option<Field>)>),
    /// A map's entries.
    Map(Vec<(String, Field)>),
    /// An enum's variants, and the type of what the present one holds.
    Enum(&'static [&'static str], Box<Field>),
}

pub(crate) type Inspected = Result<(Field, String), String>;

/// Reads JSON as one type.
pub(crate) struct Inspector {
    of: &'static ValueType,
    read: unsafe fn(Reader, *mut u8) -> Result<(), Problem>,
}

impl Inspector {
    pub(crate) fn of<T: DeserializeOwned>() -> Self {
        Self {
            of: ValueType::of::<T>(),
            read: |reader, to| {
                // SAFETY: the caller passes room for a `T`.
                T::deserialize(reader).map(|value| unsafe { to.cast::<T>().write(value) })
            },
        }
    }

    fn read(&self, value: Option<&Value>, context: Context) -> Result<(Field, Values), Problem> {
        let (mut field, mut read) = (Field::Any, Values::with_capacity(self.of, 1));
        let reader = Reader {
            value,
            field: &mut field,
            context,
        };
        // SAFETY: it puts a value of the type there, or fails.
        unsafe { read.try_extend(1, |to| (self.read)(reader, to)) }?;
        Ok((field, read))
    }

    /// Gives the types in `json`, and the value that it stands for.
    pub(crate) fn inspect(&self, json: &Value) -> Result<(Field, Values), String> {
        let context = Context {
            required: &RefCell::default(),
            exact: false,
            depth: 0,
        };
        loop {
            match self.read(given(json), context) {
                Err(Problem::Again) => {}
                outcome => return outcome.map_err(|problem| problem.to_string()),
            }
        }
    }

    /// The first field without a default that `json` lacks, if that is what keeps it from being read.
    pub(crate) fn missing_field(&self, json: &Value) -> Option<&'static str> {
        let context = Context {
            required: &RefCell::default(),
            exact: true,
            depth: 0,
        };
        match self.read(Some(json), context) {
            Err(Problem::Missing(name)) => Some(name),
            _ => None,
        }
    }
}

fn given(value: &Value) -> Option<&Value> {
    (value != FRESH).then_some(value)
}

fn is_filled(value: Option<&Value>) -> bool {
    value.is_some_and(|value| value.get(FRESH).is_some())
}

#[derive(Debug)]
enum Problem {
    Missing(&'static str),
    /// A field without a default was found, and will be made up on the next try.
    Again,
    Other(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(field) => write!(f, "missing field `{field}`"),
            Self::Again => f.write_str("a field is missing"),
            Self::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Problem {}

impl de::Error for Problem {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }
}

#[derive(Clone, Copy)]
struct Context<'a> {
    /// Fields without a default, each with the list of fields that it is in.
    required: &'a RefCell<Vec<(&'static [&'static str], &'static str)>>,
    /// Whether to read as serde_json does, and make nothing up.
    exact: bool,
    depth: usize,
}

impl Context<'_> {
    fn read<'de, S: DeserializeSeed<'de>>(
        self,
        seed: S,
        value: Option<&'de Value>,
        field: &mut Field,
    ) -> Result<S::Value, Problem> {
        seed.deserialize(Reader {
            value,
            field,
            context: self.deeper()?,
        })
    }

    fn deeper(self) -> Result<Self, Problem> {
        if self.depth >= MAX_DEPTH {
            return Err(de::Error::custom("the value is nested too deeply"));
        }
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }
}
