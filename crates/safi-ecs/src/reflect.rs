//! Components by name and as JSON, for tools that do not know their types.

use serde_json::Value;

use crate::hasher::Hasher;
use crate::json::{invalid_value, pointer_to};
use crate::{CheckedJson, ComponentType, Error, Field, Owner, World};

impl ComponentType {
    /// Reads `json` as this type and writes it back, which checks it and fills in serde's defaults.
    pub fn normalize_json(&self, json: &str) -> Result<String, Error> {
        self.check_json(json).map(|checked| checked.json)
    }

    /// [`normalize_json`](Self::normalize_json), and what the type's own check says of the value.
    pub fn check_json(&self, json: &str) -> Result<CheckedJson, Error> {
        let Some(described) = &self.described else {
            return finish(self.name(), self.ops.check_json(json));
        };
        let json = (described.read_json(json)).and_then(|value| described.write_json(&value));
        let problem = None;
        finish(
            self.name(),
            Some(json.map(|json| CheckedJson { json, problem })),
        )
    }

    /// Reads `json` as this type. Gives the type of each part, and the value written out again with
    /// whatever was missing or [`FRESH`](crate::FRESH) made up.
    pub fn inspect(&self, json: &Value) -> Result<(Field, String), Error> {
        let component = || self.name().to_owned();
        let foreign = self.described.as_ref().map(|it| it.inspect(json));
        foreign
            .or_else(|| self.ops.inspect(json))
            .ok_or_else(|| Error::NotSerializable(component()))?
            .map_err(|cause| Error::BadValue {
                component: component(),
                cause: serde::de::Error::custom(cause),
            })
    }

    /// The name of the first field that `json` lacks and that has no serde default, at any depth.
    /// `None` if it loads, or fails for another reason first.
    pub fn missing_field(&self, json: &Value) -> Option<&'static str> {
        self.ops.missing_field(json)
    }

    /// serde passes over a misspelled field. A key that is not written back may also be an alias or
    /// a default that is skipped, so it counts as unknown only if an invalid value there changes
    /// nothing. `serde_ignored` would miss the keys of flattened, internally tagged and untagged types.
    fn refuse_unknown_fields(&self, json: &str) -> Result<(), Error> {
        // Text that does not load fails in the caller, and text that is written back whole is fine.
        let Some(written) = self
            .normalize_json(json)
            .ok()
            .filter(|written| written != json)
        else {
            return Ok(());
        };
        let (Ok(given), Ok(read)) = (json.parse::<Value>(), written.parse::<Value>()) else {
            return Ok(());
        };
        let mut dropped = Vec::new();
        find_dropped_keys(&given, &read, "", &mut dropped);
        let is_ignored = |pointer: &&String| {
            let mut spoiled = given.clone();
            if let Some(field) = spoiled.pointer_mut(pointer) {
                *field = invalid_value();
            }
            (self.normalize_json(&spoiled.to_string()))
                .is_ok_and(|again| again.parse().ok().as_ref() == Some(&read))
        };
        dropped.iter().find(is_ignored).map_or(Ok(()), |pointer| {
            Err(Error::BadValue {
                component: self.name().to_owned(),
                cause: serde::de::Error::custom(format_args!("there is no field `{pointer}`")),
            })
        })
    }
}

/// Adds the JSON pointer of each key that `given` has and `read` lacks.
fn find_dropped_keys(given: &Value, read: &Value, within: &str, dropped: &mut Vec<String>) {
    match (given, read) {
        (Value::Object(given), Value::Object(read)) => {
            for (key, given) in given {
                let pointer = pointer_to(within, key);
                match read.get(key) {
                    Some(read) => find_dropped_keys(given, read, &pointer, dropped),
                    None => dropped.push(pointer),
                }
            }
        }
        (Value::Array(given), Value::Array(read)) => {
            for (nth, (given, read)) in given.iter().zip(read).enumerate() {
                if given.is_object() || given.is_array() {
                    find_dropped_keys(given, read, &format!("{within}/{nth}"), dropped);
                }
            }
        }
        _ => {}
    }
}

impl World {
    /// Every registered component type.
    pub fn component_types(&self) -> impl Iterator<Item = &ComponentType> {
        self.registry.types.iter()
    }

    /// The component type with this name.
    pub fn component_type(&self, name: &str) -> Option<&ComponentType> {
        self.registry.named(name).ok()
    }

    /// The name under which files and edits know a `T`, if it is registered.
    pub fn component_name<T: crate::Component>(&self) -> Option<&str> {
        self.registry.of::<T>().map(ComponentType::name)
    }

    /// The types of an entity's components, or of the world's singletons, sorted by name.
    pub fn components_of(&self, owner: impl Into<Owner>) -> Vec<&ComponentType> {
        let (types, owner) = (&self.registry.types, owner.into());
        let mut present: Vec<_> = match owner {
            Owner::Entity(entity) => {
                let table = self
                    .entities
                    .locate(entity)
                    .map(|at| self.tables.of(at.table));
                let members = table.into_iter().flat_map(|table| &table.members);
                members.map(|member| &types[member.component]).collect()
            }
            Owner::World => (types.iter())
                .filter(|known| self.singleton_address(known).is_some())
                .collect(),
        };
        if self.foreign {
            let described = types.iter().filter(|known| known.described.is_some());
            present.extend(described.filter(|known| self.holds_described(owner, known)));
        }
        if self.foreign || owner == Owner::World {
            present.sort_by_key(|known| &known.sort_key);
        }
        present
    }

    /// A component's value as JSON text, in which every finite float reads back to the same bits.
    pub fn get_json(&self, owner: impl Into<Owner>, component: &str) -> Result<String, Error> {
        let (owner, known) = (owner.into(), self.registry.named(component)?);
        if let Some(described) = &known.described
            && let Some(value) = self.get_described(owner, known)
        {
            return finish(component, Some(described.write_json(&value)));
        }
        let value = match owner {
            Owner::Entity(entity) if !self.contains(entity) => return Err(Error::NoEntity(entity)),
            Owner::Entity(entity) => self
                .find(entity, known.type_id)
                .map(|(value, _)| value)
                .ok_or_else(|| Error::MissingComponent(entity, component.to_owned()))?,
            Owner::World => self
                .singleton_address(known)
                .ok_or_else(|| Error::MissingSingleton(component.to_owned()))?,
        };
        // SAFETY: the value is of that type.
        finish(component, unsafe { known.ops.to_json(value) })
    }

    /// Adds or replaces a component from JSON text. A field that the type lacks is an error, and on
    /// an error nothing changes.
    pub fn set_json(
        &mut self,
        owner: impl Into<Owner>,
        component: &str,
        json: &str,
    ) -> Result<(), Error> {
        self.registry
            .named(component)?
            .refuse_unknown_fields(json)?;
        self.set_checked_json(owner, component, json)
    }

    /// [`set_json`](Self::set_json) that passes over unknown fields, as serde does. It is faster, and
    /// suits text that the type has written itself.
    pub fn set_checked_json(
        &mut self,
        owner: impl Into<Owner>,
        component: &str,
        json: &str,
    ) -> Result<(), Error> {
        let (owner, known) = (owner.into(), self.registry.named(component)?);
        match owner {
            Owner::Entity(entity) if !self.contains(entity) => Err(Error::NoEntity(entity)),
            _ if let Some(described) = &known.described => {
                let value = finish(component, Some(described.read_json(json)))?;
                self.set_described(owner, known.index, &value);
                Ok(())
            }
            Owner::Entity(_) if known.transient => Err(Error::SingletonOnly(component.to_owned())),
            Owner::Entity(entity) if let Err(error) = self.require_room_on(entity, known.index) => {
                Err(error)
            }
            _ => {
                let value = finish(component, known.ops.parse_json(json))?;
                self.put_incoming(owner, value);
                Ok(())
            }
        }
    }

    /// Gives hash maps new random seeds, as another process would have, to test that a simulation
    /// does not depend on their order. Every value with a map in it is read back from its own JSON.
    /// Every `Local` is reset to its default, so call it before the first frame.
    pub fn rebuild_maps(&mut self) {
        self.locals.restore(Vec::new());
        for (owner, name) in self.values_with_maps() {
            // A value that JSON cannot hold stays as it is.
            if let Ok(json) = self.get_json(owner, &name) {
                _ = self.set_checked_json(owner, &name, &json);
            }
        }
    }

    /// Whether [`rebuild_maps`](Self::rebuild_maps) would read any value back, and so lose the
    /// fields of it that serde skips.
    pub fn has_maps(&self) -> bool {
        !self.values_with_maps().is_empty()
    }

    fn values_with_maps(&self) -> Vec<(Owner, String)> {
        let owners = self.entities().map(Owner::Entity).chain([Owner::World]);
        let mut with_maps = Vec::new();
        for owner in owners {
            for known in self.components_of(owner) {
                let value = match owner {
                    Owner::Entity(entity) => self.find(entity, known.type_id).map(|found| found.0),
                    Owner::World => self.singleton_address(known),
                };
                let mut hasher = Hasher::default();
                if let Some(value) = value {
                    // SAFETY: the value is of that type.
                    unsafe { known.ops.hash(value, 1, &mut hasher) };
                }
                if hasher.met_map {
                    with_maps.push((owner, known.name().to_owned()));
                }
            }
        }
        with_maps
    }

    /// Takes a component off by name. Returns whether it was there.
    pub fn remove_named(
        &mut self,
        owner: impl Into<Owner>,
        component: &str,
    ) -> Result<bool, Error> {
        let known = self.registry.named(component)?;
        Ok(match owner.into() {
            owner if known.described.is_some() => self.remove_described(owner, known.index),
            Owner::Entity(entity) => self.remove_type(entity, known.type_id),
            Owner::World => self.remove_singleton_at(known.index),
        })
    }
}

fn finish<T>(component: &str, result: Option<serde_json::Result<T>>) -> Result<T, Error> {
    result
        .ok_or_else(|| Error::NotSerializable(component.to_owned()))?
        .map_err(|cause| Error::BadValue {
            component: component.to_owned(),
            cause,
        })
}
