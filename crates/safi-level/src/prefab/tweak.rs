//! An override's value: JSON in which links and paths are marked, so that they follow the file.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use safi_core::ecs::{Entity, EntityNames, with_entity_names};
use safi_core::{AssetPath, with_asset_paths};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

const LINK: &str = "$link";
const PART: &str = "$part";
const PATH: &str = "$path";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tweak {
    /// Neither a list nor an object.
    Plain(Value),
    Link(Entity),
    /// A link to a part of the same instance, which has no id in the file.
    Part(String),
    Path(AssetPath),
    List(Vec<Tweak>),
    Object(Vec<(String, Tweak)>),
}

/// The links and paths that serde has met, for each of which it has written a stand-in.
#[derive(Default)]
struct Met(RefCell<Vec<Tweak>>);

impl Met {
    const MARK: &str = "\0safi ";

    fn stand_in(&self, found: Tweak) -> String {
        let mut all = self.0.borrow_mut();
        all.push(found);
        format!("{}{}", Self::MARK, all.len() - 1)
    }

    fn tweak(&self, value: Value) -> Tweak {
        let number = value
            .as_str()
            .and_then(|text| text.strip_prefix(Self::MARK)?.parse().ok());
        let met = number.and_then(|number: usize| self.0.borrow().get(number).cloned());
        met.unwrap_or_else(|| match value {
            Value::Array(items) => {
                Tweak::List(items.into_iter().map(|one| self.tweak(one)).collect())
            }
            Value::Object(fields) => Tweak::Object(
                fields
                    .into_iter()
                    .map(|(key, one)| (key, self.tweak(one)))
                    .collect(),
            ),
            plain => Tweak::Plain(plain),
        })
    }
}

impl EntityNames for Met {
    fn name(&self, entity: Entity) -> Option<String> {
        Some(self.stand_in(Tweak::Link(entity)))
    }

    fn entity(&self, _: &str) -> Option<Entity> {
        None
    }
}

impl Tweak {
    /// What the JSON that `write` gives holds at `pointer`.
    pub(super) fn capture(pointer: &str, write: impl FnOnce() -> Option<String>) -> Option<Self> {
        let met = Rc::new(Met::default());
        let noted = met.clone();
        let paths =
            move |path: &AssetPath| AssetPath::new(&noted.stand_in(Self::Path(path.clone())));
        let text = with_entity_names(met.clone(), || with_asset_paths(Rc::new(paths), write))?;
        let mut whole: Value = serde_json::from_str(&text).ok()?;
        Some(met.tweak(whole.pointer_mut(pointer)?.take()))
    }

    /// Replaces the links for which `part_of` has a name.
    pub(super) fn name_parts(&mut self, part_of: &dyn Fn(Entity) -> Option<String>) {
        match self {
            Self::Link(entity) => *self = part_of(*entity).map_or(Self::Link(*entity), Self::Part),
            Self::List(items) => items.iter_mut().for_each(|one| one.name_parts(part_of)),
            Self::Object(fields) => fields
                .iter_mut()
                .for_each(|(_, one)| one.name_parts(part_of)),
            _ => {}
        }
    }

    /// The opposite.
    pub(super) fn link_parts(&mut self, part: &dyn Fn(&str) -> Entity) {
        match self {
            Self::Part(key) => *self = Self::Link(part(key)),
            Self::List(items) => items.iter_mut().for_each(|one| one.link_parts(part)),
            Self::Object(fields) => fields.iter_mut().for_each(|(_, one)| one.link_parts(part)),
            _ => {}
        }
    }

    fn holds(&self, is_it: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::List(items) => items.iter().any(|one| one.holds(is_it)),
            Self::Object(fields) => fields.iter().any(|(_, one)| one.holds(is_it)),
            other => is_it(other),
        }
    }

    pub(super) fn links_to_a_part(&self) -> bool {
        self.holds(&|one| matches!(one, Self::Part(_)))
    }

    /// Whether it links to anything but the parts that `is_own` accepts.
    pub(super) fn links_outside(&self, is_own: &dyn Fn(&str) -> bool) -> bool {
        self.holds(&|one| match one {
            Self::Link(entity) => *entity != Entity::NONE,
            Self::Part(key) => !is_own(key),
            _ => false,
        })
    }

    /// As `World::set_json` takes it.
    pub(super) fn to_json(&self, part: &dyn Fn(&str) -> Entity) -> Value {
        let link =
            |entity: Entity| Value::from((entity != Entity::NONE).then(|| entity.to_string()));
        match self {
            Self::Plain(value) => value.clone(),
            Self::Link(entity) => link(*entity),
            Self::Part(name) => link(part(name)),
            Self::Path(path) => path.as_str().into(),
            Self::List(items) => items.iter().map(|one| one.to_json(part)).collect(),
            Self::Object(fields) => fields
                .iter()
                .map(|(key, one)| (key, one.to_json(part)))
                .collect(),
        }
    }
}

impl Serialize for Tweak {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(to),
            Self::Link(entity) => to.collect_map([(LINK, entity)]),
            Self::Part(name) => to.collect_map([(PART, name)]),
            Self::Path(path) => to.collect_map([(PATH, path)]),
            Self::List(items) => items.serialize(to),
            Self::Object(fields) => to.collect_map(fields.iter().map(|(key, one)| (key, one))),
        }
    }
}

struct Reader;

macro_rules! plain {
    ($($method:ident $type:ty)*) => {$(
        fn $method<E>(self, value: $type) -> Result<Tweak, E> {
            Ok(Tweak::Plain(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for Reader {
    type Value = Tweak;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field's value")
    }

    plain!(visit_bool bool visit_i64 i64 visit_u64 u64 visit_f64 f64 visit_str &str);

    fn visit_unit<E>(self) -> Result<Tweak, E> {
        Ok(Tweak::Plain(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Tweak, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Tweak::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tweak, A::Error> {
        let mut fields = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                LINK if fields.is_empty() => return map.next_value().map(Tweak::Link),
                PART if fields.is_empty() => return map.next_value().map(Tweak::Part),
                PATH if fields.is_empty() => return map.next_value().map(Tweak::Path),
                _ => fields.push((key, map.next_value()?)),
            }
        }
        Ok(Tweak::Object(fields))
    }
}

impl<'de> Deserialize<'de> for Tweak {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader)
    }
}
