//! Foreign values as JSON, in the form that serde would give a Rust type with the same fields.

use serde::de::Error as _;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::Described;
use super::scalar::{Kind, Scalar};
use super::shape::{Node, in_field};
use crate::json::pointer_to;
use crate::{Entity, FRESH, Field};

/// The key of a link to an entity that has no handle, such as a tag or a flecs prefab.
const BY_PATH: &str = "flecs";

struct Json<'a>(&'a Node, &'a [Scalar]);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let part = |node| Json(node, self.1);
        let value = match self.0 {
            Node::List(items) => return to.collect_seq(items.iter().map(part)),
            Node::Struct(all) => {
                return to.collect_map(all.iter().map(|(name, one)| (name, part(one))));
            }
            Node::Leaf(nth) => &self.1[*nth],
        };
        match value {
            Scalar::Bool(value) => value.serialize(to),
            Scalar::Integer(number) => number.serialize(to),
            Scalar::Float(number) => number.serialize(to),
            Scalar::Double(number) => number.serialize(to),
            Scalar::Text(text) => {
                (text.as_ref().map(|text| String::from_utf8_lossy(text))).serialize(to)
            }
            Scalar::Constant(name) => name.serialize(to),
            Scalar::Id(_) => Entity::NONE.serialize(to),
            Scalar::Link(entity) => entity.serialize(to),
            Scalar::Path(path) => to.collect_map([(BY_PATH, path)]),
        }
    }
}

/// Reads JSON over a default value. As serde does, it passes over unknown fields.
struct Reader<'a> {
    of: &'a Described,
    value: Vec<Scalar>,
    /// Whether to take what the Inspector holds: `null` for a NaN, and [`FRESH`].
    inspects: bool,
}

impl Reader<'_> {
    fn read(&mut self, node: &Node, json: &Value, pointer: &str) -> Result<(), String> {
        match (node, json) {
            _ if self.inspects && json == FRESH => Ok(()),
            (Node::Leaf(nth), _) => {
                let kind = &self.of.shape.leaves[*nth].kind;
                let read = self.scalar(kind, json);
                let read = read.map_err(|cause| in_field(pointer, &cause))?;
                self.value[*nth] = self.of.shape.fit(*nth, read)?;
                Ok(())
            }
            (Node::List(nodes), Value::Array(items)) if items.len() <= nodes.len() => {
                let mut all = nodes.iter().zip(items).enumerate();
                all.try_for_each(|(nth, (node, item))| {
                    self.read(node, item, &format!("{pointer}/{nth}"))
                })
            }
            (Node::Struct(all), Value::Object(given)) => all.iter().try_for_each(|(name, node)| {
                let field = given.get(*name);
                field.map_or(Ok(()), |field| {
                    self.read(node, field, &pointer_to(pointer, name))
                })
            }),
            (Node::List(nodes), _) => Err(in_field(
                pointer,
                &format!("expected a list of {}", nodes.len()),
            )),
            (Node::Struct(_), _) => Err(in_field(pointer, "expected an object")),
        }
    }

    fn scalar(&self, kind: &Kind, json: &Value) -> Result<Scalar, String> {
        Ok(match (kind, json) {
            (Kind::Entity, _) if let Some(path) = json[BY_PATH].as_str() => {
                Scalar::Path(path.to_owned())
            }
            (Kind::Entity, _) => {
                Scalar::Link(Entity::deserialize(json).map_err(|cause| cause.to_string())?)
            }
            (Kind::Float | Kind::Double, Value::Null) if self.inspects => Scalar::Double(f64::NAN),
            (Kind::Text, _) if self.inspects && json.get(FRESH).is_some() => {
                Scalar::Text(Some(Default::default()))
            }
            (Kind::Enum(..), Value::Object(picked)) if self.inspects => {
                Scalar::Constant(picked.keys().next().cloned().unwrap_or_default())
            }
            (Kind::Enum(..), Value::String(name)) => Scalar::Constant(name.clone()),
            (Kind::Chars(room), Value::String(text)) if text.len() >= *room => {
                return Err(format!("it has room for {} bytes", room - 1));
            }
            (_, Value::String(text)) => Scalar::Text(Some(text.clone().into_bytes().into())),
            (_, Value::Null) => Scalar::Text(None),
            (_, Value::Bool(value)) => Scalar::Bool(*value),
            (_, Value::Number(number)) => match number.as_i128() {
                Some(whole) => Scalar::Integer(whole),
                None => Scalar::Double(number.as_f64().unwrap_or(f64::NAN)),
            },
            _ => return Err(kind.expectation()),
        })
    }

    fn field(&self, node: &Node) -> Field {
        let nth = match node {
            Node::List(items) => {
                return Field::Tuple("", items.iter().map(|one| self.field(one)).collect());
            }
            Node::Struct(all) => {
                let named = all.iter().map(|(name, one)| (*name, Some(self.field(one))));
                return Field::Struct(named.collect());
            }
            Node::Leaf(nth) => *nth,
        };
        match (&self.of.shape.leaves[nth].kind, &self.value[nth]) {
            (Kind::Bool, _) => Field::Bool,
            (Kind::Enum(_, names, _), Scalar::Constant(_)) => {
                Field::Enum(names, Box::new(Field::Unit))
            }
            (Kind::Integer(integer) | Kind::Enum(integer, ..), _) => {
                let (least, most) = integer.range();
                Field::Integer(least, most)
            }
            (Kind::Float | Kind::Double, _) => Field::Float,
            (Kind::Chars(_), _) => Field::Text(""),
            (Kind::Text, _) => Field::Option(Box::new(Field::Text(""))),
            (Kind::Entity, Scalar::Path(_)) => {
                Field::Struct(vec![(BY_PATH, Some(Field::Text("")))])
            }
            (Kind::Entity, _) => Field::Link,
        }
    }
}

impl Described {
    fn reader(&self, json: &Value, inspects: bool) -> Result<Reader<'_>, String> {
        let mut reader = Reader {
            of: self,
            value: self.default.clone(),
            inspects,
        };
        reader.read(&self.shape.root, json, "")?;
        Ok(reader)
    }

    pub(crate) fn write_json(&self, value: &[Scalar]) -> serde_json::Result<String> {
        serde_json::to_string(&Json(&self.shape.root, value))
    }

    /// What the text leaves out is as in the default.
    pub(crate) fn read_json(&self, json: &str) -> serde_json::Result<Vec<Scalar>> {
        let reader = self.reader(&json.parse()?, false);
        Ok(reader.map_err(serde_json::Error::custom)?.value)
    }

    pub(crate) fn inspect(&self, json: &Value) -> Result<(Field, String), String> {
        let reader = self.reader(json, true)?;
        let text = self.write_json(&reader.value);
        Ok((
            reader.field(&self.shape.root),
            text.map_err(|cause| cause.to_string())?,
        ))
    }
}
