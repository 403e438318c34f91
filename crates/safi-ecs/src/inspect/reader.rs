//! The deserializer that notes which type asks for each part of the JSON.
//!
//! Its generic methods are compiled for every type, so they leave the work to the plain ones.

mod parts;

use std::any::type_name;
use std::sync::LazyLock;

use serde::de::{self, Deserializer, Visitor};
use serde_json::Value;

use self::parts::{Fields, Parts, Variant};
use super::{Context, Field, Problem, given, is_filled};
use crate::Entity;

type Names = &'static [&'static str];

pub(super) struct Reader<'de, 'a> {
    /// `None` where the value is to be made up.
    pub(super) value: Option<&'de Value>,
    pub(super) field: &'a mut Field,
    pub(super) context: Context<'a>,
}

impl<'de, 'a> Reader<'de, 'a> {
    fn plain<V: Visitor<'de>>(
        self,
        field: Field,
        fresh: &'static Value,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        (self.plain_value(field, fresh).deserialize_any(visitor)).map_err(de::Error::custom)
    }

    fn plain_value(self, field: Field, fresh: &'static Value) -> &'de Value {
        static TEXT: LazyLock<Value> = LazyLock::new(|| "a".into());
        *self.field = field;
        match (is_filled(self.value), fresh) {
            (true, Value::Bool(_)) => &Value::Bool(true),
            (true, Value::String(_)) => &TEXT,
            (true, _) => fresh,
            (false, _) => self.value.unwrap_or(fresh),
        }
    }

    fn items<V: Visitor<'de>>(
        self,
        fixed: Option<(&'static str, usize)>,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let mut parts = self.list(fixed)?;
        let result = visitor.visit_seq(&mut parts);
        self.note_list(fixed, parts);
        result
    }

    fn list(&self, fixed: Option<(&'static str, usize)>) -> Result<Parts<'de, 'a>, Problem> {
        static IDENTITY: LazyLock<Value> = LazyLock::new(|| serde_json::json!([0, 0, 0, 1]));
        let identity = matches!(fixed, Some(("Quat" | "DQuat", _))).then(|| &*IDENTITY);
        let filled = is_filled(self.value);
        let values: Vec<_> = match self.value.filter(|_| !filled).or(identity) {
            Some(Value::Array(items)) => items.iter().map(given).collect(),
            Some(_) => return Err(de::Error::custom("expected a list")),
            None => vec![None; fixed.map_or(filled.into(), |(_, length)| length)],
        };
        Ok(Parts::new(
            values.into_iter().map(|value| ("", value)),
            self.context,
        ))
    }

    fn note_list(self, fixed: Option<(&'static str, usize)>, parts: Parts) {
        *self.field = match fixed {
            Some((name, _)) => Field::Tuple(name, parts.fields),
            None => Field::List(parts.fields),
        };
    }

    fn entries(&self) -> Parts<'de, 'a> {
        let given_map = self.value.filter(|_| !is_filled(self.value));
        let entries = given_map.and_then(Value::as_object).into_iter().flatten();
        Parts::new(
            entries.map(|(key, value)| (key.as_str(), given(value))),
            self.context,
        )
    }

    fn note_map(self, parts: Parts) {
        let keys = parts.values.iter().map(|(key, _)| (*key).to_owned());
        *self.field = Field::Map(keys.zip(parts.fields).collect());
    }

    fn fields(&self, names: Names) -> Parts<'de, 'a> {
        if self.context.exact {
            return self.entries();
        }
        let required = self.context.required.borrow();
        let entry = |&name: &&'static str| match self.value.and_then(|object| object.get(name)) {
            Some(value) => Some((name, given(value))),
            None => required.contains(&(names, name)).then_some((name, None)),
        };
        Parts::new(names.iter().filter_map(entry), self.context)
    }

    /// Asks for another try if the `problem` is a field that can be made up.
    fn note_struct(self, names: Names, parts: Parts, problem: Option<&mut Problem>) {
        let mut present = parts.values.iter().zip(parts.fields).peekable();
        let fields = names.iter().map(|&name| {
            let found = present.next_if(|((key, _), _)| *key == name);
            (name, found.map(|(_, field)| field))
        });
        *self.field = Field::Struct(fields.collect());
        let mut required = self.context.required.borrow_mut();
        if let Some(problem) = problem.filter(|_| !self.context.exact)
            && let Problem::Missing(name) = *problem
            && !required.contains(&(names, name))
        {
            required.push((names, name));
            *problem = Problem::Again;
        }
    }

    /// The variant's name, and what it holds.
    fn variant(&self, variants: Names) -> Result<(&'de str, Option<&'de Value>), Problem> {
        let chosen = match self.value.filter(|_| !is_filled(self.value)) {
            None => variants.first().map(|name| (*name, None)),
            Some(Value::String(name)) => Some((name.as_str(), None)),
            Some(Value::Object(map)) => {
                (map.iter().next()).map(|(name, value)| (name.as_str(), given(value)))
            }
            Some(_) => None,
        };
        chosen.ok_or(Problem::Other("expected a variant".into()))
    }
}

macro_rules! plain {
    ($($method:ident: $field:expr, $fresh:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            static FRESH: LazyLock<Value> = LazyLock::new(|| $fresh.into());
            self.plain($field, &FRESH, visitor)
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
        static ONE: LazyLock<Value> = LazyLock::new(|| 1.into());
        self.plain(Field::Float, &ONE, visitor)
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
        let mut parts = self.entries();
        let result = visitor.visit_map(&mut parts);
        self.note_map(parts);
        result
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        if self.context.exact && !matches!(self.value, Some(Value::Object(_))) {
            return self.deserialize_seq(visitor);
        }
        let mut parts = self.fields(names);
        let mut result = visitor.visit_map(Fields(&mut parts));
        self.note_struct(names, parts, result.as_mut().err());
        result
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let (name, value) = self.variant(variants)?;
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
