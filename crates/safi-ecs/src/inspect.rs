//! The types inside a component's JSON, learnt by listening to its `Deserialize`.
//!
//! JSON alone cannot tell an enum from a string or a rotation from a list of four, and says nothing
//! of the variants that a value is not. The type does, as it asks for each part.

mod parts;

use std::any::type_name;
use std::cell::RefCell;
use std::fmt;

use serde::Serialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use serde_json::Value;

use self::parts::{Parts, Variant};
use crate::Entity;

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
    /// An [`Entity`].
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

/// Reads `json` as a `T`, and gives its types and the value written out again.
pub(crate) fn inspect<T: Serialize + DeserializeOwned>(json: &Value) -> Inspected {
    let required = RefCell::default();
    loop {
        let mut field = Field::Any;
        let reader = Reader {
            value: given(json),
            field: &mut field,
            context: Context {
                required: &required,
                exact: false,
                depth: 0,
            },
        };
        match T::deserialize(reader) {
            Ok(value) => {
                let text = serde_json::to_string(&value).map_err(|cause| cause.to_string())?;
                return Ok((field, text));
            }
            Err(Problem::Again) => {}
            Err(problem) => return Err(problem.to_string()),
        }
    }
}

/// The first field without a default that `json` lacks, if that is what keeps it from being a `T`.
pub(crate) fn missing_field<T: DeserializeOwned>(json: &Value) -> Option<&'static str> {
    let reader = Reader {
        value: Some(json),
        field: &mut Field::Any,
        context: Context {
            required: &RefCell::default(),
            exact: true,
            depth: 0,
        },
    };
    match T::deserialize(reader) {
        Err(Problem::Missing(name)) => Some(name),
        _ => None,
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

struct Reader<'de, 'a> {
    /// `None` where the value is to be made up.
    value: Option<&'de Value>,
    field: &'a mut Field,
    context: Context<'a>,
}

impl<'de> Reader<'de, '_> {
    fn plain<V: Visitor<'de>>(
        self,
        field: Field,
        fresh: Value,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        *self.field = field;
        match self.value {
            filled if is_filled(filled) => match fresh {
                Value::Bool(_) => true.into(),
                Value::String(_) => "a".into(),
                other => other,
            }
            .deserialize_any(visitor),
            Some(value) => value.deserialize_any(visitor),
            None => fresh.deserialize_any(visitor),
        }
        .map_err(de::Error::custom)
    }

    fn items<V: Visitor<'de>>(
        self,
        fixed: Option<(&'static str, usize)>,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        static IDENTITY: std::sync::LazyLock<Value> =
            std::sync::LazyLock::new(|| serde_json::json!([0, 0, 0, 1]));
        let identity = matches!(fixed, Some(("Quat" | "DQuat", _))).then(|| &*IDENTITY);
        let filled = is_filled(self.value);
        let values: Vec<_> = match self.value.filter(|_| !filled).or(identity) {
            Some(Value::Array(items)) => items.iter().map(given).collect(),
            Some(_) => return Err(de::Error::custom("expected a list")),
            None => vec![None; fixed.map_or(filled.into(), |(_, length)| length)],
        };
        let mut parts = Parts::new(values.into_iter().map(|value| ("", value)), self.context);
        let result = visitor.visit_seq(&mut parts);
        *self.field = match fixed {
            Some((name, _)) => Field::Tuple(name, parts.fields),
            None => Field::List(parts.fields),
        };
        result
    }
}

macro_rules! plain {
    ($($method:ident: $field:expr, $fresh:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            self.plain($field, $fresh.into(), visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'de, '_> {
    type Error = Problem;

    plain! {
        deserialize_any: Field::Any, 1;
        deserialize_ignored_any: Field::Unit, ();
        deserialize_unit: Field::Unit, ();
        deserialize_bool: Field::Bool, false;
        deserialize_i8: Field::Integer(i8::MIN.into(), i8::MAX as u64), 1;
        deserialize_i16: Field::Integer(i16::MIN.into(), i16::MAX as u64), 1;
        deserialize_i32: Field::Integer(i32::MIN.into(), i32::MAX as u64), 1;
        deserialize_i64: Field::Integer(i64::MIN, i64::MAX as u64), 1;
        deserialize_i128: Field::Integer(i64::MIN, u64::MAX), 1;
        deserialize_u8: Field::Integer(0, u8::MAX.into()), 1;
        deserialize_u16: Field::Integer(0, u16::MAX.into()), 1;
        deserialize_u32: Field::Integer(0, u32::MAX.into()), 1;
        deserialize_u64: Field::Integer(0, u64::MAX), 1;
        deserialize_u128: Field::Integer(0, u64::MAX), 1;
        deserialize_char: Field::Text(""), "a";
        deserialize_str: Field::Text(""), "";
        deserialize_string: Field::Text(""), "";
        deserialize_identifier: Field::Text(""), "";
        deserialize_bytes: Field::Any, Vec::<u8>::new();
        deserialize_byte_buf: Field::Any, Vec::<u8>::new();
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        // JSON has only `null` for a float that is not finite.
        if self.value == Some(&Value::Null) && !self.context.exact {
            *self.field = Field::Float;
            return visitor.visit_f64(f64::NAN);
        }
        self.plain(Field::Float, 1.into(), visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        // An option's content has the option's own place in JSON, so `Some` is asked for by a key.
        let value = match self.value {
            None | Some(Value::Null) => {
                // Only `Option<Entity>` needs telling: no made-up link can stand for its `Some`.
                let link = type_name::<V::Value>() == type_name::<Option<Entity>>();
                *self.field = Field::Option(Box::new(if link { Field::Link } else { Field::Any }));
                return visitor.visit_none();
            }
            filled if is_filled(filled) => None,
            value => value,
        };
        let mut content = Field::Any;
        let result = visitor.visit_some(Reader {
            value,
            field: &mut content,
            context: self.context,
        });
        *self.field = Field::Option(Box::new(content));
        result
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let result = visitor.visit_newtype_struct(Reader {
            field: &mut *self.field,
            ..self
        });
        match self.field {
            Field::Option(_) if name == "Entity" => *self.field = Field::Link,
            Field::Text(inner @ "") => *inner = name,
            _ => {}
        }
        result
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.items(None, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.items(Some(("", length)), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.items(Some((name, length)), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let given_map = self.value.filter(|_| !is_filled(self.value));
        let entries = given_map.and_then(Value::as_object).into_iter().flatten();
        let entries = entries.map(|(key, value)| (key.as_str(), given(value)));
        let mut parts = Parts::new(entries, self.context);
        let result = visitor.visit_map(&mut parts);
        let keys = parts.values.iter().map(|(key, _)| (*key).to_owned());
        *self.field = Field::Map(keys.zip(parts.fields).collect());
        result
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        if self.context.exact {
            return match self.value {
                Some(Value::Object(_)) => self.deserialize_map(visitor),
                _ => self.deserialize_seq(visitor),
            };
        }
        let required = self.context.required;
        let entries =
            names.iter().filter_map(
                |&name| match self.value.and_then(|object| object.get(name)) {
                    Some(value) => Some((name, given(value))),
                    None => required
                        .borrow()
                        .contains(&(names, name))
                        .then_some((name, None)),
                },
            );
        let mut parts = Parts::new(entries, self.context);
        let result = visitor.visit_map(&mut parts);
        let mut present = parts.values.iter().zip(parts.fields).peekable();
        let fields = names.iter().map(|&name| {
            let found = present.next_if(|((key, _), _)| *key == name);
            (name, found.map(|(_, field)| field))
        });
        *self.field = Field::Struct(fields.collect());
        match result {
            Err(Problem::Missing(name)) if !required.borrow().contains(&(names, name)) => {
                required.borrow_mut().push((names, name));
                Err(Problem::Again)
            }
            other => other,
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let chosen = match self.value.filter(|_| !is_filled(self.value)) {
            None => variants.first().map(|name| (*name, None)),
            Some(Value::String(name)) => Some((name.as_str(), None)),
            Some(Value::Object(map)) => map
                .iter()
                .next()
                .map(|(name, value)| (name.as_str(), given(value))),
            Some(_) => None,
        };
        let (name, value) = chosen.ok_or(Problem::Other("expected a variant".into()))?;
        let mut content = Field::Unit;
        let reader = Reader {
            value,
            field: &mut content,
            context: self.context.deeper()?,
        };
        let result = visitor.visit_enum(Variant(name, reader));
        *self.field = Field::Enum(variants, Box::new(content));
        result
    }
}
