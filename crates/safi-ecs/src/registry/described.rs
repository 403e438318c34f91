//! Entries for the foreign components that have a description.

use std::sync::Arc;

use super::ComponentType;
use crate::change::Plain;
use crate::describe::Description;
use crate::erased::erase;
use crate::meta::Described;
use crate::{Component, World};

/// Stands for a foreign type wherever a Rust type is needed.
struct Foreign;

impl Component for Foreign {
    type Tracking = Plain;
    const TRANSIENT: bool = true;

    fn describe() -> Description<Self> {
        Description::transient()
    }
}

impl World {
    /// Makes a foreign component known under its flecs path, or with `None` unknown again.
    pub(crate) fn set_description(&mut self, id: u64, new: Option<(String, Arc<Described>)>) {
        let (registry, entities) = (&mut self.registry, self.logs.entities);
        let old = registry.foreign.get(&id).copied();
        if let Some(index) = old {
            registry.by_name.retain(|_, known| *known != index);
            let known = &mut registry.types[index];
            (known.described, known.internal, known.serializable) = (None, true, false);
        }
        self.structure_revision += 1;
        let Some((path, described)) = new else {
            return;
        };
        let index = old.unwrap_or(registry.types.len());
        let name = registry.claim_foreign_name(&path, index);
        let mut known = ComponentType {
            internal: false,
            serializable: true,
            described: Some(described),
            ..ComponentType::new(
                erase::<Foreign>(),
                index,
                id,
                path,
                [(); 3].map(|()| name.clone()),
            )
        };
        known.writes.grow(entities);
        known.presence.grow(entities);
        registry.foreign.insert(id, index);
        match old {
            Some(index) => registry.types[index] = known,
            None => registry.types.push(known),
        }
    }
}
