//! Reading glTF's JSON, with the place of each value at hand for messages.

use std::fmt::Display;

use serde_json::Value;

use crate::error::{Problem, Result};

/// A JSON value and the path to it, such as `meshes[2].primitives[0]`.
///
/// A member that is `null` counts as absent, and `3.0` as a whole number: exporters write both.
#[derive(Clone)]
pub(super) struct Json<'a> {
    value: &'a Value,
    place: String,
}

impl<'a> Json<'a> {
    pub(super) fn root(value: &'a Value) -> Self {
        Self {
            value,
            place: String::new(),
        }
    }

    pub(super) fn place(&self) -> &str {
        &self.place
    }

    pub(super) fn problem(&self, cause: impl Display) -> Problem {
        Problem::malformed(cause).at(&self.place)
    }

    fn member(&self, key: &str) -> Option<&'a Value> {
        self.value.get(key).filter(|value| !value.is_null())
    }

    fn place_of(&self, key: &str) -> String {
        if self.place.is_empty() {
            key.to_owned()
        } else {
            format!("{}.{key}", self.place)
        }
    }

    fn expected(&self, key: &str, what: &str) -> Problem {
        Problem::malformed(format!("expected {what}")).at(self.place_of(key))
    }

    fn read<T>(
        &self,
        key: &str,
        what: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        self.member(key)
            .map(|v| convert(v).ok_or_else(|| self.expected(key, what)))
            .transpose()
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.member(key).is_some()
    }

    pub(super) fn get(&self, key: &str) -> Option<Self> {
        Some(Self {
            value: self.member(key)?,
            place: self.place_of(key),
        })
    }

    pub(super) fn require(&self, key: &str) -> Result<Self> {
        self.get(key)
            .ok_or_else(|| self.problem(format!("`{key}` is missing")))
    }

    pub(super) fn extension(&self, name: &str) -> Option<Self> {
        self.get("extensions")?.get(name)
    }

    fn array(&self, key: &str) -> &'a [Value] {
        self.member(key)
            .and_then(Value::as_array)
            .map_or(&[], Vec::as_slice)
    }

    /// The length of an array; 0 if there is none.
    pub(super) fn count(&self, key: &str) -> usize {
        self.array(key).len()
    }

    /// One item of an array that other parts of the file refer to by index.
    pub(super) fn item(&self, key: &str, index: usize) -> Result<Self> {
        let place = format!("{}[{index}]", self.place_of(key));
        match self.array(key).get(index) {
            Some(value) if value.is_object() => Ok(Self { value, place }),
            Some(_) => Err(Problem::malformed(format!("{place} is not an object"))),
            None => Err(Problem::malformed(format!("{place} does not exist"))),
        }
    }

    /// The objects of an array, which may be absent.
    pub(super) fn items(&self, key: &str) -> Result<Vec<Self>> {
        self.read(key, "an array", Value::as_array)?;
        (0..self.count(key))
            .map(|index| self.item(key, index))
            .collect()
    }

    /// An index into `root`'s array `target`, checked against that array's length.
    pub(super) fn link(&self, key: &str, root: &Self, target: &str) -> Result<Option<usize>> {
        match self.whole(key)? {
            Some(index) if index >= root.count(target) => {
                let cause = format!("{}[{index}] does not exist", root.place_of(target));
                Err(Problem::malformed(cause).at(self.place_of(key)))
            }
            index => Ok(index),
        }
    }

    pub(super) fn required_link(&self, key: &str, root: &Self, target: &str) -> Result<usize> {
        self.link(key, root, target)?
            .ok_or_else(|| self.problem(format!("`{key}` is missing")))
    }

    /// An array of indices into the nodes, of which there are `count`.
    pub(super) fn node_links(&self, key: &str, count: usize) -> Result<Vec<usize>> {
        let convert = |v: &Value| v.as_array()?.iter().map(whole).collect::<Option<Vec<_>>>();
        let links = self
            .read(key, "an array of node indices", convert)?
            .unwrap_or_default();
        match links.iter().find(|&&index| index >= count) {
            Some(index) => {
                Err(Problem::malformed(format!("nodes[{index}] does not exist"))
                    .at(self.place_of(key)))
            }
            None => Ok(links),
        }
    }

    pub(super) fn whole(&self, key: &str) -> Result<Option<usize>> {
        self.read(key, "a whole number, 0 or more", whole)
    }

    pub(super) fn required_whole(&self, key: &str) -> Result<usize> {
        self.whole(key)?
            .ok_or_else(|| self.problem(format!("`{key}` is missing")))
    }

    pub(super) fn number(&self, key: &str, default: f32) -> Result<f32> {
        Ok(self
            .read(key, "a finite number", number)?
            .unwrap_or(default))
    }

    pub(super) fn numbers(&self, key: &str) -> Result<Option<Vec<f32>>> {
        self.read(key, "an array of finite numbers", |v| {
            v.as_array()?.iter().map(number).collect()
        })
    }

    /// Exactly `N` numbers. An empty array counts as absent.
    pub(super) fn vector<const N: usize>(&self, key: &str) -> Result<Option<[f32; N]>> {
        let numbers = self.numbers(key)?.filter(|numbers| !numbers.is_empty());
        let sized = |n: Vec<f32>| {
            n.try_into()
                .map_err(|_| self.expected(key, &format!("{N} numbers")))
        };
        numbers.map(sized).transpose()
    }

    pub(super) fn flag(&self, key: &str) -> bool {
        self.member(key)
            .is_some_and(|v| v == true || v == 1 || v == "true")
    }

    pub(super) fn text(&self, key: &str) -> Option<&'a str> {
        self.member(key)?.as_str()
    }

    pub(super) fn texts(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.array(key).iter().filter_map(Value::as_str)
    }

    /// The object's name, or one made of `kind` and its index.
    pub(super) fn name_or(&self, kind: &str, index: usize) -> String {
        match self.text("name") {
            Some(name) if !name.is_empty() => name.to_owned(),
            _ => format!("{kind} {index}"),
        }
    }

    /// A member as compact JSON, to tell whether two objects say the same.
    pub(super) fn source_text(&self, key: &str) -> String {
        self.member(key).map(Value::to_string).unwrap_or_default()
    }
}

fn whole(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

fn number(value: &Value) -> Option<f32> {
    Some(value.as_f64()? as f32).filter(|number| number.is_finite())
}
