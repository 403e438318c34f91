//! Copies of components whose types the holder does not know.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::codec::{SaveReader, SaveWriter, Schema};
use crate::column::Column;
use crate::meta::Scalar;
use crate::{Entity, Error, World};

/// A copy of a component of any type, made by [`World::clone_component`]. Cloning one is cheap.
///
/// Serde writes it as a save game would. One that cannot be saved comes back empty.
#[derive(Clone)]
pub struct ComponentValue(Arc<(String, Copied)>);

enum Copied {
    Rust(Arc<Column>),
    Foreign(Vec<Scalar>),
    Saved(Saved),
}

type Saved = Option<(Schema, ByteBuf)>;

impl Serialize for ComponentValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = match &self.0.1 {
            Copied::Rust(value) => {
                let saved = value
                    .ops()
                    .save(&[&**value], false, &mut SaveWriter::default());
                (saved.ok().flatten()).map(|(schema, rows)| (schema, rows.into()))
            }
            Copied::Foreign(_) => None,
            Copied::Saved(saved) => saved.clone(),
        };
        (&self.0.0, saved).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ComponentValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, saved) = Deserialize::deserialize(deserializer)?;
        Ok(Self(Arc::new((name, Copied::Saved(saved)))))
    }
}

impl World {
    /// Copies an entity's component by name, whether or not it can be written as JSON.
    pub fn clone_component(&self, entity: Entity, component: &str) -> Option<ComponentValue> {
        let known = self.component_type(component)?;
        let copy = match self.get_described(entity.into(), known) {
            Some(value) => Copied::Foreign(value),
            None => {
                // SAFETY: it is one value of that type.
                let copy = unsafe { known.ops.capture(self.find(entity, known.type_id)?.0, 1) };
                Copied::Rust(copy?)
            }
        };
        Some(ComponentValue(Arc::new((component.to_owned(), copy))))
    }

    /// Gives an entity a copy made by [`clone_component`](Self::clone_component).
    pub fn insert_value(&mut self, entity: Entity, value: &ComponentValue) -> Result<(), Error> {
        if !self.contains(entity) {
            return Err(Error::NoEntity(entity));
        }
        let (name, copy) = &*value.0;
        match copy {
            Copied::Rust(value) => self.put_incoming(entity.into(), value.duplicate()),
            Copied::Foreign(copy) => {
                let index = self.registry.named(name)?.index;
                self.set_described(entity.into(), index, copy);
            }
            Copied::Saved(saved) => {
                let lost = || Error::NotSerializable(name.clone());
                let (ops, (schema, rows)) = (
                    self.registry.named(name)?.ops,
                    saved.as_ref().ok_or_else(lost)?,
                );
                let loaded = ops.load(schema, rows, 1, &mut SaveReader::new(self));
                let value = loaded.map_err(Error::Failed)?.into_pages(1).pop();
                self.put_incoming(entity.into(), value.ok_or_else(lost)?.duplicate());
            }
        }
        Ok(())
    }
}
