//! The outline of a scene file: ids, parents, and where each component's text is.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;

use safi_core::ecs::MAX_DEPTH;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{SINGLETONS, VERSION};
use crate::error::{Result, cause_of};
use crate::record::{BadTree, Members, NAME, depths};
use crate::{EntityId, SceneError};

pub(super) struct Outline {
    pub(super) entities: Vec<Entry>,
    pub(super) positions: HashMap<EntityId, usize>,
    pub(super) singletons: Vec<(String, Range<usize>)>,
    /// The keys that its version does not define.
    pub(super) keys: Members,
}

pub(super) struct Entry {
    pub(super) id: EntityId,
    pub(super) parent: Option<EntityId>,
    /// The name is among them.
    pub(super) components: Vec<(String, Range<usize>)>,
    pub(super) keys: Members,
    id_offset: usize,
    parent_offset: usize,
}

#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members in order, repeats included, with the values left as text.
pub(super) struct Object<'a>(pub(super) Vec<(Cow<'a, str>, &'a str)>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collect;
        impl<'de> Visitor<'de> for Collect {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::new();
                while let Some((Text(key), value)) = map.next_entry::<_, &RawValue>()? {
                    members.push((key, value.get()));
                }
                Ok(Object(members))
            }
        }
        deserializer.deserialize_map(Collect)
    }
}

pub(super) struct Parser<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
}

impl<'a> Parser<'a> {
    /// `part` must be a slice of the text.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// An error on the `line`th line, from 1, of what starts at `offset`.
    pub(super) fn error(&self, offset: usize, line: usize, cause: impl Into<String>) -> SceneError {
        let lines = self.text[offset..].split_inclusive('\n');
        let skipped: usize = lines.take(line.saturating_sub(1)).map(str::len).sum();
        SceneError::at(self.path, self.text.as_bytes(), offset + skipped, cause)
    }

    fn error_in(&self, part: &str, cause: impl Into<String>) -> SceneError {
        self.error(self.offset(part), 1, cause)
    }

    fn read<T: Deserialize<'a>>(&self, part: &'a str, what: &str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            self.error(
                self.offset(part),
                error.line(),
                format!("{what}: {}", cause_of(&error)),
            )
        })
    }

    fn refuse_repeats(&self, object: &Object<'_>) -> Result<()> {
        let mut members: Vec<_> = object.0.iter().collect();
        members.sort_by_key(|(key, _)| key);
        match members.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(&[_, (key, value)]) => Err(self.error_in(value, format!("`{key}` appears twice"))),
            _ => Ok(()),
        }
    }

    pub(super) fn outline(&self) -> Result<Outline> {
        match self.text.trim_start() {
            "" => return Err(self.error(0, 1, "the file is empty")),
            rest if rest.starts_with('{') => {}
            rest => return Err(self.error_in(rest, "not a scene: it does not start with `{`")),
        }
        let top: Object<'_> = self.read(self.text, "syntax error")?;
        self.refuse_repeats(&top)?;
        let member = |name: &str| {
            let found = top.0.iter().find(|(key, _)| key == name);
            let missing = || self.error(0, 1, format!("not a scene: `{name}` is missing"));
            found.map(|&(_, value)| value).ok_or_else(missing)
        };
        let has_singletons = self.check_version(member("version")?)? >= 2;
        let singletons = match member(SINGLETONS) {
            Ok(part) if has_singletons => self.read(part, "bad `singletons`")?,
            _ => Object(Vec::new()),
        };
        self.refuse_repeats(&singletons)?;
        let objects: Vec<Object<'_>> = self.read(member("entities")?, "bad `entities`")?;
        let entities = (objects.iter().enumerate())
            .map(|(nth, object)| {
                self.entry(object)?
                    .ok_or_else(|| self.no_id(member("entities"), nth))
            })
            .collect::<Result<Vec<_>>>()?;
        let others = top.0.iter().filter(|(key, _)| {
            key != "version" && key != "entities" && !(has_singletons && key == SINGLETONS)
        });
        Ok(Outline {
            positions: self.check_tree(&entities)?,
            entities,
            singletons: self.places(singletons),
            keys: others
                .map(|(key, value)| (key.to_string(), (*value).to_owned()))
                .collect(),
        })
    }

    fn places(&self, object: Object<'_>) -> Vec<(String, Range<usize>)> {
        let place = |value: &str| self.offset(value)..self.offset(value) + value.len();
        (object.0.into_iter())
            .map(|(key, value)| (key.into_owned(), place(value)))
            .collect()
    }

    fn no_id(&self, list: Result<&'a str>, nth: usize) -> SceneError {
        match list.and_then(|list| self.read::<Vec<&RawValue>>(list, "bad `entities`")) {
            Ok(entities) => self.error_in(entities[nth].get(), "this entity has no `id`"),
            Err(error) => error,
        }
    }

    fn check_version(&self, part: &'a str) -> Result<u64> {
        let version: f64 = self.read(part, "bad `version`")?;
        let cause = match version {
            _ if version.fract() == 0.0 && (1..=VERSION).contains(&(version as u64)) => {
                return Ok(version as u64);
            }
            _ if version > VERSION as f64 => "is from a newer Safi",
            _ => "does not exist",
        };
        let cause =
            format!("scene version {part} {cause}: this build reads up to version {VERSION}");
        Err(self.error_in(part, cause))
    }

    /// `None` if it has no id.
    fn entry(&self, object: &Object<'a>) -> Result<Option<Entry>> {
        self.refuse_repeats(object)?;
        let (mut id, mut parent, mut keys) = (None, None, Vec::new());
        let (mut id_offset, mut parent_offset) = (0, 0);
        let mut components = Object(Vec::new());
        for &(ref key, value) in &object.0 {
            match &**key {
                "name" | "parent" | "components" if value == "null" => {}
                "id" => {
                    id = Some(EntityId::from(
                        &*self.read::<Text<'_>>(value, "bad `id`")?.0,
                    ));
                    id_offset = self.offset(value);
                }
                "parent" => {
                    parent = Some(EntityId::from(
                        &*self.read::<Text<'_>>(value, "bad `parent`")?.0,
                    ));
                    parent_offset = self.offset(value);
                }
                "name" => components.0.push((NAME.into(), value)),
                "components" => components
                    .0
                    .extend(self.read::<Object<'_>>(value, "bad `components`")?.0),
                _ => keys.push((key.to_string(), value.to_owned())),
            }
        }
        self.refuse_repeats(&components)?;
        if let Some((_, name)) = components.0.iter().find(|(key, _)| key == NAME) {
            self.read::<Text<'_>>(name, "bad `name`")?;
        }
        Ok(id.map(|id| Entry {
            id,
            parent,
            components: self.places(components),
            keys,
            id_offset,
            parent_offset,
        }))
    }

    fn check_tree(&self, entities: &[Entry]) -> Result<HashMap<EntityId, usize>> {
        let mut positions = HashMap::with_capacity(entities.len());
        for (nth, Entry { id, id_offset, .. }) in entities.iter().enumerate() {
            if let Some(first) = positions.insert(id.clone(), nth) {
                let line = self.text[..entities[first].id_offset].split('\n').count();
                let cause = format!("duplicate id {id:?}: the entity on line {line} has it too");
                return Err(self.error(*id_offset, 1, cause));
            }
        }
        let at_parent = |entry: &Entry, cause: String| self.error(entry.parent_offset, 1, cause);
        let parents = entities.iter().map(|entry| {
            let Some(parent) = &entry.parent else {
                return Ok(None);
            };
            let missing = || {
                at_parent(
                    entry,
                    format!("missing parent: no entity has the id {parent:?}"),
                )
            };
            positions
                .get(parent)
                .map(|&nth| Some(nth))
                .ok_or_else(missing)
        });
        match depths(&parents.collect::<Result<Vec<_>>>()?) {
            Ok(_) => Ok(positions),
            Err(BadTree::Cycle(nth)) => {
                let cause = format!("parent cycle: {:?} is its own ancestor", entities[nth].id);
                Err(at_parent(&entities[nth], cause))
            }
            Err(BadTree::TooDeep(nth)) => Err(at_parent(
                &entities[nth],
                format!("the hierarchy is more than {MAX_DEPTH} deep"),
            )),
        }
    }
}
